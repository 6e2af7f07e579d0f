"""The table of word vectors, and laying texts out as arrays from it."""

import math
import struct
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.models.static.alignment import Words
from samesense.models.static.words import HASHED_ROWS, Vocabulary, marks, plain_form

_CACHED_WORDS = 50_000  # About 60 MB.
_SUMMED_WORDS = 2048
_SIZE_AND_MARKS = struct.Struct("3f")


class WordTable:
    """A word's record is its vector, its size and its marks, cached as bytes that texts join."""

    def __init__(self, pieces: Sequence[str], arrays: Mapping[str, NDArray[Any]]) -> None:
        codes, scales = arrays["codes"].astype(np.int8), arrays["scales"].astype(np.float32)
        if not codes.shape[:-1] == scales.shape == (len(pieces) + HASHED_ROWS,):
            raise ValueError("the vectors don't fit the vocabulary")
        self.dimensions: int = codes.shape[1]
        self._width = self.dimensions + 3
        vocabulary = Vocabulary(pieces)

        @lru_cache(_CACHED_WORDS)
        def record(word: str) -> bytes:
            form = plain_form(word)
            first, *others = vocabulary.rows(form)
            vector: NDArray[np.float32] = codes[first] * scales[first]
            for row in others:
                vector += codes[row] * scales[row]
            size = math.sqrt(vector.dot(vector))
            return vector.tobytes() + _SIZE_AND_MARKS.pack(size, *marks(form))

        self._record = record

    def padded(self, texts: Sequence[Sequence[str]], length: int) -> Words:
        """From all the first texts of some pairs, and then all the second."""
        zeros = bytes(4 * self._width)
        records: list[bytes] = []
        for words in texts:
            records += map(self._record, words)
            records += [zeros] * (length - len(words))
        rows = np.frombuffer(b"".join(records), np.float32).reshape(2, -1, length, self._width)
        return Words(rows[..., :-3], *rows[..., -3:].transpose(3, 0, 1, 2).copy())

    def total(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The sum of any number of words' vectors."""
        total = np.zeros(self._width, np.float32)
        for start in range(0, len(words), _SUMMED_WORDS):
            records = b"".join(map(self._record, words[start : start + _SUMMED_WORDS]))
            total += np.frombuffer(records, np.float32).reshape(-1, self._width).sum(0)
        return total[: self.dimensions]
