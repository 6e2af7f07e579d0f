"""What will happen against what has, and what used to be so against what is."""

from collections.abc import Iterator
from itertools import pairwise

from samesense.compare.alignment import Alignment, Finding
from samesense.lexicon.confidence import LIKELY
from samesense.results import DETAIL
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, Term

_PAST_HELPERS = frozenset(["was", "were", "has", "have", "'ve", "had", "did", "been"])
_PRESENT_HELPERS = frozenset(["am", "'m", "is", "are", "'re", "do", "does"])
_UNREAL = ("should", "could", "would")
_REACH = 3


def find_changed_tenses(alignment: Alignment) -> Iterator[Finding]:
    for own, other in alignment.sides:
        for marker in own.terms:
            if alignment.agrees(marker):
                continue
            ahead = _looks_ahead(own, marker)
            if not (ahead or _looks_back(own, marker)):
                continue
            if not (verb := _shared_word_after(alignment, own, marker)):
                continue
            partner = alignment.partners(verb)[0]
            there = (
                _in_the_past(other, partner, own.is_passive(verb))
                if ahead
                else _in_the_present(other, partner)
            )
            if there:
                here = own.terms[marker.index : verb.index + 1]
                yield alignment.finding("time", own, here, there, LIKELY)


def find_unfinished(alignment: Alignment) -> Iterator[Finding]:
    """What is being done, or only should have been, against what has been."""
    for own, other in alignment.sides:
        for first, second in pairwise(own.terms):
            under_way = first.word in ("is", "are") and second.word == "being"
            undone = first.word in _UNREAL and second.word in ("have", "'ve")
            if not (under_way or undone) or (undone and alignment.match_of(first)):
                continue
            verb = _shared_word_after(alignment, own, second)
            if not verb or (undone and _is_hedged(other)):
                continue
            # "Could have a look" has no participle.
            is_participle = verb.word.endswith("ed") or len(verb.lexeme.bases) > 1
            past = _in_the_past(other, alignment.partners(verb)[0], own.is_passive(verb))
            if is_participle and past and all(term.word != "being" for term in past):
                here = own.terms[first.index : verb.index + 1]
                yield alignment.finding("time" if under_way else DETAIL, own, here, past, LIKELY)


def find_ago_against_in(alignment: Alignment) -> Iterator[Finding]:
    """Two days ago, and in two days, are one length of time."""
    for own, other in alignment.sides:
        for term in own.terms:
            if term.value and term.word.endswith(" ago") and not alignment.agrees(term):
                for partner in alignment.partners(term):
                    lead = other.at(partner.index - 1)
                    if lead and lead.word in ("in", "within", "for"):
                        yield alignment.finding("time", own, [term], [lead, partner], LIKELY)


def _shared_word_after(alignment: Alignment, sentence: Sentence, marker: Term) -> Term | None:
    """The next content word, if it is near and the other text has it too."""
    following = sentence.terms[marker.index + 1 : marker.index + 1 + _REACH]
    word = next((term for term in following if term.is_content), None)
    return word if word and alignment.agrees(word) else None


def _before(sentence: Sentence, word: Term) -> list[Term]:
    return sentence.terms[max(0, word.index - _REACH) : word.index]


def _helpers(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.kind in ("auxiliary", "modal") or term.key == "to"]


def _is_hedged(sentence: Sentence) -> bool:
    return any(
        t.kind in ("modal", "negator") or t.lexeme.is_in("qualifying") for t in sentence.terms
    )


def _looks_ahead(sentence: Sentence, term: Term) -> bool:
    after = sentence.at(term.index + 1)
    if after and after.key == "to":
        return term.word == "about" or (term.kind == CONTENT and term.lexeme.is_in("intending"))
    return term.key == "will"


def _looks_back(sentence: Sentence, term: Term) -> bool:
    """Whether it says that something is so no more."""
    if term.word not in ("used", "once", "formerly", "previously"):
        return False
    after = sentence.at(term.index + 1)
    before = {each.word for each in sentence.terms[max(0, term.index - 2) : term.index]}
    if after is None or before & _PRESENT_HELPERS:
        return False
    if term.word == "used":
        # One who is used to it has a habit, and a tool that is used to cut has a purpose.
        is_helped = before & {"was", "were", "be", "been", "being", "get", "got", "getting"}
        return after.key == "to" and not is_helped
    if term.word == "once":
        # Not "once a day", nor "once installed, it runs".
        has_subject = term.index > 0 and sentence.terms[term.index - 1].kind != MARK
        return bool(before & {"was", "were"}) or (has_subject and after.word.endswith("ed"))
    return True


def _in_the_present(sentence: Sentence, word: Term) -> list[Term]:
    """A verb, or what something is said to be, with its helpers if it is in the present."""
    before = _before(sentence, word)
    helpers = _helpers(before)
    if any(term.kind == "negator" for term in before):
        return []  # What used to be so is so "no longer".
    if helpers:
        is_present = helpers[0].word in _PRESENT_HELPERS
        return sentence.terms[helpers[0].index : word.index + 1] if is_present else []
    is_plain = word.word in word.lexeme.bases and not word.lexeme.is_in("unchanging")
    is_finite = word.word.endswith("s") or (is_plain and len(word.lexeme.bases) == 1)
    return [word] if is_finite and sentence.part_of_speech(word) == "v" else []


def _in_the_past(sentence: Sentence, verb: Term, may_be_participle: bool) -> list[Term]:
    """The verb with its helpers if they put it in the past, else nothing."""
    helpers = _helpers(_before(sentence, verb))
    if any(term.kind == "modal" or term.key == "to" for term in helpers):
        return []
    if past := [term for term in helpers if term.word in _PAST_HELPERS]:
        return sentence.terms[past[0].index : verb.index + 1]
    is_past = len(verb.lexeme.bases) > 1 and not verb.word.endswith(("s", "ing"))
    is_past = verb.word.endswith("ed") or (is_past and sentence.part_of_speech(verb) == "v")
    return [verb] if is_past and not helpers and not may_be_participle else []
