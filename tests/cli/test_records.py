"""From two tables of records to a reviewed result, as the commands do it."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest

OURS = """Description,Brand,MPN
Whiteboard marker black,Sharpie,
Corded phone,Panasonic,KX-TS108W
Earl Grey tea 50 g,Twinings,
Garden hose 20 m,Hozelock,7220
"""
THEIRS = """Part,Name,Brand,Price
86001,Whiteboard marker black,Expo,1.10
KXTS108W,"Panasonic telephone, white",,24.00
T-50,Lady Grey tea 50g,Twinings,2.40
"""
PEOPLE = """name,born,phone
Sean O'Neil,1990-04-13,+44 113 496 0123
Sean ONeil,13/04/1990,
Michael Johnson,1985-01-02,0161 496 0777
Micheal Jonhson,1985-01-02,+44 161 496 0777
Jayden Cole,2001-05-06,020 7946 0001
Kayden Cole,2001-05-06,020 7946 0001
"""
MATCH = "match ours.csv theirs.csv --on Description=Name --on Brand --on MPN=Part:code".split()
DEDUPE = "dedupe people.csv --column name --column born --column phone:phone".split()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"ours": OURS, "theirs": THEIRS, "people": PEOPLE}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    return tmp_path


def column(outcome, name):
    assert outcome.status == 0, outcome.err
    return [row[f"samesense_{name}"] for row in csv.DictReader(io.StringIO(outcome.out))]


def mark(path, marks):
    """As a person would in a workbook, who then sorts it."""
    sheet = openpyxl.load_workbook(path).active
    header, *rows = ([cell.value for cell in row] for row in sheet)
    for row, answer in marks.items():
        rows[row][header.index("samesense_decision")] = answer
    book = openpyxl.Workbook()
    for row in [header, *reversed(rows)]:
        book.active.append(row)
    book.save(path)


def test_match_says_what_it_took_and_why_a_row_is_no_match(run):
    done = run(*MATCH)
    assert "'Description' (column 1) with 'Name' (column 2), as names" in done.err
    assert "'Part' (column 1), as codes" in done.err
    assert [status == "match" for status in column(done, "status")] == [False, True, False, False]
    assert column(done, "reason")[0] == "Brand: sharpie vs expo"
    assert float(column(done, "probability")[1]) > 0.9


def test_marks_stand_and_are_carried_on(run):
    assert run(*MATCH, "-o", "first.xlsx").status == 0
    mark("first.xlsx", {1: "No", 2: "y"})
    done = run(*MATCH, "--decisions", "first.xlsx")
    assert column(done, "status")[1:3] == ["none", "match"]
    assert column(done, "decision") == ["", "no", "yes", ""]


def test_the_recipe_ends_with_nothing_to_review(run, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2] / "docs" / "recipes")
    words = "match", "catalogue.xlsx", "price-list.xlsx", *MATCH[3:]
    assert column(run(*words), "status")[5:7] == ["review", "review"]
    done = column(run(*words, "--decisions", "reviewed.xlsx"), "status")
    assert done == ["match", "none", "match", "match", "match", "match", "none", "none"]


def test_dedupe_keeps_a_doubtful_pair_until_it_is_marked(run):
    done = run(*DEDUPE)
    assert column(done, "group") == list("113356")
    assert column(done, "candidate") == ["", "", "", "", "", "5"]
    assert run(*DEDUPE, "-o", "first.xlsx").status == 0
    mark("first.xlsx", {1: "no", 5: "yes"})
    kept = run(*DEDUPE, "--decisions", "first.xlsx", "--drop").out.splitlines()
    assert kept == [PEOPLE.splitlines()[line] for line in (0, 1, 2, 3, 5)]


def test_sentences_are_reviewed_on_request(run, folder):
    (folder / "faq.txt").write_text("How do I reset my password?\nHow can I reset my password?\n")
    assert run("dedupe", "faq.txt", "--review", "-o", "first.xlsx").status == 0
    mark("first.xlsx", {1: "no"})
    assert column(run("dedupe", "faq.txt", "--decisions", "first.xlsx"), "group") == ["1", "2"]


@pytest.mark.parametrize(
    ("words", "answer", "message"),
    [
        ([*MATCH, "--decisions", "first.xlsx"], "maybe", "row 4: samesense_decision is 'maybe'"),
        ([*MATCH[:5], "--decisions", "first.xlsx"], "yes", "the same tables and columns"),
        ([*MATCH, "--decisions", "ours.csv"], "yes", "no column 'samesense_pair'"),
        ([*MATCH, "--decisions", "first.xlsx", "-o", "first.xlsx"], "yes", "is the input"),
        ([*MATCH, "--left-column", "1"], "yes", "either --on"),
        ([*MATCH, "--on", "Brand:colour"], "yes", "The types are"),
    ],
)
def test_refusals(run, words, answer, message):
    assert run(*MATCH, "-o", "first.xlsx").status == 0
    mark("first.xlsx", {1: answer})
    done = run(*words)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
