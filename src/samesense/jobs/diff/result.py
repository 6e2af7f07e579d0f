"""What `diff` returns."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NoReturn, get_args

from samesense.control_characters import printable
from samesense.errors import InputTypeError, SamesenseWarning
from samesense.results import MARKS, Difference, Span, Verdict, marked_line

Status = Literal["same", "reworded", "related", "conflict", "removed", "added"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, or a few that were split or merged, with its counterpart if it has one."""

    status: Status
    a: Span | None
    b: Span | None
    score: float | None
    #: Whether it stands out of order with the other linked segments.
    moved: bool
    #: Conflicts first. With the details, they mark every changed word. Their offsets count from
    #: the start of each document.
    differences: tuple[Difference, ...]
    #: Where a reader would look for each span, such as "line 12" or "page 3, clause 4.2".
    a_place: str | None = None
    b_place: str | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Diff:
    """How two documents compare, sentence by sentence. Print it to see what changed."""

    verdict: Verdict
    #: In b's order. Each sentence of either document is in exactly one.
    segments: tuple[Segment, ...]
    #: The share of each document's words whose meaning is found in the other.
    a_covered: float
    b_covered: float
    warnings: tuple[SamesenseWarning, ...]
    a: str
    b: str
    fingerprint: str

    @property
    def counts(self) -> dict[str, int]:
        """How many segments have each status."""
        return {name: sum(each.status == name for each in self.segments) for name in STATUSES}

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        return {
            "verdict": self.verdict,
            "a_covered": self.a_covered,
            "b_covered": self.b_covered,
            "counts": self.counts,
            "segments": [_listed(asdict(segment)) for segment in self.segments],
            "warnings": [{"code": each.code, "message": str(each)} for each in self.warnings],
            "a": self.a,
            "b": self.b,
            "fingerprint": self.fingerprint,
        }

    def __bool__(self) -> NoReturn:
        raise InputTypeError('A Diff is neither true nor false. Test `.verdict == "same"`.')

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diff) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.a, self.b, self.fingerprint))

    def __repr__(self) -> str:
        return f"<Diff {self.verdict}: {tally(self)}>"

    def __str__(self) -> str:
        warnings = [f"warning: {warning}" for warning in self.warnings]
        return "\n".join([*diff_lines(self, printable, MARKS), *warnings])


def _listed(data: Any) -> Any:
    """As JSON would give it back: with lists for tuples."""
    if isinstance(data, dict):
        return {name: _listed(value) for name, value in data.items()}
    return [*map(_listed, data)] if isinstance(data, tuple) else data


def notes_on(segment: Segment) -> list[str]:
    scored = segment.score is not None and segment.status != "same"
    return ["moved"] * segment.moved + ([f"score {segment.score:.2f}"] if scored else [])


def tally(diff: Diff) -> str:
    counts = diff.counts | {"moved": sum(each.moved for each in diff.segments)}
    return ", ".join(f"{n:,} {name}" for name, n in counts.items() if n) or "no sentences"


def percent(share: float) -> str:
    """Rounded down, so that 100% means all of it."""
    return f"{math.floor(round(share * 1000, 6)) / 10:g}%"


def diff_lines(
    diff: Diff,
    shown: Callable[[str], str],
    marks: Mapping[str, tuple[str, str]],
    *,
    unchanged: bool = False,
) -> Iterator[str]:
    """Each change, and then a summary. Users' text goes through `shown`."""
    for segment in diff.segments:
        if segment.status == "same" and not (unchanged or segment.moved):
            continue
        spans = {side: span for side, span in (("a", segment.a), ("b", segment.b)) if span}
        lines = [f"{side.upper()} {getattr(segment, f'{side}_place')}" for side in spans]
        yield f"{segment.status} ({shown(', '.join(lines + notes_on(segment)))})"
        for side, span in spans.items():
            yield marked_line(span, segment.differences, side, shown, marks)
        yield from (f"  {shown(each.message)}" for each in segment.differences)
        yield ""
    yield f"{diff.verdict}: {tally(diff)}"
    yield f"{percent(diff.a_covered)} of A is found in B, and {percent(diff.b_covered)} of B in A."
