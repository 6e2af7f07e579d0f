"""The nearest of a growing set of vectors: exactly while they are few, then by inverted lists.

FAISS would do the same, but would take the base install past its size.
"""

import math

import numpy as np
from numpy.typing import NDArray

#: Unit vectors, scaled and rounded. Their products are whole numbers that a float32 holds
#: exactly, so no result depends on how a matrix library shares out its work.
Codes = NDArray[np.int8]
Slots = NDArray[np.int64]
Cosines = NDArray[np.float32]

EXACT_ROWS = 16_384
#: The cosine of a place that holds no neighbour.
NOTHING = -2.0

_SCALE = 200
# The newest vectors wait outside the index until there are this many.
_WAITING_ROWS = 1_024
_LIST_ROWS = 512
_TRAINING_ROWS_PER_LIST = 48
# A search reads the nearest lists that hold about this many rows, however many there are in all.
_SCANNED_ROWS = 20_000
_CLUSTERING_ROUNDS = 6
_RETRAIN_AT_GROWTH = 3
_ADDED_AT_ONCE, _COSINES_AT_ONCE = 4_096, 1 << 23


def encoded(unit_vectors: NDArray[np.float32]) -> Codes:
    codes: Codes = np.clip(np.rint(unit_vectors * _SCALE), -127, 127).astype(np.int8)
    return codes


class Neighbours:
    """Vectors are known by their slots, from 0. Searches may overlap each other, but no change."""

    def __init__(self) -> None:
        self._codes: Codes = np.empty((0, 0), np.int8)
        self._removed = np.empty(0, bool)
        self._size = self._indexed = self._trained_on = 0
        self._centres: Codes = np.empty((0, 0), np.int8)
        # For each centre, the slots that are nearest to it.
        self._lists: list[Slots] = []

    @property
    def codes(self) -> Codes:
        return self._codes[: self._size]

    def add(self, codes: Codes) -> None:
        if self._size > EXACT_ROWS and self._size - self._indexed >= _WAITING_ROWS:
            self._index_all()
        end = self._size + len(codes)
        if end > len(self._codes):
            room = np.zeros((end + end // 2, codes.shape[1]), np.int8)
            room[: self._size] = self.codes.reshape(self._size, codes.shape[1])
            more = np.zeros(len(room) - len(self._removed), bool)
            self._codes, self._removed = room, np.concatenate([self._removed, more])
        self._codes[self._size : end] = codes
        self._size = end

    def remove(self, slot: int) -> None:
        self._removed[slot] = True

    def cosines(self, query: Codes, slots: Slots) -> Cosines:
        products = self._codes[slots].astype(np.float32) @ query.astype(np.float32)
        found: Cosines = np.where(self._removed[slots], np.float32(NOTHING), products / _SCALE**2)
        return found

    def cosines_among(self, rows: Slots, columns: Slots) -> Cosines:
        return _cosines(self._codes[rows], self._codes[columns])

    def nearest(
        self, queries: Codes, count: int, before: Slots | None = None
    ) -> tuple[Slots, Cosines]:
        """Up to `count` slots for each query, the nearest first, padded with NOTHING.

        `before` gives each query a slot of the last `add`, and keeps it to earlier ones.
        """
        if not self._size:
            return np.empty((len(queries), 0), np.int64), np.empty((len(queries), 0), np.float32)
        count = min(count, self._size)
        slots, cosines = self._among(np.arange(self._indexed, self._size), queries, count, before)
        if self._indexed:
            more_slots, more_cosines = self._nearest_indexed(queries, count)
            slots, cosines = np.hstack([slots, more_slots]), np.hstack([cosines, more_cosines])
        order = np.lexsort((slots, -cosines))[:, :count]
        return np.take_along_axis(slots, order, 1), np.take_along_axis(cosines, order, 1)

    def _among(
        self, slots: Slots, queries: Codes, count: int, before: Slots | None = None
    ) -> tuple[Slots, Cosines]:
        cosines = _cosines(queries, self._codes[slots])
        cosines[:, self._removed[slots]] = NOTHING
        if before is not None:
            cosines[slots >= before[:, None]] = NOTHING
        if count >= len(slots):
            return np.broadcast_to(slots, cosines.shape), cosines
        best = np.argpartition(cosines, -count)[:, -count:]
        return slots[best], np.take_along_axis(cosines, best, 1)

    def _nearest_indexed(self, queries: Codes, count: int) -> tuple[Slots, Cosines]:
        read = math.ceil(len(self._lists) * min(1, _SCANNED_ROWS / self._indexed))
        nearest = np.argpartition(_cosines(queries, self._centres), -read)[:, -read:]
        slots = np.zeros((nearest.size, count), np.int64)
        cosines = np.full(slots.shape, NOTHING, np.float32)
        # Each list is read for all the queries that want it, or if it is long, for some at a time.
        wanted = _places(nearest.ravel(), len(self._lists))
        for members, places in zip(self._lists, wanted, strict=True):
            step = 1 + _COSINES_AT_ONCE // (len(members) + 1)
            for start in range(0, len(places), step):
                some = places[start : start + step]
                kept = some, slice(len(members))
                slots[kept], cosines[kept] = self._among(members, queries[some // read], count)
        shape = len(queries), read * count
        by_query = slots.reshape(shape), cosines.reshape(shape)
        best = np.argpartition(by_query[1], -count)[:, -count:]
        return np.take_along_axis(by_query[0], best, 1), np.take_along_axis(by_query[1], best, 1)

    def _index_all(self) -> None:
        if self._size >= _RETRAIN_AT_GROWTH * self._trained_on:
            lists = max(1, self._size // _LIST_ROWS)
            sample = np.linspace(0, self._size - 1, lists * _TRAINING_ROWS_PER_LIST, dtype=int)
            self._centres = _clustered(self._codes[sample])
            self._lists = [np.empty(0, np.int64)] * lists
            self._indexed, self._trained_on = 0, self._size
        added = _clusters(self.codes[self._indexed :], self._centres)
        self._lists = [
            np.concatenate([old, self._indexed + new])
            for old, new in zip(self._lists, added, strict=True)
        ]
        self._indexed = self._size


def _cosines(first: Codes, second: Codes) -> Cosines:
    cosines: Cosines = first.astype(np.float32) @ second.astype(np.float32).T
    cosines /= _SCALE**2
    return cosines


def _places(numbers: Slots, count: int) -> list[Slots]:
    """Where each number below `count` stands."""
    ends = np.bincount(numbers, minlength=count).cumsum()
    return np.split(np.argsort(numbers, kind="stable"), ends[:-1])


def _clusters(codes: Codes, centres: Codes) -> list[Slots]:
    """For each centre, the rows that are nearest to it."""
    parts = np.array_split(codes, math.ceil(len(codes) / _ADDED_AT_ONCE))
    nearest = np.concatenate([_cosines(part, centres).argmax(1) for part in parts])
    return _places(nearest, len(centres))


def _clustered(sample: Codes) -> Codes:
    """Centres by spherical k-means."""
    centres = sample[::_TRAINING_ROWS_PER_LIST]
    for _ in range(_CLUSTERING_ROUNDS):
        sums = np.stack([sample[rows].sum(0) for rows in _clusters(sample, centres)])
        centres = encoded(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1))
    return centres
