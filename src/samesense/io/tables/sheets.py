"""Reading one sheet of a workbook, and choosing which. Its rows are held in memory."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from itertools import chain, islice, product
from typing import Any
from xml.etree.ElementTree import iterparse

import xlrd
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from samesense.errors import InputError, SamesenseError
from samesense.io.source import OLD_OFFICE, ZIP, Source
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
_AMOUNT = re.compile(r"(\D*)(\d(?:[\d.,'\s]*\d)?)(\D*)")
# How likely a sheet is to be the one that the user means.
_EMPTY, _HIDDEN, _NOTES, _TABLE, _TEXTS, _LIST, _ASKED_FOR = range(7)
_SAMPLE_ROWS = 200
# A sheet with fewer rows may be notes. Notes mostly have one column.
_FEW_ROWS, _FEW_LINES = 4, 12
_HIDDEN_SHOWN = "has hidden rows or columns, which any output shows. An .xlsx keeps them hidden."
_NO_RESULT = (
    "a formula has no saved result, so it counts as blank. "
    "Open the workbook in a spreadsheet program, recalculate it and save it."
)

#: By each formula's cell: the type and the text of its saved result.
Results = dict[Any, tuple[str, str | None]]
#: Gives a number its format, from its sheet's title, its row and its column.
_Formatter = Callable[[Any, str, int, int], Cell]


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
                    if result is None and node[0].get("t") == "array":
                        # Its first cell stands for all, as in a merge.
                        self.merges.append(range_boundaries(node[0].get("ref")))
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
    # Sideways only now, or a title would look like a row. One across the table is a heading.
    for left, top, right, bottom in sheet.merges:
        columns = range(left + 1, min(right, len(table.columns)) + 1)
        if top > table.header_line and len(columns) + 1 < len(table.columns):
            for row, column in product(rows[top - 1 : bottom], columns):
                # A column without a name only widens the one before it.
                if table.columns[column - 1] or not table.has_header:
                    put(row.line, column, next(iter(row.cells[left - 1 :]), None))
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
    source.file.seek(0)
    book = CalamineWorkbook.from_filelike(source.file)
    # calamine gives values alone, and $12.50 would read as €12.50 does.
    if source.start.startswith(OLD_OFFICE):
        formatted = _xls_formats(source)
    elif "content.xml" in archive.namelist():
        formatted = _ods_formats(source.name, archive)
    else:
        log.warning(f"warning: {source.name}: formats such as $ aren't read. Save it as .xlsx.")
        formatted = None
    tabs = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    # Asked for those of an .ods or .xlsb file, newer versions of calamine raise an error.
    has_merges = source.start.startswith(OLD_OFFICE) or "xl/workbook.xml" in archive.namelist()
    return [_calamine_sheet(book, tab, formatted, has_merges) for tab in tabs]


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


def _calamine_sheet(
    book: CalamineWorkbook, tab: Any, formatted: _Formatter | None, has_merges: bool
) -> Sheet:
    def values() -> Iterator[list[Cell]]:
        found = book.get_sheet_by_name(tab.name)
        merges = (found.merged_cell_ranges if has_merges else None) or ()
        sheet.merges = [(a[1] + 1, a[0] + 1, b[1] + 1, b[0] + 1) for a, b in merges]
        for line, row in enumerate(found.to_python(skip_empty_area=False)):
            cells = _trimmed([*map(_whole, row)])
            for column, cell in enumerate(cells):
                if formatted and type(cell) in (int, float):
                    cells[column] = formatted(cell, tab.name, line, column)
            yield cells

    return (sheet := Sheet(tab.name, tab.visible == SheetVisibleEnum.Visible, values))


def _xls_formats(source: Source) -> _Formatter:
    source.file.seek(0)
    content = source.file.read()
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    sizes = (chain(each.rowinfo_map.values(), each.colinfo_map.values()) for each in book.sheets())
    if any(size.hidden for size in chain(*sizes)):
        log.warning(f"warning: {source.name} {_HIDDEN_SHOWN}")

    def formatted(number: Any, title: str, line: int, column: int) -> Cell:
        key = book.xf_list[book.sheet_by_name(title).cell_xf_index(line, column)].format_key
        epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
        return _formatted(number, key, book.format_map[key].format_str or "General", epoch)

    return formatted


def _ods_formats(name: str, archive: zipfile.ZipFile) -> _Formatter:
    """A cell holds a number and the text shown, which calamine gives once the number is gone."""
    content = archive.read("content.xml")
    if re.search(rb'number-rows-spanned="(?!1")', content):
        raise InputError(f"{name} has cells merged across rows. Save it as .xlsx.")
    if re.search(rb'table:visibility="(?!visible)', content):
        log.warning(f"warning: {name} {_HIDDEN_SHOWN}")
    content = re.sub(rb'(value-type=)"(?:float|currency|percentage)"', rb'\1"string"', content)
    with zipfile.ZipFile(twin := io.BytesIO(), "w") as parts:
        parts.writestr("content.xml", re.sub(rb'\soffice:value="[^"]*"', b"", content))
        for part in ("mimetype", "META-INF/manifest.xml"):
            parts.writestr(part, archive.read(part))
    book = CalamineWorkbook.from_filelike(io.BytesIO(twin.getvalue()))
    texts = {title: book.get_sheet_by_name(title).to_python(False) for title in book.sheet_names}

    def formatted(number: Any, title: str, line: int, column: int) -> Cell:
        text = re.sub('[-−()"]', "", str(texts[title][line][column]))
        if re.fullmatch(r"0\d+", text):
            return _shown(number, "0" * len(text))
        if not (found := _AMOUNT.fullmatch(text)) or not (found[1] + found[3]).strip():
            return number
        digits = "0.00" if re.search(r"[.,]\d\d$", found[2]) else "0"
        return _shown(number, f'"{found[1]}"{digits}"{found[3]}"'.replace("%", '"%"'))

    return formatted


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
        epoch = cell.parent.parent.epoch
        return _formatted(value, cell.style_array.numFmtId, cell.number_format, epoch)
    if isinstance(value, datetime) and value.time() == time():
        return value if is_datetime(cell.number_format.lower()) == "datetime" else value.date()
    return value


def _formatted(number: float, key: int, number_format: str, epoch: datetime) -> Cell:
    if key in _LOCAL_DATES:
        with suppress(OverflowError, ValueError):
            when = from_excel(number, epoch)
            return when.date() if isinstance(when, datetime) and when.time() == time() else when
    # openpyxl's copy of the built-in accounting format lacks its semicolons.
    number_format = number_format.replace("_)_(", "_);_(")
    return number if number_format == "General" else _shown(number, number_format)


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
