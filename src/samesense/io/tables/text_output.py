"""Writing delimited text and JSON Lines, as UTF-8. A row that keeps its format is copied."""

import codecs
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from samesense.io.tables.cells import Cell, as_json, cell_number, spelled
from samesense.io.tables.output import AddedColumn, Extended, unique_names
from samesense.io.tables.table import Dialect, Table

_FORMULA = re.compile(r'[\t\r]|[\s"]*[=+\-@＝＋－＠]')


def write_delimited(
    stream: BinaryIO,
    table: Table,
    added: Sequence[AddedColumn],
    rows: Iterable[Extended],
    *,
    suffix: str,
    guard_formulas: bool = False,
) -> None:
    # One column shows no delimiter, so only the input's name says what stdout should have.
    is_lone_csv = bool(added) and len(table.columns) == 1 and table.name.lower().endswith(".csv")
    dialect = _dialect(table.dialect, suffix or ".csv" * is_lone_csv)
    copies = table.format == "delimited" and dialect == table.dialect
    shown = _guarded if guard_formulas else spelled
    delimiter = dialect.delimiter + " " * dialect.padded

    def joined(cells: Iterable[Cell]) -> str:
        return delimiter.join("" if c is None else _field(shown(c), dialect) for c in cells)

    if dialect.needs_bom and suffix:
        stream.write(codecs.BOM_UTF8)
    if dialect.declared:
        _put(stream, f"sep={dialect.delimiter}{dialect.newline}")
    if table.has_header:
        _put(stream, joined([*table.columns, *(c.name for c in added)]) + dialect.newline)
    for row, new in rows:
        is_changed = guard_formulas and any(_guarded(c) != spelled(c) for c in row.cells)
        if copies and row.original and not is_changed:
            start = row.original.text + delimiter * (len(row.cells) - row.original.width)
        else:
            start = joined(row.cells)
        line = start + delimiter + joined(new) if added else start
        _put(stream, line + dialect.newline)


def write_lines(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    for row, _ in rows:
        _put(stream, spelled(row.cells[0]) + table.dialect.newline)


def write_json_lines(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    keys = [as_json(name) for name in unique_names(table, added)]
    new_keys = [as_json(column.name) for column in added]
    for row, new in rows:
        old = row.original[1:-1] if table.format == "jsonl" else _members(keys, row.cells)
        _put(stream, f"{{{old}{', ' if old.strip() and added else ''}{_members(new_keys, new)}}}\n")


def _guarded(cell: Cell) -> str:
    """With an apostrophe before it, if a spreadsheet would take it for a formula."""
    text = spelled(cell)
    return f"'{text}" if _FORMULA.match(text) and cell_number(text) is None else text


def _members(keys: Sequence[str], cells: Sequence[Cell]) -> str:
    return ", ".join(f"{key}: {as_json(cell)}" for key, cell in zip(keys, cells, strict=True))


def _dialect(own: Dialect, suffix: str) -> Dialect:
    """The input's dialect, unless the output's name rules it out."""
    if suffix in (".tsv", ".tab") and own.delimiter != "\t":
        delimiter = "\t"
    elif suffix == ".csv" and own.delimiter not in ",;|":
        delimiter = ","
    else:
        return own
    return replace(own, delimiter=delimiter, quoting=True, padded=False, declared=False)


def _field(text: str, dialect: Dialect) -> str:
    breaks = dialect.delimiter in text or "\n" in text or "\r" in text
    if not dialect.quoting:
        # Only a cell that we add can hold these.
        return re.sub(f"[{re.escape(dialect.delimiter)}\r\n]", " ", text) if breaks else text
    return '"' + text.replace('"', '""') + '"' if breaks or '"' in text else text


def _put(stream: BinaryIO, text: str) -> None:
    # JSON can hold half a surrogate pair, which UTF-8 can't.
    stream.write(text.encode(errors="backslashreplace"))
