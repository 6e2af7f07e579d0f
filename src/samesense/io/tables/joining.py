"""Carrying one table's cells into the output of another."""

from collections.abc import Sequence, Set

from samesense.io.tables.cells import Cell
from samesense.io.tables.header import name_key
from samesense.io.tables.output import AddedColumn, unique_names
from samesense.io.tables.table import Table


def carried_columns(
    source: Table, target: Table, prefixes: Sequence[str], suffix: str
) -> list[AddedColumn]:
    """The source's columns, under the first prefix that clashes with none of the target's."""
    kinds: list[type] = [str] * len(source.columns)
    if suffix == ".parquet":
        from samesense.io.tables.parquet_output import column_kinds

        kinds = column_kinds(source)
    elif suffix == ".xlsx":
        from samesense.io.tables.xlsx_output import check_fits

        check_fits(source, len(target.columns))
    names = unique_names(source, [])
    taken = set(map(name_key, target.columns))
    free = (each for each in prefixes if taken.isdisjoint(name_key(each + name) for name in names))
    prefix = next(free, prefixes[-1])
    return [AddedColumn(prefix + name, kind) for name, kind in zip(names, kinds, strict=True)]


def carried_cells(source: Table, rows: Set[int], suffix: str) -> dict[int, list[Cell]]:
    """The cells of these rows, counted from 0."""
    wanted = ((place, row) for place, row in enumerate(source.scan()) if place in rows)
    if suffix == ".xlsx":
        from samesense.io.tables.xlsx_output import formatted_cells

        return {place: formatted_cells(source, row) for place, row in wanted}
    return {place: row.cells for place, row in wanted}
