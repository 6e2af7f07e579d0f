"""Writing Parquet. Columns that came from Parquet are copied, with their types."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from samesense.io.tables.cells import Cell, JsonNumber, is_missing, spelled, survives_as_float
from samesense.io.tables.output import AddedColumn, Extended, unique_names
from samesense.io.tables.table import Row, Table, batches

_GROUP_ROWS, _GROUP_CHARACTERS = 10_000, 16_000_000
_TYPES = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    date: pa.date32(),
    datetime: pa.timestamp("us"),
    time: pa.time64("us"),
    timedelta: pa.duration("us"),
}
_CONVERSIONS: dict[type, Callable[[Any], Cell]] = {
    int: int,
    float: float,
    str: lambda cell: spelled(cell).encode(errors="backslashreplace"),
    datetime: lambda cell: cell if isinstance(cell, datetime) else datetime.combine(cell, time()),
}
# A whole number that fits 64 bits, but that a float would round.
_LongInt = type("_LongInt", (), {})
_COMMON_KINDS: list[tuple[set[type], type]] = [
    ({int, _LongInt}, int),
    ({int, float}, float),
    ({date, datetime}, datetime),
]


def write_parquet(
    stream: BinaryIO, table: Table, added: Sequence[AddedColumn], rows: Iterable[Extended]
) -> None:
    copies = table.format == "parquet"
    kinds = [] if copies else column_kinds(table)
    schema = table.schema
    if not copies:
        names = (name.encode(errors="backslashreplace") for name in unique_names(table, added))
        schema = pa.schema(zip(names, (_TYPES[kind] for kind in kinds), strict=True))
    for column in added:
        schema = schema.append(
            pa.field(column.name.encode(errors="backslashreplace"), _TYPES[column.kind])
        )
    with pq.ParquetWriter(stream, schema) as writer:
        for group in _groups(rows):
            old = [row for row, _ in group]
            arrays = _copied(old) if copies else _arrays([row.cells for row in old], kinds)
            arrays += _arrays([new for _, new in group], [column.kind for column in added])
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _groups(rows: Iterable[Extended]) -> Iterator[list[Extended]]:
    return batches(rows, lambda extended: extended[0], _GROUP_ROWS, _GROUP_CHARACTERS)


def _copied(rows: list[Row]) -> list[Any]:
    """Slices of the batches that were read, a run of neighbouring rows at a time."""
    slices = []
    places = enumerate(row.original for row in rows)
    for _, run in groupby(places, lambda item: (id(item[1][0]), item[1][1] - item[0])):
        (_, (batch, start)), *rest = run
        slices.append(batch.slice(start, 1 + len(rest)))
    return list(pa.Table.from_batches(slices).columns)


def _arrays(rows: Sequence[Sequence[Cell]], kinds: Sequence[type]) -> list[Any]:
    arrays = []
    for cells, kind in zip(zip(*rows, strict=True), kinds, strict=True):
        convert = _CONVERSIONS.get(kind, lambda cell: cell)
        arrays.append(
            pa.array([None if is_missing(c) else convert(c) for c in cells], _TYPES[kind])
        )
    return arrays


def column_kinds(table: Table) -> list[type]:
    """The type that holds all of each column's cells exactly. Text holds anything."""
    seen: list[set[type]] = [set() for _ in table.columns]
    for row in table.scan() if table.format != "delimited" else ():
        for kinds, cell in zip(seen, row.cells, strict=True):
            if not is_missing(cell):
                kinds.add(_kind(cell))
    return [_common_kind(kinds) for kinds in seen]


def _common_kind(kinds: set[type]) -> type:
    if len(kinds) < 2 and _LongInt not in kinds:
        return next(iter(kinds), str)
    return next((common for members, common in _COMMON_KINDS if kinds <= members), str)


def _kind(cell: Cell) -> type:
    if isinstance(cell, JsonNumber) or type(cell) is int:
        text = str(cell)
        if not text.lstrip("-").isdecimal():
            return float if survives_as_float(text) else str
        if len(text) > 20 or abs(int(text)) >= 2**63:
            return str
        return int if abs(int(text)) <= 2**53 else _LongInt
    return type(cell) if type(cell) in _TYPES else str
