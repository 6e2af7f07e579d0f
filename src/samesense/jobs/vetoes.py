"""Differences so plain that no model need be asked whether two texts are the same."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.relations import relation_between
from samesense.lexicon.spelling import name_skeleton, transliterated, unaccented
from samesense.lexicon.word_lists import grammar
from samesense.text.values import Agreement, Value, find_values

_WORD = re.compile(r"[^\W_]+")
# A sentence's first word counts only before another such word, as in "Mark Brown".
_CAPITALISED = re.compile(r"(?<=[^.?!:] )[A-Z][^\W\d_]+|\b[A-Z][^\W\d_]+(?= [A-Z][a-z])")
_CACHED_TEXTS = 1 << 16
# A template's slots hold no more words than this.
_SLOT_WORDS = 4


@lru_cache(_CACHED_TEXTS)
def values_of(text: str) -> tuple[Value, ...]:
    return tuple(find_values(text))


def values_clash(a: str, b: str) -> bool:
    """Whether each text has a number, time or code that the other lacks, and the two disagree."""
    if not ((in_a := values_of(a)) and (in_b := values_of(b))):
        return False
    pairs = product(_lacking(in_a, in_b), _lacking(in_b, in_a))
    return any(x.compare(y) == Agreement.DIFFERENT for x, y in pairs)


def _lacking(own: Sequence[Value], other: Sequence[Value]) -> list[Value]:
    firm = (value for value in own if not value.soft)
    return [x for x in firm if all(x.compare(y) < Agreement.COMPATIBLE for y in other)]


def slots_clash(a: str, b: str) -> bool:
    """Whether two texts have different names, or one frame with unrelated words in its slots.

    The model has the better judgement of this, so it is only for texts with too many look-alikes
    for the model to read.
    """
    (words_a, names_a), (words_b, names_b) = _words(a), _words(b)
    only_a, only_b = words_a - words_b, words_b - words_a
    if _any_unaccounted(names_a & only_a, only_b, b) and _any_unaccounted(
        names_b & only_b, only_a, a
    ):
        return True
    in_a, in_b = a.split(), b.split()
    if len(in_a) != len(in_b) or sum(map(str.__ne__, in_a, in_b)) > _SLOT_WORDS:
        return False
    return _any_unaccounted(only_a, only_b, b) and _any_unaccounted(only_b, only_a, a)


@lru_cache(_CACHED_TEXTS // 4)
def _words(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The content words outside values, and those of them that are names."""
    for value in reversed(values_of(text)):
        text = f"{text[: value.start]} 0 {text[value.end :]}"
    words = frozenset(w for w in _WORD.findall(unaccented(text)) if w.isalpha())
    words -= grammar().keys() & words
    # In a headline's capitals, only the dictionary can tell a name.
    is_headline = not any(word in words for word in _WORD.findall(text))
    capitalised = set() if is_headline else set(map(unaccented, _CAPITALISED.findall(text)))
    names = (w for w in words if w in capitalised or lexeme(w).is_proper or not lexeme(w).is_known)
    return words, frozenset(names)


def _any_unaccounted(words: frozenset[str], others: frozenset[str], other_text: str) -> bool:
    return any(
        not any(_may_stand_for(word, other) for other in others) and not _is_in(word, other_text)
        for word in words
    )


def _is_in(word: str, text: str) -> bool:
    """Whether a word is a compound or an acronym of the text's words."""
    parts = _WORD.findall(text.casefold())
    if any(word == first + second for first, second in pairwise(parts)):
        return True
    return word in "".join(part[0] for part in parts if part not in grammar())


@lru_cache(_CACHED_TEXTS)
def _may_stand_for(x: str, y: str) -> bool:
    if _skeleton(x) == _skeleton(y) or (min(len(x), len(y)) > 2 and (x in y or y in x)):
        return True
    relation = relation_between(x, y)
    return relation is not None and relation.name not in ("contrast", "opposite")


@lru_cache(_CACHED_TEXTS)
def _skeleton(word: str) -> str:
    return re.sub("(?<=[aou])e", "", name_skeleton(transliterated(word)))
