import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tables.properties import check_read_or_refused, sheet_from_bytes, workbook

PIECES = [*'a1"{}[]:,;|\t\r\n \ufeff\x1aé', '{"a": 1}', "sep=;\n", "id,text\n", "It is late now."]
NUMBERS = ["7", "-1", "0.5", "45000", "1e20", "1e400", "nan", "2024-03-01", "_xD83D_", "PT1H", ""]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "table"


@pytest.mark.parametrize("lines", [False, None])
@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
@example(b",\n")
def test_any_text_is_read_whole_or_refused(path, lines, content):
    check_read_or_refused(path, content, lines=lines)


@given(st.lists(st.tuples(st.sampled_from(range(48, 96)), st.sampled_from(NUMBERS)), max_size=4))
def test_any_cell_of_a_sheet_is_read_or_refused(path, cells):
    row = " ".join(chr(kind) + value for kind, value in cells)
    check_read_or_refused(path, sheet_from_bytes(f"0-0\n{row}".encode()), [".xlsx", ".parquet"])


@given(st.integers(4, 1000), st.integers(0, 255))
def test_a_workbook_with_a_wrong_byte_is_read_or_refused(path, place, value):
    content = bytearray(workbook("<row><c><v>1</v></c></row>"))
    content[-(place % len(content))] = value
    check_read_or_refused(path, bytes(content))
