"""Gold scores and predictions that users bring as files."""

import math
from pathlib import Path

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.metrics import Floats
from samesense.evaluation.sts import LabelledSet
from samesense.models.inputs import checked_text, pair_warning
from samesense.progress import log
from samesense.tables.cells import cell_number, cell_text
from samesense.tables.columns import gold_column, text_columns
from samesense.tables.reading import open_table
from samesense.tables.table import TableOptions


def read_labelled_file(
    path: str, options: TableOptions, *, a: str | None, b: str | None, gold: str | None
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
        golds = _numbers_by_line(gold_file) if apart else []
        if apart and len(golds) != table.row_count:
            raise InputError(
                f"{gold_file} has {len(golds):,} lines, but {path} has {table.row_count:,} rows. "
                "Give one line per row, and leave an unscored row's line blank."
            )
        rows = []
        for index, row in enumerate(table.rows()):
            where = table.where(row)
            texts = [checked_text(cell_text(row.cells[i]), where) for i in (first, second)]
            label = golds[index] if column is None else _number(cell_text(row.cells[column]), where)
            if label is not None and (warning := pair_warning(*texts)):
                if warning.code == "blank":
                    label = None
                    table.warn(row, "a text is blank, so the row is left out")
                else:
                    table.warn(row, str(warning))
            rows.append((label, texts[0], texts[1]))
    name = file.stem.rpartition(".input.")[2].removesuffix(".test")
    return LabelledSet("stdin" if path == "-" else name, tuple(rows))


def read_predictions(folder: Path, labelled: LabelledSet) -> Floats:
    """The scored pairs' predictions, from a file with a line per row or per scored pair."""
    path = folder / f"{labelled.name}.txt"
    if not path.is_file():
        raise InputError(f"There is no {path}. --predictions needs <set name>.txt for each set.")
    lines = list(enumerate(_numbers_by_line(path), 1))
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


def _numbers_by_line(path: Path) -> list[float | None]:
    """The first field of each line. SemEval runs may follow it with a confidence."""
    content = path.read_bytes()
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = content.decode(encoding, errors="replace").splitlines()
    return [
        _number("".join(line.split()[:1]), f"{path}, line {number}")
        for number, line in enumerate(lines, 1)
    ]


def _number(text: str, where: str) -> float | None:
    if not text.strip():
        return None
    value = cell_number(text)
    if value is None or not math.isfinite(value):
        raise InputError(
            f"{where}: {text[:40]!r} isn't a score. Give a number, or a blank for an unscored pair."
        )
    return value
