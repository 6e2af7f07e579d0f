"""The words and the link targets that differ between two counterparts, whatever they mean."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar
from unicodedata import category
from urllib.parse import unquote

from rapidfuzz.distance import LCSseq

from samesense.io.documents import Document
from samesense.io.documents.document import Hyperlink
from samesense.results import DETAIL, Difference, Span, difference
from samesense.text.normalise import normalise
from samesense.text.passages import Passage
from samesense.text.scripts import UNSPACED

Stretch = tuple[int, int]
_Placed = TypeVar("_Placed", Stretch, Hyperlink)

# A word is marked whole, with its accents and any line break that was mended inside it. In a
# script without spaces, each character is a token.
_ACCENTS = "".join(c for c in map(chr, range(0x300, 0x2000)) if category(c).startswith("M"))
_LETTERS = rf"(?:(?!{UNSPACED.pattern})[\w{_ACCENTS}\xad\u200b])+"
_TOKEN = re.compile(rf"[$€£¥]?{_LETTERS}(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTERS})*|\S[{_ACCENTS}]*")
#: For where only the spaces differ, and yet it matters: "rm /tmp", "rm / tmp".
BETWEEN_SPACES = re.compile(r"\S+")
# More changes than this are listed as one, since the sentence has been rewritten.
_MOST_LISTED = 4


def compared_words(
    a: Passage, b: Passage, token: re.Pattern[str] = _TOKEN
) -> Iterator[tuple[bool, list[Stretch], list[Stretch]]]:
    """Alternate runs of tokens: whether they are equal, and where they stand on each side."""
    tokens = [
        [m for m in token.finditer(each.source, each.start, each.end) if normalise(m.group())]
        for each in (a, b)
    ]
    steps = LCSseq.opcodes(*([normalise(m.group()) for m in side] for side in tokens))
    for is_equal, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        old = tokens[0][run[0].src_start : run[-1].src_end]
        new = tokens[1][run[0].dest_start : run[-1].dest_end]
        yield is_equal, [m.span() for m in old], [m.span() for m in new]


def changed_words(
    passages: Sequence[Passage],
    documents: Sequence[Document],
    named: Sequence[Difference],
    token: re.Pattern[str] = _TOKEN,
) -> list[Difference]:
    """A detail for each change that isn't in one of the `named` differences already."""
    marked = [s for each in named for s in each.a], [s for each in named for s in each.b]
    changes = [
        [_spans(documents[side].text, tokens[side], marked[side]) for side in (0, 1)]
        for is_equal, *tokens in compared_words(passages[0], passages[1], token)
        if not is_equal
    ]
    changes = [change for change in changes if any(change)]
    if len(changes) > _MOST_LISTED:
        changes = [[[span for change in changes for span in change[side]] for side in (0, 1)]]
    return [difference(DETAIL, *change) for change in changes]


def _spans(text: str, tokens: Sequence[Stretch], marked: Sequence[Span]) -> list[Span]:
    def is_marked(token: Stretch) -> bool:
        return any(span.start <= token[0] and token[1] <= span.end for span in marked)

    runs = (list(run) for taken, run in groupby(tokens, is_marked) if not taken)
    return [span_of(text, run[0][0], run[-1][1]) for run in runs]


def changes_code(passages: Sequence[Passage], documents: Sequence[Document]) -> bool:
    """Code has no other spellings. Words that are newly set as code haven't changed."""
    old, new = (
        [
            document.text[max(start, passage.start) : min(end, passage.end)]
            for start, end in _overlapping(document.code, passage)
        ]
        for document, passage in zip(documents, passages, strict=True)
    )
    a, b = (each.source[each.start : each.end] for each in passages)
    return any(code not in b for code in old) and any(code not in a for code in new)


def span_of(text: str, start: int, end: int) -> Span:
    return Span(start, end, text[start:end])


def changed_links(passages: Sequence[Passage], documents: Sequence[Document]) -> list[Difference]:
    """Between formats, only where both link to the web: each has its own way to other places."""
    is_one_format = documents[0].format == documents[1].format
    sides = [
        [
            link
            for link in _overlapping(document.links, passage)
            if is_one_format or link.target.startswith(("http:", "https:"))
        ]
        for document, passage in zip(documents, passages, strict=True)
    ]
    # A PDF has a link once for each line that it is on.
    targets = [[key for key, _ in groupby(side, _address)] for side in sides]
    if targets[0] == targets[1] or not (is_one_format or all(sides)):
        return []
    kept = set(targets[0]) & set(targets[1]) if set(targets[0]) != set(targets[1]) else set()
    changed = [[link for link in side if _address(link) not in kept] for side in sides]
    old, new = (", ".join(link.target for link in side) or "none" for side in changed)
    a, b = (
        tuple(span_of(d.text, max(k.start, p.start), min(k.end, p.end)) for k in side)
        for d, p, side in zip(documents, passages, changed, strict=True)
    )
    return [Difference(DETAIL, a, b, f"link: {old} vs {new}")]


def _overlapping(stretches: Sequence[_Placed], passage: Passage) -> Sequence[_Placed]:
    first = bisect_left(stretches, passage.start + 1, key=lambda each: each[1])
    last = bisect_left(stretches, passage.end, key=lambda each: each[0])
    return stretches[first:last]


def _address(link: Hyperlink) -> str:
    """Without what programs change when they save one."""
    return unquote(link.target).rstrip("/")
