"""Cutting a document into sentences, through hard wrapping, headings, lists and tables.

Layout isn't meaning: a rewrapped paragraph or a renumbered list must compare as unchanged. So the
sentences are read from a copy of the document, of the same length, with its layout blanked out.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from samesense.text.normalise import is_blank
from samesense.text.passages import Passage
from samesense.text.sentences import sentence_spans

# Less than a model reads at once, so that a sentence which grew past it can still be set against
# both of its pieces.
_LONGEST, _SHORTEST_PIECE = 400, 60
_WRAP_WIDTHS = range(30, 161)
# Wrapping by hand, or in a proportional font, leaves lines a little short.
_FULL = 0.85
# `normalise` drops it.
_NOTHING = "\u200b"

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*+(\r\r?\n|[\s\S]|\Z)")
_RULE = re.compile(r"[-=_*~+#|:`>\s─═]*")
_PREFIX = re.compile(
    r"(?P<indent>[\s\ufeff]*+(?:>(?:\s++|(?=>)))*+)"
    r"(?:(?P<heading>#{1,6}\s++)?"
    r"(?:(?P<bullet>[-*+•◦▪‣·–]|\(?(?:[a-z]|[ivx]{2,4})\)|[a-z]\.)\s++"
    r"|(?P<number>\(?\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+(?=\s++[A-Z][a-z]))\s++)?)"
)
_COLUMNS = re.compile(r"\t|\||\w {3,}\S.*\S {3,}\S")
_STOP = re.compile(r"""[.!?…。！？]["'”’)\]]*$""")
_PROSE = re.compile(r"""[.!?…]["'”’)\]]*+(?:\s|$)""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PAUSES = {";": 3, ":": 2, ",": 1}


@dataclass
class _Line:
    start: int
    #: Where any indent ends, and where the words begin after any marker.
    marker: int
    body: int
    end: int
    #: The shape of a list item's marker, such as "1." for "12.".
    style: str
    #: A heading or a table's row, which no other line continues.
    stands_alone: bool


def words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def sentences_in(text: str, known_words: Set[str]) -> Iterator[Passage]:
    """Each sentence, with its list marker, if it has one, inside its offsets but not its text."""
    blanked = list(text)
    blocks = [block for lines in _paragraphs(text) for block in _blocks(text, lines)]
    for block in blocks:
        for line in block:
            blanked[line.start : line.body] = " " * (line.body - line.start)
        for line, following in pairwise(block):
            start, filler = _line_break(text, line, following, known_words)
            blanked[start : following.body] = filler * (following.body - start)
    source = "".join(blanked)
    for block in blocks:
        for number, (start, end) in enumerate(_sentences(source, block[0].body, block[-1].end)):
            yield Passage(source, start if number else block[0].marker, end)


def _paragraphs(text: str) -> Iterator[list[_Line]]:
    found = [
        (line, _PREFIX.match(text, line.start(), line.start(1))) for line in _LINE.finditer(text)
    ]
    numbers = {_label(prefix["number"]) for _, prefix in found if prefix and prefix["number"]}
    lines: list[_Line] = []
    for line, prefix in found:
        written = text[line.start() : line.start(1)].rstrip()
        if prefix is None or _RULE.fullmatch(written) or is_blank(written):
            if lines:
                yield lines
            lines = []
            continue
        lines.append(_line(text, prefix, line.start() + len(written), numbers))
    if lines:
        yield lines


def _line(text: str, prefix: re.Match[str], end: int, numbers: Set[tuple[int, ...]]) -> _Line:
    marker, body = min(prefix.end("indent"), end - 1), prefix.end()
    style = prefix["bullet"] or prefix["number"] or ""
    if prefix["number"] and not _is_counted(_label(prefix["number"]), numbers):
        style, body = "", prefix.start("number")
    if is_blank(text[body:end]):
        style, body = "", marker
    stands_alone = bool(prefix["heading"] or _COLUMNS.search(text, body, end))
    style = re.sub(r"\d+", "1", re.sub("[a-z]", "a", style))
    return _Line(prefix.start(), marker, body, end, style, stands_alone)


def _label(number: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", number)))


def _is_counted(label: tuple[int, ...], labels: Set[tuple[int, ...]]) -> bool:
    """Whether a line's opening number numbers a list, or is a value that wrapping put there."""
    *parent, last = label
    relatives = {(*parent, last - 1), (*parent, last + 1), *([tuple(parent)] if last == 1 else [])}
    return label == (1,) or not relatives.isdisjoint(labels)


def _blocks(text: str, lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """Group a paragraph's lines: a sentence may run on within a group, but not into the next.

    It takes two of three signs: the paragraph is prose, the line is full, and its words run on.
    """
    width = max(line.end - line.start for line in lines)
    breaks = list(pairwise(lines))
    full = [_is_full(text, *pair, width) for pair in breaks]
    runs_on = [text[b.body].islower() or text[a.end - 1] in ",-\xad" for a, b in breaks]
    is_prose = any(map(all, zip(full, runs_on, strict=True))) or any(
        _PROSE.search(text, line.body, line.end) for line in lines
    )
    styles = Counter(line.style for line in lines)
    block = [lines[0]]
    for (line, following), *signs in zip(breaks, full, runs_on, strict=True):
        mid_sentence = is_prose and signs[0] and text[line.end - 1] not in ".:!?"
        if following.style and styles[following.style] == 1 and mid_sentence:
            # Wrapping has put a dash, or the "(b)" of a running list, at the start of the line.
            following.style, following.body = "", following.marker
        apart = following.style or line.stands_alone or following.stands_alone
        if apart or is_prose + sum(signs) < 2:
            yield block
            block = []
        block.append(following)
    yield block


def _is_full(text: str, line: _Line, following: _Line, width: int) -> bool:
    next_word = text[following.marker : following.end].split(maxsplit=1)[0]
    return width in _WRAP_WIDTHS and line.end - line.start + 1 + len(next_word) > _FULL * width


def _line_break(text: str, line: _Line, following: _Line, known: Set[str]) -> tuple[int, str]:
    """Where the break between two lines of one block starts, and what to fill it with."""
    last = text[line.body : line.end].rsplit(maxsplit=1)[-1]
    if len(last) < 2 or last[-1] not in "-\xad" or not last[-2].isalnum():
        return line.end, " "
    before, after = _WORD.findall(last), _WORD.match(text, following.body)
    if before and after:
        head, tail = before[-1].lower(), after.group().lower()
        if tail in ("and", "or", "to") and f"{head}-{tail}" not in known:
            return line.end, " "
        if head + tail in known and f"{head}-{tail}" not in known:
            return line.end - 1, _NOTHING
    return line.end, _NOTHING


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
