"""Choosing right rows for left rows, and saying how far each choice can be trusted."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from samesense import progress
from samesense.jobs.inputs import Record
from samesense.jobs.pool import Pool
from samesense.jobs.verifier import EXACT_COPY, Check, Verifier, standing
from samesense.results import Status
from samesense.retrieve.cutoffs import NO_CUTOFFS

#: A candidate that is neither accepted nor in conflict needs this score to be worth a look.
REVIEW_SCORE = 2.0
#: An accepted candidate needs this lead over another accepted one with other words.
CLEAR_MARGIN = 0.1

_BATCH_ROWS = 128

Ranking = list[tuple[Record, Check]]


class Choice(NamedTuple):
    row: int
    check: Check
    #: The score of the best other candidate.
    rival: float | None
    status: Status


class Matcher:
    """Works on distinct records, so that copies on either side cost nothing."""

    def __init__(self, right: Sequence[Record], verifier: Verifier) -> None:
        self._verifier, self._rows = verifier, _rows_by_record(right)
        self._pool = Pool(verifier.model.compute)
        self._pool.fill(list(self._rows), verifier.prefilter)

    def best(self, left: Sequence[Record], top: int) -> list[list[Choice]]:
        """Each left row's choices: none, unless the best is worth a look."""
        chosen = {}
        for record, ranking in self._rankings(_rows_by_record(left), top + 1).items():
            rows = ((row, each) for each in ranking for row in reversed(self._rows[each[0]]))
            own = [
                # Of several copies, a person must choose.
                self._choice(
                    row, *each, ranking, may_match=not place and len(self._rows[each[0]]) == 1
                )
                for place, (row, each) in enumerate(islice(rows, top))
            ]
            chosen[record] = own if own and own[0].status != "none" else []
        return [chosen.get(record, []) for record in left]

    def one_to_one(self, left: Sequence[Record]) -> list[list[Choice]]:
        """The best pairs are made first, so no two rows would both rather have each other."""
        chosen: list[list[Choice]] = [[] for _ in left]
        waiting = _rows_by_record(left)
        rankings = self._rankings(waiting, 2)

        def make_pairs(is_wanted: Callable[[Check], bool]) -> bool:
            offers = [(r, *each) for r in waiting for each in rankings[r] if is_wanted(each[1])]
            offers.sort(key=lambda offer: standing(offer[2]))
            for record, other, check in offers:
                self._assign(waiting[record], other, check, rankings[record], chosen)
            for record in [record for record, rows in waiting.items() if not rows]:
                del waiting[record]
            return bool(offers)

        # A row that loses a candidate looks again among those left. It has every such chance of a
        # match before any right row is given away for a mere review.
        while make_pairs(lambda check: check.accepted):
            losers = [r for r in waiting if any(self._is_lost(*each) for each in rankings[r])]
            rankings |= self._rankings(losers, 2)
        make_pairs(self._is_worth_a_look)
        return chosen

    def _assign(
        self,
        rows: list[int],
        other: Record,
        check: Check,
        ranking: Ranking,
        chosen: list[list[Choice]],
    ) -> None:
        free = self._rows[other]
        while rows and free:
            still_free = [each for each in ranking if self._rows[each[0]]]
            choice = self._choice(free[-1], other, check, still_free, may_match=True)
            chosen[rows.pop()] = [choice]
            free.pop()
            if not free:
                self._pool.remove(other)

    def _is_lost(self, other: Record, check: Check) -> bool:
        return not self._rows[other] and self._is_worth_a_look(check)

    def _is_worth_a_look(self, check: Check) -> bool:
        near = check.score >= REVIEW_SCORE and check.verdict != "unknown"
        return near or check.verdict == "conflict" or check.accepted

    def _choice(
        self, row: int, record: Record, check: Check, ranking: Ranking, *, may_match: bool
    ) -> Choice:
        others = [each for other, each in ranking if other != record]
        has_copies = len(self._rows[record]) > 1
        rival = check.score if has_copies else others[0].score if others else None
        contested = check != EXACT_COPY and any(
            each.accepted and check.score - each.score < CLEAR_MARGIN for each in others
        )
        if may_match and check.accepted and not contested:
            return Choice(row, check, rival, "match")
        return Choice(row, check, rival, "review" if self._is_worth_a_look(check) else "none")

    def _rankings(self, left: Iterable[Record], count: int) -> dict[Record, Ranking]:
        rankings = {}
        for batch in progress.in_batches("Matching", list(left), _BATCH_ROWS, "texts"):
            sketches = self._verifier.prefilter.sketches(batch)
            queries = self._pool.queries(batch, sketches, count, NO_CUTOFFS)
            for query, own in zip(queries, self._verifier.ranked(queries, count), strict=True):
                rankings[query.record] = [(query.candidates[i], check) for i, check in own]
        return rankings


def _rows_by_record(records: Sequence[Record]) -> dict[Record, list[int]]:
    """Each record's rows, the last first, so that `pop` gives the earliest."""
    rows: dict[Record, list[int]] = {}
    for row, record in enumerate(records):
        if record:
            rows.setdefault(record, []).append(row)
    for own in rows.values():
        own.reverse()
    return rows
