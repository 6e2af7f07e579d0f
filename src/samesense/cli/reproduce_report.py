"""Printing the outcome of `samesense reproduce`, for either paper."""

import textwrap
from collections.abc import Iterable
from functools import partial

from samesense.cli.figures import fixed
from samesense.cli.terminal import note, print_json, print_table
from samesense.papers.common.outcome import Reproduction
from samesense.papers.common.tables import PaperTable

_NOTE_WIDTH = 100


def print_reproduction(result: Reproduction, *, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print_paper_tables(result.tables)
    if result.figures:
        note(f"Figures: {', '.join(map(str, result.figures))}")
    note(f"Ready for --model: {', '.join(result.models)}")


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
    shown = partial(fixed, places=table.decimals)
    if not table.published:
        return shown(ours)
    # Padded, so that our figures stay in line where the paper has none.
    return f"{shown(ours)} {f'({shown(published)})':>{table.decimals + 4 + _has_minus(table)}}"


def _has_minus(table: PaperTable) -> bool:
    return any(value is not None and value < 0 for row in table.published.values() for value in row)
