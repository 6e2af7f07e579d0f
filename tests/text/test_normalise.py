import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesense.text.normalise import is_blank, normalise, sentence_key, source_spans

AWKWARD = st.text(st.sampled_from("ae .\t\n\xa0\u200b\u0301\u0323ﬁＡ’\u1100\u1161\x1c\x85👍"))


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("\ufeff reset\xa0my\r\nPIN\t", "reset my PIN"),
        ("cafe\u0301 ﬁle “don’t”", 'café file "don\'t"'),
        ("10² ½ −3", "10² ½ -3"),
    ],
)
def test_only_unseen_differences_are_removed(text, clean):
    assert normalise(text) == clean


@given(AWKWARD | st.text())
def test_every_clean_character_maps_back_in_order(text):
    clean, spans = normalise(text), source_spans(text)
    assert len(spans) == len(clean)
    assert spans == sorted(spans)
    assert is_blank(text) == (not clean)
    for character, (start, end) in zip(clean, spans, strict=True):
        assert character == " " or character in normalise(text[start:end])


def test_keys_ignore_case_and_punctuation():
    assert sentence_key("It 's 5 , Sam .") == sentence_key("it's 5, SAM!") != sentence_key("it's 6")
