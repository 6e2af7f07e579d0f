"""A workbook's sheets, and the values of their cells."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import (
    BUILTIN_FORMATS,
    is_date_format,
    is_datetime,
    is_timedelta_format,
)
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from samesense.errors import InputError
from samesense.io.tables.cells import Cell, NoValue, PaddedNumber
from samesense.io.tables.table import MAX_ROW_CHARACTERS, Row, check_width
from samesense.io.tables.xlsx_archive import Archive, explaining_damage

MAX_SHEET_ROWS = 1_048_576
GENERAL = "General"

_WORKBOOK_TYPES = (".sheet.main+xml", ".template.main+xml", ".macroEnabled.main+xml")
_MAX_FORMAT_CHARACTERS = 255
_MAX_ID = 1e21
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
# A digit's place, or text that is shown as it stands.
_ID_FORMAT_PIECE = re.compile(r'(0)|\\(.)|"([^"]*)"|([-() ])')
_NEVER_CALCULATED = (
    "a formula has no saved result, so it is copied as text and counts as blank. "
    "Open the workbook in a spreadsheet program and save it."
)


class Sheet(NamedTuple):
    title: str
    is_visible: bool
    part: str


class Workbook:
    """`texts` and `places` are empty files, for the list that Excel keeps all texts in."""

    _PLACE = struct.Struct("<QQ")

    def __init__(self, archive: Archive, texts: IO[bytes], places: IO[bytes]) -> None:
        self.name, self._archive, self._texts, self._places = archive.name, archive, texts, places
        main = archive.find("xl/workbook.xml", *_WORKBOOK_TYPES)
        if not main:
            raise InputError(
                f"{self.name} is an archive or another kind of document, such as .ods or .xlsb. "
                "Save the table as .xlsx or .csv."
            )
        links = archive.links(main)
        # Old macros are listed as sheets without an id.
        listed = [each for each in archive.listed(main, "sheets/sheet") if each.get("id")]
        self.sheets = [
            Sheet(each["name"], each.get("state", "visible") == "visible", part)
            for each in listed
            for kind, part in [links[each["id"]]]
            if kind == "worksheet"
        ]
        settings = archive.listed(main, "workbook/workbookPr")
        from_1904 = any(each.get("date1904") in ("1", "true") for each in settings)
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self._formats = _number_formats(archive, archive.find("xl/styles.xml", ".styles+xml") or "")
        shared = archive.find("xl/sharedStrings.xml", ".sharedStrings+xml")
        for item in archive.elements(shared, "sst/si") if shared else ():
            places.write(self._PLACE.pack(texts.tell(), texts.write(_joined(item).encode())))
        #: Of each sheet that has been read to its end, the first cells merged across rows.
        self.merged: dict[Sheet, str] = {}

    def rows(self, sheet: Sheet) -> Iterator[Row]:
        """A row's `original` is its cells' number formats."""
        done = 0
        with explaining_damage(self.name):
            for item in self._archive.elements(sheet.part, "sheetData/row", "mergeCells/mergeCell"):
                if item.tag == "mergeCell":
                    _, top, _, bottom = range_boundaries(item.get("ref", "A1"))
                    if top != bottom:
                        self.merged.setdefault(sheet, item.attrib["ref"])
                    continue
                number = int(float(item.get("r", done + 1)))
                if not done < number <= MAX_SHEET_ROWS:
                    raise ValueError(f"row {number} is out of place")
                yield from (Row(line, []) for line in range(done + 1, number))
                yield self._row(number, item)
                done = number

    def _row(self, number: int, element: Element) -> Row:
        values: dict[int, Cell] = {}
        formats: dict[int, str] = {}
        column, size, doubt = -1, 0, None
        for node in element.findall("c"):
            letters = node.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            number_format = self._formats.get(node.get("s", "0"), GENERAL)
            value = self._value(node, number_format)
            if value is None and node.get("t") != "str" and node.find("f") is not None:
                value, doubt = NoValue(f"={node.findtext('f')}"), _NEVER_CALCULATED
            if value is not None:
                values[column], formats[column] = value, number_format
            # Many cells may name the same long text.
            if (size := size + (len(value) if isinstance(value, str) else 0)) > MAX_ROW_CHARACTERS:
                raise InputError(
                    f"{self.name}, row {number} has over {MAX_ROW_CHARACTERS:,} characters, "
                    "which is the limit. Save only the columns that you need."
                )
        width = max(values, default=-1) + 1
        check_width(self.name, number, width)
        return Row(number, list(map(values.get, range(width))), formats, doubt)

    def _value(self, node: Element, number_format: str) -> Cell:
        kind, text = node.get("t", "n"), node.findtext("v")
        if kind == "inlineStr" and (inline := node.find("is")) is not None:
            return _unescaped(_joined(inline))
        if not text:
            return None
        match kind:
            case "s":
                return _unescaped(self._shared_text(int(text)))
            case "b":
                return text.strip().lower() in ("1", "true")
            case "e":
                return NoValue(text)
            case "d":
                return _as_shown(from_ISO8601(text), number_format)
            case "n":
                return self._number(text, number_format)
        return _unescaped(text)

    def _shared_text(self, index: int) -> str:
        self._places.seek(max(index, 0) * self._PLACE.size)
        place = self._places.read(self._PLACE.size)
        if index < 0 or not place:
            raise IndexError(f"text {index} is missing")
        start, size = self._PLACE.unpack(place)
        self._texts.seek(start)
        return self._texts.read(size).decode()

    def _number(self, text: str, number_format: str) -> Cell:
        number = int(text) if text.lstrip("-").isdecimal() else float(text)
        # Some programs write the id 12 as 12.0, and all write a long one as 1.2E+17.
        if isinstance(number, float) and number.is_integer() and abs(number) < _MAX_ID:
            number = int(Decimal(repr(number)))
        shape = _shape(number_format)
        if shape.is_time:
            # A number that no date fits stays a number.
            with suppress(OverflowError, ValueError):
                return _as_shown(from_excel(number, self._epoch, shape.is_duration), number_format)
        if shape.id_pieces and isinstance(number, int) and number >= 0:
            return PaddedNumber(_padded(number, shape.id_pieces), number)
        return number


class _Shape(NamedTuple):
    is_time: bool
    is_duration: bool
    #: For a format such as 000 or 000-00-0000: None for each digit, and the text between.
    id_pieces: list[str | None]


@lru_cache(1024)
def _shape(number_format: str) -> _Shape:
    found = list(_ID_FORMAT_PIECE.finditer(number_format))
    pieces = [None if each[1] else each[each.lastindex or 0] for each in found]
    is_id = pieces.count(None) > 1 and "".join(each[0] for each in found) == number_format
    is_time = is_date_format(number_format)
    return _Shape(is_time, is_timedelta_format(number_format), pieces if is_id else [])


def _padded(number: int, pieces: list[str | None]) -> str:
    """As a spreadsheet shows it. The first place takes any digits that are left over."""
    places = pieces.count(None)
    text = str(number).zfill(places)
    digits = iter([text[: 1 - places], *text[1 - places :]])
    return "".join(next(digits) if piece is None else piece for piece in pieces)


def _as_shown(moment: Cell, number_format: str) -> Cell:
    if isinstance(moment, datetime) and moment.time() == time():
        return moment.date() if is_datetime(number_format.lower()) == "date" else moment
    return moment


def _number_formats(archive: Archive, part: str) -> dict[str, str]:
    """By the number of each style."""
    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    for each in archive.listed(part, "numFmts/numFmt"):
        codes[each["numFmtId"]] = each.get("formatCode", GENERAL)[:_MAX_FORMAT_CHARACTERS]
    styles = enumerate(archive.listed(part, "cellXfs/xf"))
    return {str(n): codes.get(style.get("numFmtId", "0"), GENERAL) for n, style in styles}


def _joined(item: Element) -> str:
    """A text's runs, without their styles and their guides to pronunciation."""
    return "".join(each.findtext("t") or "" for each in (item, *item.findall("r")))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    # An emoji may be escaped as two halves.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
