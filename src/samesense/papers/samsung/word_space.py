"""Word vectors as all the paper's modules see them: whitened, and weighted by rarity."""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samesense.papers.common.vectors import WordVectors
from samesense.papers.common.words import frequency

Floats = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]

# Added to each direction's variance, as a share of the mean, so that none is blown up.
_SHRINKAGE = 0.05
# Smooth inverse frequency (Arora et al. 2017): a word this frequent gets half weight.
_HALF_WEIGHT_FREQUENCY = 5e-4
_SHORTEST_LENGTH = 1e-12
_CACHED_WORDS = 1 << 15


def unit(vectors: Floats) -> Floats:
    """Each vector at length 1; zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, _SHORTEST_LENGTH), dtype=np.float32)


@lru_cache(_CACHED_WORDS)
def word_weight(word: str) -> float:
    """From near 0 for "the" to 1 for a rare word."""
    return _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + frequency(word))


class WordSpace:
    """Raw vectors share a few strong directions, which make all sentences look alike."""

    def __init__(self, vectors: WordVectors, arrays: Arrays) -> None:
        self.vectors, self.arrays = vectors, arrays
        self._centre, self._whitening = arrays["centre"], arrays["whitening"]
        self._vector = lru_cache(_CACHED_WORDS)(self._look_up)

    @classmethod
    def fit(cls, vectors: WordVectors) -> Self:
        """Whiten by the commonest English words. Directions come in order of variance."""
        common = unit(vectors.of_common_words()).astype(np.float64)
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(common.T)))
        whitening = directions / np.sqrt(variances + _SHRINKAGE * variances.mean())
        arrays = {"centre": common.mean(axis=0), "whitening": whitening[:, ::-1]}
        return cls(vectors, {k: np.ascontiguousarray(v, np.float32) for k, v in arrays.items()})

    def directions(self, words: Sequence[str]) -> Floats:
        """One vector of length 1 for each lower-case word."""
        return np.array([self._vector(word) for word in words], dtype=np.float32)

    def _look_up(self, word: str) -> Floats:
        vector = self.vectors.get(word)
        if vector is not None and vector.any():
            return unit((unit(vector) - self._centre) @ self._whitening)
        # An unknown word should be near itself and nothing else. RandomState's stream is frozen.
        random = np.random.RandomState(zlib.crc32(word.encode()))
        return unit(random.standard_normal(self.vectors.dimensions).astype(np.float32))
