"""`support`, `grade` and `score --same`, as a build uses them."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

PLANS = ["Basic costs $10 a month.", "Pro costs $20 a month."]
CLAIMS = [("Pro costs $20 a month.", PLANS), ("Pro costs $25 a month <\x01>.", PLANS), ("", PLANS)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_csv(header, rows):
    with Path("in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return "in.csv"


def column(text, name):
    return [row[f"samesense_{name}"] for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize("spelled", [json.dumps, repr, " ".join])
def test_support_adds_its_columns_however_the_passages_are_spelled(run, spelled):
    file = write_csv(["reply", "context"], [(claim, spelled(source)) for claim, source in CLAIMS])
    outcome = run("support", file, "--claim", "reply", "--source", "context")
    assert outcome.status == 0
    assert column(outcome.out, "verdict") == ["supported", "contradicted", "unknown"]
    right, wrong, blank = column(outcome.out, "probability")
    assert (right, float(wrong) < 0.5, blank) == ("1.0", True, "")
    assert "$25" in column(outcome.out, "reason")[1]
    assert column(outcome.out, "evidence")[0] == PLANS[1]
    assert "in.csv, line 4: the claim or its source is blank" in outcome.err


def test_a_failed_check_exits_with_1_and_is_a_junit_failure(run):
    rows = (json.dumps({"claim": claim, "source": source}) for claim, source in CLAIMS)
    Path("in.jsonl").write_text("\n".join(rows))
    assert run("support", "in.jsonl", "--junit", "report.xml", "-o", "out.jsonl").status == 1
    assert len(Path("out.jsonl").read_text().splitlines()) == 3
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert suite[0].get("name") == "line 1: Pro costs $20 a month."
    assert [[f.get("type") for f in test] for test in suite] == [[], ["contradicted"], ["unknown"]]
    assert "Pro costs [[$20" in suite[1][0].text


def test_an_empty_row_is_kept_and_fails_nothing(run):
    file = write_csv(["answer", "reference"], [("42", "42"), ("", ""), ("7", "7")])
    outcome = run("grade", file, "--check")
    assert (outcome.status, column(outcome.out, "verdict")) == (0, ["correct", "", "correct"])


def test_grade_takes_the_question_and_several_columns_of_references(run):
    header = ["Question", "answer", "reference", "other"]
    rows = [("What is 17 + 25?", "17 + 25 = 42", "42", ""), ("Where?", "Bombay", "Pune", "Bombay")]
    flags = "--reference", "reference", "--reference", "other", "--check"
    outcome = run("grade", write_csv(header, rows), *flags)
    assert (outcome.status, column(outcome.out, "verdict")) == (0, ["correct"] * 2)
    assert "with the question in 'Question'" in outcome.err
    outcome = run("grade", "in.csv", "--check")
    assert (outcome.status, column(outcome.out, "verdict")[1]) == (1, "incorrect")


@pytest.mark.parametrize(
    ("actual", "expected", "status"),
    [
        ("It costs five dollars.", ["It is free.", "It costs five dollars!"], 0),
        ("It costs $6.", ["It is free.", "It costs $5."], 1),
        ("It costs $6.", [], 1),
        (["red", "blue"], ["red", "blue"], 0),
        (["red"], ["red", "blue"], 1),
    ],
)
def test_score_same_takes_any_of_a_cells_references(run, actual, expected, status):
    Path("in.jsonl").write_text(json.dumps({"expected": expected, "actual": actual}))
    flags = "--a", "expected", "--b", "actual", "--model", "fast"
    outcome = run("score", "in.jsonl", *flags, "--same", "--junit", "report.xml")
    assert outcome.status == status
    assert (json.loads(outcome.out)["samesense_verdict"] == "same") == (not status)
    assert ElementTree.parse("report.xml").getroot().get("failures") == str(status)


@pytest.mark.parametrize(
    ("words", "rows", "message"),
    [
        (["grade"], [("a", "b")], "no column 'answer'"),
        (["support", "--check"], [], "has no rows"),
        (["support", "--junit", "in.csv"], [("a", "b")], "is the input"),
        (["support", "--junit", "out.csv"], [("a", "b")], "a file of its own"),
        (["support", "--source", "claim"], [("a", "b")], "the same column"),
        (["support", "--junit", "r.xml"], [("a", "b"), ("a" * 200_001, "b")], "line 3: claim has"),
        (["score", "--same", "--resume"], [("a", "b")], "one table at once"),
    ],
)
def test_a_broken_check_exits_with_2_and_writes_nothing(run, words, rows, message):
    outcome = run(*words, write_csv(["claim", "source"], rows), "-o", "out.csv")
    assert outcome.status == 2
    assert message in outcome.err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_calibrate_learns_from_a_file_of_marks(run):
    things = ["red", "tall", "cold", "wet", "new"]
    rows = [(f"it is {a}", t, mark) for t in things for a, mark in [(t, 2), ("round", 0)]]
    file = write_csv(["answer", "reference", "mark"], [*rows, ("", "red", 0), ("red", "red", "")])
    outcome = run("calibrate", file, "--answer", "answer", "--scale", 0, 2, "-o", "own", "--json")
    report = json.loads(outcome.out)
    assert (report["answers"], report["correct_answers"]) == (10, 5)
    assert "want of a mark or a text: 2 answers" in outcome.err
    verdicts = column(run("grade", file, "--model", "own").out, "verdict")
    assert verdicts[:2] == ["correct", "incorrect"]
