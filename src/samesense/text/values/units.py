"""Units of measure and currencies, and reading one after a number."""

import re
from collections import defaultdict
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from samesense.text.values.scan import Scan

#: What stands between the figures of a size.
BY_SIGNS = ("x", "X", "×")

_PIECE = re.compile(r"[a-z]+[23²³]?(?![^\W_])|[^\W\d_]+|''|[^\s\0]")
_MOST_PIECES = 5
_LONGEST_QUOTATION = 500
# These are also common words or punctuation, so they are units only when joined to the number.
_ONLY_JOINED = frozenset(["in", "'", '"', "''", "p", "s", "A", "mo"])
_INCHES = re.compile(r" in(?=\.? ?[x×,)]|\.?\Z| (?:wide|long|tall|high|deep|thick)\b)")
_NEXT_FIGURE = re.compile(r" ?\.?\d")
_RAISED = re.compile(r"\^| (?:squared|cubed)\b")
_PER = re.compile(r" ?/|(?: per| an?)(?= )")
# Nobody writes mM or mHz by chance, so these are never the mm or MHz of the table.
_PREFIXED = re.compile(r"[munpkµμ][A-ZΩ][a-z]?")
# Babel is slow to load, so it is asked only about what looks like a code, a sign or a name.
_MAY_BE_CURRENCY = re.compile(r"[A-Z]{3}|[A-Z]{0,2}[$¥₠-₿]|[A-Z][a-z]+ \w.*")
_CODES_THAT_ARE_WORDS = frozenset("ALL AMD BAM BOB COP GEL MAD MOP PEN PHP SOS TOP TRY".split())


class Unit(NamedTuple):
    symbol: str
    dimension: str
    size: float
    # Within a system, conversions are exact. Between systems, people round.
    system: str

    def in_base(self, amount: float) -> float:
        if self.system == "fahrenheit":
            return (amount - 32) / 1.8
        return amount - 273.15 if self.system == "kelvin" else amount * self.size

    @property
    def measure(self) -> str:
        """Its dimension, with all currencies as one."""
        return re.sub(r"money \w+", "money", self.dimension)


NO_UNIT = Unit("", "", 1, "metric")


@cache
def _spellings() -> dict[str, tuple[Unit, ...]]:
    table: defaultdict[str, tuple[Unit, ...]] = defaultdict(tuple)
    for line in Path(__file__).with_name("units.tsv").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        symbol, dimension, size, system, spellings = line.split("\t")
        for spelling in spellings.split(","):
            for form in dict.fromkeys(spelling.replace("+", plural) for plural in ("", "s")):
                table[form] += (Unit(symbol, dimension, float(size), system),)
    return dict(table)


@cache
def _first_words() -> frozenset[str]:
    return frozenset(
        re.split(r"[ ./$]", spelling.lower().lstrip("="))[0] for spelling in _spellings()
    )


@cache
def _currencies() -> dict[str, tuple[Unit, ...]]:
    """Those in use since 2020, by code, sign and name: BRL, R$, Brazilian reals."""
    from babel import Locale, numbers

    english, table = Locale("en"), {}
    for territory in map(str, english.territories):
        for code in numbers.get_territory_currencies(territory, date(2020, 1, 1), date.max):
            names = [numbers.get_currency_name(code, count, english) for count in (1, 2)]
            for spelling in (code, numbers.get_currency_symbol(code, english), *names):
                if spelling not in _CODES_THAT_ARE_WORDS:
                    table[spelling.lower()] = (Unit(code, f"money {code}", 1, "metric"),)
    return dict(table)


def units_named(spelling: str) -> tuple[Unit, ...]:
    """Every unit that a spelling may mean, the likeliest first: "pounds" is a mass or money."""
    table = _spellings()
    units = table.get(f"={spelling}") or table.get(spelling.lower(), ())
    if _PREFIXED.fullmatch(spelling) and f"={spelling}" not in table:
        known = tuple(unit for unit in units if unit.symbol == spelling)
        return known or (Unit(spelling, spelling, 1, "metric"),)
    if not units and _MAY_BE_CURRENCY.fullmatch(spelling):
        return _currencies().get(spelling.lower(), ())
    return units


def with_denominator(
    scan: Scan, units: tuple[Unit, ...], position: int
) -> tuple[tuple[Unit, ...], int]:
    """Take in a following "/kg" or "per litre"."""
    per = _PER.match(scan.lower, position)
    below, end = read_unit(scan, per.end()) if per else ((), position)
    rates = tuple(
        Unit(
            f"{a.symbol}/{b.symbol}",
            f"{a.dimension}/{b.dimension}",
            a.size / b.size,
            f"{a.system}/{b.system}",
        )
        for a in units
        for b in below
        if {a.dimension, b.dimension}.isdisjoint(("temperature", "times"))
    )
    # "a second time" and "a bit more" are no denominators.
    idiom = rates and scan.lower.startswith(" a", position) and below[0].symbol in ("s", "bit")
    return (rates, end) if rates and not idiom else (units, position)


def read_unit(scan: Scan, position: int) -> tuple[tuple[Unit, ...], int]:
    """The longest unit that follows `position`, and its end; or no units, and `position`."""
    if inches := _INCHES.match(scan.lower, position):
        return units_named("inch"), inches.end()
    start = position + scan.lower.startswith((" ", "-"), position)
    found: tuple[tuple[Unit, ...], int] = ((), position)
    end = start
    for _ in range(_MOST_PIECES):
        piece = _PIECE.match(scan.lower, end + (end > start and scan.lower.startswith(" ", end)))
        if not piece:
            break
        end = piece.end()
        spelling = scan.text[start:end].replace("-", " ")
        units = units_named(spelling)
        if units and not _is_other_word(scan, spelling, position, start, end):
            found = units, end
        if spelling.islower() and piece.start() == start and spelling not in _first_words():
            break
    return found


def _is_other_word(scan: Scan, spelling: str, position: int, start: int, end: int) -> bool:
    if (spelling in _ONLY_JOINED and start > position) or _RAISED.match(scan.lower, end):
        return True
    if spelling.endswith(tuple("$€£¥₹")):
        return scan.text[end : end + 1].isdigit()  # "$5-$10"
    if spelling in BY_SIGNS:
        # "2x faster" is a multiple, and "2x4" is a size.
        return _NEXT_FIGURE.match(scan.text, end) is not None
    if spelling in ("'", '"', "''"):
        opening = re.compile(f"(?:^|[ (]){spelling}")
        quoted = opening.search(scan.text, max(0, position - _LONGEST_QUOTATION), position)
        return quoted is not None or scan.lower.startswith("s", end)
    return False
