"""Finding each left row's best right rows."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import InputError
from samesense.jobs.inputs import (
    checked_min_score,
    checked_top,
    record_of,
    texts_of,
    warn_of_doubts,
)
from samesense.model import Model, ModelChoice, as_model
from samesense.models.protocols import DECIMALS
from samesense.results import Status, Verdict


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

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def match(
    left: Iterable[Any],
    right: Iterable[Any],
    *,
    model: ModelChoice = None,
    top: int = 1,
    min_score: float | None = None,
    one_to_one: bool = False,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> list[Match]:
    """From one to `top` records for each left text, in order, the best first.

    Args:
        left, right: Lists, arrays, or pandas or Polars columns of texts.
        model: A model, a name or a folder. The default model if left out.
        top: How many candidates to give for each left row, at most.
        min_score: Besides pairs judged "same", accept those with this score, unless they conflict.
        one_to_one: Use no right row twice.
        ignore, aliases: As for `explain`.
    """
    policy = replace(checked_policy(ignore, aliases), min_score=checked_min_score(min_score))
    top = checked_top(top)
    check_top_allowed(top, one_to_one)
    sides = texts_of(left, "left"), texts_of(right, "right")
    for texts, label in zip(sides, ("left", "right"), strict=True):
        warn_of_doubts([record_of([text]) for text in texts], label)
    return match_texts(*sides, as_model(model), policy, top, one_to_one)


def check_top_allowed(top: int, one_to_one: bool) -> None:
    if one_to_one and top > 1:
        raise InputError(f"One-to-one gives each left row one right row, so top can't be {top}.")


def match_texts(
    left: Sequence[str],
    right: Sequence[str],
    model: Model,
    policy: Policy,
    top: int,
    one_to_one: bool,
) -> list[Match]:
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.matcher import Matcher
    from samesense.jobs.verifier import Verifier

    left_records, right_records = ([record_of([text]) for text in side] for side in (left, right))
    matcher = Matcher(right_records, Verifier(model, policy))
    chosen = matcher.one_to_one(left_records) if one_to_one else matcher.best(left_records, top)
    matches = []
    for place, own in enumerate(chosen):
        if not own:
            matches.append(Match(place, None, None, None, None, None, None, "none", None))
        for rank, (row, (score, verdict, reason, *_), rival, status) in enumerate(own, 1):
            margin = None if rival is None else round(score - rival, DECIMALS)
            matches.append(
                Match(place, row, right[row], rank, score, margin, verdict, status, reason)
            )
    return matches
