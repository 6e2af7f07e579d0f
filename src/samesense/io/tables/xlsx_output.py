"""Writing a workbook of one sheet, in which text stays text."""

import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.writer.excel import ExcelWriter

from samesense.errors import InputError
from samesense.io.tables.cells import (
    Cell,
    Formatted,
    JsonNumber,
    NoValue,
    PaddedNumber,
    is_missing,
    spelled,
    survives_as_float,
)
from samesense.io.tables.output import AddedColumn, Extended
from samesense.io.tables.table import MAX_COLUMNS, Row, Table
from samesense.io.tables.xlsx_workbook import GENERAL, MAX_SHEET_ROWS

MAX_CELL_CHARACTERS = 32_767
_EXACT_DIGITS = 15
_FIRST_YEAR = 1900
# What XML can't hold, and text that would be mistaken for Excel's escape of it.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NOT_IN_TITLES = re.compile(r"[\\/*?:\[\]]")
_REMEDY = "Give -o a .csv, .jsonl or .parquet name."


def write_xlsx(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    check_fits(table, len(added))
    book = Workbook(write_only=True)
    sheet = book.create_sheet(table.sheet and _NOT_IN_TITLES.sub("_", table.sheet)[:31])
    try:
        if table.has_header:
            sheet.append(
                [_cell(sheet, name) for name in (*table.columns, *(c.name for c in added))]
            )
        for row, new in rows:
            sheet.append([_cell(sheet, value) for value in (*formatted_cells(table, row), *new)])
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    except BaseException:
        # openpyxl's own clean-up would otherwise fail noisily at exit.
        with suppress(Exception):
            sheet.close()
        raise


def check_fits(table: Table, more_columns: int) -> None:
    """Before any long work, and because openpyxl would cut a long text without a word."""
    if (table.row_count or 0) >= MAX_SHEET_ROWS or len(table.columns) + more_columns > MAX_COLUMNS:
        raise InputError(
            f"{table.name} doesn't fit a sheet, which holds {MAX_SHEET_ROWS:,} rows and "
            f"{MAX_COLUMNS:,} columns. {_REMEDY}"
        )
    for row in table.scan() if table.format != "xlsx" else ():
        for column, cell in enumerate(row.cells):
            if len(spelled(cell)) > MAX_CELL_CHARACTERS:
                raise InputError(
                    f"{table.where(row)}: {table.label(column)} has over the "
                    f"{MAX_CELL_CHARACTERS:,} characters that a sheet's cell holds. {_REMEDY}"
                )


def formatted_cells(table: Table, row: Row) -> list[Cell]:
    """The row's cells, with their number formats if it comes from a sheet."""
    cells = list(row.cells)
    if table.format == "xlsx":
        for column, number_format in (row.original or {}).items():
            cells[column] = Formatted(cells[column], number_format)
    return cells


def _cell(sheet: Any, value: Cell, from_sheet: bool = False) -> Any:
    if isinstance(value, Formatted):
        held = value.value.number if isinstance(value.value, PaddedNumber) else value.value
        formatted = _cell(sheet, held, from_sheet=True)
        if formatted is not None and value.number_format != GENERAL:
            formatted.number_format = value.number_format
        return formatted
    if is_missing(value) or value == "":
        return None
    if isinstance(value, bool | timedelta) or _is_sheet_time(value):
        return WriteOnlyCell(sheet, value)
    # The value is set past openpyxl's guessing, which makes a formula of "=..." and rounds floats.
    cell, text = WriteOnlyCell(sheet), spelled(value)
    if isinstance(value, NoValue) and value in ERROR_CODES:
        cell.data_type = "e"
    elif _is_sheet_number(value, from_sheet):
        cell.data_type = "n"
    else:
        cell.data_type = "s"
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        if text.startswith(("=", "+", "-", "@")):
            # It then stays text when someone edits the cell.
            cell.quotePrefix = True
    cell._value = text
    return cell


def _is_sheet_time(value: Cell) -> bool:
    """A sheet has no time zones."""
    naive = isinstance(value, date | time) and getattr(value, "tzinfo", None) is None
    return naive and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR


def _is_sheet_number(value: Cell, from_sheet: bool) -> bool:
    """Whether it is a number that a sheet won't round, as it would a long id."""
    if isinstance(value, float):
        return math.isfinite(value)
    if not isinstance(value, int | Decimal | JsonNumber):
        return False
    if from_sheet:
        return True
    text = str(value)
    if text.lstrip("-").isdecimal():
        return len(text.lstrip("-")) <= _EXACT_DIGITS
    return survives_as_float(text)
