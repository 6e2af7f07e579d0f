"""Measures 1 to 16, each on a worked example or against a plain restatement of its definition."""

import math
from itertools import product

import bm25s
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from samesense.lexicon.wordnet import synset
from samesense.papers.common.parsing import parse
from samesense.papers.common.syntax import NO_HEAD, Arc, Parse, Token
from samesense.papers.sopa import concepts, geography, retrieval, surface
from samesense.papers.sopa.concepts import (
    InformationContent,
    Word,
    dependency_similarity,
    proxigenea,
    wu_palmer,
)
from samesense.papers.sopa.retrieval import EntityLinker
from samesense.papers.sopa.surface import idf, ngram_weight, rarity

word_lists = st.lists(st.sampled_from(["ab", "b", "a", "the"]), min_size=1, max_size=7)


def tokens(text, tag="NN"):
    """Words, each optionally followed by /ENTITY."""
    parts = [word.partition("/") for word in text.split()]
    return tuple(
        Token(i, word, 0, 0, word.lower(), tag, "", entity, 0 if i else NO_HEAD, "")
        for i, (word, _, entity) in enumerate(parts)
    )


def ranking(scores):
    return retrieval.Ranking(np.array(list(scores), int), np.array(list(scores.values())))


def weight(words):
    return sum(map(ngram_weight, words.split()))


def test_rare_words_weigh_more_and_no_weight_is_zero():
    for weigh in (idf, ngram_weight, rarity):
        assert 0 < weigh(",") == weigh("The") < weigh("dog") < weigh("zxqv")


def test_ngrams_are_discounted_by_their_gap_from_the_longest():
    a, b = "big black dogs very often bark", "bark big black dogs"
    expected = (weight("big black dogs") + weight("bark") / (1 + 0.1 * math.log(3))) / weight(a)
    assert surface.ngram_similarity(a.split(), b.split()) == approx(expected)
    assert surface.ngram_similarity(b.split(), a.split()) == approx(expected)


@given(word_lists, word_lists)
def test_only_maximal_shared_ngrams_count(a, b):
    def ngrams(words):
        return {tuple(words[i:j]) for j in range(len(words) + 1) for i in range(j)}

    shared = ngrams(a) & ngrams(b)
    maximal = {n for n in shared if not any(n in ngrams(other) for other in shared - {n})}
    assert {tuple(a[i:j]) for i, j in surface._maximal_shared_ngrams(a, b)} == maximal


def test_edit_size_skip_gram_and_cosine():
    assert surface.edit_similarity("kitten", "sitting") == approx(1 - 3 / 7)
    assert surface.size_difference("kitten", "a") == 5
    assert surface.skip_gram_similarity("a b c".split(), "a c d b".split()) == approx(2 * 2 / 9)
    assert surface.skip_gram_similarity(["a"], ["a"]) == 1
    expected = 2 * idf("dog") / math.hypot(2 * idf("dog"), idf("cat"))
    assert surface.tfidf_cosine(["dog", "dog", "cat"], ["dog"]) == approx(expected)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [("The dog ran off", "the cat ran", 0.5), ("go", "we all go home", -2), ("a b", "b c", 0)],
)
def test_word_error_rate(a, b, expected):
    assert surface.word_accuracy(a.split(), b.split()) == approx(expected)


def test_entities_must_agree_in_type():
    a, b = tokens("Paris/GPE Ann/PERSON"), tokens("Paris/PERSON Ann/PERSON")
    assert surface.entity_overlap(a, b) == approx(idf("Ann") / (idf("Ann") + idf("Paris")))
    assert surface.entity_overlap(tokens("it"), tokens("so")) == 1
    assert surface.entity_overlap(tokens("it"), a) == surface.entity_overlap(a, tokens("it")) == 0


@pytest.mark.parametrize("formula", [wu_palmer, proxigenea])
def test_two_words_score_their_best_pair_of_concepts(formula):
    def score(x, y):
        first, second = concepts._lineage(x), concepts._lineage(y)
        return formula(len(set(first) & set(second)), len(first), len(second))

    words = [Word("dog", "n"), Word("bank", "n"), Word("destroy", "v"), Word("quickly", "r")]
    for a, b in product(words, repeat=2):
        best = max(score(x, y) for x, y in product(concepts.concepts(a), concepts.concepts(b)))
        assert concepts.depth_similarity(a, b, formula) == approx(best)


def test_conceptual_similarity_looks_one_way_and_skips_words_without_concepts():
    assert (wu_palmer(2, 3, 5), proxigenea(2, 3, 5)) == (0.5, 4 / 15)
    assert concepts.conceptual_similarity(tokens("car zxqv be"), tokens("auto"), wu_palmer) == 1
    assert concepts.conceptual_similarity(tokens("auto idea"), tokens("car"), wu_palmer) < 1
    assert concepts.conceptual_similarity(tokens("zxqv"), tokens("car"), wu_palmer) == 0


def test_jiang_conrath_uses_information_content():
    kumquat, citrange = synset("kumquat.n.02"), synset("citrange.n.02")
    # Both words also name trees, which are left rare so that the fruits match best.
    counts = dict.fromkeys([*kumquat.ancestors, *synset("citrus.n.02").ancestors], 1000)
    counts |= {synset("citrus.n.01"): 100, kumquat: 10, citrange: 20}
    content = InformationContent(
        {"offsets": np.array([s.offset for s in counts]), "counts": np.array([*counts.values()])}
    )
    best = 1 / (1 + math.log(100) + math.log(50) - 2 * math.log(10))
    share = idf("kumquat") / (idf("kumquat") + idf("zxqv"))
    found = content.jiang_conrath(tokens("kumquat zxqv"), tokens("citrange"))
    assert found == approx((share * best + best) / 2)


def test_dependencies_weigh_labels_and_both_words():
    def parsed(text, label):
        return Parse(text, tokens(text, "XX"), (), (), (Arc(label, 0, 1),))

    a, b = parsed("qqqq xxxx", "prep_in"), parsed("qqqq xxzz", "prep_on")
    arc = 6 / 7 * (rarity("qqqq") + 0.5 * max(rarity("xxxx"), rarity("xxzz"))) / 2
    assert dependency_similarity(a, b) == approx((arc + rarity("qqqq")) / 2)


def test_search_agrees_with_bm25s_and_returns_only_matches():
    documents = ["Wheat prices rose", "The price of oil fell, oil traders said", "Rain in Spain"]
    found = retrieval.SearchIndex(retrieval.index_arrays(documents, "")).search("oil's pricing", 9)
    engine = bm25s.BM25(k1=1.2, b=0.75)
    engine.index([retrieval.search_terms(text) for text in documents], show_progress=False)
    assert found.documents.tolist() == [1, 0]
    assert found.scores == approx(engine.get_scores(["oil", "price"])[[1, 0]])


def test_retrieval_similarity_and_rank_biased_overlap():
    a, b = ranking({1: 4.0, 2: 2.0, 3: 1.0}), ranking({2: 4.0, 1: 3.0, 5: 2.0, 3: 1.0})
    assert retrieval.retrieval_similarity(a, b) == approx(1 - (0.25 + 0.5 + 0) / 3)
    assert retrieval.rank_biased_overlap(a, b) == approx(0.05 * (0 + 0.95 + 0.95**2 * 2 / 3))
    for measure in (retrieval.retrieval_similarity, retrieval.rank_biased_overlap):
        assert measure(a, ranking({})) == measure(a, ranking({9: 1.0})) == 0


def test_two_titles_of_one_entity_link_to_the_same_thing():
    titles = retrieval.index_arrays(["Mumbai", "Bombay", "Oslo"], "")
    linker = EntityLinker({**titles, "entities": np.array([7, 7, 8])})
    new, old, other = (linker.link(parse(f"We like {x}.")) for x in ("Mumbai", "Bombay", "Oslo"))
    assert (surface.cosine(new, old), surface.cosine(new, other)) == (approx(1), 0)


def test_geography_sums_distances_to_the_nearest_place():
    degree = math.pi * 6371 / 180
    expected = 1 - math.log(1 + 3 * degree / 2) / math.log(10_000)
    assert geography.geographic_similarity([(0, 1), (0, 2)], [(0, 0)]) == approx(expected)
    assert geography.geographic_similarity([(0, 0)], [(0, 180)]) == 0
    assert geography.geographic_similarity([], []) == 1
    assert geography.geographic_similarity([], [(0, 0)]) == 0


def test_places_are_found_by_name_synonym_adjective_and_leader():
    gazetteer = geography.Gazetteer(geography.gazetteer_arrays())

    def places(text):
        return gazetteer.places(parse(text))

    paris, london = places("She flew from Paris to London.")
    assert geography.kilometres(paris, london) == approx(344, abs=5)
    assert len(places("She lives in New York City.")) == 1
    assert places("Syrian troops left.") == places("Troops left Syria.") != []
    assert places("She left Kiev.") == places("She lives in Kyiv.") != []
    assert places("Gerald Ford spoke.") == places("The U.S. spoke.") != []
    assert places("Police gave us a turkey. Man, it was nice.") == []


@pytest.mark.parametrize("fault", [{"documents": np.array(10**12)}, {"indptr": np.zeros(1, int)}])
def test_an_index_whose_arrays_disagree_is_refused(fault):
    with pytest.raises(ValueError, match="don't fit together"):
        retrieval.SearchIndex(retrieval.index_arrays(["red fox", "grey owl"], "test") | fault)
