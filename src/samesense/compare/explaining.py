"""Turning judged texts into an Explanation, with offsets into the caller's own strings."""

from collections.abc import Iterator, Sequence

from samesense.compare.alignment import Finding
from samesense.compare.comparer import Comparer, Outcome, Part
from samesense.compare.details import covered, find_details
from samesense.errors import SamesenseWarning
from samesense.models.inputs import Pair, pair_warning
from samesense.results import DETAIL, Difference, Explanation, Link, difference, mirrored
from samesense.text.terms import Term
from samesense.text.values import Moment


def explain_pairs(comparer: Comparer, pairs: Sequence[Pair], fingerprint: str) -> list[Explanation]:
    ordered = [comparer.in_order(a, b) for a, b in pairs]
    explained = (
        _explanation(outcome, *pair, comparer.policy.ignore, fingerprint)
        for pair, outcome in zip(ordered, comparer.outcomes(ordered), strict=True)
    )
    return [e if e.a == a else mirrored(e) for e, (a, _) in zip(explained, pairs, strict=True)]


def _explanation(
    outcome: Outcome, a: str, b: str, ignore: frozenset[str], fingerprint: str
) -> Explanation:
    if outcome.verdict == "unknown" and (doubt := pair_warning(a, b)):
        return Explanation(outcome.score, "unknown", (), (), 0.0, 0.0, (doubt,), a, b, fingerprint)
    conflicts = [
        _difference(part, finding) for part in outcome.parts for finding in part.ruling.conflicts
    ]
    details = [] if DETAIL in ignore else list(_details(outcome, ignore))
    return Explanation(
        score=outcome.score,
        verdict=outcome.verdict,
        links=tuple(sorted(_links(outcome), key=lambda link: (link.a.start, link.b.start))),
        differences=(*conflicts, *details),
        a_covered=_covered(outcome, 0),
        b_covered=_covered(outcome, 1),
        warnings=tuple(_ambiguous_dates(outcome)),
        a=a,
        b=b,
        fingerprint=fingerprint,
    )


def _difference(part: Part, finding: Finding) -> Difference:
    alignment = part.evidence.alignment
    return difference(
        finding.kind,
        [part.a.span(*stretch) for stretch in alignment.a.stretches(finding.a)],
        [part.b.span(*stretch) for stretch in alignment.b.stretches(finding.b)],
    )


def _details(outcome: Outcome, ignore: frozenset[str]) -> Iterator[Difference]:
    for part in outcome.parts:
        ruling = part.ruling
        findings = part.evidence.findings
        # "When" against "where" is a detail too, though it has words on both sides.
        paired = [
            f for f in findings if f.kind == DETAIL and f.a and f.b and ruling.verdict != "same"
        ]
        yield from (_difference(part, finding) for finding in paired)
        accounted = [*ruling.conflicts, *paired, *(f for f in findings if f.kind in ignore)]
        claimed = {term for finding in accounted for term in finding.a + finding.b}
        loose = ruling.verdict in ("related", "unrelated")
        found = list(find_details(part.evidence.alignment, claimed, loose=loose))
        # In a paraphrase, words left over on both sides are each other's rewording.
        if ruling.verdict != "same" or len(found) == 1:
            yield from (_difference(part, finding) for finding in found)
    yield from (difference(DETAIL, [each.span(0, len(each.text))], []) for each in outcome.only_a)
    yield from (difference(DETAIL, [], [each.span(0, len(each.text))]) for each in outcome.only_b)


def _links(outcome: Outcome) -> Iterator[Link]:
    for part in outcome.parts:
        for match in part.evidence.alignment.matches:
            for in_a in _runs(match.a):
                for in_b in _runs(match.b):
                    similarity = round(match.similarity, 4)
                    yield Link(
                        part.a.span(*in_a), part.b.span(*in_b), similarity, match.relation.name
                    )


def _runs(terms: Sequence[Term]) -> list[tuple[int, int]]:
    if terms[-1].index - terms[0].index < len(terms):
        return [(terms[0].start, terms[-1].end)]
    return [(term.start, term.end) for term in terms]


def _covered(outcome: Outcome, side: int) -> float:
    # A sentence that is in two parts counts once, with its better counterpart.
    shares: dict[int, tuple[float, float]] = {}
    for part in outcome.parts:
        alignment = part.evidence.alignment
        start = (part.a, part.b)[side].start
        shares[start] = max(shares.get(start, (0, 0)), covered(alignment, *alignment.sides[side]))
    total = sum(size for _, size in shares.values())
    total += sum(each.content for each in (outcome.only_a, outcome.only_b)[side])
    found = sum(found for found, _ in shares.values())
    return round(found / total, 4) if total else float(outcome.verdict == "same")


def _ambiguous_dates(outcome: Outcome) -> Iterator[SamesenseWarning]:
    dates = {
        term.text
        for part in outcome.parts
        for match in part.evidence.alignment.matches
        if match.relation.name in ("ambiguous value", "different value")
        for term in match.a + match.b
        if isinstance(term.value, Moment) and term.value.is_ambiguous
    }
    for date in sorted(dates):
        message = f"{date} may have the day or the month first, and wasn't taken to mean either."
        yield SamesenseWarning(message, "ambiguous_date")
