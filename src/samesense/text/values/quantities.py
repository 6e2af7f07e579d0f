"""Amounts: counts, ordinals, fractions, measures, money, durations and rates."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samesense.text.values.numbers import (
    OPENERS,
    SCALES,
    Number,
    plain,
    read_number,
    with_added_part,
)
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.units import NO_UNIT, Unit, read_unit, units_named
from samesense.text.values.value import Agreement, Value

Measure = tuple[float, Unit]

_TIMES = units_named("times")[0]
_RANK = Unit("th", "rank", 1, "metric")
_MANY = Unit("s", "many", 1, "metric")
_MULTIPLES = {1: "once", 2: "twice twofold double doubled doubles", 10: "tenfold"}
_MULTIPLES |= {3: "thrice threefold triple tripled trebled", 4: "fourfold quadruple quadrupled"}
_COUNTS = {0.5: "halved", 1: "single", 2: "both couple pair twin dual", 3: "trio"}
_WORDS: dict[str, Measure] = {
    **{word: (n, _TIMES) for n, words in _MULTIPLES.items() for word in words.split()},
    **{word: (n, NO_UNIT) for n, words in _COUNTS.items() for word in words.split()},
    **{f"{word}s": (size, _MANY) for word, size in SCALES.items() if word in OPENERS},
}
_SOFT = {*_WORDS, "one", "first", "second", "half", "zero"} - {
    *("twice", "thrice", "dozens", "hundreds", "thousands", "millions", "billions")
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mil": 1e6, "b": 1e9, "t": 1e12}

_START = re.compile(
    r"(?<![\d.])\.?\d|(?<=[^\W\d]\.)\d|[¼-¾⅓-⅞]"
    rf"|(?<![^\W\d_]){any_of({*OPENERS, *_WORDS})}(?![^\W\d_])"
)
_CURRENCY = re.compile(r"(?:\b(?:us|ca?|au?|nz|hk))?[$€£¥₹₽₩₿] ?-?\Z|\b(?:[a-z]{3}|rs\.?) ?\Z")
_SIGN = re.compile(r"(?:(?<![^ (=:\[])[-–]|\b(?:minus|negative) )\Z")
_BELOW_ZERO = re.compile(r" below (?:zero|freezing)\b")
_AGE = re.compile(r"[ -]olds?\b| of age\b")
_SHORT_SCALE = re.compile(r"( ?)(k|mm|mil|m|b|t)\b")
_HEDGE = re.compile(
    r"(?:\b(?:about|around|approx\.?|approximately|roughly|nearly|almost|some|circa|estimated"
    r"|over|under|than|close to|at least|up to) |~ ?)\Z"
)
_OF_A = re.compile(r"(?: of)?[ -]an?(?=[ -])| of(?= )")
_OUT_OF = re.compile(r" (?:out of(?: every)?|in(?: every)?) ")
_RANGE = re.compile(r" ?[-–] ?| (?:to|or|and|by) ")
_FIGURE = re.compile(r"\d+(?:\.\d+)?(?![\d,])")
_COMPOUND = re.compile(r",? (?:and )?|")
_YEAR_CUE = re.compile(
    r"\b(?:in|since|by|until|till|from|before|after|during|year|of|early|late|mid|the|and|to)[ -]\Z"
)
_SIZE_GOES_ON, _SIZE_SO_FAR = re.compile(r" ?[x×] ?\d"), re.compile(r"\d ?[x×] ?\Z")
# A rounded conversion may be this far out: 5 miles is 8 km, but 2 lb isn't 1 kg.
_CONVERSION_SLACK = 0.018
_DEGREES_SLACK = 0.3
_HEDGE_SLACK = 0.06


@dataclass(frozen=True, kw_only=True)
class Quantity(Value):
    # More than one where the unit is ambiguous: "5 pounds", "5m".
    measures: tuple[Measure, ...]
    # In lower case. Beside a version, its very digits count.
    written: str = ""
    # After "about", "nearly" and the like.
    hedged: bool = False
    # The 3 and the 4 of "three out of four".
    parts: tuple[float, ...] = ()

    @property
    def is_bare_number(self) -> bool:
        return self.measures[0][1] in (NO_UNIT, _RANK)

    @property
    def dimension(self) -> str:
        return self.measures[0][1].dimension

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Quantity)
        if bool(self.parts) != bool(other.parts) and (
            self.figure in other.parts or other.figure in self.parts
        ):
            return Agreement.COMPATIBLE
        # An estimate may round the other text's figure, but two in one unit are two estimates.
        rivals = self.hedged and other.hedged and self.measures[0][1] == other.measures[0][1]
        slack = _HEDGE_SLACK if (self.hedged or other.hedged) and not rivals else 0
        return max(_compare(a, b, slack) for a in self.measures for b in other.measures)


def _compare(a: Measure, b: Measure, slack: float) -> Agreement:
    (amount_a, unit_a), (amount_b, unit_b) = a, b
    dimensions = {unit_a.dimension, unit_b.dimension}
    base_a, base_b = unit_a.in_base(amount_a), unit_b.in_base(amount_b)
    same_figure = _close(amount_a, amount_b)
    if "many" in dimensions:
        if len(dimensions) == 1:
            return Agreement.EQUAL if same_figure else Agreement.DIFFERENT
        size, count = (amount_a, amount_b) if unit_a is _MANY else (amount_b, amount_a)
        return Agreement.COMPATIBLE if size <= count < 1000 * size else Agreement.DIFFERENT
    if len(dimensions) == 1 or dimensions == {"", "ratio"}:
        rounded = unit_a.system != unit_b.system and "binary" not in (unit_a.system, unit_b.system)
        # "A third" is 33%.
        rounded |= len(dimensions) == 2 and max(base_a, base_b) < 1
        if "temperature" in dimensions and rounded:
            close = abs(base_a - base_b) <= _DEGREES_SLACK
        else:
            close = _close(base_a, base_b, _CONVERSION_SLACK if rounded else 0)
        if close:
            return Agreement.EQUAL
        if _close(base_a, base_b, slack) and (_is_round(amount_a) or _is_round(amount_b)):
            return Agreement.COMPATIBLE
        if "ratio" not in dimensions or not same_figure:
            return Agreement.DIFFERENT
        return Agreement.COMPATIBLE
    if "" in dimensions or dimensions == {"degrees", "temperature"}:
        return Agreement.EQUAL if same_figure else Agreement.DIFFERENT
    if "rank" in dimensions and same_figure:
        return Agreement.COMPATIBLE
    return Agreement.DIFFERENT


def _close(a: float, b: float, slack: float = 0) -> bool:
    return math.isclose(a, b, rel_tol=slack or 1e-13)


def _is_round(amount: float) -> bool:
    return amount >= 10 and amount == float(f"{amount:.2g}") and amount % 5 == 0


def find_quantities(scan: Scan) -> Iterator[Quantity]:
    found: list[Quantity] = []
    position = 0
    while opening := _START.search(scan.lower, position):
        word, position = opening.group(), opening.end()
        floor = found[-1].end if found else 0
        if quantity := read_quantity(scan, opening.start(), word, floor):
            position = quantity.end
            found[-1:] = _joined(scan, found[-1], quantity) if found else [quantity]
    yield from found


def read_quantity(scan: Scan, start: int, word: str = "", floor: int = 0) -> Quantity | None:
    """The quantity whose number begins at `start`. Its sign or currency may go back to `floor`."""
    text = scan.lower
    if word in _WORDS:
        amount, unit = _WORDS[word]
        end = start + len(word)
        if word == "couple" and (of := _OF_A.match(text, end)):
            units, unit_end = read_unit(scan, of.end())
            unit, end = (units[0], unit_end) if units else (unit, end)
        return _quantity(scan, start, end, [(amount, unit)], soft=word in _SOFT)
    if not (number := read_number(text, start)):
        return _one_unit(scan, start, start + len(word)) if word in ("a", "an") else None
    if number.ordinal:
        return _quantity(scan, start, number.end, [(number.amount, _RANK)], soft=word in _SOFT)

    amount, end = number.amount, number.end
    prefix = _CURRENCY.search(text, max(floor, start - 5), start)
    units = units_named(prefix.group().rstrip(" -")) if prefix else ()
    units = tuple(unit for unit in units if unit.dimension.startswith("money"))
    if prefix and units:
        start, amount = prefix.start(), -amount if prefix.group().endswith("-") else amount
    if sign := _SIGN.search(text, max(floor, start - 9), start):
        start, amount = sign.start(), -amount

    others: list[Measure] = []
    if short := _SHORT_SCALE.match(text, end):
        scaled = amount * _SHORT_SCALES[short[2]]
        after, _ = read_unit(scan, short.end())
        if units or short[2] == "k" or (after and after[0].dimension.startswith("money")):
            distance = short[2] == "k" and not units and amount <= 100
            others = [(amount, units_named("km")[0])] * distance
            amount, end = scaled, short.end()
        elif not short[1] and short[2] in ("m", "b"):
            others = [(scaled, NO_UNIT)] + [(amount, units_named("min")[0])] * (short[2] == "m")
            if scan.text[end].isupper():
                return _quantity(scan, start, short.end(), others[:1])

    of_a = _OF_A.match(text, end) if number.fraction else None
    following, unit_end = read_unit(scan, of_a.end() if of_a else end)
    if following and (not units or following[0].dimension.startswith("money")):
        whole = with_added_part(text, replace(number, amount=amount, end=unit_end))
        units, amount, end = following, whole.amount, whole.end
    elif not units and (out_of := _OUT_OF.match(text, end)):
        total = read_number(text, out_of.end())
        if total and 0 < amount <= total.amount <= 1000 and not read_unit(scan, total.end)[0]:
            share = _quantity(scan, start, total.end, [(amount / total.amount, NO_UNIT)])
            return replace(share, parts=(amount, total.amount))
    if units and (age := _AGE.match(text, end)):
        end = age.end()
    if below := _BELOW_ZERO.match(text, end):
        amount, end = -amount, below.end()
    measures = [(amount, unit) for unit in units or [NO_UNIT]] + others
    return _quantity(scan, start, end, measures, soft=text[start:end] in _SOFT)


def _one_unit(scan: Scan, start: int, end: int) -> Quantity | None:
    """Read "an hour" and "a kilo"; but "a second look" and "a foot injury" measure nothing."""
    units, unit_end = read_unit(scan, end)
    if not units or unit_end - end < 4 or units[0].symbol in ("bit", "times", "°", "bar", "st"):
        return None
    if not scan.text[end:unit_end].islower() and units[0].dimension != "duration":
        return None
    if units[0].symbol == "s" and scan.counts_something(unit_end):
        return None
    number = with_added_part(scan.lower, Number(1, unit_end))
    soft = units[0].dimension != "duration" or units[0].symbol in ("s", "min")
    measures = [(number.amount, unit) for unit in units]
    return _quantity(scan, start, number.end, measures, soft=soft and number.amount == 1)


def _quantity(
    scan: Scan, start: int, end: int, measures: list[Measure], *, soft: bool = False
) -> Quantity:
    amount, unit = measures[0]
    is_year = (
        unit is NO_UNIT
        and 1000 <= amount < 2200
        and (scan.lower[start:end].isdigit() or scan.lower.startswith(("ninet", "twenty"), start))
        and not scan.word_after(end).endswith(("s", "people"))
        and not (_SIZE_GOES_ON.match(scan.lower, end) or scan.follows(_SIZE_SO_FAR, start))
        and (1900 <= amount < 2100 or scan.follows(_YEAR_CUE, start))
    )
    return Quantity(
        start=start,
        end=end,
        kind="time" if is_year else "quantity",
        canonical=_spelling(amount, unit),
        figure=amount,
        soft=soft,
        measures=tuple(measures),
        written=scan.lower[start:end],
        hedged=not is_year and scan.follows(_HEDGE, start),
    )


def _spelling(amount: float, unit: Unit) -> str:
    if unit is _RANK:
        last_digit = 0 if 10 < amount % 100 < 14 else int(amount % 10)
        return plain(amount) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")
    return f"{plain(amount)}{'' if unit is _MANY else ' '}{unit.symbol}".strip()


def _joined(scan: Scan, first: Quantity, second: Quantity) -> list[Quantity]:
    """Add up "5 ft 10 in", and give the 5 of "5 to 10 kg" its unit."""
    gap = scan.lower[first.end : second.start]
    amount, unit = first.measures[0]
    if _COMPOUND.fullmatch(gap) and not first.is_bare_number:
        lesser = second.measures
        if unit.symbol == "ft" and second.is_bare_number:
            lesser = ((lesser[0][0], units_named("inch")[0]),)
        elif gap == " " and second.is_bare_number and not scan.counts_something(second.end):
            lesser = tuple(
                (lesser[0][0], coin) for coin in units_named("cents") + units_named("pence")
            )
        for larger in (unit for _, unit in first.measures):
            for part, smaller in lesser:
                alike = (larger.dimension, larger.system) == (smaller.dimension, smaller.system)
                if alike and smaller.size < larger.size and 0 < part * smaller.size < larger.size:
                    total = amount + part * smaller.size / larger.size
                    return [_quantity(scan, first.start, second.end, [(total, larger)])]
    if _RANGE.fullmatch(gap) and first.kind == "quantity" and not first.soft | second.soft:
        last, last_unit = second.measures[0]
        # In "2 to 3 million", the 2 is millions too.
        written = _FIGURE.search(scan.lower, second.start, second.end)
        scale = last / float(written.group()) if written and float(written.group()) else 1
        scale = scale if scale in (1e3, 1e6, 1e9) and amount * scale < last else 1
        if unit is NO_UNIT and last_unit is not _RANK:
            measures = [(amount * scale, unit) for _, unit in second.measures]
            first = _quantity(scan, first.start, first.end, measures)
        elif unit == last_unit:
            first = _quantity(scan, first.start, first.end, [(amount * scale, unit)])
        elif last_unit is NO_UNIT and unit.dimension.startswith("money") and " " not in gap:
            first = _quantity(scan, first.start, first.end, [(amount * scale, unit)])
            second = _quantity(scan, second.start, second.end, [(last, unit)])
    return [first, second]
