"""The last step of every job: the model's verdict on the candidates that are worth reading."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from samesense.compare.decide import Parts, accepts, decide
from samesense.compare.forms import ruled_out
from samesense.compare.policy import Policy
from samesense.jobs.candidates import Prefilter, Query, differing_columns
from samesense.jobs.inputs import Record
from samesense.model import Explained, Model
from samesense.models.inputs import Pair
from samesense.models.protocols import DECIMALS, TOP_SCORE
from samesense.results import DETAIL, Verdict
from samesense.retrieve.cutoffs import DOUBTFUL_READ, Cutoffs

_PAIRS_AT_ONCE = 256


class Check(NamedTuple):
    """How two records compare. The score and the reason are of the column that agrees least."""

    score: float
    verdict: Verdict
    reason: str
    accepted: bool
    #: Whether they are the same, and neither has a detail that the other lacks.
    plain: bool
    #: That they name the same thing. Sentences have none.
    probability: float | None = None
    #: As in `Explained`.
    contradiction: float = 0
    #: How well a sentence answers the one that it was ranked for. Only the order means anything.
    relevance: float | None = None


EXACT_COPY = Check(TOP_SCORE, "same", "exact copy", accepted=True, plain=True)
#: What a person's yes or no stands for.
MARKED = {
    True: Check(TOP_SCORE, "same", "marked yes", accepted=True, plain=True, probability=1.0),
    False: Check(0.0, "unrelated", "marked no", accepted=False, plain=False, probability=0.0),
}
_ONE_BLANK = Check(0.0, "unknown", "a text is blank", accepted=False, plain=False)

#: A candidate's place in its query, and the model's view of it.
Checked = tuple[int, Check]


class Verifier:
    def __init__(self, model: Model, policy: Policy) -> None:
        self.model, self._policy = model, model.policy(policy)
        self.prefilter = Prefilter(model, self._policy)

    def check(self, pairs: Sequence[tuple[Record, Record]]) -> list[Check]:
        columns = [differing_columns(a, b) for a, b in pairs]
        wanted = iter(dict.fromkeys(pair for row in columns for pair in row if all(pair)))
        known: dict[Pair, Check] = {}
        while batch := list(islice(wanted, _PAIRS_AT_ONCE)):
            explained = self.model.examine_batch(batch, self._policy)
            known.update(zip(batch, map(self._of_column, explained), strict=True))
        return [self._of_row([known.get(pair, _ONE_BLANK) for pair in row]) for row in columns]

    def _of_column(self, explained: Explained) -> Check:
        explanation, contradiction = explained
        verdict, score = explanation.verdict, round(explanation.score, DECIMALS)
        notes = [
            each.message
            for each in explanation.differences
            if each.kind != DETAIL or verdict in ("same", "related")
        ]
        notes += map(str, explanation.warnings)
        headline = {"same": ["same meaning"], "conflict": []}.get(verdict, [verdict])
        by_score = self._policy.min_score is not None and verdict != "same"
        barred = by_score and ruled_out(explanation.a, explanation.b, self._policy)
        accepted = accepts(self._policy, verdict, score, ruled_out=barred)
        plain = verdict == "same" and not notes
        reason = "; ".join(headline + notes)
        return Check(score, verdict, reason, accepted, plain, contradiction=contradiction)

    def _of_row(self, checks: Sequence[Check]) -> Check:
        if not checks:
            return EXACT_COPY
        verdict = decide(Parts([each.verdict for each in checks]), self._policy).verdict
        worst = min(checks, key=lambda each: (each.accepted, each.verdict != verdict, each.score))
        return worst._replace(verdict=verdict, plain=all(each.plain for each in checks))

    def first_accepted(self, queries: Sequence[Query], cutoffs: Cutoffs) -> list[Checked | None]:
        """For each query, the likeliest candidate that the model accepts."""
        places = self.prefilter.worth_reading(queries, cutoffs)
        found: list[Checked | None] = [None] * len(queries)
        for turn in range(max(map(len, places), default=0)):
            rows = [row for row, own in enumerate(places) if turn < len(own) and not found[row]]
            pairs = [(queries[r].record, queries[r].candidates[places[r][turn]]) for r in rows]
            for row, check in zip(rows, self.check(pairs), strict=True):
                if check.accepted:
                    found[row] = places[row][turn], check
        return found

    def ranked(self, queries: Sequence[Query], count: int) -> list[list[Checked]]:
        """At least each query's best `count` candidates, in the order of `standing`."""
        contenders = self.prefilter.contenders(queries, count)
        found: list[list[Checked]] = [[] for _ in queries]

        def read(wanted: Sequence[tuple[int, int]]) -> None:
            pairs = [(queries[row].record, queries[row].candidates[at]) for row, at in wanted]
            for (row, place), check in zip(wanted, self.check(pairs), strict=True):
                score = check.score + contenders[row].refund(place, check.contradiction)
                relevance = queries[row].relevance(place, score)
                found[row].append((place, check._replace(relevance=relevance)))

        # Of many look-alikes, the likeliest are read first, and no more once enough are accepted.
        most = max((len(own.places) for own in contenders), default=0)
        for start in range(0, most, step := count + DOUBTFUL_READ):
            rows = (r for r, own in enumerate(found) if sum(c.accepted for _, c in own) < count)
            read([(r, place) for r in rows for place in contenders[r].places[start : start + step]])
        for turn in range(max((len(own.reserves) for own in contenders), default=0)):
            next_up = (
                (r, *c.reserves[turn]) for r, c in enumerate(contenders) if c.reserves[turn:]
            )
            read([(row, place) for row, place, hope in next_up if _may_lead(hope, found[row])])
        return [sorted(own, key=lambda each: (standing(each[1]), each[0])) for own in found]


def _may_lead(relevance: float, rivals: Sequence[Checked]) -> bool:
    return not any(check.accepted or (check.relevance or 0) >= relevance for _, check in rivals)


def is_copy(check: Check) -> bool:
    return check.reason == EXACT_COPY.reason


def standing(check: Check) -> tuple[bool, bool, float]:
    """A key that sorts the best first: the accepted by score, then the others by relevance."""
    merit = check.score if check.accepted or check.relevance is None else check.relevance
    return not check.accepted, not is_copy(check), -merit
