"""What is done to one table: which texts are compared, and which cells are added."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from samesense.compare.policy import Policy
from samesense.io.tables.cells import Cell, cell_text
from samesense.io.tables.columns import text_columns
from samesense.io.tables.table import AddedColumn, Extended, Row, Table, TableOptions, batches
from samesense.io.tables.writing import Output, check_names_are_free
from samesense.model import Model
from samesense.models.inputs import MAX_TEXT_CHARACTERS, Pair, checked_text, pair_warning
from samesense.models.protocols import DECIMALS
from samesense.progress import Advance
from samesense.results import DETAIL, Explanation

BATCH_ROWS, _BATCH_CHARACTERS = 512, 1_000_000

Columns = tuple[int, int]
#: Gives the added columns' cells for each pair.
NewCells = Callable[[Sequence[Pair]], list[list[Cell]]]


@dataclass(frozen=True)
class Task:
    reading: TableOptions
    a: str | None
    b: str | None
    prefix: str
    #: None asks for scores alone.
    verdicts: Policy | None
    guard_formulas: bool | None = None
    #: Whether the model takes text that isn't English.
    any_language: bool = False

    @property
    def added(self) -> list[AddedColumn]:
        explained = ("verdict", "reason") if self.verdicts else ()
        score = AddedColumn(f"{self.prefix}score", float)
        return [score, *(AddedColumn(self.prefix + name, str) for name in explained)]

    def of(self, model: Model) -> "Task":
        return replace(self, any_language=model.any_language)

    def columns(self, table: Table) -> Columns:
        check_names_are_free(table, self.added)
        return text_columns(table, self.a, self.b)

    def new_cells(self, model: Model, pairs: Sequence[Pair]) -> list[list[Cell]]:
        if self.verdicts is None:
            return [[round(float(score), DECIMALS)] for score in model.score_batch(pairs)]
        explained = model.explain_batch(pairs, self.verdicts)
        return [[round(each.score, DECIMALS), each.verdict, reason_of(each)] for each in explained]

    def write(
        self, output: Output, table: Table, columns: Columns, new_cells: NewCells, advance: Advance
    ) -> None:
        no_cells = [None, "unknown", "A text is blank."] if self.verdicts else [None]

        def extended_rows() -> Iterator[Extended]:
            for rows, pairs in paired_batches(table, columns, self.any_language):
                results = iter(new_cells([pair for pair in pairs if pair]))
                for row, pair in zip(rows, pairs, strict=True):
                    yield row, next(results) if pair else no_cells
                advance(len(rows))

        output.write(table, self.added, extended_rows())


def comparing(table: Table, columns: Columns) -> str:
    return f"Comparing {table.label(columns[0])} with {table.label(columns[1])}."


def check_lengths(table: Table, columns: Columns) -> None:
    """An over-long text is better met now than an hour into the work."""
    for row in table.scan():
        _texts(table, row, columns)


def paired_batches(
    table: Table, columns: Columns, any_language: bool
) -> Iterator[tuple[list[Row], list[Pair | None]]]:
    """Rows, with each one's texts or None if one is blank. Every pass cuts a table alike."""
    for rows in batches(table.rows(), lambda row: row, BATCH_ROWS, _BATCH_CHARACTERS):
        yield rows, [_pair(table, row, columns, any_language) for row in rows]


def reason_of(explanation: Explanation) -> str:
    """The conflicts; or, for related texts, what only one of them says."""
    shown = [each.message for each in explanation.differences if each.kind != DETAIL]
    if explanation.verdict == "related":
        shown = [each.message for each in explanation.differences]
    return "; ".join([*shown, *map(str, explanation.warnings)])


def _pair(table: Table, row: Row, columns: Columns, any_language: bool) -> Pair | None:
    pair = _texts(table, row, columns)
    warning = pair_warning(*pair, any_language=any_language)
    if warning and warning.code == "blank":
        table.warn(row, "a text is blank or missing, so the row's score is empty.")
        return None
    if warning:
        table.warn(row, str(warning)[0].lower() + str(warning)[1:])
    return pair


def _texts(table: Table, row: Row, columns: Columns) -> Pair:
    a, b = (cell_text(row.cells[column]) for column in columns)
    for text, column in zip((a, b), columns, strict=True):
        if len(text) > MAX_TEXT_CHARACTERS:
            checked_text(text, f"{table.where(row)}: {table.label(column)}")
    return a, b
