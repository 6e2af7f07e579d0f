"""Measures 17 to 23, on vectors whose cosines are known."""

import numpy as np
import pytest
from pytest import approx

from samesense.papers.common.parsing import parse
from samesense.papers.common.vectors import WordVectors
from samesense.papers.sopa.alignment import (
    ContentWords,
    Direction,
    Link,
    greedy_alignment,
    hybrid_alignment,
    pair_penalty,
    shift_factor,
)

ROWS = {
    "dog": [1, 0, 0],
    "cat": [0.8, 0.6, 0],
    "tree": [0.28, 0, 0.96],
    "runs": [0, 1, 0],
}
VECTORS = WordVectors(
    {}, np.array(list(ROWS.values()), np.float32), {w: n for n, w in enumerate(ROWS)}.get
)


def content(text):
    return ContentWords.of(parse(text), VECTORS)


def linked(a, b, sultan=()):
    a, b = content(a), content(b)
    links = hybrid_alignment(a, b, sultan) if sultan else greedy_alignment(a, b)
    return [(a.words[i], b.words[j], round(cosine, 2)) for i, j, cosine in links]


def test_words_are_split_at_spaces_without_stop_words_or_outer_punctuation():
    assert content("The dog's (well-known) tree, isn't it?").words == ("dog", "well-known", "tree")


def test_greedy_alignment_depends_on_its_direction():
    assert linked("the cat and the dog", "a dog") == [("cat", "dog", 0.8)]
    assert linked("a dog", "the cat and the dog") == [("dog", "dog", 1)]


def test_a_pair_below_the_threshold_is_discarded_with_both_its_words():
    assert linked("tree dog", "dog") == []


def test_a_word_without_a_vector_aligns_only_with_itself():
    assert linked("Zork Quux dog", "Blip dog quux") == [("quux", "quux", 1), ("dog", "dog", 1)]


def test_hybrid_alignment_keeps_sultans_pairs_and_completes_them():
    assert linked("cat dog", "dog runs", [(1, 0)]) == [("cat", "runs", 0.6), ("dog", "dog", 1)]
    assert linked("the Zork", "the Quux", [(0, 0), (1, 1)]) == [("zork", "quux", 1)]


@pytest.mark.parametrize(
    ("a", "b", "penalty"),
    [
        ("black", "white", 1),
        ("rises", "fell", 1),
        ("dog", "cat", 0.5),
        ("monday", "friday", 0.5),
        ("red", "green", 0.5),
        ("france", "spain", 0.5),
        ("car", "automobile", 0),
        ("dog", "dogs", 0),
        ("dog", "tree", 0),
        ("quickly", "dog", 0),
    ],
)
def test_antonyms_and_disjoint_concepts_are_penalised(a, b, penalty):
    assert pair_penalty(a, b) == pair_penalty(b, a) == penalty


@pytest.mark.parametrize(
    ("targets", "factor"), [([0, 4, 9], 1), ([0, 9, 4], 0.5), ([9, 4, 0], 1), ([3], 1), ([3, 3], 1)]
)
def test_the_shift_factor_is_spearmans_correlation_above_a_quarter(targets, factor):
    assert shift_factor([Link(i, j, 1.0) for i, j in enumerate(targets)]) == approx(factor)


def test_a_worked_example():
    # One disjoint pair, one word out of context, and a Spearman correlation of 0.8.
    source = ["dog", "bone", "garden", "quickly", "yesterday"]
    target = ["cat", "bone", "quickly", "garden", "again", "today"]
    links = [Link(0, 0, 0.8), Link(1, 1, 1.0), Link(2, 3, 1.0), Link(3, 2, 1.0)]
    direction = Direction(source, target, links)
    assert direction.hybrid_word2vec() == approx((3.8 - 1 - 0.5) / 6 * 0.8)
    assert direction.hybrid_wordnet() == approx((0.2 + 1 + 1 - 1 - 0.5) / 3 * 0.8)
    assert direction.greedy() == approx((3.8 - 1) / 8 - 0.5)


def test_an_empty_alignment_scores_zero():
    direction = Direction(["dog"], [], [])
    assert direction.hybrid_word2vec() == direction.hybrid_wordnet() == direction.greedy() == 0
