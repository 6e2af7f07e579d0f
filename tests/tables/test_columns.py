import pytest
from tables.samples import HEADER, ROWS, as_csv, convert, read

from samesense.errors import InputError
from samesense.evaluation.gold import gold_column
from samesense.io.tables.cells import cell_number
from samesense.io.tables.columns import named_column, text_column, text_columns
from samesense.io.tables.reading import open_table

A = ["The shop opens at nine.", "My order never came.", "A dog runs in the park."]
B = ["The store opens at 9.", "I did not get my parcel.", "Two cats are sleeping."]
C = ["Checked by the night shift.", "Ask the courier about it.", "Nothing to be done."]
IDS, GOLD, SHORT = ["1", "2", "3"], ["4.5", "4", "0"], ["cat", "car", "tea"]


def content(header, *columns):
    return as_csv([*([header.split(",")] if header else []), *zip(*columns, strict=True)])


@pytest.fixture
def table(file):
    def opened(header, *columns):
        file.write_bytes(content(header, *columns).encode())
        return open_table(file)

    return opened


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("a,b", [SHORT, SHORT[::-1]]),
        ("Frage,Antwort", [A, B]),
        ("Nr,What did they ask?,What did we hear them say?", [IDS, A, B]),
        ("Ticket,Ours,Theirs", [["T-1", "T-2", "T-3"], A, B]),
        ("sentence1,sentence2,2024", [A, B, GOLD]),
        (",text,text", [IDS, A, B]),
        ("", [A, B]),
        ("", [["", "3", "4"], A, B]),
        ("", [["NA", "3", "4"], A, B]),
        ("", [["unscored", "3", "4"], A, B]),
        ("", [["T-1", "T-2", "T-3"], SHORT, SHORT[::-1]]),
        ("", [SHORT, SHORT[::-1]]),
        ("", [["Hello.", *A[1:]], ["Hi!", *B[1:]]]),
        ("", [A, ["", *B[1:]]]),
    ],
)
def test_header_or_data(file, header, columns):
    result = read(file, content(header, *columns))
    assert (result.table.has_header, len(result.cells)) == (bool(header), 3)


def test_a_doubtful_first_row_is_reported_and_can_be_settled(file, notes):
    assert len(read(file, content("Obst,Frucht", SHORT, SHORT)).cells) == 4
    assert "give --header" in notes.text
    assert len(read(file, header=True).cells) == 3
    assert len(read(file, wanted=("obst",)).cells) == 3
    assert len(read(file, content("a,b", A, B), header=False).cells) == 4


@pytest.mark.parametrize(
    "title",
    [
        "Pairs to check\n\n",
        "Pairs to check,,\n,,\n",
        "Pairs to check\nExported by,Ann\nDate,2024-03-01\n",
        "# pairs, checked in March\n",
        ",Texts,\n",
    ],
)
def test_title_rows(file, notes, title):
    result = read(file, title + as_csv([HEADER, *ROWS]))
    assert (result.table.columns, result.cells) == (HEADER, ROWS)
    assert "below a title" in notes.text
    assert convert(file, ".csv").read_text().startswith(title + "id,text_a,text_b,new\n")


@pytest.mark.parametrize(
    ("header", "columns", "expected"),
    [
        ("id,ours,theirs,score", [IDS, A, B, GOLD], (1, 2)),
        ("notes,text_a,text_b", [C, A, B], (1, 2)),
        ("text_b,text_a", [B, A], (1, 0)),
        ("qid1,qid2,question1,question2", [IDS, IDS, A, B], (2, 3)),
        ("premise,remark,hypothesis", [A, C, B], (0, 2)),
        ("question,expected,actual", [C, SHORT, B], (1, 2)),
        ("prompt,expected_answer,actual_answer", [C, GOLD, B], (1, 2)),
        ("reference,ours,theirs", [["T-1", "T-2", "T-3"], A, B], (1, 2)),
        ("ours,theirs,expected,actual", [A, B, GOLD, GOLD], (0, 1)),
        ("s1,s2,s1_parse,s2_parse", [A, B, C, C], (0, 1)),
        ("id,word1,word2,kind", [IDS, SHORT, SHORT, SHORT], (1, 2)),
        ("id,a,b", [IDS, ["42", "NA", ""], A], (1, 2)),
        ("id,a,b", [IDS, ["ZXQ-1"] * 3, ["ZXQ-2"] * 3], (1, 2)),
        ("ours,theirs,samesense_reason", [A, B, C], (0, 1)),
        ("id,a,b", [[], [], []], (1, 2)),
        (
            "",
            [A, B, ["Some News Site (http://news.example)"] * 3, ["From the old list"] * 3],
            (0, 1),
        ),
        ("", [IDS, ["明天会下雨"] * 3, ["我的自行车坏了"] * 3], (1, 2)),
    ],
)
def test_clear_text_columns(table, header, columns, expected):
    with table(header, *columns) as opened:
        assert text_columns(opened) == expected


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("title,summary,body", [A, B, C]),
        ("text1,text2,text3", [A, B, C]),
        ("question,reference,student", [A, SHORT, B]),
        ("id,text", [IDS, A]),
        ("id,text,topic", [IDS, A, SHORT]),
        ("", [A, B, C]),
    ],
)
def test_unclear_text_columns_are_listed(table, header, columns):
    with table(header, *columns) as opened, pytest.raises(InputError, match="--a and --b") as error:
        text_columns(opened)
    assert A[0] in str(error.value)


def test_one_named_column_settles_the_other(table):
    with table("id,ours,theirs", IDS, A, B) as opened:
        assert text_columns(opened, a="theirs") == (2, 1)
        assert text_columns(opened, b="theirs") == (1, 2)


def test_named_columns(table):
    with table("id, Text A ,note,note,1", IDS, A, B, C, C) as opened:
        assert [named_column(opened, name) for name in ("text a", "text_a", "3", "1")] == [
            1,
            1,
            2,
            4,
        ]
        with pytest.raises(InputError, match="several columns"):
            named_column(opened, "note")
        for missing in ("body", "0", "6"):
            with pytest.raises(InputError, match=r"(?s)no column.*'Text A' \(column 2\)"):
                named_column(opened, missing)


def test_the_sts_benchmarks_layout(file):
    rows = [f"main-news\tMSRpar\t2012test\t000{n}\t{GOLD[n]}\t{A[n]}\t{B[n]}" for n in range(3)]
    rows[1] += "\tA forum of sorts, by someone\tA forum of sorts, by another"
    file.write_text("\n".join(rows))
    with open_table(file) as table:
        assert (table.row_count, text_columns(table)) == (3, (5, 6))
        assert gold_column(table, (5, 6)) == 4


@pytest.mark.parametrize(
    ("header", "others", "expected"),
    [
        ("a,b,id,Gold score,model score", [IDS, GOLD, GOLD], 3),
        ("a,b,samesense_score,label", [GOLD, GOLD], 3),
        ("a,b,id,verdict", [IDS, GOLD], 3),
        ("a,b,qid1,qid2,is_duplicate", [["1", "3", "5"], ["2", "4", "6"], ["0", "1", "0"]], 4),
        ("a,b,model_score,label", [GOLD, ["0", "1", "0"]], 3),
        ("a,b,cosine_similarity,Same?", [GOLD, ["TRUE", "FALSE", "TRUE"]], 3),
        ("a,b,Unnamed: 0,y", [["7", "2", "40"], GOLD], 3),
        ("a,b,match_id,Same (yes/no)", [["4", "9", "2"], ["yes", "no", "no"]], 3),
        ("a,b,Similarity index", [GOLD], 2),
        ("a,b,gold", [["NA", "NA", "3"]], 2),
        ("", [IDS, GOLD], 3),
    ],
)
def test_gold_column(table, header, others, expected):
    with table(header, A, B, *others) as opened:
        assert gold_column(opened, (0, 1)) == expected


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("id,a,b,samesense_score", [IDS, A, B, GOLD]),
        ("id,a,b,predicted_score", [IDS, A, B, GOLD]),
        ("ticket,a,b", [["9041", "9007", "9100"], A, B]),
        ("", [["11", "12", "13"], A, B]),
    ],
)
def test_ids_and_predictions_are_never_taken_for_gold(table, header, columns):
    with (
        table(header, *columns) as opened,
        pytest.raises(InputError, match="--gold"),
    ):
        gold_column(opened, (1, 2))


def test_numbers_in_cells():
    assert [cell_number(c) for c in (" 3,5 ", "4.", 2, 0.25, "−1e-1")] == [3.5, 4, 2, 0.25, -0.1]
    for cell in ("", None, "NA", "nan", "1e999", "1_0", "1,234.5", float("nan")):
        assert cell_number(cell) is None


def test_cells_pushed_past_the_header_do_not_change_the_choice(file):
    file.write_text("id,a,b\n1,Hello, how are you,Hi how are you\n2,Good day,Nice day to you\n")
    with open_table(file) as table:
        assert text_columns(table) == (1, 2)
    file.write_text(content("ours,theirs", A, B) + "Well, it is late,It is late now\n")
    with open_table(file) as table:
        assert text_columns(table) == (0, 1)


@pytest.mark.parametrize("cell", ['["It is late.", "Too late."]', '{"text": "It is late."}'])
def test_a_column_of_lists_or_objects_is_not_scored_as_its_json(file, cell):
    file.write_text(f'{{"expected": {cell}, "actual": "It is late now."}}\n')
    with open_table(file) as table, pytest.raises(InputError, match=r"line 1: 'expected'.*lists"):
        text_columns(table, "expected", "actual")


def test_an_empty_row_does_not_make_a_title_of_several_rows(file):
    lines = [f"{A[0]},", f"{A[1]},", ",", "Password reset,question", f"{A[2]},bug"]
    with pytest.raises(InputError, match="--header-row 4"):
        read(file, "\n".join(lines))


@pytest.mark.parametrize("row", ["Product question,question,3", "Password reset,question,high"])
def test_a_row_of_header_words_among_phrases_may_be_data(file, row):
    lines = [f"{A[0]},,", f"{A[1]},,", row, f"{A[2]},bug,2", f"{B[2]},bug,3"]
    try:
        assert len(read(file, "\n".join(lines)).cells) == len(lines)
    except InputError as error:
        assert "--header-row 3" in str(error)


def test_a_lone_word_that_may_be_data_is_reported(file, notes):
    read(file, content("Refund", A))
    assert "--no-header" in notes.text


@pytest.mark.parametrize("empty", [",", ""])
@pytest.mark.parametrize("above", [1, 3])
@pytest.mark.parametrize("row", ["Password reset,question", "Invoice,billing"])
def test_rows_with_empty_cells_are_not_taken_for_a_title(file, empty, above, row):
    first = ["Printer is broken again", "Cannot log in to the portal", "Refund has not arrived"]
    lines = [*(text + empty for text in first[:above]), row, "The app crashes when I open it,bug"]
    file.write_text("\n".join(lines))
    try:
        assert len(read(file).cells) == len(lines)
    except InputError as error:
        assert f"--header-row {above + 1}" in str(error) and "--no-header" in str(error)
    assert len(read(file, header=False).cells) == len(lines)
    titled = read(file, header_row=above + 1).table
    assert (len(titled.titles), titled.columns, titled.row_count) == (above, row.split(","), 1)


def test_a_title_goes_wherever_it_has_a_place(file, notes):
    file.write_bytes(("March\n\n" + as_csv([HEADER, *ROWS])).encode())
    assert read(convert(file, ".xlsx")).table.titles[0].cells == ["March"]
    assert len(read(convert(file, ".jsonl")).cells) == 3
    assert "no place for the title" in notes.text and "March" in notes.text


@pytest.mark.parametrize(
    "value",
    ["4 Mar 2024", "Monday, 4 September 2024", "Mar 4, 2024 9:30 AM", "EUR 1 200", "3 to 5 kg"],
)
@pytest.mark.parametrize("subjects", [A, SHORT])
def test_dates_and_amounts_are_not_texts(table, value, subjects):
    with table("id,subject,amount,when", IDS, subjects, GOLD, [value] * 3) as opened:
        assert text_column(opened, None, "--column") == 1


def test_a_column_called_date_is_no_text_in_any_language(table):
    with table("id,subject,date", IDS, SHORT, ["5 März 2024"] * 3) as opened:
        assert text_column(opened, None, "--column") == 1


@pytest.mark.parametrize("name", ["subject", "Ticket subject", "Betreff", "complaint_text"])
def test_the_header_of_one_column(file, name):
    assert read(file, content(name, A)).table.columns == [name]
    assert len(read(file, content("", A)).cells) == 3


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["subject", *A], 3),
        (["subject", "Refund", *A], 4),
        (["title", *SHORT], 4),
        (["Item 1", "Item 2"], 2),
    ],
)
def test_a_list_in_a_text_file_may_have_a_header(tmp_path, lines, count):
    assert len(read(tmp_path / "list.txt", "\n".join(lines), lines=None).cells) == count


def test_a_name_that_is_another_columns_number_is_reported(table, notes):
    with table("0,1,2", A, B, C) as opened:
        opened.columns[:] = "012"
        assert named_column(opened, "1") == 1
    assert "1 is taken for the name '1' (column 2)" in notes.text
