"""Comparing two records token by token: what agrees, how rare it is, and what is left over.

A token may find its counterpart in any column, so a brand counts whether it has its own column or
is part of a description, and joined columns compare much as separate ones do.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from samesense.compare.record_links import MOST_LOOSE, Likeness, Side, Tokens, linked
from samesense.lexicon.record_words import (
    class_of,
    is_given_name,
    is_ordinary,
)
from samesense.lexicon.word_lists import category_groups, grammar
from samesense.text.fields import FieldType, Token

Rivals = tuple[Token, Token]


#: How much of a token's weight each likeness counts as agreeing.
_CREDIT = (0.0, 0.5, 0.7, 0.75, 0.9, 1.0)
#: A small table can't show what is rare, so it is read as if it had this many more rows,
_PRIOR_ROWS = 300
#: in which a token of each kind had this frequency.
_PRIOR_FREQUENCY = {"minor": 0.5, "letter": 0.1, "number": 0.02, "measure": 0.02, "amount": 0.02}
_ORDINARY_FREQUENCY, _OTHER_FREQUENCY = 0.02, 0.002
#: A code this long and this rare names one thing, if it has its own column or is a long number.
_SERIAL_LENGTH, _RARE = 5, 0.7
_LONG_NUMBER = re.compile(r"\d{7,}")
#: Records that agree but for so few words, one in another's place, are a family's members.
_FEW_WORDS = 2
#: A column that agrees in this share of the clear matches, as a brand does, must agree.
_RELIABLE = 0.9
#: With fewer clear matches than this, every column is taken to be so.
_LEAST_MATCHES = 30
#: So many tokens at the start of a record's first column of names say who or whose it is.
_OPENING = 3
#: And each token counts this much of the one before, in how well two openings agree.
_FADING = 0.6
_WORDS_SHOWN = 8
CONTACTS = ("phone", "email")
_VALUES = ("number", "measure", *CONTACTS, "date")


class Features(NamedTuple):
    """What the scorer reads of a pair. "Least" and "most" are of the two records."""

    # These speak for a match,
    rarest_agreed: float
    least_opening: float
    most_opening: float
    least_title: float
    most_title: float
    rarest_code: float
    part_of_code: float
    number_agrees: float
    measure_agrees: float
    phone_agrees: float
    email_agrees: float
    date_agrees: float
    amount_agrees: float
    # and these against.
    least_left: float
    rarest_replaced: float
    opening_replaced: float
    alternatives: float
    columns_differing: float
    conflict: float
    variant: float
    amount_gap: float
    number_omitted: float
    edition_omitted: float
    code_differs: float
    number_differs: float
    measure_differs: float
    phone_differs: float
    email_differs: float
    date_differs: float


class Comparison(NamedTuple):
    features: Features
    #: Each names two values that one thing can't both have.
    conflicts: list[str]
    sides: tuple[Side, Side]
    #: The columns that are filled in both, with nothing in common.
    differing: list[int]


class RecordComparer:
    """Compares the records of these tables, whose columns have these names and types."""

    def __init__(
        self, records: Sequence[Tokens], names: Sequence[str], types: Sequence[FieldType]
    ) -> None:
        self._names, self.types = names, types
        texts = [field for field, holds in enumerate(types) if holds in ("name", "sentence")] or [0]
        sizes = Counter(token.field for record in records for token in record)
        # The first column of names, and the first with more than a word, as a brand's hasn't.
        self.lead = texts[0]
        self._title = next((f for f in texts if sizes[f] > 1.5 * len(records)), self.lead)
        counts = Counter(text for record in records for text in {token.text for token in record})
        kinds = {token.text: token.kind for record in records for token in record}
        rows = len(records) + _PRIOR_ROWS
        # Fellegi and Sunter's weight of an agreement: minus the log of its chance, here up to 1.
        self._weights = {
            text: math.log(rows / (count + _PRIOR_ROWS * _prior(text, kinds[text])))
            / math.log(rows)
            for text, count in counts.items()
        }
        self._reliability = [_RELIABLE] * len(types)

    def learn_columns(self, matches: Iterable[tuple[Tokens, Tokens]]) -> None:
        """Estimates from clear matches how often each column agrees: a brand does, a genre less."""
        filled, agreed = Counter[int](), Counter[int]()
        for a, b in matches:
            shared = fields_of(a) & fields_of(b)
            filled.update(shared)
            agreed.update(shared.difference(self.compare(a, b).differing))
        for field, count in filled.items():
            if count >= _LEAST_MATCHES:
                self._reliability[field] = agreed[field] / (count + 1)

    def compare(self, a: Tokens, b: Tokens) -> Comparison:
        sides, shared = linked(a, b), fields_of(a) & fields_of(b)
        weighed = (self._weighed(side, shared) for side in sides)
        agreed, rarest, opening, title, unmatched, rarest_left = zip(*weighed, strict=True)
        matched = [(t, x) for side in sides for t, x in side.links() if x]
        differing = sorted(shared - {token.field for token, _ in matched})
        agreeing = {token.kind for token, likeness in matched if likeness > Likeness.SIMILAR}
        codes = [(self._weights[t.text], x) for t, x in matched if t.kind == "code"]
        left_a, left_b = ([t for t in side.left() if t.field in shared] for side in sides)
        kinds_a, kinds_b = {t.kind for t in left_a}, {t.kind for t in left_b}
        replaced = list(_replacements(*sides))
        conflicts = self._conflicts(sides, replaced, _near_codes(left_a, left_b), differing)
        rivals = kinds_a & kinds_b
        features = Features(
            # Where everything agrees, what is rare is the whole: "red cotton shirt" among shirts.
            rarest_agreed=min(rarest) if left_a or left_b else min(*agreed, 1),
            least_opening=min(opening),
            most_opening=max(opening),
            least_title=min(title),
            most_title=max(title),
            rarest_code=max((weight for weight, x in codes if x == Likeness.EQUAL), default=0),
            part_of_code=any(x == Likeness.SHORTENED for _, x in codes),
            **{f"{kind}_agrees": kind in agreeing for kind in (*_VALUES, "amount")},
            least_left=math.log1p(min(unmatched)),
            rarest_replaced=min(rarest_left),
            opening_replaced=all(map(self._opening_left, sides)),
            alternatives=bool(_groups(left_a) & _groups(left_b)),
            columns_differing=-sum(math.log(1 - self._reliability[field]) for field in differing),
            conflict=bool(conflicts),
            variant=self._is_variant(sides, replaced, agreeing),
            amount_gap=_amount_gap(a, b),
            number_omitted="number" in kinds_a ^ kinds_b,
            edition_omitted=any(token.slot == "edition" for token in left_a + left_b),
            **{f"{kind}_differs": kind in rivals for kind in ("code", *_VALUES)},
        )
        return Comparison(features, conflicts, sides, differing)

    def _weighed(self, side: Side, shared: set[int]) -> tuple[float, ...]:
        agreed = total = rarest = rarest_left = opening = opening_total = 0.0
        fading, title, title_total = 1.0, 0.0, 0.0
        for token, likeness in side.links():
            # A blank is no evidence, and prices differ between shops.
            if token.kind == "amount" or not (likeness or token.field in shared):
                continue
            weight = self._weights[token.text]
            credited = weight * _CREDIT[likeness]
            agreed, total, rarest = agreed + credited, total + weight, max(rarest, credited)
            if not likeness and token.kind == "word":
                rarest_left = max(rarest_left, weight)
            # A record opens with what it names.
            opening, opening_total = opening + credited * fading, opening_total + weight * fading
            fading *= _FADING
            if token.field == self._title:
                title, title_total = title + credited, title_total + weight
        shares = opening / (opening_total or 1), title / (title_total or 1)
        return agreed, rarest, *shares, total - agreed, rarest_left

    def _is_variant(
        self, sides: tuple[Side, Side], replaced: list[Rivals], agreeing: set[str]
    ) -> bool:
        """Whether they differ as a family's members do, with no code or email to say otherwise."""
        pairs = sides[0].links()
        if "email" in agreeing or any(x and _is_serial(t) and self._is_rare(t) for t, x in pairs):
            return False
        # A household or a building shares its phone.
        if "phone" in agreeing:
            return all(self._opening_left(side, Likeness.RESPELT) for side in sides)
        left = [[t for t in side.left() if t.field == self._title] for side in sides]
        return max(map(len, left)) <= _FEW_WORDS and (
            any(token.slot == "edition" for own in left for token in own)
            or any(x.kind == y.kind == "word" and x in left[0] for x, y in replaced)
        )

    def _opening_left(self, side: Side, below: Likeness = Likeness.SIMILAR) -> list[Token]:
        """The unmatched words among the first of the record's name."""
        own = [link for link in side.links() if link[0].field == self.lead]
        return [t for t, x in own[:_OPENING] if x < below and t.kind in ("word", "letter")]

    def identifiers(self, sides: Sequence[Side]) -> set[str]:
        """The kinds of the agreeing tokens that belong to one thing or household alone."""
        return {
            token.kind
            for side in sides
            for token, likeness in side.links()
            if likeness == Likeness.EQUAL
            and (
                token.kind in CONTACTS
                or (
                    _is_serial(token)
                    and self._is_rare(token)
                    and (self.types[token.field] == "code" or _LONG_NUMBER.fullmatch(token.text))
                )
            )
        }

    def is_housed(self, side: Side) -> bool:
        """A house number or postcode that agrees, beside a name, is nearly an identifier."""
        return self.types[self.lead] == "name" and any(
            likeness and self.types[token.field] == "address" and token.kind in ("number", "code")
            for token, likeness in side.links()
        )

    def _is_rare(self, token: Token) -> bool:
        return self._weights[token.text] >= _RARE

    def _conflicts(
        self,
        sides: tuple[Side, Side],
        replaced: list[Rivals],
        near: Rivals | None,
        differing: list[int],
    ) -> list[str]:
        left_a, left_b = (side.left() for side in sides)
        found = {x.slot: (x, y) for x in left_a if x.slot for y in left_b if y.slot == x.slot}
        identifiers = self.identifiers(sides)
        is_dated = any(x and t.kind == "date" for t, x in sides[0].links())
        if identifiers or (is_dated and self.is_housed(sides[0])):
            # Then another number is a slip, a move or a shop's own code.
            found.pop("side", None)
            must_agree = set() if is_dated or identifiers - {"code"} else {"name"}
        else:
            must_agree = {"code", "date"} | (set() if is_dated else {"name"})
            naming = (self.lead, self._title)
            for x, y in replaced:
                if x.field in naming or (self.types[x.field] == "address" and not is_dated):
                    found |= _numbering(x, y)
            if near and not (is_dated and self.types[near[0].field] == "address"):
                found["model"] = near
        # A household shares its phone, its address and often its email.
        firsts_a, firsts_b = map(_unmatched_firsts, sides)
        for field in () if "code" in identifiers else sorted(firsts_a.keys() & firsts_b.keys()):
            if _are_other_people(firsts_a[field], firsts_b[field], is_lead=field == self.lead):
                found.setdefault("name", (firsts_a[field], firsts_b[field]))
        conflicts = [f"{slot}: {x.written} vs {y.written}" for slot, (x, y) in found.items()]
        conflicts += [f"negation: {t.written}" for t in left_a + left_b if t.slot == "negation"]
        for field in differing:
            is_named = any(x.field == field for x, _ in found.values())
            is_reliable = self.types[field] in must_agree and self._reliability[field] >= _RELIABLE
            if is_reliable and not is_named:
                conflicts.append(self._contrast(field, left_a, left_b))
        return conflicts

    def _contrast(self, field: int, left_a: Tokens, left_b: Tokens) -> str:
        words = ([t.written for t in own if t.field == field] for own in (left_a, left_b))
        a, b = (" ".join(own[:_WORDS_SHOWN]) + "…" * (len(own) > _WORDS_SHOWN) for own in words)
        name = f"{self._names[field]}: " if self._names[field] else ""
        return f"{name}{a} vs {b}" if a and b else f"{name}only in {'A' if a else 'B'}: {a or b}"

    def details(self, comparison: Comparison) -> list[str]:
        """What differs in each column that both records fill, but for slips and minor words."""
        a, b = comparison.sides
        left = [[t for t in side.left(Likeness.SLIP) if t.kind != "minor"] for side in (a, b)]
        fields = fields_of(left[0] + left[1]) & fields_of(a.tokens) & fields_of(b.tokens)
        return [self._contrast(field, *left) for field in sorted(fields)]


def _numbering(x: Token, y: Token) -> dict[str, Rivals]:
    """The conflict of two short numbers or letters in one place: iPhone 14 and 15, M and XL."""
    if {x.kind, y.kind} <= {"number", "code"} and not (_is_serial(x) or _is_serial(y)):
        return {"number": (x, y)}
    if "letter" in (x.kind, y.kind) and (x.kind == y.kind or x.slot or y.slot):
        return {x.slot or y.slot or "letter": (x, y)}
    return {}


def _is_serial(token: Token) -> bool:
    return token.kind == "code" and len(token.text) >= _SERIAL_LENGTH


def is_proper(word: str) -> bool:
    return is_given_name(word) or not (is_ordinary(word) or class_of(word) or word in grammar())


def _unmatched_firsts(side: Side) -> dict[int, Token]:
    """Each column's first token but for a title, if it has no counterpart."""
    firsts: dict[int, tuple[Token, Likeness]] = {}
    for token, likeness in side.links():
        if token.kind != "minor":
            firsts.setdefault(token.field, (token, likeness))
    return {field: token for field, (token, likeness) in firsts.items() if not likeness}


def _are_other_people(x: Token, y: Token, *, is_lead: bool) -> bool:
    """Two given names, or where a name is expected, one and what can't be a slip for it."""
    given = [token.kind == "word" and is_given_name(token.text) for token in (x, y)]
    are_names = all(t.kind == "letter" or (t.kind == "word" and is_proper(t.text)) for t in (x, y))
    return all(given) or (is_lead and any(given) and are_names and x.text[0] != y.text[0])


def _prior(text: str, kind: str) -> float:
    is_common = kind == "word" and (class_of(text) or is_ordinary(text))
    return _PRIOR_FREQUENCY.get(kind, _ORDINARY_FREQUENCY if is_common else _OTHER_FREQUENCY)


def fields_of(tokens: Tokens) -> set[int]:
    return {token.field for token in tokens}


def _groups(tokens: Tokens) -> set[int]:
    return {group for token in tokens for group in category_groups().get(token.text, ())}


def _amount_gap(a: Tokens, b: Tokens) -> float:
    """The log of the ratio of the closest two amounts, up to 1.5."""
    x, y = ([t.value for t in side if t.kind == "amount" and t.value > 0] for side in (a, b))
    return min(min((abs(math.log(p / q)) for p in x for q in y), default=0), 1.5)


def _replacements(a: Side, b: Side) -> Iterator[Rivals]:
    """The leftover tokens that stand in each other's place: beside the same neighbour."""
    for at, token in enumerate(a.tokens):
        if a.likeness[at]:
            continue
        for step in (-1, 1):
            if 0 <= at + step < len(a.tokens) and a.likeness[at + step]:
                place = a.partner[at + step] - step
                if 0 <= place < len(b.tokens) and not b.likeness[place]:
                    yield token, b.tokens[place]
                    break


def _near_codes(left_a: Tokens, left_b: Tokens) -> Rivals | None:
    """Two codes of one series, such as DSC-W150 and DSC-W170, unlike two shops' own numbers."""
    a, b = ([t for t in side if t.kind == "code"][:MOST_LOOSE] for side in (left_a, left_b))
    near = (
        pair for pair in product(a, b) if OSA.normalized_distance(*(t.text for t in pair)) < 0.4
    )
    return next(near, None)
