"""Small tables, and short ways to write and read them."""

import csv
import io
import zipfile
from dataclasses import dataclass

import openpyxl

from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn, Table, TableOptions
from samesense.io.tables.writing import open_output

HEADER = ["id", "text_a", "text_b"]
ROWS = [
    ["007", "Sorry, the café is shut; come later.", "The café is closed for now."],
    ["12345678901234567890", 'She said "no" twice.', "She refused two times."],
    ["NA", "The bus is late again.", "The bus is behind time."],
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@dataclass
class Read:
    table: Table
    lines: list[int]
    cells: list[list]


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_table(path, TableOptions(**options)) as table:
        rows = list(table.rows())
    return Read(table, [row.line for row in rows], [row.cells for row in rows])


def convert(source, suffix, name="new"):
    target = source.with_name(f"{source.stem}-out{suffix}")
    with open_output(str(target), [str(source)], False) as output, open_table(source) as table:
        output.write(table, [AddedColumn(name, float)], ((row, [1.5]) for row in table.rows()))
    return target


def edit_workbook(path, edits, added=()):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (parts | dict(added)).items():
            for old, new in edits.items():
                text = text.replace(old, new)
            archive.writestr(name, text)
