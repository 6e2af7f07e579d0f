"""Writing xlsx: the user's own workbook with columns added, or else a new one."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils import get_column_letter
from openpyxl.workbook.properties import CalcProperties
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn
from openpyxl.writer.excel import ExcelWriter

from samesense.errors import InputError
from samesense.io.tables.cells import JsonNumber, NoValue, Shown, spelled, survives_as_float
from samesense.io.tables.moved_rows import MovedRows
from samesense.io.tables.sheets import MAX_SHEET_ROWS, Results, explaining_damage
from samesense.io.tables.table import MAX_COLUMNS, AddedColumn, Extended, Table
from samesense.progress import log

MAX_CELL_CHARACTERS = 32_767
_FIRST_YEAR = 1900
# A sheet rounds to 15 digits, which would spoil a long id.
_NO_SHEET_NUMBER = re.compile(r"-?(?:\d{16,}|inf)")
_REMEDY = "Give -o a .csv, .jsonl or .parquet name."
# What XML can't hold, and text that would be mistaken for Excel's escape of it.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# The parts of an archive that openpyxl writes back, or that a spreadsheet makes again.
_CARRIED = re.compile(
    r"(?i)workbook|sheet|styles|theme|strings|comment|drawing|table|pivot|external|media|chain|print"
)
_LOSSES = {"threaded": "comment threads", "persons/": "comment threads", "vba": "macros"}
_LOSSES["charts/"] = "charts' formatting (nor do their ranges follow dropped or repeated rows)"
_UNSAVED_RESULT = re.compile(r'<c r="(\w+)"([^>]*>(?:<f[^>]*/>|<f[^<]*</f>))<v ?(?:/>|></v>)')


def check_fits(table: Table, more_columns: int) -> None:
    """Before any long work, and because openpyxl would cut a long text without a word."""
    height = (table.row_count or 0) + len(table.titles) + table.has_header
    if height > MAX_SHEET_ROWS or len(table.columns) + more_columns > MAX_COLUMNS:
        raise InputError(
            f"{table.name} doesn't fit a sheet, which holds {MAX_SHEET_ROWS:,} rows and "
            f"{MAX_COLUMNS:,} columns. {_REMEDY}"
        )
    for row in table.scan():
        for column, cell in enumerate(row.cells):
            if len(spelled(cell)) > MAX_CELL_CHARACTERS:
                raise _too_long(f"{table.where(row)}: {table.label(column)}")


def write_workbook(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    if table.format == "sheet" and (book := _reopened(table)):
        return _extend(stream, book, table, added, list(rows))
    book = Workbook(write_only=True)
    title = table.original.title if table.format == "sheet" else ""
    # openpyxl's own clean-up after an error would otherwise fail noisily at exit.
    with closing(book.create_sheet(re.sub(r"[\\/*?:[\]]", "_", title)[:31])) as sheet:
        _hide(sheet, len(table.columns) + 1, added)
        header = [[*table.columns, *(column.name for column in added)]] * table.has_header
        body = ([*row.cells, *new] for row, new in rows)
        for cells in chain[Sequence[object]]((row.cells for row in table.titles), header, body):
            sheet.append([_filled(WriteOnlyCell(sheet), value) for value in cells])
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()


def _filled(cell: Any, value: Any) -> Any:
    text = spelled(value)
    if isinstance(value, Shown):
        cell.value, cell.number_format = value.number, value.number_format
    elif isinstance(value, bool | timedelta) or _is_sheet_time(value):
        cell.value = value
    elif text:
        # The type is set past openpyxl's guessing, which makes a formula of "=..." and rounds.
        cell.value, cell.data_type = _escaped(text), "s"
        is_number = isinstance(value, int | float | Decimal | JsonNumber)
        if is_number and survives_as_float(text) and not _NO_SHEET_NUMBER.fullmatch(text):
            cell.data_type = "n"
        elif isinstance(value, NoValue) and text in ERROR_CODES:
            cell.data_type = "e"
        elif text.startswith(("=", "+", "-", "@")):
            # It then stays text when someone edits the cell.
            cell.quotePrefix = True
    return cell


def _is_sheet_time(value: object) -> bool:
    is_naive = isinstance(value, date | time) and not getattr(value, "tzinfo", None)
    return is_naive and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR


def _escaped(text: str) -> str:
    text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(text) > MAX_CELL_CHARACTERS:
        raise _too_long(f"The text {text[:40]!r}...")
    return text


def _too_long(what: str) -> InputError:
    return InputError(
        f"{what} has over the {MAX_CELL_CHARACTERS:,} characters that a cell holds. {_REMEDY}"
    )


def _hide(sheet: Any, start: int, added: Sequence[AddedColumn]) -> None:
    for number, column in enumerate(added, start):
        sheet.column_dimensions[get_column_letter(number)].hidden = column.hidden


def _reopened(table: Table) -> Any:
    """The table's whole workbook, or None. Says first what the output will lose."""
    book, losses = None, {"all but this sheet's values"}
    with suppress(InputError), explaining_damage(table.name) as said:
        if table.original.part:
            book = load_workbook(table.source.file, rich_text=True)
            losses = {str(each.message) for each in said if "style" not in str(each.message)}
            losses.update(_lost_parts(zipfile.ZipFile(table.source.file)))
    if losses:
        log.warning(f"warning: of {table.name}, the output loses: {'; '.join(sorted(losses))}")
    return book


def _extend(
    stream: BinaryIO, book: Any, table: Table, added: Sequence[AddedColumn], rows: list[Extended]
) -> None:
    sheet, header = book[table.original.title], table.header_line
    with explaining_damage(table.name):
        sheets = [table.original, *(each.survey(table.source) for each in table.original.others)]
    results: Results = {
        book[each.title][place]: (kind, result)
        for each in sheets
        for place, (_, kind, result) in each.formulas.items()
    }
    merged = [each.max_col for each in sheet.merged_cells if each.max_row >= header]
    start, lines = 1 + max([len(table.columns), *merged]), [row.line for row, _ in rows]
    if moves := lines != [row.line for row in table.scan()]:
        results = MovedRows(sheet, header, lines, table.row_count or 0).move(start, results)
    for line, (_, new) in enumerate(rows, header + 1):
        for column, value in enumerate(new, start):
            _filled(sheet.cell(line, column), value)
    if added:
        _add_columns(sheet, header, start, added)
    if table.original.is_visible:
        book.active = sheet
        for each in book.worksheets:
            each.sheet_view.tabSelected = each is sheet
    book.calculation = book.calculation or CalcProperties()
    book.calculation.fullCalcOnLoad = moves or table.original.is_uncalculated
    _save(book, results, stream)


def _lost_parts(archive: zipfile.ZipFile) -> Iterator[str]:
    for part in archive.namelist():
        if known := [loss for word, loss in _LOSSES.items() if word in part.lower()]:
            yield known[0]
        elif "drawings/drawing" in part and re.search(rb"[<:](cxnSp|sp)[ >]", archive.read(part)):
            yield "shapes and text boxes"
        elif re.fullmatch(r"xl/.*\w", part) and not _CARRIED.search(part):
            yield part.split("/")[1]


def _add_columns(sheet: Any, header: int, start: int, added: Sequence[AddedColumn]) -> None:
    end = start + len(added) - 1
    for letter, size in list(sheet.column_dimensions.items()):
        # The unused columns may all be hidden, or narrow.
        if size.min and size.min < start <= size.max:
            size.max = start - 1
        elif size.min and start <= size.min <= end:
            del sheet.column_dimensions[letter]
    _hide(sheet, start, added)
    for number, column in enumerate(added if header else (), start):
        cell = _filled(sheet.cell(header, number), column.name)
        for style in ("font", "fill", "border", "alignment"):
            setattr(cell, style, copy(getattr(sheet.cell(header, start - 1), style)))
        sheet.column_dimensions[cell.column_letter].width = len(column.name) + 4

    def widened(part: Any) -> bool:
        """Or else sorting by a filter would part the rows from their new cells."""
        if part is None or not part.ref or CellRange(part.ref).bounds[1:3] != (header, start - 1):
            return False
        part.ref = re.sub(r":\$?[A-Z]+", f":{get_column_letter(end)}", part.ref)
        return True

    widened(sheet.auto_filter)
    for each in filter(widened, sheet.tables.values()):
        widened(each.autoFilter)
        first = 1 + max(column.id for column in each.tableColumns)
        for number, column in enumerate(added, first):
            each.tableColumns.append(TableColumn(id=number, name=column.name))


def _save(book: Any, results: Results, stream: BinaryIO) -> None:
    """openpyxl leaves out formulas' results, which all but spreadsheets need. Put them back."""
    book.save(draft := io.BytesIO())
    saved = {(cell.parent.path, cell.coordinate): result for cell, result in results.items()}

    def restored(part: str, match: re.Match[str]) -> str:
        kind, value = saved.get((f"/{part}", match[1]), ("", None))
        if value is None:
            return match[0]
        return f'<c r="{match[1]}" t="{kind}"{match[2]}<v>{escape(value)}</v>'

    with zipfile.ZipFile(draft) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            content = old.read(part)
            if part.startswith("xl/worksheets/sheet"):
                # openpyxl doesn't protect a space between two styled words, and Excel drops it.
                text = re.sub(r"<t>(?=\s)", '<t xml:space="preserve">', content.decode())
                content = _UNSAVED_RESULT.sub(partial(restored, part), text).encode()
            new.writestr(part, content)
