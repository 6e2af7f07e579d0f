"""Finding the rows that share rare tokens and character 3-grams: TF-IDF, with a bounded search."""

import zlib
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

#: A search reads this many postings, those of the rarest keys first, whatever the table's size.
_POSTINGS_READ = 8_000
#: The rows that lead on those keys get their exact cosine.
_RESCORED = 32
#: Two tokens side by side are a rare key even where each is common. They count for less, since
#: records reorder their words.
_PAIR_WEIGHT = 0.3


def _key(text: str) -> int:
    return zlib.crc32(text.encode()) >> 1


@lru_cache(1 << 16)
def _keys(token: str) -> tuple[int, ...]:
    padded = f"<{token}>"
    return _key(f"={token}"), *(_key(padded[at : at + 3]) for at in range(len(token)))


class NgramIndex:
    """Rows of tokens, known by their places. Those from `start` on can be found."""

    def __init__(self, rows: Iterable[Sequence[str]], start: int) -> None:
        hashes, ends = array("i"), [0]
        for tokens in rows:
            pairs = {-1 - _key(a + b) for a, b in pairwise(tokens)}
            hashes.extend(sorted(pairs.union(*map(_keys, tokens))))
            ends.append(len(hashes))
        distinct, holders = np.unique(hashes, return_counts=True)
        self._keys = np.searchsorted(distinct, hashes).astype(np.int32)
        self._ends, count = np.array(ends), len(ends) - 1
        owners = np.repeat(np.arange(count, dtype=np.int32), np.diff(ends))
        rarity = (np.log((count + 1) / (holders + 1)) + 1) * np.where(distinct < 0, _PAIR_WEIGHT, 1)
        self._squares = (rarity**2).astype(np.float32)
        self._lengths = np.sqrt(np.bincount(owners, self._squares[self._keys], count)).clip(1e-9)
        findable = self._keys[ends[start] :]
        self._postings = owners[ends[start] :][np.argsort(findable, kind="stable")]
        self._starts = np.r_[0, np.bincount(findable, minlength=len(distinct)).cumsum()]
        self._totals = np.zeros(count, np.float32)
        self._last = np.zeros(count, np.int32)
        self._query = np.zeros(len(distinct), np.float32)

    def nearest(self, row: int, count: int, before: int | None = None) -> NDArray[np.intp]:
        """At least `count` rows that may be the nearest, if so many share a key.

        With `before`, they are all earlier than that row.
        """
        keys = self._keys[self._ends[row] : self._ends[row + 1]]
        sizes = self._starts[keys + 1] - self._starts[keys]
        order = np.argsort(sizes, kind="stable")
        keys, sizes = keys[order], sizes[order]
        sizes = np.minimum(sizes, np.maximum(_POSTINGS_READ - sizes.cumsum() + sizes, 0))
        rows = self._postings[_ranges(self._starts[keys], sizes)].astype(np.intp)
        weights = np.repeat(self._squares[keys], sizes)
        if before is not None:
            rows, weights = rows[rows < before], weights[rows < before]
        np.add.at(self._totals, rows, weights)
        # A row stands here once for each key that it shares, and its last place is kept.
        places = np.arange(len(rows), dtype=np.int32)
        self._last[rows] = places
        rows = rows[self._last[rows] == places]
        totals = self._totals[rows] / self._lengths[rows]
        self._totals[rows] = 0
        if len(rows) > (wanted := max(count, _RESCORED)):
            # Of equals the earliest win, however the processor partitions them.
            kept = totals >= np.partition(totals, -wanted)[-wanted]
            rows = rows[kept][np.lexsort((rows[kept], -totals[kept]))[:wanted]]
        return np.sort(rows)

    def remove(self, row: int) -> None:
        """From now on its cosine with any row is 0."""
        self._lengths[row] = np.inf

    def cosines(self, row: int, others: NDArray[np.intp]) -> NDArray[np.float64]:
        keys = self._keys[self._ends[row] : self._ends[row + 1]]
        sizes = self._ends[others + 1] - self._ends[others]
        self._query[keys] = self._squares[keys]
        shared = self._query[self._keys[_ranges(self._ends[others], sizes)]]
        self._query[keys] = 0
        products = np.bincount(np.repeat(np.arange(len(others)), sizes), shared, len(others))
        cosines: NDArray[np.float64] = products / self._lengths[others] / self._lengths[row]
        return cosines


def _ranges(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges with these starts and sizes, end to end."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes))
