"""Putting each record with the first keeper that it is the same as, or making it a keeper."""

from collections.abc import Iterator, Sequence

import numpy as np

from samesense.jobs.inputs import Record
from samesense.jobs.screen import Query, Screen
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
    for batch in shortlisted(records, verifier.screen, cutoffs.cosine):
        for rows in _in_waves(batch):
            keepers = [
                list(dict.fromkeys(found[s][0] if s in found else s for s in batch[row].slots))
                for row in rows
            ]
            queries = [
                Query(records[row], [records[keeper] for keeper in own], batch[row].crowded)
                for row, own in zip(rows, keepers, strict=True)
            ]
            accepted = verifier.first_accepted(queries, cutoffs.score)
            for row, own, checked in zip(rows, keepers, accepted, strict=True):
                if checked:
                    found[row] = own[checked[0]], checked[1]
            advance(len(rows))
    return found


def shortlisted(
    records: Sequence[Record], screen: Screen, least_cosine: float
) -> Iterator[dict[int, Candidates]]:
    """Each record's candidates among the earlier ones, a batch at a time."""
    shortlist = Shortlist(screen.fast._compute)
    for start in range(0, len(records), _BATCH_ROWS):
        sketches = screen.sketches(records[start : start + _BATCH_ROWS])
        shortlist.add(sketches)
        rows = np.arange(start, start + len(sketches.keys))
        yield dict(enumerate(shortlist.candidates(sketches, least_cosine, before=rows), start))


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
