"""How often: daily, every other week, twice a day, per annum."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from samesense.text.values.numbers import SMALL_WORDS, plain, small_number
from samesense.text.values.quantities import Quantity
from samesense.text.values.scan import Scan, any_of
from samesense.text.values.units import units_named
from samesense.text.values.value import Agreement, Value

_DAY, _MONTH, _YEAR = 86400, 2629800, 31557600
# How far 30 days are from the mean month.
_CALENDAR_SLACK = 0.015
_ADVERBS = {"hourly": 3600, "daily": _DAY, "nightly": _DAY, "weekly": 7 * _DAY}
_ADVERBS |= {"fortnightly": 14 * _DAY, "biweekly": 14 * _DAY, "monthly": _MONTH}
_ADVERBS |= {"quarterly": _YEAR // 4, "yearly": _YEAR, "annual": _YEAR, "annually": _YEAR}
_PERIOD = r"(?:second|sec|minute|min|hour|hr|day|week|wk|fortnight|month|mo|quarter|year|yr|annum)"
_COUNT = rf"(?:\d{{1,4}}|{SMALL_WORDS})"
_HINT = re.compile(rf"{_PERIOD}|ly\b|annual")
_RATE = re.compile(
    rf"(?:(?<![\d.,/])\b(?P<times>once|twice|thrice|(?P<count>{_COUNT})(?: times| ?x))[ -]?)?"
    rf"(?:(?<![a-z])(?P<adverb>{any_of(_ADVERBS)})"
    rf"|(?:\b(?P<word>every|each|per|an?|on alternate)[ -]|/ ?)"
    rf"(?:(?P<other>other|second) |(?P<half>half)(?: an?)?[ -]|single "
    rf"|(?P<length>{_COUNT})[ -]?)?(?P<period>{_PERIOD})s?)\b"
)
# "25 days a year" is a rate, where "it took a year" is a duration.
_AMOUNT = re.compile(
    rf"(?:[\d$€£%]|\b{SMALL_WORDS})[\d.,k]*(?: (?!(?:in|for|after|within|over|and|about|than"
    r"|ago)\b)[a-z]+){0,3} \Z"
)
_NOT_A_RATE = re.compile(r" (?:ago|later|earlier|before|after|from|and a)\b")
_SPEED = re.compile(r"\b(?:miles?|km|kilomet\w+|met(?:re|er)s?|m|[mgk]b|\w+bits?|beats|frames) ?\Z")


@dataclass(frozen=True, kw_only=True)
class Rate(Value):
    seconds_apart: float
    # "Nightly" says more than "daily", and "biweekly" may be twice a week.
    wording: str = ""

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Rate)
        if math.isclose(self.seconds_apart, other.seconds_apart):
            return Agreement.EQUAL if self.wording == other.wording else Agreement.COMPATIBLE
        by_calendar = [rate.seconds_apart % _MONTH == 0 for rate in (self, other)].count(True) == 1
        near = math.isclose(self.seconds_apart, other.seconds_apart, rel_tol=_CALENDAR_SLACK)
        return Agreement.COMPATIBLE if near and by_calendar else Agreement.DIFFERENT

    def _compare_unlike(self, other: Value) -> Agreement:
        if not isinstance(other, Quantity) or other.dimension != "duration":
            return Agreement.INCOMPARABLE
        amount, unit = other.measures[0]
        same = math.isclose(self.seconds_apart, unit.in_base(amount))
        return Agreement.COMPATIBLE if same else Agreement.INCOMPARABLE


def find_rates(scan: Scan) -> Iterator[Rate]:
    if not _HINT.search(scan.lower):
        return
    for match in _RATE.finditer(scan.lower):
        word, period = match["word"], match["period"]
        if word in ("a", "an") and (
            match["length"]
            or match["other"]
            or match["half"]
            or scan.word_before(match.start()) in ("of", "half")
            or _NOT_A_RATE.match(scan.lower, match.end())
            or period in ("quarter", "second")
            or not (match["times"] or scan.follows(_AMOUNT, match.start()))
        ):
            continue
        if period in ("hour", "second", "minute") and scan.follows(_SPEED, match.start()):
            continue
        if period:
            seconds = _YEAR / 4 if period == "quarter" else units_named(period)[0].size
            doubled = match["other"] or word == "on alternate"
            seconds *= (
                2 if doubled else 0.5 if match["half"] else small_number(match["length"] or "1")
            )
        else:
            seconds = _ADVERBS[match["adverb"]]
        times = {"twice": 2, "thrice": 3}.get(match["times"]) or small_number(match["count"] or "1")
        if not times:
            continue
        seconds /= times
        yield Rate(
            start=match.start(),
            end=match.end(),
            kind="quantity" if match["times"] or match["length"] else "time",
            canonical=_spelling(seconds),
            soft=not (match["times"] or match["length"] or match["other"]),
            seconds_apart=seconds,
            wording=match["adverb"] if match["adverb"] in ("nightly", "biweekly") else "",
        )


def _spelling(seconds: float) -> str:
    periods = [units_named(name)[0] for name in ("year", "month", "week", "day", "hour", "minute")]
    unit = next((unit for unit in periods if seconds % unit.size == 0), units_named("second")[0])
    return f"every {plain(seconds / unit.size)} {unit.symbol}".replace(" 1 ", " ")
