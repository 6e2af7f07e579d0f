"""Times with names: weekdays, seasons, quarters, decades, and those counted from today."""

import re
from collections.abc import Iterator

from samesense.text.values.moments import Fields, Moment, fields
from samesense.text.values.numbers import SMALL_WORDS, small_number
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.value import Value

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SHORT_DAYS = {"mon": 0, "tue": 1, "tues": 1, "wed": 2, "weds": 2, "thu": 3, "thur": 3, "thurs": 3}
_SHORT_DAYS |= {"fri": 4, "sat": 5, "sun": 6}
_NIGHT = frozenset(["evening", "night"])
_NAMES: dict[str, Fields] = {
    **{name: fields(weekday=n) for n, name in enumerate(_WEEKDAYS)},
    **{name: fields(weekday=n) for name, n in _SHORT_DAYS.items()},
    "weekend": fields(weekday=frozenset([5, 6])),
    "weekday": fields(weekday=frozenset(range(5))),
    **{name: fields(season=name) for name in ("spring", "summer", "autumn", "winter")},
    "fall": fields(season="autumn"),
    **{name: fields(part_of_day=name) for name in ("morning", "afternoon", "evening")},
    **{name: fields(part_of_day=_NIGHT) for name in ("night", "nighttime")},
    **{name: fields(part_of_day=_NIGHT, **{name: True}) for name in ("overnight", "bedtime")},
    "daytime": fields(part_of_day=frozenset(["morning", "afternoon"])),
    **{name: fields(part_of_day="morning", sun="rise") for name in ("dawn", "sunrise", "daybreak")},
    **{name: fields(part_of_day="evening", sun="set") for name in ("dusk", "sunset", "nightfall")},
    "lunchtime": fields(part_of_day="afternoon", meal="lunch"),
    **{name: fields(feast=name) for name in ("christmas", "easter", "thanksgiving", "halloween")},
    "today": fields(days_away=0),
    "tonight": fields(days_away=0, part_of_day=_NIGHT),
    "tomorrow": fields(days_away=1),
    "yesterday": fields(days_away=-1),
    "day after tomorrow": fields(days_away=2),
    "day before yesterday": fields(days_away=-2),
}
_WHICH = {"last": -1, "past": -1, "previous": -1, "this": 0, "current": 0, "next": 1}
_WHICH |= {"coming": 1, "following": 1, "upcoming": 1, "this coming": 1, "this past": -1}
# The past year isn't last year, and the coming Friday may not be next Friday.
_LOOSELY_COUNTED = _WHICH.keys() - {"last", "this", "current", "next"}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "quarter": 91, "year": 365}
_AGO_UNITS = _DAYS_IN | {"minute": 1 / 1440, "hour": 1 / 24, "decade": 3650, "century": 36500}
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()

_HINT = re.compile(
    rf"\b(?:{any_of([*_NAMES, *_AGO_UNITS, *_DECADES])}s?\b|q[1-4])|\d0'?s\b",
)
_TIME = re.compile(
    rf"\b(?:(?P<count>\d{{1,3}}|an?|{SMALL_WORDS}) (?P<unit>{any_of(_AGO_UNITS)})s?"
    r" (?P<way>ago|from now|from today)"
    r"|q(?P<q>[1-4])|(?P<nth>first|second|third|fourth|1st|2nd|3rd|4th)[ -]quarter"
    rf"|(?P<decade>(?:1\d|20)\d0|(?<=the )\d0|(?<=')\d0)'?s|(?P<decade_name>{any_of(_DECADES)})"
    rf"|(?:(?P<which>{any_of(_WHICH)}) |(?P<every>every|each) (?P<other>other )?)?"
    rf"(?:(?P<name>{any_of(_NAMES)})(?P<plural>s)?"
    rf"|(?P<period>{any_of(_DAYS_IN)})(?P<further> after next| before last)?))\b"
)
_CUE = re.compile(r"\b(?:on|by|until|till|from|to|every|in|in the|during the|since|for) \Z")
_SEASON_CUE = re.compile(r"\b(?:in|in the|during the|until|since|every|early|late|by) \Z")
_SEASON_NOUNS = ("term", "semester", "season", "collection", "break", "sale", "holidays")
_SOFT_FIELDS = {"part_of_day", "season", "overnight", "bedtime", "repeated"}
_GAP = re.compile(r",? (?:the |on |in the |at |of )?")


def find_named_times(scan: Scan) -> Iterator[Moment]:
    if not _HINT.search(scan.lower):
        return
    for match in _TIME.finditer(scan.lower):
        if stated := _fields(scan, match):
            name = match["name"]
            short = name in _SHORT_DAYS and match.group() == name
            spelling = _WEEKDAYS[_SHORT_DAYS[name]].title() if short else None
            yield Moment(
                start=match.start(),
                end=match.end(),
                kind="time",
                canonical=spelling or scan.text[match.start() : match.end()],
                soft=stated.keys() <= _SOFT_FIELDS or name == "today",
                readings=(stated,),
            )


def joined_moments(scan: Scan, first: Value, second: Value) -> Moment | None:
    """One moment for "yesterday evening" or "Monday, 3 June"."""
    if not (isinstance(first, Moment) and isinstance(second, Moment)):
        return None
    if first.readings[0].keys() & second.readings[0].keys() or first.is_ambiguous:
        return None
    if not _GAP.fullmatch(scan.text[first.end : second.start].lower()):
        return None
    return Moment(
        start=first.start,
        end=second.end,
        kind="time",
        canonical=f"{first.canonical} {second.canonical}",
        readings=tuple({**first.readings[0], **reading} for reading in second.readings),
    )


def _fields(scan: Scan, match: re.Match[str]) -> Fields | None:
    if match["count"]:
        count = 1 if match["count"] in ("a", "an") else small_number(match["count"])
        days = _days(match["unit"], -count if match["way"] == "ago" else count)
        # A month ago is only roughly 30 days ago.
        return fields(
            days_away=days, roughly=_AGO_UNITS[match["unit"]] >= _DAYS_IN["month"] or None
        )
    if match["q"] or match["nth"]:
        return fields(quarter=small_number(match["q"] or match["nth"]))
    if match["decade"] or match["decade_name"]:
        first = int(match["decade"] or 20 + 10 * _DECADES.index(match["decade_name"]))
        # The twenties are of either century.
        centuries = (0,) if first >= 100 else (1900, 2000) if first < 30 else (1900,)
        return fields(year=frozenset(c + first + n for c in centuries for n in range(10)))
    which = _WHICH.get(match["which"])
    wording = {match["which"]: True} if match["which"] in _LOOSELY_COUNTED else {}
    if period := match["period"]:
        if match["further"]:
            which = 2 if "next" in match["further"] else -2
        elif which is None or (period == "day" and which != 1):
            return None
        # Last week is a stretch of the calendar, and a week ago is one day of it.
        return fields(days_away=_days(period, which) or f"this {period}", period=period, **wording)
    name = match["name"]
    if not (match["which"] or match["every"] or _is_a_time(scan, match)):
        return None
    relative = "days_away" if "part_of_day" in _NAMES[name] else "which"
    repeated = 2 if match["other"] else 1 if match["every"] or match["plural"] else None
    return {**fields(**{relative: which}, repeated=repeated, **wording), **_NAMES[name]}


def _days(unit: str, count: int) -> float:
    # Twelve months must come to a year.
    return round(count * 365 / 12) if unit == "month" else round(count * _AGO_UNITS[unit], 6)


def _is_a_time(scan: Scan, match: re.Match[str]) -> bool:
    """Tell "Sat" from "sat", and the season from "a fall in prices"."""
    name, start = match["name"], match.start()
    if name in ("sat", "sun", "wed", "weds", "mon"):
        ranged = "-" in scan.lower[max(0, start - 1) : match.end() + 1]
        capital = scan.text[start].isupper() and scan.word_before(start).lower() != "the"
        cued = scan.follows(_CUE, start) and not scan.counts_something(match.end())
        return (capital and (ranged or not scan.counts_something(match.end()))) or (
            cued and name != "sun"
        )
    if name in ("fall", "spring"):
        seasonal = scan.word_after(match.end()) in _SEASON_NOUNS
        return match.group() == name and (seasonal or scan.follows(_SEASON_CUE, start))
    return not (name == "night" and match.group() == "nights")
