"""The steps that any process can take on one file of a job."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path

from samesense.errors import InputError
from samesense.io.tables.cells import Cell
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import Table
from samesense.io.tables.writing import open_output
from samesense.jobs.scoring.checkpoints import Checkpoints
from samesense.jobs.scoring.task import Columns, Task, check_lengths, comparing, paired_batches
from samesense.models.inputs import Pair
from samesense.progress import log


@dataclass(frozen=True)
class Survey:
    name: str
    rows: int
    #: The text columns by name, or by number where they have none; and the same in a sentence.
    columns: tuple[str, ...]
    comparing: str


@dataclass(frozen=True)
class Parts:
    """Files are named by their path within `source`. Each step may safely be repeated."""

    task: Task
    source: Path
    checkpoints: Checkpoints

    def survey(self, name: str) -> Survey:
        with self._opened(name) as (table, columns, _):
            if not table.row_count:
                return Survey(name, 0, (), "")
            check_lengths(table, columns)
            named = (table.columns[each].strip().lower() or str(each) for each in columns)
            return Survey(name, table.row_count, tuple(named), comparing(table, columns))

    def batches(self, name: str) -> Iterator[tuple[int, list[Pair]]]:
        """Each batch's count of rows, and those of its pairs that are still to be scored."""
        with self._opened(name) as (table, columns, _):
            for rows, found in paired_batches(table, columns, self.task.any_language):
                pairs = [pair for pair in found if pair]
                yield len(rows), pairs if self.checkpoints.read(pairs) is None else []

    def assemble(self, folder: Path, name: str) -> list[str]:
        """Write the file into `folder` with the cells that were kept for it. Gives its warnings."""

        def kept(pairs: Sequence[Pair]) -> list[list[Cell]]:
            if (cells := self.checkpoints.read(pairs) if pairs else []) is None:
                raise InputError(f"{self.source / name} changed while it was scored. Run again.")
            return cells

        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (
            open_output(os.fspath(folder / name), [], self.task.guard_formulas) as output,
            self._opened(name) as (table, columns, said),
        ):
            self.task.write(output, table, columns, kept, lambda _: None)
        return [record.getMessage() for record in said]

    @contextmanager
    def _opened(self, name: str) -> Iterator[tuple[Table, Columns, list[logging.LogRecord]]]:
        if not self.checkpoints.folder.is_dir() or not (self.source / name).exists():
            raise InputError(
                f"A worker can't find {self.source / name} or {self.checkpoints.folder.parent}. "
                "The input and the output must have the same paths on every machine."
            )
        with _held_back() as said, open_table(self.source / name, self.task.reading) as table:
            # Spark and its kin write files with no rows, and so no texts to recognise columns by.
            yield table, self.task.columns(table) if table.row_count else (0, 0), said


@contextmanager
def _held_back() -> Iterator[list[logging.LogRecord]]:
    """Collect what a reader reports: a file is read three times, and perhaps far from the user."""
    handler = BufferingHandler(capacity=1 << 30)
    before = log.handlers, log.propagate, log.level
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    try:
        yield handler.buffer
    finally:
        log.handlers, log.propagate = before[:2]
        log.setLevel(before[2])
