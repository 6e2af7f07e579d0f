"""Checking what callers pass to a job: lists, arrays, and pandas or Polars columns and frames."""

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import date, time, timedelta
from numbers import Integral, Number, Real
from typing import Any

import numpy as np

from samesense.errors import InputError, InputTypeError, SamesenseWarning, warn
from samesense.io.tables.cells import cell_text
from samesense.models.inputs import checked_text, language_remedy
from samesense.models.protocols import TOP_SCORE
from samesense.text.language import looks_english
from samesense.text.normalise import normalise

#: A row's normalised texts, parted by tabs, which no such text holds. A blank row's is "".
Record = str

#: A person's answers, for pairs of rows: whether they are the same.
Decisions = Mapping[tuple[int, int], bool]

BLANK = "a text is blank or missing, so it matches nothing."
NOT_ENGLISH = "a text doesn't look like English, so it matches only its exact copies."


def record_of(texts: Iterable[str]) -> Record:
    record = "\t".join(map(normalise, texts))
    return record if record.strip() else ""


def shown(texts: Sequence[str]) -> str:
    """A row's texts as one, for a person to read."""
    return " | ".join(filter(None, texts))


def doubt_about(record: Record, *, any_language: bool = False) -> tuple[str, str] | None:
    """The code and the message of a warning, if the record deserves one."""
    if not record:
        return "blank", BLANK
    if any_language:
        return None
    # Beside an English column, one that isn't can still agree, by being a copy.
    texts = filter(None, record.split("\t"))
    return (
        None
        if any(map(looks_english, texts))
        else ("not_english", f"{NOT_ENGLISH} {language_remedy()}")
    )


def items_of(given: object, label: str) -> list[Any]:
    """A column's cells, or a frame's rows, by position."""
    if _is_frame(given):
        frame: Any = given
        rows = frame.iter_rows() if hasattr(frame, "iter_rows") else frame.itertuples(False, None)
        return list(rows)
    if isinstance(given, str | bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise InputTypeError(
            f"{label} must be a list or a column, not {type(given).__name__}. "
            "For a single one, give a list that holds it."
        )
    return list(given.to_pylist() if hasattr(given, "to_pylist") else given)


def headings_of(given: object) -> list[str]:
    """A frame's column names, or a column's own. Lists have none."""
    table: Any = given
    if _is_frame(given):
        return [str(name) for name in table.columns]
    return [table.name] if isinstance(getattr(given, "name", None), str) and table.name else []


def _is_frame(given: object) -> bool:
    return hasattr(type(given), "iter_rows") or hasattr(type(given), "itertuples")


def texts_of(given: object, label: str) -> list[str]:
    """One column's texts. A number is its spelling, and a missing value is ""."""
    if _is_frame(given):
        raise InputTypeError(f'{label} must be one column, such as frame["text"], not a frame.')
    return [_text(cell, f"{label}[{row}]") for row, cell in enumerate(items_of(given, label))]


def rows_of(
    given: object, label: str, *, any_type: bool = False, places: Sequence[int] = ()
) -> list[tuple[str, ...]]:
    """The texts of one column, or of several: a frame, or a tuple for each row.

    With `any_type`, a value that only tells rows apart, such as a month or an enum, is spelled too.
    With `places`, only those columns are read.
    """
    rows = []
    for row, item in enumerate(items_of(given, label)):
        cells = item if isinstance(item, tuple | list | np.ndarray) else (item,)
        cells = [cells[place] for place in places] or cells
        rows.append(tuple(_text(cell, f"{label}[{row}]", any_type) for cell in cells))
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"{label}[{row}] has {len(rows[-1])} cells, and {label}[0] has {len(rows[0])}. "
                "Give each row one cell for each column, with None for a missing one."
            )
    return rows


def _text(cell: object, label: str, any_type: bool = False) -> str:
    if isinstance(cell, str):
        return checked_text(str(cell), label)
    # pandas has two missing values of its own, and isn't imported just to name them.
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, np.generic):
        return _text(cell.item(), label, any_type)
    if isinstance(cell, Number | date | time | timedelta) or type(cell).__name__ == "UUID":
        return cell_text(cell)
    if any_type:
        return repr(cell)
    raise InputTypeError(f"{label} must be a str, not {type(cell).__name__}. Convert it.")


def warn_of_doubts(records: Sequence[Record], label: str, *, any_language: bool = False) -> None:
    """One warning of each kind, naming its first row."""
    doubted: dict[tuple[str, str], list[int]] = {}
    for row, record in enumerate(records):
        if doubt := doubt_about(record, any_language=any_language):
            doubted.setdefault(doubt, []).append(row)
    for (code, message), rows in doubted.items():
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        warn(SamesenseWarning(f"{label}[{rows[0]}]{more}: {message}", code))


def checked_min_score(min_score: object, label: str = "min_score") -> float | None:
    if min_score is None:
        return None
    if isinstance(min_score, bool) or not isinstance(min_score, Real):
        raise InputTypeError(f"{label} must be a number, not {type(min_score).__name__}.")
    least = float(min_score)
    if not 0 <= least <= TOP_SCORE:
        raise InputError(f"{label} is {least:g}, but scores run from 0 to 5. Try 4.")
    if 0 < least <= 1:
        message = f"Scores run from 0 to 5, so {label} {least:g} asks for very little. Try 4."
        warn(SamesenseWarning(message, "scale"))
    return least


def checked_decisions(given: object, sizes: tuple[int, int]) -> Decisions:
    """`sizes` are the numbers of rows that the first and the second of each pair are among."""
    if given is not None and not isinstance(given, Mapping):
        raise InputTypeError(
            f"decisions must be a dict, not {type(given).__name__}. Give one such as "
            "{(0, 4): True}, in which 0 and 4 are rows."
        )
    for pair, answer in (given or {}).items():
        is_pair = isinstance(pair, tuple) and len(pair) == 2
        if not is_pair or any(row not in range(n) for row, n in zip(pair, sizes, strict=True)):
            raise InputError(f"decisions: {pair!r} isn't a pair of these rows, counted from 0.")
        if not isinstance(answer, bool | np.bool_):
            raise InputTypeError(f"decisions[{pair!r}] is {answer!r}. Give True or False.")
    return {(int(a), int(b)): bool(answer) for (a, b), answer in (given or {}).items()}


def checked_top(top: object) -> int:
    if isinstance(top, bool) or not isinstance(top, Integral):
        raise InputTypeError(f"top must be a whole number, not {type(top).__name__}.")
    if int(top) < 1:
        raise InputError(f"top is {top}. Give 1 or more.")
    return int(top)
