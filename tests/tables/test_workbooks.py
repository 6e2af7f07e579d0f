"""Users' own workbooks: what their cells show, and what comes back of them."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest
import xlsxwriter
import xlwt
from PIL import Image
from tables.samples import convert, edit_workbook, read

from samesense.errors import InputError
from samesense.io.tables.cells import cell_text
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn
from samesense.io.tables.writing import open_output

SUBJECTS = ["The printer is broken", "I cannot log in", "My refund is late", "The app crashes"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "in.xlsx"


@pytest.fixture
def tickets(path):
    """The header is row 3, and the tickets are rows 4 to 7."""
    with xlsxwriter.Workbook(path) as book:
        sheet, totals = book.add_worksheet("Ann's list"), book.add_worksheet("Totals")
        bold = book.add_format({"bold": True})
        sheet.merge_range("A1:C1", "Open tickets", bold)
        sheet.write_row("A3", ["customer", "subject", "cost", "double"], bold)
        sheet.write("A4", "Zeta")
        sheet.merge_range("A5:A6", "Acme", bold)
        sheet.write("A7", "Omni")
        for row, subject in enumerate(SUBJECTS, 4):
            sheet.write_row(f"B{row}", [subject, row])
            sheet.write_formula(f"D{row}", f"=C{row}*2", None, row * 2)
        sheet.write_url("B6", "https://example.org/6", string=SUBJECTS[2])
        sheet.write_comment("B7", "Urgent")
        sheet.set_column("C:C", None, None, {"hidden": True})
        sheet.set_column("E:Z", None, None, {"hidden": True})
        sheet.set_row(6, None, None, {"hidden": True})
        sheet.autofilter("A3:D7")
        sheet.freeze_panes(3, 0)
        sheet.print_area("A1:D7")
        sheet.conditional_format("B4:B7", {"type": "formula", "criteria": "=$C4>5", "format": bold})
        sheet.data_validation("A7", {"validate": "list", "source": ["Omni", "Acme"]})
        book.define_name("Costs", "='Ann''s list'!$C$4:$C$7")
        totals.write_formula("A1", "=SUM('Ann''s list'!C4:C7)&\"C7\"&A7", None, "22C7")
        totals.write_formula("A2", "='Ann''s list'!C7", None, 7)
        totals.write_formula("A3", "='Ann''s list'!C5", None, 5)
        Image.new("RGB", (2, 2)).save(logo := io.BytesIO(), "png")
        totals.insert_image("C1", "logo.png", {"image_data": logo})
    return path


def written(path, places, added=("new",)):
    """The workbook with its rows at these places, and a column of the places."""
    target = path.with_name("out.xlsx")
    with open_output(str(target), [str(path)]) as output, open_table(path) as table:
        rows, columns = list(table.rows()), [AddedColumn(name, int) for name in added]
        output.write(table, columns, ((rows[at], [at] * len(added)) for at in places))
    return target


def values(sheet, letter):
    return [cell.value for cell in sheet[letter][3:]]


def test_the_output_is_the_users_workbook_with_columns_added(tickets, notes):
    target = written(tickets, range(4))
    sheet, totals = openpyxl.load_workbook(target)
    assert [sheet["A1"].value, sheet["E3"].value, *values(sheet, "E")] == [
        "Open tickets",
        "new",
        0,
        1,
        2,
        3,
    ]
    assert sheet["A3"].font.b and sheet["E3"].font.b and sheet.freeze_panes == "A4"
    assert sheet.column_dimensions["C"].hidden and sheet.row_dimensions[7].hidden
    assert not sheet.column_dimensions["E"].hidden
    assert (sheet["B6"].hyperlink.target, sheet["B7"].comment.text) == (
        "https://example.org/6",
        "Urgent",
    )
    assert (sheet.auto_filter.ref, set(map(str, sheet.merged_cells))) == (
        "A3:E7",
        {"A1:C1", "A5:A6"},
    )
    assert (sheet["D4"].value, totals["A2"].value) == ("=C4*2", "='Ann''s list'!C7")
    assert any("media" in part for part in zipfile.ZipFile(target).namelist())
    assert "warning" not in notes.text
    sheet, totals = openpyxl.load_workbook(target, data_only=True)
    assert (values(sheet, "D"), totals["A1"].value) == ([8, 10, 12, 14], "22C7")


def test_dropped_rows_take_their_belongings_and_references_follow(tickets, notes):
    target = written(tickets, [2, 3], added=())
    book = openpyxl.load_workbook(target)
    sheet, totals = book
    assert (values(sheet, "A"), values(sheet, "B")) == (["Acme", "Omni"], SUBJECTS[2:])
    assert values(sheet, "D") == ["=C4*2", "=C5*2"]
    assert sheet["B4"].hyperlink and sheet["B5"].comment and sheet.row_dimensions[5].hidden
    assert not sheet.row_dimensions[7].hidden
    assert (sheet.auto_filter.ref, set(map(str, sheet.merged_cells))) == ("A3:D5", {"A1:C1"})
    ((cells, (rule,)),) = ((str(each.sqref), each.rules) for each in sheet.conditional_formatting)
    assert (cells, rule.formula) == ("B4:B5", ["$C4>5"])
    assert str(sheet.data_validations.dataValidation[0].sqref) == "A5"
    assert sheet.print_area.endswith("$A$1:$D$5")
    assert book.defined_names["Costs"].value == "'Ann''s list'!$C$4:$C$5"
    assert [cell.value for cell in totals["A"]] == [
        "=SUM('Ann''s list'!C4:C5)&\"C7\"&A7",
        "='Ann''s list'!C5",
        5,
    ]
    assert "Totals!A3 referred to a dropped row" in notes.text
    sheet, totals = openpyxl.load_workbook(target, data_only=True)
    assert (values(sheet, "D"), totals["A1"].value) == ([12, 14], None)


def test_repeated_rows(tickets):
    sheet, totals = openpyxl.load_workbook(written(tickets, places := [0, 0, 1, 2, 2, 3, 3]))
    assert (values(sheet, "B"), values(sheet, "E")) == ([SUBJECTS[at] for at in places], places)
    assert values(sheet, "D") == [f"=C{row}*2" for row in range(4, 11)]
    assert [bool(cell.hyperlink) for cell in sheet["B"][3:]] == [at == 2 for at in places]
    assert [sheet.row_dimensions[row].hidden for row in range(4, 11)] == [at == 3 for at in places]
    assert (sheet.auto_filter.ref, "A6:A8" in set(map(str, sheet.merged_cells))) == ("A3:E10", True)
    assert totals["A2"].value == "='Ann''s list'!C9"


@pytest.mark.parametrize("places", [[0, 1, 2, 3], [1], [0, 0, 1, 2, 3, 3], []])
def test_a_table_grows_over_the_new_columns(path, places):
    with xlsxwriter.Workbook(path) as book:
        columns = [{"header": "subject"}, {"header": "size", "formula": "=LEN([@subject])"}]
        data = [[subject] for subject in SUBJECTS]
        book.add_worksheet().add_table("A1:B5", {"columns": columns, "data": data})
    (table,) = openpyxl.load_workbook(written(path, places)).active.tables.values()
    # Excel refuses a table without a row below its header.
    assert table.ref == table.autoFilter.ref == f"A1:C{max(len(places), 1) + 1}"
    assert table.column_names == ["subject", "size", "new"]


def test_what_cannot_be_carried_is_named_before_any_row_is_asked_for(path, notes):
    with xlsxwriter.Workbook(path) as book:
        sheet, chart = book.add_worksheet(), book.add_chart({"type": "bar"})
        sheet.write_column("A1", ["text", *SUBJECTS])
        chart.add_series({"values": "=Sheet1!$A$2:$A$3"})
        sheet.insert_chart("D1", chart)
        sheet.insert_textbox("D20", "A note")
        sheet.add_sparkline("C1", {"range": "A2:A3"})

    def rows():
        assert all(word in notes.text for word in ("charts", "text boxes", "Sparkline"))
        yield from ()

    with open_output(str(path.with_name("out.xlsx")), []) as output, open_table(path) as table:
        output.write(table, [], rows())


def test_a_merged_cell_has_its_value_in_every_row(tickets, run, notes):
    assert [cells[0] for cells in read(tickets).cells] == ["Zeta", "Acme", "Acme", "Omni"]
    with xlsxwriter.Workbook(tickets) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["customer", "subject"])
        sheet.merge_range("A2:A3", "Acme")
        sheet.merge_range("A4:A5", "Omni")
        sheet.write_column("B2", [SUBJECTS[0], SUBJECTS[2], SUBJECTS[1], SUBJECTS[2]])
    done = run("dedupe", tickets, "--within", "customer", "--drop", "--model", "fast")
    assert done.out.count(SUBJECTS[2]) == 2


def test_hidden_cells_stay_hidden_in_another_workbook_or_are_reported(tickets, run):
    left, target = tickets.with_name("left.csv"), tickets.with_name("out.xlsx")
    left.write_text(f"text\n{SUBJECTS[0]}\n")
    assert "hidden rows or columns" in run("match", left, tickets, "--model", "fast").err
    run("match", left, tickets, "--model", "fast", "-o", target)
    sheet = openpyxl.load_workbook(target).active
    assert [c.value for c in sheet[1] if sheet.column_dimensions[c.column_letter].hidden] == [
        "right_cost"
    ]


@pytest.mark.parametrize("mode", ["auto", "manual"])
def test_formulas_that_were_never_calculated_are_blank(path, notes, mode):
    with xlsxwriter.Workbook(path) as book:
        book.set_calc_mode(mode)
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "b", "c"])
        sheet.write_row("A2", ['="It "&"rains"', '="It "&"snows"', 0])
    for each in (path, convert(path, ".xlsx")):
        assert list(map(cell_text, read(each).cells[0][:3])) == ["", "", "0"]
    assert "row 2: a formula has no saved result" in notes.text


def test_a_calculated_zero_is_zero(path):
    book = openpyxl.Workbook()
    book.calculation.fullCalcOnLoad = False
    book.active.append(["a", "b"])
    book.active.append(["=1-1", "x"])
    book.save(path)
    edit_workbook(path, {"<v />": "<v>0</v>", "<v></v>": "<v>0</v>"})
    assert read(path).cells[0][0] == read(convert(path, ".xlsx")).cells[0][0] == 0


SHOWN = [
    (12.5, '"$"#,##0.00', "$12.50"),
    (12.5, "[$€-407]#,##0.00", "€12.50"),
    (12.5, r"#,##0.00\ [$€-407];[Red]\-#,##0.00", "12.50 €"),
    (-12.5, '_("£"* #,##0.00_);_("£"* (#,##0.00)', "-£12.50"),
    (12.504, "$0", "$12.504"),
    (12.5, 44, "$12.50"),
    (0.07, "0%", "7%"),
    (7, '0" kg"', "7 kg"),
    (1_500_000, '0.0,,"M"', "1.5M"),
    (1134960123, "(###) ###-####", "(113) 496-0123"),
    (1234.5, "#,##0.00", "1234.5"),
    (0.5, "# ?/?", "0.5"),
    (1234.5, "0.00E+00", "1234.5"),
    *((45355, number, "2024-03-04") for number in (14, 27, 31, 36, 50, 57, 58)),
    (0.5, 32, "12:00:00"),
]


def test_numbers_are_read_as_they_are_shown_but_never_rounded(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, (number, number_format, _) in enumerate(SHOWN):
            sheet.write(row, 0, number, book.add_format({"num_format": number_format}))
    for each in (path, convert(path, ".xlsx"), convert(path, ".csv")):
        texts = [cell_text(cells[0]) for cells in read(each, header=False).cells]
        assert texts == [shown for _, _, shown in SHOWN]
    assert convert(path, ".jsonl").read_text("utf-8").startswith('{"column_1": 12.5,')


def test_an_old_workbook(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Tickets")
    for column, name in enumerate(["id", "customer", "date"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 1, 1, "Acme")
    for row in (1, 2):
        sheet.write(row, 0, row)
        sheet.write(row, 2, date(2024, 3, row), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    book.save(path := path.with_suffix(".xls"))
    expected = [[row, "Acme", date(2024, 3, row)] for row in (1, 2)]
    assert (
        read(path).cells == [cells[:3] for cells in read(convert(path, ".xlsx")).cells] == expected
    )


def test_a_space_between_styled_words_is_kept(path):
    with xlsxwriter.Workbook(path) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.write("A1", "text")
        sheet.write_rich_string("A2", bold, "Not", " ", bold, "paid")
    xml = zipfile.ZipFile(written(path, [0])).read("xl/worksheets/sheet1.xml")
    assert b'<t xml:space="preserve"> </t>' in xml


def test_hidden_cells_of_an_old_workbook_are_reported(path, notes):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Tickets")
    sheet.write(0, 0, "text")
    sheet.col(1).hidden = True
    book.save(path)
    read(path)
    assert "hidden rows or columns" in notes.text


def test_an_old_workbooks_numbers_are_read_as_they_are_shown(path):
    book, shown = xlwt.Workbook(), [each for each in SHOWN if isinstance(each[1], str)]
    sheet = book.add_sheet("Prices")
    for row, (number, number_format, _) in enumerate(shown, 1):
        sheet.write(row, 1, number, xlwt.easyxf(num_format_str=number_format))
    book.save(path := path.with_suffix(".xls"))
    texts = [cell_text(cells[1]) for cells in read(path, header=False).cells[1:]]
    assert texts == [text for _, _, text in shown]


def save_open_document(path, *rows):
    """A cell is its attributes and the text that it shows."""
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"
    lines = ("".join(cell.format(*each) for each in row) for row in rows)
    sheet = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheet = f'<table:table table:name="S">{sheet}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")
    return path


def test_an_open_document(tmp_path):
    path, text = tmp_path / "in.ods", 'office:value-type="string"'
    rows = [(text, "id"), (text, "text")], [(text, "007"), (text, "café")]
    assert read(save_open_document(path, *rows)).cells == [["007", "café"]]
    with pytest.raises(InputError, match="merged across rows"):
        read(save_open_document(path, [(f'{text} table:number-rows-spanned="2"', "Acme")]))


@pytest.mark.parametrize(
    ("kind", "number", "shown", "text"),
    [
        ("currency", 12.5, "$12.50", "$12.50"),
        ("currency", 12.5, "EUR 12.50", "EUR 12.50"),
        ("currency", -1234.504, "-1.234,50 €", "-1234.504 €"),
        ("percentage", 0.07, "7%", "7%"),
        ("float", 7, "007", "007"),
        ("float", 0.125, "0.13", "0.125"),
        ("float", 1200, "1.2E+03", "1200"),
        ("float", 5, "", "5"),
    ],
)
def test_an_open_documents_numbers_are_read_as_they_are_shown(tmp_path, kind, number, shown, text):
    row = [(f'office:value-type="{kind}" office:value="{number}"', shown)]
    path = save_open_document(tmp_path / "in.ods", row)
    for each in (path, convert(path, ".xlsx")):
        assert cell_text(read(each, header=False).cells[0][0]) == text


def test_a_cell_merged_over_rows_and_columns_fills_them_but_a_heading_does_not(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["company", "customer", "subject"])
        sheet.merge_range("A2:B3", "Acme")
        sheet.merge_range("A4:B4", "Omni")
        sheet.write_column("C2", SUBJECTS[:3])
        sheet.merge_range("A5:C5", "Closed")
    assert [cells[1] for cells in read(path).cells] == ["Acme", "Acme", "Omni", None]


def test_a_column_widened_by_merging_is_one_column(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, (text, customer) in enumerate([("subject", "customer"), (SUBJECTS[0], "Acme")]):
            sheet.merge_range(row, 0, row, 1, text)
            sheet.write(row, 2, customer)
    assert read(path).cells == [[SUBJECTS[0], None, "Acme"]]


def test_a_header_merged_over_two_rows_is_one_header(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:A2", "id")
        sheet.merge_range("B1:B2", "subject")
        sheet.write_column("A3", [1, 2])
        sheet.write_column("B3", SUBJECTS[:2])
    assert read(path).lines == [3, 4]
    result = read(written(path, [1]))
    assert (result.table.columns, result.cells) == (["id", "subject", "new"], [[2, SUBJECTS[1], 1]])


def test_every_cell_of_an_uncalculated_array_formula_is_blank(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["id", "a", "b", "c"])
        sheet.write_array_formula("A2:C2", "{=A1:C1}")
    for each in (path, convert(path, ".xlsx")):
        assert list(map(cell_text, read(each).cells[0][:3])) == ["", "", ""]
