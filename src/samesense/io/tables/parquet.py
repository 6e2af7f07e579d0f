"""Reading and writing Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from samesense.errors import InputError
from samesense.io.source import Source
from samesense.io.tables.cells import (
    Cell,
    JsonNumber,
    is_missing,
    spelled,
    survives_as_float,
    typed,
)
from samesense.io.tables.table import AddedColumn, Extended, Row, Table, batches, check_width

_BATCH_ROWS, _GROUP_ROWS, _GROUP_CHARACTERS = 256, 10_000, 16_000_000
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}
_TYPES |= {date: pa.date32(), datetime: pa.timestamp("us")}
_TYPES |= {time: pa.time64("us"), timedelta: pa.duration("us")}


def read_parquet(source: Source) -> Table:
    source.wait_for_the_end()
    with _explaining_damage(source.name):
        # Without a buffer size, a whole row group is read at once, and that may be the file.
        # In nanoseconds, Spark's INT96 times would wrap round after the year 2262.
        file = pq.ParquetFile(
            source.file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        schema = file.schema_arrow
    check_width(source.name, 1, len(schema))

    def scan() -> Iterator[Row]:
        """A row's `original` is its Arrow batch and its place there."""
        done = 0
        with _explaining_damage(source.name):
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                for index, cells in enumerate(zip(*map(_values, batch.columns), strict=True)):
                    yield Row(done + index + 1, list(cells), (batch, index))
                done += len(batch)

    return Table(source, "parquet", schema.names, scan, file.metadata.num_rows, original=schema)


def _values(column: Any) -> Any:
    kind = column.type
    if pa.types.is_float32(kind):
        # Widened directly, 0.1 would become 0.10000000149011612.
        column = column.cast(pa.string()).cast(pa.float64())
    try:
        if pa.types.is_timestamp(kind):
            # Raises if digits would be lost. With pandas installed, Arrow would give its times.
            return column.cast(pa.timestamp("us", kind.tz)).to_pylist()
        return (
            column.cast(pa.string()).to_pylist() if kind == pa.time64("ns") else column.to_pylist()
        )
    except (ValueError, OverflowError):
        # Python's times have no nanoseconds, and end with the year 9999.
        return column.cast(_with_times_as_text(kind)).to_pylist()


def _with_times_as_text(kind: Any) -> Any:
    if pa.types.is_struct(kind):
        return pa.struct([part.with_type(_with_times_as_text(part.type)) for part in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_with_times_as_text(kind.value_type))
    return pa.string() if pa.types.is_temporal(kind) else kind


@contextmanager
def _explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name} is a damaged Parquet file: {error}") from error


def write_parquet(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    """Columns that came from Parquet are copied, with their types."""
    copies = table.format == "parquet"
    own = [] if copies else list(map(AddedColumn, table.unique_names(), column_kinds(table)))
    schema = table.original if copies else pa.schema([])
    for column in (made := [*own, *added]):
        schema = schema.append(pa.field(_converted(column.name, str), _TYPES[column.kind]))
    with pq.ParquetWriter(stream, schema) as writer:
        for group in batches(rows, lambda each: each[0], _GROUP_ROWS, _GROUP_CHARACTERS):
            arrays = _copied([row for row, _ in group]) if copies else []
            columns = zip(*([*row.cells[: len(own)], *new] for row, new in group), strict=True)
            for cells, (_, kind, _) in zip(columns, made, strict=True):
                arrays.append(pa.array([_converted(typed(c), kind) for c in cells], _TYPES[kind]))
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _copied(rows: list[Row]) -> list[Any]:
    """Slices of the batches that were read, a run of neighbouring rows at a time."""
    slices = []
    places = enumerate(row.original for row in rows)
    for _, run in groupby(places, lambda item: (id(item[1][0]), item[1][1] - item[0])):
        (_, (batch, start)), *rest = run
        slices.append(batch.slice(start, 1 + len(rest)))
    return list(pa.Table.from_batches(slices).columns)


def _converted(cell: Any, kind: type) -> Cell:
    if is_missing(cell) or (cell == "" and kind is not str):
        return None
    if kind is datetime and type(cell) is date:
        return datetime.combine(cell, time())
    if kind is str:
        return spelled(cell).encode(errors="backslashreplace")
    return kind(cell) if kind in (int, float) else cell


def column_kinds(table: Table) -> list[type]:
    """The type that holds all of each column's cells exactly. Text holds anything."""
    kinds: list[list[type]] = [list(_TYPES) for _ in table.columns]
    for row in table.scan() if table.format != "delimited" else ():
        for fitting, cell in zip(kinds, map(typed, row.cells), strict=True):
            if not is_missing(cell):
                fitting[:] = [kind for kind in fitting if _holds(kind, cell)]
    # Every type still fits a column without values.
    return [each[0] if 0 < len(each) < len(_TYPES) else str for each in kinds]


def _holds(kind: type, cell: Cell) -> bool:
    if not (isinstance(cell, JsonNumber) or type(cell) is int):
        return kind is type(cell) or (kind is datetime and type(cell) is date)
    text = str(cell)
    if kind is int:
        return text.lstrip("-").isdecimal() and len(text) <= 20 and abs(int(text)) < 2**63
    return kind is float and survives_as_float(text)
