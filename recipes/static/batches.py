"""Pairs as tensors. Texts are split once, and a batch names each of its rows once."""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from samesense.models.inputs import Pair
from samesense.models.static.words import WORD, Vocabulary, marks, plain_form


class Batch(NamedTuple):
    #: The table's rows that are used; for each distinct word, which of those it sums.
    rows: Tensor
    word_rows: Tensor
    word_starts: Tensor
    marks: Tensor
    #: (2, pairs, length), counting the distinct words. Word 0 is the padding, and has no rows.
    words: Tensor


class SplitPairs:
    def __init__(self, pairs: Sequence[Pair], pieces: Sequence[str]) -> None:
        vocabulary = Vocabulary(pieces)
        self._rows: list[list[int]] = [[]]
        self._marks = [(False, False)]

        @cache
        def number(word: str) -> int:
            self._rows.append(vocabulary.rows(plain_form(word)))
            self._marks.append(marks(plain_form(word)))
            return len(self._rows) - 1

        @cache
        def numbers(text: str) -> Sequence[int]:
            return array("i", map(number, WORD.findall(text)))

        self._texts = [(numbers(a), numbers(b)) for a, b in pairs]
        self.lengths = np.array([max(len(a), len(b)) for a, b in self._texts])

    def batch(self, indices: NDArray[np.intp]) -> Batch:
        words = np.zeros((2, len(indices), self.lengths[indices].max() + 1), np.int64)
        for place, index in enumerate(indices.tolist()):
            a, b = self._texts[index]
            words[0, place, : len(a)], words[1, place, : len(b)] = a, b
        distinct, inverse = np.unique(words, return_inverse=True)
        bags = [self._rows[word] for word in distinct.tolist()]
        rows, word_rows = np.unique(list(chain.from_iterable(bags)), return_inverse=True)
        starts = np.cumsum([0, *map(len, bags[:-1])])
        marked = np.array([self._marks[word] for word in distinct.tolist()], np.float32)
        return Batch(
            *map(torch.from_numpy, (rows, word_rows, starts, marked, inverse.reshape(words.shape)))
        )
