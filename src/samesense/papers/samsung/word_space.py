"""Word vectors as all the paper's modules see them: whitened, drawn towards their lemmas and
paraphrases, and weighted by rarity."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samesense.papers.common.aligner import Paraphrases
from samesense.papers.common.syntax import Token
from samesense.papers.common.vectors import WordVectors

Floats = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]

# Added to each direction's variance, as a share of the mean, so that none is blown up.
_SHRINKAGE = 0.05
_SHORTEST_LENGTH = 1e-12
_CACHED_WORDS = 1 << 15


def unit(vectors: Floats) -> Floats:
    """Each vector at length 1; zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, _SHORTEST_LENGTH), dtype=np.float32)


@dataclass(frozen=True)
class WordOptions:
    """How a word is read. The defaults were chosen on STS 2012-2015."""

    # Smooth inverse frequency (Arora et al. 2017): a word this frequent gets half weight.
    half_weight_frequency: float = 1e-3
    # How much of its lemma's vector, and of its paraphrases' mean, is added to a word's own.
    lemma: float = 1.0
    paraphrases: float = 1.0


#: What a saved model was trained with, if it states no options.
UNSTATED_OPTIONS = WordOptions(half_weight_frequency=5e-4, lemma=0.0, paraphrases=0.0)


class WordSpace:
    """Raw vectors share a few strong directions, which make all sentences look alike."""

    def __init__(
        self, vectors: WordVectors, arrays: Arrays, paraphrases: Paraphrases, options: WordOptions
    ) -> None:
        self.vectors, self.arrays, self.options = vectors, arrays, options
        self._centre, self._whitening = arrays["centre"], arrays["whitening"]
        self._paraphrases = paraphrases
        self._of_form = lru_cache(_CACHED_WORDS)(self._look_up)
        self._of_word = lru_cache(_CACHED_WORDS)(self._with_lemma)

    @classmethod
    def fit(cls, vectors: WordVectors, paraphrases: Paraphrases, options: WordOptions) -> Self:
        """Whiten by the commonest English words. Directions come in order of variance."""
        common = unit(vectors.of_common_words()).astype(np.float64)
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(common.T)))
        whitening = directions / np.sqrt(variances + _SHRINKAGE * variances.mean())
        fitted = {"centre": common.mean(axis=0), "whitening": whitening[:, ::-1]}
        arrays = {name: np.ascontiguousarray(array, np.float32) for name, array in fitted.items()}
        return cls(vectors, arrays, paraphrases, options)

    def directions(self, words: Sequence[Token]) -> Floats:
        """One vector of length 1 for each word."""
        return np.array([self._of_word(w.text.lower(), w.lemma) for w in words], dtype=np.float32)

    def weights(self, frequencies: Floats) -> Floats:
        """From near 0 for "the" to 1 for a rare word."""
        half = np.float32(self.options.half_weight_frequency)
        return half / (half + frequencies)

    def _with_lemma(self, word: str, lemma: str) -> Floats:
        return unit(self._of_form(word) + np.float32(self.options.lemma) * self._of_form(lemma))

    def _look_up(self, word: str) -> Floats:
        known = self._whitened([word])
        if len(known):
            own = known[0]
        else:
            # An unknown word is near itself and nothing else. RandomState's stream is frozen.
            random = np.random.RandomState(zlib.crc32(word.encode()))
            own = unit(random.standard_normal(self.vectors.dimensions).astype(np.float32))
        others = self._whitened(sorted(set(self._paraphrases.of(word))))
        return unit(own + self.options.paraphrases * others.sum(axis=0) / max(len(others), 1))

    def _whitened(self, words: Sequence[str]) -> Floats:
        """A row for each of the words that has a vector."""
        rows = self.vectors.matrix(words)
        return unit((unit(rows[rows.any(axis=1)]) - self._centre) @ self._whitening)
