"""Reading one sheet of an Excel workbook, and choosing which."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from samesense.errors import InputError
from samesense.io.tables.cells import is_empty
from samesense.io.tables.grid import grid_table
from samesense.io.tables.header import name_key, same_name
from samesense.io.tables.source import Source
from samesense.io.tables.table import Table, TableOptions
from samesense.io.tables.xlsx_archive import Archive, explaining_damage
from samesense.io.tables.xlsx_workbook import Sheet, Workbook
from samesense.progress import log

# How likely a sheet is to be the one that the user means.
_EMPTY, _HIDDEN, _NOTES, _TABLE, _TEXTS, _ASKED_FOR = range(6)
_SAMPLE_ROWS = 200
# A sheet with fewer rows may be notes. Notes mostly have one column.
_FEW_ROWS, _FEW_LINES = 4, 12


@contextmanager
def open_xlsx(source: Source, options: TableOptions) -> Iterator[Table]:
    with tempfile.TemporaryFile() as texts, tempfile.TemporaryFile() as places:
        with explaining_damage(source.name):
            book = Workbook(Archive(source.name, source.file), texts, places)
        wanted = options.sheet
        sheet = _likeliest_sheet(book, options) if wanted is None else _named_sheet(book, wanted)
        table = grid_table(source.name, "xlsx", partial(book.rows, sheet), options)
        table.sheet = sheet.title
        if merged := book.merged.get(sheet):
            log.info(
                f"{source.name}: cells are merged across rows, as in {merged}. "
                "Only the first of them holds the value, and the others are read as empty."
            )
        yield table


def _named_sheet(book: Workbook, wanted: str) -> Sheet:
    found = [sheet for sheet in book.sheets if same_name(sheet.title, wanted)]
    found += [sheet for number, sheet in enumerate(book.sheets, 1) if str(number) == wanted]
    if not found:
        raise InputError(f"{book.name} has no sheet {wanted!r}. Its sheets are: {_titles(book)}.")
    return found[0]


def _likeliest_sheet(book: Workbook, options: TableOptions) -> Sheet:
    ranks = {sheet: _rank(book, sheet, options) for sheet in book.sheets}
    filled = [sheet for sheet, rank in ranks.items() if rank != _EMPTY]
    if not filled:
        raise InputError(f"{book.name} is empty.")
    top = max(ranks.values())
    best, *as_good = (sheet for sheet in filled if ranks[sheet] == top)
    if as_good:
        raise InputError(
            f"{book.name} has several sheets: {_titles(book)}. Choose one with --sheet."
        )
    if len(filled) > 1:
        log.info(f"{book.name}: reading only the sheet {best.title!r}. For another, give --sheet.")
    return best


def _rank(book: Workbook, sheet: Sheet, options: TableOptions) -> int:
    wanted = {name_key(name) for name in options.wanted if not name.strip().isdecimal()}
    count = width = most_texts = 0
    has_wanted = False
    for row in islice(book.rows(sheet), _SAMPLE_ROWS):
        cells = [cell for cell in row.cells if not is_empty(cell)]
        texts = [cell[:500] for cell in cells if isinstance(cell, str)]
        count, width = count + bool(cells), max(width, len(cells))
        most_texts = max(most_texts, sum(len(text.split()) > 2 for text in texts))
        has_wanted = has_wanted or wanted.issubset(map(name_key, texts))
    if not count:
        # A table may start far down.
        count = any(not all(map(is_empty, row.cells)) for row in book.rows(sheet))
    if not (count and sheet.is_visible):
        return _HIDDEN if count else _EMPTY
    if wanted and has_wanted:
        return _ASKED_FOR
    is_list = count >= (_FEW_ROWS if width > 1 else _FEW_LINES)
    if most_texts > 1 if options.pairs else is_list:
        return _TEXTS
    return _TABLE if width > 1 else _NOTES


def _titles(book: Workbook) -> str:
    return ", ".join(repr(sheet.title) for sheet in book.sheets)
