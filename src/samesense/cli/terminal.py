"""What every command needs in order to talk to a terminal."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from samesense.control_characters import printable as printable
from samesense.progress import Advance
from samesense.results import DETAIL, MARKS

_COLOURS = {"conflict": "\x1b[1;31m", DETAIL: "\x1b[33m"}
_PLAIN = "\x1b[0m"


def difference_marks() -> dict[str, tuple[str, str]]:
    """What goes around a conflict and a detail: brackets, and colour where it is welcome."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return MARKS
    return {mark: (_COLOURS[mark] + start, end + _PLAIN) for mark, (start, end) in MARKS.items()}


def note(message: str) -> None:
    """Tell the user something on stderr, above any progress bar."""
    text = "\n".join(map(printable, message.split("\n")))
    if sys.stderr.isatty() and "tqdm" in sys.modules:
        from tqdm import tqdm

        tqdm.write(text, file=sys.stderr)
    else:
        print(text, file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], *, left: int = 1) -> None:
    """Print aligned columns: the first `left` flush left, the others flush right."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [
            cell.ljust(width) if index < left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        ]
        print("  ".join(cells).rstrip())


@contextmanager
def progress_bar(label: str, total: int | None, unit: str) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm

    in_bytes = unit == "B"
    with tqdm(
        desc=printable(label),
        total=total,
        unit=unit if in_bytes else f" {unit}",
        unit_scale=in_bytes,
        leave=False,
    ) as bar:
        yield bar.update


def fixed(value: float | None, places: int, sign: str = "") -> str:
    """An undefined figure is a dash."""
    return "-" if value is None else f"{value:{sign}z.{places}f}"


def interval(ends: Sequence[float] | None, places: int, sign: str = "") -> str:
    return "-" if ends is None else " to ".join(fixed(end, places, sign) for end in ends)
