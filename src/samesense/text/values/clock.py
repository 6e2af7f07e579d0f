"""Times of day: 3 pm, 15:00, half past nine, eleven at night, noon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from samesense.text.values.numbers import SMALL_WORDS, small_number
from samesense.text.values.scan import Scan
from samesense.text.values.units import read_unit
from samesense.text.values.value import Agreement, Value
from samesense.text.values.zones import UTC_OFFSET, ZONE_NAME, is_zone, minutes_apart

_DAY = 24 * 60

_N = rf"(?:\d\d?(?!\d)|{SMALL_WORDS})"
_HALF = r"[ap]\.m\b\.?|[ap]m\b|in the (?:morning|afternoon|evening)|at night"
_MORNING = ("am", "a.m", "a.m.", "in the morning")
_HINT = re.compile(
    r"\d[:.h]\d\d|[ap]\.?m\b|clock|noon|midday|night|morning|evening|\d{4} ?h"
    r"|\b(?:past|to|at|until|till|by|from|before|after|around|for|half) (?:\d|[efnost][a-z]{2})"
)
_CLOCK = re.compile(
    r"(?<![\w.,:$€£/])(?<!utc[+-])(?<!gmt[+-])(?:"
    r"(?:(?:12|twelve)(?::00| o'?clock)? )?(?P<named>noon|midday|midnight)\b"
    rf"|(?:(?P<lead>half|(?:a )?quarter|{_N}(?: minutes)?)[ -](?P<way>past|to|after)[ -])?"
    rf"(?:(?P<hour>{_N}|noon|midnight)"
    r"(?:(?P<mark>[:.h]| : )(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r"(?!\d)"
    rf"|[ -](?P<spoken>(?:oh |(?=fifteen|twenty|thirty|forty|fifty|ten\b)){SMALL_WORDS}))?"
    r"|(?P<military>[01]\d|2[0-3])(?P<military_minute>[0-5]\d)(?= ?(?:hours|hrs)\b))"
    r"(?P<oclock> ?o' ?clock| oclock)?"
    rf"(?: ?(?P<half>{_HALF}))?"
    r")"
)
_ZONE = re.compile(
    rf"(?: ?(\()?(?:(?P<offset>{UTC_OFFSET})|(?P<name>{ZONE_NAME})\b)(?(1)\)))"
    r"|(?P<iso>z| ?[+-][01]\d(?::?[0-5]\d)?)(?![\w:])"
)
_CUE = re.compile(r"\b(?:at|until|till|til)(?: about| around)? \Z")
_WEAK_CUE = re.compile(r"\b(?:at|until|till|by|before|after|around|for|is|it's) (?:a )?\Z")
_LATER_HALF = re.compile(rf" ?(?:[-–]|to|and|or|until|till) ?({_N})(?:[:.]\d\d)? ?({_HALF})")
_DAY_PART = re.compile(
    r" (?:tonight|(?:on |this )?(?:[a-z]+ )?(?:(morning)|afternoon|evening|night))\b"
)


@dataclass(frozen=True, kw_only=True)
class Clock(Value):
    # Minutes after midnight: as written, then twelve hours on if the text leaves that open.
    minutes: tuple[float, ...]
    # Written like 9:30, with nothing to say which half of the day.
    digital: bool = False
    zone: str = ""

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Clock)
        shifts = minutes_apart(self.zone, other.zone) if self.zone and other.zone else {0}
        digital = self.digital and other.digital
        mine, theirs = (c.minutes[:1] if digital else c.minutes for c in (self, other))
        if not any((a + shift - b) % _DAY == 0 for a in mine for b in theirs for shift in shifts):
            return Agreement.DIFFERENT
        if len(shifts) > 1:
            return Agreement.AMBIGUOUS
        # Across midnight, the day that the text names would have to change too.
        same = mine[0] + min(shifts) == theirs[0] and bool(self.zone) == bool(other.zone)
        as_open = len(mine) == len(theirs) or self._is_on_24_hours or other._is_on_24_hours
        return Agreement.EQUAL if same and as_open else Agreement.COMPATIBLE

    @property
    def _is_on_24_hours(self) -> bool:
        """Whether it has the two digits of that clock, as 10:00 has and 7:30 hasn't."""
        return self.digital and len(self.minutes) > 1 and self.minutes[0] >= 10 * 60


def find_clock_times(scan: Scan) -> Iterator[Clock]:
    if not _HINT.search(scan.lower):
        return
    position = 0
    while match := _CLOCK.search(scan.lower, position):
        position = match.end()
        if match["lead"] and not _counts_from_hour(scan, match):
            # "9 to 5 pm" is two times.
            first = _CLOCK.match(scan.lower, match.start(), match.end("lead"))
            position = match.end("lead")
            if first and (clock := _clock(scan, first)):
                yield clock
        elif clock := _clock(scan, match):
            position = clock.end
            yield clock


def _counts_from_hour(scan: Scan, match: re.Match[str]) -> bool:
    lead = match["lead"]
    if match["minute"] or match["military"]:
        return False
    if match["way"] == "past" or lead.endswith(("quarter", "minutes")):
        return True
    return (
        lead in ("five", "ten", "twenty", "twenty-five", "5", "10", "20", "25")
        and scan.follows(_WEAK_CUE, match.start())
        and not scan.counts_something(match.end())
    )


def _clock(scan: Scan, match: re.Match[str]) -> Clock | None:
    written = match["named"] or match["hour"] or match["military"]
    named = written in ("noon", "midday", "midnight")
    hour = 12 * (written != "midnight") if named else small_number(written)
    minute = small_number(match["minute"] or match["spoken"] or match["military_minute"] or "0")
    half = match["half"]
    zone, end = _zone(scan, match)
    if hour > 12 and half in _MORNING:
        return None
    if hour > 24 or minute > 59 or not (named or zone or _is_a_time(scan, match, hour)):
        return None
    if not half and (later := _LATER_HALF.match(scan.lower, match.end())):
        # "9 to 11 pm" is all in the evening, and "9 to 5 pm" isn't.
        half = later[2] if hour % 12 < small_number(later[1]) % 12 else "either"
    elif not half and (part := _DAY_PART.match(scan.lower, match.end())):
        half = "am" if part[1] else "at night" if "night" in part.group() else "pm"

    settled = named or hour > 12 or written.startswith("0")
    if half and half != "either" and not (named or hour > 12):
        small_hours = half == "at night" and (hour < 5 or hour == 12)
        before_noon = half in _MORNING or small_hours
        hour, settled = hour % 12 + 12 * (not before_noon), True
    minutes = 60 * hour + minute + float(match["second"] or 0) / 60
    if match["lead"]:
        minutes = (minutes + _lead_minutes(match)) % _DAY
    whole = int(minutes)
    return Clock(
        start=match.start(),
        end=end,
        kind="time",
        canonical=f"{whole // 60:02}:{whole % 60:02} {zone.upper()}".strip(),
        figure=None if match["lead"] else (hour % 12 or 12) + minute / 100,
        minutes=(minutes,) if settled else (minutes, (minutes + _DAY / 2) % _DAY),
        digital=bool(match["minute"]) and not half,
        zone=zone,
    )


def _zone(scan: Scan, time: re.Match[str]) -> tuple[str, int]:
    """The zone that follows a time, and its end; or "", and the time's end."""
    found = _ZONE.match(scan.lower, time.end())
    # A bare figure may be anything, as in "2 ct" and "1 PT".
    marked = time["named"] or time["half"] or time["oclock"] or time["mark"] == ":"
    if found and (marked or scan.follows(_CUE, time.start())):
        # "09:00-17:00" is a range, unless it is part of a timestamp.
        stamped = time["second"] or scan.text.endswith("T", 0, time.start())
        named = found["name"] and is_zone(scan.text[slice(*found.span("name"))])
        if named or found["offset"] or (found["iso"] and (stamped or found["iso"][0] in "z+")):
            return found.group().strip(" ()"), found.end()
    return "", time.end()


def _is_a_time(scan: Scan, match: re.Match[str], hour: int) -> bool:
    end = match.end()
    if match["military"]:
        return match["military"].startswith("0") or scan.follows(_CUE, match.start())
    if match["half"] or match["oclock"] or match["lead"]:
        return True
    if match["mark"] in (":", " : ") or _LATER_HALF.match(scan.lower, end):
        return True
    if (
        re.match(r"[.,:/-]?\d| \d{3}|\w| and a| point", scan.lower[end : end + 6])
        or read_unit(scan, end)[0]
    ):
        return False
    cue = _WEAK_CUE if match["spoken"] else _CUE
    fits = 0 < hour <= 12 or bool(match["minute"])
    return fits and scan.follows(cue, match.start()) and not scan.counts_something(end)


def _lead_minutes(match: re.Match[str]) -> int:
    lead = match["lead"]
    minutes = 30 if lead == "half" else 15 if lead.endswith("quarter") else small_number(lead)
    return -minutes if match["way"] == "to" else minutes
