"""A cell's value as text, as a number and as JSON."""

import ast
import json
import math
import re
from base64 import b64encode
from contextlib import suppress
from decimal import Decimal

#: None, text, or whatever type the file's format gave the value.
Cell = object

#: How R, pandas, a database or a spreadsheet writes a missing number.
NO_NUMBER_WORDS = frozenset(["na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-"])

_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
# Anything longer, or further from 1, is beyond a float and costly to convert.
_FLOAT_SIZED = re.compile(r"[^eE]{1,40}(?:[eE][+-]?\d{1,3})?")


class JsonNumber(str):
    """A number kept in its own spelling, so that 1.10 and 30-digit ids survive."""


class NoValue(str):
    """A spreadsheet's error, or a formula never calculated: copied, but not a text to compare."""


class Shown(str):
    """A sheet's number as its format shows it, such as 007 or $12.50."""

    number: float
    number_format: str
    #: Whether it is an id, which stays text even in a format with types.
    is_id = False


def is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def is_empty(cell: Cell) -> bool:
    return is_missing(cell) or (isinstance(cell, str) and not cell.strip())


def cell_text(cell: Cell) -> str:
    """The text to compare: 42 is "42", and a missing value is ""."""
    # Never a subclass, since a text may be sent to another process.
    return "" if isinstance(cell, NoValue) else str(spelled(cell))


def cell_list(cell: Cell) -> list[Cell] | None:
    """The list that a cell holds, or spells as JSON does or as pandas does in a CSV file."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                parsed = parse(cell.strip())
                # "[0, 1]" may be an interval, and is left as it is written.
                if isinstance(parsed, list) and all(isinstance(each, str) for each in parsed):
                    return parsed
    return list(cell) if isinstance(cell, list | tuple) else None


def cell_texts(cell: Cell) -> list[str]:
    """The texts of a cell's list, or else its one text."""
    items = cell_list(cell)
    return [cell_text(each) for each in ([cell] if items is None else items)]


def cell_number(cell: Cell) -> float | None:
    """The cell's finite number, or None if it holds none. "3,5" is 3.5."""
    text = cell_text(cell).strip().replace("−", "-").replace("．", ".")
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def survives_as_float(number: str) -> bool:
    """Whether a float keeps every digit of a number spelled like this."""
    return bool(_FLOAT_SIZED.fullmatch(number)) and Decimal(repr(float(number))) == Decimal(number)


def typed(cell: Cell) -> Cell:
    """The cell as a format with types holds it."""
    return cell.number if isinstance(cell, Shown) and not cell.is_id else cell


def spelled(cell: Cell) -> str:
    """The cell as a format without types holds it."""
    if isinstance(cell, str):
        return cell
    if is_missing(cell):
        return ""
    if isinstance(cell, bool | list | tuple | dict):
        return as_json(cell)
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, bytes):
        # Some Parquet writers store text without saying that it is text.
        try:
            return cell.decode()
        except UnicodeDecodeError:
            return b64encode(cell).decode()
    return str(cell)


def as_json(cell: Cell) -> str:
    # json.dumps can't write a number in a given spelling.
    if is_missing(cell):
        return "null"
    if isinstance(cell, bool):
        return json.dumps(cell)
    if isinstance(cell, JsonNumber | int | Decimal) or (
        type(cell) is float and math.isfinite(cell)
    ):
        return spelled(cell)
    if isinstance(cell, list | tuple):
        return f"[{', '.join(map(as_json, cell))}]"
    if isinstance(cell, dict):
        members = (f"{as_json(str(key))}: {as_json(value)}" for key, value in cell.items())
        return f"{{{', '.join(members)}}}"
    return json.dumps(spelled(cell), ensure_ascii=False)
