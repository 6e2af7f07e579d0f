"""Cutting a document's blocks into sentences."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

from samesense.io.documents import Document
from samesense.io.documents.outline import ROMAN
from samesense.text.normalise import is_blank
from samesense.text.passages import Passage
from samesense.text.sentences import sentence_spans

# Less than a model reads at once, so that a sentence which grew past it can still be set against
# both of its pieces.
_LONGEST, _SHORTEST_PIECE = 400, 60
_STOP = re.compile(r"""[.!?…。！？]["'”’)\]]*$""")
_PAUSES = {";": 3, ":": 2, ",": 1}
# A running list's marker opens an item. In "clauses (a) and (b)", neither does.
_MARKER = re.compile(r"(?<=\s)\(([a-z]|[ivx]{2,4}|[1-9])\)(?=\s+(?!and\s|or\s|to\s+\()[^\s,.;(])")
_REFERS = re.compile(r"(?i)(?:\d|clauses?|sections?|paragraphs?|items?|points?|one|two|three)\s*$")


def readings_of(a: Document, b: Document) -> tuple[str, str]:
    """The prose of each, without the numbers of running lists.

    A label that one document has and the other shows as mere words is made words in both.
    """
    readings = [list(document.prose) for document in (a, b)]
    for document, reading in zip((a, b), readings, strict=True):
        for block in document.blocks:
            for start, end in _running_markers(document.prose, block.start, block.end):
                reading[start:end] = " " * (end - start)
    words = ["".join(reading).split() for reading in readings]
    for side, document in enumerate((a, b)):
        for offset in _inside_words(document, words[1 - side]):
            readings[side][offset] = "\u200b"
        labels = {block.label for block in document.blocks}
        own, other = (
            {(word, *each[i + 1 : i + 3]) for i, word in enumerate(each) if word in labels}
            for each in (words[side], words[1 - side])
        )
        for block in document.blocks if other else ():
            after = document.prose[block.start : block.start + _LONGEST].split()[:2]
            opening, start = (block.label, *after), block.text.find(block.label)
            if opening in other and opening not in own and start >= 0:
                start += block.start
                readings[side][start : start + len(block.label)] = block.label
    return "".join(readings[0]), "".join(readings[1])


def _inside_words(document: Document, others: Sequence[str]) -> Iterator[int]:
    """The ends of lines that cut what the other document has in one piece, such as an address."""
    whole, apart = (set(others), set(pairwise(others))) if document.wraps else ((), ())
    for offset in document.wraps:
        before = document.text[max(0, offset - _LONGEST) : offset].rsplit(maxsplit=1)[-1]
        after = document.text[offset : offset + _LONGEST].split(maxsplit=1)[0]
        if before + after in whole and (before, after) not in apart:
            yield offset


def sentences_of(document: Document, source: str) -> Iterator[Passage]:
    """Each sentence, with its list marker, if it has one, inside its offsets but not its text."""
    for block in document.blocks:
        start = block.start
        for _, end in (spans := list(_sentences(source, block.start, block.end))):
            # A marker that was blanked goes with the words after it.
            start = end - len(document.text[start:end].lstrip())
            yield Passage(source, start, block.end if end == spans[-1][1] else end)
            start = end


def _running_markers(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The "(a)" and "(b)" of a list that is written as one sentence."""
    found = [
        each
        for each in _MARKER.finditer(prose, start, end)
        if not _REFERS.search(prose, max(start, each.start() - 12), each.start())
    ]
    for series in ("abcdefghijklmnopqrstuvwxyz", ROMAN[1:], "123456789"):
        run: list[re.Match[str]] = []
        for each in found:
            if len(run) > 1 and each[1] == series[0]:
                yield from (marker.span() for marker in run)
                run = []
            if len(run) < len(series) and each[1] == series[len(run)]:
                run.append(each)
        yield from (marker.span() for marker in run if len(run) > 1)


def _sentences(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    opened: int | None = None
    spans = sentence_spans(source[start:end])
    for first, last in spans:
        opened = first if opened is None else opened
        # `sentence_spans` cuts a run-on sentence by length, which one added word would upset.
        if last == spans[-1][1] or _STOP.search(source, start + max(first, last - 8), start + last):
            yield from _pieces(source, start + opened, start + last)
            opened = None


def _pieces(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut a run-on sentence at places that its words decide, so that two versions are cut alike."""
    if end - start <= _LONGEST:
        yield start, end
        return
    words = re.compile(rf"\S{{1,{_LONGEST // 4}}}").finditer(source, start, end)
    yield from _halved([word for word in words if not is_blank(word.group())])


def _halved(words: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
    total = sum(len(word.group()) + 1 for word in words)
    if total <= _LONGEST:
        yield words[0].start(), words[-1].end()
        return
    cuts, length = [], 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        length += len(word.group()) + 1
        if _SHORTEST_PIECE <= length <= total - _SHORTEST_PIECE:
            around = (word.group() + following.group()).encode(errors="replace")
            pause = _PAUSES.get(word.group()[-1], 0)
            cuts.append((pause, zlib.crc32(around), -abs(2 * length - total), index))
    cut = max(cuts)[-1]
    yield from _halved(words[:cut])
    yield from _halved(words[cut:])
