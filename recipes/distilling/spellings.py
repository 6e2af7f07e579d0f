"""Random values, each spelled in several ways, beside a near miss spelled likewise."""

import random
from collections.abc import Callable
from dataclasses import dataclass

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()


@dataclass(frozen=True)
class Contrast:
    value: list[str]
    near_miss: list[str]


def in_words(number: int) -> str:
    """A whole number below 100."""
    if number < 20:
        return _UNITS[number]
    return _TENS[number // 10 - 2] + (f"-{_UNITS[number % 10]}" if number % 10 else "")


def _date(rng: random.Random) -> Contrast:
    def spelled(day: int, month: int, year: int | None) -> list[str]:
        name = _MONTHS[month]
        ending = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
        forms = [f"{day} {name}", f"{name} {day}", f"{name} {day}{ending}", f"{day} {name[:3]}"]
        forms.append(f"the {day}{ending} of {name}")
        return (
            [*(f"{f} {year}" for f in forms), f"{year}-{month + 1:02}-{day:02}"] if year else forms
        )

    day, other_day = rng.sample(range(1, 29), 2)
    month, other_month = rng.sample(range(12), 2)
    year = rng.choice([None, rng.randrange(1990, 2035)])
    misses = [(other_day, month, year), (day, other_month, year)]
    if year:
        misses.append((day, month, year + rng.choice([-10, -1, 1, 2])))
    return Contrast(spelled(day, month, year), spelled(*rng.choice(misses)))


def _clock(rng: random.Random) -> Contrast:
    def spelled(hour: int, minute: int, half: str) -> list[str]:
        face = f"{hour}:{minute:02}" if minute else f"{hour}"
        part = "morning" if half == "a" else "afternoon" if hour < 6 else "evening"
        full = f"{hour + 12 * (half == 'p'):02}:{minute:02}"
        return [
            f"{face} {half}m",
            f"{face} {half}.m.",
            f"{face}{half}m",
            f"{face} in the {part}",
            full,
        ]

    hour, other_hour = rng.sample(range(1, 12), 2)
    minute, other_minute = rng.choice([(0, 30), (0, 15), (30, 45), (45, 15)])
    half, other_half = rng.sample("ap", 2)
    misses = [(other_hour, minute, half), (hour, other_minute, half), (hour, minute, other_half)]
    return Contrast(spelled(hour, minute, half), spelled(*rng.choice(misses)))


def _weekday(rng: random.Random) -> Contrast:
    return Contrast(*([day, day[:3]] for day in rng.sample(_WEEKDAYS, 2)))


def _counted(rng: random.Random, highest: int, *forms: str) -> Contrast:
    """Two whole numbers, in forms that may use {n}, {words} and {thousands}."""
    return Contrast(
        *(
            [form.format(n=n, words=in_words(n), thousands=n * 1000) for form in forms]
            for n in rng.sample(range(2, highest), 2)
        )
    )


def _in_two_units(rng: random.Random, units: list[tuple[str, str, int, str]]) -> Contrast:
    """Each unit is (name, other spelling, how many of the smaller unit, the smaller unit)."""

    def spelled(n: int, unit: tuple[str, str, int, str]) -> list[str]:
        name, other, factor, smaller = unit
        return [f"{n} {name}", f"{n} {other}", f"{in_words(n)} {other}", f"{n * factor} {smaller}"]

    number, other_number = rng.sample(range(2, 7), 2)
    unit, other_unit = rng.sample(units, 2)
    miss = rng.choice([(other_number, unit), (number, other_unit)])
    return Contrast(spelled(number, unit), spelled(*miss))


_DURATIONS = [
    ("hrs", "hours", 60, "minutes"),
    ("days", "days", 24, "hours"),
    ("weeks", "weeks", 7, "days"),
    ("yrs", "years", 12, "months"),
]
_WEIGHTS = [("kg", "kilograms", 1000, "g"), ("lb", "pounds", 16, "oz"), ("g", "grams", 1000, "mg")]
_PRICES = [
    ("${n}", "{n} dollars", "{words} dollars", "USD {n}"),
    ("€{n}", "{n} euros", "{words} euros", "{n} EUR"),
    ("${thousands:,}", "${n}k", "{words} thousand dollars", "{thousands} dollars"),
    ("£{n} million", "£{n}m", "£{thousands:,},000", "{words} million pounds"),
]

CONTRASTS: dict[str, Callable[[random.Random], Contrast]] = {
    "date": _date,
    "clock": _clock,
    "weekday": _weekday,
    "duration": lambda rng: _in_two_units(rng, _DURATIONS),
    "weight": lambda rng: _in_two_units(rng, _WEIGHTS),
    "count": lambda rng: _counted(rng, rng.choice([13, 60]), "{n}", "{words}"),
    "percent": lambda rng: _counted(rng, 60, "{n}%", "{n} percent", "{words} per cent"),
    "money": lambda rng: _counted(rng, 50, *rng.choice(_PRICES)),
}
