"""Dynamic pooling (Socher et al. 2011) and equation 9."""

import numpy as np

from samesense.papers.samsung.word_space import Floats

POOL_SIZE = 15


def pool(matrix: Floats, size: int = POOL_SIZE) -> Floats:
    """The minimum of each block of a size × size grid."""
    for axis in (0, 1):
        while matrix.shape[axis] < size:
            matrix = matrix.repeat(2, axis=axis)
        band, spare = divmod(matrix.shape[axis], size)
        bands = np.arange(size)
        # The last bands take one spare line each.
        starts = bands * band + np.maximum(bands - (size - spare), 0)
        matrix = np.minimum.reduceat(matrix, starts, axis=axis)
    return matrix


def normalise_cells(cells: Floats, mean: float, deviation: float) -> Floats:
    """Equation 9, with c − μ for the paper's c / μ: 0.4·(clip(c − μ, ±3σ) / 3σ + 1) + 0.1."""
    limit = 3 * deviation
    return np.asarray(0.4 * (np.clip(cells - mean, -limit, limit) / limit + 1) + 0.1, np.float32)
