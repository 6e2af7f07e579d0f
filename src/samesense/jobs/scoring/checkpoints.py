"""Finished batches, kept on disk so that none is scored twice or lost with its process."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from samesense.atomic import atomic_file, scratch_folder
from samesense.io.destination import real_path, unwritable
from samesense.io.tables.cells import Cell
from samesense.jobs.scoring.task import NewCells, Task
from samesense.model import Model
from samesense.models.inputs import Pair
from samesense.progress import log
from samesense.version import __version__


class Checkpoints:
    """A batch is filed under a hash of its texts, model and options.

    So a repeated write is harmless, and after any change the old results are simply not found.
    """

    def __init__(self, folder: Path, task: Task, model: Model) -> None:
        self.folder = folder
        verdicts = task.verdicts and [sorted(task.verdicts.ignore), task.verdicts.aliases]
        self._settings = [__version__, model.fingerprint, verdicts]

    def read(self, pairs: Sequence[Pair]) -> list[list[Cell]] | None:
        with suppress(FileNotFoundError, ValueError):
            cells = json.loads(self._path(pairs).read_bytes())
            if isinstance(cells, list) and len(cells) == len(pairs):
                return cells
        return None

    def fetch(self, new_cells: NewCells, pairs: Sequence[Pair]) -> list[list[Cell]]:
        """What was kept for these pairs, or else their new cells, which are then kept."""
        if (cells := self.read(pairs)) is None:
            cells, path = new_cells(pairs), self._path(pairs)
            # Without `parents`: a worker that can't see the shared folder must fail, not make one.
            path.parent.mkdir(exist_ok=True)
            with atomic_file(path) as stream:
                stream.write(json.dumps(cells).encode())
        return cells

    def _path(self, pairs: Sequence[Pair]) -> Path:
        key = hashlib.sha256(json.dumps([self._settings, pairs]).encode()).hexdigest()
        return self.folder / key[:2] / f"{key[2:]}.json"


@contextmanager
def work_folder(output: Path, *, resume: bool) -> Iterator[Path]:
    """A folder beside the output, removed at the end. With `resume`, a failure leaves it."""
    target = real_path(output)
    with ExitStack() as stack:
        try:
            folder = stack.enter_context((_resumable_folder if resume else scratch_folder)(target))
        except OSError as error:
            raise unwritable(output, target.parent, error) from None
        yield folder


@contextmanager
def _resumable_folder(output: Path) -> Iterator[Path]:
    name = hashlib.sha256(os.fsencode(output.name)).hexdigest()[:8]
    folder = output.with_name(f".{output.name[:48]}.{name}.resume")
    if folder.is_dir():
        log.info(f"Resuming from {folder}.")
    folder.mkdir(exist_ok=True)
    keep = False
    try:
        yield folder
    except BaseException:
        if keep := any(folder.glob("??/*.json")):
            log.info(f"Finished work is kept in {folder}. The same command carries on from it.")
        raise
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
