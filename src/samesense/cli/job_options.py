"""What the commands that work on a column of texts share."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samesense.cli.options import add_model_option, add_verdict_options
from samesense.cli.table_options import add_output_options, add_table_options, table_options
from samesense.io.tables.cells import cell_text
from samesense.io.tables.table import Table, TableOptions
from samesense.jobs.inputs import doubt_about, record_of
from samesense.models.inputs import MAX_TEXT_CHARACTERS, checked_text

FORMATS = "CSV, TSV, JSON, a workbook, Parquet or plain lines"


def add_job_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--min-score",
        type=float,
        metavar="S",
        help='besides pairs judged "same", accept those that score S (0-5), unless they conflict',
    )
    add_verdict_options(parser)
    add_model_option(parser)
    add_output_options(parser)
    add_table_options(parser).add_argument(
        "--lines", action=BooleanOptionalAction, help="whether each line is one whole text"
    )


def reading_options(arguments: Namespace, *columns: str | None) -> TableOptions:
    return replace(table_options(arguments, *columns), lines=arguments.lines, pairs=False)


def row_texts(table: Table, columns: Sequence[int]) -> Iterator[list[str]]:
    """Each row's texts, with a warning for those that can't be judged."""
    for row in table.rows():
        texts = [cell_text(row.cells[column]) for column in columns]
        for text, column in zip(texts, columns, strict=True):
            if len(text) > MAX_TEXT_CHARACTERS:
                checked_text(text, f"{table.where(row)}: {table.label(column)}")
        if doubt := doubt_about(record_of(texts)):
            table.warn(row, doubt[1])
        yield texts


def from_one(row: int | None) -> int | None:
    """Files count their rows from 1, as they do their columns."""
    return None if row is None else row + 1
