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
        if self.written != other.written == "/".join(self.written.split("/", 1)[::-1]):
            found.add(Agreement.DIFFERENT)  # 3/15 and 15/3 are one day, but two scores.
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
    # "Tonight" is "this evening", but a night shift isn't an evening shift.
    loose = {"part_of_day"} if "days_away" in shared else set()
    same = a.keys() == b.keys() and all(a[name] == b[name] for name in shared - loose)
    return Agreement.EQUAL if same else Agreement.COMPATIBLE
