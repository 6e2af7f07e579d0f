"""What every file format is read into, and what is added to it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from samesense.errors import InputError
from samesense.io.source import Source
from samesense.io.tables.cells import Cell
from samesense.progress import log

Format = Literal["delimited", "lines", "jsonl", "json", "sheet", "parquet"]

DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
DEFAULT_PREFIX = "samesense_"
MAX_COLUMNS = 16_384

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1_000, 1_000_000
_WARNINGS_SHOWN = 5

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class TableOptions:
    """What the user has said about a file. None leaves it to be worked out."""

    header: bool | None = None
    header_row: int | None = None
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


class Row(NamedTuple):
    #: Where the row starts, from 1, as an editor or a spreadsheet counts.
    line: int
    cells: list[Cell]
    #: What a writer of the same format needs in order to copy the row exactly.
    original: Any = None
    #: Why the row may have been misread.
    doubt: str | None = None


class AddedColumn(NamedTuple):
    name: str
    #: float, int, bool or str, or a type of date or time. Any cell may also be None.
    kind: type
    hidden: bool = False


#: A row, and one new cell for each added column.
Extended = tuple[Row, Sequence[Cell]]


@dataclass
class Table:
    source: Source
    format: Format
    #: Names as written, which may be empty or repeat. All are empty without a header.
    columns: list[str]
    #: Starts a pass over the rows, without warnings. Of an open pipe, it covers only the start.
    scan: Callable[[], Iterator[Row]]
    #: None for an open pipe.
    row_count: int | None
    has_header: bool = True
    #: The rows above the header.
    titles: Sequence[Row] = ()
    #: The header's last row, as it may be merged over several. 0 without a header.
    header_line: int = 0
    dialect: Dialect = field(default_factory=Dialect)
    #: Whether it seems to come from Excel, which needs a byte-order mark to read our UTF-8.
    needs_mark: bool = False
    #: What a writer of the same format needs: a Parquet file's schema, a workbook's `Sheet`,
    #: or whether plain lines had a header of their own.
    original: Any = None
    hidden_columns: set[int] = field(default_factory=set)
    has_hidden_rows: bool = False
    _warnings: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return self.source.name

    def rows(self) -> Iterator[Row]:
        """Every row in order, each with one cell per column. An open pipe allows one call."""
        self.source.is_preview = False
        for row in self.scan():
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
        unit = "line" if self.format in ("delimited", "lines", "jsonl") else "row"
        return f"{self.name}, {unit} {row.line}"

    def unique_names(self) -> list[str]:
        """The names, for a format in which each column needs one of its own."""
        taken, names = set(self.columns), dict[str, None]()
        for number, name in enumerate(self.columns, 1):
            if not name or name in names:
                name = f"{name or 'column'}_{number}"
                while name in taken:
                    name += "_"
            names[name] = None
        return list(names)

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
