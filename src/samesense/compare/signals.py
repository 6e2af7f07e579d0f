"""The numbers that a verdict is reached from: what was found, and what is left unaccounted for."""

import math
from collections.abc import Sequence
from itertools import pairwise

from samesense.compare.alignment import Alignment, Finding
from samesense.compare.details import found_share
from samesense.compare.replacement import replacement_signals
from samesense.lexicon.confidence import FIRM, LIKELY, REMOTE
from samesense.results import KINDS
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

# Beyond this many words' worth, more missing content tells nothing new.
_PLENTY = 4
_CLOSELY_COVERED = 0.75


def signals_of(alignment: Alignment, findings: Sequence[Finding]) -> dict[str, float]:
    """Names that begin a_ or b_ describe one text. The others don't depend on the texts' order."""
    signals: dict[str, float] = dict.fromkeys(KINDS, 0)
    for finding in findings:
        signals[finding.kind] = max(finding.strength, signals[finding.kind])
    strongest = max(signals.values())
    claimed = {term for finding in findings for term in finding.a + finding.b}
    sides = [_side(alignment, own, other, claimed) for own, other in alignment.sides]
    for name in sides[0]:
        both = [side[name] for side in sides]
        signals |= {f"a_{name}": both[0], f"b_{name}": both[1]}
        signals |= {f"least_{name}": min(both), f"most_{name}": max(both)}
    loose = [m for m in alignment.substitutions if m.a[0].is_content and m.b[0].is_content]
    nouns = sum(
        (1 - m.relation.trust * (m.relation.name == "similar"))
        for m in loose
        if "v" not in (alignment.a.part_of_speech(m.a[0]), alignment.b.part_of_speech(m.b[0]))
    )
    relations = {match.relation.name for match in alignment.matches}
    settled = bool(alignment.cancelled or relations & {"same value", "acronym", "alias"})
    one_question = alignment.a.is_question != alignment.b.is_question
    # A difference tells most when everything else agrees.
    otherwise_alike = math.exp(-signals["most_unexplained"])
    return (
        signals
        | replacement_signals(alignment)
        | {
            "exact": float(any(finding.exact for finding in findings)),
            "firm": float(strongest >= FIRM),
            "strongest": strongest,
            "sole_finding": strongest * otherwise_alike,
            "nothing_amiss": (strongest == 0) * math.exp(-2 * signals["most_missing"]),
            "sole_substitution": (len(loose) == 1) * nouns * math.exp(-signals["most_alone"]),
            "substituted_nouns": min(nouns, _PLENTY),
            "substitutions": min(len(loose), _PLENTY),
            "surplus": signals["most_alone"] - signals["least_alone"],
            # One text is the other and more.
            "addition": signals["most_covered"] ** 4 * (1 - signals["least_covered"]),
            # Spellings of a value, acronyms and cancelled negations, which mislead a model.
            "settled": (strongest == 0) * float(settled) * math.exp(-signals["most_missing"]),
            "ambiguous": float("ambiguous value" in relations),
            "cancelled": float(bool(alignment.cancelled)),
            "reordering": (reordering := _reordering(alignment)),
            # Words that move in a long text are more often swapped than rephrased.
            "long_reordering": reordering * signals["least_size"],
            "loose": max(0, _CLOSELY_COVERED - signals["least_covered"]),
            "added_item": signals["most_items"] * math.exp(-2 * signals["least_missing"]),
            "one_question": float(one_question),
            "only_questioned": one_question * math.exp(-2 * signals["most_missing"]),
        }
    )


def _side(
    alignment: Alignment, own: Sentence, other: Sentence, claimed: set[Term]
) -> dict[str, float]:
    shares = [(t, weight, found_share(alignment, t, other)) for t, weight in own.weighted]
    found = sum([weight * share for _, weight, share in shares])
    total = sum([weight for _, weight, _ in shares])
    lacking = [(term, weight * (1 - share)) for term, weight, share in shares if share != 1]
    alone = [(term, amount) for term, amount in lacking if not alignment.match_of(term)]
    particular = (
        amount
        for term, amount in lacking
        if term not in claimed
        and (term.value or (term.text[0].isupper() and own.name_evidence(term) >= LIKELY))
    )
    operators = (amount for term, amount in alone if term.kind != CONTENT and not term.value)
    return {
        "covered": found / total if total else float(not other.weighted),
        "size": math.log1p(total),
        "missing": min(total - found, _PLENTY),
        "alone": min(sum(amount for _, amount in alone), _PLENTY),
        "unexplained": min(sum(a for term, a in lacking if term not in claimed), _PLENTY),
        "particulars": min(sum(particular), 2),
        "items": float(any(_is_added_item(alignment, own, term) for term, n in alone if n == 1)),
        "operators": min(sum(operators), 1),
    }


def _is_added_item(alignment: Alignment, sentence: Sentence, term: Term) -> bool:
    """One more item ("the logs and the backups"), or a new head noun ("sofa cleaner")."""
    leftwards = sentence.leftwards(term, skipping=("determiner", "possessive"))
    before = next((each for each in leftwards if not each.value or alignment.match_of(each)), None)
    if before is None or before.kind == "coordinator":
        return before is not None and not alignment.match_of(before)
    compound = before.index == term.index - 1 and before.kind == term.kind == CONTENT
    return (
        compound
        and alignment.agrees(before)
        and sentence.part_of_speech(before) == "n"
        and term.lexeme.usage["n"] > REMOTE
        and not any(later.is_content for later in sentence.terms[term.index + 1 :][:1])
    )


def _reordering(alignment: Alignment) -> float:
    """How often, up to four times, the shared words jump backwards in the other text."""
    places = [m.b[0].index for m in alignment.matches if m.agrees and m.a[0].is_content]
    jumps = sum(later < earlier for earlier, later in pairwise(places))
    return min(jumps, _PLENTY) / _PLENTY
