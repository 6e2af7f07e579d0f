"""Distances between all subtrees of two sentences: equations 5 to 8."""

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.lazy import lazy
from samesense.papers.samsung.encoder import Encoder
from samesense.papers.samsung.options import MatrixOptions
from samesense.papers.samsung.sentence import Comparison, Sentence
from samesense.papers.samsung.word_space import Floats
from samesense.papers.samsung.wordnet_scores import BETA, WordScores, word_of

_FURTHEST = 5.0


def propagate(similarity: Floats, shares_a: Floats, shares_b: Floats) -> Floats:
    """Equation 5, sim(subtree) = Σᵢ sim(i) / depth(i), for every pair of subtrees.

    sim(i) is word i's best score against the other subtree; both directions are averaged.
    """

    def best_against(scores: Floats, shares: Floats) -> Floats:
        best = np.where(shares[None] > 0, scores[:, None], -np.inf).max(axis=2)
        # A phrase of stop words has no word to be scored against.
        return np.where(shares.any(axis=1), best, 0)

    forward = shares_a @ best_against(similarity, shares_b)
    backward = shares_b @ best_against(similarity.T, shares_a)
    return np.asarray((forward + backward.T) / 2, dtype=np.float32)


def refine(vectors: Floats, others: Floats, awards: Floats) -> Floats:
    """Equation 6 as meant, (1 − ε)·A + ε·B, where B has the best award and ε = award / β."""
    share = awards.max(axis=1, keepdims=True) / BETA
    return np.asarray((1 - share) * vectors + share * others[awards.argmax(axis=1)])


def adjust(distances: Floats, similarity: Floats, word_to_word: NDArray[np.bool_]) -> Floats:
    """Equation 7, D = d − sim, then 8: within 0 to 5, and 0 where two words get the top award."""
    adjusted = np.clip(distances - similarity, 0, _FURTHEST)
    return np.where(word_to_word & (similarity >= BETA), np.float32(0), adjusted)


def euclidean(a: Floats, b: Floats) -> Floats:
    # In double precision, since the square root magnifies rounding errors near zero.
    x, y = a.astype(np.float64), b.astype(np.float64)
    squared = (x * x).sum(axis=1)[:, None] + (y * y).sum(axis=1) - 2 * x @ y.T
    return np.asarray(np.sqrt(np.maximum(squared, 0)), dtype=np.float32)


class TreePair:
    """The parts of a pair's matrix, each worked out once however many options are tried."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._a, self._b = a, b = comparison.a, comparison.b
        self._rows, self._columns = a.tree.subtrees(a.content), b.tree.subtrees(b.content)
        self.words = WordScores(*([word_of(word) for word in s.content_words] for s in (a, b)))
        self._points: dict[tuple[Encoder, bool], tuple[Floats, Floats]] = {}

    def matrix(self, encoder: Encoder, options: MatrixOptions) -> Floats:
        distances = euclidean(*self.points(encoder, options))
        if options.wordnet in ("none", "refine"):
            return distances
        return adjust(distances, self.similarity(options), self._word_to_word)

    def similarity(self, options: MatrixOptions) -> Floats:
        """What equation 7 takes from each distance."""
        if options.wordnet in ("none", "refine"):
            return np.zeros(self._word_to_word.shape, dtype=np.float32)
        scores = self.words.similarity(options.out_of_context)
        spread = propagate(scores, self._rows.shares, self._columns.shares)
        return spread if options.wordnet == "propagate" else spread * self._word_to_word

    def points(self, encoder: Encoder, options: MatrixOptions) -> tuple[Floats, Floats]:
        """The subtrees' vectors. The last of each side is its root's."""
        refined = options.wordnet == "refine"
        if (encoder, refined) not in self._points:
            of_a, of_b = self._refined_vectors() if refined else (self._a.vectors, self._b.vectors)
            self._points[encoder, refined] = (
                encoder.points(self._a.tree, of_a, self._rows),
                encoder.points(self._b.tree, of_b, self._columns),
            )
        return self._points[encoder, refined]

    @lazy
    def _word_to_word(self) -> NDArray[np.bool_]:
        return self._rows.is_word[:, None] & self._columns.is_word

    def _refined_vectors(self) -> tuple[Floats, Floats]:
        def moved(own: Sentence, other: Sentence, awards: Floats) -> Floats:
            vectors = own.vectors
            vectors[own.content] = refine(
                vectors[own.content], other.vectors[other.content], awards
            )
            return vectors

        # Only one sentence's words move. Choosing it by text keeps the score symmetric.
        if self._a.parse.text <= self._b.parse.text:
            return moved(self._a, self._b, self.words.awards), self._b.vectors
        return self._a.vectors, moved(self._b, self._a, self.words.awards.T)
