"""`samesense score`: a table of pairs in, the same table out with a score on each row."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from samesense import progress
from samesense.cli.options import add_model_option, chosen_model
from samesense.cli.table_options import (
    add_output_options,
    add_pair_columns,
    add_table_options,
    chosen_output,
    table_options,
    writes_to_stdout,
)
from samesense.cli.terminal import note
from samesense.cli.verdict_options import add_verdict_options, verdict_options
from samesense.errors import InputError
from samesense.models.base import Model
from samesense.models.inputs import MAX_TEXT_CHARACTERS, Pair, checked_text, pair_warning
from samesense.models.options import VerdictOptions
from samesense.results import DETAIL, Explanation
from samesense.tables.cells import Cell, cell_text
from samesense.tables.columns import text_columns
from samesense.tables.output import AddedColumn, Extended
from samesense.tables.reading import open_table
from samesense.tables.table import Row, Table, batches
from samesense.tables.writing import check_names_are_free

_BATCH_ROWS, _BATCH_CHARACTERS = 512, 1_000_000
# Scores are repeatable to this many places.
_DECIMALS = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="CSV, TSV, JSON Lines, xlsx or Parquet; stdin if it is - or left out",
    )
    add_pair_columns(parser)
    parser.add_argument("--explain", action="store_true", help="also add a verdict and its reason")
    add_verdict_options(parser)
    add_model_option(parser)
    add_output_options(parser)
    add_table_options(parser)


def run(arguments: Namespace) -> int:
    options = table_options(arguments, arguments.a, arguments.b)
    added = [AddedColumn(f"{arguments.prefix}score", float)]
    verdicts = verdict_options(arguments) if arguments.explain else None
    if verdicts:
        added += [AddedColumn(arguments.prefix + name, str) for name in ("verdict", "reason")]
    elif arguments.ignore or arguments.alias:
        raise InputError("--ignore and --alias change verdicts, not scores. Add --explain.")
    with (
        chosen_output(arguments, [arguments.file]) as output,
        open_table(arguments.file, options, streaming=writes_to_stdout(arguments)) as table,
    ):
        check_names_are_free(table, added)
        columns = text_columns(table, arguments.a, arguments.b)
        note(f"Comparing {table.label(columns[0])} with {table.label(columns[1])}.")
        # An over-long text is better met now than an hour into the work.
        for row in table.scan():
            _texts(table, row, columns)
        model = chosen_model(arguments)
        with progress.task("Scoring", table.row_count, "rows") as advance:
            output.write(table, added, _extended_rows(table, columns, model, verdicts, advance))
    return 0


def _new_cells(
    model: Model, pairs: Sequence[Pair], verdicts: VerdictOptions | None
) -> list[Sequence[Cell]]:
    """The added columns' cells for each pair."""
    if verdicts is None:
        return [[round(float(score), _DECIMALS)] for score in model._score_batch(pairs)]
    explanations = model._explain_batch(pairs, verdicts)
    return [[round(each.score, _DECIMALS), each.verdict, _reason(each)] for each in explanations]


def _reason(explanation: Explanation) -> str:
    """The conflicts; or, for related texts, what only one of them says."""
    shown = [each.message for each in explanation.differences if each.kind != DETAIL]
    if explanation.verdict == "related":
        shown = [each.message for each in explanation.differences]
    return "; ".join([*shown, *map(str, explanation.warnings)])


def _extended_rows(
    table: Table,
    columns: tuple[int, int],
    model: Model,
    verdicts: VerdictOptions | None,
    advance: progress.Advance,
) -> Iterator[Extended]:
    no_cells = [None, "unknown", "A text is blank."] if verdicts else [None]
    for batch in batches(table.rows(), lambda row: row, _BATCH_ROWS, _BATCH_CHARACTERS):
        pairs = [_pair(table, row, columns) for row in batch]
        results = iter(_new_cells(model, [pair for pair in pairs if pair], verdicts))
        for row, pair in zip(batch, pairs, strict=True):
            yield row, next(results) if pair else no_cells
        advance(len(batch))


def _pair(table: Table, row: Row, columns: tuple[int, int]) -> Pair | None:
    """The row's texts, or None if one is blank."""
    pair = _texts(table, row, columns)
    warning = pair_warning(*pair)
    if warning and warning.code == "blank":
        table.warn(row, "a text is blank or missing, so the row's score is empty.")
        return None
    if warning:
        table.warn(row, str(warning)[0].lower() + str(warning)[1:])
    return pair


def _texts(table: Table, row: Row, columns: tuple[int, int]) -> Pair:
    a, b = (cell_text(row.cells[column]) for column in columns)
    for text, column in zip((a, b), columns, strict=True):
        if len(text) > MAX_TEXT_CHARACTERS:
            checked_text(text, f"{table.where(row)}: {table.label(column)}")
    return a, b
