"""Dealing pairs into parts, so that what is held out shares no text with what is trained on."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from samesense.adapt.shared_texts import group_names
from samesense.models.inputs import Pair
from samesense.models.trained_pairs import text_key

Rows = NDArray[np.intp]

SEED = 0
_FEWEST_GROUPS = 10
_LARGEST_SHARE = 1 / 3


def groups_of(pairs: Sequence[Pair]) -> tuple[Rows, bool]:
    """A number for each pair's group, and whether different groups share no text at all.

    A few references may tie a whole class's answers together. Then pairs are grouped by their
    rarer text, which measures new answers to the same references.
    """
    keys = [(text_key(a), text_key(b)) for a, b in pairs]
    groups = _numbered(group_names(keys))
    sizes = np.bincount(groups)
    if len(sizes) >= _FEWEST_GROUPS and sizes.max() <= _LARGEST_SHARE * len(pairs):
        return groups, True
    uses = Counter(key for pair in keys for key in pair)
    return _numbered([min(pair, key=lambda key: (uses[key], key)) for pair in keys]), False


def folds_of(groups: Rows, count: int) -> Rows:
    """Each row's fold. Groups go whole, the large ones first, each to the emptiest fold."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(SEED).permutation(len(sizes))
    fold_of, filled = np.empty(len(sizes), dtype=np.intp), [0] * count
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = emptiest = filled.index(min(filled))
        filled[emptiest] += int(sizes[group])
    return fold_of[members]


def split(groups: Rows, share: float) -> tuple[Rows, Rows]:
    """The rows of whole groups that make up about this share, and the other rows."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(SEED).permutation(len(sizes))
    taken = np.abs(np.cumsum(sizes[shuffled])[:-1] - share * len(groups)).argmin() + 1
    chosen = np.isin(members, shuffled[:taken])
    return np.flatnonzero(chosen), np.flatnonzero(~chosen)


def _numbered(names: Sequence[str]) -> Rows:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.intp)
