"""Times of day: 3 pm, 15:00, half past nine, eleven at night, noon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from samesense.text.values.numbers import SMALL_WORDS, small_number
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.units import read_unit
from samesense.text.values.value import Agreement, Value

_ZONES = {"utc": 0, "gmt": 0, "bst": 60, "cet": 60, "cest": 120, "eet": 120, "ist": 330}
_ZONES |= {"jst": 540, "aest": 600, "est": -300, "edt": -240, "cst": -360, "cdt": -300}
_ZONES |= {"mst": -420, "mdt": -360, "pst": -480, "pdt": -420, "et": -300, "pt": -480}
_ZONES |= {"eastern time": -300, "central time": -360, "pacific time": -480}
_DAY = 24 * 60

_N = rf"(?:\d\d?(?!\d)|{SMALL_WORDS})"
_HALF = r"[ap]\.m\b\.?|[ap]m\b|in the (?:morning|afternoon|evening)|at night"
_HINT = re.compile(
    r"\d[:.h]\d\d|[ap]\.?m\b|clock|noon|midday|night|morning|evening|\d{4} ?h"
    r"|\b(?:past|to|at|until|till|by|from|before|after|around|for|half) (?:\d|[efnost][a-z]{2})"
)
_CLOCK = re.compile(
    r"(?<![\w.,:$€£/])(?:"
    r"(?:(?:12|twelve)(?::00| o'?clock)? )?(?P<named>noon|midday|midnight)\b"
    rf"|(?:(?P<lead>half|(?:a )?quarter|{_N}(?: minutes)?)[ -](?P<way>past|to|after)[ -])?"
    rf"(?:(?P<hour>{_N}|noon|midnight)"
    r"(?:(?P<mark>[:.h]| : )(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?!\d)"
    rf"|[ -](?P<spoken>(?:oh |(?=fifteen|twenty|thirty|forty|fifty|ten\b)){SMALL_WORDS}))?"
    r"|(?P<military>[01]\d|2[0-3])(?P<military_minute>[0-5]\d)(?= ?(?:hours|hrs)\b))"
    r"(?P<oclock> ?o' ?clock| oclock)?"
    rf"(?: ?(?P<half>{_HALF}))?"
    rf")(?: (?P<zone>{any_of(_ZONES)})\b)?"
)
_CUE = re.compile(r"\b(?:at|until|till|til)(?: about| around)? \Z")
_WEAK_CUE = re.compile(r"\b(?:at|until|till|by|before|after|around|for|is|it's) (?:a )?\Z")
_LATER_HALF = re.compile(rf" ?(?:[-–]|to|and|or|until|till) ?{_N}(?:[:.]\d\d)? ?({_HALF})")
_DAY_PART = re.compile(
    r" (?:tonight|(?:on |this )?(?:[a-z]+ )?(?:(morning)|afternoon|evening|night))\b"
)


@dataclass(frozen=True, kw_only=True)
class Clock(Value):
    # Minutes after midnight: as written, then twelve hours on if the text leaves that open.
    minutes: tuple[float, ...]
    # Written like 9:30, with nothing to say which half of the day.
    digital: bool = False
    zone: int | None = None

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Clock)
        shift = 0 if self.zone is None or other.zone is None else other.zone - self.zone
        mine = [(minute + shift) % _DAY for minute in self.minutes]
        if mine[0] == other.minutes[0]:
            return Agreement.EQUAL
        if (self.digital and other.digital) or not set(mine) & set(other.minutes):
            return Agreement.DIFFERENT
        # 10:00 may well be on the 24-hour clock, which 7:30 isn't.
        unsure = any(
            c.digital and len(c.minutes) > 1 and 600 <= c.minutes[0] < 720 for c in (self, other)
        )
        return Agreement.COMPATIBLE if unsure else Agreement.EQUAL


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
    if hour > 24 or minute > 59 or not (named or _is_a_time(scan, match, hour)):
        return None
    if not half and _LATER_HALF.match(scan.lower, match.end()):
        half = "either"
    elif not half and (part := _DAY_PART.match(scan.lower, match.end())):
        half = "am" if part[1] else "pm"

    settled = named or hour > 12 or written.startswith("0")
    if half and half != "either" and not (named or hour > 12):
        small_hours = half == "at night" and (hour < 5 or hour == 12)
        before_noon = half in ("am", "a.m", "a.m.", "in the morning") or small_hours
        hour, settled = hour % 12 + 12 * (not before_noon), True
    minutes = 60 * hour + minute + int(match["second"] or 0) / 60 + _lead_minutes(match)
    minutes %= _DAY
    whole = int(minutes)
    return Clock(
        start=match.start(),
        end=match.end(),
        kind="time",
        canonical=f"{whole // 60:02}:{whole % 60:02} {(match['zone'] or '').upper()}".strip(),
        figure=None if match["lead"] else (hour % 12 or 12) + minute / 100,
        minutes=(minutes,) if settled else (minutes, (minutes + _DAY / 2) % _DAY),
        digital=bool(match["minute"]) and not half,
        zone=_ZONES.get(match["zone"]),
    )


def _is_a_time(scan: Scan, match: re.Match[str], hour: int) -> bool:
    end = match.end()
    if match["military"]:
        return match["military"].startswith("0") or scan.follows(_CUE, match.start())
    if match["half"] or match["oclock"] or match["lead"] or match["zone"]:
        return True
    if match["mark"] in (":", " : ") or _LATER_HALF.match(scan.lower, end):
        return True
    if (
        re.match(r"[.,:/-]?\d|\w| and a| point", scan.lower[end : end + 6])
        or read_unit(scan, end)[0]
    ):
        return False
    cue = _WEAK_CUE if match["spoken"] else _CUE
    fits = 0 < hour <= 12 or bool(match["minute"])
    return fits and scan.follows(cue, match.start()) and not scan.counts_something(end)


def _lead_minutes(match: re.Match[str]) -> int:
    if not (lead := match["lead"]):
        return 0
    minutes = 30 if lead == "half" else 15 if lead.endswith("quarter") else small_number(lead)
    return -minutes if match["way"] == "to" else minutes
