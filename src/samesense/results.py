"""What an explanation is made of."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from html import escape
from itertools import groupby
from typing import Any, Literal, NoReturn

from samesense.control_characters import printable
from samesense.errors import InputTypeError, SamesenseWarning

Verdict = Literal["same", "conflict", "related", "unrelated", "unknown"]
#: How far a row of `match` can be trusted.
Status = Literal["match", "review", "none"]

#: Where two kinds fit one difference, the earlier wins.
CONFLICT_KINDS = ("negation", "antonym", "quantity", "time", "name", "category", "role")
DETAIL = "detail"
KINDS = (*CONFLICT_KINDS, DETAIL)

# What each whole score means, after SemEval's scale.
_SCALE = (
    "next to nothing is shared",
    "little more than the topic is shared",
    "some details are shared",
    "much is shared, but not all that matters",
    "nearly all is shared",
    "all or almost all is shared",
)
_GUESSED = " (the kind is a guess)"
MARKS = {"conflict": ("[[", "]]"), DETAIL: ("{", "}")}
_STYLES = {
    "conflict": "background:#fbd5d0;color:#000;font-weight:bold;border-bottom:2px solid #b3261e",
    DETAIL: "background:#fdf1c7;color:#000;border-bottom:2px dotted #8a6d00",
}


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the caller's own string, by code points: `text` is `string[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    """Counterparts in the two texts. `relation` says what `b` is to `a`."""

    a: Span
    b: Span
    similarity: float
    relation: str


@dataclass(frozen=True, slots=True)
class Difference:
    """A conflict of one kind, or a detail that only one text has. One side may have no spans."""

    kind: str
    a: tuple[Span, ...]
    b: tuple[Span, ...]
    message: str


@dataclass(frozen=True, repr=False)
class Explanation:
    """How two texts compare. Print it to see both with their differences marked."""

    score: float
    verdict: Verdict
    links: tuple[Link, ...]
    #: Conflicts first, the surest leading; then details.
    differences: tuple[Difference, ...]
    #: The share of each text's content that is found in the other.
    a_covered: float
    b_covered: float
    warnings: tuple[SamesenseWarning, ...]
    a: str
    b: str
    fingerprint: str

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        return {
            "score": self.score,
            "verdict": self.verdict,
            "a": self.a,
            "b": self.b,
            "a_covered": self.a_covered,
            "b_covered": self.b_covered,
            "differences": [
                {**asdict(each), "a": [*map(asdict, each.a)], "b": [*map(asdict, each.b)]}
                for each in self.differences
            ],
            "links": [asdict(link) for link in self.links],
            "warnings": [{"code": each.code, "message": str(each)} for each in self.warnings],
            "fingerprint": self.fingerprint,
        }

    def __bool__(self) -> NoReturn:
        raise InputTypeError(
            'An Explanation is neither true nor false. Test `.verdict == "same"`, or call `same`.'
        )

    def __eq__(self, other: object) -> bool:
        # Warnings are exceptions, which compare by identity.
        return isinstance(other, Explanation) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.a, self.b, self.fingerprint))

    def __repr__(self) -> str:
        messages = [difference.message for difference in self.differences]
        return f"<Explanation {self.verdict} {self.score:.2f} {messages}>"

    def __str__(self) -> str:
        warnings = [f"  warning: {printable(str(warning))}" for warning in self.warnings]
        return "\n".join(report_lines(self, printable, MARKS) + warnings)

    def _repr_html_(self) -> str:
        rows = [f"<p><b>{escape(headline(self))}</b></p>"]
        for side in ("a", "b"):
            marked = marked_html(_whole(self, side), self.differences, side)
            rows.append(f'<p style="white-space:pre-wrap"><b>{side.upper()}:</b> {marked}</p>')
        notes = [each.message for each in self.differences]
        notes += [f"warning: {warning}" for warning in self.warnings]
        rows += ["<ul>", *(f"<li>{escape(note)}</li>" for note in notes), "</ul>"]
        # The classes stop notebooks from reading "$5 or $6" as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</div>'


def headline(explanation: Explanation) -> str:
    """The verdict, the score, and the score's meaning in words."""
    start = f"{explanation.verdict}: score {explanation.score:.2f} of 5"
    if explanation.verdict == "unknown":
        return start
    return f"{start} ({_SCALE[int(explanation.score + 0.5)]})"


def report_lines(
    explanation: Explanation, shown: Callable[[str], str], marks: Mapping[str, tuple[str, str]]
) -> list[str]:
    """The headline, both texts marked, and the messages. Users' text goes through `shown`."""
    lines = [headline(explanation)]
    for side in ("a", "b"):
        text = _whole(explanation, side)
        lines.append(marked_line(text, explanation.differences, side, shown, marks))
    listed = sorted(explanation.differences, key=lambda d: (d.kind == DETAIL) * (1 + bool(d.b)))
    return lines + [f"  {shown(each.message)}" for each in listed]


def _whole(explanation: Explanation, side: str) -> Span:
    text: str = getattr(explanation, side)
    return Span(0, len(text), text)


def marked_line(
    whole: Span,
    differences: Sequence[Difference],
    side: str,
    shown: Callable[[str], str],
    marks: Mapping[str, tuple[str, str]],
) -> str:
    return f"  {side.upper()}: {marked_text(whole, differences, side, shown, marks)}"


def marked_text(
    whole: Span,
    differences: Sequence[Difference],
    side: str,
    shown: Callable[[str], str],
    marks: Mapping[str, tuple[str, str]],
) -> str:
    marked = (
        shown(re.sub(r"\s+", " ", text)).join(marks.get(mark, ("", "")))
        for text, mark in pieces(whole, differences, side)
    )
    return "".join(marked).strip()


def marked_html(whole: Span, differences: Sequence[Difference], side: str) -> str:
    """Isolated, so that a text which runs from right to left does so after its English label."""
    marked = "".join(
        f'<mark style="{_STYLES[mark]}">{escape(text)}</mark>' if mark else escape(text)
        for text, mark in pieces(whole, differences, side)
    )
    return f'<span dir="auto">{marked}</span>'


def pieces(whole: Span, differences: Sequence[Difference], side: str) -> Iterator[tuple[str, str]]:
    """All of a span of one side, in pieces, each with its mark: "conflict", "detail" or "".

    Where two spans overlap, a conflict wins, so that none is lost in a longer detail.
    """
    spans = [(each.kind != DETAIL, span) for each in differences for span in getattr(each, side)]
    # Each character's mark, with its span's start to tell neighbours apart.
    marks = [("", 0)] * len(whole.text)
    for is_conflict, span in sorted(spans, key=lambda each: (each[0], -each[1].start)):
        start, end = (min(max(at - whole.start, 0), len(marks)) for at in (span.start, span.end))
        marks[start:end] = [("conflict" if is_conflict else DETAIL, span.start)] * (end - start)
    position = 0
    for (mark, _), run in groupby(marks):
        start, position = position, position + len(list(run))
        yield whole.text[start:position], mark


def difference(
    kind: str,
    a: Sequence[Span],
    b: Sequence[Span],
    *,
    names: tuple[str, str] = ("A", "B"),
    guessed: bool = False,
) -> Difference:
    """A difference with its one-line message, which says if its kind is only `guessed`.

    `names` stand for the two texts in it.
    """
    joint = " … " if kind != DETAIL else ", "
    left, right = (joint.join(" ".join(span.text.split()) for span in side) for side in (a, b))
    if left and right:
        message = f"{kind}: {left} vs {right}"
    else:
        message = f"{kind}: {left or right} (only in {names[not left]})"
    return Difference(kind, tuple(a), tuple(b), message + _GUESSED * guessed)


def relocated(found: Difference, a: Sequence[Span], b: Sequence[Span]) -> Difference:
    """The same difference at other spans."""
    return difference(found.kind, a, b, guessed=found.message.endswith(_GUESSED))


def mirrored(explanation: Explanation) -> Explanation:
    """The explanation of the same texts in the other order."""
    inverse = {"broader": "narrower", "narrower": "broader"}
    links = (
        Link(link.b, link.a, link.similarity, inverse.get(link.relation, link.relation))
        for link in explanation.links
    )
    return replace(
        explanation,
        links=tuple(sorted(links, key=lambda link: (link.a.start, link.b.start))),
        differences=tuple(relocated(d, d.b, d.a) for d in explanation.differences),
        a_covered=explanation.b_covered,
        b_covered=explanation.a_covered,
        a=explanation.b,
        b=explanation.a,
    )
