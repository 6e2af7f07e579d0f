import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TICKETS = """id,question,team
007,How do I reset my password?,a
008,"How can I reset my password?",b
009,,a
010,"=HYPERLINK(""x"")",-5
011,How do I reset my password?,a
"""
FAQ = "id;title\n12345678901234567890;How can I reset my password?\nNA;Do you sell gift cards?\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tickets.csv").write_text(TICKETS)
    (tmp_path / "faq.csv").write_text(FAQ)
    return tmp_path


def column(outcome, name):
    assert outcome.status == 0, outcome.err
    return [row[name] for row in csv.DictReader(io.StringIO(outcome.out))]


def test_dedupe_adds_its_columns_to_the_rows_as_they_were(run):
    done = run("dedupe", "tickets.csv")
    lines = done.out.splitlines()
    assert all(map(str.startswith, lines, TICKETS.splitlines()))
    assert lines[0].split(",samesense_")[1:] == ["group", "keep", "duplicate_of", "score", "reason"]
    assert column(done, "samesense_group") == ["1", "1", "3", "4", "1"]
    assert lines[1].endswith(",a,1,true,,,")
    assert lines[5].endswith(",a,1,false,1,5.0,exact copy")
    assert "line 4: a text is blank" in done.err


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--within", "team"], "12341"),
        (["--column", "question", "--column", "3"], "12341"),
        (["--keep", "longest"], "22342"),
    ],
)
def test_dedupe_s_options(run, flags, expected):
    assert column(run("dedupe", "tickets.csv", *flags), "samesense_group") == list(expected)


def test_drop_writes_the_keepers_alone(run, folder):
    header, first, _, blank, formula, _ = TICKETS.splitlines(keepends=True)
    assert run("dedupe", "tickets.csv", "--drop").out == header + first + blank + formula
    (folder / "log.jsonl").write_text('{"text": "Close it", "n": 1.10}\n{"text": "Close it"}\n')
    assert run("dedupe", "log.jsonl", "--drop").out == '{"text": "Close it", "n": 1.10}\n'
    assert run("dedupe", "log.jsonl", "--drop", "-o", "out.parquet").status == 0
    assert pq.read_table("out.parquet").to_pylist() == [{"text": "Close it", "n": 1.1}]


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, world", '"Stop, he said', "Yes, please; thanks"],
        ["It costs 1,200", "It weighs 3,400", "It holds 5,600"],
        ["name", "text"],
    ],
)
def test_plain_lines_are_read_whole(run, folder, lines):
    (folder / "notes.txt").write_text("\n".join([*lines, lines[0], "", ""]))
    assert column(run("dedupe", "notes.txt"), "text") == [*lines, lines[0]]
    assert run("dedupe", "notes.txt", "--drop").out.splitlines() == lines


def test_a_table_under_another_name_is_still_a_table(run, folder):
    (folder / "export.txt").write_text(TICKETS)
    assert column(run("dedupe", "export.txt"), "id")[0] == "007"
    assert column(run("dedupe", "export.txt", "--lines"), "text") == TICKETS.splitlines()


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_formulas_are_guarded_in_files_and_numbers_are_not(run, folder, name):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"]
    numbers = ["-5", "+1.5e3", "-1,234.50", "-5%", "-$12.50", "-"]
    (folder / "in.jsonl").write_text("\n".join(json.dumps({"=t": t}) for t in formulas + numbers))

    def written(*flags):
        assert run("dedupe", "in.jsonl", "-o", name, *flags).status == 0
        with open(name, newline="") as file:  # noqa: PTH123
            return [row[0] for row in csv.reader(file, delimiter=",\t"[name == "out.tsv"])]

    assert written() == ["'=t", *(f"'{each}" for each in formulas), *numbers]
    assert written("--no-guard-formulas") == ["=t", *formulas, *numbers]


def test_a_pipe_is_guarded_on_request_and_a_workbook_has_text(run):
    assert column(run("dedupe", "tickets.csv"), "question")[3] == '=HYPERLINK("x")'
    guarded = run("dedupe", "tickets.csv", "--guard-formulas")
    assert column(guarded, "question")[3] == '\'=HYPERLINK("x")'
    assert run("match", "tickets.csv", "tickets.csv", "-o", "out.xlsx").status == 0
    cells = [
        cell for cell in openpyxl.load_workbook("out.xlsx").active[5] if "=" in str(cell.value)
    ]
    assert [cell.data_type for cell in cells] == ["s"] * 3


def test_match_keeps_both_tables(run, folder):
    done = run("match", "tickets.csv", "faq.csv", "--unmatched-right", "rest.csv")
    added = "row text rank score margin verdict status".split()
    assert done.out.splitlines()[0].split(",") == [
        *("id", "question", "team"),
        *(f"samesense_{name}" for name in added),
        *("right_id", "right_title"),
    ]
    assert column(done, "id") == ["007", "008", "009", "010", "011"]
    assert column(done, "samesense_status") == ["match", "match", "none", "none", "match"]
    assert column(done, "samesense_row") == ["1", "1", "", "", "1"]
    assert column(done, "right_id")[0] == "12345678901234567890"
    assert (folder / "rest.csv").read_text() == "id;title\nNA;Do you sell gift cards?\n"


def test_match_s_options(run):
    top = run("match", "tickets.csv", "faq.csv", "--top", 2, "--explain")
    assert column(top, "samesense_rank") == ["1", "2", "1", "2", "", "", "1", "2"]
    assert column(top, "samesense_reason")[2] == "exact copy"
    once = run("match", "tickets.csv", "faq.csv", "--one-to-one")
    assert column(once, "samesense_row") == ["", "1", "", "", ""]


def test_the_right_table_keeps_its_types_and_overwrites_nothing(run, folder):
    (folder / "left.jsonl").write_text(json.dumps({"text": "Close the door.", "right_n": "mine"}))
    pq.write_table(pa.table({"text": ["Close the door."], "n": [2**60]}), "right.parquet")
    assert run("match", "left.jsonl", "right.parquet", "-o", "out.parquet").status == 0
    (row,) = pq.read_table("out.parquet").to_pylist()
    assert (row["right_n"], row["samesense_right_n"]) == ("mine", 2**60)


def test_two_sheets_of_one_workbook_keep_their_number_formats(run):
    book = openpyxl.Workbook()
    for title in ("ours", "theirs"):
        sheet = book.create_sheet(title)
        sheet.append(["id", "text"])
        sheet.append([7, "Close the door."])
    book["theirs"]["A2"].number_format = "000"
    book.save("book.xlsx")
    sheets = ["--left-sheet", "ours", "--right-sheet", "theirs"]
    assert run("match", "book.xlsx", "book.xlsx", *sheets, "-o", "out.xlsx").status == 0
    carried = openpyxl.load_workbook("out.xlsx").active[2][-2]
    assert (carried.value, carried.number_format) == (7, "000")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dedupe tickets.csv -o tickets.csv", "is the input"),
        ("dedupe tickets.csv --column nope", "no column 'nope'"),
        ("dedupe tickets.csv --min-score 80", "0 to 5"),
        ("dedupe two.csv", "Give --column"),
        ("match tickets.csv two.csv", "Give --right-column"),
        ("match tickets.csv faq.csv -o faq.csv", "is the input"),
        ("match tickets.csv faq.csv -o a.csv --unmatched-right a.csv", "of its own"),
        ("match tickets.csv faq.csv --top 2 --one-to-one", "top can't be 2"),
        ("match - -", "Only one"),
    ],
)
def test_refusals_harm_no_file(run, folder, words, message):
    (folder / "two.csv").write_text("subject,body\nThe door is open,Please close the door\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = run(*words.split())
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_csv_file_of_one_column_goes_to_stdout_as_csv(run, folder):
    (folder / "one.csv").write_text('text\nClose it\n"Yes, close it"\nClose it\n')
    assert column(run("dedupe", "one.csv"), "text") == ["Close it", "Yes, close it", "Close it"]


@pytest.mark.parametrize(
    "words",
    [
        "match tickets.csv faq.csv --left-column question --left-column team",
        "match tickets.csv faq.csv --right-column id --right-column title",
        "score tickets.csv --a id --b team --a question",
        "eval tickets.csv --gold id --gold team",
        "dedupe tickets.csv --sheet 1 --sheet 2",
    ],
)
def test_a_flag_that_takes_one_value_refuses_a_second(run, words):
    done = run(*words.split())
    assert (done.status, "takes one value" in done.err) == (2, True)


def test_each_table_may_have_its_own_encoding(run, folder):
    (folder / "old.csv").write_bytes("text\nThe café is shut.\n".encode("cp1252"))
    (folder / "new.csv").write_bytes("text\nThe café is shut.\n".encode())
    assert "--left-encoding" in run("match", "old.csv", "new.csv").err
    done = run("match", "old.csv", "new.csv", "--left-encoding", "cp1252")
    assert column(done, "text") == column(done, "right_text") == ["The café is shut."]


def test_a_table_without_rows_needs_no_column(run, folder):
    (folder / "none.csv").write_text("id,subject,date\n")
    assert run("dedupe", "none.csv", "--drop").out == "id,subject,date\n"
    assert column(run("match", "tickets.csv", "none.csv"), "samesense_status") == ["none"] * 5
