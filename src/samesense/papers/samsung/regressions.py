"""Applying the three linear support vector regressions. Each takes one row for each pair."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix

from samesense.models.protocols import TOP_SCORE
from samesense.papers.samsung.aligners import BAG_COLUMNS
from samesense.papers.samsung.autoencoder import normalise_cells
from samesense.papers.samsung.word_space import Arrays, Floats

Scores = NDArray[np.float64]


def linear_scores(regression: Arrays, features: ArrayLike, rest: Scores | float = 0.0) -> Scores:
    total = np.asarray(features, dtype=np.float64) @ regression["weights"] + regression["bias"]
    return np.asarray(np.clip(total + rest, 0, TOP_SCORE))


def cell_features(regression: Arrays, pooled: Floats) -> Scores:
    """Each pooled matrix, normalised and averaged with its transpose.

    Socher trains on both instead. For a linear model that gives the same, symmetric, weights.
    """
    cells = normalise_cells(pooled, float(regression["mean"]), float(regression["deviation"]))
    rows, columns = np.triu_indices(pooled.shape[-1])
    both = (cells[:, rows, columns] + cells[:, columns, rows]).astype(np.float64)
    # Scaled so that a weight is penalised as the two that it stands for would be.
    return both * np.where(rows == columns, 0.5, 0.5**0.5)


def matrix_term(regression: Arrays, pooled: Floats) -> Scores:
    return np.asarray(cell_features(regression, pooled) @ regression["other_weights"])


def bag_matrix(bags: Sequence[Mapping[int, float]]) -> csr_matrix:
    values = np.array([value for bag in bags for value in bag.values()], dtype=np.float64)
    columns = np.array([column for bag in bags for column in bag], dtype=np.int32)
    starts = np.cumsum([0, *map(len, bags)], dtype=np.int32)
    return csr_matrix((values, columns, starts), shape=(len(bags), BAG_COLUMNS))


def bag_term(regression: Arrays, bags: csr_matrix) -> Scores:
    return np.asarray(bags @ regression["other_weights"])
