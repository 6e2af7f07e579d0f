"""Cutting text into WordPiece tokens, as uncased BERT does.

Training uses the `tokenizers` library, and a test holds this to its results. Scoring does without
it, since it brings a client for a model hub, and with that 46 MB, into the base install.
"""

import json
import re
import string
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

#: Marks a piece that continues a word.
CONTINUES = "##"

_LONGEST_WORD = 100
# What a tokenizer.json must say, for this code to read texts as its model was trained to.
_UNCASED_BERT: dict[str, dict[str, object]] = {
    "normalizer": {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": True,
        "strip_accents": None,
        "lowercase": True,
    },
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": CONTINUES,
        "max_input_chars_per_word": _LONGEST_WORD,
    },
}
_IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    "\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_WORD = re.compile("[^ ]+")


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's tokens between [CLS] and [SEP], and the stretch of the text that each came from."""

    ids: list[int]
    offsets: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.ids)


class BertTokenizer:
    """A text that holds "[SEP]" means those five characters."""

    def __init__(self, tokenizer_json: bytes) -> None:
        described = json.loads(tokenizer_json)
        for part, settings in _UNCASED_BERT.items():
            if not described[part] or any(described[part][k] != v for k, v in settings.items()):
                raise ValueError(f"its tokenizer's {part} isn't that of uncased BERT")
        self._ids: dict[str, int] = dict(described["model"]["vocab"])
        if not all(type(each) is int and 0 <= each < len(self._ids) for each in self._ids.values()):
            raise ValueError("its tokenizer has an id outside its vocabulary")
        self.unknown, self._first, self._last = (self._ids[n] for n in ("[UNK]", "[CLS]", "[SEP]"))

    def encode(self, text: str) -> Tokens:
        folded = [*map(_folded, text)]
        places = [place for place, each in enumerate(folded) for _ in each]
        ids, offsets = [self._first], [(0, 0)]
        for found in _WORD.finditer("".join(folded)):
            word, start = found[0], found.start()
            pieces = longest_first(word, self._ids) if len(word) <= _LONGEST_WORD else []
            for piece, length in pieces or [(self.unknown, len(word))]:
                ids.append(piece)
                offsets.append((places[start], places[start + length - 1] + 1))
                start += length
        return Tokens([*ids, self._last], [*offsets, (0, 0)])


def longest_first(word: str, ids: Mapping[str, int]) -> list[tuple[int, int]]:
    """The id and length of each piece of a word, or nothing if the pieces can't spell it."""
    pieces: list[tuple[int, int]] = []
    start, mark = 0, ""
    while start < len(word):
        for end in range(len(word), start, -1):
            if (piece := ids.get(mark + word[start:end])) is not None:
                break
        else:
            return []
        pieces.append((piece, end - start))
        start, mark = end, CONTINUES
    return pieces


@lru_cache(4096)
def _folded(character: str) -> str:
    """Without case or accents, and between spaces if it is a word by itself."""
    if character in "\t\n\r":
        return " "
    if character == "\ufffd" or unicodedata.category(character) in ("Cc", "Cf", "Co"):
        return ""
    if character.isspace():
        return " "
    parts = unicodedata.normalize("NFD", character)
    plain = "".join(each.lower() for each in parts if unicodedata.category(each) != "Mn")
    return "".join(f" {each} " if _stands_alone(each) else each for each in plain)


def _stands_alone(character: str) -> bool:
    is_mark = character in string.punctuation or unicodedata.category(character)[0] == "P"
    return is_mark or bool(_IDEOGRAPH.match(character))
