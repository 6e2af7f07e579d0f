"""Workbooks as programs other than openpyxl write them."""

import io
import zipfile
from datetime import date, timedelta

import openpyxl
import pytest
from tables.properties import workbook
from tables.samples import HEADER, ROWS, convert, edit_workbook, read, save_workbook

from samesense.errors import InputError
from samesense.io.tables.cells import cell_text


def cell(value, style=0, kind="n"):
    return f'<c s="{style}" t="{kind}"><v>{value}</v></c>'


def one_row(file, *cells, **parts):
    header = "".join(cell(f"text_{n}", kind="str") for n in range(len(cells)))
    file.write_bytes(workbook(f"<row>{header}</row><row>{''.join(cells)}</row>", **parts))
    return read(file).cells[0]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".parquet"])
def test_ids_held_as_numbers_come_back_as_the_sheet_shows_them(file, suffix):
    stored = [(7, 1), (1234, 1), (1234567, 2), (42, 3), ("12.0", 0), ("1.23456789012345E+17", 0)]
    formats = ["000", r"000\-00\-0000", '"INV-"0000']
    one_row(file, *(cell(*each) for each in stored), formats=formats)
    shown = ["007", "1234", "001-23-4567", "INV-0042", "12", "123456789012345000"]
    assert list(map(cell_text, read(convert(file, suffix)).cells[0][:-1])) == shown


def test_a_padded_id_stays_a_number_in_a_sheet_and_amounts_stay_amounts(file):
    cells = cell(7, 1), cell(7, 2), cell(7, 3), cell(7.5, 1)
    assert one_row(file, *cells, formats=["000", "0.00", '0" kg"']) == ["007", "7", "7 kg", "7.5"]
    copied = openpyxl.load_workbook(convert(file, ".xlsx")).active["A2"]
    assert (copied.value, copied.number_format) == (7, "000")


def test_dates_and_numbers_that_only_look_like_them(file):
    cells = cell(45352, 1), cell("2024-03-01T00:00:00", 1, "d"), cell(1.5, 2)
    formats, day = ["dd/mm/yyyy", "[h]:mm"], date(2024, 3, 1)
    assert one_row(file, *cells, formats=formats) == [day, day, timedelta(hours=36)]
    from_a_mac = {"formats": formats, "settings": '<workbookPr date1904="1"/>'}
    assert one_row(file, cell(43890, 1), **from_a_mac) == [day]


def test_texts_lose_their_styles_and_pronunciation(file):
    texts = [
        "<r><rPr/><t>bo</t></r><r><t>ld</t></r><rPh sb='0' eb='1'><t>x</t></rPh>",
        "<t>_xD83D__xDC4D_</t>",
    ]
    assert one_row(file, cell(0, kind="s"), cell(1, kind="s"), texts=texts) == ["bold", "👍"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        ("<fill>", "<fill/><fill>"),
        ('<color theme="1"', '<color rgb="red"'),
        ("Z</dcterms:created>", " pm</dcterms:created>"),
        ('name="S"', 'name="Q1/Q2: a title longer than Excel allows"'),
    ],
    ids=["strict", "fill", "colour", "property", "title"],
)
def test_what_a_table_does_not_need_may_be_odd(tmp_path, old, new):
    path = save_workbook(tmp_path / "in.xlsx", S=[HEADER, *ROWS])
    edit_workbook(path, {old: new})
    assert [cells[:-1] for cells in read(convert(path, ".xlsx")).cells] == ROWS


def test_a_list_is_chosen_over_notes_and_a_named_column_over_all(tmp_path):
    about = [["What this file is", "A list of our open tickets"]]
    tickets = [["id", "subject"], *([n, "Broken"] for n in range(5))]
    path = save_workbook(tmp_path / "in.xlsx", About=about, Tickets=tickets)
    assert read(path, pairs=False).table.original.title == "Tickets"
    save_workbook(path, Pairs=[HEADER, *ROWS], Tickets=tickets)
    assert read(path, pairs=False, wanted=("Subject",)).table.original.title == "Tickets"
    with pytest.raises(InputError, match="--sheet"):
        read(path, pairs=False)


def test_another_kind_of_archive_is_named(file):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("content.xml", "<office/>")
    with pytest.raises(InputError, match="isn't a workbook"):
        read(file, content.getvalue())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('<row><c r="XFE1"><v>1</v></c></row>', "16,385 columns"),
        ('<row r="9999999999"><c><v>1</v></c></row>', "over 1,048,576 rows"),
    ],
)
def test_limits(file, rows, message):
    with pytest.raises(InputError, match=message):
        read(file, workbook(rows))


def test_a_number_that_no_date_fits_is_reported(file, notes):
    assert cell_text(one_row(file, cell(123456789, 1), cell(1), formats=["dd/mm/yyyy"])[0]) == ""
    assert "123456789" in notes.text
