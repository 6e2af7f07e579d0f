"""Putting each record with the first keeper that it is the same as, or making it a keeper."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

import numpy as np

from samesense.compare.policy import Policy
from samesense.jobs.candidates import Prefilter, query_of
from samesense.jobs.inputs import Record
from samesense.jobs.verifier import Check, Verifier
from samesense.model import Model
from samesense.progress import Advance
from samesense.retrieve.cutoffs import Cutoffs
from samesense.retrieve.shortlist import Candidates, Shortlist

_BATCH_ROWS = 1_024
#: A member that says more than its keeper is compared with this many earlier ones that do.
PEERS_READ = 16
#: Two related sentences are a doubtful pair from this score.
DOUBTFUL_SCORE = 3.5


class SentenceGrouper(Verifier):
    """Keeps, as it goes, each text's nearest miss: a pair that a person might still accept."""

    def __init__(self, model: Model, policy: Policy) -> None:
        super().__init__(model, policy)
        self._misses: dict[Record, tuple[Record, Check]] = {}

    def check(self, pairs: Sequence[tuple[Record, Record]]) -> list[Check]:
        checks = super().check(pairs)
        for (a, b), check in zip(pairs, checks, strict=True):
            least = self._misses[a][1].score if a in self._misses else DOUBTFUL_SCORE
            if check.verdict == "related" and not check.accepted and check.score >= least:
                self._misses[a] = b, check
        return checks

    def grouped(self, records: Sequence[Record], advance: Advance) -> dict[int, tuple[int, Check]]:
        """For each record that has one, its keeper, or else its nearest miss."""
        self._misses.clear()
        found, places = grouped(records, self, advance), {r: at for at, r in enumerate(records)}
        return {places[a]: (places[b], check) for a, (b, check) in self._misses.items()} | found


def grouped(
    records: Sequence[Record], verifier: Verifier, advance: Advance
) -> dict[int, tuple[int, Check]]:
    """The keeper of each record that has one. Records are distinct, and earlier ones are kept.

    A look-alike that is itself a duplicate stands for its keeper. So a group may have any size,
    and yet each member is verified against the keeper. A vague keeper may fit two records that
    conflict, so those that say more than it are also compared with each other.
    """
    found: dict[int, tuple[int, Check]] = {}
    cutoffs = verifier.prefilter.cutoffs(len(records))

    # For each keeper, its first member with each reason and values that go beyond its own.
    peers: dict[int, dict[Hashable, int]] = {}

    def join(row: int, keeper: int, check: Check) -> bool:
        values = verifier.prefilter.values(records[row])
        if not check.plain or values != verifier.prefilter.values(records[keeper]):
            own = peers.setdefault(keeper, {})
            if (check.reason, values) not in own:
                pairs = [(records[row], records[peer]) for peer in islice(own.values(), PEERS_READ)]
                if any(each.verdict == "conflict" for each in verifier.check(pairs)):
                    return False
                own[check.reason, values] = row
        found[row] = keeper, check
        return True

    def place(waiting: dict[int, Candidates]) -> dict[int, Candidates]:
        """Gives the rows that their likeliest group turned away, with their other candidates."""
        queries = [query_of(records[row], among, records) for row, among in waiting.items()]
        accepted, refused = verifier.first_accepted(queries, cutoffs), {}
        for (row, among), checked in zip(waiting.items(), accepted, strict=True):
            if checked and not join(row, keeper := among.slots[checked[0]], checked[1]):
                refused[row] = among._replace(slots=[s for s in among.slots if s != keeper])
        return refused

    def keeper_of(row: int) -> int:
        return found[row][0] if row in found else row

    for batch in shortlisted(records, verifier.prefilter, cutoffs):
        for rows in _in_waves(batch):
            waiting = {row: batch[row].renamed(keeper_of) for row in rows if batch[row].slots}
            while waiting:
                waiting = place(waiting)
            advance(len(rows))
    return found


def shortlisted(
    records: Sequence[Record], prefilter: Prefilter, cutoffs: Cutoffs
) -> Iterator[dict[int, Candidates]]:
    """Each record's candidates among the earlier ones, a batch at a time."""
    shortlist = Shortlist(prefilter.retriever.compute)
    for start in range(0, len(records), _BATCH_ROWS):
        sketches = prefilter.sketches(records[start : start + _BATCH_ROWS])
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
