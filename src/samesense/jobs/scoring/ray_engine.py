"""A job's steps on Ray Data. Import it within `ray_cluster.cluster`.

Ray carries file names and batches of texts. The tables are read and written by our own code, since
Ray's readers would guess types, and turn 007 into 7.
"""

import logging
import math
import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import pyarrow as pa
import ray
import ray.data

from samesense.errors import InputError, ModelError, SamesenseError
from samesense.jobs.scoring.engine import Engine, Result
from samesense.jobs.scoring.parts import Parts
from samesense.jobs.scoring.task import BATCH_ROWS
from samesense.model import Model, build
from samesense.models.compute import Compute
from samesense.models.saved import SavedModel
from samesense.progress import log
from samesense.version import __version__

_MODEL_FOLDER = "model"
_WORKERS_PER_READER = 4
_ARROW: dict[str, Any] = {"batch_size": None, "batch_format": "pyarrow"}


class RayEngine(Engine):
    """Each worker reserves a core for each of its threads, and a GPU if it uses one."""

    def __init__(self, model: Model, compute: Compute, workers: int | None, private: bool) -> None:
        super().__init__(model)
        self._compute = Compute(compute.threads or 1, compute.device)
        self._needs = {"CPU": self._compute.thread_count(), "GPU": int(compute.device == "cuda")}
        offered = ray.cluster_resources()
        fitting = min(int(offered.get(kind, 0) // n) for kind, n in self._needs.items() if n)
        if private and fitting < (workers or 1):
            raise InputError(
                f"This machine has room for {fitting} such workers, with {offered['CPU']:g} cores "
                f"and {offered.get('GPU', 0):g} GPUs. Change --workers, --threads or --device."
            )
        if not fitting:
            log.warning("warning: the cluster has no room for a worker. Waiting for it to grow.")
        # The user's cluster may grow on demand, so its present size is no limit.
        self._most = workers or (fitting if private else math.inf)
        self._first = int(max(min(fitting, self._most), 1))
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        # Ray would gather all of a file's batches into one block, and so on one worker.
        context.target_max_block_size = 1
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    def map(self, step: Callable[[str], Result], names: Sequence[str]) -> Iterator[Result]:
        tasks = ray.data.TaskPoolStrategy(size=None if self._most == math.inf else int(self._most))
        return _results(
            _dataset(names).map_batches(
                partial(_carried, lambda name: [step(name)]), compute=tasks, num_cpus=1, **_ARROW
            )
        )

    def score(self, parts: Parts, names: Sequence[str], rows: int) -> Iterator[int]:
        # Not through Ray's memory, which a restarted worker may no longer find it in.
        self.model.save(parts.checkpoints.folder / _MODEL_FOLDER)
        most = int(min(self._most, rows // BATCH_ROWS + len(names)))
        first = min(self._first, most)
        batches = _dataset(names).map_batches(
            partial(_carried, parts.batches),
            compute=ray.data.TaskPoolStrategy(size=math.ceil(first / _WORKERS_PER_READER)),
            # Readers mostly wait for the workers, which may hold every core.
            num_cpus=0,
            **_ARROW,
        )
        return _results(
            batches.map_batches(
                Worker,
                fn_constructor_args=(parts, self.model.name, __version__, self._compute),
                compute=ray.data.ActorPoolStrategy(
                    min_size=first if self._most != math.inf else 1,
                    initial_size=first,
                    max_size=most,
                    max_tasks_in_flight_per_actor=2,
                ),
                num_cpus=self._needs["CPU"],
                num_gpus=self._needs["GPU"],
                **_ARROW,
            )
        )


class Worker:
    def __init__(self, parts: Parts, name: str, version: str, compute: Compute) -> None:
        self._parts, self._name, self._version = parts, name, version
        self._compute = compute

    @cached_property
    def _model(self) -> Model:
        """Loaded on first use, where a failure reaches the user in our own words."""
        # Not the fingerprint, which would refuse a cluster with two kinds of processor.
        if __version__ != self._version:
            raise ModelError(
                "A worker's samesense would score otherwise. Install one version on all."
            )
        saved = SavedModel.read(self._parts.checkpoints.folder / _MODEL_FOLDER)
        return build(saved, self._name, self._compute)

    def __call__(self, block: pa.Table) -> Iterator[pa.Table]:
        yield from _carried(self._score, block)

    def _score(self, batch: tuple[int, list[tuple[str, str]]]) -> list[int]:
        rows, pairs = batch
        if pairs:
            self._parts.checkpoints.fetch(partial(self._parts.task.new_cells, self._model), pairs)
        return [rows]


def _block(item: object) -> pa.Table:
    # Pickled, since Arrow's strings can't hold every Python string. Nothing of it is stored.
    return pa.table({"item": pa.array([pickle.dumps(item)], pa.large_binary())})


def _items(block: pa.Table) -> Iterator[Any]:
    for item in map(pickle.loads, block["item"].to_pylist() if len(block) else ()):
        if isinstance(item, Exception):
            raise item
        yield item


def _dataset(names: Sequence[str]) -> Any:
    items = [{"item": pickle.dumps(name)} for name in names]
    return ray.data.from_items(items, override_num_blocks=len(items))


def _carried(step: Callable[[Any], Any], block: pa.Table) -> Iterator[pa.Table]:
    """Run a step that gives several results. The user's errors travel on as results do."""
    try:
        for item in _items(block):
            yield from map(_block, step(item))
    except (SamesenseError, OSError) as error:
        yield _block(error)


def _results(dataset: Any) -> Iterator[Any]:
    try:
        for block in dataset.iter_batches(prefetch_batches=0, **_ARROW):
            yield from _items(block)
    except ray.exceptions.RayError as error:
        raise SamesenseError(
            f"The job failed on Ray. Every machine needs this version of samesense.\n{error}"
        ) from error
