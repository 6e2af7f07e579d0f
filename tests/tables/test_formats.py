"""Typed formats, and what becomes of cells on their way from one format to another."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tables.samples import HEADER, ROWS, as_csv, convert, edit_workbook, read, save_workbook

from samesense.errors import InputError, MissingExtraError
from samesense.io.tables.cells import cell_text

SUFFIXES = [".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".parquet"]


@pytest.mark.parametrize("first", SUFFIXES)
@pytest.mark.parametrize("second", SUFFIXES)
def test_texts_survive_any_two_formats(file, first, second):
    rows = [*ROWS, ["=1+1", " a\tb\r\nc\x1b[2J ", "_x000D_ #N/A 👍"]]
    # In a workbook that it reopens, openpyxl takes the first word for the escape that it spells.
    rows[-1][-1] = "#N/A 👍" if first == second == ".xlsx" else rows[-1][-1]
    file.write_bytes(as_csv([HEADER, *rows]).encode())
    result = read(convert(convert(file, first.upper(), "one"), second, "two"))
    assert result.table.columns == [*HEADER, "one", "two"]
    assert [list(map(cell_text, cells)) for cells in result.cells] == [
        [*row, "1.5", "1.5"] for row in rows
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_wrong_extension_does_no_harm(file, suffix):
    file.write_bytes(as_csv([HEADER, *ROWS]).encode())
    renamed = convert(file, suffix).rename(
        file.with_name("x.xlsx" if suffix == ".csv" else "x.csv")
    )
    assert [cells[:3] for cells in read(renamed).cells] == ROWS


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_header_alone(file, suffix):
    file.write_text("a,b\n")
    target = convert(file, suffix)
    if "json" in suffix:
        assert "".join(target.read_text().split()) == "[]" * (suffix == ".json")
    else:
        assert read(target).cells == []


def test_empty_and_repeated_names_lose_no_column(file):
    file.write_text(",text,text,text_3\n1,w,x,y\n")
    assert convert(file, ".csv").read_text() == ",text,text,text_3,new\n1,w,x,y,1.5\n"
    record = json.loads(convert(file, ".jsonl").read_text())
    assert record == {"column_1": "1", "text": "w", "text_3_": "x", "text_3": "y", "new": 1.5}


def test_excels_csv_comes_back_as_excel_can_read_it(file):
    file.write_bytes("a;b\r\ncafé;thé\r\n".encode("utf-16"))
    assert convert(file, ".csv").read_bytes() == "a;b;new\r\ncafé;thé;1.5\r\n".encode("utf-8-sig")


JSON_LINES = [
    '{"id":123456789012345678901234567890,"n":1.10,"deep":{"x":[1E2,null,"\\u00e9"]}}',
    '{"n": 2, "late": true}',
]


def test_json_lines_are_copied(file):
    file.write_text("\n\n".join(JSON_LINES))
    expected = [line[:-1] + ', "new": 1.5}' for line in JSON_LINES]
    assert convert(file, ".jsonl").read_text().splitlines() == expected


def test_json_values_in_other_formats(file):
    file.write_text("\n".join([JSON_LINES[0]] * 1500 + JSON_LINES[1:]))
    result = read(convert(file, ".csv"))
    assert result.table.columns == ["id", "n", "deep", "late", "new"]
    assert result.cells[0][:3] == ["1234567890" * 3, "1.10", '{"x": [1E2, null, "é"]}']
    assert result.cells[-1] == ["", "2", "", "true", "1.5"]
    types = pq.read_schema(convert(file, ".parquet")).types
    assert types == [pa.string(), pa.float64(), pa.string(), pa.bool_(), pa.float64()]
    assert read(convert(file, ".xlsx")).cells[0][:2] == ["1234567890" * 3, 1.1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"a": "x",}', "line 2 isn't valid JSON"),
        ('"text"', "line 2 isn't an object"),
        ('[{"a": 1}]', "line 2 isn't an object"),
        ('{"a": 1, "a": 2}', "line 2 .* same key"),
        ('{"a":' + "[" * 101 + "]" * 101 + "}", "line 2 is nested"),
        ('{"a":' + "[" * 100_000, "line 2 is nested"),
    ],
    ids=range(6),
)
def test_bad_json_lines(file, line, message):
    with pytest.raises(InputError, match=message):
        read(file, '{"a": "x"}\n' + line)


def test_parquet_types_are_kept(tmp_path):
    columns = {
        "small": pa.array([1, None], pa.int8()),
        "huge": pa.array([2**64 - 1, 0], pa.uint64()),
        "single": pa.array([0.1, 2], pa.float32()),
        "money": pa.array([Decimal("1.10"), None]),
        "when": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns")),
        "zoned": pa.array([datetime(2024, 3, 1, tzinfo=UTC), None]),
        "kind": pa.array(["x", "y"]).dictionary_encode(),
        "nested": pa.array([{"tags": ["p"]}, None]),
    }
    original = pa.concat_tables([pa.table(columns)] * 300).combine_chunks()
    pq.write_table(original, tmp_path / "in.parquet", row_group_size=250)
    copy = pq.read_table(convert(tmp_path / "in.parquet", ".parquet"))
    assert copy.drop_columns("new").equals(pq.read_table(tmp_path / "in.parquet"))
    for suffix in (".csv", ".xlsx"):
        texts = list(map(cell_text, read(convert(tmp_path / "in.parquet", suffix)).cells[0]))
        assert texts[:3] == ["1", "18446744073709551615", "0.1"]
        assert texts[4:7] == ["2023-11-14 22:13:20.123456789", "2024-03-01 00:00:00+00:00", "x"]


def test_parquet_without_its_extra_gives_the_install_command(file, monkeypatch):
    monkeypatch.setattr("samesense.extras.find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match="pip install"):
        read(file, b"PAR1\x15")
    with pytest.raises(MissingExtraError, match="pip install"):
        convert(file, ".parquet")


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_a_file_cut_short_is_called_damaged(file, suffix):
    file.write_text("a,b\nx,y\n")
    with pytest.raises(InputError, match="damaged"):
        read(file, convert(file, suffix).read_bytes()[:-40])


def test_a_sheets_numbers_dates_and_formats_are_kept(tmp_path):
    row = ["007", 42, 0.25, date(2024, 3, 1), datetime(2024, 3, 1, 8, 30), True, "#N/A"]
    path = save_workbook(tmp_path / "in.xlsx", Pairs=[["Title"], [], list("abcdefg"), row, [], row])
    book = openpyxl.load_workbook(path)
    book.active["C4"].number_format = "0%"
    book.active["A900"].number_format = "0%"
    book.save(path)
    assert (read(path).lines, read(path).cells[0]) == ([4, 5, 6], [*row[:2], "25%", *row[3:]])
    sheet = openpyxl.load_workbook(convert(path, ".xlsx"))["Pairs"]
    assert [cell.data_type for cell in sheet[4]][:7] == list("snnddbe")
    assert (sheet["C4"].value, sheet["C4"].number_format) == (0.25, "0%")
    assert read(convert(path, ".csv")).cells[0][3:5] == ["2024-03-01", "2024-03-01 08:30:00"]


def test_text_never_becomes_a_formula(file):
    file.write_text("=a,b\n=1+1,#N/A\n")
    sheet = openpyxl.load_workbook(convert(file, ".xlsx")).active
    assert [(c.value, c.data_type) for c in (sheet["A1"], sheet["A2"], sheet["B2"])] == [
        ("=a", "s"),
        ("=1+1", "s"),
        ("#N/A", "s"),
    ]


def test_a_text_too_long_for_a_sheet_is_not_cut(file):
    file.write_text("a,b\nx,y\nx," + "y" * 32_768)
    with pytest.raises(InputError, match=r"line 3.*32,767"):
        convert(file, ".xlsx")


def test_formulas_give_their_saved_results(tmp_path, notes):
    path = save_workbook(tmp_path / "in.xlsx", S=[["a", "b"], ["=1+1", "x"], ["=2+2", "x"]])
    edit_workbook(
        path, {"<f>1+1</f><v />": "<f>1+1</f><v>2</v>", "1+1</f><v></v>": "1+1</f><v>2</v>"}
    )
    cells = read(path).cells
    assert cells == [[2, "x"], ["=2+2", "x"]]
    assert cell_text(cells[1][0]) == ""
    assert "row 3: a formula has no saved result" in notes.text


def test_shared_texts_and_a_wrong_stated_size(tmp_path):
    path = save_workbook(tmp_path / "in.xlsx", S=[["a", "b"], [101, 100]])
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        "<si><t>one_x000D_two</t></si><si><r><t>ca</t></r><r><t>fé</t></r></si></sst>"
    )
    edits = {
        't="n"><v>10': 't="s"><v>',
        'ref="A1:B2"': 'ref="A1"',
        "<Override ": f'<Override PartName="/xl/texts.xml" ContentType="{kind}"/><Override ',
    }
    edit_workbook(path, edits, {"xl/texts.xml": strings})
    assert read(path).cells == [["café", "one\rtwo"]]


def test_choosing_a_sheet(tmp_path, notes):
    pairs = [HEADER, *ROWS]
    path = save_workbook(tmp_path / "in.xlsx", Empty=[], Notes=[["Made by", "Ann"]], March=pairs)
    assert read(path).cells == ROWS
    assert "'March'" in notes.text
    save_workbook(path, March=pairs, April=pairs[:2])
    with pytest.raises(InputError, match=r"'March', 'April'.*--sheet"):
        read(path)
    assert read(path, sheet="april").cells == read(path, sheet="2").cells == ROWS[:1]
    with pytest.raises(InputError, match="no sheet 'May'"):
        read(path, sheet="May")


def test_a_zip_bomb_is_refused(tmp_path):
    path = save_workbook(tmp_path / "in.xlsx", S=[HEADER])
    edit_workbook(path, {}, {"xl/padding.xml": " " * 40_000_000})
    with pytest.raises(InputError, match="unpacks to"):
        read(path)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_a_table_and_comes_back_as_one(file, indent):
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    assert read(file, json.dumps(records, indent=indent)).cells == ROWS
    assert json.loads(convert(file, ".txt").read_bytes()) == [r | {"new": 1.5} for r in records]


def test_a_json_array_past_its_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr("samesense.io.tables.json_rows.MAX_ARRAY_BYTES", 10)
    with pytest.raises(InputError, match="JSON Lines has none"):
        read(file, '[{"a": "x"}, {"a": "y"}]')


@pytest.mark.parametrize("store_schema", [True, False])
def test_far_dates_and_decimals_in_parquet(tmp_path, store_schema):
    ends = [datetime(9999, 12, 31), datetime(1, 1, 1)]
    amounts = pa.array([Decimal(0), Decimal("1E-9")], pa.decimal128(38, 18))
    table, path = pa.table({"until": ends, "amount": amounts}), tmp_path / "in.parquet"
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=store_schema)
    assert [cells[:2] for cells in read(convert(path, ".csv"), header=True).cells] == [
        ["9999-12-31 00:00:00", "0.000000000000000000"],
        ["0001-01-01 00:00:00", "0.000000001000000000"],
    ]
    assert "E-" not in convert(path, ".jsonl").read_text()
    assert pq.read_table(convert(path, ".parquet"))["until"].to_pylist() == ends


def test_excel_gets_a_mark_and_never_a_delimiter_line_after_it(file):
    save_workbook(file, S=[["a", "b"], ["café", "thé"]])
    assert convert(file, ".csv").read_bytes() == "a,b,new\ncafé,thé,1.5\n".encode("utf-8-sig")
    file.write_bytes("sep=;\na;b\ncafé;thé\n".encode("utf-8-sig"))
    assert convert(file, ".csv").read_bytes() == "a;b;new\ncafé;thé;1.5\n".encode("utf-8-sig")
    file.write_bytes(b"sep=;\na;b\nx;y\n")
    assert convert(file, ".csv").read_bytes() == b"sep=;\na;b;new\nx;y;1.5\n"
