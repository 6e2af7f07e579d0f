"""What the score's head is told of each token: how well it is matched, and whether it has moved.

Each token has a partner, its best match wherever that stands, and an occupant, the token that
stands in its place when the texts are aligned in order. Where words were swapped, both are good
matches for something, but not the same token.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.models.multilingual.glossary import Glossary, unit
from samesense.models.multilingual.networks import Array, Encoded

# Each depth's share in the similarity by which tokens are linked.
_LINKING = np.array([0.1, 0.2, 0.25, 0.25, 0.2], dtype=np.float32)
# Of two copies of a word, the one with the better neighbours is the partner.
_NEIGHBOUR_SHARE = 0.1
# Below this, two tokens add nothing to an alignment in order.
_UNRELATED = 0.15
_FURTHEST_JUMP = 8


class Side(NamedTuple):
    """One text's tokens, ready for comparing with any other's."""

    encoded: Encoded
    #: Of unit length, by depth and token.
    directions: Array
    #: For each token, what needs no other text.
    own: Array


class Features(NamedTuple):
    #: A row for each token of each text. The last three columns are of the whole pair.
    a: Array
    b: Array
    similarity: Array

    @property
    def copied(self) -> float:
        """The least share of either text's tokens that the other has too."""
        return float(min(self.a[0, -3], self.b[0, -3]) + 1) / 2


def directions_of(encoded: Encoded) -> Array:
    """The states, of unit length."""
    states = encoded.states.astype(np.float32)
    # The last states all lean towards their sentence's meaning, which would blur them.
    states[-1] -= states[-1].sum(0) / max(2 * len(encoded.ids), 1)
    return unit(states)


def tokens_within(encoded: Encoded, start: int, end: int) -> list[int]:
    return [at for at, (first, last) in enumerate(encoded.offsets) if first < end and last > start]


def side_of(text: str, encoded: Encoded, glossary: Glossary) -> Side:
    directions, last = directions_of(encoded), encoded.states[-1].astype(np.float32)
    sizes = np.maximum(np.linalg.norm(last, axis=1), 1e-6)
    pieces = [text[start:end].strip() or " " for start, end in encoded.offsets]
    ends = [-1] + [end for _, end in encoded.offsets]
    own = [
        np.log1p(encoded.ids) / 6 - 1.5,  # The vocabulary is in order of frequency.
        np.log(sizes / sizes.mean()) * 4,
        last @ encoded.vector / sizes,
        [piece[0].isdigit() for piece in pieces],
        [not piece[0].isalnum() for piece in pieces],
        [piece[0].isupper() and place > 0 for place, piece in enumerate(pieces)],
        [start == end for (start, _), end in zip(encoded.offsets, ends, strict=False)],
        np.full(len(pieces), np.log(len(pieces)) - 2.5),
    ]
    classes = 2 * glossary.likeness_to_classes(directions)
    return Side(encoded, directions, np.hstack([np.array(own, dtype=np.float32).T, classes]))


def features_of(a: Side, b: Side) -> Features:
    by_depth = a.directions @ b.directions.transpose(0, 2, 1)
    similarity = np.tensordot(_LINKING, by_depth, 1)
    padded = np.pad(similarity, 2)
    rows, columns = similarity.shape
    # For each cell, how alike the two tokens' neighbours are: two to the left, two to the right.
    around = np.stack([padded[k : k + rows, k : k + columns] for k in (0, 1, 3, 4)])
    merit = similarity + _NEIGHBOUR_SHARE * (around[1] + around[2])
    partners = merit.argmax(1), merit.argmax(0)
    occupants = _in_order(similarity)
    layers = np.concatenate([similarity[None], by_depth, around])
    return Features(
        _token_features(a, b, layers, partners, occupants),
        _token_features(b, a, layers.transpose(0, 2, 1), partners[::-1], occupants[::-1]),
        similarity,
    )


Places = NDArray[np.intp]


def _in_order(similarity: Array) -> tuple[Places, Places]:
    """For each side's tokens, the other's in the best alignment with no crossing, or -1."""
    rows, columns = similarity.shape
    gain = np.maximum(similarity - _UNRELATED, 1e-3) ** 2
    best = np.zeros((rows + 1, columns + 1), dtype=np.float32)
    for row in range(rows):
        either = np.maximum(best[row, 1:], best[row, :-1] + gain[row])
        np.maximum.accumulate(either, out=best[row + 1, 1:])
    totals = best.tolist()
    in_a, in_b = np.full(rows, -1), np.full(columns, -1)
    while rows and columns:
        if totals[rows][columns] == totals[rows - 1][columns]:
            rows -= 1
        elif totals[rows][columns] == totals[rows][columns - 1]:
            columns -= 1
        else:
            rows, columns = rows - 1, columns - 1
            in_a[rows], in_b[columns] = columns, rows
    return in_a, in_b


def _token_features(
    own: Side,
    other: Side,
    layers: Array,
    partners: tuple[Places, ...],
    occupants: tuple[Places, ...],
) -> Array:
    similarity, (partner, returning), (occupant, their_occupant) = layers[0], partners, occupants
    places = np.arange(len(partner))
    best, their_best = similarity.max(1), similarity.max(0)
    linked, occupied = similarity[places, partner], occupant >= 0
    in_place = similarity[places, occupant] * occupied
    is_mutual = returning[partner] == places
    moved = (partner != occupant) * linked * is_mutual
    # Whether the token in my partner's place is the partner of the token in mine.
    rival = their_occupant[partner]
    exchanged = similarity[rival, occupant] * (rival >= 0) * occupied * (partner != occupant)
    crosses = (places[:, None] - places) * (partner[:, None] - partner) < 0
    steps = np.diff(partner, prepend=-1, append=similarity.shape[1]) - 1
    jumps = np.log1p(np.minimum(np.abs(steps), _FURTHEST_JUMP)) / 2
    copied = (own.encoded.ids[:, None] == other.encoded.ids).any(1)
    slot = layers[-3] + layers[-2]
    each = [
        best,
        is_mutual,
        copied,
        their_best[partner] - linked,
        occupied,
        in_place,
        linked - in_place,
        their_best[occupant] * occupied - in_place,
        moved,
        exchanged * linked,
        np.log1p(crosses @ (linked * is_mutual)) * is_mutual / 2,
        np.log1p(np.abs(partner - occupant)) * occupied * is_mutual / 2,
        jumps[:-1],
        jumps[1:],
        slot.max(1) - slot[places, partner],
        own.directions[-1] @ other.encoded.vector,
        own.directions[-1] @ (own.encoded.vector - other.encoded.vector),
    ]
    whole = [
        copied.mean() * 2 - 1,
        np.log(similarity.shape[0] / similarity.shape[1]),
        float(own.encoded.vector @ other.encoded.vector) * 2 - 1,
    ]
    return np.concatenate(
        [
            own.own,
            np.array(each).T,
            layers[1:, places, partner].T,
            np.broadcast_to(whole, (len(places), len(whole))),
        ],
        axis=1,
        dtype=np.float32,
    )
