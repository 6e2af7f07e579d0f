"""Figures that belong together and in order: a size, 1920x1080, or a ratio, 3:1."""

import re
from dataclasses import dataclass, replace

from samesense.text.values.quantities import Quantity
from samesense.text.values.scan import Scan
from samesense.text.values.value import Agreement, Value

_GAP = re.compile(r"(:)| ?[xX×] ?| by ")
# Length, width and height.
_MOST_PARTS = 3


@dataclass(frozen=True, kw_only=True)
class Series(Value):
    parts: tuple[Quantity, ...]
    mark: str

    def _compare_like(self, other: Value) -> Agreement:
        assert isinstance(other, Series)
        if (self.mark, len(self.parts)) != (other.mark, len(other.parts)):
            return Agreement.DIFFERENT
        found = min(map(Value.compare, self.parts, other.parts))
        # In "50 m x 48 mm" the units tell the length from the width. Otherwise only order does.
        if all(len({p.measures[0][1] for p in s.parts}) == len(s.parts) for s in (self, other)):
            return max(found, min(map(Value.compare, self.parts, reversed(other.parts))))
        return found

    def _compare_unlike(self, other: Value) -> Agreement:
        shared = any(part.compare(other) >= Agreement.COMPATIBLE for part in self.parts)
        return Agreement.COMPATIBLE if shared else Agreement.INCOMPARABLE


def joined_series(scan: Scan, first: Value, second: Value) -> Series | None:
    """A count of something other than a length, as in "12 x 330 ml", stays two values."""
    gap = _GAP.fullmatch(scan.text, first.end, second.start)
    if not (gap and isinstance(first, Quantity | Series) and isinstance(second, Quantity)):
        return None
    parts = [*first.parts, second] if isinstance(first, Series) else [first, second]
    mark = gap[1] or "x"
    if isinstance(first, Series) and (first.mark != mark or len(parts) > _MOST_PARTS):
        return None
    if any(part.soft or part.dimension not in ("", "length") for part in parts):
        return None
    # "10 x 20 cm" is centimetres both ways.
    unit = second.measures[0][1]
    parts = [p if p.dimension else replace(p, measures=((p.measures[0][0], unit),)) for p in parts]
    return Series(
        start=first.start,
        end=second.end,
        kind="quantity",
        canonical=(gap[1] or " x ").join([first.canonical, second.canonical]),
        parts=tuple(parts),
        mark=mark,
    )
