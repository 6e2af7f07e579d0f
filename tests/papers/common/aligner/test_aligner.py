import pytest

from samesense.errors import ResourceError
from samesense.evaluation.alignment import edinburgh, link_scores
from samesense.papers.common.aligner import (
    Paraphrases,
    align,
    aligned_share,
    default_paraphrases,
    stages,
)
from samesense.papers.common.aligner.state import Alignment
from samesense.papers.common.parsing import parse, parse_tokenised
from samesense.resources.datasets import data_file

PARAPHRASES = Paraphrases(b"bought\tacquired\n2\t3\nof\tcar\n")


def links(a, b):
    x, y = parse_tokenised([a.split(), b.split()])
    return align(x, y, PARAPHRASES)


def words(a, b):
    return {(a.split()[i], b.split()[j]) for i, j in links(a, b)}


def stage_that_links(a, b, link):
    alignment = Alignment(*parse_tokenised([a.split(), b.split()]), PARAPHRASES)
    for stage in stages.STAGES:
        stage(alignment)
        if link in alignment.links:
            return stage.__name__.strip("_")
    return None


@pytest.mark.parametrize(
    ("a", "b", "link", "stage"),
    [
        ("Go home .", "Stay here !", (2, 2), "final_punctuation"),
        ("a red car stopped", "I saw a red car", (0, 2), "identical_sequences"),
        ("a well-known singer", "she is well known", (1, 3), "hyphenated_sequences"),
        ("Barack Obama spoke", "We listened to Obama", (0, 3), "align_entities"),
        ("The FBI called", "He left the Federal Bureau of Investigation", (1, 6), "align_entities"),
        ("A dog ate my cake", "The cake was eaten by dogs", (2, 3), "content_words_by_dependency"),
        ("I like the red car", "That car is red", (4, 1), "content_words_by_dependency"),
        ("They walk home", "It was a long walk", (1, 4), "content_words_by_window"),
        ("a Paris-based firm", "an office in Paris", (1, 3), "hyphenated_leftovers"),
        ("They often call us", "Then I called them", (0, 3), "stop_words_by_dependency"),
        ("tea with sugar", "cups with sugars", (1, 1), "stop_words_by_position"),
        ("an old sofa", "my couch", (2, 1), "synonyms_and_misspellings"),
        ("we recieve mail", "they receive gifts", (1, 1), "synonyms_and_misspellings"),
        ("He left at once", "He left immediately", (3, 2), "phrases"),
        ("our web site", "a website", (1, 1), "phrases"),
        ("She replied to us", "She said to us", (1, 1), "related_words"),
        ("We met Widyono today", "We met Weidiaonuo today", (2, 2), "related_words"),
        ("It rained in Feb. again", "It rained in February again", (3, 3), "related_words"),
        ("But nobody came home", "But trees grow at home", (0, 0), "stop_words_by_position"),
        ("Go , and then sing well", "Dance and loudly sing", (2, 1), "stop_words_by_window"),
        ("We met in school", "We met at school", (2, 2), "function_words"),
    ],
)
def test_each_stage(a, b, link, stage):
    assert stage_that_links(a, b, link) == stage


def test_a_paraphrase_scores_below_the_same_word_in_either_order():
    assert links("Firms acquired land", "Firms bought land") == {(0, 0): 1, (1, 1): 0.9, (2, 2): 1}


@pytest.mark.parametrize(("a", "b"), [("2", "3"), ("2.5", "25"), ("of", "car"), ("horse", "house")])
def test_words_that_are_never_linked(a, b):
    assert not links(a, b)


@pytest.mark.parametrize(("a", "b"), [("U.S.", "us"), ("1,000", "1000"), ("e-mail", "Email")])
def test_spellings_of_one_word(a, b):
    assert words(a, b) == {(a, b)}


@pytest.mark.parametrize(
    ("a", "b", "place"),
    [
        ("He plays the guitar well", "He plays the flute well", 3),
        ("Prices rose today", "Prices fell today", 1),
        ("We sold 1,746 cars", "We sold 1,744 cars", 2),
        ("I saw the horse there", "I saw the house there", 3),
        ("Then he left early", "Then she left early", 1),
    ],
)
def test_context_alone_links_nothing(a, b, place):
    assert (place, place) not in links(a, b)


def test_related_words_and_stop_words_need_context():
    assert not links("She replied", "Nobody ever said much")
    assert not links("but nobody came", "tall trees grow very slowly but")


def test_a_paraphrase_needs_context_but_the_same_word_does_not():
    sentence = "Old firms that {} land pay taxes"
    other = "Nobody knows where she bought cheap shoes today"
    assert not links(sentence.format("acquired"), other)
    assert words(sentence.format("bought"), other) == {("bought", "bought")}
    assert links("acquired", "bought") == {(0, 0): 0.9}


def test_a_word_of_a_phrase_keeps_its_own_partner():
    assert words("a new opinion poll", "the poll") == {("poll", "poll")}


def test_context_chooses_between_repeated_words():
    found = links("old men like young men", "young and happy men")
    assert (4, 3) in found
    assert (1, 3) not in found


def test_repeated_marks_without_context_stay_unlinked():
    # Comparing these 50,000 candidates with each other would take minutes.
    assert not links("| " * 250, "| " * 200)
    assert links("| tea", "cups hold | hot tea") == {(0, 2): 1, (1, 4): 1}


def test_swapping_the_sentences_mirrors_the_links():
    a, b = "the cat saw the cat and the dog", "a dog and the other dog saw that cat"
    assert links(a, b) == {(i, j): s for (j, i), s in links(b, a).items()}


@pytest.mark.parametrize(
    ("a", "b", "share"),
    [
        ("The dog chased a ball.", "A dog chased the small cat.", 4 / 7),
        ("Who is he?", "Who was there?", 4 / 6),
        ("The judge replied to them.", "The judge said to them.", 2 / 4),
        ("It isn't cold.", "It is cold.", 1),
        ("?", "#", 0),
    ],
)
def test_the_2015_score(a, b, share):
    x, y = parse(a), parse(b)
    assert aligned_share(x, y, align(x, y, PARAPHRASES)) == pytest.approx(share)


def test_a_users_own_list_replaces_ppdb(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path))
    (tmp_path / "paraphrases.tsv").write_bytes(b"\xef\xbb\xbfPO\torder\r\n\r\n")
    assert default_paraphrases().of("order") == ("po",)
    (tmp_path / "paraphrases.tsv").write_bytes(b"po\torder\none two\n")
    with pytest.raises(ResourceError, match=r"paraphrases\.tsv, line 2"):
        default_paraphrases()


@pytest.mark.usefixtures("public_data")
def test_f1_on_the_edinburgh_corpus():
    pairs = edinburgh("test")
    ppdb = Paraphrases(data_file("ppdb/ppdb-1.0-xxxl-lexical.tsv").read_bytes())
    a, b = parse_tokenised(p.a for p in pairs), parse_tokenised(p.b for p in pairs)
    assert link_scores(pairs, (align(x, y, ppdb) for x, y in zip(a, b, strict=True))).f1 >= 0.88
