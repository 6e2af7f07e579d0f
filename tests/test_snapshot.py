"""Scores and verdicts move only on purpose.

After a change that should move them, run `python tests/test_snapshot.py` and review the diff.
The shared cases are recorded by row number, since their texts aren't ours to copy.
"""

import csv
import json
from pathlib import Path

import pytest

import samesense

ROOT = Path(__file__).parents[1]
CASES = ROOT.parent / "shared" / "cases"
EXAMPLES = ROOT / "docs" / "recipes"
SNAPSHOT = Path(__file__).with_name("snapshot.json")
MODELS = ("default", "fast")
# Processors round differently.
SCORE_TOLERANCE = 0.05


def column(path, name, **dialect):
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file, **dialect)]


def explained(model, pairs):
    return [
        [each.score, each.verdict, *(difference.kind for difference in each.differences)]
        for each in model.explain_pairs(pairs)
    ]


def case_results(model, name):
    a, b = (column(CASES / name, side, delimiter="\t", quoting=csv.QUOTE_NONE) for side in "ab")
    return explained(model, zip(a, b, strict=True))


def job_results(model):
    tickets = column(EXAMPLES / "tickets.csv", "subject")
    stock = column(EXAMPLES / "stock.csv", "item")
    offers = column(EXAMPLES / "supplier.csv", "description")
    marked = [column(EXAMPLES / "marks.csv", name) for name in ("reference", "answer")]
    source, essay = ((EXAMPLES / name).read_text("utf-8") for name in ("source.txt", "essay.txt"))
    index = samesense.Index(model=model)
    index.add(tickets)
    return [
        *(
            [row.score or 0, row.group, row.reason]
            for row in samesense.dedupe(tickets, model=model)
        ),
        *([row.score or 0, row.group] for row in samesense.dedupe(marked[1], model=model)),
        *(
            [row.score or 0, row.left, row.row, row.status, row.reason]
            for row in samesense.match(stock, offers, types="sentence", top=2, model=model)
        ),
        *([hit.score, hit.id, hit.verdict] for hit in index.search("Where is order 4471?")),
        *([0, part.status] for part in samesense.diff(source, essay, model=model).segments),
        *explained(model, [*zip(*marked, strict=True), (source, essay)]),
    ]


def results(name, part):
    model = samesense.load(name)
    return job_results(model) if part == "jobs" else case_results(model, part)


PARTS = ("jobs", "verdicts.tsv", "everyday.tsv")


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("name", MODELS)
def test_results_are_as_recorded(name, part, request):
    if part != "jobs" and not CASES.is_dir():
        pytest.skip(f"{request.node.nodeid} needs the shared cases")
    recorded, found = json.loads(SNAPSHOT.read_bytes())[f"{name} {part}"], results(name, part)
    assert [row[1:] for row in found] == [row[1:] for row in recorded]
    scores = pytest.approx([row[0] for row in recorded], abs=SCORE_TOLERANCE)
    assert [row[0] for row in found] == scores


if __name__ == "__main__":
    sections = [
        f'"{name} {part}": [\n'
        + ",\n".join(json.dumps([round(score, 2), *rest]) for score, *rest in results(name, part))
        + "\n]"
        for name in MODELS
        for part in PARTS
    ]
    SNAPSHOT.write_text("{\n" + ",\n".join(sections) + "\n}\n", "utf-8")
