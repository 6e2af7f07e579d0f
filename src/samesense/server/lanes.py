"""Queueing requests, and running their pairs in batches away from the event loop."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from starlette.exceptions import HTTPException

from samesense.models.inputs import Pair

#: Gives one result for each pair. Requests whose work is equal may share a call.
Work = Callable[[Sequence[Pair]], Sequence[Any]]

# Each lane's largest request, in characters, and its share of the queue's length.
_LANES = {"small": (2_000, 1), "medium": (40_000, 1 / 4), "large": (math.inf, 1 / 16)}
# What even the shortest pair is counted as.
_PAIR_CHARACTERS = 20
# About 16 pairs of sentences. Larger batches would answer all clients at once, and leave the cores
# idle until they asked again.
_BATCH_CHARACTERS_PER_THREAD = 1_200


@dataclass(eq=False)
class _Job:
    work: Work
    pairs: Sequence[Pair]
    done: asyncio.Future[list[Any]]
    results: list[Any] = field(default_factory=list)
    taken: int = 0


_Batch = list[tuple[_Job, Pair]]


class Lane:
    """One queue and one thread. Its requests take turns, a pair each, to fill a batch."""

    def __init__(self, name: str, length: int, batch_characters: int) -> None:
        self.name, self.queued = name, 0
        self._length, self._batch_characters = length, batch_characters
        self._turns: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=f"samesense-{name}")
        self._runner: asyncio.Task[None] | None = None

    def submit(self, work: Work, pairs: Sequence[Pair]) -> asyncio.Future[list[Any]]:
        """Cancelling the future drops the pairs that haven't been started."""
        job = _Job(work, pairs, asyncio.get_running_loop().create_future())
        if not pairs:
            job.done.set_result([])
            return job.done
        if self.queued >= self._length:
            raise HTTPException(503, f"The queue for {self.name} requests is full. Try again soon.")
        self.queued += 1
        job.done.add_done_callback(lambda _: self._forget(job))
        self._turns.append(job)
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run())
        return job.done

    def _forget(self, job: _Job) -> None:
        self.queued -= 1
        if job.taken < len(job.pairs) and job in self._turns:
            self._turns.remove(job)

    async def _run(self) -> None:
        while batch := self._next_batch():
            for work in dict.fromkeys(job.work for job, _ in batch):
                await self._run_together(work, [item for item in batch if item[0].work == work])

    def _next_batch(self) -> _Batch:
        batch: _Batch = []
        room = self._batch_characters
        while self._turns and room > 0:
            job = self._turns.popleft()
            if job.done.done():
                continue
            pair = job.pairs[job.taken]
            batch.append((job, pair))
            room -= _size(pair)
            job.taken += 1
            if job.taken < len(job.pairs):
                self._turns.append(job)
        return batch

    async def _run_together(self, work: Work, batch: _Batch) -> None:
        jobs = list(dict.fromkeys(job for job, _ in batch))
        pairs = [pair for _, pair in batch]
        try:
            results = await asyncio.get_running_loop().run_in_executor(self._thread, work, pairs)
            for (job, _), result in list(zip(batch, results, strict=True)):
                job.results.append(result)
        except Exception as error:
            if len(jobs) > 1:
                # One request's fault mustn't fail those that shared its batch.
                for job in jobs:
                    await self._run_together(work, [item for item in batch if item[0] is job])
            elif not jobs[0].done.done():
                jobs[0].done.set_exception(error)
            return
        for job in jobs:
            if len(job.results) == len(job.pairs) and not job.done.done():
                job.done.set_result(job.results)


class Lanes:
    """A lane for each size of request, so that a sentence never waits for a document."""

    def __init__(self, queue: int, threads: int) -> None:
        self.all = [
            Lane(name, math.ceil(queue * share), _BATCH_CHARACTERS_PER_THREAD * max(threads, 2))
            for name, (_, share) in _LANES.items()
        ]

    def fitting(self, pairs: Sequence[Pair], more_characters: int = 0) -> Lane:
        size = sum(map(_size, pairs)) + more_characters
        return next(lane for lane in self.all if size <= _LANES[lane.name][0])


def _size(pair: Pair) -> int:
    return _PAIR_CHARACTERS + len(pair[0]) + len(pair[1])
