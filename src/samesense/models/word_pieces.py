"""Cutting text into WordPiece tokens, by a saved model's tokenizer, which may be a stranger's."""

import json
from dataclasses import dataclass

from tokenizers import Tokenizer, processors

#: Marks a piece that continues a word.
CONTINUES = "##"

# Only these parts of a tokenizer.json are read. Others can pad without limit, cut a text short,
# run a regular expression, or make "[SEP]" in a text more than five characters.
_PARTS = {"normalizer": "BertNormalizer", "pre_tokenizer": "BertPreTokenizer", "model": "WordPiece"}


@dataclass(frozen=True, slots=True)
class Tokens:
    """A text's tokens between [CLS] and [SEP], and the stretch of the text that each came from."""

    ids: list[int]
    offsets: list[tuple[int, int]]

    def __len__(self) -> int:
        return len(self.ids)


class BertTokenizer:
    """Takes one text per call: a batch would start the library's threads, which a fork loses."""

    def __init__(self, tokenizer_json: bytes) -> None:
        described = json.loads(tokenizer_json)
        for part, kind in _PARTS.items():
            if not described[part] or described[part]["type"] != kind:
                raise ValueError(f"its tokenizer's {part} isn't BERT's")
        ids: dict[str, int] = described["model"]["vocab"]
        if not all(0 <= each < len(ids) for each in ids.values()):
            raise ValueError("its tokenizer has an id outside its vocabulary")
        self.unknown = ids[described["model"]["unk_token"]]
        self._tokenizer = Tokenizer.from_str(json.dumps({part: described[part] for part in _PARTS}))
        self._tokenizer.post_processor = processors.BertProcessing(
            ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
        )

    def encode(self, text: str) -> Tokens:
        encoding = self._tokenizer.encode(text)
        return Tokens(encoding.ids, encoding.offsets)
