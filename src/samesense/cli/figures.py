"""Numbers as the reports print them. An undefined one is a dash."""

from collections.abc import Sequence


def fixed(value: float | None, places: int, sign: str = "") -> str:
    return "-" if value is None else f"{value:{sign}z.{places}f}"


def interval(ends: Sequence[float] | None, places: int, sign: str = "") -> str:
    return "-" if ends is None else " to ".join(fixed(end, places, sign) for end in ends)
