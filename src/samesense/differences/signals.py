"""The numbers that a verdict is reached from: what was found, and what is left unaccounted for."""

import math
from collections.abc import Sequence
from itertools import pairwise

from samesense.differences.alignment import Alignment, Finding
from samesense.differences.details import covered, found_share
from samesense.results import KINDS
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

# Beyond this many words' worth, more missing content tells nothing new.
_PLENTY = 4
_FIRM = 0.75


def signals_of(alignment: Alignment, findings: Sequence[Finding]) -> dict[str, float]:
    """Names that begin a_ or b_ describe one text. The others don't depend on the texts' order."""
    signals = {
        kind: max((f.strength for f in findings if f.kind == kind), default=0) for kind in KINDS
    }
    strongest = max(signals.values())
    claimed = {term for finding in findings for term in finding.a + finding.b}
    sides = [_side(alignment, own, other, claimed) for own, other in alignment.sides]
    for name in sides[0]:
        both = [side[name] for side in sides]
        signals |= {f"a_{name}": both[0], f"b_{name}": both[1]}
        signals |= {f"least_{name}": min(both), f"most_{name}": max(both)}
    loose = [m for m in alignment.matches if not m.agrees and m.a[0] not in alignment.cancelled]
    loose = [m for m in loose if m.a[0].is_content and m.b[0].is_content]
    nouns = sum(
        (1 - m.relation.trust * (m.relation.name == "similar"))
        for m in loose
        if "v" not in (alignment.a.part_of_speech(m.a[0]), alignment.b.part_of_speech(m.b[0]))
    )
    # A difference tells most when everything else agrees.
    otherwise_alike = math.exp(-signals["most_unexplained"])
    return signals | {
        "exact": float(any(finding.exact for finding in findings)),
        "firm": float(strongest >= _FIRM),
        "strongest": strongest,
        "sole_finding": strongest * otherwise_alike,
        "nothing_amiss": (strongest == 0) * math.exp(-2 * signals["most_missing"]),
        "sole_substitution": (len(loose) == 1) * nouns * math.exp(-signals["most_alone"]),
        "substituted_nouns": min(nouns, _PLENTY),
        "substitutions": min(len(loose), _PLENTY),
        "surplus": signals["most_alone"] - signals["least_alone"],
        "cancelled": float(bool(alignment.cancelled)),
        "reordering": _reordering(alignment),
        "one_question": float(alignment.a.is_question != alignment.b.is_question),
    }


def _side(
    alignment: Alignment, own: Sentence, other: Sentence, claimed: set[Term]
) -> dict[str, float]:
    found, total = covered(alignment, own, other)
    lacking = [(t, own.weight(t) * (1 - found_share(alignment, t, other))) for t in own.terms]
    lacking = [(term, amount) for term, amount in lacking if amount]
    alone = [(term, amount) for term, amount in lacking if not alignment.match_of(term)]
    particular = (
        amount
        for term, amount in lacking
        if term not in claimed and (term.value or own.name_evidence(term) >= 0.8)
    )
    operators = (amount for term, amount in alone if term.kind != CONTENT and not term.value)
    return {
        "covered": found / total if total else float(not any(map(other.weight, other.terms))),
        "size": math.log1p(total),
        "missing": min(total - found, _PLENTY),
        "alone": min(sum(amount for _, amount in alone), _PLENTY),
        "unexplained": min(sum(a for term, a in lacking if term not in claimed), _PLENTY),
        "particulars": min(sum(particular), 2),
        "operators": min(sum(operators), 1),
    }


def _reordering(alignment: Alignment) -> float:
    """How often, up to four times, the shared words jump backwards in the other text."""
    places = [m.b[0].index for m in alignment.matches if m.agrees and m.a[0].is_content]
    jumps = sum(later < earlier for earlier, later in pairwise(places))
    return min(jumps, _PLENTY) / _PLENTY
