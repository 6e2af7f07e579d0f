"""Measure 3, which compares collapsed dependency arcs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from samesense.papers.common.syntax import Arc, Parse, Token
from samesense.papers.sopa.concepts import Word, depth_similarity, proxigenea
from samesense.papers.sopa.frequencies import rarity

_LEAST_ARC_SCORE = 0.1


def dependency_similarity(a: Parse, b: Parse) -> float:
    """3: the mean score of each arc's best partner, in the better direction."""
    arcs_a, arcs_b = _arcs(a), _arcs(b)
    words = _weighted_word_similarity(a.tokens, b.tokens)
    labels = _spelling([arc.label for arc in arcs_a], [arc.label for arc in arcs_b])
    heads = words[np.ix_([arc.head for arc in arcs_a], [arc.head for arc in arcs_b])]
    dependents = words[np.ix_([arc.dependent for arc in arcs_a], [arc.dependent for arc in arcs_b])]
    scores = labels * (heads + dependents) / 2
    scores[scores <= _LEAST_ARC_SCORE] = 0
    return float(max(scores.max(axis=1).mean(), scores.max(axis=0).mean()))


def _arcs(parse: Parse) -> list[Arc]:
    # Stanford's lists include the root, which gives even a lone word something to compare.
    return [*parse.arcs, *(Arc("root", root, root) for root in parse.roots)]


def _weighted_word_similarity(a: Sequence[Token], b: Sequence[Token]) -> NDArray[np.float64]:
    """u × s: ProxiGenea 1, or spelling where that is 0, weighted by the rarer word."""
    similarity = _spelling([token.text for token in a], [token.text for token in b])
    words_a, words_b = (
        [(token.index, word) for token in tokens if (word := Word.of(token)).pos]
        for tokens in (a, b)
    )
    for i, first in words_a:
        for j, second in words_b:
            if conceptual := depth_similarity(first, second, proxigenea):
                similarity[i, j] = conceptual
    weights = np.maximum.outer([rarity(t.text) for t in a], [rarity(t.text) for t in b])
    return np.asarray(weights * similarity)


def _spelling(a: list[str], b: list[str]) -> NDArray[np.float64]:
    return np.asarray(cdist(a, b, scorer=Levenshtein.normalized_similarity, dtype=np.float64))
