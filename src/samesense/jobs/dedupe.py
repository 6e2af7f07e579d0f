"""Finding the rows that say the same as another."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from samesense import progress
from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import InputError
from samesense.jobs.inputs import (
    Record,
    checked_min_score,
    doubt_about,
    record_of,
    rows_of,
    warn_of_doubts,
)
from samesense.model import Model, ModelChoice, as_model

Keep = Literal["first", "longest"]
KEEP_CHOICES = ("first", "longest")


@dataclass(frozen=True, slots=True)
class Membership:
    """One row's place among its duplicates. Rows are positions in the input, from 0."""

    #: The row of the group's keeper.
    group: int
    keep: bool
    #: This and the rest are None for a keeper.
    duplicate_of: int | None
    #: Against the keeper.
    score: float | None
    reason: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def dedupe(
    texts: Iterable[Any],
    *,
    model: ModelChoice = None,
    min_score: float | None = None,
    within: Iterable[Any] | None = None,
    keep: Keep = "first",
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> list[Membership]:
    """One record for each text, in order. A duplicate is judged "same" as its group's keeper.

    Args:
        texts: A list or a column. For several columns, each of which must agree, a frame or a
            tuple for each row.
        model: A model, a name or a folder. The default model if left out.
        min_score: Also group pairs with this score, unless they conflict.
        within: A value for each row. Rows with different values never group.
        keep: Which row of a group is its keeper: the "first" or the "longest".
        ignore, aliases: As for `explain`.
    """
    if keep not in KEEP_CHOICES:
        raise InputError(f'keep is {keep!r}. Choose "first" or "longest".')
    policy = replace(checked_policy(ignore, aliases), min_score=checked_min_score(min_score))
    records = [record_of(row) for row in rows_of(texts, "texts")]
    parts = None if within is None else [*map(record_of, rows_of(within, "within", any_type=True))]
    if parts is not None and len(parts) != len(records):
        raise InputError(
            f"within has {len(parts):,} values for {len(records):,} texts. Give one for each."
        )
    warn_of_doubts(records, "texts")
    return dedupe_records(records, parts, as_model(model), policy, keep)


def dedupe_records(
    records: Sequence[Record],
    parts: Sequence[Hashable] | None,
    model: Model,
    policy: Policy,
    keep: Keep,
) -> list[Membership]:
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.grouping import grouped
    from samesense.jobs.verifier import EXACT_COPY, Verifier

    verifier = Verifier(model, policy)
    order = [row for row, record in enumerate(records) if record]
    if keep == "longest":
        order.sort(key=lambda row: -len(records[row]))
    # In each part, the row at which each record first stands.
    firsts: dict[Hashable, dict[Record, int]] = {}
    original = list(range(len(records)))
    for row in order:
        original[row] = firsts.setdefault(parts and parts[row], {}).setdefault(records[row], row)

    duplicates = {}
    with progress.task("Deduplicating", sum(map(len, firsts.values())), "texts") as advance:
        for part in firsts.values():
            distinct = [record for record in part if not doubt_about(record)]
            distinct = distinct if len(distinct) > 1 else []
            advance(len(part) - len(distinct))
            for member, (keeper, check) in grouped(distinct, verifier, advance).items():
                duplicates[part[distinct[member]]] = part[distinct[keeper]], check

    def membership(row: int) -> Membership:
        keeper, check = duplicates.get(original[row], (original[row], EXACT_COPY))
        if keeper == row:
            return Membership(row, True, None, None, None)
        return Membership(keeper, False, keeper, check.score, check.reason)

    return [membership(row) for row in range(len(records))]
