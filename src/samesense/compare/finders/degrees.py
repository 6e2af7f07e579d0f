"""One quality to two degrees: "harder than" and "as hard as", "too hard to" and "hard to"."""

from collections.abc import Iterator

from samesense.compare.alignment import Alignment, Finding
from samesense.lexicon.confidence import LIKELY
from samesense.results import DETAIL
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

_CUES = frozenset(["than", "too", "one"])


def find_degrees(alignment: Alignment) -> Iterator[Finding]:
    for own, other in alignment.sides:
        if not any(term.word in _CUES for term in own.terms):
            continue
        # "Too small" is "not big enough", and "as good" may be "no better".
        if any(term.kind == "negator" for term in own.terms + other.terms):
            continue
        for term in own.terms:
            if term.kind == CONTENT and alignment.agrees(term):
                yield from _compared(alignment, own, term, alignment.partners(term)[0])


def _compared(alignment: Alignment, own: Sentence, term: Term, partner: Term) -> Iterator[Finding]:
    other = alignment.other_than(own)

    def here(*steps: int) -> str:
        return _words(own, term, steps)

    def there(*steps: int) -> str:
        return _words(other, partner, steps)

    if here(1) == "than" and there(-1, 1) == "as as":
        yield alignment.finding("quantity", own, [term], [partner], LIKELY)
    elif here(-1) == "too" and there(1) == "enough":
        too, enough = own.terms[term.index - 1], other.terms[partner.index + 1]
        yield alignment.finding("antonym", own, [too, term], [partner, enough], LIKELY)
    elif here(-1, 1) == "too to" and there(1) == "to" and there(-1) != "too":
        yield alignment.finding(DETAIL, own, [own.terms[term.index - 1]], [], LIKELY)
    elif here(-3, -2, -1) == "one of the" and there(-2, -1) == "be the":
        yield alignment.finding(DETAIL, own, own.terms[term.index - 3 :][:2], [], LIKELY)


def _words(sentence: Sentence, term: Term, steps: tuple[int, ...]) -> str:
    """The words at these distances from a term, with any form of "be" as that."""
    near = filter(None, (sentence.at(term.index + step) for step in steps))
    return " ".join(each.key if each.kind == "auxiliary" else each.word for each in near)
