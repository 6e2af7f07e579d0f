"""`diff` on realistic documents: planted edits, one text in four formats, and 100 pages.

`formats` and `speed` need LibreOffice's `soffice`, which saves the Word and PDF files.
"""

import html
import json
import random
import re
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from diff import plant
from markdown_it import MarkdownIt

import samesense
from samesense.cli.terminal import print_table
from samesense.jobs.diff import Segment
from samesense.model import Model

REVISIONS = Path(__file__).parent / "revisions"
#: The statuses of a material edit that was caught, the gravest first.
CHANGES = ("conflict", "related", "removed", "added")
STATUSES = (*CHANGES, "reworded", "same")
ENDINGS = (".md", ".html", ".docx", ".pdf")
WORDS, PAGE_STYLE = 50_000, "<style>p { font-size: 15pt }</style>"


class Edit(NamedTuple):
    document: str
    old: str
    new: str
    label: str
    kind: str


def revised(edits: Sequence[Edit], folder: Path, model: Model) -> samesense.Diff:
    """Their document against itself with these edits."""
    original = REVISIONS / edits[0].document
    text = original.read_text("utf-8")
    for edit in sorted(edits, key=lambda edit: -text.index(edit.old)):
        text = text.replace(edit.old, edit.new, 1)
    (copy := folder / original.name).write_text(text, "utf-8")
    return samesense.diff(*map(samesense.read_document, (original, copy)), model=model)


def gravest(segments: Iterable[Segment]) -> str:
    return min((each.status for each in segments), key=STATUSES.index, default="same")


def words(*texts: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", " ".join(texts).lower()))


def is_marked(edit: Edit, found: samesense.Diff) -> bool:
    """Something is marked, and so is each word that the edit took from a reader, or gave."""
    marks = [
        [span.text for each in found.segments for d in each.differences for span in getattr(d, own)]
        + [getattr(each, own).text for each in found.segments if each.status == alone]
        for own, alone in (("a", "removed"), ("b", "added"))
    ]
    lost = (words(edit.old) - words(edit.new)) & (words(found.a) - words(found.b))
    gained = (words(edit.new) - words(edit.old)) & (words(found.b) - words(found.a))
    return any(marks) and {*lost} <= {*words(*marks[0])} and {*gained} <= {*words(*marks[1])}


def in_its_place(alone: samesense.Diff, together: samesense.Diff) -> Iterable[Segment]:
    """The segments of a fuller revision that stand where one edit alone showed."""
    for own in (each for each in alone.segments if each.status != "same"):
        for other in together.segments:
            if own.a:
                is_there = other.a and own.a.start < other.a.end and other.a.start < own.a.end
            else:
                is_there = own.b and other.b and own.b.text in other.b.text
            if is_there:
                yield other


def planted_edits(folder: Path, model: Model) -> None:
    """Each edit alone; then the material ones among all, and the cosmetic ones together."""
    lines = (REVISIONS / "edits.jsonl").read_text("utf-8").splitlines()
    edits = [Edit(**json.loads(line)) for line in lines]
    counts: Counter[tuple[str, str]] = Counter()
    for name in dict.fromkeys(edit.document for edit in edits):
        own = [edit for edit in edits if edit.document == name]
        together = {
            "material": revised(own, folder, model),
            "cosmetic": revised([edit for edit in own if edit.label == "cosmetic"], folder, model),
        }
        for edit in own:
            alone = revised([edit], folder, model)
            statuses = gravest(alone.segments), gravest(in_its_place(alone, together[edit.label]))
            rows = f"{edit.label}, alone", f"{edit.label}, together"
            counts.update(zip(rows, statuses, strict=True))
            is_material = edit.label == "material"
            is_unmarked = is_material and not is_marked(edit, alone)
            counts[rows[0], "unmarked"] += is_unmarked
            is_wrong = {*statuses} - {*CHANGES} if is_material else "conflict" in statuses
            if is_wrong or is_unmarked:
                print(*statuses, *["unmarked"] * is_unmarked, edit)
    columns = (*STATUSES, "unmarked")
    names = sorted({row for row, _ in counts})
    print_table(["edits", *columns], [[n, *(str(counts[n, c]) for c in columns)] for n in names])


def save_as_word_and_pdf(pages: Sequence[Path]) -> None:
    convert = ["soffice", "--headless", "--convert-to"]
    for options, ending in (
        (["docx", "--infilter=HTML (StarWriter)"], ".html"),
        (["pdf"], ".docx"),
    ):
        paths = [page.with_suffix(ending) for page in pages]
        command = [*convert, *options, "--outdir", pages[0].parent, *paths]
        subprocess.run(command, check=True, capture_output=True)


def write_page(path: Path, body: str) -> Path:
    path.write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
    return path


def formats(folder: Path, model: Model) -> None:
    parser, pages = MarkdownIt("commonmark").enable("table"), []
    for original in sorted(REVISIONS.glob("[0-9]*.md")):
        (folder / original.name).write_text(text := original.read_text("utf-8"), "utf-8")
        pages.append(write_page(folder / f"{original.stem}.html", parser.render(text)))
    save_as_word_and_pdf(pages)
    same: Counter[str] = Counter()
    for page in pages:
        documents = {end: samesense.read_document(page.with_suffix(end)) for end in ENDINGS}
        for a, b in combinations(ENDINGS, 2):
            found = samesense.diff(documents[a], documents[b], model=model)
            same[f"{a} and {b}"] += found.verdict == "same"
            if found.verdict != "same":
                print(page.stem, a, b, found)
    print_table(["pairing", "same"], [[name, f"{n} of {len(pages)}"] for name, n in same.items()])


def speed(folder: Path, model: Model, edited: float) -> None:
    planted, pages = plant("train", WORDS, random.Random(0), edited), []
    for side in "ab":
        sentences = [html.escape(getattr(each, side)) for each in planted]
        body = "".join(f"<p>{' '.join(sentences[i : i + 5])}" for i in range(0, len(planted), 5))
        pages.append(write_page(folder / f"{side}.html", PAGE_STYLE + body))
    save_as_word_and_pdf(pages)
    start = time.perf_counter(), time.process_time()
    a, b = map(samesense.read_document, (folder / "a.docx", folder / "b.pdf"))
    found = samesense.diff(a, b, model=model)
    seconds, spent = time.perf_counter() - start[0], time.process_time() - start[1]
    print(f"Word against {b.blocks[-1].page} pages of PDF: {found!r}")
    print(f"{seconds:.1f} seconds, and {spent:.1f} processor seconds")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["edits", "formats", "speed"])
    parser.add_argument("--model", default="default")
    parser.add_argument("--edited", type=float, default=0.2, help="share of sentences, for speed")
    arguments = parser.parse_args()
    model = samesense.load(arguments.model)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.measure == "speed":
            speed(Path(folder), model, arguments.edited)
        else:
            {"edits": planted_edits, "formats": formats}[arguments.measure](Path(folder), model)


if __name__ == "__main__":
    main()
