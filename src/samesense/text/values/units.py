"""Units of measure and currencies, and reading one after a number."""

import re
from collections import defaultdict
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
_ONLY_JOINED = frozenset(["in", "'", '"', "''", "p", "s", "pc", "A", "mo"])
_INCHES = re.compile(r" in(?=\.? ?[x×,)]|\.?\Z| (?:wide|long|tall|high|deep|thick)\b)")

_NEXT_FIGURE = re.compile(r" ?\.?\d")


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


def units_named(spelling: str) -> tuple[Unit, ...]:
    """Every unit that a spelling may mean, the likeliest first: "pounds" is a mass or money."""
    table = _spellings()
    return table.get(f"={spelling}") or table.get(spelling.lower(), ())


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
    return found


def _is_other_word(scan: Scan, spelling: str, position: int, start: int, end: int) -> bool:
    if spelling in _ONLY_JOINED and start > position:
        return True
    if spelling in BY_SIGNS:
        # "2x faster" is a multiple, and "2x4" is a size.
        return _NEXT_FIGURE.match(scan.text, end) is not None
    if spelling in ("'", '"', "''"):
        opening = re.compile(f"(?:^|[ (]){spelling}")
        quoted = opening.search(scan.text, max(0, position - _LONGEST_QUOTATION), position)
        return quoted is not None or scan.lower.startswith("s", end)
    return False
