"""Seconds and peak memory of a fresh Python process.

A child's count of its peak starts from its parent's size, so this file, run as a small process of
its own, stands between them.
"""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    code: int
    seconds: float
    megabytes: float
    stderr: str


def cost_of(*words: object, code: int = 0, megabytes: int = 0, seconds: int = 0) -> Cost:
    """Run Python with `words`, under any caps given. It must exit with `code`."""
    # Every side gets every core, whatever the caller's shell says.
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")}
    command = [sys.executable, __file__, *map(str, (megabytes, seconds, *words))]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout
    cost = Cost(*json.loads(report))
    if cost.code != code:
        raise SystemExit(f"Exit code {cost.code}, not {code}: {cost.stderr}")
    return cost


def _measured(megabytes: int, seconds: int, words: list[str]) -> Cost:
    import resource  # Windows lacks it, and the other benchmarks should still run there.

    if megabytes:
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        timeout=seconds or None,
        check=False,
    )
    taken = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return Cost(
        done.returncode, taken, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stderr
    )


if __name__ == "__main__":
    print(json.dumps(_measured(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])))
