"""What the writers of all formats share."""

from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO, NamedTuple

from samesense.io.tables.cells import Cell
from samesense.io.tables.table import Row, Table


class AddedColumn(NamedTuple):
    name: str
    #: float, int, bool or str, or a type of date or time. Any cell may also be None.
    kind: type


#: A row, and one new cell for each added column.
Extended = tuple[Row, Sequence[Cell]]
Writer = Callable[[BinaryIO, Table, Sequence[AddedColumn], Iterable[Extended]], None]


def unique_names(table: Table, added: Sequence[AddedColumn]) -> list[str]:
    """The table's names, for a format in which each column needs one of its own."""
    if table.format == "jsonl":
        return list(table.columns)
    taken = {*table.columns, *(column.name for column in added)}
    names: dict[str, None] = {}
    for number, name in enumerate(table.columns, 1):
        if not name or name in names:
            name = f"{name or 'column'}_{number}"
            while name in taken:
                name += "_"
            taken.add(name)
        names[name] = None
    return list(names)
