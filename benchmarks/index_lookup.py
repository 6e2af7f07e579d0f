"""`Index.lookup` among many entries: its latency, its hits and its false hits."""

import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from planting import Distinct, planted_table

import samesense
from samesense.cli.terminal import print_table


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--part", choices=("held_out", "development"), default="held_out")
    parser.add_argument("--models", nargs="+", default=["default", "fast"])
    arguments = parser.parse_args()
    table = planted_table(arguments.entries, arguments.part)
    planted = table.paraphrases + table.near_misses
    distinct = Distinct(strict=False)
    distinct.admits(*(text for pair in planted for text in pair[:2]))
    filler = list(
        filter(distinct.admits, planted_table(arguments.entries * 3 // 2, "train").filler)
    )
    entries = ([pair.original for pair in planted] + filler)[: arguments.entries]
    queries = {
        "Paraphrases": [pair.partner for pair in table.paraphrases],
        "Near-misses": [pair.partner for pair in table.near_misses],
        "Other texts": filler[-len(table.paraphrases) :],
    }
    for model in arguments.models:
        start = time.perf_counter()
        index = samesense.Index(model=model)
        index.add(entries)
        built = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as folder:
            index.save(file := Path(folder) / "index")
            start, size = time.perf_counter(), file.stat().st_size / 1e6
            index = samesense.Index.load(file)
        print(
            f"\n{model}: {len(index):,} entries, added in {built:.1f} s, saved in {size:.0f} MB, "
            f"loaded in {time.perf_counter() - start:.1f} s"
        )
        index.lookup(f"{entries[0]} Indeed.")
        rows = []
        for name, texts in queries.items():
            hits, seconds = [], []
            for text in texts:
                start = time.perf_counter()
                hits.append(index.lookup(text))
                seconds.append(time.perf_counter() - start)
            # A paraphrase's hit counts only if it is its own original, whose id is its place.
            is_hit = [h and (name != "Paraphrases" or h.id == i) for i, h in enumerate(hits)]
            times = (f"{1000 * each:.1f}" for each in np.percentile(seconds, [50, 95, 99]))
            rows.append(
                [name, str(len(texts)), f"{sum(map(bool, is_hit)) / len(texts):.1%}", *times]
            )
        print_table(["", "Lookups", "Hits", "p50 ms", "p95 ms", "p99 ms"], rows)


if __name__ == "__main__":
    main()
