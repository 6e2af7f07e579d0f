"""The nearest of a growing set of vectors: exactly while they are few, then through FAISS."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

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
_SCANNED_ROWS = 50_000
# The index's own distances are rough, so it is asked for more than is wanted.
_SURPLUS = 3
_RETRAIN_AT_GROWTH = 3
_ADDED_AT_ONCE = 16_384


def encoded(unit_vectors: NDArray[np.float32]) -> Codes:
    codes: Codes = np.clip(np.rint(unit_vectors * _SCALE), -127, 127).astype(np.int8)
    return codes


class Neighbours:
    """Vectors are known by their slots, from 0. Searches may overlap each other, but no change."""

    def __init__(self) -> None:
        self._codes: Codes = np.empty((0, 0), np.int8)
        self._removed = np.empty(0, bool)
        self._size = self._indexed = self._trained_on = 0
        self._index: Any = None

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
        first, second = (self._codes[slots].astype(np.float32) for slots in (rows, columns))
        cosines: Cosines = first @ second.T / _SCALE**2
        return cosines

    def nearest(
        self, queries: Codes, count: int, before: Slots | None = None
    ) -> tuple[Slots, Cosines]:
        """Up to `count` slots for each query, the nearest first, padded with NOTHING.

        `before` gives each query a slot of the last `add`, and keeps it to earlier ones.
        """
        if not self._size:
            return np.empty((len(queries), 0), np.int64), np.empty((len(queries), 0), np.float32)
        count = min(count, self._size)
        slots, cosines = self._nearest_waiting(queries, count, before)
        if self._indexed:
            more_slots, more_cosines = self._nearest_indexed(queries, count)
            slots, cosines = np.hstack([slots, more_slots]), np.hstack([cosines, more_cosines])
        order = np.lexsort((slots, -cosines))[:, :count]
        return np.take_along_axis(slots, order, 1), np.take_along_axis(cosines, order, 1)

    def _nearest_waiting(
        self, queries: Codes, count: int, before: Slots | None
    ) -> tuple[Slots, Cosines]:
        waiting = slice(self._indexed, self._size)
        slots = np.arange(self._indexed, self._size)
        cosines = queries.astype(np.float32) @ self._codes[waiting].astype(np.float32).T
        cosines /= _SCALE**2
        cosines[:, self._removed[waiting]] = NOTHING
        if before is not None:
            cosines[slots >= before[:, None]] = NOTHING
        if count >= len(slots):
            return np.broadcast_to(slots, cosines.shape), cosines
        best = np.argpartition(cosines, -count)[:, -count:]
        return slots[best], np.take_along_axis(cosines, best, 1)

    def _nearest_indexed(self, queries: Codes, count: int) -> tuple[Slots, Cosines]:
        asked = count * _SURPLUS
        while True:
            with _faiss():
                _, slots = self._index.search(_floats(queries), min(asked, self._indexed))
            cosines = np.stack([*map(self.cosines, queries, slots)])
            cosines[slots < 0] = NOTHING
            # Removed vectors stay in the index, and mustn't hide the others.
            settled = ((cosines > NOTHING).sum(1) >= count) | (slots[:, -1] < 0)
            if settled.all() or asked >= self._indexed:
                return slots, cosines
            asked *= 4

    def _index_all(self) -> None:
        with _faiss() as faiss:
            if self._size >= _RETRAIN_AT_GROWTH * self._trained_on:
                lists, width = max(1, self._size // _LIST_ROWS), self._codes.shape[1]
                recipe = f"IVF{lists},PQ{width // 4}x4fs"
                index = faiss.index_factory(width, recipe, faiss.METRIC_INNER_PRODUCT)
                index.cp.min_points_per_centroid = index.pq.cp.min_points_per_centroid = 1
                sample = np.linspace(0, self._size - 1, lists * _TRAINING_ROWS_PER_LIST, dtype=int)
                index.train(_floats(self._codes[sample]))
                self._index, self._indexed, self._trained_on = index, 0, self._size
            for start in range(self._indexed, self._size, _ADDED_AT_ONCE):
                self._index.add(_floats(self.codes[start : start + _ADDED_AT_ONCE]))
                self._indexed = self._index.ntotal
        self._index.nprobe = math.ceil(self._index.nlist * min(1, _SCANNED_ROWS / self._size))


def _floats(codes: Codes) -> NDArray[np.float32]:
    return codes.astype(np.float32) / np.float32(_SCALE)


@contextmanager
def _faiss() -> Iterator[Any]:
    """FAISS on this thread alone: its own pool would hang a fork, and ignore `threads`."""
    import faiss

    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield faiss
    finally:
        faiss.omp_set_num_threads(threads)
