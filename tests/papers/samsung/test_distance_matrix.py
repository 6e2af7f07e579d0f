"""The encoder, and equations 5 to 9, on examples worked by hand."""

import numpy as np
import pytest

from samesense.papers.common.aligner import Paraphrases
from samesense.papers.samsung.autoencoder import (
    Encoder,
    adjust,
    euclidean,
    normalise_cells,
    pool,
    propagate,
    refine,
)
from samesense.papers.samsung.sentence import Reader, Tree

# The old dog barked.
TREE = Tree((2, 2, 3, -1), ("det", "amod", "nsubj", "ROOT"))
CONTENT = [1, 2, 3]


def floats(values):
    return np.array(values, dtype=np.float32)


def test_subtrees_are_in_level_order_by_depth_without_stop_words():
    subtrees = TREE.subtrees(CONTENT)
    assert subtrees.heads.tolist() == [3, 2, 1, 2, 3]
    assert subtrees.is_word.tolist() == [True, True, True, False, False]
    assert subtrees.shares[3:].tolist() == [[1, 1, 0], [0.5, 1, 1]]


def test_two_sentences_make_one_tree_without_punctuation():
    (sentence,) = Reader(Paraphrases(b""), None, False).sentences(["It rained. We left, sadly."])
    assert sentence.lowered == ["it", "rained", "we", "left", "sadly"]
    assert sentence.tree.parents == (1, -1, 3, 1, 3)


def test_the_encoder():
    encoder = Encoder(
        {"word": floats([[2]]), "labels": np.array(["nsubj"]), "relations": floats([[[3]]])}
    )
    the, old = np.tanh(0.2), np.tanh(0.4)
    dog = np.tanh((0.6 + the + old) / 3)
    barked = np.tanh((0.8 + 3 * 3 * dog) / 4)
    states = encoder.states(TREE, floats([[0.1], [0.2], [0.3], [0.4]]))
    assert states[:, 0] == pytest.approx([the, old, dog, barked])


def test_equation_5_divides_a_score_by_its_depth():
    # Only "old" scores against the other sentence's one word, with the paper's 0.75.
    spread = propagate(floats([[0.75], [0], [0]]), TREE.subtrees(CONTENT).shares, floats([[1]]))
    assert spread[:, 0].tolist() == [0, 0, 0.75, 0.75, (0.75 / 2 + 0.75) / 2]


def test_equation_5_spreads_penalties_and_spares_phrases_of_stop_words():
    spread = propagate(floats([[-1], [-2]]), floats([[1, 0.5], [0, 0]]), floats([[1]]))
    assert spread[:, 0].tolist() == [((-1 - 2 / 2) + -1) / 2, 0]


def test_equation_6_moves_a_word_towards_its_best_partner():
    moved = refine(floats([[1, 0]] * 3), floats([[9, 9], [0, 1]]), floats([[1, 4], [0, 5], [0, 0]]))
    np.testing.assert_allclose(moved, [[0.2, 0.8], [0, 1], [1, 0]], atol=1e-6)


def test_equations_7_and_8():
    distances, similarity = floats([[7, 7, 1, 4, 4]]), floats([[5, 5, 2, -2, 1]])
    word_to_word = np.array([[True, False, True, True, True]])
    assert adjust(distances, similarity, word_to_word).tolist() == [[0, 2, 0, 5, 3]]


def test_euclidean_distances():
    assert euclidean(floats([[0, 0], [3, 4]]), floats([[3, 4]])).tolist() == [[5], [0]]


def test_pooling_gives_spare_lines_to_the_last_bands():
    matrix = floats(np.arange(35).reshape(5, 7))
    assert pool(matrix, 3).tolist() == [[0, 2, 4], [7, 9, 11], [21, 23, 25]]


def test_pooling_doubles_a_short_side():
    assert pool(floats([[5, 1]]), 3).tolist() == [[5, 5, 1]] * 3
    assert pool(floats([[2]])).shape == (15, 15)


def test_equation_9_subtracts_the_mean():
    cells = normalise_cells(floats([-9, 2, 3.5, 5, 99]), mean=2, deviation=1)
    assert cells == pytest.approx([0.1, 0.5, 0.7, 0.9, 0.9])
