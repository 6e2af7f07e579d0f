import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.text.sentences import MAX_SENTENCE_CHARACTERS, sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid $3.50 on Jan. 5.", "Was it enough?", "No."],
        ["The U.S. Senate met at 3 p.m.", "It rose at once."],
        ['She said "stop."', "He didn't.", "nor did I."],
        ["J. K. Smith cites fig. 2, e.g. the map."],
        ["A line that is\nwrapped by hand."],
        ["hi there.", "my order is late.", "can you help?", "thanks"],
        ["Café 👍 runs on ASP.NET today.", "See readme.TXT at www.example.com/a?b=1 now."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_headings_and_list_items_stand_alone():
    text = "Steps\r\n\r\n1. Open the lid\r\n2. Add water\r\n\r\n- stir\r\n- wait"
    found = [text[start:end] for start, end in sentence_spans(text)]
    assert found == ["Steps", "1. Open the lid", "2. Add water", "- stir", "- wait"]


def test_a_long_text_is_cut_as_its_parts_are():
    sentences = [f"Dr. Lee saw patient {n} on Jan. 5." for n in range(1000)]
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_long_quotation_is_cut_between_its_sentences():
    text = '"' + "It rained, so we left. " * 60 + 'It stopped."'
    assert all(text[end - 1] == "." for _, end in sentence_spans(text)[:-1])


@given(st.text([*'aB1 .?\n,"-(“é👍。\ud800'], max_size=30), st.integers(1, 400))
def test_nothing_is_lost_and_no_piece_is_too_long(piece, repeats):
    text = piece * repeats
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= MAX_SENTENCE_CHARACTERS for piece in pieces)
