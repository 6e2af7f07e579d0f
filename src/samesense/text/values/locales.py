"""How a language writes numbers, units, money and times, all taken from CLDR.

Babel has all of it but the number words, which unicode-rbnf has.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeVar

from babel import Locale, numbers
from babel.units import format_unit
from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from samesense.lexicon.word_lists import grammar
from samesense.text.normalise import normalise
from samesense.text.values.units import Unit, units_named

_Meaning = TypeVar("_Meaning")

# Between them, these counts show each plural form of most languages.
_COUNTS = (1, 2, 5, 21)
_LENGTHS: tuple[Literal["long", "short"], ...] = ("long", "short")
_SPELLED = (*range(101), *range(200, 1000, 100))
_SPELLED_ORDINALS = range(1, 32)
# People shorten these names, as "US dollars" to "dollars".
_SHORTENED = {"USD": "dollar", "GBP": "pound", "JPY": "yen", "CNY": "yuan", "CHF": "franc"}
_SHORTENED |= {"INR": "rupee", "MXN": "peso", "RUB": "ruble"}
_LIKE_THE_ENGLISH = 55
_AFTERNOON = ("pm", "noon", "afternoon", "evening")


@dataclass(frozen=True)
class Vocabulary:
    """Every spelling is in lower case."""

    decimal_marks: frozenset[str]
    #: Where the day of 03/04/2025 may stand: first (0) or second (1).
    day_places: frozenset[int]
    numerals: Mapping[str, int]
    #: Words that multiply the number before them: "Millionen", "万".
    scales: Mapping[str, int]
    units: Mapping[str, tuple[Unit, ...]]
    months: Mapping[str, int]
    #: Abbreviations, which are months only beside a day or a year.
    short_months: Mapping[str, int]
    weekdays: Mapping[str, int]
    #: For each part of the day, the hours that it adds: 0 or 12. The night may add either.
    periods: Mapping[str, tuple[int, ...]]
    #: What follows the hour of a time of day: "Uhr", "時".
    hour_marks: Mapping[str, None]


@lru_cache(256)
def vocabulary(languages: tuple[str, ...]) -> Vocabulary:
    """Of all the languages together. Where two share a spelling, the earlier has it."""
    if len(languages) == 1 and languages != ("zh",):
        return _vocabulary(Locale.parse(languages[0], sep="-"))
    # Chinese is identified as one language in either of its scripts.
    codes = ("zh-Hans", "zh-Hant") if languages == ("zh",) else languages
    parts = [vars(vocabulary((code,))) for code in reversed(codes)]
    merged = parts[0]
    for part in parts[1:]:
        merged = {name: merged[name] | part[name] for name in part}
    return Vocabulary(**merged)


def _vocabulary(locale: Locale) -> Vocabulary:
    pattern = locale.date_formats["short"].pattern
    day_place = int(pattern.index("M") < pattern.index("d") and pattern[0] != "y")
    # Without a country, English may have either.
    either = str(locale) == "en"
    days = (locale.days["format"][width] for width in ("wide", "abbreviated"))
    hour = re.sub(r"H+|'", "", locale.datetime_skeletons["H"].pattern)
    return Vocabulary(
        decimal_marks=frozenset([numbers.get_decimal_symbol(locale)]),
        day_places=frozenset([0, 1] if either else [day_place]),
        numerals=_table(_numerals(locale)),
        scales=_table(_scales(locale)),
        units=_units(locale),
        months=_table(_months(locale, "wide")),
        short_months=_table(_months(locale, "abbreviated")),
        # Abbreviations such as "Do." and "sun" are other words too, but for those such as "周一".
        weekdays=_table(
            (name, day)
            for is_short, names in enumerate(days)
            for day, name in names.items()
            if not is_short or (name.lower() == name.upper() and len(name) > 1)
        ),
        periods=_table(_periods(locale)),
        hour_marks=_table(iter([(hour, None)])),
    )


def _spelling(text: str) -> str:
    return normalise(text).lower().rstrip(".")


def _table(entries: Iterator[tuple[str, _Meaning]]) -> dict[str, _Meaning]:
    table: dict[str, _Meaning] = {}
    for text, meaning in entries:
        if spelling := _spelling(text):
            table.setdefault(spelling, meaning)
    return table


def _spellings(locale: Locale, number: int, purpose: FormatPurpose) -> list[str]:
    """In each gender and case."""
    if engine := _number_speller(locale):
        try:
            found = engine.format_number(number, purpose).text_by_ruleset.values()
        except (RbnfError, ValueError):  # Some languages have no ordinals.
            return []
        return [each for each in found if not any(map(str.isdigit, each))]
    return []


@cache
def _number_speller(locale: Locale) -> RbnfEngine | None:
    known = RbnfEngine.get_supported_languages()
    name = next((each for each in (str(locale), locale.language) if each in known), None)
    return RbnfEngine.for_language(name) if name else None


def _numerals(locale: Locale) -> Iterator[tuple[str, int]]:
    ranges = {FormatPurpose.CARDINAL: _SPELLED, FormatPurpose.ORDINAL: _SPELLED_ORDINALS}
    for purpose, wanted in ranges.items():
        for number in wanted:
            yield from ((each, number) for each in _spellings(locale, number, purpose))


def _scales(locale: Locale) -> Iterator[tuple[str, int]]:
    for scale in (10**power for power in (2, 3, 4, 6, 8, 9, 12)):
        for length in _LENGTHS:
            for count in _COUNTS[:3]:
                written = numbers.format_compact_decimal(
                    count * scale, format_type=length, locale=locale
                )
                found = re.fullmatch(rf"{count}\s?(\D+)", written)
                # The "m" of "5m" is more often a unit.
                if found and not (len(found[1]) == 1 and found[1].isascii()):
                    yield found[1], scale
        if scale <= 1000:
            # What "dreitausend" and "viertausend" end in.
            three, seven = (
                "".join(_spellings(locale, n * scale, FormatPurpose.CARDINAL)[:1]) for n in (3, 7)
            )
            yield three[len(three) - Postfix.similarity(three, seven) :], scale


def _units(locale: Locale) -> dict[str, tuple[Unit, ...]]:
    table: defaultdict[str, tuple[Unit, ...]] = defaultdict(tuple)
    for text, units in (*_measures(locale), *_currencies(locale)):
        spelling = _spelling(text)
        # A letter, or a word such as "in", is a unit only as its own international symbol.
        if spelling and not (
            spelling in grammar()
            or (spelling.isascii() and spelling.isalpha() and len(spelling) == 1)
        ):
            table[spelling] += tuple(unit for unit in units if unit not in table[spelling])
    return dict(table)


def _measures(locale: Locale) -> Iterator[tuple[str, tuple[Unit, ...]]]:
    for name, units in _known_units().items():
        for length in _LENGTHS:
            for count in _COUNTS:
                written = format_unit(count, name, length, locale=locale)
                if written.startswith(str(count)) and name not in written:
                    yield written.removeprefix(str(count)), units


@cache
def _known_units() -> dict[str, tuple[Unit, ...]]:
    """By their names in CLDR, those whose sizes we know."""
    names = map(str, Locale("en").unit_display_names)
    named = {name: name.partition("-")[2].replace("-", " ") for name in names}
    known = {name: units_named(words) for name, words in named.items()}
    # A pound of weight is no money here: the currencies say if it may be.
    return {
        name: measures
        for name, units in known.items()
        if (measures := tuple(unit for unit in units if unit.measure != "money"))
    }


def _currencies(locale: Locale) -> Iterator[tuple[str, tuple[Unit, ...]]]:
    for code in map(str, locale.currencies):
        if not (units := units_named(code)[:1]) or units[0].measure != "money":
            continue
        names = {numbers.get_currency_name(code, count, locale) for count in (None, *_COUNTS)}
        symbol = numbers.get_currency_symbol(code, locale)
        yield from ((name, units) for name in sorted({*names, symbol} - {code}))
        if short := _SHORTENED.get(code):
            namesakes = tuple(unit for unit in units_named(short) if unit.measure == "money")
            for name in sorted(names):
                word = max(re.split(r"[\s-]", name.lower()), key=lambda w: fuzz.ratio(w, short))
                if fuzz.ratio(word, short) >= _LIKE_THE_ENGLISH:
                    yield word, namesakes


def _months(locale: Locale, width: str) -> Iterator[tuple[str, int]]:
    for context in ("format", "stand-alone"):
        yield from ((name, month) for month, name in locale.months[context][width].items())


def _periods(locale: Locale) -> Iterator[tuple[str, tuple[int, ...]]]:
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for period, name in locale.day_periods[context][width].items():
                added = (0, 12) if "night" in period else (12 * period.startswith(_AFTERNOON),)
                yield from ((each, added) for each in (name, re.sub(r"\.\s", ".", name)))
    # These are met in most languages.
    yield from (("a.m", (0,)), ("pm", (12,)), ("p.m", (12,)))
