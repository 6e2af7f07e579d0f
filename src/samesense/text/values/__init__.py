"""Values in a text, read so that they can be compared whatever their spelling."""

from dataclasses import replace

from samesense.text.values.clock import find_clock_times
from samesense.text.values.codes import Code, find_labels, find_literals, find_serials
from samesense.text.values.dates import find_dates
from samesense.text.values.moments import Moment
from samesense.text.values.named_times import find_named_times, joined_moments
from samesense.text.values.quantities import Quantity, find_quantities
from samesense.text.values.rates import find_rates
from samesense.text.values.scan import Scan
from samesense.text.values.series import Series, joined_series
from samesense.text.values.value import Agreement, Value

__all__ = ["Agreement", "Code", "Moment", "Quantity", "Series", "Value", "find_values", "unify"]

# The most particular forms go first, and each hides what it read from the others.
_READERS = (
    find_literals,
    find_dates,
    find_clock_times,
    find_serials,
    find_rates,
    find_named_times,
    find_labels,
    find_quantities,
)


def find_values(text: str) -> list[Value]:
    """The numbers, measures, times and codes of a normalised text, in order, none overlapping."""
    scan = Scan(text)
    found: list[Value] = []
    for reader in _READERS:
        for value in reader(scan):
            if scan.take(value.start, value.end):
                found.append(value)
    values: list[Value] = []
    for value in sorted(found, key=lambda value: value.start):
        last = values[-1] if values else None
        if last and (
            joined := joined_moments(scan, last, value) or joined_series(scan, last, value)
        ):
            values[-1] = joined
        else:
            values.append(value)
    return [v if v.written else replace(v, written=text[v.start : v.end]) for v in values]


def unify(text: str) -> str:
    """The text with each number, measure and time in one spelling: "two kilos" becomes "2 kg"."""
    pieces: list[str] = []
    position = 0
    for value in find_values(text):
        numeral = value.written.lower() in ("zero", "one", "first", "second")
        if not isinstance(value, Code) and (numeral or not value.soft):
            pieces += [text[position : value.start], value.canonical]
            position = value.end
    return "".join(pieces) + text[position:]
