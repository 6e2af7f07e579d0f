"""Making a table of a bare grid of cells, as delimited files and sheets hold."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from samesense.errors import InputError
from samesense.io.tables.cells import is_empty, spelled
from samesense.io.tables.header import find_header, lacks_first_name
from samesense.io.tables.table import Format, Row, Table, TableOptions, first_rows
from samesense.progress import log

Scan = Callable[[], Iterator[Row]]

_TOO_WIDE = (
    "it has more cells than the header. They are kept, but if a text holds the delimiter "
    "without quotes around it, only part of that text was read."
)
_HEADER_AGAIN = "it repeats the header, and is kept as a row. Remove it if it is none."


def grid_table(
    name: str, file_format: Format, scan: Scan, options: TableOptions, stream: Scan | None = None
) -> Table:
    """Measure the whole grid first, so that a bad row is met before any long work."""
    width = length = 0
    for count, row in enumerate(scan(), 1):
        width = max(width, len(row.cells))
        length = length if _is_nothing(row) else count
    if not length:
        raise InputError(f"{name} is empty.")
    start = first_rows(scan())
    header = find_header(name, start, options)
    skipped = 0 if header is None else header + 1
    names = [] if header is None else [spelled(cell) for cell in start[header].cells]
    if header and not all(is_empty(cell) for row in start[:header] for cell in row.cells):
        log.info(f"{name}: the header is row {start[header].line}. The title above it is left out.")
    if file_format == "delimited" and lacks_first_name(names, start[skipped:]):
        log.info(f"{name}: the header is one cell short, so column 1 is read as row numbers.")
        names.insert(0, "")

    def shaped(rows: Iterable[Row]) -> Iterator[Row]:
        for row in _without_empty_end(islice(rows, skipped, None)):
            if len(row.cells) > width:
                raise InputError(
                    f"{name}, line {row.line} has {len(row.cells)} cells, and the rows already "
                    f"written had {width}. Name a file instead of piping it in, or give -o."
                )
            surplus = row.cells[len(names) :] if names and file_format == "delimited" else ()
            if not all(map(is_empty, surplus)):
                row = row._replace(doubt=row.doubt or _TOO_WIDE)
            if len(names) > 1 and row.cells == names:
                row = row._replace(doubt=_HEADER_AGAIN)
            row.cells.extend([None] * (width - len(row.cells)))
            yield row

    return Table(
        name,
        file_format,
        columns=names + [""] * (width - len(names)),
        scan=lambda: shaped(scan()),
        row_count=None if stream else max(length - skipped, 0),
        has_header=header is not None,
        stream=(lambda: shaped(stream())) if stream else None,
    )


def _is_nothing(row: Row) -> bool:
    """An empty line, as against a row of empty cells."""
    return len(row.cells) <= 1 and all(map(is_empty, row.cells))


def _without_empty_end(rows: Iterable[Row]) -> Iterator[Row]:
    """Empty lines between rows are rows. Those after the last row are not."""
    waiting = 0
    for row in rows:
        if _is_nothing(row):
            waiting += 1
            continue
        yield from (Row(line, []) for line in range(row.line - waiting, row.line))
        waiting = 0
        yield row
