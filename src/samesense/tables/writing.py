"""Writing a table's rows back with more columns, in the format that the output's name asks for."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from samesense.atomic import atomic_file
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.tables.header import same_name
from samesense.tables.output import AddedColumn, Extended, Writer
from samesense.tables.reading import JSON_SUFFIXES
from samesense.tables.table import Table
from samesense.tables.text_output import write_delimited, write_json_lines, write_lines

_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *JSON_SUFFIXES, ".xlsx", ".parquet")


@dataclass(frozen=True)
class Output:
    stream: BinaryIO
    #: "" or ".txt" stands for the input's own text format.
    suffix: str
    #: Whether CSV and TSV cells that a spreadsheet would run get an apostrophe before them.
    guard_formulas: bool = False

    def check(self, table: Table, added: Sequence[AddedColumn]) -> None:
        """Refuse now what `write` would, for work that is all done before the first row."""
        check_names_are_free(table, added)
        if self.suffix == ".xlsx":
            from samesense.tables.xlsx_output import check_fits

            check_fits(table, len(added))

    def write(self, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]) -> None:
        """Names are checked before the first row is asked for."""
        check_names_are_free(table, added)
        write = self._writer(table, added)
        write(self.stream, table, added, _rechecking_names(table, added, rows))

    def _writer(self, table: Table, added: Sequence[AddedColumn]) -> Writer:
        if self.suffix == ".xlsx":
            from samesense.tables.xlsx_output import write_xlsx

            return write_xlsx
        if self.suffix == ".parquet":
            from samesense.tables.parquet_output import write_parquet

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
    """A file that appears whole when the block ends without an error, or not at all.

    Open it first, so that a bad path is refused before any long work.
    """
    target = Path(path)
    _check_is_no_folder(path)
    suffix = target.suffix.lower()
    is_device = target.exists() and not target.is_file()
    if suffix not in _SUFFIXES and not is_device:
        raise InputError(
            f"Can't tell what format {path} should have. End its name with one of: "
            f"{', '.join(_SUFFIXES)}."
        )
    if suffix == ".parquet":
        require_extra("parquet", "Writing Parquet")
    with replacing_file(path, inputs) as stream:
        yield Output(stream, suffix if suffix in _SUFFIXES else "", guard_formulas)


@contextmanager
def replacing_file(path: str, inputs: Sequence[str]) -> Iterator[BinaryIO]:
    """As `open_output`, for a file of any format."""
    target = Path(path)
    _check_is_no_folder(path)
    if target.is_file():
        _check_may_replace(target, inputs)
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(atomic_file(target))
        except OSError as error:
            cause = error.strerror if target.parent.is_dir() else "its folder doesn't exist"
            raise InputError(f"Can't write {path}: {cause}.") from None
        yield stream


def _check_is_no_folder(path: str) -> None:
    if Path(path).is_dir() or path.endswith(("/", os.sep)):
        raise InputError(f"Can't write {path}: it is a folder. Name a file in it.")


def _check_may_replace(target: Path, inputs: Sequence[str]) -> None:
    # The output has the table alone, without a title, other sheets or formulas.
    if any(is_same_file(target.stat(), source) for source in inputs):
        raise InputError(
            f"{target} is the input, and won't be replaced. Give the output another name."
        )
    try:
        # Renaming over a file would succeed even though it is read-only.
        target.open("ab").close()
    except OSError as error:
        raise InputError(
            f"Can't write {target}: {error.strerror}. It may be read-only, or open in a program."
        ) from None


def is_same_file(output: os.stat_result, source: str) -> bool:
    """Whether an output is this input, which is a path, or "-" for stdin."""
    try:
        status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except (OSError, ValueError, AttributeError):
        return False
    return stat.S_ISREG(status.st_mode) and os.path.samestat(output, status)


def check_names_are_free(table: Table, added: Sequence[AddedColumn]) -> None:
    for column in added:
        if any(same_name(column.name, name) for name in table.columns):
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
