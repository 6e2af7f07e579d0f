"""Scoring must cut texts as training did, so the `tokenizers` library is the oracle."""

import json
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from samesense.models.registry import ENTRIES
from samesense.models.word_pieces import BertTokenizer

DESCRIBED = (ENTRIES["default"].shipped / "tokenizer.json").read_bytes()
OURS, ORACLE = BertTokenizer(DESCRIBED), Tokenizer.from_buffer(DESCRIBED)
ORACLE.encode_special_tokens = True


def assert_agrees(text):
    ours, theirs = OURS.encode(text), ORACLE.encode(text)
    assert (ours.ids, ours.offsets) == (theirs.ids, theirs.offsets)


@given(st.text("aeinstuzAÉİΣß0129 \t\n.,'-$€é\u0301\u200b\x00\x85\xa0한字👍", max_size=40))
@example("Unaffordable re-shelving costs $1,450.50 (naïve café [SEP] isn't)")
@example("a" * 100 + " " + "a" * 101)
@example("")
def test_texts_are_cut_as_the_library_cuts_them(text):
    assert_agrees(text)


def test_so_is_each_character_of_a_settled_class():
    # The library's Unicode tables are older than Python's, and lack some later marks.
    old, new = unicodedata.ucd_3_2_0.category, unicodedata.category
    codes = [*range(0x3500), *range(0x3500, 0x30000, 61), *range(0xF900, 0x10000)]
    settled = [c for c in map(chr, codes) if old(c) == new(c) and new(c) not in ("Cn", "Cs")]
    for start in range(0, len(settled), 50):
        assert_agrees(" ".join(f"a{each}b" for each in settled[start : start + 50]))


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("normalizer", {"lowercase": False}),
        ("pre_tokenizer", {"type": "Whitespace"}),
        ("model", {"type": "WordLevel"}),
        ("model", {"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 7}}),
    ],
)
def test_a_tokenizer_that_would_be_misread_is_refused(part, change):
    described = json.loads(DESCRIBED)
    described[part] |= change
    with pytest.raises(ValueError, match="tokenizer"):
        BertTokenizer(json.dumps(described).encode())
