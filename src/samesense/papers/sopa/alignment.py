"""The first step of align-and-differentiate (section 2.2): greedy and hybrid word alignment."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.papers.common.stop_words import STOP_WORDS
from samesense.papers.common.syntax import Parse
from samesense.papers.common.vectors import WordVectors

THRESHOLD = 0.3
# Each component of the vector of an unknown word in one of Sultan's pairs.
_UNKNOWN_COMPONENT = 0.25
# What lies between spaces, less any punctuation at its ends.
_WORD = re.compile(r"[^\W_](?:\S*[^\W_])?")


class Link(NamedTuple):
    source: int
    target: int
    cosine: float


@dataclass(frozen=True)
class ContentWords:
    """A sentence's words, without stop words."""

    words: tuple[str, ...]
    # The word that each of the parser's tokens lies in, if any.
    word_of_token: dict[int, int]
    known: NDArray[np.bool_]
    unit_vectors: NDArray[np.float64]

    @classmethod
    def of(cls, parse: Parse, vectors: WordVectors) -> "ContentWords":
        found = [
            (match.group().removesuffix("'s"), *match.span())
            for match in _WORD.finditer(parse.text)
        ]
        kept = [word for word in found if word[0].lower() not in STOP_WORDS]
        word_of_token = {
            token.index: number
            for number, (word, start, _) in enumerate(kept)
            for token in parse.tokens
            if token.start < start + len(word) and start < token.end
        }
        matrix = vectors.matrix(word for word, _, _ in kept).astype(np.float64)
        known = np.asarray(matrix.any(axis=1))
        matrix[~known] = _UNKNOWN_COMPONENT
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        return cls(tuple(word.lower() for word, _, _ in kept), word_of_token, known, matrix)


def greedy_alignment(a: ContentWords, b: ContentWords) -> list[Link]:
    """Each word of a in turn takes the most similar word of b that is still free."""
    return hybrid_alignment(a, b, ())


def hybrid_alignment(
    a: ContentWords, b: ContentWords, sultan: Iterable[tuple[int, int]]
) -> list[Link]:
    """Sultan's pairs of tokens, then the remaining words greedily. Weak pairs are discarded."""
    same = np.array([[x == y for y in b.words] for x in a.words], dtype=bool)
    same = same.reshape(len(a.words), len(b.words))
    cosines = np.where(same, 1.0, np.minimum(a.unit_vectors @ b.unit_vectors.T, 1.0))
    pairs = {
        (a.word_of_token[i], b.word_of_token[j])
        for i, j in sultan
        if i in a.word_of_token and j in b.word_of_token
    }
    # A word without a vector can be compared only with itself.
    free = same | np.outer(a.known, b.known)
    for i, j in pairs:
        free[i, :] = free[:, j] = False
    for i in range(len(a.words)):
        if free[i].any():
            j = int(np.argmax(np.where(free[i], cosines[i], -np.inf)))
            pairs.add((i, j))
            free[:, j] = False
    return [Link(i, j, float(cosines[i, j])) for i, j in sorted(pairs) if cosines[i, j] > THRESHOLD]
