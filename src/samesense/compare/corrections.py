"""Whether what a text adds takes back what it said, as a second figure for one thing does."""

from collections.abc import Iterable

from samesense.compare.alignment import Alignment, Finding
from samesense.compare.evidence import Evidence
from samesense.lexicon.confidence import NOTABLE
from samesense.results import DETAIL
from samesense.text.analysis import Sentence
from samesense.text.terms import MARK, Term

# Kinds in which two sentences may both hold: Ann likes tea, and so does Bo.
_ADDITIVE = ("name", "category", "time")
# So many words before a comma or a colon are only an opening, such as "Sorry," or "Correction:".
_OPENING = 3


def corrections(evidence: Evidence, side: int) -> list[Finding]:
    """The conflict of one side's extra sentence with the other, unless it speaks of something else.

    With two changes, as in "at 9 on Monday" and "at 10 on Sunday", one sets the other's scene.
    """
    alignment = evidence.alignment
    own = alignment.sides[side][0]
    found = [f for f in evidence.findings if f.kind != DETAIL and f.strength >= NOTABLE]
    if len(found) != 1:
        return []
    changed = (found[0].a, found[0].b)[side]
    if _has_own_subject(alignment, own, (t for t in _past_opening(own) if t not in changed)):
        return []
    if found[0].kind in _ADDITIVE and changed:
        is_subject = not any(t.is_content or t.kind == "pronoun" for t in own.leftwards(changed[0]))
        shares_a_value = any(m.agrees and m.a[0].value for m in alignment.matches)
        if is_subject or shares_a_value:
            return []
    return found


def _past_opening(sentence: Sentence) -> list[Term]:
    marks = (term.index for term in sentence.terms[: _OPENING + 1] if term.kind == MARK)
    start = next(marks, 0) if sentence.terms[0].kind != "preposition" else 0
    return sentence.terms[start:] if start < len(sentence.terms) - 1 else sentence.terms


def _has_own_subject(alignment: Alignment, own: Sentence, terms: Iterable[Term]) -> bool:
    return any(
        own.weight(term) == 1
        and not alignment.agrees(term)
        and (term.value or own.part_of_speech(term) in "na")
        for term in terms
    )
