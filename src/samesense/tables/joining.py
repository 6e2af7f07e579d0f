"""Carrying one table's cells into the output of another."""

from collections.abc import Sequence, Set

from samesense.tables.cells import Cell, Formatted
from samesense.tables.header import same_name
from samesense.tables.output import AddedColumn, unique_names
from samesense.tables.table import Table


def carried_columns(
    source: Table, target: Table, prefixes: Sequence[str], suffix: str
) -> list[AddedColumn]:
    """The source's columns, under the first prefix that clashes with none of the target's."""
    kinds: list[type] = [str] * len(source.columns)
    if suffix == ".parquet":
        from samesense.tables.parquet_output import column_kinds

        kinds = column_kinds(source)
    elif suffix == ".xlsx":
        from samesense.tables.xlsx_output import check_fits

        check_fits(source, len(target.columns))
    names = unique_names(source, [])

    def is_free(prefix: str) -> bool:
        return not any(same_name(prefix + name, own) for name in names for own in target.columns)

    prefix = next(filter(is_free, prefixes), prefixes[-1])
    return [AddedColumn(prefix + name, kind) for name, kind in zip(names, kinds, strict=True)]


def carried_cells(source: Table, rows: Set[int], suffix: str) -> dict[int, list[Cell]]:
    """The cells of these rows, counted from 0."""
    found = {}
    for place, row in enumerate(source.scan()):
        if place in rows:
            found[place] = list(row.cells)
            # An id such as 007 may be the number 7 with a format.
            if (source.format, suffix) == ("xlsx", ".xlsx"):
                for column, number_format in (row.original or {}).items():
                    found[place][column] = Formatted(row.cells[column], number_format)
    return found
