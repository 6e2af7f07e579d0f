"""The last step of every job: the chosen model's verdict on the pairs that the screen lets by."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from samesense.jobs.cutoffs import Cutoffs
from samesense.jobs.inputs import Record
from samesense.jobs.screen import Query, Screen
from samesense.models.base import Model
from samesense.models.long_texts import TOP_SCORE
from samesense.models.options import VerdictOptions
from samesense.results import DETAIL, Explanation, Verdict

#: Scores are repeatable to this many places.
DECIMALS = 4

_PAIRS_AT_ONCE = 256
_WORST_FIRST: tuple[Verdict, ...] = ("conflict", "unknown", "unrelated", "related", "same")


class Check(NamedTuple):
    """For several columns, that of the one that agrees least."""

    score: float
    verdict: Verdict
    reason: str


#: The whole reason, when neither text has a detail that the other lacks.
SAME_MEANING = "same meaning"
EXACT_COPY = Check(TOP_SCORE, "same", "exact copy")
_ONE_BLANK = Check(0.0, "unknown", "a text is blank")

#: A candidate's place in its query, and the model's view of it.
Checked = tuple[int, Check]


class Verifier:
    def __init__(self, model: Model, options: VerdictOptions, min_score: float | None) -> None:
        self.model, self._options, self._min_score = model, options, min_score
        self.screen = Screen(model, options, min_score)

    def accepts(self, check: Check) -> bool:
        if check.verdict in ("same", "conflict", "unknown") or self._min_score is None:
            return check.verdict == "same"
        return check.score >= self._min_score

    def check(self, pairs: Sequence[tuple[Record, Record]]) -> list[Check]:
        columns = [list(zip(a.split("\t"), b.split("\t"), strict=True)) for a, b in pairs]
        wanted = iter(dict.fromkeys(p for row in columns for p in row if all(p) and p[0] != p[1]))
        known: dict[tuple[str, str], Check] = {}
        while batch := list(islice(wanted, _PAIRS_AT_ONCE)):
            explanations = self.model._explain_batch(batch, self._options)
            known.update(zip(batch, map(_check, explanations), strict=True))
        differing = ([known.get(p, _ONE_BLANK) for p in row if p[0] != p[1]] for row in columns)
        return [self._least_agreeing(checks) for checks in differing]

    def _least_agreeing(self, checks: Sequence[Check]) -> Check:
        def agreement(check: Check) -> tuple[bool, int, float]:
            return self.accepts(check), _WORST_FIRST.index(check.verdict), check.score

        return min(checks, key=agreement, default=EXACT_COPY)

    def first_accepted(self, queries: Sequence[Query], cutoffs: Cutoffs) -> list[Checked | None]:
        """For each query, the likeliest candidate that the model accepts."""
        places = self.screen.worth_reading(queries, cutoffs)
        found: list[Checked | None] = [None] * len(queries)
        for turn in range(max(map(len, places), default=0)):
            rows = [row for row, own in enumerate(places) if turn < len(own) and not found[row]]
            pairs = [(queries[r].record, queries[r].candidates[places[r][turn]]) for r in rows]
            for row, check in zip(rows, self.check(pairs), strict=True):
                if self.accepts(check):
                    found[row] = places[row][turn], check
        return found

    def ranked(self, queries: Sequence[Query], count: int) -> list[list[Checked]]:
        """At least each query's best `count` candidates: the accepted first, then by score."""
        places = self.screen.contenders(queries, count)
        pairs = [
            (query.record, query.candidates[place])
            for query, own in zip(queries, places, strict=True)
            for place in own
        ]
        checks = iter(self.check(pairs))
        checked = ([(place, next(checks)) for place in own] for own in places)
        return [sorted(own, key=lambda each: self.standing(each[1])) for own in checked]

    def standing(self, check: Check) -> tuple[bool, bool, float]:
        """A key that sorts the best first."""
        return not self.accepts(check), check != EXACT_COPY, -check.score


def _check(explanation: Explanation) -> Check:
    shown = [
        each.message
        for each in explanation.differences
        if each.kind != DETAIL or explanation.verdict in ("same", "related")
    ]
    headline = {"same": [SAME_MEANING], "conflict": []}.get(
        explanation.verdict, [explanation.verdict]
    )
    reason = "; ".join([*headline, *shown, *map(str, explanation.warnings)])
    return Check(round(explanation.score, DECIMALS), explanation.verdict, reason)
