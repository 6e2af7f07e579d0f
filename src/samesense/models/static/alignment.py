"""Aligning two texts' word vectors, and measuring how far the texts fall short of each other.

It is written once for NumPy, which runs it, and PyTorch, which tunes the vectors; `xp` is either.
Every product is one matrix per pair, so no pair's result depends on the others in its batch.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from samesense.models.protocols import TOP_SCORE

#: Each is 0 for equal texts, and takes its own weight's worth off the top score.
SHORTFALLS = ("distance", "unmatched", "far_unmatched", "reordering", "negation", "numbers")

_TINY = 1e-6


class Words(NamedTuple):
    """Each is (2, pairs, words, ...), and each text ends in at least one word of zeros."""

    vectors: Any
    #: The vectors' lengths, which say how much each word matters.
    sizes: Any
    is_negation: Any
    is_number: Any


class Aligned(NamedTuple):
    #: For each of SHORTFALLS, one value per pair.
    shortfalls: tuple[Any, ...]
    #: (2, pairs): each text's mean of its words' best cosines, weighted by their sizes.
    coverage: Any
    #: (2, pairs, dimensions): the texts' embeddings.
    embeddings: Any
    #: (pairs, words, words): the cosine of each two words, and the mean of their neighbours'.
    cosines: Any
    context: Any

    def score(self, weights: Sequence[float]) -> Any:
        """Not clipped."""
        return TOP_SCORE - sum(w * each for w, each in zip(weights, self.shortfalls, strict=True))


def align(xp: Any, words: Words) -> Aligned:
    def best_of(grid: Any) -> Any:
        return xp.stack([xp.amax(grid, 2), xp.amax(grid, 1)])

    absent, sizes = 1 - xp.sign(words.sizes), words.sizes + _TINY
    shares = words.sizes / sizes.sum(-1)[..., None]
    first, second = words.vectors
    cosines = (first @ second.swapaxes(1, 2)) / (sizes[0, :, :, None] * sizes[1, :, None])
    # With the padding as a word, two first words share a neighbour, and so do two last words.
    padded = cosines + absent[0, :, :, None] * absent[1, :, None]
    context = (xp.roll(padded, (1, 1), (1, 2)) + xp.roll(padded, (-1, -1), (1, 2))) / 2

    gaps = 1 - best_of(cosines)
    coverage = 1 - (shares * gaps).sum(-1)
    shared = coverage.mean(0)
    in_context = (shares * best_of(cosines + context)).sum(-1).mean(0) / 2
    negated = xp.amax(words.is_negation, 2)
    # NumPy is several times quicker at the product, and PyTorch at the sum.
    sums = (
        (1 - absent[:, :, None]) @ words.vectors if xp is np else words.vectors.sum(2)[:, :, None]
    )
    embeddings = sums[:, :, 0] / xp.sqrt((sums * sums).sum(-1) + _TINY)
    shortfalls = (
        1 - (embeddings[0] * embeddings[1]).sum(-1),
        1 - shared,
        (shares * gaps * gaps).sum(-1).mean(0),
        # These three matter only as far as the texts are alike otherwise.
        shared * (shared - in_context).clip(0),
        shared * xp.abs(negated[0] - negated[1]),
        shared * xp.amin(xp.amax(words.is_number * gaps, 2), 0),
    )
    return Aligned(shortfalls, coverage, embeddings, cosines, context)
