"""Telling the terms that count as they are written, such as "+" and the "A" of "plan A", from
punctuation and grammar."""

import unicodedata

from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

_PUNCTUATION = frozenset(".,;:?'\"`…«»‹›•·¿¡。，、")
_DASHES = frozenset("-–—")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_OPERATORS = frozenset("=≠<>≤≥+*^×÷")
_AFTER_ARTICLE = (CONTENT, "value", "quantifier", "filler", "mark")
_BESIDE_PRONOUN = ("auxiliary", "modal", "negator", "filler", "quantifier", "coordinator")


def is_symbol(sentence: Sentence, term: Term) -> bool:
    """Whether it is an operator, a sign or a picture, rather than a word or punctuation."""
    first = term.text[0]
    if first.isalnum() or term.value or first in _PUNCTUATION:
        return False
    before, after = sentence.at(term.index - 1), sentence.at(term.index + 1)
    follows = before is not None and before.end == term.start
    leads = after is not None and after.start == term.end and after.text[0].isalnum()
    if first in _DASHES:
        return _is_minus(sentence, before, after, follows=follows, leads=leads and first == "-")
    if first in "()[]{}":
        # A lone one is a face, as in ":(". In a formula, they say what comes first.
        text = sentence.text
        paired = all(text.count(left) == text.count(right) for left, right in _BRACKETS.items())
        numbers_an_item = first == ")" and follows and before is not None and bool(before.value)
        return not ((paired or numbers_an_item) and _OPERATORS.isdisjoint(text))
    if term.text == "!":
        return leads and not (follows and before and before.text[-1].isalnum())
    if term.text == "#":
        return not (after and after.value)
    if term.text == "_":
        return not (follows and leads)
    return not unicodedata.category(first).startswith("M")


def _is_minus(
    sentence: Sentence, before: Term | None, after: Term | None, *, follows: bool, leads: bool
) -> bool:
    def is_operand(term: Term | None) -> bool:
        return term is not None and bool(term.value or is_letter(sentence, term))

    if follows and before:
        return not leads and (is_operand(before) or before.text.isupper() or after is None)
    # After a label, as in "Price - 5", it is a dash.
    return leads or (
        is_operand(after) and (before is None or before.kind != CONTENT or is_operand(before))
    )


def is_letter(sentence: Sentence, term: Term) -> bool:
    """Whether it is one letter that names something, rather than "a", "I" or the "s" of "it's"."""
    if len(term.text) != 1 or not term.text.isalpha() or len(term.word) != 1:
        return False
    before, after = sentence.at(term.index - 1), sentence.at(term.index + 1)
    if term.kind == CONTENT or (term.text.isupper() and term.word not in "ai"):
        return True
    if term.text == "A":
        opens = before is None or before.text in '.?!:"('
        return not (opens and after and after.kind in _AFTER_ARTICLE)
    if term.text == "I":
        if after is None or (
            before and before.is_content and before.index and before.text.istitle()
        ):
            return not (after and after.kind in _BESIDE_PRONOUN[:2])
        helped = before is not None and before.kind in _BESIDE_PRONOUN
        acts = after.kind in _BESIDE_PRONOUN or after.word.endswith("ly") or after.lexeme.usage["v"]
        return not (helped or acts)
    # "Vitamin a" and "type i" are in the dictionary.
    named = before is not None and before.is_content and sentence.part_of_speech(before) == "n"
    return (
        named
        and before is not None
        and term.word in before.lexeme.continuations
        and before.lexeme.usage["v"] == 0
    )
