"""Finding each left row's best right rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import InputError
from samesense.jobs.inputs import (
    Decisions,
    checked_decisions,
    checked_min_score,
    checked_top,
    record_of,
    shown,
    warn_of_doubts,
)
from samesense.model import Model, ModelChoice, as_model
from samesense.models.protocols import DECIMALS
from samesense.results import Status, Verdict

if TYPE_CHECKING:
    from samesense.jobs.columns import Column
    from samesense.models.records import RecordScorer


@dataclass(frozen=True, slots=True)
class Match:
    """A left row and one of its best right rows. Rows are positions in the inputs, from 0.

    A left row that nothing comes near has one record, in which all but `left` and `status` is None.
    """

    left: int
    row: int | None
    text: str | None
    rank: int | None
    score: float | None
    #: The score less that of the left row's best other candidate. None if it has no other.
    margin: float | None
    verdict: Verdict | None
    status: Status
    reason: str | None
    #: That the two rows name the same thing. None for sentences.
    probability: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def match(
    left: Iterable[Any],
    right: Iterable[Any],
    *,
    on: str | Iterable[str | tuple[str, str]] | Mapping[str, str] | None = None,
    types: str | Iterable[str | None] | None = None,
    model: ModelChoice = None,
    top: int = 1,
    min_score: float | None = None,
    one_to_one: bool = False,
    ignore: Ignore = (),
    aliases: AliasTable = None,
    decisions: Decisions | None = None,
) -> list[Match]:
    """From one to `top` records for each left row, in order, the best first.

    Args:
        left, right: Lists, arrays, or pandas or Polars columns of texts. For several columns,
            frames or a tuple for each row.
        on: The frames' columns to compare, such as ["Description=Name", "Brand", "MPN=Part:code"].
            All of them if left out.
        types: What each column holds: sentence, name, code, phone, email, address, amount or
            date. It is recognised where it is None or left out.
        model: The model for sentences, a name or a folder. The default model if left out.
        top: How many candidates to give for each left row, at most.
        min_score: Besides pairs judged "same", accept those with this score, unless they conflict.
        one_to_one: Use no right row twice.
        ignore, aliases: As for `explain`.
        decisions: Your own answers, as {(left row, right row): True or False}. They stand, and
            the scorer of records learns from them.
    """
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.columns import are_records, chosen_columns, recognised

    policy = replace(checked_policy(ignore, aliases), min_score=checked_min_score(min_score))
    top, judge = checked_top(top), as_model(model)
    check_top_allowed(top, one_to_one)
    sides, names, given = chosen_columns({"left": left, "right": right}, on, types)
    answers = checked_decisions(decisions, (len(sides[0]), len(sides[1])))
    columns = recognised(sides, names, given, judge.name, any_language=judge.any_language)
    for rows, label in zip(sides, ("left", "right"), strict=True):
        warn_of_doubts(
            [*map(record_of, rows)], label, any_language=judge.any_language or are_records(columns)
        )
    return match_rows(sides, columns, judge, policy, top, one_to_one, answers)


def check_top_allowed(top: int, one_to_one: bool) -> None:
    if one_to_one and top > 1:
        raise InputError(f"One-to-one gives each left row one right row, so top can't be {top}.")


def match_rows(
    sides: Sequence[Sequence[Sequence[str]]],
    columns: Sequence["Column"],
    model: Model,
    policy: Policy,
    top: int,
    one_to_one: bool,
    decisions: Decisions,
    scorer: "RecordScorer | None" = None,
) -> list[Match]:
    """`sides` are the left and the right rows' cells. `scorer` replaces the shipped one."""
    from samesense.jobs.columns import are_records
    from samesense.jobs.matcher import Matcher, Ranker, SentenceRanker
    from samesense.jobs.records import RecordRanker, answers_of
    from samesense.jobs.verifier import Verifier

    if one_to_one:
        _check_one_each(decisions)
    left, right = ([record_of(row) for row in side] for side in sides)
    distinct = [[*filter(None, dict.fromkeys(side))] for side in (left, right)]
    ranker: Ranker
    if are_records(columns):
        answers = answers_of(decisions, left, right)
        ranker = RecordRanker(distinct, columns, policy, answers, top + 1, scorer)
    else:
        ranker = SentenceRanker(distinct[1], Verifier(model, policy))
    matcher = Matcher(left, right, ranker, decisions)
    matches = []
    for place, own in enumerate(matcher.one_to_one() if one_to_one else matcher.best(top)):
        if not own:
            matches.append(Match(place, None, None, None, None, None, None, "none", None))
        for rank, (row, check, rival, status) in enumerate(own, 1):
            margin = None if rival is None else round(check.score - rival, DECIMALS)
            found = place, row, shown(sides[1][row]), rank, check.score, margin, check.verdict
            matches.append(Match(*found, status, check.reason, check.probability))
    return matches


def _check_one_each(decisions: Decisions) -> None:
    for side, label in enumerate(("left", "right")):
        counts = Counter(pair[side] for pair, answer in decisions.items() if answer)
        if twice := [row for row, count in counts.items() if count > 1]:
            raise InputError(
                f"Two pairs marked yes share {label} row {twice[0] + 1} (counting from 1), which "
                "one-to-one doesn't allow. Mark one of them no."
            )
