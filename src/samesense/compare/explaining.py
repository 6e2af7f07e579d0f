"""Turning judged texts into an Explanation, with offsets into the caller's own strings."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from samesense.compare.alignment import Finding
from samesense.compare.comparer import Comparer, Outcome, Part
from samesense.compare.details import covered, find_details
from samesense.compare.forms import barring
from samesense.compare.policy import Policy
from samesense.errors import SamesenseWarning
from samesense.lexicon.confidence import EVEN
from samesense.models.compute import Compute
from samesense.models.inputs import Pair, pair_warning
from samesense.results import DETAIL, Difference, Explanation, Link, Span, difference, mirrored
from samesense.text.terms import Term
from samesense.text.values import Moment, Quantity


def explain_pairs(
    comparer: Comparer, pairs: Sequence[Pair], fingerprint: str, compute: Compute
) -> list[Explanation]:
    def explain(pair: Pair) -> Explanation:
        return _explanation(comparer.outcome(*pair), *pair, comparer.policy, fingerprint)

    explained = comparer.each(explain, [comparer.in_order(a, b) for a, b in pairs], compute)
    return [e if e.a == a else mirrored(e) for e, (a, _) in zip(explained, pairs, strict=True)]


def _explanation(outcome: Outcome, a: str, b: str, policy: Policy, fingerprint: str) -> Explanation:
    if outcome.verdict == "unknown" and (
        doubt := pair_warning(a, b, any_language=bool(policy.languages))
    ):
        shown = () if doubt.code == "blank" else _unequal_tokens(a, b)
        return Explanation(
            outcome.score, "unknown", (), shown, 0.0, 0.0, (doubt,), a, b, fingerprint
        )
    conflicts = [
        _difference(part, finding) for part in outcome.parts for finding in part.ruling.conflicts
    ]
    details = [] if DETAIL in policy.ignore else list(_details(outcome, policy.ignore))
    shown = (*conflicts, *details)
    if outcome.verdict != "same":
        shown += tuple(d for part in outcome.parts for d in _unaccounted(part, shown, policy))
        shown = shown or _unequal_tokens(a, b)
    return Explanation(
        score=outcome.score,
        verdict=outcome.verdict,
        links=tuple(sorted(_links(outcome), key=lambda link: (link.a.start, link.b.start))),
        differences=shown,
        a_covered=_covered(outcome, 0),
        b_covered=_covered(outcome, 1),
        warnings=(*_ambiguous_dates(outcome), *_ambiguous_numbers(outcome, policy)),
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
        guessed=finding.guessed,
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


def _unaccounted(part: Part, shown: Sequence[Difference], policy: Policy) -> Iterator[Difference]:
    """What else kept a pair of sentences from being the same."""
    if part.ruling.verdict in ("same", "unrelated"):
        return
    found = barring(part.evidence.strays, policy)
    in_a, in_b = (tuple(each.term for each in found if each.side == side) for side in (0, 1))
    changes = [(in_a, in_b)] if found else []
    if part.ruling.verdict == "related" and not found:
        edits = sorted(part.evidence.edits, key=lambda each: each[1])
        changes = [
            (e.a, e.b) for rank, (e, chance) in enumerate(edits) if chance < EVEN or not rank
        ]
    marked = [s for each in shown for s in each.a], [s for each in shown for s in each.b]
    for change in changes:
        new = _difference(part, Finding(DETAIL, *change, 0))
        sides = [_unmarked(new.a, marked[0]), _unmarked(new.b, marked[1])]
        if any(sides):
            marked[0].extend(sides[0])
            marked[1].extend(sides[1])
            yield difference(DETAIL, *sides)


def _unmarked(spans: Sequence[Span], marked: Sequence[Span]) -> list[Span]:
    return [s for s in spans if not any(m.start < s.end and s.start < m.end for m in marked)]


def _unequal_tokens(a: str, b: str) -> tuple[Difference, ...]:
    """For texts that no rule can read, such as another language's: the tokens that differ."""
    tokens = [[Span(*m.span(), m.group()) for m in re.finditer(r"\w+|\S", text)] for text in (a, b)]
    steps = Levenshtein.opcodes(*([token.text for token in side] for side in tokens))
    changed = [step for step in steps if step.tag != "equal"]
    in_a = [token for step in changed for token in tokens[0][step.src_start : step.src_end]]
    in_b = [token for step in changed for token in tokens[1][step.dest_start : step.dest_end]]
    return (difference(DETAIL, in_a, in_b),) if changed else ()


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


def _ambiguous_numbers(outcome: Outcome, policy: Policy) -> Iterator[SamesenseWarning]:
    numerals = {
        term.value.wording
        for part in outcome.parts
        for match in part.evidence.alignment.matches
        if policy.neutral and match.relation.name == "ambiguous value"
        for term in match.a + match.b
        if isinstance(term.value, Quantity) and term.value.wording
    }
    for numeral in sorted(numerals):
        message = (
            f"{numeral} is a whole number in some languages and has decimals in others. "
            "Say which the text is in with --language."
        )
        yield SamesenseWarning(message, "ambiguous_number")
