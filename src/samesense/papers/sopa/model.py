"""The SOPA models: Table 1's measures under a random forest."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.protocols import ModelInfo, Reading
from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import is_punctuation
from samesense.papers.sopa.forest import Forest
from samesense.papers.sopa.measures import (
    MEASURES,
    MEASURES_OF_2016,
    Comparison,
    Knowledge,
    Sentence,
    compare,
    measured,
)

FOREST = "forest.npz"


class Sopa:
    # As in the paper: measures 2, 9 and 14 look one way only, and nothing overrides the forest.
    info = ModelInfo("samesense reproduce sopa", symmetric=False, identical_is_five=False)

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        self._measures = list(saved.settings["measures"])
        if unknown := set(self._measures) - MEASURES.keys():
            raise ValueError(f"there is no measure {min(unknown)!r}")
        self._forest = Forest(saved.arrays(FOREST), len(self._measures))
        self._knowledge = Knowledge(saved)
        if set(self._measures) & set(MEASURES_OF_2016):
            self._knowledge.vectors()  # Missing vectors are reported now, not in mid-job.

    def score(self, pairs: Sequence[Pair]) -> Iterable[float]:
        return map(float, self._forest.predict(self._measure(pairs)))

    def features(self, a: str, b: str) -> dict[str, float]:
        return dict(zip(self._measures, self._measure([(a, b)])[0].tolist(), strict=True))

    def align(self, pairs: Sequence[Pair]) -> Iterable[Reading]:
        comparisons = compare(pairs, self._knowledge)
        scores = self._forest.predict(measured(comparisons, self._measures))
        return [
            Reading(float(score), c.a.parse.spans, c.b.parse.spans, _hybrid_links(c), linked=True)
            for score, c in zip(scores, comparisons, strict=True)
        ]

    def _measure(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        return measured(compare(pairs, self._knowledge), self._measures)


def _hybrid_links(comparison: Comparison) -> NDArray[np.float32]:
    """By token: Sultan's links, then the cosines of those that the greedy pass added."""
    a, b = comparison.a, comparison.b
    cells = np.zeros((len(a.tokens), len(b.tokens)), dtype=np.float32)
    for cell, similarity in comparison.sultan.items():
        cells[cell] = similarity
    for link in comparison.hybrid_ab.links:
        block = np.ix_(_tokens_of(a, link.source), _tokens_of(b, link.target))
        if not cells[block].any():
            cells[block] = link.cosine
    return cells


def _tokens_of(sentence: Sentence, word: int) -> list[int]:
    inside = (index for index, number in sentence.content.word_of_token.items() if number == word)
    return [index for index in inside if not is_punctuation(sentence.tokens[index])]
