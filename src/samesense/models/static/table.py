"""The table of word vectors, and laying texts out as arrays from it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.models.static.network import TRAITS
from samesense.models.static.words import HASHED_ROWS, Vocabulary, plain_form

#: One step of the whole numbers that traits are stored as.
TRAIT_STEP = 1 / 16

_CACHED_WORDS = 50_000  # About 65 MB.
_SUMMED_WORDS = 2048


class WordTable:
    """A word's record is its vector, its size and its traits, cached as bytes that texts join."""

    def __init__(self, pieces: Sequence[str], arrays: Mapping[str, NDArray[Any]]) -> None:
        codes, scales = arrays["codes"], arrays["scales"].astype(np.float32)
        traits = arrays["traits"] * np.float32(TRAIT_STEP)
        count = len(pieces) + HASHED_ROWS
        if (codes.shape[:-1], scales.shape, traits.shape) != ((count,), (count,), (count, TRAITS)):
            raise ValueError("the vectors don't fit the vocabulary")
        self.dimensions: int = codes.shape[1]
        self._width = self.dimensions + 1 + TRAITS
        vocabulary = Vocabulary(pieces)

        @lru_cache(_CACHED_WORDS)
        def record(word: str) -> bytes:
            first, *others = vocabulary.rows(plain_form(word))
            vector, trait = codes[first] * scales[first], traits[first]
            for row in others:
                vector, trait = vector + codes[row] * scales[row], trait + traits[row]
            return bytes(vector.tobytes() + np.sqrt(vector.dot(vector)).tobytes() + trait.tobytes())

        self._record = record

    def padded(
        self, texts: Sequence[Sequence[str]], length: int
    ) -> tuple[NDArray[np.float32], ...]:
        """The network's inputs, from all the first texts of some pairs and then all the second."""
        zeros = bytes(4 * self._width)
        records: list[bytes] = []
        for words in texts:
            records += map(self._record, words)
            records += [zeros] * (length - len(words))
        rows = np.frombuffer(b"".join(records), np.float32).reshape(2, -1, length, self._width)
        return rows[..., : self.dimensions], rows[..., self.dimensions], rows[..., -TRAITS:]

    def total(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The sum of any number of words' vectors."""
        records = b"".join(map(self._record, words[:_SUMMED_WORDS]))
        total: NDArray[np.float32] = np.frombuffer(records, np.float32).reshape(-1, self._width)
        total = total.sum(0)[: self.dimensions]
        for start in range(_SUMMED_WORDS, len(words), _SUMMED_WORDS):
            total += self.total(words[start : start + _SUMMED_WORDS])
        return total
