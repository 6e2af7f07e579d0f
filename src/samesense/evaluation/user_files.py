"""Gold scores and predictions that users bring as files."""

import re
from pathlib import Path

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.gold import gold_column, gold_percentage, gold_value, marks_no_gold
from samesense.evaluation.metrics import Floats
from samesense.evaluation.sts import LabelledSet
from samesense.io.source import open_text
from samesense.io.tables.cells import cell_number, cell_text
from samesense.io.tables.columns import text_columns
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import Row, Table, TableOptions
from samesense.models.inputs import checked_text, pair_warning
from samesense.models.protocols import TOP_SCORE
from samesense.progress import log


def read_labelled_file(
    path: str,
    options: TableOptions,
    *,
    a: str | None,
    b: str | None,
    gold: str | None,
    any_language: bool = False,
) -> LabelledSet:
    """A table of pairs and gold scores, or a SemEval input file with its gold file beside it."""
    file = Path(path)
    gold_file = file.with_name(file.name.replace(".input.", ".gs.")) if file.name else file
    apart = gold is None and gold_file != file and gold_file.is_file()
    with open_table(path, options) as table:
        first, second = text_columns(table, a, b)
        column = None if apart else gold_column(table, (first, second), gold)
        source = gold_file.name if column is None else table.label(column)
        log.info(
            "Comparing %s with %s; gold from %s", table.label(first), table.label(second), source
        )
        golds = _numbers_by_line(gold_file, options.encoding) if apart else []
        if apart and len(golds) != table.row_count:
            raise InputError(
                f"{gold_file} has {len(golds):,} lines, but {path} has {table.row_count:,} rows. "
                "Give one line per row, and leave an unscored row's line blank."
            )
        rows = []
        forms: set[bool] = set()
        for index, row in enumerate(table.rows()):
            where = table.where(row)
            texts = [checked_text(cell_text(row.cells[i]), where) for i in (first, second)]
            if column is None:
                label = golds[index]
            else:
                # A row without texts may be a footer, with anything in the gold column.
                label = gold_of(table, row, column) if any(map(str.strip, texts)) else None
                if label:
                    forms.add(gold_percentage(cell_text(row.cells[column])) is None)
            if len(forms) > 1:
                raise InputError(
                    f"{where}: the gold scores mix plain numbers with shares such as 4/5 or 80%, "
                    "which are read as percentages. Write them all one way."
                )
            if label is not None and (warning := pair_warning(*texts, any_language=any_language)):
                if warning.code == "blank":
                    label = None
                    table.warn(row, "a text is blank, so the row is left out")
                else:
                    table.warn(row, str(warning))
            rows.append((label, texts[0], texts[1]))
    if left_out := sum(label is None for label, _, _ in rows):
        log.info(
            f"Left out, for want of a gold score or a text: {left_out:,} of {len(rows):,} rows"
        )
    name = file.stem.rpartition(".input.")[2].removesuffix(".test")
    return LabelledSet("stdin" if path == "-" else name, tuple(rows))


def gold_of(table: Table, row: Row, column: int) -> float | None:
    text = cell_text(row.cells[column])
    if marks_no_gold(text):
        table.warn(row, f"the gold score is {text.strip()!r}, so the row is left out")
        return None
    if (value := gold_value(text)) is None and text.strip():
        raise InputError(
            f"{table.where(row)}: {text[:40]!r} isn't a score. "
            "Give a number, yes or no, or a blank for an unscored pair."
        )
    return value


def read_predictions(source: Path, labelled: LabelledSet, encoding: str | None = None) -> Floats:
    """The scored pairs' predictions, from a file with a line per row or per scored pair."""
    path = source if source.is_file() else source / f"{labelled.name}.txt"
    if not path.is_file():
        raise InputError(f"There is no {path}. --predictions needs <set name>.txt for each set.")
    lines = list(enumerate(_numbers_by_line(path, encoding), 1))
    while lines and lines[-1][1] is None and len(lines) != len(labelled.rows):
        lines.pop()
    if len(lines) == len(labelled.rows):
        lines = [line for line, row in zip(lines, labelled.rows, strict=True) if row[0] is not None]
    if len(lines) != len(labelled.pairs):
        raise InputError(
            f"{path} has {len(lines):,} lines. {labelled.name} has {len(labelled.rows):,} rows, "
            f"{len(labelled.pairs):,} of them scored. Give a line per row or per scored row."
        )
    for number, value in lines:
        if value is None:
            raise InputError(f"{path}, line {number}: a scored pair has no prediction. Add one.")
    return np.array([value for _, value in lines], dtype=np.float64)


def _numbers_by_line(path: Path, encoding: str | None) -> list[float | None]:
    """The first field of each line. SemEval runs may follow it with a confidence."""
    with open_text(path, encoding) as source:
        lines = list(source.lines())
    if _opens_with_row_numbers(lines):
        raise InputError(f"{path}: each line starts with its row's number. Keep only the scores.")
    return [
        _number("".join(line.split()[:1]), f"{path}, line {number}")
        for number, line in enumerate(lines, 1)
    ]


def _opens_with_row_numbers(lines: list[str]) -> bool:
    """Whether the first of several fields counts the lines, beyond where scores could."""
    starts = [re.match(r"\s*(\d{1,9})[\s,;]+\S", line) for line in lines if line.strip()]
    numbers = [int(start[1]) for start in starts if start]
    counts = any(numbers == list(range(first, first + len(starts))) for first in (0, 1))
    return counts and max(numbers, default=0) > TOP_SCORE


def _number(text: str, where: str) -> float | None:
    if not text or marks_no_gold(text):
        return None
    value = cell_number(text)
    if value is None:
        raise InputError(
            f"{where}: {text[:40]!r} isn't a score. Give a number, or a blank for an unscored pair."
        )
    return value
