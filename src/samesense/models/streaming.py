"""Work that runs on other threads while the caller uses its first results."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def streamed(
    work: Callable[[_Item], _Result], items: Sequence[_Item], threads: int
) -> Iterator[_Result]:
    """Results in order. It pays only for work that releases the interpreter's lock."""
    if min(threads, len(items)) <= 1:
        # All at once, since taking turns with the caller would empty the processor's cache.
        yield from [work(item) for item in items]
        return
    # A pool per call, since one that was kept would have no threads after a fork.
    pool = ThreadPoolExecutor(threads)
    try:
        jobs = [pool.submit(work, item) for item in items]
        for job in jobs:
            yield job.result()
            if not jobs[-1].done():
                # A worker needs the interpreter's lock for a moment between items, and its core
                # idles until it gets it.
                time.sleep(0)
    finally:
        pool.shutdown(cancel_futures=True)
