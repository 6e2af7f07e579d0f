"""The SOPA models: Table 1's measures under a random forest."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.protocols import ModelInfo, Reading
from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import is_punctuation
from samesense.papers.common.checkpoints import REVISION
from samesense.papers.sopa.measures import (
    MEASURES,
    MEASURES_OF_2016,
    Comparison,
    Knowledge,
    Sentence,
    compare,
    measured,
)

KIND, FOREST = "sopa-forest", "forest.npz"
_WALKS_AT_ONCE = 1 << 16


class Sopa:
    # As in the paper: measures 2, 9 and 14 look one way only, and nothing overrides the forest.
    info = ModelInfo(
        "samesense reproduce sopa", symmetric=False, identical_is_five=False, revision=str(REVISION)
    )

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


class Forest:
    """Plain arrays, so no pickle: the nodes of all trees, each starting at one of `roots`.

    A row whose `feature` is at most `threshold` moves on by `left` nodes, and otherwise by `right`.
    Both are 0 at a leaf, where `value` is the tree's prediction.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]], features: int) -> None:
        self.arrays = dict(arrays)
        places = np.arange(len(arrays["value"]))
        steps = np.stack([arrays["left"], arrays["right"]])
        sound = (
            len(arrays["feature"]) == len(arrays["threshold"]) == steps.shape[1] == len(places)
            and _within(arrays["feature"], features)
            and _within(arrays["roots"], len(places))
            # Steps only go forward, so every walk ends.
            and _within(steps, len(places))
            and _within(places + steps.max(axis=0), len(places))
        )
        if not sound:
            raise ValueError("the forest's arrays don't fit together")

    def predict(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        # Trees are grown on single precision, so they must be walked in it too.
        table = rows.astype(np.float32)
        size = max(_WALKS_AT_ONCE // len(self.arrays["roots"]), 1)
        parts = [self._walk(table[start : start + size]) for start in range(0, len(table), size)]
        return np.concatenate([np.empty(0), *parts])

    def _walk(self, table: NDArray[np.float32]) -> NDArray[np.float64]:
        roots, feature, threshold, left, right, value = (
            self.arrays[name]
            for name in ("roots", "feature", "threshold", "left", "right", "value")
        )
        nodes = np.repeat(roots.astype(np.intp), len(table))
        walking = np.arange(len(nodes))
        while len(walking):
            at = nodes[walking]
            goes_left = table[walking % len(table), feature[at]] <= threshold[at]
            steps = np.where(goes_left, left[at], right[at])
            nodes[walking] += steps
            walking = walking[steps > 0]
        leaves = value[nodes].reshape(len(roots), len(table))
        return np.asarray(leaves.mean(axis=0, dtype=np.float64))


def _within(numbers: NDArray[Any], limit: int) -> bool:
    return numbers.dtype.kind in "iu" and bool(numbers.min() >= 0 and numbers.max() < limit)
