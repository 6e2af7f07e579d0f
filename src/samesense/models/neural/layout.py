"""How a pair of texts is laid out for the joint encoder, in training and in use alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Inputs = dict[str, NDArray[np.int64]]

# How one token stands to another.
SAME_TEXT, OTHER_TEXT, COPY_IN_OTHER_TEXT, PADDING = range(4)
# A token is unmatched, or has a copy in the other text with neither, one or both neighbours.
MATCH_CODES = 5

JUDGEMENTS = ("equivalent", "contradiction", "a_entails_b", "b_entails_a")
ALIGNMENT_SIGNALS = ("cosine", "a_coverage", "b_coverage", "a_weakest_link", "b_weakest_link")


def lay_out(a: Sequence[int], b: Sequence[int], unknown: int | None) -> Inputs:
    """The encoder's inputs for two lists of token ids, each framed by its own [CLS] and [SEP].

    Each text counts positions from 0 and nothing says which came first, so the encoder is
    symmetric by construction.
    """
    ids_a, ids_b = np.array(a, dtype=np.int64), np.array(b, dtype=np.int64)
    copies = (ids_a[:, None] == ids_b) & (ids_b != unknown)
    matches = np.zeros(copies.shape, dtype=np.int64)
    matches[1:-1, 1:-1] = copies[1:-1, 1:-1] * (1 + copies[:-2, :-2] + 2 * copies[2:, 2:])

    relations = np.full((len(a) + len(b),) * 2, SAME_TEXT, dtype=np.int64)
    across = np.where(matches > 0, COPY_IN_OTHER_TEXT, OTHER_TEXT)
    relations[: len(a), len(a) :], relations[len(a) :, : len(a)] = across, across.T

    # 1 for the words of a, 2 for those of b, 0 for the frames.
    sides = np.zeros(len(a) + len(b), dtype=np.int64)
    sides[1 : len(a) - 1], sides[len(a) + 1 : -1] = 1, 2
    return {
        "ids": np.concatenate([ids_a, ids_b]),
        "positions": np.concatenate([np.arange(len(a)), np.arange(len(b))], dtype=np.int64),
        "sides": sides,
        "matches": np.concatenate([matches.max(axis=1), matches.max(axis=0)]),
        "relations": relations,
    }
