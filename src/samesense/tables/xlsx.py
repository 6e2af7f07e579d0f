"""Reading one sheet of an Excel workbook."""

import re
import struct
import tempfile
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from itertools import islice
from typing import IO, Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import is_datetime
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from samesense.errors import InputError, SamesenseError
from samesense.progress import log
from samesense.tables.cells import Cell, NoValue, is_empty
from samesense.tables.grid import grid_table
from samesense.tables.header import same_name
from samesense.tables.source import Source
from samesense.tables.table import Row, Table, TableOptions, check_width

MAX_UNPACKED_BYTES = 4 << 30
MAX_SHEET_ROWS = 1_048_576
# Real sheets pack about tenfold; a zip bomb packs a thousandfold.
_MAX_PACKING, _SMALL_BYTES = 200, 32 << 20

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, RuntimeError, ArithmeticError)
_NEVER_CALCULATED = (
    "a formula has no saved result, so it is copied as text and counts as blank. "
    "Open the workbook in a spreadsheet program and save it."
)


@contextmanager
def open_xlsx(source: Source, options: TableOptions) -> Iterator[Table]:
    with tempfile.TemporaryFile() as texts, tempfile.TemporaryFile() as places:
        with _explaining_damage(source.name):
            reader = _Reader(source.file, _StringsOnDisk(texts, places))
            _check_size(source.name, reader.archive)
            with warnings.catch_warnings():
                # These concern styles and extensions, which we don't read.
                warnings.simplefilter("ignore", UserWarning)
                reader.read()
        sheet = _chosen_sheet(source.name, reader.wb.worksheets, options.sheet)
        table = grid_table(source.name, "xlsx", partial(_rows, source.name, sheet), options)
        table.sheet = sheet.title
        yield table


@contextmanager
def _explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except SamesenseError:
        raise
    except (*_DAMAGE, LookupError, ValueError, TypeError, AttributeError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(
            f"{name} isn't an xlsx workbook, or is damaged ({error}). Save it again as .xlsx."
        ) from error


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    packed = sum(part.compress_size for part in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, packed * _MAX_PACKING)):
        raise InputError(
            f"{name} unpacks to {unpacked:,} bytes. The limit is {MAX_UNPACKED_BYTES >> 30} GiB, "
            f"and {_MAX_PACKING} times the file's size. Save the sheet as CSV."
        )


def _elements(stream: IO[bytes], tag: str) -> Iterator[Any]:
    """Each such element. It leaves the tree after use, where openpyxl would keep a husk."""
    parents = []
    for event, element in iterparse(stream, events=("start", "end")):
        if event == "start":
            parents.append(element)
            continue
        parents.pop()
        if element.tag == f"{{{SHEET_MAIN_NS}}}{tag}":
            yield element
            parents[-1].remove(element)


class _StringsOnDisk:
    """Excel stores all of a workbook's texts in one list, which openpyxl would hold in memory."""

    _PLACE = struct.Struct("<QQ")

    def __init__(self, texts: IO[bytes], places: IO[bytes]) -> None:
        self._texts, self._places = texts, places

    def append(self, text: str) -> None:
        start = self._texts.tell()
        self._places.write(self._PLACE.pack(start, self._texts.write(text.encode())))

    def __getitem__(self, index: int) -> str:
        self._places.seek(max(index, 0) * self._PLACE.size)
        place = self._places.read(self._PLACE.size)
        if index < 0 or not place:
            raise IndexError(f"text {index} is missing")
        start, size = self._PLACE.unpack(place)
        self._texts.seek(start)
        return self._texts.read(size).decode()


class _Reader(ExcelReader):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], strings: _StringsOnDisk) -> None:
        super().__init__(file, read_only=True, keep_links=False)
        self.shared_strings = strings

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as stream:
                for element in _elements(stream, "si"):
                    self.shared_strings.append(Text.from_tree(element).content)


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    """A row's `original` is its cells' number formats."""
    book = sheet.parent
    with _explaining_damage(name), sheet._get_source() as stream:
        # The public iterator gives formulas or their results, never both, and trusts the
        # sheet's stated size, which some programs get wrong.
        parser = WorkSheetParser(
            stream, sheet._shared_strings, True, book.epoch, book._date_formats,
            book._timedelta_formats,
        )  # fmt: skip
        done = 0
        for element in _elements(stream, "row"):
            number, parsed = parser.parse_row(element)
            parser.row_dimensions.clear()
            if not done < number <= MAX_SHEET_ROWS:
                raise ValueError(f"row {number} is out of place")
            yield from (Row(line, []) for line in range(done + 1, number))
            yield _row(name, sheet, number, parsed, element)
            done = number


def _row(name: str, sheet: Any, number: int, parsed: list[dict[str, Any]], element: Any) -> Row:
    values: dict[int, Cell] = {}
    formats: dict[int, str] = {}
    doubt = None
    for fields, node in zip(parsed, element, strict=True):
        column, value = fields["column"] - 1, fields["value"]
        number_format = ReadOnlyCell(sheet, **fields).number_format
        if fields["data_type"] == "e" and value:
            value = NoValue(value)
        elif isinstance(value, str):
            value = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
        elif isinstance(value, datetime) and value.time() == time():
            value = value.date() if is_datetime(number_format.lower()) == "date" else value
        elif value is None and fields["data_type"] != "str":
            formula = node.findtext(f"{{{SHEET_MAIN_NS}}}f")
            if formula is not None:
                value, doubt = NoValue(f"={formula}"), _NEVER_CALCULATED
        if value is not None:
            values[column], formats[column] = value, number_format
    width = max(values, default=-1) + 1
    check_width(name, number, width)
    return Row(number, [values.get(column) for column in range(width)], formats, doubt)


def _chosen_sheet(name: str, sheets: list[Any], wanted: str | None) -> Any:
    titles = ", ".join(repr(sheet.title) for sheet in sheets)
    if wanted is not None:
        found = [sheet for sheet in sheets if same_name(sheet.title, wanted)]
        if not found and wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(sheets):
            found = [sheets[int(wanted) - 1]]
        if not found:
            raise InputError(f"{name} has no sheet {wanted!r}. Its sheets are: {titles}.")
        return found[0]
    ranks = [(_promise(name, sheet), sheet.sheet_state == "visible") for sheet in sheets]
    if not any(promise for promise, _ in ranks):
        raise InputError(f"{name} is empty.")
    ranks = [(promise * visible, bool(promise)) for promise, visible in ranks]
    best = [sheet for sheet, rank in zip(sheets, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1:
        raise InputError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    if sum(has_cells for _, has_cells in ranks) > 1:
        log.info(f"{name}: reading only the sheet {best[0].title!r}. For another, give --sheet.")
    return best[0]


def _promise(name: str, sheet: Any) -> int:
    """0 for an empty sheet, 1 for notes, 2 for a table, 3 for a table with two texts in a row."""
    promise = 0
    for row in islice(_rows(name, sheet), 200):
        cells = [cell for cell in row.cells if not is_empty(cell)]
        texts = sum(isinstance(cell, str) and len(cell.split()) > 2 for cell in cells)
        promise = max(promise, 3 if texts > 1 else min(len(cells), 2))
    return promise
