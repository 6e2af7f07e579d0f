"""Removing differences that no reader would see, before any model reads a text."""

import re
import unicodedata

# Controls, soft hyphens, zero-width and direction marks, and the byte-order mark.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_HEAP = re.compile(r"([^\w\s\0-\x7f]{200})")
_COMPOSED_AT_ONCE = 2000
# Only ligatures and full-width forms are folded: all of NFKC would turn 10² into 102.
_FOLDED = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))
} | str.maketrans("‘’‚ʼ“”„‐‑−", "''''\"\"\"---")


def normalise(text: str) -> str:
    """The text with single spaces, plain quotes, composed accents and nothing invisible."""
    text = _visible(text)
    if not text.isascii():
        text = _composed(_SURROGATE.sub("\ufffd", text).translate(_FOLDED))
    return " ".join(text.split())


def _composed(text: str) -> str:
    # Python takes quadratic time to order a heap of accents, so a long one is done in pieces.
    pieces = _HEAP.split(text) if len(text) > _COMPOSED_AT_ONCE else [text]
    return "".join([unicodedata.normalize("NFC", piece) for piece in pieces])


def is_blank(text: str) -> bool:
    return not _visible(text).strip()


def _visible(text: str) -> str:
    # Nothing invisible is printable, and that test is the quicker.
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def source_spans(text: str) -> list[tuple[int, int]]:
    """For each character of `normalise(text)`, the (start, end) in `text` that it came from."""
    spans: list[tuple[int, int]] = []
    for word in re.finditer(r"\S+", text):
        pieces = _word_spans(word.group(), word.start())
        if spans and pieces:
            spans.append((spans[-1][1], pieces[0][0]))
        spans += pieces
    return spans


def _word_spans(word: str, offset: int) -> list[tuple[int, int]]:
    if normalise(word) == word:
        return [(index, index + 1) for index in range(offset, offset + len(word))]
    clusters: list[tuple[int, int]] = []
    for index, character in enumerate(word):
        if not normalise(character):
            continue
        if clusters and _joins(word[clusters[-1][0] : index], character):
            clusters[-1] = (clusters[-1][0], index + 1)
        else:
            clusters.append((index, index + 1))
    return [(offset + s, offset + e) for s, e in clusters for _ in normalise(word[s:e])]


def _joins(cluster: str, character: str) -> bool:
    apart = normalise(cluster) + normalise(character)
    return unicodedata.combining(character) > 0 or normalise(cluster + character) != apart


def sentence_key(text: str) -> str:
    """What two copies of a sentence share, whatever their case, spacing and punctuation."""
    return "".join(re.findall(r"[^\W_]+", normalise(text).casefold()))
