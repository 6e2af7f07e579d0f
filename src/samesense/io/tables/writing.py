"""Writing a table's rows back with more columns, in the format that the output's name asks for."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO

from samesense.atomic import naming_full_disk
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.destination import check_is_no_folder, is_device, replacing_file
from samesense.io.tables.cells import Cell, as_json, spelled, typed
from samesense.io.tables.header import name_key
from samesense.io.tables.table import (
    DELIMITED_SUFFIXES,
    JSON_SUFFIXES,
    AddedColumn,
    Dialect,
    Extended,
    Row,
    Table,
)
from samesense.progress import log

SUFFIXES = (*DELIMITED_SUFFIXES, *JSON_SUFFIXES, ".xlsx", ".parquet", ".txt")
# Signs alone do nothing, and nor does a signed number, percentage or amount.
_HARMLESS = r"[-+\s]*|\s*[-+][$€£¥₹]?[\d.,\s]+(?:[eE][-+]?\d+|[%$€£¥₹])?"
_FORMULA = re.compile(rf'(?!(?:{_HARMLESS})\Z)(?:[\t\r]|[\s"]*[-=+@＝＋－＠])')


@dataclass(frozen=True)
class Output:
    stream: BinaryIO
    #: "" or ".txt" stands for the input's own text format.
    suffix: str
    #: Whether it is a file, which a spreadsheet may open, rather than a pipe or a terminal.
    is_file: bool = True
    #: Whether to put ' before CSV and TSV cells that a spreadsheet would run. None is `is_file`.
    guard_formulas: bool | None = None
    name: str = "the output"

    def check(self, table: Table, added: Sequence[AddedColumn]) -> None:
        """Refuse now what `write` would, for work that is all done before the first row."""
        check_names_are_free(table, added)
        if self.suffix == ".xlsx":
            from samesense.io.tables.workbook import check_fits

            check_fits(table, len(added))

    def carried(self, other: Table, table: Table, prefixes: Sequence[str]) -> list[AddedColumn]:
        """Columns to add to `table` for the cells of `other`, under the first free prefix."""
        self.check(other, [])
        self._warn_of_hidden_cells(other)
        table.needs_mark |= other.needs_mark
        names, taken = other.unique_names(), set(map(name_key, table.columns))
        free = [each for each in prefixes if taken.isdisjoint(name_key(each + n) for n in names)]
        kinds: list[type] = [str] * len(names)
        if self.suffix == ".parquet":
            from samesense.io.tables.parquet import column_kinds

            kinds = column_kinds(other)
        prefix, hidden = (free or prefixes[-1:])[0], other.hidden_columns
        return [AddedColumn(prefix + name, kinds[n], n in hidden) for n, name in enumerate(names)]

    def write(self, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]) -> None:
        """Write the `rows` of `table`, in its order. Any may be left out or repeated."""
        self.check(table, added)
        self._warn_of_hidden_cells(table)
        is_own = self.suffix in ("", ".txt")
        suffix = f".{table.format}" if is_own and "json" in table.format else self.suffix
        title = [spelled(cell) for row in table.titles for cell in row.cells if cell]
        if title and suffix in (*JSON_SUFFIXES, ".parquet"):
            log.warning(f"warning: {suffix} has no place for the title of {table.name}: {title}")
        with naming_full_disk(self.name):
            if suffix == ".xlsx":
                from samesense.io.tables.workbook import write_workbook

                write_workbook(self.stream, table, added, rows)
            elif suffix == ".parquet":
                from samesense.io.tables.parquet import write_parquet

                write_parquet(self.stream, table, added, rows)
            elif suffix in JSON_SUFFIXES:
                self._write_json(table, added, rows, suffix == ".json")
            elif table.format == "lines" and is_own and not added:
                self._put(f"{table.columns[0]}{table.dialect.newline}" * table.original)
                for row, _ in rows:
                    self._put(spelled(row.cells[0]) + table.dialect.newline)
            else:
                self._write_delimited(table, added, rows)
            # A full disk then shows before a command's other output replaces its file.
            self.stream.flush()

    def _write_delimited(
        self, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
    ) -> None:
        # One column shows no delimiter, so only the input's name says what stdout should have.
        is_lone_csv = len(table.columns) == 1 and table.name.lower().endswith(".csv")
        suffix, dialect = self.suffix or ".csv" * is_lone_csv, table.dialect
        allowed = ",;|" if suffix == ".csv" else "\t"
        if suffix in DELIMITED_SUFFIXES and dialect.delimiter not in allowed:
            dialect = Dialect(allowed[0], newline=dialect.newline)
        copies = table.format == "delimited" and dialect is table.dialect
        guards = self.is_file if self.guard_formulas is None else self.guard_formulas
        # `writerow` returns what `write` does, which here is the line itself.
        writer = csv.writer(SimpleNamespace(write=str), delimiter=dialect.delimiter)

        def joined(cells: Iterable[Cell]) -> str:
            texts = [f"'{t}" if guards and _FORMULA.match(t) else t for t in map(spelled, cells)]
            if dialect.quoting:
                return str(writer.writerow(texts)).removesuffix("\r\n")
            breaks = f"[{re.escape(dialect.delimiter)}\r\n]"
            return dialect.delimiter.join(re.sub(breaks, " ", text) for text in texts)

        def line(row: Row, new: Sequence[Cell]) -> str:
            is_changed = guards and any(_FORMULA.match(spelled(cell)) for cell in row.cells)
            if is_changed or not (copies and row.original):
                return joined([*row.cells, *new])
            text, width = row.original
            rest = [*row.cells[width:], *new]
            return str(text + joined(["", *rest]) if rest else text)

        if table.needs_mark and self.is_file:
            self.stream.write(codecs.BOM_UTF8)
        elif dialect.declared:
            # Never both: after such a line, Excel ignores the mark.
            self._put(f"sep={dialect.delimiter}{dialect.newline}")
        for row in table.titles:
            self._put(line(row, []) + dialect.newline)
        if table.has_header:
            self._put(joined([*table.columns, *(each.name for each in added)]) + dialect.newline)
        for row, new in rows:
            self._put(line(row, new) + dialect.newline)

    def _write_json(
        self, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended], as_array: bool
    ) -> None:
        """A row that came from JSON keeps its spelling."""
        names, checked, start = table.unique_names(), len(table.columns), ""
        self._put("[\n" * as_array)
        for row, new in rows:
            if len(table.columns) > checked:
                # An open pipe may bring a new key on any row.
                check_names_are_free(table, added)
                checked = len(table.columns)
            old = row.original if "json" in table.format else _object(names, row.cells)
            more = _object([column.name for column in added], new)
            members = ", ".join(filter(str.strip, [old[1:-1], more[1:-1]]))
            self._put(f"{start}{{{members}}}" + "\n" * (not as_array))
            start = ",\n" * as_array
        self._put("\n]\n" * as_array)

    def _put(self, text: str) -> None:
        # JSON can hold half a surrogate pair, which UTF-8 can't.
        self.stream.write(text.encode(errors="backslashreplace"))

    def _warn_of_hidden_cells(self, table: Table) -> None:
        if self.suffix != ".xlsx" and (table.hidden_columns or table.has_hidden_rows):
            log.warning(
                f"warning: {table.name} has hidden rows or columns, which {self.name} will show. "
                "In .xlsx they stay hidden."
            )


def _object(names: Sequence[str], cells: Sequence[Cell]) -> str:
    return as_json(dict(zip(names, map(typed, cells), strict=True)))


@contextmanager
def open_output(
    path: str, inputs: Sequence[str], guard_formulas: bool | None = None
) -> Iterator[Output]:
    """As `replacing_file`, for a table."""
    check_is_no_folder(path)
    suffix, is_file = Path(path).suffix.lower(), not is_device(Path(path))
    if suffix not in SUFFIXES and is_file:
        raise InputError(
            f"Can't tell what format {path} should have. End it with one of: {', '.join(SUFFIXES)}."
        )
    if suffix == ".parquet":
        require_extra("parquet", "Writing Parquet")
    with replacing_file(path, inputs) as stream:
        yield Output(stream, suffix if suffix in SUFFIXES else "", is_file, guard_formulas, path)


def check_names_are_free(table: Table, added: Sequence[AddedColumn]) -> None:
    taken, seen = set(map(name_key, table.columns)), set()
    for name, _, _ in added:
        if name_key(name) in taken or name in seen:
            raise InputError(
                f"{table.name} already has a column {name!r}, which won't be overwritten. "
                "Give the new one another name with --prefix, such as --prefix new_."
            )
        seen.add(name)
