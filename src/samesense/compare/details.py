"""Content on one side only: the papers' out-of-context words."""

from collections.abc import Iterator

from samesense.compare.alignment import Alignment, Finding
from samesense.lexicon.confidence import EVEN, PROBABLE
from samesense.results import DETAIL
from samesense.text.analysis import OPERATOR_WEIGHT, Sentence
from samesense.text.terms import MARK, Term
from samesense.text.values import Agreement

# The share that is found of a term whose copy in the other text has another counterpart.
_REPEATED = 0.8


def found_share(alignment: Alignment, term: Term, other: Sentence) -> float:
    """From 0 to 1: how much of a term's meaning the other sentence has."""
    if term in alignment.cancelled:
        return 1
    match = alignment.match_of(term)
    if match is None:
        if term.value is None:
            return _REPEATED * (term.key in other.keys)
        return _REPEATED * any(_repeats(term, each) for each in other.terms)
    if match.agrees:
        return match.relation.trust
    if match.relation.name in ("opposite", "contrast", "different value"):
        return 0
    return max(match.relation.trust, PROBABLE * match.similarity)


def _repeats(term: Term, other: Term) -> bool:
    if term.value and other.value:
        return term.value.compare(other.value) >= Agreement.COMPATIBLE
    return term.key == other.key


def covered(alignment: Alignment, own: Sentence, other: Sentence) -> tuple[float, float]:
    """How much of a sentence's content the other has, and how much content there is."""
    found = sum([weight * found_share(alignment, term, other) for term, weight in own.weighted])
    return found, sum([weight for _, weight in own.weighted])


def find_details(alignment: Alignment, claimed: set[Term], *, loose: bool) -> Iterator[Finding]:
    """One finding a side. With `loose`, words with only a doubtful counterpart count too."""
    for own, other in alignment.sides:
        runs: list[list[Term]] = []
        for term, weight in own.weighted:
            if weight < OPERATOR_WEIGHT or term in claimed:
                continue
            has_counterpart = alignment.match_of(term) and not loose
            if has_counterpart or found_share(alignment, term, other) >= EVEN:
                continue
            gap = own.terms[runs[-1][-1].index + 1 : term.index] if runs else []
            if runs and not any(
                t.kind == MARK or t in claimed or (t.is_content and alignment.match_of(t))
                for t in gap
            ):
                runs[-1] += [*gap, term]
            else:
                runs.append([term])
        if runs:
            yield alignment.finding(DETAIL, own, [term for run in runs for term in run], (), 0)
