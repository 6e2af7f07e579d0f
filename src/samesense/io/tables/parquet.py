"""Reading Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from samesense.errors import InputError
from samesense.io.tables.cells import Cell
from samesense.io.tables.source import Source
from samesense.io.tables.table import Row, Table, check_width

_BATCH_ROWS = 256


def read_parquet(source: Source) -> Table:
    with _explaining_damage(source.name):
        # Without a buffer size, a whole row group is read at once, and that may be the file.
        file = pq.ParquetFile(source.file, buffer_size=1 << 20, pre_buffer=False)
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

    return Table(source.name, "parquet", schema.names, scan, file.metadata.num_rows, schema=schema)


def _values(column: Any) -> list[Cell]:
    if pa.types.is_float32(column.type):
        # Widened directly, 0.1 would become 0.10000000149011612.
        column = column.cast(pa.string()).cast(pa.float64())
    try:
        values: list[Cell] = _in_microseconds(column).to_pylist()
    except (ValueError, OverflowError):
        # Python's times have no nanoseconds, and end with the year 9999.
        values = column.cast(_with_times_as_text(column.type)).to_pylist()
    return values


def _in_microseconds(column: Any) -> Any:
    """Raises if digits would be lost. With pandas installed, Arrow would give its times."""
    kind = column.type
    if getattr(kind, "unit", None) != "ns":
        return column
    if pa.types.is_timestamp(kind):
        return column.cast(pa.timestamp("us", kind.tz))
    return column.cast(pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us"))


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
