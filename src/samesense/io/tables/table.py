"""What every file format is read into."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from samesense.errors import InputError
from samesense.io.tables.cells import Cell
from samesense.progress import log

Format = Literal["delimited", "lines", "jsonl", "xlsx", "parquet"]

DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
JSON_SUFFIXES = (".jsonl", ".ndjson")
DEFAULT_PREFIX = "samesense_"
MAX_ROW_CHARACTERS = 10_000_000
MAX_COLUMNS = 16_384

_SAMPLE_ROWS = 1_000
_SAMPLE_CHARACTERS = 1_000_000
_WARNINGS_SHOWN = 5

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class TableOptions:
    """What the user has said about a file. None leaves it to be worked out."""

    header: bool | None = None
    delimiter: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    sheet: str | None = None
    #: Whether each line is one whole text. Only commands that need one text a row allow it.
    lines: bool | None = False
    #: Whether a row should hold two texts to compare, rather than one.
    pairs: bool = True
    #: Columns that the user asked for. A row that holds such a name is the header.
    wanted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dialect:
    """How a text file is spelled, so that the output can be spelled alike."""

    delimiter: str = ","
    quoting: bool = True
    #: Whether a space follows each delimiter.
    padded: bool = False
    newline: str = "\n"
    #: Whether the file opens with Excel's `sep=;` line.
    declared: bool = False
    #: Whether it isn't plain UTF-8. Excel, the usual cause, needs a mark to read our UTF-8.
    needs_bom: bool = False


class Row(NamedTuple):
    #: Where the row starts, from 1, as an editor or a spreadsheet counts.
    line: int
    cells: list[Cell]
    #: What a writer of the same format needs in order to copy the row exactly.
    original: Any = None
    #: Why the row may have been misread.
    doubt: str | None = None


@dataclass
class Table:
    name: str
    format: Format
    #: Names as written, which may be empty or repeat. All are empty without a header.
    columns: list[str]
    #: Starts a pass over the rows, without warnings.
    scan: Callable[[], Iterator[Row]]
    #: None for a pipe that is still open. There `scan` covers only what has arrived.
    row_count: int | None
    has_header: bool = True
    dialect: Dialect = field(default_factory=Dialect)
    #: The one full pass that an open pipe allows.
    stream: Callable[[], Iterator[Row]] | None = None
    #: A Parquet file's Arrow schema.
    schema: Any = None
    #: The title of a workbook's sheet.
    sheet: str | None = None
    _warnings: Counter[str] = field(default_factory=Counter)

    def rows(self) -> Iterator[Row]:
        """Every row in order, each with one cell per column."""
        for row in (self.stream or self.scan)():
            if row.doubt:
                self.warn(row, row.doubt)
            yield row

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, from which columns are recognised."""
        return first_rows(self.scan())

    def label(self, column: int) -> str:
        """A column as messages name it."""
        name = self.columns[column].strip()
        return f"{name[:60]!r} (column {column + 1})" if name else f"column {column + 1}"

    def where(self, row: Row) -> str:
        return f"{self.name}, {'row' if self.format in ('xlsx', 'parquet') else 'line'} {row.line}"

    def warn(self, row: Row, message: str) -> None:
        """Name the first few rows that draw this message, and count the others."""
        self._warnings[message] += 1
        if self._warnings[message] <= _WARNINGS_SHOWN:
            log.warning("warning: %s: %s", self.where(row), message)

    def report_other_warnings(self) -> None:
        for message, count in self._warnings.items():
            if (more := count - _WARNINGS_SHOWN) > 0:
                rows = f"{more:,} more row{'s' * (more > 1)} ({count:,} in all)"
                log.warning("warning: %s, %s: %s", self.name, rows, message)


def batches(
    items: Iterable[_Item], row_of: Callable[[_Item], Row], most: int, characters: int
) -> Iterator[list[_Item]]:
    """Lists of at most `most` items, and fewer where rows are long or wide."""
    batch: list[_Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += _size(row_of(item).cells)
        if len(batch) == most or (size > characters and len(batch) > 2):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _size(cell: Cell) -> int:
    """Roughly the memory that a cell's content takes."""
    if isinstance(cell, list | tuple | dict):
        inside = cell.values() if isinstance(cell, dict) else cell
        return 8 * len(cell) + sum(map(_size, filter(None, inside)))
    return len(cell) if isinstance(cell, str | bytes) else 0


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """Enough rows to judge a file by."""
    return next(batches(rows, lambda row: row, _SAMPLE_ROWS, _SAMPLE_CHARACTERS), [])


def check_width(name: str, line: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"{name}, line {line}: there are {width:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save only the columns that you need."
        )
