"""Time and peak memory of the `dedupe` command, beside `paraphrase_mining`. Needs an idle machine.

Each run is a fresh process that reads the same file, with its start and its model's loading.
"""

import csv
import random
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from peers import MINILM
from planting import Planted, Table, planted_table
from process_cost import cost_of

import samesense

PEER = f"""
import sys
from sentence_transformers import SentenceTransformer, util
rows = open(sys.argv[1], encoding="utf-8").read().splitlines()
util.paraphrase_mining(SentenceTransformer({MINILM!r}, device="cpu"), rows)
"""
JUDGED_PAIRS = 500


def measured(*words: object) -> str:
    cost = cost_of(*words)
    return f"{cost.seconds:.1f} s, {cost.megabytes / 1000:.2f} GB"


def templated_table(size: int) -> Table:
    """Rows that differ only in a number, of which 5% are said again in other words."""
    rng = random.Random(0)
    numbers = rng.sample(range(10_000, 10_000 + 10 * size), size - size // 20)
    rows = [f"Order {number} has been shipped to the customer." for number in numbers]
    again = [f"We have sent order {number} to the customer." for number in numbers[: size // 20]]
    planted = [Planted(a, b, "template") for a, b in zip(rows, again, strict=False)]
    return Table(rng.sample(rows + again, size), planted, [], rows)


def share_found(table: Table, output: Path, model: str) -> str:
    """Of a sample of the planted pairs that the model accepts, those that ended in one group."""
    with output.open(encoding="utf-8", newline="") as file:
        found = [row["samesense_group"] for row in csv.DictReader(file)]
    groups = dict(zip(table.rows, found, strict=True))
    # Scripted pairs are too easy to count.
    written = [pair for pair in table.paraphrases if pair.kind != "scripted"]
    sample = random.Random(0).sample(written, min(JUDGED_PAIRS, len(written)))
    explained = samesense.load(model).explain_pairs(pair[:2] for pair in sample)
    joined = [groups[each.a] == groups[each.b] for each in explained if each.verdict == "same"]
    return f"{sum(joined) / len(joined):.1%} of {len(joined)} accepted pairs grouped"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--model", default="default")
    parser.add_argument("--templated", action="store_true", help="rows that differ in a number")
    parser.add_argument("--peer", action="store_true", help="also time it, on the last table")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder) / "rows.txt", Path(folder) / "groups.csv"
        for size in arguments.rows:
            table = templated_table(size) if arguments.templated else planted_table(size, "train")
            file.write_text("".join(f"{' '.join(row.split())}\n" for row in table.rows), "utf-8")
            flags = ["--lines", "--model", arguments.model, "-o", output]
            cost = measured("-m", "samesense", "dedupe", file, *flags)
            found = share_found(table, output, arguments.model)
            print(f"samesense {arguments.model}, {size:,} rows: {cost}; {found}", flush=True)
        if arguments.peer:
            print(f"paraphrase_mining, {size:,} rows: {measured('-c', PEER, file)}")


if __name__ == "__main__":
    main()
