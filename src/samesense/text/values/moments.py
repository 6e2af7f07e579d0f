"""A point or stretch of the calendar, held as whichever fields the text states."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from samesense.text.values.quantities import Quantity
from samesense.text.values.value import Agreement, Value

# Each field holds the values that it allows: "the weekend" is the weekday {5, 6}.
Fields = Mapping[str, frozenset[Hashable]]


def fields(**stated: Hashable) -> Fields:
    return {
        name: value if isinstance(value, frozenset) else frozenset([value])
        for name, value in stated.items()
        if value is not None
    }


@dataclass(frozen=True, kw_only=True)
class Moment(Value):
    # Two for a date such as 03/04: day first, then month first.
    readings: tuple[Fields, ...]

    @property
    def is_ambiguous(self) -> bool:
        return len(self.readings) > 1

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Moment)
        if self.is_ambiguous and other.is_ambiguous:
            # Two texts are taken to keep one convention, whichever it is.
            return max(map(_compare, self.readings, other.readings))
        found = {_compare(mine, theirs) for mine in self.readings for theirs in other.readings}
        return found.pop() if len(found) == 1 else Agreement.AMBIGUOUS

    def _compare_unlike(self, other: Value) -> Agreement:
        if not isinstance(other, Quantity):
            return Agreement.INCOMPARABLE
        amount, unit = other.measures[0]
        if other.kind == "time":
            return _compare(self.readings[0], fields(year=int(amount)))
        for offset in self.readings[0].get("days_away", ()):
            # "in two days" may be "the day after tomorrow".
            if unit.dimension == "duration" and isinstance(offset, int) and offset:
                same = round(unit.in_base(amount) / 86400) == abs(offset)
                return Agreement.COMPATIBLE if same else Agreement.INCOMPARABLE
        return Agreement.INCOMPARABLE


def _compare(a: Fields, b: Fields) -> Agreement:
    shared = a.keys() & b.keys()
    if not shared:
        return Agreement.INCOMPARABLE
    if any(a[name].isdisjoint(b[name]) for name in shared):
        return Agreement.DIFFERENT
    # "Tonight" is "this evening", and "on Monday" is "this Monday".
    loose = {"part_of_day", "which"}
    same = a.keys() - {"which"} == b.keys() - {"which"} and all(
        a[name] == b[name] for name in shared - loose
    )
    return Agreement.EQUAL if same else Agreement.COMPATIBLE
