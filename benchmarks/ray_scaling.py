"""`score` on a private Ray cluster, beside the local engine. Run it on an idle machine."""

import random
import subprocess
import sys
import time
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from samesense.cli.terminal import print_table
from samesense.evaluation.sts import sts_year
from samesense.jobs.scoring.task import BATCH_ROWS
from samesense.models.compute import allowed_cores

FILES = 2
BILLION = 10**9


def write_pairs(folder: Path, batches: int) -> int:
    sample = [pair for year in range(2012, 2016) for each in sts_year(year) for pair in each.pairs]
    random.Random(0).shuffle(sample)
    pairs, rows = cycle(sample), batches // FILES * BATCH_ROWS
    folder.mkdir()
    for number in range(FILES):
        a, b = zip(*islice(pairs, rows), strict=True)
        pq.write_table(pa.table({"text_a": a, "text_b": b}), folder / f"{number}.parquet")
    return rows * FILES


def timed(source: Path, engine: str, model: str) -> tuple[float, float]:
    """Seconds in all, and pairs a second while every worker is busy, told by the checkpoints."""
    output, start = source.with_name(engine), time.time()
    words = ["score", source, "-o", output, "--engine", engine, "--model", model]
    ended: dict[Path, float] = {}
    command = [sys.executable, "-m", "samesense", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        while job.poll() is None:
            time.sleep(0.25)
            try:
                found = set(source.parent.glob(f".{engine}.*/work/??/*.json")) - ended.keys()
                ended |= {path: path.stat().st_mtime for path in found}
            except FileNotFoundError:
                pass  # The job is clearing up.
        if job.returncode:
            sys.exit(job.stderr.read())
    edge = allowed_cores()
    steady = sorted(ended.values())[edge - 1 : -edge]
    return time.time() - start, BATCH_ROWS * (len(steady) - 1) / (steady[-1] - steady[0])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument(
        "--batches", type=int, default=12 * allowed_cores(), help=f"of {BATCH_ROWS} pairs"
    )
    arguments, cores = parser.parse_args(), allowed_cores()
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "pairs")
        count = write_pairs(source, arguments.batches)
        runs = {engine: timed(source, engine, arguments.model) for engine in ("local", "ray")}
        local, on_ray = (pq.read_table(source.with_name(engine)) for engine in runs)
    print(f"{arguments.model}, {count:,} pairs, {cores} cores. Equal output: {local == on_ray}")
    print_table(
        ("engine", "seconds", "steady pairs/s", "a core", "core-hours a billion"),
        [
            (
                engine,
                f"{seconds:.0f}",
                f"{rate:,.0f}",
                f"{rate / cores:,.0f}",
                f"{BILLION * cores / rate / 3600:,.0f}",
            )
            for engine, (seconds, rate) in runs.items()
        ],
    )


if __name__ == "__main__":
    main()
