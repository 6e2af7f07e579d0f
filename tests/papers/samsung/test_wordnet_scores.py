"""Equations 1 to 4, on the paper's own word pairs."""

import pytest

from samesense.papers.samsung.wordnet_scores import (
    WordScores,
    are_disjoint,
    award,
    look_up,
    semantic_distance,
)


def word(text, pos="n"):
    return look_up(text.lower(), text.lower(), pos)


def nouns(texts):
    return [word(text) for text in texts.split()]


@pytest.mark.parametrize(
    ("x", "y", "distance"),
    [
        (("car", "n"), ("auto", "n"), 0),
        (("track", "v"), ("chase", "v"), 1),
        (("orange", "n"), ("citrus", "n"), 2),
        # The paper has 3, but a nearer rule holds too. Likewise for its 4 for "rocket missile".
        (("soggy", "a"), ("waterlogged", "a"), 0),
        (("grind", "v"), ("mash", "v"), 3),
        (("rocket", "n"), ("missile", "n"), 2),
        # WordNet 3.0 has no "Fla.", as a lemma or in a gloss.
        (("Florida", "n"), ("Fla", "n"), -1),
        (("dog", "n"), ("carnivore", "n"), 2),
        (("soggy", "a"), ("wet", "a"), 3),
        (("teach", "v"), ("teacher", "n"), 4),
        (("Florida", "n"), ("Atlantic", "n"), 5),
        (("dog", "n"), ("mammal", "n"), -1),
        (("zxq", None), ("zxq", None), 0),
        (("zxq", "n"), ("qxz", "n"), -1),
    ],
    ids=str,
)
def test_the_distance_rules(x, y, distance):
    assert semantic_distance(word(*x), word(*y)) == distance
    assert semantic_distance(word(*y), word(*x)) == distance


def test_equation_1():
    assert [award(d) for d in (-1, 0, 1, 4)] == pytest.approx([0, 5, 3.894, 1.8394], abs=1e-4)


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [("physical", [0, -1, 0, 0]), ("nouns", [0, -1, -1, 0]), ("all", [0, -1, -1, -1])],
)
def test_equation_2_under_each_strategy(strategy, expected):
    scores = WordScores([*nouns("car violin honesty"), word("slowly", "r")], nouns("auto"))
    of_a, of_b = scores.out_of_context(strategy)
    assert (of_a.tolist(), of_b.tolist()) == (expected, [0])


def test_disjoint_similar_concepts():
    assert are_disjoint(word("Monday"), word("Tuesday"))
    assert are_disjoint(word("hot", "a"), word("cold", "a"))
    assert not are_disjoint(word("car"), word("auto"))
    assert not are_disjoint(word("Monday"), word("violin"))


def test_equations_3_and_4():
    scores = WordScores(nouns("car Monday violin"), nouns("auto Tuesday"))
    assert scores.similarity("physical").tolist() == [[5, 0], [0, -2], [-1, -1]]
    assert scores.similarity("nouns").tolist() == [[5, -1], [-1, -4], [-1, -2]]
