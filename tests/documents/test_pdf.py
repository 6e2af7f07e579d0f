import zlib

import pytest

import samesense
from samesense.io.documents import Limits, document_of
from samesense.io.source import open_source

PICTURE = b"q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def pdf(*pages, trailer=b""):
    """Each page is its drawing. PDFium needs no table of offsets."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(pages)))
    parts = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
    ]
    for data in map(zlib.compress, pages):
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources%s/Contents %d 0 R>>"
        parts.append(page % (font, len(parts) + 2))
        parts.append(
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(data), data)
        )
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(parts, 1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def lines(*texts, x=72, y=700, size=10):
    return b"".join(
        b"BT /F %d Tf %d %d Td (%s) Tj ET\n" % (size, x, y - 12 * n, text.encode("cp1252"))
        for n, text in enumerate(texts)
    )


@pytest.fixture
def read(tmp_path):
    def read_pages(*pages, **options):
        (tmp_path / "document.pdf").write_bytes(pdf(*pages, **options))
        return samesense.read_document(tmp_path / "document.pdf")

    return read_pages


def texts(document):
    return [block.text for block in document.blocks]


def test_a_paragraph_runs_on_across_pages_without_their_heads_or_its_hyphens(read):
    bodies = [
        lines("The tenant makes each pay-", "ment under the usual long-"),
        lines("term plan, and tells the", "agent of any damage to the"),
        lines("flat."),
    ]
    document = read(
        *(
            lines("Lease of flat 4", y=760) + body + lines(f"Page {n} of 3", y=40)
            for n, body in enumerate(bodies, 1)
        )
    )
    assert texts(document) == [
        "The tenant makes each payment under the usual long-term plan, "
        "and tells the agent of any damage to the flat."
    ]
    assert document.place(document.text.index("agent")) == "page 2"


def test_a_line_may_end_inside_an_address(read):
    document = read(lines("The terms are at example.com/", "terms and apply to every", "day."))
    found = samesense.diff("The terms are at example.com/terms and apply to every day.", document)
    assert [each.status for each in found.segments] == ["same"]


def test_the_first_lines_of_pages_are_not_taken_for_running_heads(read):
    pages = [lines(f"The fee is ${n}.", "", "Pay it today.", y=750) for n in (10, 20, 30)]
    assert read(*pages).text.count("The fee is") == 3
    assert "The fee is" in read(pages[0]).text


def test_two_columns_are_read_one_after_the_other(read):
    left = lines("Members may borrow six", "books at a time, which")
    right = lines("they must bring back in", "three weeks.", x=330)
    assert texts(read(left + right)) == [
        "Members may borrow six books at a time, which they must bring back in three weeks."
    ]


def row(y, *cells):
    return b"".join(lines(cell, x=72 + 150 * n, y=y) for n, cell in enumerate(cells) if cell)


def test_a_table_keeps_its_columns_and_drops_its_repeated_header(read):
    header = "Plan", "Phone", "Email"
    first = lines("The plans are these.") + row(640, *header) + row(620, "Gold", "Yes", "Yes")
    document = read(first, row(640, *header) + row(620, "Basic", "", "Yes"))
    assert [(b.text, *b.cell[1:3]) for b in document.blocks[-2:]] == [
        ("Basic", 2, 0),
        ("Yes", 2, 2),
    ]
    moved = read(first, row(640, *header) + row(620, "Basic", "Yes", ""))
    (change,) = [each for each in samesense.diff(document, moved).segments if each.differences]
    assert change.differences[0].message == 'column: "Email" in A, "Phone" in B'


def test_bullets_that_are_drawn_as_shapes_make_items(read):
    dots = b"62 702 3 3 re f 62 690 3 3 re f\n"
    document = read(dots + lines("apples and", "pears"))
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("item", "• apples and"),
        ("item", "• pears"),
    ]


def test_a_page_that_is_a_picture_rules_out_same(read):
    document = read(lines("Pay now."), PICTURE)
    with pytest.warns(samesense.SamesenseWarning, match=r"only pictures \(2\)"):
        assert samesense.diff("Pay now.", document).verdict == "unknown"


@pytest.mark.parametrize("page", [PICTURE, PICTURE + lines("Scanned by Acme"), b""])
def test_a_scan_is_refused(read, page):
    with pytest.raises(samesense.InputError, match=r"document\.pdf has no text.*OCR"):
        read(page)


def test_an_encrypted_file_is_refused(read):
    keys = b"/O(%s)/U(%s)" % (b"o" * 32, b"u" * 32)
    lock = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4%s>>" % keys
    with pytest.raises(samesense.InputError, match=r"document\.pdf is encrypted"):
        read(lines("Secret."), trailer=lock)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(markup_bytes=2_000), "unpacked"),
        (Limits(pages=1), "pages"),
        (Limits(9), "characters"),
    ],
)
def test_limits_hold_for_what_is_packed(tmp_path, limits, message):
    (path := tmp_path / "big.pdf").write_bytes(pdf(lines("Pay now."), lines("Go.") + b" " * 10_000))
    with open_source(path, None) as source, pytest.raises(samesense.InputError, match=message):
        document_of(source, limits)
