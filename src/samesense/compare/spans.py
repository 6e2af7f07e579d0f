"""From terms to the stretches of text that a reader should be shown."""

from collections.abc import Iterable

from samesense.text.analysis import Sentence
from samesense.text.terms import Term


def stretches(sentence: Sentence, terms: Iterable[Term]) -> list[tuple[int, int]]:
    """The (start, end) of each run of neighbouring terms. "n't" brings its verb with it."""
    found: list[tuple[int, int]] = []
    last = -2
    for term in sorted(set(terms), key=lambda term: term.index):
        before = sentence.at(term.index - 1)
        if term.index == last + 1:
            found[-1] = (found[-1][0], term.end)
        elif term.word == "not" and before and before.end == term.start:
            found.append((before.start, term.end))
        else:
            found.append((term.start, term.end))
        last = term.index
    return found
