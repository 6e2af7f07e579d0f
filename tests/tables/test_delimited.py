import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables.samples import HEADER, ROWS, as_csv, read

from samesense.errors import InputError
from samesense.evaluation.gold import gold_column
from samesense.io.source import MAX_ROW_CHARACTERS
from samesense.io.tables.columns import text_columns
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import MAX_COLUMNS

TEXT = as_csv([HEADER, *ROWS])


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [[HEADER], []])
def test_dialects(file, delimiter, newline, quoting, header):
    text = as_csv([*header, *ROWS], delimiter=delimiter, lineterminator=newline, quoting=quoting)
    result = read(file, text)
    assert result.cells == ROWS
    assert result.table.columns == (HEADER if header else ["", "", ""])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_names_the_encoding(file, encoding):
    result = read(file, f"\ufeff{TEXT}".encode(encoding), encoding="cp1252")
    assert (result.table.columns, result.cells) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("encoding", "text", "line"),
    [
        ("cp1250", "český řidič", 20_002),
        ("mac-roman", "café", 20_002),
        ("cp1252", "it’s", 20_002),
        ("utf-16-le", "café", 1),
    ],
)
def test_no_encoding_is_guessed(file, encoding, text, line):
    content = ("a,b\n" + "x,y\n" * 20_000 + f"{text},z\n").encode(encoding)
    with pytest.raises(InputError, match=f"line {line} .*--encoding cp1252"):
        read(file, content)
    assert read(file, encoding=encoding).cells[-1] == [text, "z"]


def test_another_encoding_is_taken_when_named(file):
    content = "a,b\n雨が降る。,晴れる。\n".encode("shift-jis")
    with pytest.raises(InputError, match=r"line 2 .*--encoding"):
        read(file, content)
    assert read(file, encoding="shift-jis").cells == [["雨が降る。", "晴れる。"]]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf\r\n\r\n", {}, "is empty"),
        (gzip.compress(b"a,b\n"), {}, "compressed"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), {}, "has a password"),
        (bytes(range(256)) * 4, {}, "isn't utf-8 text"),
        (TEXT.encode("utf-16")[:-1], {}, "utf-16"),
        (b"a,b\ncaf\xe9,x\n", {"encoding": "utf-8"}, "line 2"),
        (b"a,b\n", {"encoding": "base64"}, "known encoding"),
        (b"a,b\n" + b"x" * (MAX_ROW_CHARACTERS + 1), {}, "line 2 .* limit"),
        (b"a,b\n" + (b'"' + (b"x" * 9999 + b"\n") * 400 + b'",') * 3, {}, "line 2: .* limit"),
        (b"a," * MAX_COLUMNS + b"a\n", {}, "columns, and the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(file, content, options, message):
    with pytest.raises(InputError, match=message):
        read(file, content, **options)


def test_excels_delimiter_line(file):
    result = read(file, "sep=;\r\na;b\r\n1,5;x,y,z\r\n")
    assert (result.table.columns, result.cells) == (["a", "b"], [["1,5", "x,y,z"]])
    assert result.lines == [3]


def test_spaces_after_commas(file):
    result = read(file, 'id, a, b\n1, "Yes, please.", No thanks.\n')
    assert result.cells == [["1", "Yes, please.", "No thanks."]]


def test_commas_in_plain_lines_are_no_delimiter(file):
    lines = ["Yes, please.", "The bus is late.", "It rains a lot."]
    assert read(file, "\n".join(lines)).cells == [[line] for line in lines]


def test_decimal_commas_are_no_delimiter(file):
    assert read(file, "3,5;It rains.;It pours.\n1,0;It snows.;We eat.\n").cells[0][0] == "3,5"


@pytest.mark.parametrize("delimiter", ",\t")
def test_long_cells_and_cells_of_several_lines(file, delimiter):
    rows = [["1", "one\r\n\ntwo\tthree", "x" * 500_000], ["2", "a\u2028b\x0cc\x00", "d"]]
    result = read(file, as_csv([HEADER, *rows], delimiter=delimiter))
    assert (result.cells, result.lines) == (rows, [2, 5])


def test_ragged_and_blank_rows_are_kept(file, notes):
    result = read(file, "id,a,b\n1,x\n\n2,x,y,z\n,,\n\n\n")
    assert result.table.columns == ["id", "a", "b", ""]
    assert result.cells == [
        ["1", "x", None, None],
        [None] * 4,
        ["2", "x", "y", "z"],
        ["", "", "", None],
    ]
    assert result.table.row_count == 4
    assert "line 4: it has more cells" in notes.text


@pytest.mark.parametrize(
    "rows",
    [
        [['"Open and never closed', "x"], ["c", "d"]],
        [['"Opens here', "x"], ["c", "d"], ['closes in the same column"', "f"]],
        [['"Opens here', "x"], ["c", 'closes in another column"']],
        [['"Opens here', 'closes on the same line"'], ["c", "d"]],
        [['"Yes," he said.', '"Wholly in quotes."'], ["c", 'a 5" nail']],
    ],
)
@pytest.mark.parametrize("header", ["", "a\tb\n"])
def test_stray_quotes_in_tab_files_are_text(file, rows, header):
    rows = [*rows, ["One more row.", "And its partner."]]
    assert read(file, header + "".join("\t".join(row) + "\n" for row in rows)).cells == rows


def test_an_unclosed_quote_in_csv_swallows_nothing(file, notes):
    result = read(file, 'id,a,b\n1,"Never closed,x\n2,y,z\n3,"Well, this is",w\n')
    assert result.cells == [
        ["1", '"Never closed', "x"],
        ["2", "y", "z"],
        ["3", "Well, this is", "w"],
    ]
    assert "line 2: a quote" in notes.text


def test_an_unclosed_quote_that_hides_the_cells_is_an_error(file):
    with pytest.raises(InputError, match=r"line 2: .*--no-quoting"):
        read(file, 'id,a,b\n1,"Never, ever closed,x\n2,y,z\n')


def test_quotes_that_pair_up_across_csv_rows_are_reported(file, notes):
    assert len(read(file, 'id,a,b\n1,"Opens,x\n2,closes",z\n3,v,w\n').cells) == 2
    assert "--no-quoting" in notes.text
    assert len(read(file, quoting=False).cells) == 3


def test_a_row_of_several_lines_and_too_few_cells_is_reported(file, notes):
    read(file, 'id,a,b\n1,"Opens, here,x\n2,y,closes"\n3,v,w\n')
    assert "line 2: a quoted cell runs over" in notes.text


@given(
    st.lists(st.lists(st.text('ab",;\t\r\n '), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;"),
)
def test_reading_undoes_the_csv_module(tmp_path_factory, rows, delimiter):
    path, rows = tmp_path_factory.getbasetemp() / "any.csv", [["a", "b"], *rows]
    result = read(path, as_csv(rows, delimiter=delimiter), delimiter=delimiter, header=False)
    assert [[cell for cell in cells if cell is not None] for cells in result.cells] == rows


def test_every_sts_file_is_read_literally(public_data):
    files = sorted(public_data.glob("sts/*/*.tsv"))
    assert len(files) > 20
    for path in files:
        lines = path.read_bytes().decode().removesuffix("\n").split("\n")
        with open_table(path) as table:
            assert [row.cells for row in table.rows()] == [
                line.rstrip("\r").split("\t") for line in lines
            ]
            assert (text_columns(table), gold_column(table, (1, 2))) == ((1, 2), 0)


def test_quoted_public_files_are_read_as_the_csv_module_reads_them(public_data):
    for name in ("nli-new-protocols/data/edit_other/train.tsv", "snli/snli_dev.csv"):
        result = read(public_data / name)
        with (public_data / name).open(newline="", encoding="utf-8") as stream:
            expected = list(csv.reader(stream, delimiter=result.table.dialect.delimiter))
        assert [result.table.columns, *result.cells] == expected


def test_commas_that_may_be_punctuation_draw_a_warning(file, notes):
    read(file, "a, b\nThe cat sat down, The cat is sitting\n")
    assert "punctuation" not in notes.text
    read(file, "The cat sat, and then it slept.\nThe dog ran, and then it barked.\n")
    assert "punctuation" in notes.text


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_files_joined_end_to_end(file, notes, mark):
    result = read(file, f"{mark}{mark}{TEXT}{mark}{TEXT}\x1a")
    assert (result.table.columns, result.cells) == (HEADER, [*ROWS, HEADER, *ROWS])
    assert "line 5: it repeats the header" in notes.text


@pytest.mark.parametrize("first", [0, 1])
def test_row_numbers_that_the_header_skips(file, first):
    header, *rows = (row[first:] for row in (HEADER, *ROWS))
    numbered = [[str(number), *row] for number, row in enumerate(rows, 1)]
    result = read(file, as_csv([header, *numbered], delimiter="\t"))
    assert (result.table.columns, result.cells) == (["", *header], numbered)


def test_a_nameless_last_column_is_not_taken_for_row_numbers(file):
    result = read(file, "id,a,b\n1,It rains.,It pours.,ok\n2,It snows.,We eat.,no\n")
    assert result.table.columns == ["id", "a", "b", ""]


@pytest.mark.parametrize("title", ["March", "This is the report.,Do not pass it on."])
@pytest.mark.parametrize("name", ["export.csv", "export.txt"])
def test_a_title_above_a_list(tmp_path, name, title):
    result = read(tmp_path / name, f"{title}\n\n{TEXT}", lines=None)
    assert (result.table.columns, result.cells) == (HEADER, ROWS)


def test_long_lines_after_an_open_quote_are_still_lines(tmp_path):
    lines = ['"It began', *["word " * 2000] * 50]
    assert len(read(tmp_path / "a.txt", "\n".join(lines), lines=None).cells) == 51


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<html><table>\n<tr><td>It rains, he says.</td></tr>\n", "is HTML"),
        ('\ufeff<?xml version="1.0"?>\n<Workbook>\n', "is HTML, XML"),
        ("{\\rtf1\\ansi\na,b\n}", "Rich Text"),
        ('["It rains, he says.", "It pours."]\n', "isn't an object"),
        ("{'a': 'It rains, he says.', 'b': 'It pours.'}\n", "isn't valid JSON"),
    ],
)
@pytest.mark.parametrize("lines", [False, None])
def test_other_formats_are_not_split_at_their_commas(tmp_path, content, message, lines):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "export.xls", content, lines=lines)
    assert read(tmp_path / "export.xls", lines=True).cells


def test_rows_appended_meanwhile_change_no_pass(file):
    file.write_bytes(TEXT.encode())
    with open_table(file) as table, file.open("a") as log:
        print("4,late,row,too wide", file=log, flush=True)
        assert [row.cells for row in table.rows()] == ROWS


@pytest.mark.parametrize(
    "names", [["rater1", "rater2", "rater3"], ["2022", "2023", "2024"], ["1/2024", "2/2024", "Q3"]]
)
def test_a_header_whose_names_hold_digits(file, names):
    rows = [[*row[1:], "4", "3.5", str(number)] for number, row in enumerate(ROWS)]
    result = read(file, as_csv([["text_a", "text_b", *names], *rows]))
    assert (result.table.columns[2:], result.cells) == (names, rows)
