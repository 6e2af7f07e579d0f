"""Reading one sheet of a workbook, and choosing which. Its rows are held in memory."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from samesense.errors import InputError, SamesenseError
from samesense.io.source import ZIP, Source
from samesense.io.tables.cells import Cell, NoValue, Shown, is_empty
from samesense.io.tables.header import grid_table, name_key
from samesense.io.tables.table import MAX_COLUMNS, Row, Table, TableOptions
from samesense.progress import log

MAX_SHEET_ROWS = 1_048_576
MAX_UNPACKED_BYTES = 4 << 30
# Real sheets pack about tenfold; a zip bomb packs a thousandfold.
_MAX_PACKING, _SMALL_BYTES = 200, 32 << 20
# Built-in formats of East Asian and Thai dates, which openpyxl doesn't know.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
# What a program that can't calculate puts in a workbook whose formulas it has set to 0.
_UNCALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false)""")
# A format's digits, its literal text, and what shows nothing: colours, padding and fill.
_PIECE = re.compile(r'([0#?][0#?,.]*|General)|"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[.*?]|[_*].|(.)')
# How likely a sheet is to be the one that the user means.
_EMPTY, _HIDDEN, _NOTES, _TABLE, _TEXTS, _LIST, _ASKED_FOR = range(7)
_SAMPLE_ROWS = 200
# A sheet with fewer rows may be notes. Notes mostly have one column.
_FEW_ROWS, _FEW_LINES = 4, 12
_NO_RESULT = (
    "a formula has no saved result, so it counts as blank. "
    "Open the workbook in a spreadsheet program, recalculate it and save it."
)

#: By each formula's cell: the type and the text of its saved result.
Results = dict[Any, tuple[str, str | None]]


@dataclass
class Sheet:
    title: str
    is_visible: bool
    values: Callable[[], Iterator[list[Cell]]]
    #: Its XML in the archive, if it is a sheet of an xlsx workbook that can be written back.
    part: str | None = None
    #: Whether the workbook says that its formulas were never calculated.
    is_uncalculated: bool = False
    #: Left, top, right and bottom, from 1.
    merges: list[Any] = field(default_factory=list)
    #: By each formula's cell: its text, and its saved result's type and text.
    formulas: dict[str, tuple[str, str, str | None]] = field(default_factory=dict)
    hidden_columns: set[int] = field(default_factory=set)
    has_hidden_rows: bool = False
    others: list["Sheet"] = field(default_factory=list)

    def survey(self, source: Source) -> "Sheet":
        """Find what openpyxl doesn't tell while it streams values."""
        with zipfile.ZipFile(source.file).open(self.part or "") as stream:
            for _, node in iterparse(stream):
                tag, is_hidden = node.tag.rpartition("}")[2], node.get("hidden") in ("1", "true")
                if tag == "c" and len(node) and node[0].tag.endswith("}f") and node.get("r"):
                    kind, result = node.get("t", "n"), node.findtext("{*}v")
                    if kind != "str" and (not result or (result == "0" and self.is_uncalculated)):
                        result = None
                    self.formulas[node.attrib["r"]] = node[0].text or "", kind, result
                elif tag == "mergeCell":
                    self.merges.append(range_boundaries(node.get("ref")))
                elif tag == "col" and is_hidden:
                    last = min(int(node.attrib["max"]), MAX_COLUMNS)
                    self.hidden_columns.update(range(int(node.attrib["min"]) - 1, last))
                elif tag == "row":
                    self.has_hidden_rows |= is_hidden
                    node.clear()
        return self


def read_workbook(source: Source, options: TableOptions) -> Table:
    source.wait_for_the_end()
    with explaining_damage(source.name) as said:
        sheet = _chosen(source.name, sheets := _sheets(source), options)
        sheet.others = [each for each in sheets if each is not sheet]
        values = list(sheet.values())
        if sheet.part:
            sheet.survey(source)
        rows = [Row(number, cells) for number, cells in enumerate(values, 1)]
    # Such as a number that has a date's format, but that no date fits.
    if odd := [each.message for each in said if str(each.message).startswith("Cell ")]:
        log.warning(f"warning: {source.name}: {odd[0]}")

    def put(line: int, column: int, cell: Cell) -> None:
        cells = rows[line - 1].cells
        cells += [None] * (column - len(cells))
        cells[column - 1] = cell

    for place, (formula, _, result) in sheet.formulas.items():
        if result is None and (at := coordinate_to_tuple(place))[0] <= len(rows):
            put(at[0], at[1], NoValue(f"={formula}"))
            rows[at[0] - 1] = rows[at[0] - 1]._replace(doubt=_NO_RESULT)
    for left, top, _, bottom in sheet.merges:
        for cell in values[top - 1][left - 1 : left] if top <= len(rows) else ():
            for line in range(top + 1, min(bottom, len(rows)) + 1):
                put(line, left, cell)
    table = grid_table(source, "sheet", lambda: iter(rows), options)
    table.original, table.has_hidden_rows = sheet, sheet.has_hidden_rows
    table.hidden_columns = {each for each in sheet.hidden_columns if each < len(table.columns)}
    return table


@contextmanager
def explaining_damage(name: str) -> Iterator[list[warnings.WarningMessage]]:
    """Gives openpyxl's warnings. Its errors on a damaged file are of every type."""
    try:
        with warnings.catch_warnings(record=True, action="always") as said:
            yield said
    except (SamesenseError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{name} isn't a workbook, has a password, or is damaged ({error}). "
            "Save it again as .xlsx, without a password."
        ) from error


def _sheets(source: Source) -> list[Sheet]:
    if source.start.startswith(ZIP):
        archive = zipfile.ZipFile(source.file)
        unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, source.size * _MAX_PACKING)):
            raise InputError(
                f"{source.name} unpacks to {unpacked:,} bytes. The limit is 4 GiB, and "
                f"{_MAX_PACKING} times the file's size. Save the sheet as CSV."
            )
        # openpyxl takes only the usual kind of xlsx, and only if even its styles are in order.
        with suppress(OSError, LookupError, TypeError, ValueError):
            if sheets := _xlsx_sheets(ExcelReader(source.file, read_only=True, data_only=True)):
                return sheets
        # calamine doesn't tell which cells of an .ods file are merged.
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
        if re.search(rb'number-rows-spanned="(?!1")', content):
            raise InputError(f"{source.name} has cells merged across rows. Save it as .xlsx.")
    source.file.seek(0)
    book = CalamineWorkbook.from_filelike(source.file)
    log.info(f"{source.name}: formats such as $ or 000 aren't read. For those, save it as .xlsx.")
    tabs = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    return [_values_only(book, tab.name, tab.visible == SheetVisibleEnum.Visible) for tab in tabs]


def _xlsx_sheets(reader: Any) -> list[Sheet]:
    def values(sheet: Any) -> Iterator[list[Cell]]:
        # Some programs state a size that is wrong.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.rows, 1):
            if number > MAX_SHEET_ROWS:
                raise ValueError(f"it has over {MAX_SHEET_ROWS:,} rows")
            yield _trimmed([_value(cell) for cell in row]) if row else []

    reader.read()
    parts = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    stale = bool(_UNCALCULATED.search(reader.archive.read(reader.parser.workbook_part_name)))
    return [
        Sheet(
            each.title,
            each.sheet_state == "visible",
            partial(values, each),
            parts[each.title],
            stale,
        )
        for each in reader.wb.worksheets
    ]


def _values_only(book: CalamineWorkbook, title: str, is_visible: bool) -> Sheet:
    def values() -> Iterator[list[Cell]]:
        found = book.get_sheet_by_name(title)
        merges = found.merged_cell_ranges or ()
        sheet.merges = [(a[1] + 1, a[0] + 1, b[1] + 1, b[0] + 1) for a, b in merges]
        return (_trimmed([*map(_whole, row)]) for row in found.to_python(skip_empty_area=False))

    return (sheet := Sheet(title, is_visible, values))


def _trimmed(cells: list[Cell]) -> list[Cell]:
    while cells and cells[-1] in (None, ""):
        cells.pop()
    return cells


def _whole(cell: Any) -> Any:
    """Some programs write the id 12 as 12.0, and all write a long one as 1.2E+17."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21
    return int(Decimal(repr(cell))) if is_whole else cell


def _value(cell: Any) -> Cell:
    value = _whole(cell.value)
    if isinstance(value, str):
        # An emoji may be escaped as two halves.
        text = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return NoValue(text) if cell.data_type == "e" else text
    if type(value) in (int, float) and cell.has_style:
        if cell.style_array.numFmtId not in _LOCAL_DATES:
            return value if cell.number_format == "General" else _shown(value, cell.number_format)
        with suppress(OverflowError, ValueError):
            value = from_excel(value, cell.parent.parent.epoch)
    if isinstance(value, datetime) and value.time() == time():
        return value if is_datetime(cell.number_format.lower()) == "datetime" else value.date()
    return value


def _shown(number: float, number_format: str) -> Shown:
    """With the format's zeros, currency or unit. Unlike a spreadsheet, it rounds nothing away."""
    found = list(_PIECE.finditer(re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)', number_format)[0]))
    places = [each[1] for each in found if each[1]]
    pieces = [None if each[1] else "".join(filter(None, each.groups())) for each in found]
    bare = "".join(each[5] or "" for each in found)
    is_id = bool(re.fullmatch("[0#]{2,}", "".join(places))) and type(number) is int and number >= 0
    is_id = is_id and (len(places) > 1 or places[0].startswith("00"))
    text = str(number)
    if is_id:
        digits = text.zfill("".join(places).count("0"))
        for at in reversed([at for at, piece in enumerate(pieces) if piece is None]):
            # The first place takes any digits that are left over.
            size = len(places.pop()) if len(places) > 1 else len(digits)
            digits, pieces[at] = digits[:-size], digits[-size:]
        text = "".join(map(str, pieces))
    elif len(places) == 1 and "".join(filter(None, pieces)).strip() and not re.search("[/@]", bare):
        # Each comma after the digits stands for a thousand.
        scale = 2 * ("%" in bare) - 3 * (len(places[0]) - len(places[0].rstrip(",")))
        amount = abs(Decimal(f"{number:.15g}")).scaleb(scale).normalize()
        decimals = max(places[0].partition(".")[2].count("0"), len(f"{amount:f}".partition(".")[2]))
        text = "".join(f"{amount:.{decimals}f}" if each is None else each for each in pieces)
        text = "-" * (number < 0) + text.strip()
    shown = Shown(text)
    shown.number, shown.number_format, shown.is_id = number, number_format, is_id
    return shown


def _chosen(name: str, sheets: list[Sheet], options: TableOptions) -> Sheet:
    titles, wanted = ", ".join(repr(sheet.title) for sheet in sheets), options.sheet
    if wanted is not None:
        found = [sheet for sheet in sheets if name_key(sheet.title) == name_key(wanted)]
        found += [sheet for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
        if not found:
            raise InputError(f"{name} has no sheet {wanted!r}. Its sheets are: {titles}.")
        return found[0]
    ranks = [_rank(sheet, options) for sheet in sheets]
    best = max(ranks, default=_EMPTY)
    if best == _EMPTY:
        raise InputError(f"{name} is empty.")
    if ranks.count(best) > 1:
        raise InputError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    sheet = sheets[ranks.index(best)]
    if len(ranks) - ranks.count(_EMPTY) > 1:
        log.info(f"{name}: reading the sheet {sheet.title!r}. For another, give --sheet.")
    return sheet


def _rank(sheet: Sheet, options: TableOptions) -> int:
    wanted = {name_key(name) for name in options.wanted if not name.strip().isdecimal()}
    filled = ([str(cell) for cell in row if not is_empty(cell)] for row in sheet.values())
    rows = list(islice(filter(None, filled), _SAMPLE_ROWS))
    if not (rows and sheet.is_visible):
        return _HIDDEN if rows else _EMPTY
    if wanted and any(wanted.issubset(map(name_key, row)) for row in rows):
        return _ASKED_FOR
    is_wide = max(map(len, rows)) > 1
    if not options.pairs and len(rows) >= (_FEW_ROWS if is_wide else _FEW_LINES):
        return _LIST
    if any(sum(len(cell.split()) > 2 for cell in row) > 1 for row in rows):
        return _TEXTS
    return _TABLE if is_wide else _NOTES
