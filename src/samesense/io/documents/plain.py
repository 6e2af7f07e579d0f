"""Finding the blocks of plain text, through hard wrapping, headings, lists and tables.

Layout isn't meaning: a rewrapped paragraph or a renumbered list must compare as unchanged.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from samesense.io.documents.document import Block, Cell, Document, Kind
from samesense.io.documents.outline import (
    HYPHENS,
    LABEL,
    counted,
    hyphen_at_break,
    outlined,
    words_in,
)
from samesense.text.normalise import is_blank

_WRAP_WIDTHS = range(30, 161)
# Wrapping by hand, or in a proportional font, leaves lines a little short.
_FULL = 0.85
# `normalise` drops it.
_NOTHING = "\u200b"

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*+(\r\r?\n|[\s\S]|\Z)")
_RULE = re.compile(r"[-=_*~+#|:`>\s─═]*")
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})")
_PREFIX = re.compile(
    rf"(?P<indent>[\s\ufeff]*+(?:>(?:\s++|(?=>)))*+)(?P<heading>#{{1,6}}\s++)?(?:{LABEL})?"
)
_AMOUNT = re.compile(r"[$€£¥]?\.?\d")
_SPACED_COLUMNS = re.compile(r"\w {3,}\S.*\S {3,}\S")
_BETWEEN_CELLS = re.compile(r"\t|\|")
_GAP = re.compile(r" {2,}")
_PROSE = re.compile(r"""[.!?…]["'”’)\]]*+(?:\s|$)""")


@dataclass
class _Line:
    number: int
    start: int
    #: Where any indent ends, and where the words begin after any marker.
    marker: int
    body: int
    end: int
    label: str
    #: A heading's level, or 0.
    heading: int
    #: What parts its cells, if it is a table's row.
    divider: re.Pattern[str] | None = None

    @property
    def style(self) -> str:
        """The shape of its label, such as "1." for "12."."""
        return re.sub(r"\d+", "1", re.sub("[a-zA-Z]+", "a", self.label))


def read_plain(name: str, text: str) -> Document:
    prose, known = list(text), words_in(text)
    blocks: list[Block] = []
    table, row = -1, 0
    for paragraph in _paragraphs(text):
        for lines in _groups(text, paragraph):
            first, end = lines[0], lines[-1].end
            if first.divider:
                goes_on = blocks and blocks[-1].cell and first is not paragraph[0]
                table, row = (table, row + 1) if goes_on else (table + 1, 0)
                blocks += _cells(text, first, first.divider, table, row)
                continue
            for line in lines:
                prose[line.start : line.body] = " " * (line.body - line.start)
            for line, following in pairwise(lines):
                start, filler = _line_break(text, line, following, known)
                prose[start : following.body] = filler * (following.body - start)
            kind: Kind = "heading" if first.heading else "item" if first.label else "paragraph"
            level = first.heading or (first.marker - first.start) * bool(first.label)
            written = text[first.marker : end]
            blocks.append(
                Block(kind, first.marker, end, written, first.label, level, line=first.number)
            )
    starts = [0, *(each.end() for each in re.finditer(r"\r\r?\n|[\r\n]", text))]
    breaks = tuple((start, number) for number, start in enumerate(starts, 1))
    return Document(name, "text", text, outlined(blocks), "".join(prose), breaks)


def _paragraphs(text: str) -> Iterator[list[_Line]]:
    found = [
        (line, _PREFIX.match(text, line.start(), line.start(1))) for line in _LINE.finditer(text)
    ]
    numbers = counted(prefix["number"] for _, prefix in found if prefix and prefix["number"])
    lines: list[_Line] = []
    number = 1
    for line, prefix in found:
        written = text[line.start() : line.start(1)].rstrip()
        if prefix and not (_RULE.fullmatch(written) or is_blank(written)):
            lines.append(_line(text, prefix, number, line.start() + len(written), numbers))
        elif lines and not (written and lines[-1].divider):
            if len(lines) == 1 and _UNDERLINE.fullmatch(written):
                lines[0].heading = 1 if "=" in written else 2
            yield lines
            lines = []
        number += line[1][-1:] in ("\r", "\n")
    if lines:
        yield lines


def _line(text: str, prefix: re.Match[str], number: int, end: int, numbers: Set[str]) -> _Line:
    marker, body = min(prefix.end("indent"), end - 1), prefix.end()
    label = prefix["bullet"] or prefix["number"] or ""
    if prefix["number"] and label not in numbers:
        label, body = "", prefix.start("number")
    if is_blank(text[body:end]):
        label, body = "", marker
    if body == marker and ">" in prefix["indent"] and _AMOUNT.match(text, body):
        # It may quote, or say "more than".
        label, marker = ">", text.rindex(">", 0, marker)
    line = _Line(number, prefix.start(), marker, body, end, label, 0)
    line.heading = len((prefix["heading"] or "").strip())
    if not line.heading and _BETWEEN_CELLS.search(text, body, end):
        line.divider = _BETWEEN_CELLS
    elif not line.heading and _SPACED_COLUMNS.search(text, body, end):
        line.divider = _GAP
    return line


def _cells(
    text: str, line: _Line, divider: re.Pattern[str], table: int, row: int
) -> Iterator[Block]:
    # A row of tabs may open with an empty cell.
    start = line.start if text[line.start] == "\t" else line.marker + (text[line.marker] == "|")
    edges = [each.span() for each in divider.finditer(text, start, line.end)]
    spans = pairwise([(start, start), *edges, (line.end, line.end)])
    for column, ((_, first), (last, _)) in enumerate(spans):
        written = text[first:last]
        if not is_blank(written):
            first, last = last - len(written.lstrip()), first + len(written.rstrip())
            cell = Cell(table, row, column)
            yield Block("cell", first, last, text[first:last], cell=cell, line=line.number)


def _groups(text: str, lines: Sequence[_Line]) -> Iterator[list[_Line]]:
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
    group = [lines[0]]
    for (line, following), *signs in zip(breaks, full, runs_on, strict=True):
        mid_sentence = is_prose and signs[0] and text[line.end - 1] not in ".:!?"
        if following.label == ">" and ">" in text[line.start : line.body] and mid_sentence:
            following.label = ""
        elif following.label and styles[following.style] == 1 and mid_sentence:
            # Wrapping has put a dash, or the "(b)" of a running list, at the start of the line.
            following.label, following.body = "", following.marker
        stands_alone = any(each.heading or each.divider for each in (line, following))
        announces = not signs[0] and text[line.end - 1] == ":"
        if following.label or stands_alone or announces or is_prose + sum(signs) < 2:
            yield group
            group = []
        group.append(following)
    yield group


def _is_full(text: str, line: _Line, following: _Line, width: int) -> bool:
    next_word = text[following.marker : following.end].split(maxsplit=1)[0]
    return width in _WRAP_WIDTHS and line.end - line.start + 1 + len(next_word) > _FULL * width


def _line_break(text: str, line: _Line, following: _Line, known: Set[str]) -> tuple[int, str]:
    """Where the break between two lines of one block starts, and what to fill it with."""
    last = text[line.body : line.end].rsplit(maxsplit=1)[-1]
    if len(last) < 2 or last[-1] not in HYPHENS or not last[-2].isalnum():
        return line.end, " "
    joint = hyphen_at_break(last[:-1], text[following.body : following.end], known)
    return line.end - (not joint), " " if joint == "- " else _NOTHING
