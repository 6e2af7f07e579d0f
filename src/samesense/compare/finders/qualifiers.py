"""Small words on one side that change what a shared word claims: "former", "over", "might"."""

from collections.abc import Iterator

from samesense.compare.alignment import Alignment, Finding
from samesense.lexicon.confidence import DOUBTFUL, LIKELY, PLAUSIBLE, PROBABLE
from samesense.results import DETAIL
from samesense.text.analysis import OPERATOR_WEIGHT, Sentence
from samesense.text.terms import CONTENT, Term

# Reports often add or drop "at least" before a toll without meaning anything by it.
_BOUNDS = dict.fromkeys(["over", "under", "at most", "above", "below"], LIKELY) | {
    "at least": DOUBTFUL
}
_EXCLUDING = ("except", "instead of")
_HEDGES = ("may", "might")


def find_qualifiers(alignment: Alignment) -> Iterator[Finding]:
    """These are details, not conflicts, but never trivial ones."""
    for own, other in alignment.sides:
        # A word left over on the other side may be saying the same thing.
        if any(other.weight(t) >= OPERATOR_WEIGHT for t in alignment.unmatched(other)):
            continue
        for term in alignment.unmatched(own):
            if term in alignment.cancelled or term.kind == "determiner":
                continue
            if strength := _strength(alignment, own, other, term):
                yield alignment.finding(DETAIL, own, [term], [], strength)


def _strength(alignment: Alignment, own: Sentence, other: Sentence, term: Term) -> float:
    before = own.at(term.index - 1)
    if before and alignment.agrees(before):
        named = before.value or not before.text.islower()
        if named and before.is_content and term.lexeme.is_in("variant") and term.text != "plus":
            return LIKELY
        if (before.word, term.word) == ("every", "other"):
            return LIKELY
    after = next((t for t in own.terms[term.index + 1 : term.index + 4] if t.is_content), None)
    if not after:
        return 0
    if term.key == "per" and before and before.value and not alignment.match_of(after):
        return LIKELY * alignment.agrees(before)
    if term.value and before and before.key == "and" and not alignment.match_of(before):
        return 0 if alignment.match_of(after) else LIKELY  # "two women and two girls"
    if not alignment.agrees(after):
        return 0
    if term.key in _BOUNDS and after.value and after.index == term.index + 1:
        return _BOUNDS[term.key]
    if term.key in _EXCLUDING:
        # Another word may do the excluding: "prefer tea to coffee", "all but Tom".
        lead = next(other.leftwards(alignment.partners(after)[0], skipping=("determiner",)), None)
        return 0 if lead and lead.key != "and" and not alignment.agrees(lead) else LIKELY
    if term.key in _HEDGES and not own.is_question:
        hedged = any(t.kind == "modal" or t.lexeme.is_in("qualifying") for t in other.terms)
        return 0 if hedged else PROBABLE
    if term.key in ("almost", "only") and not after.value:
        return PLAUSIBLE
    return LIKELY if term.kind == CONTENT and term.lexeme.is_in("qualifying") else 0
