"""Measures 17 to 23 (sections 2 and 3): align the words, then penalise those that differ."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.evaluation.metrics import ranks
from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import Synset, lowest_common_hypernyms, path_similarity
from samesense.papers.common.syntax import Parse
from samesense.papers.common.vectors import WordVectors
from samesense.papers.common.words import STOP_WORDS

# The paper's values. A pair of words is kept only above this cosine.
LEAST_COSINE = 0.3
# Each component of the vector of an unknown word in one of Sultan's pairs.
_UNKNOWN_COMPONENT = 0.25
# What lies between spaces, less any punctuation at its ends.
_WORD = re.compile(r"[^\W_](?:\S*[^\W_])?")
OUT_OF_CONTEXT_PENALTY = 1.0
ANTONYM_PENALTY = 1.0
DISJOINT_PENALTY = 0.5
# The order of the aligned words counts only above this correlation.
SHIFT_THRESHOLD = 0.25
_DISJOINT_CLASSES = (
    "animal.n.01",
    "country.n.02",
    "vehicle.n.01",
    "weekday.n.01",
    "chromatic_color.n.01",
)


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
            (match[0].removesuffix("'s"), match.start()) for match in _WORD.finditer(parse.text)
        ]
        kept = [word for word in found if word[0].lower() not in STOP_WORDS]
        word_of_token = {
            token.index: number
            for number, (word, start) in enumerate(kept)
            for token in parse.tokens
            if token.start < start + len(word) and start < token.end
        }
        matrix = vectors.matrix(word for word, _ in kept).astype(np.float64)
        known = np.asarray(matrix.any(axis=1))
        matrix[~known] = _UNKNOWN_COMPONENT
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        return cls(tuple(word.lower() for word, _ in kept), word_of_token, known, matrix)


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
    return [
        Link(i, j, float(cosines[i, j])) for i, j in sorted(pairs) if cosines[i, j] > LEAST_COSINE
    ]


@dataclass(frozen=True)
class Direction:
    """An alignment from the words of one sentence to those of the other."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Link]

    def hybrid_word2vec(self) -> float:
        """17 and 19: (Σcos - penalties) / the longer sentence's words."""
        if not self.links:
            return 0.0
        total = self._cosines() - self._out_of_context() - self._differences()
        return self._shifted(total / max(len(self.source), len(self.target)))

    def hybrid_wordnet(self) -> float:
        """18 and 20: (Σ path similarity - penalties) / the pairs that have noun senses."""
        senses = [(_first_noun(a), _first_noun(b)) for a, b in self._word_pairs()]
        paths = [path_similarity(a, b) for a, b in senses if a and b]
        if not paths:
            return 0.0
        total = sum(paths) - self._out_of_context() - self._differences()
        return self._shifted(total / len(paths))

    def greedy(self) -> float:
        """This direction's half of 23: (Σcos - out-of-context) / 2m - other penalties."""
        if not self.links:
            return 0.0
        half = (self._cosines() - self._out_of_context()) / (2 * len(self.links))
        return self._shifted(half - self._differences())

    def _word_pairs(self) -> list[tuple[str, str]]:
        return [(self.source[link.source], self.target[link.target]) for link in self.links]

    def _cosines(self) -> float:
        return sum(link.cosine for link in self.links)

    def _out_of_context(self) -> float:
        unaligned = len(self.source) - len({link.source for link in self.links})
        return OUT_OF_CONTEXT_PENALTY * unaligned

    def _differences(self) -> float:
        return sum(pair_penalty(a, b) for a, b in self._word_pairs())

    def _shifted(self, score: float) -> float:
        # Scaling a negative score would reward the shift.
        return score * shift_factor(self.links) if score > 0 else score


def shift_factor(links: Sequence[Link]) -> float:
    """Spearman's correlation of the aligned positions if it is above 0.25, otherwise 1."""
    first, second = ranks([link.source for link in links]), ranks([link.target for link in links])
    if len(set(first)) < 2 or len(set(second)) < 2:
        return 1.0
    correlation = float(np.corrcoef(first, second)[0, 1])
    return correlation if correlation > SHIFT_THRESHOLD else 1.0


@lru_cache(1 << 16)
def pair_penalty(a: str, b: str) -> float:
    """For aligned words that can't stand for each other: antonyms, or disjoint similar concepts."""
    if a == b:
        return 0.0
    if _lists_antonym(a, b) or _lists_antonym(b, a):
        return ANTONYM_PENALTY
    first, second = _first_noun(a), _first_noun(b)
    if first is None or second is None or first == second:
        return 0.0
    shared = lowest_common_hypernyms(first, second)
    disjoint = any(not _disjoint_classes().isdisjoint(hypernym.ancestors) for hypernym in shared)
    return DISJOINT_PENALTY if disjoint else 0.0


def _lists_antonym(word: str, other: str) -> bool:
    return any(
        antonym.name.lower() in wordnet.base_forms(other, antonym.synset.pos)
        for sense in wordnet.senses(word)
        for antonym in sense.antonyms
    )


def _first_noun(word: str) -> Synset | None:
    return next(iter(wordnet.synsets(word, wordnet.NOUN)), None)


@cache
def _disjoint_classes() -> frozenset[Synset]:
    return frozenset(map(wordnet.synset, _DISJOINT_CLASSES))
