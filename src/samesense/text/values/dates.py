"""Calendar dates: 2024-03-15, 15/03/24, the third of June, Jan 2028."""

import re
from collections.abc import Iterator

from samesense.text.values.moments import Moment, fields
from samesense.text.values.numbers import ORDINAL_WORDS, small_number
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.units import read_unit

_NAMES = """january february march april may june july august september october november
    december""".split()
MONTHS = {name[:size]: n for n, name in enumerate(_NAMES, 1) for size in (3, 9)} | {"sept": 9}

_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![^\W\d_])"
_DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?(?![\d:]|[.,]\d\d?\d?\b)|{ORDINAL_WORDS})"
_YEAR = r"(?:\.?(?: ?, ?| of |[ /-])(?P<year>[12]\d{3}|(?<=[/-])\d\d)(?![\d:]))?"
# In "March 15-17" and "Jan-25", the two digits may be a day.
_FULL_YEAR = rf"(?:(?!-[0-3]\d\b){_YEAR})?"
_ANY_MONTH = re.compile(rf"\b{_MONTH}|\d{any_of(MONTHS)}")
_NAMED = (
    re.compile(rf"(?<![\w.,:]){_DAY}(?:(?: day)? of |[ /-]?){_MONTH}{_YEAR}"),
    re.compile(rf"\b{_MONTH}\.? (?:the )?{_DAY}\b{_FULL_YEAR}"),
    re.compile(rf"\b{_MONTH}(?P<day>){_FULL_YEAR}"),
)
_DAY_ALONE = re.compile(rf"(?<=the ){_DAY}(?<!\d)")
_NUMERIC = re.compile(
    r"(?<![\w./-])(?:(?P<year>[12]\d{3})(?P<iso>[-/.])(?P<month>\d\d?)(?P=iso)(?P<day>\d\d?)t?"
    r"|(?P<x>\d\d?)(?P<mark>[-/.])(?P<y>\d\d?)(?P=mark)(?P<z>[12]\d{3}|\d\d)"
    r"|(?P<only_month>\d\d?)/(?P<only_year>[12]\d{3})"
    r"|(?P<p>\d\d?)/(?P<q>\d\d?))(?:(?<=t)|(?![\w/]|[.-]\d))"
)
_CUE = re.compile(
    r"\b(?:on|by|until|till|from|since|before|after|due|dated?|for|to|expires?|ends?|starts?"
    r"|born|deadline is|date is|[a-z]+day,?):? (?:the )?\Z"
)
_MONTH_CUE = re.compile(
    r"\b(?:in|of|on|by|until|till|from|since|before|after|during|last|next|early|late|mid|every"
    r"|through)[ -]\Z"
)
# As lower-case words, or first in a sentence, these are more often something else.
_ALSO_WORDS = frozenset(["may", "march", "mar", "august", "jan", "sep", "dec"])
_USUAL_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 16, 32)


def find_dates(scan: Scan) -> Iterator[Moment]:
    if scan.has_digits:
        for match in _NUMERIC.finditer(scan.lower):
            if date := _numeric(scan, match):
                yield date
    if _ANY_MONTH.search(scan.lower):
        for pattern in _NAMED:
            for match in pattern.finditer(scan.lower):
                day = small_number(match["day"]) if match["day"] else None
                if (day is None or 1 <= day <= 31) and _names_a_month(scan, match):
                    yield _date(match, [(_year(match["year"]), MONTHS[match["month"]], day)])
    for match in _DAY_ALONE.finditer(scan.lower):
        day = small_number(match["day"])
        alone = scan.follows(_CUE, match.start()) and not scan.counts_something(match.end())
        if 1 <= day <= 31 and alone:
            yield _date(match, [(None, None, day)])


def _names_a_month(scan: Scan, match: re.Match[str]) -> bool:
    start = match.start("month")
    if match["month"] not in _ALSO_WORDS or match["year"]:
        return True
    capital = scan.text[start].isupper()
    if match["day"]:
        return capital or match["month"] != "may" or not scan.counts_something(match.end())
    if scan.follows(_MONTH_CUE, start):
        return True
    within_sentence = scan.word_before(start).islower() and scan.text[start - 2] != "."
    return capital and within_sentence and len(match["month"]) > 2 and match["month"] != "jan"


def _numeric(scan: Scan, match: re.Match[str]) -> Moment | None:
    if match["iso"]:
        return _checked(match, [(int(match["year"]), int(match["month"]), int(match["day"]))])
    if match["only_month"]:
        return _checked(match, [(int(match["only_year"]), int(match["only_month"]), None)])
    first, second = match["x"] or match["p"], match["y"] or match["q"]
    padded = first.startswith("0") or second.startswith("0")
    cued = scan.follows(_CUE, match.start())
    if match["mark"] == "." and len(match["z"]) == 2 and not (padded and cued):
        return None  # a version, such as 3.10.12
    if match["p"] and not padded:
        measures = read_unit(scan, match.end())[0] or scan.word_after(match.end()) == "of"
        usual = int(first) < int(second) and int(second) in _USUAL_DENOMINATORS
        if measures or match.group() == "24/7" or (not cued and (usual or int(second) in (5, 10))):
            return None
    year = _year(match["z"])
    return _checked(match, [(year, int(second), int(first)), (year, int(first), int(second))])


def _year(digits: str | None) -> int | None:
    if digits is None:
        return None
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 50 else 1900)


def _checked(
    match: re.Match[str], dates: list[tuple[int | None, int, int | None]]
) -> Moment | None:
    possible = [(y, m, d) for y, m, d in dates if 1 <= m <= 12 and (d is None or 1 <= d <= 31)]
    return _date(match, [*dict.fromkeys(possible)]) if possible else None


def _date(match: re.Match[str], dates: list[tuple[int | None, int | None, int | None]]) -> Moment:
    year, month, day = dates[0]
    words = [day, month and _NAMES[month - 1].title(), year]
    return Moment(
        start=match.start(),
        end=match.end(),
        kind="time",
        canonical=match.group() if dates[1:] else " ".join(str(word) for word in words if word),
        figure=None if dates[1:] else day,
        readings=tuple(fields(year=y, month=m, day=d) for y, m, d in dates),
    )
