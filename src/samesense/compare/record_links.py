"""Pairing the tokens of two records, and saying how alike each pair is."""

import math
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from samesense.lexicon.record_words import are_synonyms, is_given_name, is_ordinary, other_names
from samesense.lexicon.spelling import name_skeleton
from samesense.text.fields import Token

Tokens = Sequence[Token]

#: Measures in different systems agree this closely, as 12 oz and 340 g do.
_ROUNDING = 0.015
_IMPERIAL = re.compile(r'[\d -](?:lb|oz|fl|in|f[eot]|"|ou|po|ga|pi|y)')
#: Past this many leftover tokens, each is matched only by its equal, which bounds a pair's time.
MOST_LOOSE = 40


class Likeness(IntEnum):
    NONE = 0
    SIMILAR = 1  # Rohan and Mohan: a slip, or someone else
    RESPELT = 2  # Ahmed and Ahmad, or Amina and Amira
    SHORTENED = 3  # J and John, Bob and Robert, KX-TS108 and KX-TS108W
    SLIP = 4  # Micheal and Michael
    EQUAL = 5


class Side(NamedTuple):
    """One record of a pair, and how well each of its tokens is matched in the other."""

    tokens: Tokens
    likeness: list[Likeness]
    #: The place of each token's counterpart, or -1.
    partner: list[int]

    def links(self) -> Iterator[tuple[Token, Likeness]]:
        return zip(self.tokens, self.likeness, strict=True)

    def left(self, below: Likeness = Likeness.SIMILAR) -> list[Token]:
        return [token for token, likeness in self.links() if likeness < below]


def linked(a: Tokens, b: Tokens) -> tuple[Side, Side]:
    sides = []
    for own, other in ((a, b), (b, a)):
        places = {token.text: place for place, token in enumerate(other)}
        # Of repeated tokens, the one in the same place is the counterpart.
        partner = [
            at if at < len(other) and other[at].text == token.text else places.get(token.text, -1)
            for at, token in enumerate(own)
        ]
        likeness = [Likeness.EQUAL if place >= 0 else Likeness.NONE for place in partner]
        sides.append(Side(own, likeness, partner))
    first, second = sides
    _link_runs(first, second)
    _link_runs(second, first)
    left_a, left_b = ([at for at, x in enumerate(side.likeness) if not x] for side in sides)
    # Where each has a flat or a weight of its own, neither is some other number.
    rivalled = {a[i].slot for i in left_a} & {b[j].slot for j in left_b} - {""}
    pairs = [
        (i, j)
        for i, j in product(left_a[:MOST_LOOSE], left_b[:MOST_LOOSE])
        if not rivalled or a[i].slot == b[j].slot or rivalled.isdisjoint((a[i].slot, b[j].slot))
    ]
    links = [(found, i, j) for i, j in pairs if (found := _likeness(a[i], b[j]))]
    for found, i, j in sorted(links, key=lambda link: -link[0]):
        if not (first.likeness[i] or second.likeness[j]):
            first.likeness[i], first.partner[i] = found, j
            second.likeness[j], second.partner[j] = found, i
    return first, second


def _link_runs(own: Side, other: Side) -> None:
    """Links a token to several (KXTS108W to KX TS108W, HP to Hewlett Packard), or to a part."""
    if min(own.likeness, default=Likeness.EQUAL) == Likeness.EQUAL:
        return
    texts = [token.text for token in other.tokens]
    joined, initials = "".join(texts), "".join(text[0] for text in texts)
    starts = [0, *accumulate(map(len, texts))]
    for at, token in enumerate(own.tokens):
        may_run = len(token.text) > 1 and token.kind in ("word", "code", "number")
        if own.likeness[at] == Likeness.EQUAL or not may_run:
            continue
        start, likeness = joined.find(token.text), Likeness.NONE
        end = start + len(token.text)
        if start >= 0:
            run = [p for p in range(len(texts)) if starts[p] < end and starts[p + 1] > start]
            if start in starts and end in starts:
                # 1 2 Mill Lane isn't 12 Mill Lane.
                likeness = Likeness.NONE if token.kind == "number" else Likeness.EQUAL
            elif token.kind != "word" and len(token.text) >= 4:
                cuts = (cut for cut in (start, end) if cut not in starts)
                if not any(joined[cut - 1 : cut + 1].isdigit() for cut in cuts):
                    likeness = Likeness.SHORTENED
        elif token.kind == "word" and (start := initials.find(token.text)) >= 0:
            run = list(range(start, start + len(token.text)))
            if all(other.tokens[p].kind == "word" and not other.likeness[p] for p in run):
                likeness = Likeness.SHORTENED
        if likeness > own.likeness[at]:
            own.likeness[at], own.partner[at] = likeness, run[0]
            for place in run:
                if likeness > other.likeness[place]:
                    other.likeness[place], other.partner[place] = likeness, at


def _likeness(x: Token, y: Token) -> Likeness:
    if len(x.text) > len(y.text):
        x, y = y, x
    if x.kind == y.kind == "word":
        if y.text in other_names(x.text):
            return Likeness.SHORTENED
        if x.text[0] == y.text[0] or x.text[-2:] == y.text[-2:]:
            return Likeness.NONE if x.slot and y.slot else _word_likeness(x.text, y.text)
        return Likeness.SIMILAR if are_synonyms(x.text, y.text) else Likeness.NONE
    if x.kind == "letter" and y.kind == "word" and y.text[0] == x.text:
        return Likeness.SLIP if y.slot in ("side", "size") else Likeness.SHORTENED
    if x.kind in ("word", "letter", "minor") or y.kind in ("word", "minor"):
        return Likeness.NONE
    if x.kind == y.kind == "code" and x.text.lstrip("0") == y.text.lstrip("0"):
        return Likeness.SHORTENED  # A spreadsheet has dropped the zeros.
    if x.kind != y.kind:
        # 92 and 92 in, 5.5 and 5.50, 65W and 65 W, 12 and box of 12.
        figures = {"number", "amount", "measure", "code"} >= {x.kind, y.kind}
        return Likeness.SHORTENED if figures and _figure(x) == _figure(y) else Likeness.NONE
    if x.kind == "measure" and x.slot == y.slot:
        is_converted = bool(_IMPERIAL.search(x.written)) != bool(_IMPERIAL.search(y.written))
        ratio = max(x.value, y.value) / (min(x.value, y.value) or math.inf)
        is_binary = x.slot == "data" and math.isclose(ratio, 1.024)  # 4 GB and 4096 MB
        close = is_binary or (is_converted and 1 <= ratio <= 1 + _ROUNDING)
        return Likeness.SLIP if close else Likeness.NONE
    if x.kind == "amount" and x.text == y.text.partition(" ")[0]:
        return Likeness.SLIP  # One leaves out the currency.
    if x.kind == "phone" and len(x.text) >= 7 and y.text.endswith(x.text):
        return Likeness.EQUAL
    if x.kind == "date" and sorted(x.text.split("-")) == sorted(y.text.split("-")):
        return Likeness.SHORTENED
    if x.kind == "email" and x.text.partition("@")[0] == y.text.partition("@")[0]:
        return Likeness.SIMILAR
    if x.kind in ("phone", "email", "date") and OSA.distance(x.text, y.text) == 1:
        return Likeness.SIMILAR
    return Likeness.NONE


@lru_cache(1 << 16)
def _figure(token: Token) -> float | str:
    found = re.fullmatch(r"\D*? ?(?<!\w)(\d+(?:\.\d+)?)\D*", token.written)
    return float(found[1]) if found else token.text


@lru_cache(1 << 18)
def _word_likeness(a: str, b: str) -> Likeness:
    """`a` is no longer than `b`."""
    distance = OSA.distance(a, b, score_cutoff=2)
    is_shortened = a[0] == b[0] and len(b) > len(a) + 1 and LCSseq.similarity(a, b) == len(a)
    if distance > 1 + (len(a) > 6) and not is_shortened:
        return Likeness.SIMILAR if are_synonyms(a, b) else Likeness.NONE
    if not (a.isascii() and b.isascii()):
        return Likeness.SIMILAR if len(a) > 3 else Likeness.NONE
    known = [is_given_name(word) or is_ordinary(word) for word in (a, b)]
    if b in (a + "s", a + "es"):
        return Likeness.SHORTENED  # Not a slip, since a glass isn't glasses.
    if is_shortened:
        # An abbreviation is the word's start or its consonants. Paul isn't short for Pauline.
        is_start, is_bare = b.startswith(a), not set(a[1:]) & set("aeiou")
        if is_given_name(a) or (known[0] and not is_start) or (len(a) == 2 and known[0]):
            return Likeness.NONE
        return Likeness.SHORTENED if is_bare or (is_start and not known[0]) else Likeness.SIMILAR
    if sorted(a) == sorted(b) and len(a) > 3 and a[0] == b[0] and distance == 1:
        # Of two real words, as Brian and brain are, neither is a slip. Lists have Micheal, though.
        return Likeness.SIMILAR if is_ordinary(a) and is_ordinary(b) else Likeness.SLIP
    if name_skeleton(a) == name_skeleton(b):
        return Likeness.SHORTENED
    if all(known) or len(a) < 4:
        return Likeness.NONE
    # The ends of a name are what tell Daniel from Daniela, and Jayden from Kayden.
    if distance > 1 or a[0] != b[0] or a[-1] != b[-1] or len(b) < 5:
        return Likeness.SIMILAR
    is_word = any(is_ordinary(word) and not is_given_name(word) for word in (a, b))
    return Likeness.SLIP if is_word and len(b) > 5 else Likeness.RESPELT
