"""Cutting a text into sentences, each short enough for a model to read at once."""

import re
from collections.abc import Iterator

from samesense.text.normalise import is_blank

MAX_SENTENCE_CHARACTERS = 500

_BOUNDARY = re.compile(
    r"""(?P<stop>(?<![.!?…])[.!?…]++["'”’)\]]*+)(?=\s++["'“‘(\[]*+(?P<next>\S))"""
    r"|[。！？]++"
    r"|\n[^\S\n]*+(?=\n|[-*•]\s|\d{1,3}[.)]\s)"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|mt|jr|sr|gen|gov|sen|rep|lt|col|sgt|capt|rev|vs|cf|approx|dept"
    r"|inc|ltd|corp|co|e\.g|i\.e)|(?-i:\b[A-Z])|\b[a-z]\.[a-z]|(?:^|\n)\s*\d{1,3})\Z",
    re.IGNORECASE,
)
_ABBREVIATION_BEFORE_NUMBER = re.compile(
    r"\b(?:nos?|fig|eq|vol|art|sec|ch|pp?|ref|ext|v|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\Z",
    re.IGNORECASE,
)
_SENTENCE_OPENER = re.compile(r"\s+(?:The|An?|It|He|She|They|We|I|You|This|That|Please)\s")
_TITLE = re.compile(r"\b(?:mrs?|ms|dr|prof|vs|e\.g|i\.e)\Z", re.IGNORECASE)
_LONGEST_ABBREVIATION = 8


def sentence_spans(text: str, longest: int = MAX_SENTENCE_CHARACTERS) -> list[tuple[int, int]]:
    """The (start, end) of each sentence. Every visible character lies in exactly one."""
    ends = [match.end() for match in _BOUNDARY.finditer(text) if _ends_sentence(text, match)]
    return [
        span
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True)
        for span in _bounded(text, start, end, longest)
    ]


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    if boundary["stop"] is None:
        return True
    if boundary["stop"] != ".":
        return not boundary["next"].islower()
    before = (text, max(0, boundary.start() - _LONGEST_ABBREVIATION), boundary.start())
    if _ABBREVIATION.search(*before):
        # "at 3 p.m. The shop" ends a sentence; "Dr. A Jones" and "1. The shop" don't.
        lettered = text[boundary.start() - 1].isalpha() and not _TITLE.search(*before)
        return lettered and _SENTENCE_OPENER.match(text, boundary.end()) is not None
    return not (boundary["next"].isdigit() and _ABBREVIATION_BEFORE_NUMBER.search(*before))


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
    for mark in ("\n", "; ", ": ", ", ", " "):
        if (found := text.rfind(mark, earliest, latest)) >= 0:
            return found + len(mark)
    return latest
