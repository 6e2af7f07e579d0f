"""Where a job's steps run. This engine runs them in the calling process."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from samesense.jobs.scoring.parts import Parts
from samesense.model import Model

Result = TypeVar("Result")


class Engine:
    def __init__(self, model: Model) -> None:
        self.model = model

    def map(self, step: Callable[[str], Result], names: Sequence[str]) -> Iterator[Result]:
        """Take a step on each file. Results come in any order."""
        return map(step, names)

    def score(self, parts: Parts, names: Sequence[str], rows: int) -> Iterator[int]:
        """Keep a checkpoint for every batch of these files, and give counts of rows as they end."""
        for name in names:
            for count, pairs in parts.batches(name):
                if pairs:
                    parts.checkpoints.fetch(partial(parts.task.new_cells, self.model), pairs)
                yield count
