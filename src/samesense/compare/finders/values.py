"""Quantities, times and codes that are unequal, or equal but tied to different things."""

from collections.abc import Container, Iterator
from itertools import pairwise

from samesense.compare.alignment import IN_PLACE, Alignment, Finding
from samesense.lexicon.confidence import DOUBTFUL, EVEN, FIRM, LIKELY
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term
from samesense.text.values import Agreement, Code, Quantity, Value

_NOUN_REACH = 3


def find_value_conflicts(alignment: Alignment) -> Iterator[Finding]:
    yield from _unequal(alignment)
    yield from _reassigned(alignment)
    yield from _relabelled(alignment)
    for own, other in alignment.sides:
        yield from _against_one(alignment, own, other)


def _unequal(alignment: Alignment) -> Iterator[Finding]:
    for match in alignment.matches:
        x, y = match.a[0].value, match.b[0].value
        if not (x and y):
            continue
        if match.relation.name == "related" and not (x.soft and y.soft):
            # Tomorrow may be Friday, but the text doesn't say so.
            yield Finding(_kind(x, y), match.a, match.b, FIRM * alignment.placing(match))
        if match.relation.name != "different value":
            continue
        if _only_moved(x, y, alignment):
            continue
        # "The blue one" and "at first" are values only by their looks.
        doubtful = x.soft != y.soft and alignment.placing(match) < IN_PLACE
        both_bare = x.is_bare_number and y.is_bare_number
        if isinstance(x, Quantity) and isinstance(y, Quantity) and not both_bare:
            doubtful |= x.dimension != y.dimension and alignment.placing(match) < IN_PLACE
            doubtful |= (x.soft or y.soft) and x.dimension != y.dimension
        exact = not (doubtful or x.soft or y.soft)
        yield Finding(_kind(x, y), match.a, match.b, DOUBTFUL if doubtful else 1, exact)


def _only_moved(x: Value, y: Value, alignment: Alignment) -> bool:
    """Whether each value is elsewhere in the other text. From 2, 2, 1 to 2, 1, 1 is a change."""
    x_in_a, x_in_b = _mentions(x, alignment.a), _mentions(x, alignment.b)
    y_in_a, y_in_b = _mentions(y, alignment.a), _mentions(y, alignment.b)
    return bool(x_in_b and y_in_a) and not (x_in_a > x_in_b and y_in_b > y_in_a)


def _mentions(value: Value, sentence: Sentence) -> int:
    return sum(value.compare(t.value) == Agreement.EQUAL for t in sentence.terms if t.value)


def _kind(x: Value, y: Value) -> str:
    if isinstance(x, Code) or isinstance(y, Code):
        return "name"
    timed = [value.kind == "time" for value in (x, y)]
    bare_years = x.is_bare_number and y.is_bare_number and not all(timed)
    return "time" if any(timed) and not bare_years else "quantity"


def _counted(sentence: Sentence, number: Term) -> list[Term]:
    """The words that a number counts: "red shirts", in "3 red shirts and a tie"."""
    words: list[Term] = []
    for term in sentence.terms[number.index + 1 : number.index + 1 + _NOUN_REACH]:
        if term.kind == CONTENT and sentence.part_of_speech(term) != "v":
            words.append(term)
        elif words or term.key != "of":
            break
    return words


def _counter(sentence: Sentence, word: Term) -> Term | None:
    before = sentence.terms[max(0, word.index - _NOUN_REACH) : word.index]
    return next((t for t in reversed(before) if t.value and word in _counted(sentence, t)), None)


def _reassigned(alignment: Alignment) -> Iterator[Finding]:
    """The same numbers, counting other things: 3 shirts and 2 ties, or 2 shirts and 3 ties."""
    for x in alignment.a.terms:
        if not (isinstance(x.value, Quantity) and alignment.agrees(x)):
            continue
        words = [word for word in _counted(alignment.a, x) if alignment.agrees(word)]
        if not words or _is_label(alignment, x):
            continue
        counterpart = alignment.partners(words[0])[0]
        y = _counter(alignment.b, counterpart)
        if y and y.value and x.value.compare(y.value) == Agreement.DIFFERENT:
            yield Finding("quantity", (x, words[0]), (y, counterpart), 1)


def _is_label(alignment: Alignment, number: Term) -> bool:
    """Whether a number follows one noun in both texts, and so names something: "port 80"."""
    x = alignment.a.at(number.index - 1)
    y = alignment.b.at(alignment.partners(number)[0].index - 1)
    return bool(x and y and x.word == y.word and x.kind == CONTENT and x.lexeme.usage["n"] > EVEN)


def _relabelled(alignment: Alignment) -> Iterator[Finding]:
    """The same numbers, naming other things: row 1, bay 2, shelf 3, or row 2, bay 3, shelf 1."""
    in_a, in_b = _labels(alignment, alignment.a), _labels(alignment, alignment.b)
    pairs = [(x, in_b[noun]) for noun, x in in_a.items() if noun in in_b]
    changed = [
        (x, y)
        for x, y in pairs
        if x.value and y.value and x.value.compare(y.value) == Agreement.DIFFERENT
    ]
    # One alone may be a reordered list: "ports 80 and 443".
    if len(changed) > 1:
        here, there = zip(*changed, strict=True)
        yield Finding("quantity", here, tuple(sorted(there, key=lambda term: term.index)), 1, True)


def _labels(alignment: Alignment, sentence: Sentence) -> dict[str, Term]:
    """The number after each noun that has just one, if the other text has that number too."""
    found: dict[str, list[Term]] = {}
    for noun, number in pairwise(sentence.terms):
        value = number.value
        if not (value and value.is_bare_number and not value.soft and noun.kind == CONTENT):
            continue
        if noun.lexeme.usage["n"] > EVEN and not noun.word.endswith("s"):
            found.setdefault(noun.word, []).append(number)
    return {
        noun: number
        for noun, (number, *others) in found.items()
        if not others
        and alignment.agrees(number)
        and not _counts_something(sentence, number, found)
    }


def _counts_something(sentence: Sentence, number: Term, labels: Container[str]) -> bool:
    return any(word.word not in labels for word in _counted(sentence, number)[:1])


def _against_one(alignment: Alignment, own: Sentence, other: Sentence) -> Iterator[Finding]:
    """Three tablets against a tablet."""
    for number in alignment.unmatched(own):
        value = number.value
        if not value or not value.is_bare_number or value.soft or (value.figure or 0) < 2:
            continue
        for word in _counted(own, number):
            for partner in alignment.partners(word) if word.word.endswith("s") else ():
                before = other.terms[max(0, partner.index - 2) : partner.index]
                if article := next((t for t in before if t.key == "a"), None):
                    there = other.terms[article.index : partner.index + 1]
                    here = own.terms[number.index : word.index + 1]
                    yield alignment.finding("quantity", own, here, there, LIKELY)
