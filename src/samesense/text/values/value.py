"""What all values share: a place in the text, and a way to be compared."""

from dataclasses import dataclass
from enum import IntEnum


class Agreement(IntEnum):
    """How two values compare, from the least agreement to the most."""

    INCOMPARABLE = 0  # a weekday and a price
    DIFFERENT = 1
    AMBIGUOUS = 2  # 03/04 and 3 April, or $5 and USD 5: it depends on how the first is read
    COMPATIBLE = 3  # June and 3 June, or 5 and 5 kg: one is vaguer
    EQUAL = 4  # surely the same, with every character of both accounted for


@dataclass(frozen=True, kw_only=True)
class Value:
    start: int
    end: int
    # The kind of conflict that a change to it makes: "quantity", "time" or "name".
    kind: str
    # One spelling for all the ways of writing it.
    canonical: str
    written: str = ""
    # The number that may stand for it alone, as "at 5" does for "at 5 pm".
    figure: float | None = None
    # True of words that often count nothing: "the blue one", "at first", "once it loads".
    soft: bool = False

    @property
    def is_bare_number(self) -> bool:
        return False

    def compare(self, other: "Value") -> Agreement:
        """Symmetric: a.compare(b) is b.compare(a)."""
        if type(self) is type(other):
            return self._compare_like(other)
        if self.written == other.written:
            return Agreement.EQUAL  # Only their surroundings made them two types.
        found = max(self._compare_unlike(other), other._compare_unlike(self))
        if found or self.figure is None or other.figure is None:
            return found
        if self.is_bare_number or other.is_bare_number:
            return Agreement.COMPATIBLE if self.figure == other.figure else Agreement.DIFFERENT
        return Agreement.INCOMPARABLE

    def _compare_like(self, other: "Value") -> Agreement:
        raise NotImplementedError

    def _compare_unlike(self, other: "Value") -> Agreement:
        return Agreement.INCOMPARABLE
