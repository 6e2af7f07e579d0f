"""Putting each record with the first keeper that it is the same as, or making it a keeper."""

from collections.abc import Iterator, Sequence

import numpy as np

from samesense.jobs.cutoffs import Cutoffs
from samesense.jobs.inputs import Record
from samesense.jobs.screen import Screen, query_of
from samesense.jobs.shortlist import Candidates, Shortlist
from samesense.jobs.verifier import Check, Verifier
from samesense.progress import Advance

_BATCH_ROWS = 1_024


def grouped(
    records: Sequence[Record], verifier: Verifier, advance: Advance
) -> dict[int, tuple[int, Check]]:
    """The keeper of each record that has one. Records are distinct, and earlier ones are kept.

    A look-alike that is itself a duplicate stands for its keeper. So a group may have any size,
    and yet each member is verified against the keeper and no other.
    """
    found: dict[int, tuple[int, Check]] = {}
    cutoffs = verifier.screen.cutoffs(len(records))

    def keepers_of(slots: Sequence[int]) -> list[int]:
        return list(dict.fromkeys(found[slot][0] if slot in found else slot for slot in slots))

    for batch in shortlisted(records, verifier.screen, cutoffs):
        for rows in _in_waves(batch):
            among = [
                Candidates(keepers_of(slots), crowded, keepers_of(leading))
                for slots, crowded, leading in map(batch.__getitem__, rows)
            ]
            queries = [query_of(records[r], c, records) for r, c in zip(rows, among, strict=True)]
            accepted = verifier.first_accepted(queries, cutoffs)
            for row, keepers, checked in zip(rows, among, accepted, strict=True):
                if checked:
                    found[row] = keepers.slots[checked[0]], checked[1]
            advance(len(rows))
    return found


def shortlisted(
    records: Sequence[Record], screen: Screen, cutoffs: Cutoffs
) -> Iterator[dict[int, Candidates]]:
    """Each record's candidates among the earlier ones, a batch at a time."""
    shortlist = Shortlist(screen.fast._compute)
    for start in range(0, len(records), _BATCH_ROWS):
        sketches = screen.sketches(records[start : start + _BATCH_ROWS])
        shortlist.add(sketches)
        rows = np.arange(start, start + len(sketches.keys))
        yield dict(enumerate(shortlist.candidates(sketches, cutoffs, before=rows), start))


def _in_waves(batch: dict[int, Candidates]) -> list[list[int]]:
    """The rows, each in a later wave than its candidates, whose keepers it needs to know."""
    waves: list[list[int]] = []
    wave_of: dict[int, int] = {}
    for row, candidates in batch.items():
        wave_of[row] = wave = 1 + max((wave_of.get(s, -1) for s in candidates.slots), default=-1)
        if wave == len(waves):
            waves.append([])
        waves[wave].append(row)
    return waves
