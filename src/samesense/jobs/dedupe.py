"""Finding the rows that say the same as another."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from samesense import progress
from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import InputError
from samesense.jobs.inputs import (
    Decisions,
    Record,
    checked_decisions,
    checked_min_score,
    doubt_about,
    record_of,
    rows_of,
    warn_of_doubts,
)
from samesense.model import Model, ModelChoice, as_model

if TYPE_CHECKING:
    from samesense.jobs.columns import Column
    from samesense.jobs.verifier import Check

Keep = Literal["first", "longest"]
KEEP_CHOICES = ("first", "longest")


@dataclass(frozen=True, slots=True)
class Membership:
    """One row's place among its duplicates. Rows are positions in the input, from 0."""

    #: The row of the group's keeper.
    group: int
    keep: bool
    #: This and the next two are None for a keeper.
    duplicate_of: int | None
    #: Against the keeper.
    score: float | None
    reason: str | None
    #: That it names the same thing as its keeper, or else as `candidate`. None for sentences.
    probability: float | None = None
    #: For a keeper, an earlier row that it may be a duplicate of, and what differs.
    candidate: int | None = None
    doubt: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def dedupe(
    texts: Iterable[Any],
    *,
    types: str | Iterable[str | None] | None = None,
    model: ModelChoice = None,
    min_score: float | None = None,
    within: Iterable[Any] | None = None,
    keep: Keep = "first",
    ignore: Ignore = (),
    aliases: AliasTable = None,
    decisions: Decisions | None = None,
) -> list[Membership]:
    """One record for each text, in order. A duplicate is judged "same" as its group's keeper.

    Args:
        texts: A list or a column. For several columns, a frame or a tuple for each row.
        types: What each column holds, as for `match`. If any holds sentences, each must agree.
        model: The model for sentences, a name or a folder. The default model if left out.
        min_score: Also group pairs with this score, unless they conflict.
        within: A value for each row. Rows with different values never group.
        keep: Which row of a group is its keeper: the "first" or the "longest".
        ignore, aliases: As for `explain`.
        decisions: Your own answers, as {(row, row): True or False}. They stand, and the scorer of
            records learns from them.
    """
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.columns import are_records, chosen_columns, recognised

    if keep not in KEEP_CHOICES:
        raise InputError(f'keep is {keep!r}. Choose "first" or "longest".')
    policy = replace(checked_policy(ignore, aliases), min_score=checked_min_score(min_score))
    (rows,), names, given = chosen_columns({"texts": texts}, None, types)
    records, judge = [record_of(row) for row in rows], as_model(model)
    parts = None if within is None else [*map(record_of, rows_of(within, "within", any_type=True))]
    if parts is not None and len(parts) != len(records):
        raise InputError(
            f"within has {len(parts):,} values for {len(records):,} texts. Give one for each."
        )
    answers = checked_decisions(decisions, (len(rows), len(rows)))
    columns = recognised([rows], names, given, judge.name, any_language=judge.any_language)
    warn_of_doubts(
        records, "texts", any_language=judge.any_language or are_records(columns, dropping=True)
    )
    return dedupe_records(records, columns, parts, judge, policy, keep, answers)


def dedupe_records(
    records: Sequence[Record],
    columns: Sequence["Column"],
    parts: Sequence[Hashable] | None,
    model: Model,
    policy: Policy,
    keep: Keep,
    decisions: Decisions,
) -> list[Membership]:
    from samesense.jobs.columns import are_records
    from samesense.jobs.grouping import SentenceGrouper
    from samesense.jobs.records import RECORD_COPY, RecordGrouper, answers_of
    from samesense.jobs.verifier import EXACT_COPY

    order = list(range(len(records)))
    if keep == "longest":
        order.sort(key=lambda row: -len(records[row]))
    as_records = are_records(columns, dropping=True)
    any_language = as_records or model.any_language
    grouper: RecordGrouper | SentenceGrouper
    if as_records:
        every = [*filter(None, dict.fromkeys(records[row] for row in order))]
        grouper = RecordGrouper(every, columns, policy, answers_of(decisions, records, records))
    else:
        grouper = SentenceGrouper(model, policy)

    # Each row's link to an earlier one: accepted for a duplicate, and else a doubtful pair.
    links: dict[int, tuple[int, Check]] = {}
    # In each part, the row at which each record first stands.
    firsts: dict[Hashable, dict[Record, int]] = {}
    for row in (row for row in order if records[row]):
        first = firsts.setdefault(parts and parts[row], {}).setdefault(records[row], row)
        if first != row:
            links[row] = first, RECORD_COPY if as_records else EXACT_COPY
    with progress.task("Deduplicating", sum(map(len, firsts.values())), "rows") as advance:
        for part in firsts.values():
            distinct = [r for r in part if not doubt_about(r, any_language=any_language)]
            distinct = distinct if len(distinct) > 1 else []
            advance(len(part) - len(distinct))
            found = grouper.grouped(distinct, advance) if distinct else {}
            for row, (other, check) in found.items():
                links[part[distinct[row]]] = part[distinct[other]], check
    return _memberships(order, links, decisions)


def _memberships(
    order: Sequence[int], links: dict[int, tuple[int, "Check"]], decisions: Decisions
) -> list[Membership]:
    """Joins the rows that are marked yes, then the linked ones, but never two marked no."""
    from samesense.jobs.verifier import MARKED, is_copy

    place = {row: at for at, row in enumerate(order)}
    parents, checks = list(range(len(order))), dict[int, "Check"]()
    # For each keeper, the rows that its group must not hold.
    barred: dict[int, set[int]] = {}
    for a, b in (pair for pair, answer in decisions.items() if not answer):
        barred.setdefault(a, set()).add(b)
        barred.setdefault(b, set()).add(a)

    def keeper_of(row: int) -> int:
        while parents[row] != row:
            row = parents[row]
        return row

    def is_barred(a: int, b: int) -> bool:
        return keeper_of(b) in map(keeper_of, barred.get(keeper_of(a), ()))

    def join(a: int, b: int, check: "Check") -> None:
        first, second = sorted(map(keeper_of, (a, b)), key=place.__getitem__)
        if first != second:
            parents[second], checks[second] = first, check
            if second in barred:
                barred.setdefault(first, set()).update(barred.pop(second))

    for a, b in (pair for pair, answer in decisions.items() if answer):
        if is_barred(a, b):
            raise InputError(
                f"The yes for rows {a + 1} and {b + 1} (counting from 1) would join two rows "
                "that are marked no. Change one of the marks."
            )
        join(a, b, MARKED[True])
    # Copies go first, so that a mark on one holds for them all.
    for row, (other, check) in links.items():
        if check.accepted and not is_barred(row, other):
            join(row, other, check)

    def membership(row: int) -> Membership:
        if (keeper := keeper_of(row)) != row:
            # A copy is as like the keeper as its original is.
            check = checks[row]
            check = checks.get(parents[row], check) if is_copy(check) else check
            return Membership(keeper, False, keeper, check.score, check.reason, check.probability)
        if row in links and not is_barred(row, links[row][0]):
            other, check = links[row]
            return Membership(row, True, None, None, None, check.probability, other, check.reason)
        return Membership(row, True, None, None, None)

    return [membership(row) for row in range(len(order))]
