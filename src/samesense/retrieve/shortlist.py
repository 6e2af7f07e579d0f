"""Which of many texts are near enough to one to deserve a look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samesense.models.compute import Compute
from samesense.retrieve.cutoffs import Cutoffs
from samesense.retrieve.neighbours import NOTHING, Codes, Cosines, Neighbours, Slots
from samesense.retrieve.rare_words import Keys, RareWords

NEAREST = 16
#: With NEAREST neighbours this close, a text is among dense look-alikes, as templates make.
DENSE_COSINE = 0.55
# What a rare word in common makes up for.
_RARE_WORD_COSINE = 0.1
# Fixed, so that results don't depend on the number of threads.
_QUERIES_AT_ONCE = 256
# A candidate's hubness is its mean cosine with this many of its nearest texts, as in CSLS. They are
# sought among the query's neighbours, which ranks as well as a search for each candidate does.
_HUB_NEAREST, _HUB_SOUGHT_AMONG = 10, 128


@dataclass(frozen=True)
class Sketches:
    """What the shortlist knows of some texts."""

    codes: Codes
    keys: Sequence[Keys]

    def at(self, places: list[int]) -> "Sketches":
        return Sketches(self.codes[places], [self.keys[place] for place in places])


class Candidates(NamedTuple):
    slots: list[int]
    dense: bool
    #: Those that stand out from the text's other neighbours.
    leading: list[int]
    #: Those that lead or are alike outright. The rest only share a rare word with it.
    close: list[int]

    def renamed(self, name_of: Callable[[int], int]) -> "Candidates":
        """With another slot standing for each, and none twice."""

        def named(slots: list[int]) -> list[int]:
            return list(dict.fromkeys(map(name_of, slots)))

        return Candidates(named(self.slots), self.dense, named(self.leading), named(self.close))


class Shortlist:
    """Texts are known by their slots, in the order of adding."""

    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._neighbours, self._rare_words = Neighbours(), RareWords()

    def add(self, sketches: Sketches) -> None:
        self._neighbours.add(sketches.codes)
        self._rare_words.add(sketches.keys)

    def remove(self, slot: int) -> None:
        self._neighbours.remove(slot)

    def sketches(self) -> Sketches:
        return Sketches(self._neighbours.codes, self._rare_words.keys)

    def candidates(
        self,
        queries: Sketches,
        cutoffs: Cutoffs,
        *,
        count: int = NEAREST,
        before: Slots | None = None,
    ) -> list[Candidates]:
        """The nearest texts, and if they are dense, as many more that share the rarest words.

        `before` gives each query a slot of the last `add`, and keeps it to earlier ones.
        """

        def search(start: int) -> list[Candidates]:
            part = slice(start, start + _QUERIES_AT_ONCE)
            limits = None if before is None else before[part]
            slots, cosines = self._neighbours.nearest(queries.codes[part], count, limits)
            enough = slots.shape[1] >= NEAREST
            backgrounds = cosines[:, NEAREST - 1] if enough else np.full(len(slots), NOTHING)
            leads = (cosines >= backgrounds[:, None] + cutoffs.lead) & (cosines > NOTHING)
            passes = leads | (cosines >= cutoffs.cosine)
            found = []
            for row, dense in enumerate((backgrounds >= DENSE_COSINE).tolist()):
                chosen = close = slots[row][passes[row]].tolist()
                if dense:
                    limit = None if before is None else int(before[start + row])
                    rare, alike = self._sharing_rare_words(queries, start + row, limit, count)
                    chosen = list(dict.fromkeys(rare.tolist() + close))
                    close = close + rare[alike >= cutoffs.cosine - _RARE_WORD_COSINE].tolist()
                found.append(Candidates(chosen, dense, slots[row][leads[row]].tolist(), close))
            return found

        parts = self._compute.map(search, range(0, len(queries.keys), _QUERIES_AT_ONCE))
        return [each for part in parts for each in part]

    def hubness(self, queries: Sketches, candidates: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each query's candidates, from 0 to 1: how near each is to many other texts."""
        around, cosines = self._neighbours.nearest(queries.codes, _HUB_SOUGHT_AMONG)
        found = []
        for own, slots, are_here in zip(candidates, around, cosines > NOTHING, strict=True):
            rows, others = np.array(own, np.int64), slots[are_here]
            near = self._neighbours.cosines_among(rows, others).clip(0) * (rows[:, None] != others)
            found.append((np.sort(near)[:, -_HUB_NEAREST:].sum(1) / _HUB_NEAREST).tolist())
        return found

    def _sharing_rare_words(
        self, queries: Sketches, row: int, before: int | None, count: int
    ) -> tuple[Slots, Cosines]:
        slots = self._rare_words.sharing(queries.keys[row], before)[: 8 * NEAREST]
        cosines = self._neighbours.cosines(queries.codes[row], slots)
        # One rare word in common is no sign by itself.
        alike = cosines > DENSE_COSINE / 2
        return slots[alike][:count], cosines[alike][:count]
