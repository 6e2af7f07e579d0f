import itertools
from pathlib import Path

import pytest

import samesense

DOCUMENTS = Path(__file__).parents[1] / "fixtures" / "documents"


@pytest.fixture
def read(tmp_path):
    def read_text(text, ending=".html", encoding="utf-8"):
        (path := tmp_path / f"document{ending}").write_bytes(text.encode(encoding))
        return samesense.read_document(path)

    return read_text


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize("endings", list(itertools.combinations(["md", "html", "docx", "pdf"], 2)))
def test_one_text_is_the_same_in_any_two_formats(endings):
    """LibreOffice made the .docx from the HTML, and the PDF from that, with running heads."""
    found = samesense.diff(
        *(samesense.read_document(DOCUMENTS / f"agreement.{e}") for e in endings)
    )
    assert (found.verdict, found.warnings) == ("same", ())
    assert {(each.status, each.moved) for each in found.segments} == {("same", False)}


@pytest.mark.parametrize(
    ("ending", "place"),
    [
        ("md", "line 72, clause 6.1(b)"),
        ("docx", "clause 6.1(b)"),
        ("pdf", "page 2, clause 6.1(b)"),
    ],
)
def test_a_block_knows_where_it_stands(ending, place):
    document = samesense.read_document(DOCUMENTS / f"agreement.{ending}")
    (block,) = [each for each in document.blocks if "a danger" in each.text]
    assert (block.kind, block.label, document.place(block.start)) == ("item", "(b)", place)
    assert document.blocks[block.parent].label == "6.1"
    assert all(each.text == document.text[each.start : each.end] for each in document.blocks)


def test_only_what_a_browser_shows_is_read(read):
    document = read(
        "<title>T</title><style>p{margin:4px}</style><script>x=5</script><!-- note -->"
        "<p>Fish &amp; <b>chi</b>ps<p hidden>No<p style='DISPLAY: none'>No</p>"
        "<p>10<sup>2</sup> <del>free</del> seats<br>Call us</body></html><p>After the end"
    )
    assert texts(document) == ["Fish & chips", "10² seats", "Call us", "After the end"]
    assert [each.code for each in document.warnings] == ["struck_text"]


def test_lists_are_numbered_as_a_browser_numbers_them(read):
    document = read("<ol start=3><li>One<ol type=i><li>Sub<li value=4>Late</ol><li><p>Two</ol>")
    assert texts(document) == ["3. One", "i. Sub", "iv. Late", "4. Two"]
    assert [block.clause for block in document.blocks] == ["3", "3(i)", "3(iv)", "4"]


def test_merged_cells_leave_the_others_in_their_columns(read):
    document = read("<table><tr><td rowspan=2>A<td colspan=2>B<td>C<tr><td>D<td><p>E<p>F</table>")
    places = {block.text: block.cell[1:3] for block in document.blocks}
    assert places == {"A": (0, 0), "B": (0, 1), "C": (0, 3), "D": (1, 1), "E F": (1, 2)}


def test_a_sentence_has_its_own_line(read):
    document = read(
        "# Terms\r\n\r\n> One *line*.\r\n> Another.\r\n\r\n```\r\nx = 1\r\n```\r\n", ".md"
    )
    lines = [document.place(document.text.index(word)) for word in ("One", "Another", "x =")]
    assert lines == ["line 3", "line 4", "line 7"]
    page = read("<p>One\n<a\nhref=x>line</a>.\n<p>Another")
    assert page.place(page.text.index("Another")) == "line 4"


def test_markdown_loses_nothing_that_is_shown(read):
    text = (
        "---\ntitle: Terms\n---\n1.1 Pay.\n1.2 Leave.\n\n<div>Raw <b>HTML</b></div>\n\n- [x] Done\n"
    )
    assert texts(read(text, ".md")) == [
        "title: Terms",
        "1.1 Pay.",
        "1.2 Leave.",
        "Raw HTML",
        "[x] Done",
    ]


def test_a_page_may_declare_its_encoding(read):
    assert texts(read("<meta charset=windows-1250><p>Příliš", encoding="cp1250")) == ["Příliš"]
    with pytest.raises(samesense.InputError, match="--encoding"):
        read("<p>Příliš", encoding="cp1250")


@pytest.mark.parametrize(("opening", "ending"), [("<div>", ".html"), (">", ".md")])
def test_deep_nesting_is_refused_rather_than_cut(read, opening, ending):
    assert texts(read(opening * 100 + "Deep", ending)) == ["Deep"]
    with pytest.raises(samesense.InputError, match="nested too deeply"):
        read(opening * 3000 + "Deep", ending)
