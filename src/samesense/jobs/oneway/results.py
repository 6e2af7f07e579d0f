"""What `support` and `grade` return."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import Any, Literal, NoReturn

from samesense.control_characters import printable
from samesense.errors import InputTypeError, SamesenseWarning
from samesense.results import DETAIL, MARKS, Difference, Span, marked_html, marked_text

SupportVerdict = Literal["supported", "contradicted", "unsupported", "unknown"]
GradeVerdict = Literal["correct", "partial", "incorrect", "unknown"]

#: A line of a report: its label, its text, and the differences to mark on one side.
_Row = tuple[str, Span | None, Sequence[Difference], str]
# Reasons, for where no words can be blamed.
_NO_WORDS = {
    "contradicted": "the source says otherwise",
    "unsupported": "the source doesn't say so",
}


@dataclass(frozen=True, slots=True)
class Citation:
    """A sentence of the source: `span` lies in passage number `passage`, counted from 0."""

    passage: int
    span: Span


@dataclass(frozen=True, slots=True)
class Claim:
    """One sentence of the text that was checked.

    Attributes:
        span: Where it is in that text.
        verdict: "supported", "contradicted", "unsupported" or "unknown".
        probability: That it is supported.
        evidence: The sentences that it was judged by, the closest first.
        differences: Unless it is supported, the words that disagree, and as a "detail" those that
            the evidence lacks. `a` is in the text, and `b` in the first citation.
    """

    span: Span
    verdict: SupportVerdict
    probability: float
    evidence: tuple[Citation, ...]
    differences: tuple[Difference, ...]


class _Result:
    verdict: str
    warnings: tuple[SamesenseWarning, ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as the service gives it."""
        fields = {name: _plain(value) for name, value in vars(self).items()}
        return fields | {"warnings": [{"code": w.code, "message": str(w)} for w in self.warnings]}

    def _headline(self) -> str:
        raise NotImplementedError

    def _rows(self) -> Iterable[_Row]:
        raise NotImplementedError

    def __bool__(self) -> NoReturn:
        name = type(self).__name__
        raise InputTypeError(f"A {name} is neither true nor false. Test its `.verdict`.")

    def __eq__(self, other: object) -> bool:
        # Warnings are exceptions, which compare by identity.
        return isinstance(other, _Result) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self._headline())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._headline()}>"

    def __str__(self) -> str:
        lines = (
            f"  {printable(label)}"
            + (marked_text(span, found, side, printable, MARKS) if span else "")
            for label, span, found, side in self._all_rows()
        )
        return "\n".join([self._headline(), *lines])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<p style="white-space:pre-wrap;margin:0">{escape(label)}'
            f"{marked_html(span, found, side) if span else ''}</p>"
            for label, span, found, side in self._all_rows()
        )
        # The classes stop notebooks from reading "$5 or $6" as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore"><b>{self._headline()}</b>{rows}</div>'

    def _all_rows(self) -> list[_Row]:
        return [*self._rows(), *((f"warning: {each}", None, (), "") for each in self.warnings)]


@dataclass(frozen=True, repr=False, eq=False)
class Support(_Result):
    """Whether a source bears out a text. Print it to see each claim beside its evidence.

    Attributes:
        verdict: The worst of its claims': "contradicted", "unsupported", "unknown" or "supported".
        probability: That all of it is supported: the least of its claims'.
        claims: In the text's order. Questions and courtesies claim nothing, and are left out.
        warnings: Why a verdict is "unknown".
        claim: The whole text.
        fingerprint: The model's.
    """

    verdict: SupportVerdict
    probability: float
    claims: tuple[Claim, ...]
    warnings: tuple[SamesenseWarning, ...]
    claim: str
    fingerprint: str

    @property
    def reason(self) -> str:
        """What is wrong with each claim that isn't supported, on one line."""
        reasons = []
        for claim in (claim for claim in self.claims if claim.verdict in _NO_WORDS):
            said = "; ".join(each.message for each in claim.differences) or _NO_WORDS[claim.verdict]
            quoted = " ".join(claim.span.text.split())
            reasons.append(f"{quoted} ({said})" if len(self.claims) > 1 else said)
        return "; ".join([*reasons, *map(str, self.warnings)])

    def _headline(self) -> str:
        return f"{self.verdict}: probability {self.probability:.2f}"

    def _rows(self) -> Iterable[_Row]:
        for claim in self.claims:
            yield f"{claim.verdict}: ", claim.span, claim.differences, "a"
            for rank, citation in enumerate(claim.evidence):
                marked = () if rank else claim.differences
                yield f"  source[{citation.passage}]: ", citation.span, marked, "b"
            yield from ((f"  {each.message}", None, (), "") for each in claim.differences)


@dataclass(frozen=True, repr=False, eq=False)
class Grade(_Result):
    """Whether an answer is right. Print it to see what it lacks.

    Attributes:
        verdict: "correct", "partial", "incorrect" or "unknown".
        credit: The share of full marks to expect from a teacher, from 0 to 1.
        missing: Unless it is correct, the parts of `reference` that the answer lacks.
        differences: The words that disagree: `a` is in the answer, and `b` in `reference`.
        warnings: Why the verdict is "unknown".
        answer: As it was given.
        reference: Of several, the one that the answer does best by.
        fingerprint: The model's.
    """

    verdict: GradeVerdict
    credit: float
    missing: tuple[Span, ...]
    differences: tuple[Difference, ...]
    warnings: tuple[SamesenseWarning, ...]
    answer: str
    reference: str
    fingerprint: str

    @property
    def reason(self) -> str:
        """What is wrong and what is missing, on one line."""
        reasons = "; ".join([*self._notes(), *map(str, self.warnings)])
        return reasons or ("" if self.verdict == "correct" else "the reference says otherwise")

    def _notes(self) -> list[str]:
        missing = ", ".join(" ".join(span.text.split()) for span in self.missing)
        notes = [each.message for each in self.differences]
        return [*notes, f"missing: {missing}"] if missing else notes

    def _headline(self) -> str:
        return f"{self.verdict}: credit {self.credit:.2f}"

    def _rows(self) -> Iterable[_Row]:
        marked = [*self.differences, Difference(DETAIL, (), self.missing, "")]
        yield "answer: ", Span(0, len(self.answer), self.answer), marked, "a"
        yield "reference: ", Span(0, len(self.reference), self.reference), marked, "b"
        yield from ((note, None, (), "") for note in self._notes())


def _plain(value: Any) -> Any:
    if isinstance(value, Span | Citation | Claim | Difference):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return [*map(_plain, value)] if isinstance(value, tuple) else value
