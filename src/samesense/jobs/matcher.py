"""Choosing right rows for left rows, and saying how far each choice can be trusted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from samesense import progress
from samesense.jobs.inputs import Decisions, Record
from samesense.jobs.pool import Pool
from samesense.jobs.verifier import MARKED, Check, Verifier, is_copy, standing
from samesense.results import Status

#: A sentence that is neither accepted nor in conflict needs this score to be worth a look.
REVIEW_SCORE = 2.0
#: From this score a sentence shares the topic, and the nearest is shown though its status is none.
SHOWN_SCORE = 1.0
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


class Ranker(Protocol):
    def rank(self, records: Sequence[Record], count: int) -> list[Ranking]:
        """At least each left record's best `count` right ones, if so many come near."""

    def remove(self, record: Record) -> None:
        """Leaves a right record out of later rankings."""

    def is_worth_a_look(self, check: Check) -> bool: ...


class SentenceRanker:
    def __init__(self, right: Sequence[Record], verifier: Verifier) -> None:
        self._verifier, self._pool = verifier, Pool(verifier.model.compute)
        self._pool.fill(right, verifier.prefilter)

    def rank(self, records: Sequence[Record], count: int) -> list[Ranking]:
        queries = self._pool.to_rank(records, self._verifier.prefilter.sketches(records), count)
        ranked = zip(queries, self._verifier.ranked(queries, count), strict=True)
        return [[(query.candidates[i], check) for i, check in own] for query, own in ranked]

    def remove(self, record: Record) -> None:
        self._pool.remove(record)

    def is_worth_a_look(self, check: Check) -> bool:
        near = check.score >= REVIEW_SCORE and check.verdict != "unknown"
        return near or check.verdict == "conflict" or check.accepted


class Matcher:
    """Works on distinct records, so that copies on either side cost nothing."""

    def __init__(
        self, left: Sequence[Record], right: Sequence[Record], ranker: Ranker, decisions: Decisions
    ) -> None:
        self._left, self._right, self._ranker = left, right, ranker
        self._rows = _rows_by_record(right)
        self._agreed: dict[int, list[Choice]] = {}
        self._refused: dict[Record, dict[Record, Check]] = {}
        for (a, b), answer in decisions.items():
            if answer:
                self._agreed.setdefault(a, []).append(Choice(b, MARKED[True], None, "match"))
            elif right[b]:
                self._refused.setdefault(left[a], {})[right[b]] = MARKED[False]

    def best(self, top: int) -> list[list[Choice]]:
        """Each left row's choices."""
        chosen = {}
        for record, ranking in self._rankings(self._undecided(), top + 1).items():
            rows = ((row, each) for each in ranking for row in reversed(self._rows[each[0]]))
            own = [
                # Of several copies, a person must choose.
                self._choice(
                    row, *each, ranking, may_match=not place and len(self._rows[each[0]]) == 1
                )
                for place, (row, each) in enumerate(islice(rows, top))
            ]
            chosen[record] = own if own and self._is_shown(own[0].check) else []
        return [self._agreed.get(a) or chosen.get(own, []) for a, own in enumerate(self._left)]

    def one_to_one(self) -> list[list[Choice]]:
        """The best pairs are made first. A row that loses its candidates then looks again."""
        chosen = [self._agreed.get(row, []) for row in range(len(self._left))]
        for row in (choice.row for own in self._agreed.values() for choice in own):
            if free := self._rows.get(self._right[row]):
                free.append(free.pop(free.index(row)))
                self._take(self._right[row])
        waiting = self._undecided()
        rankings = self._rankings(waiting, 2)

        def make_pairs(records: Iterable[Record], is_wanted: Callable[[Check], bool]) -> None:
            offers = [(r, *each) for r in records for each in rankings[r] if is_wanted(each[1])]
            for record, other, check in sorted(offers, key=lambda offer: standing(offer[2])):
                rows, free = waiting[record], self._rows[other]
                while rows and free:
                    still_free = [each for each in rankings[record] if self._rows[each[0]]]
                    choice = self._choice(free[-1], other, check, still_free, may_match=True)
                    chosen[rows.pop()] = [choice]
                    self._take(other)

        def has_lost(record: Record, is_wanted: Callable[[Check], bool]) -> bool:
            taken = (check for other, check in rankings[record] if not self._rows[other])
            return bool(waiting[record]) and any(map(is_wanted, taken))

        def settle(is_wanted: Callable[[Check], bool]) -> None:
            make_pairs(waiting, is_wanted)
            outbid = [record for record in waiting if has_lost(record, is_wanted)]
            # One at a time, or look-alikes would all ask for the same row, round after round.
            for (record,) in progress.in_batches("Matching the rest", outbid, 1, "rows"):
                while has_lost(record, is_wanted):
                    rankings.update(self._ranked([record], 2))
                    make_pairs([record], is_wanted)

        settle(_is_accepted)
        # Every row has its chance of a match before any right row is given for a mere review.
        others = [record for record in waiting if has_lost(record, self._ranker.is_worth_a_look)]
        rankings |= self._rankings(others, 2)
        settle(_is_accepted)
        settle(self._ranker.is_worth_a_look)
        make_pairs(waiting, self._is_shown)
        return chosen

    def _undecided(self) -> dict[Record, list[int]]:
        left = self._left
        return _rows_by_record(["" if a in self._agreed else own for a, own in enumerate(left)])

    def _take(self, record: Record) -> None:
        self._rows[record].pop()
        if not self._rows[record]:
            self._ranker.remove(record)

    def _is_shown(self, check: Check) -> bool:
        """A record's nearest row is shown though it is surely another, so that the reason is."""
        on_topic = check.score >= SHOWN_SCORE and check.verdict != "unknown"
        return self._ranker.is_worth_a_look(check) or on_topic or check.probability is not None

    def _choice(
        self, row: int, record: Record, check: Check, ranking: Ranking, *, may_match: bool
    ) -> Choice:
        others = [each for other, each in ranking if other != record]
        has_copies = len(self._rows[record]) > 1
        rival = check.score if has_copies else others[0].score if others else None
        contested = not is_copy(check) and any(
            each.accepted and check.score - each.score < CLEAR_MARGIN for each in others
        )
        if may_match and check.accepted and not contested:
            return Choice(row, check, rival, "match")
        return Choice(
            row, check, rival, "review" if self._ranker.is_worth_a_look(check) else "none"
        )

    def _rankings(self, left: Iterable[Record], count: int) -> dict[Record, Ranking]:
        batches = progress.in_batches("Matching", list(left), _BATCH_ROWS, "rows")
        return {record: own for batch in batches for record, own in self._ranked(batch, count)}

    def _ranked(self, left: Sequence[Record], count: int) -> Iterator[tuple[Record, Ranking]]:
        count += max(len(self._refused.get(record, ())) for record in left)
        for record, own in zip(left, self._ranker.rank(left, count), strict=True):
            checks = dict(own) | self._refused.get(record, {})
            free = (each for each in checks.items() if self._rows[each[0]])
            yield record, sorted(free, key=lambda each: standing(each[1]))


def _is_accepted(check: Check) -> bool:
    return check.accepted


def _rows_by_record(records: Sequence[Record]) -> dict[Record, list[int]]:
    """Each record's rows, the last first, so that `pop` gives the earliest."""
    rows: dict[Record, list[int]] = {}
    for row, record in enumerate(records):
        if record:
            rows.setdefault(record, []).append(row)
    for own in rows.values():
        own.reverse()
    return rows
