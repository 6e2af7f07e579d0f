"""What the commands cost on input past each limit, and at ten times the usual size.

Each run is a fresh process, under a cap on memory and time. Needs an idle Linux machine.
"""

import csv
import json
import random
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import chdir
from itertools import cycle, islice
from pathlib import Path

import openpyxl
from process_cost import cost_of

import samesense
from recipes import splits
from samesense.cli.terminal import print_table

REFUSAL_CAPS = {"megabytes": 1000, "seconds": 20}
WORK_CAPS = {"megabytes": 2000, "seconds": 600}
FAR_PAST = 100_000_000

Runs = Iterator[tuple[str, list[object]]]


def written(name: str, text: str) -> str:
    Path(name).write_text(text, encoding="utf-8")
    return name


def pairs_file(name: str, pairs: list[tuple[str, str]]) -> str:
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [("a", "b"), *pairs]:
            sheet.append(row)
        book.save(name)
    else:
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("a", "b"), *pairs])
    return name


def past_limits() -> Runs:
    short = written("short.txt", "A short text.")
    yield "A text", ["score", pairs_file("text.csv", [("word " * 1_000_000, "A text.")])]
    yield "A row", ["score", written("row.csv", "a,b\n" + "x" * FAR_PAST)]
    yield "Columns", ["score", written("wide.csv", ("some text," * 500_000 + "\n") * 2)]
    yield "Nesting", ["score", written("deep.jsonl", '{"a": ' + "[" * 10**6 + "]" * 10**6 + "}")]
    yield "A document", ["diff", short, written("long.txt", ("word " * 200 + "\n") * 100_000)]
    yield "Its lines", ["diff", short, written("lines.txt", "a\n" * 900_000)]
    yield "Its sentences", ["diff", short, written("many.txt", "It is so. " * 190_000)]

    packed = pairs_file("packed.xlsx", [("A text.", "Another text.")])
    with (
        zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        part.writelines([b" " * FAR_PAST] * 10)
    yield "A workbook", ["score", packed]

    samesense.load("fast").save("model")
    for name, size in (("manifest.json", FAR_PAST), (None, 5 << 30)):
        folder = Path(shutil.copytree("model", f"model-{size}"))
        listed = json.loads((folder / "manifest.json").read_bytes())["files"]
        with (folder / (name or next(iter(listed)))).open("ab") as file:
            file.truncate(size)
        yield "A manifest" if name else "A model", ["compare", "A.", "B.", "--model", folder]


def within_limits(times: int) -> Runs:
    pairs = [(p.a, p.b) for p in splits.pairs("train", "inference") if p.b.endswith(".")]
    pairs = list({a: (a, b) for a, b in pairs if a.endswith(".")}.values())
    random.Random(0).shuffle(pairs)

    def rows(count: int) -> list[tuple[str, str]]:
        return [(f"{a} {n}", b) for n, (a, b) in enumerate(islice(cycle(pairs), count * times))]

    def prose(characters: int) -> tuple[str, str]:
        """Two versions, in which every third sentence differs."""
        old = " ".join(a for a, _ in pairs)
        new = " ".join(a if n % 3 else b for n, (a, b) in enumerate(pairs))
        return old[: characters * times], new[: characters * times]

    explained = ["--explain", "-o", "out.csv"]
    yield "score --explain, 1,000 pairs", ["score", pairs_file("a.csv", rows(1000)), *explained]
    book = pairs_file("a.xlsx", rows(10_000))
    yield "score, fast, 10,000 rows of xlsx", ["score", book, "--model", "fast", "-o", "out.xlsx"]
    texts = pairs_file("long.csv", [prose(20_000)])
    yield "score --explain, texts of 20,000 characters", ["score", texts, *explained]
    yield "diff, 30,000 characters", ["diff", *map(written, ("a.txt", "b.txt"), prose(30_000))]
    sides = ["\n".join(side) for side in zip(*rows(300), strict=True)]
    yield "match, 300 rows each", ["match", *map(written, ("a.txt", "b.txt"), sides)]


def measured(runs: Runs, **caps: int) -> dict[str, str]:
    found = {}
    for name, words in runs:
        cost = cost_of("-m", "samesense", *words, **caps)
        # A crash under the cap would have the same exit code as a refusal.
        refusal = f"  {cost.stderr.splitlines()[-1][:100]}" if cost.code else ""
        found[name] = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB{refusal}"
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        refused = measured(past_limits(), code=2, **REFUSAL_CAPS)
        print_table(("Past the limit", "Refused in"), list(refused.items()))
        usual, large = (measured(within_limits(times), **WORK_CAPS) for times in (1, 10))
        print_table(("", "As named", "Ten times"), [(n, usual[n], large[n]) for n in usual])


if __name__ == "__main__":
    main()
