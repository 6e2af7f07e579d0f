"""Time zones: AEDT, ET, UTC+2, Europe/Paris, and how far apart two of them are."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from itertools import product
from zoneinfo import ZoneInfo, available_timezones

# These follow daylight saving, as their cities do.
_REGIONS = {"et": "New_York", "ct": "Chicago", "mt": "Denver", "pt": "Los_Angeles"}
_REGIONS |= {"eastern": "New_York", "central": "Chicago", "pacific": "Los_Angeles"}
# Enough days to meet the weeks in which one country has changed its clocks and another hasn't.
_DAYS = [datetime(2025, month, day, 12) for month in range(1, 13) for day in (1, 15)]
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?")

#: Patterns, in lower case, for an offset from UTC and for what may be a zone's name.
UTC_OFFSET = r"(?:utc|gmt) ?[+-]\d\d?(?::?[0-5]\d)?\b"
ZONE_NAME = r"(?:eastern|central|pacific) time|[a-z]+(?:/[a-z_]+)+|utc|msk|[a-z]{1,3}t"


def is_zone(written: str) -> bool:
    """In lower case, "eat" and "west" are only words."""
    name = written.lower()
    likely = written.isupper() or re.search(r"/| time|^(?:utc|gmt|cet|[ecmp]t|.+[^aeiou]t)$", name)
    return bool(likely) and bool(_offsets(name)[0])


def minutes_apart(a: str, b: str) -> set[int]:
    """How far the second zone may be ahead of the first. It can turn on the day or the reading."""
    if a == b:
        return {0}
    days = zip(_offsets(a), _offsets(b), strict=True)
    return {theirs - mine for day in days for mine, theirs in product(*day)}


def _offsets(name: str) -> list[set[int]]:
    """For each of the days, the minutes that the zone may be ahead of UTC: IST has three."""
    if offset := _OFFSET.fullmatch("+0" if name in ("z", "utc", "gmt") else name):
        minutes = 60 * int(offset[2]) + int(offset[3] or 0)
        return [{-minutes if offset[1] == "-" else minutes}] * len(_DAYS)
    city = _REGIONS.get(name.removesuffix(" time"))
    return _known().get(f"america/{city}".lower() if city else name, [set()] * len(_DAYS))


@cache
def _known() -> dict[str, list[set[int]]]:
    """Places and abbreviations. Manila is left out, or no PST could be converted."""
    places, abbreviations = {}, defaultdict(set)
    for place in available_timezones() - {"Asia/Manila"}:
        zone = ZoneInfo(place)
        offsets = [(zone.utcoffset(day) or timedelta()) // timedelta(minutes=1) for day in _DAYS]
        places[place.lower()] = [{offset} for offset in offsets]
        for day, offset in zip(_DAYS, offsets, strict=True):
            abbreviations[str(zone.tzname(day)).lower()].add(offset)
    return places | {name: [offsets] * len(_DAYS) for name, offsets in abbreviations.items()}
