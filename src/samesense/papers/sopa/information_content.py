"""Measure 7, which compares concepts by how rare they and their shared ancestors are."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.wordnet import Synset
from samesense.papers.common.syntax import Token
from samesense.papers.sopa.concepts import Word, concepts
from samesense.papers.sopa.frequencies import idf

_CACHED_WORDS = 1 << 15


class InformationContent:
    """IC = -ln(a concept's corpus count / the root's), its hyponyms included."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        counts = np.maximum(arrays["counts"], 1)
        root = float(counts.max())
        self._of_offset = dict(
            zip(arrays["offsets"].tolist(), np.log(root / counts).tolist(), strict=True)
        )
        self._of_unseen = math.log(root)
        self._distances = lru_cache(_CACHED_WORDS)(self._distances_to_ancestors)

    def of(self, concept: Synset) -> float:
        return float(self._of_offset.get(concept.offset, self._of_unseen))

    def jiang_conrath(self, a: Sequence[Token], b: Sequence[Token]) -> float:
        """7: each token's best 1 / (1 + IC1 + IC2 - 2 IC(ancestor)), averaged by idf, both ways."""
        return (self._one_way(a, b) + self._one_way(b, a)) / 2

    def _one_way(self, source: Sequence[Token], target: Sequence[Token]) -> float:
        nearest: dict[int, float] = {}
        for token in target:
            _keep_smaller(nearest, self._distances(Word.of(token)))
        matched = total = 0.0
        for text, word in dict.fromkeys((token.text, Word.of(token)) for token in source):
            own = self._distances(word)
            distance = min((own[key] + nearest[key] for key in own if key in nearest), default=None)
            matched += 0.0 if distance is None else idf(text) / (1 + distance)
            total += idf(text)
        return matched / total

    def _distances_to_ancestors(self, word: Word) -> dict[int, float]:
        """For each ancestor, the least IC(concept) - IC(ancestor) among the word's concepts."""
        distances: dict[int, float] = {}
        for concept in concepts(word):
            own = self.of(concept)
            _keep_smaller(distances, {s.index: max(own - self.of(s), 0) for s in concept.ancestors})
        return distances


def _keep_smaller(kept: dict[int, float], others: Mapping[int, float]) -> None:
    for key, value in others.items():
        if value < kept.get(key, math.inf):
            kept[key] = value
