"""Amounts: counts, ordinals, fractions, measures, money, durations and rates."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from samesense.text.values.numbers import (
    OPENERS,
    SCALES,
    TELLING_ZERO,
    Number,
    plain,
    read_number,
    with_added_part,
)
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.units import NO_UNIT, Unit, read_unit, units_named, with_denominator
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
_CURRENCY = re.compile(r"((?:\b[a-z]{1,2})?[$£¥₠-₿]|\b(?:[a-z]{3}|rs\.?|kr)(?! ?-)) ?([-(]?)\Z")
_SIGN = re.compile(r"(?:(?<![\w\0)\].!?-])[-–]|\b(?:minus|negative) )\Z")
# 07 may be a code, 1.500 may be fifteen hundred, and a float can't tell long figures apart.
_DOUBTFUL = re.compile(r"0\d.*|[1-9]\d{0,2}\.\d{3}|[0.]*[1-9](?:\D?\d){11,}[1-9].*")
# With no unit, 1,2 may be a list and 1.10 a version. 2.50 seldom is.
_DOUBTFUL_ALONE = re.compile(rf"[1-9]\d*,\d\d?|(?!.*\.50$){TELLING_ZERO.pattern}")
_NUMERAL, _SLASHED = re.compile(r"[\d,.' ]*\d"), re.compile(r"\d+/\d+")
_BELOW_ZERO = re.compile(r" below (?:zero|freezing)\b")
_AGE = re.compile(r"[ -]olds?\b| of age\b|(?<=yo)|(?<=y/o)")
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
_SOLD_BY = ("mass", "volume", "length", "data")
_YEAR_CUE = re.compile(
    r"\b(?:in|since|by|until|till|from|before|after|during|year|of|early|late|mid|the|and|to)[ -]\Z"
)
_SIZE_GOES_ON, _SIZE_SO_FAR = re.compile(r" ?[x×] ?\d"), re.compile(r"\d ?[x×] ?\Z")
# A conversion must round to the other figure, but 2 lb isn't 1 kg, so it must be this near too.
_CONVERSION_SLACK = 0.02
# Nearly anything rounds to some single digit. 5 miles is still 8 km.
_ONE_DIGIT_SLACK = 0.01
_DEGREES_SLACK = 0.3
# "About 200" may be 212.
_HEDGE_SLACK = 0.06
# What arithmetic on floats may lose.
_FLOAT_SLACK = 1e-14


@dataclass(frozen=True, kw_only=True)
class Quantity(Value):
    # More than one where the unit is ambiguous: "5 pounds", "5m".
    measures: tuple[Measure, ...]
    # What another must share to be equal: a doubtful numeral, or a word that says more, as "twin".
    wording: str = ""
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
        found = max(self._readings_compared(other))
        if self.wording != other.wording:
            words = (self.wording + other.wording).isalpha()
            return min(found, Agreement.COMPATIBLE if words else Agreement.AMBIGUOUS)
        # Page 1/2 isn't page 2/4.
        rescaled = self.parts and other.parts and self.parts != other.parts
        return min(found, Agreement.COMPATIBLE) if rescaled else found

    def _readings_compared(self, other: "Quantity") -> Iterator[Agreement]:
        mine, theirs = self.measures, other.measures
        if [(u.dimension, u.system) for _, u in mine] == [
            (u.dimension, u.system) for _, u in theirs
        ]:
            # Two texts are taken to mean one gallon, or one dollar, whichever it is.
            yield from (self._compare(other, a, b) for a, b in zip(mine, theirs, strict=True))
            return
        for a, b in product(mine, theirs):
            found = self._compare(other, a, b)
            # The other text can show that "pounds" are money, but not which ton or dollar it is.
            unsure = found == Agreement.EQUAL and "cent" not in (a[1].symbol, b[1].symbol)
            unsure = unsure and (_has_rival(a[1], mine) or _has_rival(b[1], theirs))
            yield Agreement.AMBIGUOUS if unsure else found

    def _compare(self, other: "Quantity", a: Measure, b: Measure) -> Agreement:
        (amount_a, unit_a), (amount_b, unit_b) = a, b
        dimensions = {unit_a.dimension, unit_b.dimension}
        base_a, base_b = unit_a.in_base(amount_a), unit_b.in_base(amount_b)
        if "many" in dimensions and len(dimensions) == 2:
            size, count = (amount_a, amount_b) if unit_a is _MANY else (amount_b, amount_a)
            return Agreement.COMPATIBLE if size <= count < 1000 * size else Agreement.DIFFERENT
        is_share = dimensions == {"", "ratio"} and max(abs(base_a), abs(base_b)) < 1
        if len(dimensions) == 1 or is_share:
            if _close(base_a, base_b):
                return Agreement.EQUAL
            systems = {unit_a.system, unit_b.system}
            # "A third" is 33%.
            fraction = is_share and "." not in (other if unit_a.dimension else self).written
            converted = fraction or (len(systems) == 2 and "binary" not in systems)
            if converted and (_rounds_to(a, b, other.written) or _rounds_to(b, a, self.written)):
                return Agreement.COMPATIBLE if "calendar" in systems else Agreement.EQUAL
            # An estimate may round the other text's figure, but two in one unit are two estimates.
            rivals = self.hedged and other.hedged and unit_a == unit_b
            estimated = (self.hedged or other.hedged) and not rivals
            is_round = _is_round(amount_a) or _is_round(amount_b)
            if estimated and is_round and _close(base_a, base_b, _HEDGE_SLACK):
                return Agreement.COMPATIBLE
        vaguer = dimensions & {"", "rank"} or dimensions == {"degrees", "temperature"}
        same_figure = _close(amount_a, amount_b)
        return Agreement.COMPATIBLE if vaguer and same_figure else Agreement.DIFFERENT


def _has_rival(unit: Unit, measures: tuple[Measure, ...]) -> bool:
    return bool(unit.dimension) and sum(u.measure == unit.measure for _, u in measures) > 1


def _rounds_to(source: Measure, target: Measure, written: str) -> bool:
    """Whether one measure, converted, gives the other at the precision written."""
    (amount, unit), base = target, source[1].in_base(source[0])
    decimals = max(map(len, re.findall(r"\.(\d+)", f"{written} {plain(amount)}")), default=0)
    error = abs(base - unit.in_base(amount))
    if error > (unit.in_base(10.0**-decimals) - unit.in_base(0)) / 2:
        return False
    if unit.dimension == "temperature":
        return error <= _DEGREES_SLACK
    one_digit = abs(amount) < 10.0 ** (1 - decimals)
    return error <= abs(base) * (_ONE_DIGIT_SLACK if one_digit else _CONVERSION_SLACK)


def _close(a: float, b: float, slack: float = _FLOAT_SLACK) -> bool:
    return math.isclose(a, b, rel_tol=slack)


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
        exact = word not in _SOFT or word == "once" or word.endswith("fold")
        return _quantity(scan, start, end, [(amount, unit)], word in _SOFT, "" if exact else word)
    if not (number := read_number(text, start)):
        return _one_unit(scan, start, start + len(word)) if word in ("a", "an") else None
    if number.ordinal:
        return _quantity(scan, start, number.end, [(number.amount, _RANK)], soft=word in _SOFT)

    amount, end, numeral = number.amount, number.end, text[start : number.end]
    digits = _NUMERAL.match(numeral)
    prefix = _CURRENCY.search(text, max(floor, start - 5), start)
    units = units_named(scan.text[slice(*prefix.span(1))]) if prefix else ()
    units = tuple(unit for unit in units if unit.dimension.startswith("money"))
    if prefix and prefix[2] == "(" and not text.startswith(")", end):
        units = ()
    elif prefix and units:
        # In accounts, $(500) is negative.
        start, end, amount = (
            prefix.start(),
            end + (prefix[2] == "("),
            -amount if prefix[2] else amount,
        )
    # A dash straight after a quantity makes a range.
    if sign := _SIGN.search(text, max(floor + bool(floor), start - 9), start):
        start, amount = sign.start(), -amount

    others: list[Measure] = []
    if short := _SHORT_SCALE.match(text, end):
        scaled = amount * _SHORT_SCALES[short[2]]
        after, _ = read_unit(scan, short.end())
        if units or short[2] == "k" or (after and after[0].dimension.startswith("money")):
            distance = short[2] == "k" and not (units or after) and amount <= 100
            others = [(amount, units_named("km")[0])] * distance
            amount, end = scaled, short.end()
        elif not short[1] and short[2] in ("m", "b"):
            others = [(scaled, NO_UNIT)] + [(amount, units_named("min")[0])] * (short[2] == "m")
            if scan.text[end].isupper():
                amount, end, others = scaled, short.end(), []

    of_a = _OF_A.match(text, end) if number.fraction else None
    following, unit_end = read_unit(scan, of_a.end() if of_a else end)
    if units:
        # "$5 CAD" says which dollar.
        following = tuple(unit for unit in following if unit in units)
    if following:
        whole = with_added_part(text, replace(number, amount=amount, end=unit_end))
        units, amount, end = following, whole.amount, whole.end
    elif not units and (out_of := _OUT_OF.match(text, end)):
        total = read_number(text, out_of.end())
        if total and 0 < amount <= total.amount <= 1000 and not read_unit(scan, total.end)[0]:
            share = _quantity(scan, start, total.end, [(amount / total.amount, NO_UNIT)])
            return replace(share, parts=(amount, total.amount))
    parts = tuple(map(float, numeral.split("/"))) if _SLASHED.fullmatch(numeral) else ()
    doubtful = digits and (
        _DOUBTFUL.fullmatch(digits[0])
        or (not units and end == number.end and _DOUBTFUL_ALONE.fullmatch(numeral))
    )
    wording = digits[0] if digits and doubtful else numeral if parts and abs(amount) >= 1 else ""
    if units and (age := _AGE.match(text, end)):
        wording, end = f"{wording}old", age.end()
    units, end = with_denominator(scan, units, end) if units else (units, end)
    if below := _BELOW_ZERO.match(text, end):
        amount, end = -abs(amount), below.end()
    measures = [(amount, unit) for unit in units or [NO_UNIT]] + others
    quantity = _quantity(scan, start, end, measures, text[start:end] in _SOFT, wording)
    return _bracketed(scan, replace(quantity, parts=parts) if parts and not units else quantity)


def _bracketed(scan: Scan, quantity: Quantity) -> Quantity:
    """(500) and ($500) may be negative, or may be asides."""
    start, end = quantity.start, quantity.end
    if not (scan.lower.startswith(")", end) and scan.lower.endswith("(", 0, start)):
        return quantity
    if quantity.kind == "time" or quantity.measures[0][1].measure not in ("", "ratio", "money"):
        return quantity
    whole = _quantity(scan, start - 1, end + 1, [*quantity.measures])
    return replace(whole, canonical=f"({whole.canonical})", wording=f"({quantity.wording})")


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
    scan: Scan, start: int, end: int, measures: list[Measure], soft: bool = False, wording: str = ""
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
        written=scan.text[start:end],
        wording=wording,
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
    # "1 kg, 500 g" is a choice of sizes, since nobody writes metric amounts so.
    listed = gap.strip() and unit.system == "metric" and unit.dimension in _SOLD_BY
    plain_figures = not (first.wording or listed) and amount >= 0
    if _COMPOUND.fullmatch(gap) and plain_figures and not first.is_bare_number:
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
                    same = [(total, u) for _, u in first.measures if u.measure == larger.measure]
                    wording = second.wording if second.wording.isalpha() else ""
                    return [_quantity(scan, first.start, second.end, same, wording=wording)]
    if _RANGE.fullmatch(gap) and first.kind == "quantity" and not first.soft | second.soft:
        last, last_unit = second.measures[0]
        # In "2 to 3 million", the 2 is millions too.
        written = _FIGURE.search(scan.lower, second.start, second.end)
        scale = last / float(written.group()) if written and float(written.group()) else 1
        scale = scale if scale in (1e3, 1e6, 1e9) and amount * scale < last else 1
        if unit is NO_UNIT and last_unit is not _RANK:
            first = _measured_as(scan, first, amount * scale, second)
        elif unit == last_unit:
            first = _measured_as(scan, first, amount * scale, first)
        elif last_unit is NO_UNIT and unit.dimension.startswith("money") and " " not in gap:
            first = _measured_as(scan, first, amount * scale, first)
            second = _measured_as(scan, second, last, first)
    return [first, second]


def _measured_as(scan: Scan, quantity: Quantity, amount: float, model: Quantity) -> Quantity:
    measures = [(amount, u) for _, u in model.measures if u.dimension or not model.dimension]
    # With a unit, 1,5 is no list.
    settled = model.dimension and _DOUBTFUL_ALONE.fullmatch(quantity.wording)
    wording = "" if settled and not _DOUBTFUL.fullmatch(quantity.wording) else quantity.wording
    return _quantity(scan, quantity.start, quantity.end, measures, wording=wording)
