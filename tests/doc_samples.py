"""The files that the docs' commands name, other than those that ship in docs/recipes."""

import csv
import gzip
import json
import shutil
from pathlib import Path

from openpyxl import Workbook

ROOT = Path(__file__).parents[1]
PAIRS = [
    ("The shop opens at 3 pm.", "The shop opens at 15:00."),
    ("The refund was approved.", "The refund was not approved."),
]
TEXTS = {
    "questions.txt": "Where is my parcel?\nHow do I pay?\nWhere is my parcel?\n",
    "theirs.csv": "title,price\nOlive oil 0.5 l,4\nWhite sugar 1 kg,2\n",
    "old.txt": "This lease starts in May. The rent is $1,450 a month.\n"
    "The landlord pays for water and heating. The tenant may paint the walls.\n",
    "new.txt": "This lease starts in May.\nThe rent is $1,540 a month.\n"
    "Water and heating are paid for by the landlord.\n",
    "claims.jsonl": "".join(json.dumps({"claim": a, "source": b}) + "\n" for a, b in PAIRS),
    "log.jsonl": "".join(json.dumps({"expected": a, "actual": b}) + "\n" for a, b in PAIRS),
}


def write_samples(folder):
    shutil.copytree(ROOT / "docs" / "recipes", folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "tests" / "fixtures" / "documents", folder, dirs_exist_ok=True)
    for name, text in TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    pairs = [("text_a", "text_b"), *PAIRS]
    (folder / "pairs").mkdir()
    for name in ("pairs.csv", "pairs/part.csv"):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(pairs)
    tabbed = "".join(f"{a}\t{b}\n" for a, b in pairs)
    (folder / "pairs.tsv.gz").write_bytes(gzip.compress(tabbed.encode()))
    _write_workbook(folder / "pairs.xlsx", pairs)
    _write_workbook(folder / "ours.xlsx", [("sku", "item"), ("0072", "Olive oil 500 ml")])
    shutil.copy(folder / "marks.csv", folder / "marked.csv")


def _write_workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
