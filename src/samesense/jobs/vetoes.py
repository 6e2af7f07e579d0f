"""Differences so plain that no model need be asked whether two texts are the same.

One text `a` is set against many, so `b` is read only if something in `a` could clash with it.
"""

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
# "Cannot" and "can't" are no words of a template's slots.
_CONTRACTION = re.compile(r"\b(?:cannot|[a-z]+n't)\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_CACHED_TEXTS = 1 << 16
# A template's slots hold no more words than this.
_SLOT_WORDS = 4
# A value's neighbouring words are within this many characters.
_REACH = 32
# Texts with more pairs of values or names are left to the model, which takes them by sentences.
_MOST_COMPARISONS = 2_500
_LISTING = frozenset({"and", "or", "of", "x"})


@lru_cache(_CACHED_TEXTS)
def values_of(text: str) -> tuple[Value, ...]:
    return tuple(find_values(text))


def _has_firm_value(text: str) -> bool:
    return any(not value.soft for value in values_of(text))


def values_clash(a: str, b: str) -> bool:
    """Whether each text has a number, time or code that the other lacks, and the two disagree."""
    if not (_has_firm_value(a) and _has_firm_value(b)):
        return False
    in_a, in_b = values_of(a), values_of(b)
    if len(in_a) * len(in_b) > _MOST_COMPARISONS:
        return False
    pairs = product(_lacking(in_a, in_b), _lacking(in_b, in_a))
    return any(x.compare(y) == Agreement.DIFFERENT for x, y in pairs)


def _lacking(own: Sequence[Value], other: Sequence[Value]) -> list[Value]:
    firm = (value for value in own if not value.soft)
    return [x for x in firm if all(x.compare(y) < Agreement.COMPATIBLE for y in other)]


def slots_clash(a: str, b: str) -> bool:
    """Whether unequal values stand between the same two words, as in "room 7 on", "room 8 on".

    A template with several small numbers has many rows that hold the same ones in other places.
    """
    if not (in_a := _slots(a)):
        return False
    in_b = _slots(b)
    return any(in_a[s].compare(in_b[s]) == Agreement.DIFFERENT for s in in_a.keys() & in_b.keys())


@lru_cache(_CACHED_TEXTS // 4)
def _slots(text: str) -> dict[tuple[str, str], Value]:
    """The values that alone have their neighbours, but for those of a list, which may move."""
    values = [value for value in values_of(text) if not value.soft]
    held: dict[tuple[str, str], list[Value]] = {}
    for value in values:
        before = _WORD.findall(text[max(0, value.start - _REACH) : value.start].casefold())[-1:]
        after = _WORD.findall(text[value.end : value.end + _REACH].casefold())[:1]
        if all(word.isalpha() and word not in _LISTING for word in before + after):
            held.setdefault(("".join(before), "".join(after)), []).append(value)
    return {slot: own[0] for slot, own in held.items() if len(own) == 1 and slot[0]}


def words_clash(a: str, b: str, *, in_crowd: bool) -> bool:
    """Whether two texts differ just in their names.

    In a crowd of look-alikes, too many for the model to read, it is enough that they have
    different names, or one frame with unrelated words in its slots.
    """
    one_frame = in_crowd and _have_one_frame(a, b)
    if not (one_frame or (_names(a) and _names(b))):
        return False
    words_a, words_b, names_a, names_b = _words(a), _words(b), _names(a), _names(b)
    only_a, only_b = words_a - words_b, words_b - words_a
    if one_frame:
        slots_a, slots_b = only_a, only_b
    elif in_crowd or (only_a <= names_a and only_b <= names_b):
        slots_a, slots_b = only_a & names_a, only_b & names_b
    else:
        return False
    return (
        0 < len(slots_a) * len(slots_b) <= _MOST_COMPARISONS
        and _any_unaccounted(slots_a, slots_b, b)
        and _any_unaccounted(slots_b, slots_a, a)
    )


def _have_one_frame(a: str, b: str) -> bool:
    in_a, in_b = a.split(), b.split()
    most = min(_SLOT_WORDS, len(in_a) // 2)
    return len(in_a) == len(in_b) and sum(map(str.__ne__, in_a, in_b)) <= most


def _written_words(text: str) -> list[str]:
    pieces, small = _WORD.findall(_CONTRACTION.sub("", text)), grammar()
    return [word for word in pieces if word.isalpha() and word.lower() not in small]


@lru_cache(_CACHED_TEXTS // 4)
def _words(text: str) -> frozenset[str]:
    """The content words, but for those of values."""
    in_values = _WORD.findall(" ".join(text[v.start : v.end] for v in values_of(text)))
    return frozenset(map(unaccented, _written_words(text))).difference(map(unaccented, in_values))


@lru_cache(_CACHED_TEXTS // 4)
def _names(text: str) -> frozenset[str]:
    """The words that are written as names."""
    written = _written_words(text)
    # Of a first word, or of a headline's, only the dictionary can tell.
    is_headline = not any(map(str.islower, written))
    unsure = {unaccented(w) for w in (written if is_headline else written[:1]) if not w.islower()}
    sure = [word for word in unsure if lexeme(word).is_proper or not lexeme(word).is_known]
    return frozenset(sure if is_headline else [*sure, *map(unaccented, _CAPITALISED.findall(text))])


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
