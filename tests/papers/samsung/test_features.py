from difflib import SequenceMatcher

import numpy as np
import pytest
import tiny_samsung
from hypothesis import given
from hypothesis import strategies as st

import samesense
from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import best_path_similarity, path_similarity
from samesense.papers.common.aligner import Paraphrases
from samesense.papers.common.parsing import parse
from samesense.papers.samsung.aligners import (
    bag_difference,
    longest_common_substring,
    wordnet_overlap,
)
from samesense.papers.samsung.autoencoder import numbers_in
from samesense.papers.samsung.offsets import source_tokens
from samesense.papers.samsung.sentence import Reader


@pytest.fixture(scope="module", autouse=True)
def tiny_models(tmp_path_factory):
    parse("The parser is loaded before the home changes.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESENSE_HOME", str(tmp_path_factory.mktemp("samsung")))
        tiny_samsung.train_tiny()
        yield


def test_the_twelve_features():
    features = samesense.load("samsung-ae").features(
        "The car did not pass 3 violins on Monday.", "The auto passed 3 or 4 on Tuesday."
    )
    assert len(features) == 12 + 1
    expected = {
        "same_negation": 0,
        # Of ten content words, one is an unpaired physical object, and two are weekdays.
        "mean_out_of_context": -1 / 10,
        "numbers_agree": 0,
        "same_numbers": 0,
        "numbers_contained": 1,
        "token_difference": 1,
        "token_overlap": 2 * 3 / 17,
    }
    assert {name: features[name] for name in expected} == pytest.approx(expected)
    assert features["mean_disjoint"] <= -2 * 2 / 10


def test_the_features_of_the_roots_and_awards():
    model = samesense.load("samsung-ae")
    # A lone word is its own root. Both roots have length 3.5, and equation 1 gives 5·e^(−0.25·2).
    features, award = model.features("oranges", "citrus"), 5 * np.exp(-0.5)
    distance = 3.5 * np.sqrt(2 * features["root_cosine_distance"])
    assert distance > 1
    assert features["mean_wordnet_similarity"] == pytest.approx(award)
    assert features["adjusted_root_distance"] == pytest.approx(distance - award, abs=1e-4)
    assert model.features("red bees", "red big cats")["aligner"] == 2 / 5


def test_the_corrected_aligners_features():
    features = samesense.load("aligner-corrected").features("red bees", "red big cats")
    expected = {
        "modified_aligner": 2 / 5,
        "length_difference": 1 / 5,
        "lemma_matches": 2 / 5,
        "common_subsequence": len("red bs") / 10,
        "common_substring": len("red b") / 10,
        "edit_distance": 6 / 12,
        "log_length": np.log(5),
        "aligned_despite_numbers": 0,
    }
    assert {name: features[name] for name in expected} == pytest.approx(expected)


def test_a_rare_word_and_a_changed_number_weigh_on_the_corrected_aligner():
    features = samesense.load("aligner-corrected").features
    common, rare = (features("red bees", f"{word} red bees") for word in ("good", "zygotic"))
    assert common["rare_words_near"] > rare["rare_words_near"]
    assert features("3 red bees", "4 red bees")["aligned_despite_numbers"] == pytest.approx(2 / 3)
    assert features("3 red bees", "3 or 4 red bees")["aligned_despite_numbers"] == 0


def test_the_bags_differ_in_words_and_bigrams():
    (pair,) = Reader(Paraphrases(b""), None, False).compare([("red cars", "red bees")])
    assert list(bag_difference(pair).values()) == [0.5] * 4


@pytest.mark.parametrize(
    ("a", "b", "objects"),
    [
        ("The door is open.", "The door isn't open.", True),
        ("The door is open.", "The door isnt open.", True),
        ("I can open the door.", "I cannot open the door.", True),
        ("Someone opened the door.", "Nobody opened the door.", True),
        ("The soup is hot.", "The soup is cold.", True),
        ("He never came home.", "He did not come home.", False),
        ("Men and women sang.", "Women and men sang loudly.", False),
        ("We found the keys.", "We found no keys.", True),
        ("I think that he lied.", "I think that he did not lie.", True),
        ("Prices rose in May.", "Prices fell in May.", True),
        ("The plan was a success.", "The plan was a failure.", True),
        ("A boy rides a bike.", "A girl rides a bike.", False),
        ("The soup is not hot.", "The soup is lukewarm.", False),
        ("We walked home because the bus did not come.", "We walked home.", False),
        ("An old bus stopped at the school.", "The bus took young children to town.", False),
        ("She is ranked No. 1.", "She is ranked top.", False),
    ],
)
def test_the_negation_and_antonym_modules(a, b, objects):
    basic = samesense.load("aligner").score(a, b)
    assert basic > 0
    assert samesense.load("aligner-modified").score(a, b) == (0 if objects else basic)


def test_values_are_unified_and_links_point_at_the_text_as_given():
    b, a = "Add two kilos of flour.", "We add 2 kg flour."
    (reading,) = samesense.load("aligner").scorer.align([(a, b)])
    assert reading.score == 5
    linked = {
        (a[slice(*reading.a_tokens[i])], b[slice(*reading.b_tokens[j])])
        for i, j in np.argwhere(reading.similarity)
    }
    assert linked >= {("add", "Add"), ("2", "two kilos"), ("kg", "two kilos"), ("flour", "flour")}


@given(*[st.lists(st.sampled_from(["a", "bb", "5", "$"]), min_size=1).map(" ".join)] * 2)
def test_traced_tokens_are_in_order_and_never_empty(source, rewritten):
    tokens = [(i, i + 1) for i, character in enumerate(rewritten) if character != " "]
    spans, owners = source_tokens(source, rewritten, tokens)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(source[start:end].strip() for start, end in spans)
    assert len(owners) == len(tokens)


def test_numbers():
    assert numbers_in("-4 to 1,200.50, a 3-1 win, B-52") == {-4, 1200.5, 3, 1, 52}


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_the_longest_common_substring(a, b):
    assert longest_common_substring(a, b) == SequenceMatcher(None, a, b).find_longest_match().size


@pytest.mark.parametrize(("x", "y"), [("dog", "cat"), ("run", "walk"), ("red", "slowly")])
def test_the_best_path_is_that_of_the_best_pair_of_senses(x, y):
    pairs = [(s, t) for s in wordnet.synsets(x) for t in wordnet.synsets(y)]
    best = max(path_similarity(s, t) for s, t in pairs)
    assert best_path_similarity(x, y) == best


def test_wordnet_overlap():
    forward, backward = (1 + 0.2) / 2, 1
    expected = 2 * forward * backward / (forward + backward)
    assert wordnet_overlap(["dog", "cat"], ["dog"]) == pytest.approx(expected)


def test_an_untrained_model_names_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path))
    with pytest.raises(samesense.SamesenseError, match="samesense reproduce samsung"):
        samesense.load("samsung-en1")


def test_the_aligners_fingerprint_covers_its_word_list(tmp_path, monkeypatch):
    before = samesense.load("aligner")
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path))
    (tmp_path / "paraphrases.tsv").write_text("po\torder\n")
    after = samesense.load("aligner")
    assert before.fingerprint != after.fingerprint
    assert before.score("Send the PO", "Send the order") < after.score(
        "Send the PO", "Send the order"
    )
