import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import samesense
from samesense import extras
from samesense.io.documents import Limits

NAMES = f'{nsdecls("w")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


@pytest.fixture
def read(tmp_path):
    def read_back(document):
        document.save(tmp_path / "document.docx")
        return samesense.read_document(tmp_path / "document.docx")

    return read_back


def of_xml(body):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMES}>{body}</w:body>"))
    return document


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def texts(document):
    return [block.text for block in document.blocks]


def test_tracked_changes_are_taken_as_accepted_and_it_says_so(read):
    document = read(
        of_xml(
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Pay in ')}</w:p>"
            f"<w:p><w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{run('60')}</w:ins>"
            f"<w:moveFrom>{run('now')}</w:moveFrom>{run(' days.')}{run('x', '<w:vanish/>')}</w:p>"
        )
    )
    assert texts(document) == ["Pay in 60 days."]
    with pytest.warns(samesense.SamesenseWarning, match="taken as accepted"):
        assert samesense.diff("Pay in 60 days.", document).verdict == "same"


def test_a_text_box_is_read_once_and_a_content_control_is_read(read):
    box = f"<w:txbxContent><w:p>{run('In the box')}</w:p></w:txbxContent>"
    drawn = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    paragraph = (
        f"<w:p>{run('Beside')}<w:r><mc:AlternateContent>{drawn}</mc:AlternateContent></w:r></w:p>"
    )
    document = read(of_xml(f"<w:sdt><w:sdtContent>{paragraph}</w:sdtContent></w:sdt>"))
    assert texts(document) == ["Beside", "In the box"]


def test_automatic_numbers_are_counted(read):
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    items = [(90, 0), (90, 1), (90, 2), (90, 2), (90, 1), (90, 2), (90, 0), (90, 1), (91, 0)]
    document = of_xml(
        "".join(
            f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'
            f"</w:pPr>{run('Pay.')}</w:p>"
            for number, depth in items
        )
    )
    pattern = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate(levels)
    )
    uses = '<w:abstractNumId w:val="90"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    document.part.numbering_part.element.extend(
        parse_xml(
            f'<w:numbering {NAMES}><w:abstractNum w:abstractNumId="90">{pattern}</w:abstractNum>'
            f'<w:num w:numId="90">{uses}</w:num><w:num w:numId="91">{uses}{restart}</w:num>'
            "</w:numbering>"
        )
    )
    clauses = [block.clause for block in read(document).blocks]
    assert clauses == ["1", "1.1", "1.1(a)", "1.1(b)", "1.2", "1.2(a)", "2", "2.1", "7"]


def test_styles_give_headings_and_lists(read):
    document = docx.Document()
    for style in ("Title", "Heading 2", "List Bullet", "List Bullet 2", "List Number"):
        document.add_paragraph("Words", style)
    assert [(block.kind, block.label, block.parent) for block in read(document).blocks] == [
        ("heading", "", None),
        ("heading", "", 0),
        ("item", "•", 1),
        ("item", "•", 2),
        ("item", "1.", 2),
    ]


def test_a_merged_cell_is_read_once(read):
    document = docx.Document()
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Tall"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Wide"
    table.cell(1, 2).text = "Last"
    assert [(block.text, *block.cell[1:]) for block in read(document).blocks] == [
        ("Tall", 0, 0, 2, 1),
        ("Wide", 0, 1, 1, 2),
        ("Last", 1, 2, 1, 1),
    ]


def test_a_changed_header_is_no_change_but_is_told(read):
    documents = []
    for version in "12":
        document = docx.Document()
        document.add_paragraph("Pay now.")
        document.sections[0].header.paragraphs[0].text = f"Draft {version}"
        documents.append(read(document))
    with pytest.warns(samesense.SamesenseWarning, match='"Draft 1" vs "Draft 2"'):
        assert samesense.diff(*documents).verdict == "same"


def zipped(name, data):
    with zipfile.ZipFile(
        packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        file.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        (lambda: zipped("content.xml", b"<a/>"), "isn't a Word document"),
        (lambda: zipped("word/document.xml", b"<a/>")[:50], "damaged"),
        (lambda: b"Only words.", "isn't a Word document"),
        (lambda: b"", "isn't a Word document"),
        (lambda: zipped("word/document.xml", bytes(Limits().markup_bytes + 1)), "unpacked"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, make, message):
    (tmp_path / "bad.docx").write_bytes(make())
    with pytest.raises(samesense.InputError, match=f"bad.docx .*{message}"):
        samesense.read_document(tmp_path / "bad.docx")


def test_the_extra_is_asked_for(read, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(samesense.MissingExtraError, match=r"samesense\[documents\]"):
        read(docx.Document())
