"""Splitting a text into words, and a word into rows of the vector table."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

from tokenizers.models import WordPiece

#: Runs of letters, numbers, and single marks. Runs are bounded, so that a cache of them is too.
WORD = re.compile(r"[^\W\d_]{1,32}(?:'[^\W\d_]{1,3}\b)?|\d(?:[.,]?\d){0,31}|\S")
#: The table ends with this many arbitrary vectors, for what no piece tells apart.
HASHED_ROWS = 256

# What the library gives for a word that the pieces can't spell. No word has a space.
_UNSPELLABLE = " "
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")
_NEGATIONS = frozenset(
    "not no never cannot without nor neither none nothing nobody nowhere".split()
)


def plain_form(word: str) -> str:
    """Without case, accents or thousands separators."""
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word.casefold())
        word = "".join(each for each in letters if not unicodedata.combining(each)) or word
    return _THOUSANDS.sub("", word) if "," in word else word.lower()


def marks(form: str) -> tuple[bool, bool]:
    """Whether a word in its plain form is a negation, and whether it is a number."""
    return form in _NEGATIONS or form.endswith("n't"), form[0].isdigit()


class Vocabulary:
    def __init__(self, pieces: Sequence[str]) -> None:
        self._rows = {piece: row for row, piece in enumerate(pieces)}
        self._first_hashed = len(pieces)

    def rows(self, form: str) -> list[int]:
        """The rows whose sum is the vector of a word in its plain form."""
        if form in self._rows:
            return [self._rows[form]]
        rows = [piece.id for piece in self._pieces.tokenize(form) if piece.value != _UNSPELLABLE]
        # By their pieces alone, 1203 would equal 1302, and all unknown symbols each other.
        if not rows or form[0].isdigit():
            rows += [self._first_hashed + byte for byte in _digest(form)]
        return rows

    @cached_property
    def _pieces(self) -> WordPiece:
        """Made on first use, since many texts have only whole words."""
        return WordPiece({**self._rows, _UNSPELLABLE: self._first_hashed}, unk_token=_UNSPELLABLE)


def _digest(form: str) -> bytes:
    return hashlib.blake2s(form.encode(errors="replace"), digest_size=2).digest()
