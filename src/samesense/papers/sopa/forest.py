"""A regression forest as plain arrays, so that it is saved without pickle."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WALKS_AT_ONCE = 1 << 16


class Forest:
    """The nodes of all trees in one list, each tree starting at one of `roots`.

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
