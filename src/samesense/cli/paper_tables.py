"""Printing a reproduction's tables."""

import textwrap
from collections.abc import Iterable

from samesense.cli.terminal import print_table
from samesense.training.papers.tables import PaperTable

_NOTE_WIDTH = 100


def print_paper_tables(tables: Iterable[PaperTable]) -> None:
    for table in tables:
        print(f"{table.title}: ours (published)" if table.published else table.title)
        rows = [
            [name, *(_cell(ours, published, table) for ours, published in cells)]
            for name, cells in table.cells()
        ]
        print_table([table.row_heading, *table.columns], rows)
        if table.note:
            print(textwrap.fill(table.note, _NOTE_WIDTH))
        print()


def _cell(ours: float | None, published: float | None, table: PaperTable) -> str:
    def shown(value: float | None) -> str:
        return "-" if value is None else f"{value:z.{table.decimals}f}"

    if not table.published:
        return shown(ours)
    # Padded, so that our figures stay in line where the paper has none.
    return f"{shown(ours)} {f'({shown(published)})':>{table.decimals + 4 + _has_minus(table)}}"


def _has_minus(table: PaperTable) -> bool:
    return any(value is not None and value < 0 for row in table.published.values() for value in row)
