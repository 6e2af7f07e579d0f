"""Cutting a text into sentences, each short enough for a model to read at once."""

import re
from collections.abc import Iterator

import sentencex

from samesense.text.language import language_of
from samesense.text.normalise import is_blank

MAX_SENTENCE_CHARACTERS = 500

# The library sees this much at once, since its time grows with the square of the unclosed quotes.
_WINDOW_CHARACTERS = 10 * MAX_SENTENCE_CHARACTERS
# Strongest first. A stop is among them since the library leaves a quotation whole, however long.
_PAUSES = (". ", "。", "? ", "! ", "\n", "; ", "；", ": ", ", ", "，", "、", "، ", " ")
# The library would cut "ASP.NET" and "readme.TXT" in two.
_INSIDE_WORD = re.compile(r"(?<=\w\.)\w")
# Half of a surrogate pair has no UTF-8, which the library needs.
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


def sentence_spans(text: str, longest: int = MAX_SENTENCE_CHARACTERS) -> list[tuple[int, int]]:
    """The (start, end) of each sentence. Every visible character lies in exactly one."""
    ends = [*_sentence_ends(text), len(text)]
    return [
        span
        for start, end in zip([0, *ends], ends, strict=False)
        for span in _bounded(text, start, end, longest)
    ]


def _sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence but the last ends."""
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW_CHARACTERS].translate(_SURROGATES)
        found = sentencex.get_sentence_boundaries("en", window)[:-1]
        # Each language has its own abbreviations, and German puts a stop in "3. März".
        if found and (language := language_of(window[:MAX_SENTENCE_CHARACTERS])) != "en":
            found = sentencex.get_sentence_boundaries(language, window)[:-1]
        ends = [start + each["end_index"] for each in found]
        yield from (end for end in ends if not _INSIDE_WORD.match(text, end))
        if start + len(window) == len(text):
            return
        # The window's last sentence may go on past it, so the next window starts with it.
        start = ends[-1] if ends and ends[-1] > start else start + len(window)


def _bounded(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Trim a sentence, and break one that runs on at the strongest pause that is near."""
    while start < end:
        cut = end if end - start <= longest else _pause(text, start, longest)
        piece = text[start:cut]
        if not is_blank(piece):
            yield cut - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut


def _pause(text: str, start: int, longest: int) -> int:
    earliest, latest = start + longest // 4, start + longest
    for mark in _PAUSES:
        if (found := text.rfind(mark, earliest, latest)) >= 0:
            return found + len(mark)
    return latest
