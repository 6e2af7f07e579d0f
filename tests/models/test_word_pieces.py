import json

import pytest

from samesense.models.registry import ENTRIES
from samesense.models.word_pieces import BertTokenizer

DESCRIBED = (ENTRIES["default"].shipped / "tokenizer.json").read_bytes()
TEXT = "Re-shelving 👍 nai\u0308ve [SEP] café"


def pieces(tokenizer_json):
    return [TEXT[start:end] for start, end in BertTokenizer(tokenizer_json).encode(TEXT).offsets]


def test_offsets_count_the_texts_own_characters_and_a_marker_is_only_text():
    words = ["Re", "-", "she", "lving", "👍", "nai\u0308ve", "[", "SEP", "]", "café"]
    assert pieces(DESCRIBED) == ["", *words, ""]


def test_a_file_cannot_make_a_text_be_cut_short():
    limit = {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0}
    assert pieces(json.dumps(json.loads(DESCRIBED) | {"truncation": limit})) == pieces(DESCRIBED)


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("normalizer", {"type": "Replace"}),
        ("pre_tokenizer", {"type": "Split"}),
        ("model", {"type": "WordLevel"}),
        ("model", {"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 7}}),
    ],
)
def test_a_tokenizer_of_another_kind_is_refused(part, change):
    described = json.loads(DESCRIBED)
    described[part] |= change
    with pytest.raises(ValueError, match="tokenizer"):
        BertTokenizer(json.dumps(described).encode())
