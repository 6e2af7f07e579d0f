"""A diff as a Word document: B with its changes accepted, and A with them rejected."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count, groupby
from typing import IO, Any, NamedTuple

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt

from samesense.cli.terminal import printable
from samesense.io.documents import Block, Document
from samesense.io.documents.document import Cell
from samesense.jobs.diff.marks import Stretch, compared_words
from samesense.jobs.diff.result import Diff, Segment
from samesense.results import Span
from samesense.text.passages import Passage

_AUTHOR = "samesense"
_KEPT, _DELETED, _INSERTED = "", "w:del", "w:ins"
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
# Word's own limits, on columns and on a list's levels.
_WIDEST_TABLE, _DEEPEST = 63, 9
_INDENT_POINTS = 18

#: A document, 0 or 1, and the index of one of its blocks.
_Home = tuple[int, int]


class _Run(NamedTuple):
    change: str
    text: str
    #: The index of the segment that it is from.
    segment: int


@dataclass
class _Paragraph:
    side: int
    block: Block
    runs: list[_Run] = field(default_factory=list)

    @property
    def change(self) -> str:
        """Of the paragraph as a whole."""
        changes = {run.change for run in self.runs}
        return changes.pop() if len(changes) == 1 else _KEPT


def write_redline(diff: Diff, a: Document, b: Document, stream: IO[bytes]) -> None:
    layout = _Layout(diff, (a, b))
    _Writer(diff, layout).document.save(stream)


def _shown(document: Document) -> str:
    """Its prose, with the numbers and signs that open its blocks."""
    shown = list(document.prose)
    for block in document.blocks:
        start = block.text.find(block.label)
        is_sign = block.text[start + len(block.label) :].lstrip(" $€£¥")[:1].isdigit()
        if block.label and start >= 0 and (block.is_numbered or is_sign):
            shown[block.start + start : block.start + start + len(block.label)] = block.label
    return "".join(shown)


class _Layout:
    """B's blocks in order, with A's words where they were deleted."""

    def __init__(self, diff: Diff, documents: Sequence[Document]) -> None:
        self.documents, self._shown = documents, [_shown(each) for each in documents]
        self.paragraphs: dict[_Home, _Paragraph] = {}
        kept = [(s.a, s.b) for s in diff.segments if s.a and s.b and not s.moved]
        #: Where each of A's blocks that keeps a sentence has gone.
        self.heirs = {documents[0].index_at(a.start): self._home(1, b.start) for a, b in kept}
        steps = list(_in_reading_order(diff.segments))
        # Deleted words mustn't cut a paragraph of B in two.
        upcoming: list[_Home | None] = [None]
        for _, _, span in reversed(steps):
            upcoming.append(self._home(1, span.start) if span else upcoming[-1])
        last = None
        for (number, a, b), following in zip(steps, reversed(upcoming), strict=False):
            if b:
                self._add_changes(number, a, b)
                last = self._home(1, b.end - 1)
            elif a:
                self._add_deleted(number, a, last if last == following else None, (last, following))

    def _home(self, side: int, offset: int) -> _Home:
        return side, self.documents[side].index_at(offset)

    def _passage(self, side: int, span: Span | None) -> Passage:
        return Passage(self._shown[side], *((span.start, span.end) if span else (0, 0)))

    def _add_changes(self, number: int, a: Span | None, b: Span) -> None:
        home = self._home(1, b.start)
        for is_equal, old, new in compared_words(self._passage(0, a), self._passage(1, b)):
            for token in [] if is_equal else old:
                self._add(home, number, token, None)
            for index, token in enumerate(new):
                home = self._home(1, token[0])
                self._add(home, number, old[index] if is_equal else None, token)

    def _add_deleted(
        self, number: int, a: Span, inside: _Home | None, around: Sequence[_Home | None]
    ) -> None:
        for _, old, _ in compared_words(self._passage(0, a), self._passage(1, None)):
            for token in old:
                own = self._home(0, token[0])
                heir = self.heirs.get(own[1])
                self._add(inside or (heir if heir and heir in around else own), number, token, None)

    def _add(self, home: _Home, number: int, *tokens: Stretch | None) -> None:
        """A token of A, of B or of both, after the space that it has in each."""
        side, index = home
        paragraph = self.paragraphs.setdefault(
            home, _Paragraph(side, self.documents[side].blocks[index])
        )
        spaced = [
            token is not None
            and shown[token[0] - 1 : token[0]].isspace()
            and any(run.change != absent for run in paragraph.runs)
            for token, shown, absent in zip(tokens, self._shown, (_INSERTED, _DELETED), strict=True)
        ]
        if any(spaced):
            paragraph.runs.append(_Run(_change(*spaced), " ", number))
        own = 1 if tokens[1] else 0
        text = self._shown[own][slice(*tokens[own] or ())].replace("\u200b", "")
        paragraph.runs.append(_Run(_change(*map(bool, tokens)), text, number))


def _change(in_a: bool, in_b: bool) -> str:
    return _KEPT if in_a and in_b else _DELETED if in_a else _INSERTED


def _in_reading_order(
    segments: Sequence[Segment],
) -> Iterator[tuple[int, Span | None, Span | None]]:
    """What has moved is deleted in one place and inserted in another."""
    steps: list[tuple[tuple[int, int], tuple[int, Span | None, Span | None]]] = []
    anchor = -1
    for number, each in sorted(enumerate(segments), key=lambda s: s[1].a.start if s[1].a else -1):
        stays = each.b is not None and not each.moved
        if each.b:
            steps.append(((each.b.start, -1), (number, each.a if stays else None, each.b)))
        if each.a and each.b and stays:
            anchor = each.b.start
        elif each.a:
            steps.append(((anchor, each.a.start), (number, each.a, None)))
    return (step for _, step in sorted(steps, key=lambda step: step[0]))


class _Writer:
    def __init__(self, diff: Diff, layout: _Layout) -> None:
        self.document, self._layout = docx.Document(), layout
        self.document.core_properties.author = _AUTHOR
        self.document.core_properties.comments = ""
        self._ids, self._now = count(1_000_000), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._styles = {style.name: style for style in self.document.styles}
        self._written: list[tuple[Any, _Run]] = []
        self._table: list[_Paragraph] = []
        notes: list[_Paragraph] = []
        for paragraph in layout.paragraphs.values():
            if paragraph.block.kind == "note" and self._table:
                notes.append(paragraph)
                continue
            if self._table and not self._is_in_table(paragraph):
                self._end_table(notes)
            if paragraph.block.cell:
                self._table.append(paragraph)
            else:
                self._add_paragraph(paragraph)
        self._end_table(notes)
        self._add_comments(diff)
        for run, (change, *_) in self._written:
            self._track(run.element, change)

    def _is_in_table(self, paragraph: _Paragraph) -> bool:
        cells = (each.block.cell for each in reversed(self._table) if each.side == paragraph.side)
        own, last = paragraph.block.cell, next(cells, None)
        return own is not None and (last is None or last.table == own.table)

    def _add_paragraph(self, paragraph: _Paragraph) -> None:
        block, written = paragraph.block, self.document.add_paragraph()
        if block.kind == "heading":
            written.style = self._styles[f"Heading {block.level}"]
        elif block.kind == "item":
            is_bullet = bool(block.label) and not block.is_numbered
            written.style = self._styles["List Bullet" if is_bullet else "Normal"]
            depth, outer = int(is_bullet), block
            while outer.parent is not None:
                outer = self._layout.documents[paragraph.side].blocks[outer.parent]
                depth += outer.kind == "item"
            written.paragraph_format.left_indent = Pt(_INDENT_POINTS * min(depth, _DEEPEST))
        elif block.kind != "paragraph":
            written.style = self._styles["Quote" if block.kind == "note" else "No Spacing"]
        element = self._fill(written, paragraph)
        if paragraph.change:
            element.get_or_add_pPr().append(mark := OxmlElement("w:rPr"))
            mark.append(self._revision(paragraph.change))

    def _end_table(self, notes: list[_Paragraph]) -> None:
        rows: list[dict[int, list[_Paragraph]]] = []
        last: dict[int, int] = {}
        reached = 0
        for paragraph in self._table:
            row, column = (paragraph.block.cell or Cell(0, 0, 0))[1:3]
            # A's cells join the row that is being filled, unless their whole row is gone.
            is_new = last.get(paragraph.side, row) != row or column < reached
            if is_new or not rows:
                rows.append({})
                last = {}
            last[paragraph.side], reached = row, column
            rows[-1].setdefault(column, []).append(paragraph)
        columns = sorted({column for row in rows for column in row})
        if rows:
            width = min(len(columns), _WIDEST_TABLE)
            table = self.document.add_table(0, width, self._styles["Table Grid"])
            for cells in rows:
                self._add_row(table.add_row().cells, cells, columns)
            self.document.add_paragraph()
        self._table = []
        while notes:
            self._add_paragraph(notes.pop(0))

    def _add_row(
        self, written: Sequence[Any], cells: dict[int, list[_Paragraph]], columns: Sequence[int]
    ) -> None:
        for column, paragraphs in cells.items():
            cell = written[min(columns.index(column), len(written) - 1)]
            for paragraph in paragraphs:
                element = self._fill(cell.paragraphs[0], paragraph)
        changes = {paragraph.change for each in cells.values() for paragraph in each}
        if len(changes) == 1 and (change := changes.pop()):
            element.getparent().getparent().get_or_add_trPr().append(self._revision(change))

    def _fill(self, written: Any, paragraph: _Paragraph) -> Any:
        """Returns the paragraph's XML."""
        directed = zip(paragraph.runs, _run_leftwards(paragraph.runs), strict=True)
        for key, group in groupby(
            directed, lambda each: (each[1], each[0].change, each[0].segment)
        ):
            runs = [each for each, _ in group]
            run = written.add_run(_writable("".join(each.text for each in runs)))
            if key[0]:
                run.font.rtl = True
            self._written.append((run, runs[0]))
        element = run.element.getparent()
        is_leftwards = _is_leftwards("".join(each.text for each in paragraph.runs))
        if is_leftwards and not element.xpath("w:pPr/w:bidi"):
            element.get_or_add_pPr().insert_element_before(OxmlElement("w:bidi"), "w:ind")
        return element

    def _add_comments(self, diff: Diff) -> None:
        runs: dict[int, list[Any]] = {}
        for run, (change, _, number) in self._written:
            if not (diff.segments[number].moved and change == _DELETED):
                runs.setdefault(number, []).append(run)
        for number, own in runs.items():
            if reason := _reason(diff.segments[number]):
                self.document.add_comment(own, reason, _AUTHOR, initials=None)

    def _track(self, run: Any, change: str) -> None:
        if change:
            run.addprevious(revision := self._revision(change))
            revision.append(run)
        for text in run.findall(qn("w:t")) if change == _DELETED else ():
            text.tag = qn("w:delText")

    def _revision(self, change: str) -> Any:
        values = {"id": str(next(self._ids)), "author": _AUTHOR, "date": self._now}
        return OxmlElement(change, {qn(f"w:{name}"): value for name, value in values.items()})


def _is_leftwards(text: str) -> bool | None:
    """Whether its first letter runs from right to left. None if it has no letter."""
    sorts = (sort for sort in map(unicodedata.bidirectional, text) if sort in ("L", "R", "AL"))
    return next((sort != "L" for sort in sorts), None)


def _run_leftwards(runs: Sequence[_Run]) -> Iterator[bool]:
    """Word must be told each run's direction. Between unlike ones, it is the paragraph's."""
    groups = [(way, len([*own])) for way, own in groupby(_is_leftwards(run.text) for run in runs)]
    main = next((way for way, _ in groups if way is not None), False)
    ways = [main, *(way for way, _ in groups), main]
    for (way, size), before, after in zip(groups, ways, ways[2:], strict=False):
        yield from [bool(before if before == after else main) if way is None else way] * size


def _reason(segment: Segment) -> str:
    if not (segment.differences or segment.moved):
        return ""
    moved = f", moved from {segment.a_place}" * segment.moved
    lines = [f"{segment.status.capitalize()}{moved}", *(d.message for d in segment.differences)]
    return "\n".join(map(_writable, lines))


def _writable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text))
