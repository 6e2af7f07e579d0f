"""Writing a table's rows back with more columns, in the format that the output's name asks for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from samesense.atomic import naming_full_disk
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.tables.destination import check_is_no_folder, is_device, replacing_file
from samesense.io.tables.header import name_key
from samesense.io.tables.output import AddedColumn, Extended, Writer
from samesense.io.tables.table import DELIMITED_SUFFIXES, JSON_SUFFIXES, Table
from samesense.io.tables.text_output import write_delimited, write_json_lines, write_lines

TABLE_SUFFIXES = (*DELIMITED_SUFFIXES, *JSON_SUFFIXES, ".xlsx", ".parquet")
_SUFFIXES = (*TABLE_SUFFIXES, ".txt")


@dataclass(frozen=True)
class Output:
    stream: BinaryIO
    #: "" or ".txt" stands for the input's own text format.
    suffix: str
    #: Whether CSV and TSV cells that a spreadsheet would run get an apostrophe before them.
    guard_formulas: bool = False
    name: str = "the output"

    def check(self, table: Table, added: Sequence[AddedColumn]) -> None:
        """Refuse now what `write` would, for work that is all done before the first row."""
        check_names_are_free(table, added)
        if self.suffix == ".xlsx":
            from samesense.io.tables.xlsx_output import check_fits

            check_fits(table, len(added))

    def write(self, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]) -> None:
        """Names are checked before the first row is asked for."""
        check_names_are_free(table, added)
        write = self._writer(table, added)
        with naming_full_disk(self.name):
            write(self.stream, table, added, _rechecking_names(table, added, rows))
            # A full disk then shows before a command's other output replaces its file.
            self.stream.flush()

    def _writer(self, table: Table, added: Sequence[AddedColumn]) -> Writer:
        if self.suffix == ".xlsx":
            from samesense.io.tables.xlsx_output import write_xlsx

            return write_xlsx
        if self.suffix == ".parquet":
            from samesense.io.tables.parquet_output import write_parquet

            return write_parquet
        if self.suffix in JSON_SUFFIXES or (
            table.format == "jsonl" and self.suffix in ("", ".txt")
        ):
            return write_json_lines
        if table.format == "lines" and self.suffix in ("", ".txt") and not added:
            return write_lines
        return partial(write_delimited, suffix=self.suffix, guard_formulas=self.guard_formulas)


@contextmanager
def open_output(path: str, inputs: Sequence[str], guard_formulas: bool = False) -> Iterator[Output]:
    """As `replacing_file`, for a table."""
    target = Path(path)
    check_is_no_folder(path)
    suffix = target.suffix.lower()
    if suffix not in _SUFFIXES and not is_device(target):
        raise InputError(
            f"Can't tell what format {path} should have. End its name with one of: "
            f"{', '.join(_SUFFIXES)}."
        )
    if suffix == ".parquet":
        require_extra("parquet", "Writing Parquet")
    with replacing_file(path, inputs) as stream:
        yield Output(stream, suffix if suffix in _SUFFIXES else "", guard_formulas, path)


def check_names_are_free(table: Table, added: Sequence[AddedColumn]) -> None:
    taken = set(map(name_key, table.columns))
    counts = Counter(column.name for column in added)
    for column in added:
        if counts[column.name] > 1:
            raise InputError(f"Two added columns would be {column.name!r}. Give another --prefix.")
        if name_key(column.name) in taken:
            raise InputError(
                f"{table.name} already has a column {column.name!r}, which won't be overwritten. "
                "Give the new one another name with --prefix, such as --prefix new_."
            )


def _rechecking_names(
    table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> Iterator[Extended]:
    """JSON Lines from an open pipe may bring a new key on any row."""
    checked = len(table.columns)
    for row in rows:
        if len(table.columns) > checked:
            check_names_are_free(table, added)
            checked = len(table.columns)
        yield row
