"""What a model runs on: how many threads, and which device."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import TypeVar

from samesense.errors import InputError, InputTypeError

#: With "auto" the model chooses: a GPU only if there is one and the model is slow without it.
DEVICES = ("auto", "cpu", "cuda")

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Compute:
    #: None is settled on use, so that a pickled model fits the machine that it lands on.
    threads: int | None = None
    device: str = "auto"

    def __post_init__(self) -> None:
        threads: object = self.threads
        if threads is not None and (isinstance(threads, bool) or not isinstance(threads, Integral)):
            raise InputTypeError(f"threads must be a whole number, not {type(threads).__name__}.")
        if self.threads is not None and self.threads < 1:
            raise InputError(
                f"threads is {threads}. Give 1 or more, or leave it out for all cores."
            )
        if self.device not in DEVICES:
            raise InputError(f"There is no device {self.device!r}. Choose auto, cpu or cuda.")

    def thread_count(self) -> int:
        return int(self.threads or allowed_cores())

    def map(self, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        """Results in order. It pays only for work that releases the interpreter's lock."""
        if len(items) <= 1 or (threads := min(self.thread_count(), len(items))) == 1:
            return [work(item) for item in items]
        # A pool per call, since one that was kept would have no threads after a fork.
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, items))


def allowed_cores() -> int:
    """The cores that this process may use, by its affinity and its container's quota."""
    pinned = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(pinned or 1, cgroup_quota())))


@cache
def cgroup_quota(root: Path = Path("/")) -> float:
    """The tightest limit, in cores, on this process's control group and those above it."""
    quotas = [math.inf]
    for line in _text(root / "proc/self/cgroup").splitlines():
        controllers, _, group = line.partition(":")[2].partition(":")
        if not controllers:  # Version 2 has one tree for all controllers.
            tree, files = root / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            tree, files = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        # A container may see its own group as the top of the tree, under the host's name for it.
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            words = " ".join(_text(tree / folder / name) for name in files).split()
            if len(words) == 2 and all(word.isdecimal() and int(word) for word in words):
                quotas.append(int(words[0]) / int(words[1]))
    return min(quotas)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
