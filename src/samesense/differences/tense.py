"""What will happen, or is only meant to, against what has."""

from collections.abc import Iterator

from samesense.differences.alignment import Alignment, Finding
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

_PAST_HELPERS = frozenset(["was", "were", "has", "have", "'ve", "had", "did", "been"])
_REACH = 3


def find_changed_tenses(alignment: Alignment) -> Iterator[Finding]:
    for own, other in alignment.sides:
        for marker in own.terms:
            if alignment.agrees(marker) or not _looks_ahead(own, marker):
                continue
            following = own.terms[marker.index + 1 : marker.index + 1 + _REACH]
            verb = next((term for term in following if term.is_content), None)
            if not (verb and alignment.agrees(verb)):
                continue
            if past := _in_the_past(other, alignment.partners(verb)[0], own.is_passive(verb)):
                here = own.terms[marker.index : verb.index + 1]
                yield alignment.finding("time", own, here, past, 0.8)


def _looks_ahead(sentence: Sentence, term: Term) -> bool:
    after = sentence.at(term.index + 1)
    if term.kind == CONTENT and after and after.key == "to":
        return term.lexeme.is_in("intending")
    return term.key == "will"


def _in_the_past(sentence: Sentence, verb: Term, may_be_participle: bool) -> list[Term]:
    """The verb with its helpers if they put it in the past, else nothing."""
    before = sentence.terms[max(0, verb.index - _REACH) : verb.index]
    helpers = [term for term in before if term.kind in ("auxiliary", "modal") or term.key == "to"]
    if any(term.kind == "modal" or term.key == "to" for term in helpers):
        return []
    if past := [term for term in helpers if term.word in _PAST_HELPERS]:
        return sentence.terms[past[0].index : verb.index + 1]
    return [verb] if not helpers and verb.word.endswith("ed") and not may_be_participle else []
