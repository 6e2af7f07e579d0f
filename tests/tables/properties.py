"""What holds for any file at all. The property tests and fuzz/tables.py both check it."""

import io
import json
import re
import zipfile
from contextlib import suppress

from samesense.errors import InputError
from samesense.evaluation.gold import gold_column
from samesense.io.tables.cells import spelled
from samesense.io.tables.columns import text_column, text_columns
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn, TableOptions
from samesense.io.tables.writing import Output

LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def workbook(rows, formats=(), texts=(), settings="", after="", title="S"):
    """An xlsx file around the XML of a sheet's rows. Style n + 1 has the nth format."""
    codes = "".join(
        f"<numFmt numFmtId='{n}' formatCode='{f}'/>" for n, f in enumerate(formats, 200)
    )
    styles = "".join(f'<xf numFmtId="{200 + n}"/>' for n in range(len(formats)))
    own = {"workbook": "sheet.main", "styles": "styles", "sharedStrings": "sharedStrings"}
    types = "".join(
        f'<Override PartName="/xl/{name}.xml" ContentType="{TYPE}.{kind}+xml"/>'
        for name, kind in own.items()
    )
    parts = {
        "[Content_Types].xml": f"<Types>{types}</Types>",
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{LINK}">{settings}<sheets>'
        f'<sheet name="{title}" sheetId="1" r:id="1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        f'<Relationship Id="1" Type="{LINK}/worksheet" Target="s.xml"/></Relationships>',
        "xl/styles.xml": f"<s><numFmts>{codes}</numFmts><fonts><font/></fonts>"
        "<fills><fill><patternFill/></fill></fills><borders><border/></borders>"
        f"<cellXfs><xf/>{styles}</cellXfs></s>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{''.join(f'<si>{t}</si>' for t in texts)}</sst>",
        "xl/s.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData>{after}</worksheet>",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return content.getvalue()


def check_read_or_refused(path, content, suffixes=(".csv",), **options):
    """A file is refused in our own words, or else every cell of it reaches the output."""
    path.write_bytes(content)
    try:
        with open_table(path, TableOptions(**options)) as table:
            _check_table(table, suffixes)
    except InputError:
        return


def _check_table(table, suffixes):
    rows = list(table.rows())
    assert len(rows) == table.row_count
    assert all(len(row.cells) == len(table.columns) for row in rows)
    written = {suffix: io.BytesIO() for suffix in (".jsonl", *suffixes)}
    for suffix, stream in written.items():
        added = [AddedColumn("samesense_new", int)]
        Output(stream, suffix).write(table, added, ((row, [1]) for row in rows))
    for row, line in zip(rows, written[".jsonl"].getvalue().split(b"\n")[:-1], strict=True):
        *cells, new = json.loads(line, parse_int=str, parse_float=str).values()
        assert new == "1"
        if table.format in ("delimited", "lines"):
            assert list(map(spelled, cells)) == list(map(spelled, row.cells))
    with suppress(InputError):
        text_column(table, None, "--column")
    gold_column(table, text_columns(table))


def sheet_from_bytes(data):
    """A well-formed workbook. Each line is a row, and each word a cell's type, style and value."""
    text = re.sub("[\x00-\x09\x0b-\x1f\ufffe\uffff<>&']", "", data.decode(errors="replace"))
    own_format, *lines = text.split("\n")
    kinds = ["n", "n", "s", "str", "b", "e", "d", "inlineStr"]

    def cell(word):
        kind, style = kinds[ord(word[0]) % 8], ord(word[0]) // 8 % 6
        return f'<c t="{kind}" s="{style}"><v>{word[1:]}</v><is><t>{word[1:]}</t></is></c>'

    rows = "".join(f"<row>{''.join(map(cell, line.split()))}</row>" for line in lines)
    return workbook(rows, ["000", "yyyy-mm-dd", "[h]:mm", own_format], ["<t>A shared text</t>"])
