import csv
import io
import json

import pytest

import samesense

A, B = "Flour, 2 kg bag", "Organic flour, 2 lb bag"


def test_differences_are_marked_without_colour(run):
    outcome = run("compare", A, B)
    assert outcome.status == 0
    assert outcome.out.startswith("conflict: ")
    assert outcome.out.splitlines()[1:] == [
        "  A: Flour, [[2 kg]] bag",
        "  B: {Organic} flour, [[2 lb]] bag",
        "  quantity: 2 kg vs 2 lb",
        "  detail: Organic (only in B)",
    ]


def test_json_is_the_explanation(run):
    assert json.loads(run("compare", A, B, "--json").out) == samesense.explain(A, B).to_dict()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ([A, B, "--same"], 1),
        ([A, "Flour, 2000 g bag", "--same"], 0),
        ([A, B, "--same", "--ignore", "quantity,detail"], 0),
        (["Ask Falcon.", "Ask the billing team.", "--same", "--alias", "Falcon=billing team"], 0),
        ([A, B, "--min-score", "4.9"], 1),
        ([A, A, "--min-score", "5"], 0),
        (["", A, "--same"], 1),
        ([A, B, "--min-score", "80"], 2),
        ([A, B, "--min-score", "nan"], 2),
        ([A, B, "--ignore", "colour"], 2),
        ([A, B, "--alias", "PO"], 2),
    ],
)
def test_exit_codes(run, words, status):
    assert run("compare", *words).status == status


def test_a_threshold_on_another_scale_draws_a_note(run):
    assert "0 to 5" in run("compare", A, B, "--min-score", "0.8").err


def test_text_cannot_drive_the_terminal(run):
    assert "\x1b" not in run("compare", "Pump \x1b[2J 7", "Pump \x1b]0;x 8").out


def test_score_explain_adds_a_verdict_and_reason(run, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(f"a\tb\n{A}\t{B}\n{A}\t\n{A}\t{A}\n")
    rows = csv.DictReader(io.StringIO(run("score", path, "--explain").out), delimiter="\t")
    assert [(row["samesense_verdict"], row["samesense_reason"]) for row in rows] == [
        ("conflict", "quantity: 2 kg vs 2 lb"),
        ("unknown", "A text is blank."),
        ("same", ""),
    ]
    assert run("score", path, "--ignore", "time").status == 2
