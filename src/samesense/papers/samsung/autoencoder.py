"""Run AE (section 2.1): encode all subtrees, pool their distances, and add twelve features."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.lazy import lazy
from samesense.papers.common.syntax import NO_HEAD
from samesense.papers.samsung.aligners import dice, numbers_in
from samesense.papers.samsung.sentence import Comparison, Sentence, Subtrees, Tree
from samesense.papers.samsung.word_space import Arrays, Floats, unit
from samesense.papers.samsung.wordnet_scores import BETA, OutOfContext, WordScores, word_of

# How WordNet's scores reach the matrix: in every cell by equation 5, through the word vectors by
# equation 6, in word-to-word cells only, or not at all.
WordNetUse = Literal["propagate", "refine", "words", "none"]
# Subtrees are compared at this length. Distances then lie within the paper's range of 0 to 10, and
# unrelated words, at right angles, fall just inside equation 8's cap of 5.
RADIUS = 3.5
# Equation 8's cap.
_FURTHEST = 5.0
# Socher et al. 2011 pool to this size.
POOL_SIZE = 15
# Equation 9 maps three deviations either side of the mean onto 0.1 to 0.9.
_CLIPPED_DEVIATIONS, _HALF_CELL_RANGE, _LOWEST_CELL = 3, 0.4, 0.1

# The roots' award is a sum over words. Without a limit, it would mostly measure length.
_LOWEST_ROOT_DISTANCE = -10.0


@dataclass(frozen=True)
class MatrixOptions:
    """The alternatives that section 2.1.1 describes."""

    wordnet: WordNetUse = "propagate"
    out_of_context: OutOfContext = "physical"


class Encoder:
    """The SDT-RNN of Socher et al. 2014. Matrices multiply row vectors from the right."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._word = arrays["word"]
        self._relation = dict(zip(arrays["labels"].tolist(), arrays["relations"], strict=True))

    def states(self, tree: Tree, vectors: Floats) -> Floats:
        """hᵢ = tanh((W_v·xᵢ + Σⱼ ℓ(j)·W_rel(i,j)·hⱼ) / ℓ(i)), over the children j of i."""
        sums = vectors @ self._word
        states = np.empty_like(sums)
        for node in reversed(tree.level_order):
            state = states[node] = np.tanh(sums[node] / tree.sizes[node])
            if tree.parents[node] != NO_HEAD:
                # A relation that training never saw keeps its initial matrix, the identity.
                matrix = self._relation.get(tree.relations[node])
                sums[tree.parents[node]] += tree.sizes[node] * (
                    state if matrix is None else state @ matrix
                )
        return states

    def points(self, tree: Tree, vectors: Floats, subtrees: Subtrees) -> Floats:
        """Where each subtree lies."""
        alone = np.tanh(vectors[subtrees.heads] @ self._word)
        phrases = self.states(tree, vectors)[subtrees.heads]
        return np.float32(RADIUS) * unit(np.where(subtrees.is_word[:, None], alone, phrases))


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
        self._propagated: dict[OutOfContext, Floats] = {}

    def matrix(self, encoder: Encoder, options: MatrixOptions) -> Floats:
        distances = euclidean(*self.points(encoder, options))
        if options.wordnet in ("none", "refine"):
            return distances
        return adjust(distances, self.similarity(options), self._word_to_word)

    def similarity(self, options: MatrixOptions) -> Floats:
        """What equation 7 takes from each distance."""
        if options.wordnet in ("none", "refine"):
            return np.zeros(self._word_to_word.shape, dtype=np.float32)
        strategy = options.out_of_context
        if strategy not in self._propagated:
            scores = self.words.similarity(strategy)
            self._propagated[strategy] = propagate(scores, self._rows.shares, self._columns.shares)
        spread = self._propagated[strategy]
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


def pool(matrix: Floats, size: int = POOL_SIZE) -> Floats:
    """Dynamic pooling: the minimum of each block of a size × size grid."""
    for axis in (0, 1):
        repeats, starts = _bands(matrix.shape[axis], size)
        matrix = np.minimum.reduceat(matrix.repeat(repeats, axis=axis), starts, axis=axis)
    return matrix


@cache
def _bands(lines: int, size: int) -> tuple[int, NDArray[np.intp]]:
    """How often each line is repeated to fill the grid, and where each band then starts."""
    repeats = 1
    while lines * repeats < size:
        repeats *= 2
    band, spare = divmod(lines * repeats, size)
    bands = np.arange(size)
    # The last bands take one spare line each.
    return repeats, bands * band + np.maximum(bands - (size - spare), 0)


def normalise_cells(cells: Floats, mean: float, deviation: float) -> Floats:
    """Equation 9, with c − μ for the paper's c / μ: 0.4·(clip(c − μ, ±3σ) / 3σ + 1) + 0.1."""
    limit = _CLIPPED_DEVIATIONS * deviation
    from_zero = np.clip(cells - mean, -limit, limit) / limit + 1
    return np.asarray(_HALF_CELL_RANGE * from_zero + _LOWEST_CELL, np.float32)


def extra_features(pair: TreePair, encoder: Encoder, options: MatrixOptions) -> dict[str, float]:
    """The twelve features beside the pooled matrix, in the order of section 2.1.3."""
    a, b = pair.comparison.a, pair.comparison.b
    root_a, root_b = (points[-1] for points in pair.points(encoder, options))
    scores = pair.words.similarity(options.out_of_context)
    disjoint = np.where(pair.words.awards > 0, 0, pair.words.disjoint)
    numbers_a, numbers_b = numbers_in(a.parse.text), numbers_in(b.parse.text)
    root_distance = float(np.linalg.norm(root_a - root_b) - pair.similarity(options)[-1, -1])
    features = {
        "adjusted_root_distance": max(root_distance, _LOWEST_ROOT_DISTANCE),
        "root_cosine_distance": 1 - root_a @ root_b / RADIUS**2,
        "same_negation": a.is_negated == b.is_negated,
        "mean_out_of_context": _mean(*pair.words.out_of_context(options.out_of_context)),
        "mean_disjoint": _mean(disjoint.min(axis=1), disjoint.min(axis=0)),
        "mean_wordnet_similarity": _mean(scores.max(axis=1), scores.max(axis=0)),
        "aligner": pair.comparison.aligned_share,
        "numbers_agree": numbers_a == numbers_b,
        "same_numbers": bool(numbers_a) and numbers_a == numbers_b,
        "token_difference": abs(len(a.words) - len(b.words)),
        "numbers_contained": numbers_a <= numbers_b or numbers_b <= numbers_a,
        "token_overlap": dice(a.lowered, b.lowered),
    }
    return {name: float(value) for name, value in features.items()}


def _mean(of_a: np.ndarray, of_b: np.ndarray) -> float:
    """Over the words of both trees."""
    return float(np.concatenate([of_a, of_b]).mean())
