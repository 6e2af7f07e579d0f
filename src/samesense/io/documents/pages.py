"""Finding the blocks of printed pages, which have only words and their places.

Lengths are in ems, the size of the type. Where a guess is wrong, the words still keep their order.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise

from samesense.io.documents.document import Cell
from samesense.io.documents.outline import (
    BULLET,
    ENDS_CLAUSE,
    HYPHENS,
    LABEL,
    Draft,
    Extras,
    Piece,
    hyphen_at_break,
    raised,
    words_in,
)
from samesense.text.scripts import UNSPACED

# Gaps: within a word, as for a space, and wider than justifying usually makes one.
_TOUCHING, _NARROWEST_SPACE, _GUTTER = 0.1, 0.15, 1.2
_WIDEST_SPACE = 4
_SAME_LINE, _RAISED = 0.6, 0.15
# Lines further apart than this many times the usual are in different paragraphs.
_LOOSE = 1.15
_USUAL_LEADING, _WIDEST_LEADING = 1.2, 2.5
# Type that is this many times the body's size is a heading's.
_LARGER = 1.1
_MOST_HEADING_LINES = 3
# Shares of a page's height: where running heads may stand, and where nothing else does.
_MARGIN, _OUTER_MARGIN = 0.15, 0.07
_MOST_HEAD_LINES = 3

_LABEL = re.compile(LABEL)
_LONE_LABEL = re.compile(rf"{BULLET}|o|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})[.)]")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\s*)?(\d{1,4}|[ivx]{1,5})(?:\s*(?:/|of)\s*\d+)?\W*")


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    #: It grows down the page.
    baseline: float
    size: float
    is_bold: bool
    is_spaced: bool
    #: Whether it was put in its place, as after a tab or in a cell, rather than after a space.
    is_placed: bool
    #: How far it is from the top or the bottom, as a share of the page's height.
    edge: float
    target: str
    is_raised: bool = False
    #: The footnote that it is the mark of.
    note: "list[Line] | None" = None


@dataclass(eq=False)
class Line:
    """Words side by side, up to a gap such as that between two cells."""

    words: list[Word]
    page: int

    def __post_init__(self) -> None:
        main = Counter((word.size, word.baseline) for word in self.words if not word.is_raised)
        self.size, self.baseline = main.most_common(1)[0][0]
        self.left, self.right = self.words[0].left, self.words[-1].right
        self.is_bold = all(word.is_bold for word in self.words if word.text[-1].isalpha())
        self.is_bold &= any(word.is_bold for word in self.words)
        self.text = "".join(" " * word.is_spaced + word.text for word in self.words).strip()


#: Lines one below the other, and such stacks side by side.
_Stack = list[Line]
_Row = list[_Stack]


def lines_of(words: Iterable[Word], page: int) -> list[Line]:
    lines: list[list[Word]] = []
    for word in words:
        if lines and _joins(lines[-1], word):
            last = lines[-1][-1]
            base = next(each for each in reversed(lines[-1]) if not each.is_raised)
            word.is_raised = _is_raised(word, base)
            last.is_raised |= len(lines[-1]) == 1 and _is_raised(last, word)
            word.is_spaced |= word.left - last.right > _TOUCHING * word.size
            lines[-1].append(word)
        else:
            word.is_spaced = True
            lines.append([word])
    return [Line(each, page) for each in lines]


def _joins(line: Sequence[Word], word: Word) -> bool:
    last = line[-1]
    size = max(last.size, word.size)
    if abs(word.baseline - last.baseline) > _SAME_LINE * size or word.right < last.left:
        return False
    is_label = _LONE_LABEL.fullmatch(last.text) or _LABEL.match(f"{last.text} {word.text} ")
    if len(line) == 1 and (is_label or (last.size < word.size and len(last.text) < 4)):
        return True
    if word.is_placed:
        return word.left - last.right < _NARROWEST_SPACE * size
    # Justifying widens all of a line's spaces alike, so the first tells of the others.
    space = last.left - line[-2].right if len(line) > 2 else 0
    if word.text[0].islower() and word.left - last.right < _WIDEST_SPACE * size:
        return True
    return word.left - last.right < max(_GUTTER * size, _LOOSE * space)


def _is_raised(word: Word, base: Word) -> bool:
    return word.size < base.size and base.baseline - word.baseline > _RAISED * base.size


def drafts_of(pages: Sequence[Sequence[Line]], extras: Extras) -> list[Draft]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body_size = sizes.most_common(1)[0][0]
    heads = _running_heads(pages, body_size, extras)
    kept = [_without_notes([n for n in page if n not in heads], body_size) for page in pages]
    lines = [line for page in kept for line in page]
    known = words_in(" ".join(line.text for line in lines))
    return _Layout(lines, body_size, _leading(lines), known).drafts()


def _running_heads(pages: Sequence[Sequence[Line]], body_size: float, extras: Extras) -> set[Line]:
    """Lines that stand apart in the margin, and are on most pages but for the page's number."""
    candidates = dict.fromkeys(line for page in pages for line in _outermost(page))
    holders: defaultdict[tuple[str, int], list[Line]] = defaultdict(list)
    for line in candidates:
        for pattern in _patterns(line):
            holders[pattern, round(line.baseline / line.size)].append(line)
    heads = {
        line: pattern
        for (pattern, _), lines in holders.items()
        # The first page may have none, and left pages may differ from right ones.
        if len({line.page for line in lines}) >= max(2, (len(pages) - 1) // 2)
        for line in lines
        if line.size <= _LARGER * body_size or pattern == line.text
    }
    for line in candidates:
        number = _PAGE_NUMBER.fullmatch(line.text)
        if number and (number[1] == str(line.page) or not number[1].isdigit()):
            heads[line] = "#"
        elif len(pages) == 1 and _is_far_out(line, pages[0], body_size):
            heads[line] = line.text
    worded = (text for line, text in heads.items() if not _PAGE_NUMBER.fullmatch(line.text))
    extras.running_heads += (re.sub(r"#-?\d+#(?:\s*(?:/|of)\s*\d+)?", "#", text) for text in worded)
    return set(heads)


def _is_far_out(line: Line, page: Sequence[Line], body_size: float) -> bool:
    """A single page has nothing to repeat, so its heads are known only by their place."""
    body = [each for each in page if each.words[0].edge >= _OUTER_MARGIN]
    if not body or line in body or line.size > body_size:
        return False
    gap = min(abs(each.baseline - line.baseline) for each in body)
    return line.size < body_size or gap > _WIDEST_LEADING * line.size


def _outermost(page: Sequence[Line]) -> Iterator[Line]:
    """At the top and at the bottom, the few lines that a gap parts from the rest."""
    for step in (1, -1):
        inwards = sorted(page, key=lambda line: step * line.baseline)
        depth = 1
        for count, (line, inner) in enumerate(pairwise([*inwards, None]), 1):
            if not line or line.words[0].edge > _MARGIN or depth > _MOST_HEAD_LINES:
                break
            gap = abs(inner.baseline - line.baseline) / line.size if inner else _WIDEST_LEADING
            depth += gap > _SAME_LINE
            if gap > _LOOSE**3 * _USUAL_LEADING:
                yield from inwards[:count]


def _patterns(line: Line) -> Iterator[str]:
    """Its text, and that with each number that may count pages as an offset from the page."""
    yield line.text
    for number in re.finditer(r"\d{1,4}", line.text):
        before, after = line.text[: number.start()], line.text[number.end() :]
        if not after.strip(" -–—|") or not before.strip() or "page" in before.lower():
            yield f"{before}#{int(number.group()) - line.page}#{after}"


def _without_notes(page: list[Line], body_size: float) -> list[Line]:
    """Footnotes are small lines at the foot, and each opens with a mark that is raised above."""
    marks = {word.text: word for line in page for word in line.words[1:] if word.is_raised}
    small = [line for line in page if line.size < body_size or line.words[0].is_raised]
    notes: set[Line] = set()
    note: list[Line] | None = None
    for line in small:
        mark = marks.get(line.words[0].text.rstrip("."))
        if mark and mark.baseline < line.baseline and len(line.words) > 1 and not mark.note:
            note = mark.note = [Line(line.words[1:], line.page)]
        elif note and 0 <= line.baseline - note[-1].baseline < _WIDEST_LEADING * line.size:
            note.append(line)
        else:
            continue
        notes.add(line)
    return [line for line in page if line not in notes]


def _leading(lines: Sequence[Line]) -> float:
    """The usual step from a line to the next of the same sentence."""
    steps = Counter(
        round(step, 1)
        for line, below in pairwise(lines)
        if below.text[0].isalpha()
        and not below.text[0].isupper()
        and not ENDS_CLAUSE.search(line.text)
        if 1 <= (step := (below.baseline - line.baseline) / line.size) < _WIDEST_LEADING
    )
    return steps.most_common(1)[0][0] if steps else _USUAL_LEADING


@dataclass
class _Layout:
    lines: Sequence[Line]
    body_size: float
    leading: float
    known: Set[str]
    _drafts: list[Draft] = field(default_factory=list)
    _indents: set[float] = field(default_factory=set)

    def drafts(self) -> list[Draft]:
        larger = {line.size for line in self.lines if line.size >= _LARGER * self.body_size}
        self._heading_sizes = sorted(larger, reverse=True)
        self._pages = {n: [*lines] for n, lines in groupby(self.lines, lambda line: line.page)}
        rows = self._rows()
        in_table = [False] * len(rows)
        for index, (row, below) in enumerate(pairwise(rows)):
            if _share_columns(row, below):
                in_table[index] = in_table[index + 1] = True
        tables = 0
        for is_table, group in groupby(zip(rows, in_table, strict=True), lambda each: each[1]):
            if is_table:
                self._add_table([row for row, _ in group], tables)
                tables += 1
            else:
                self._add_prose([line for row, _ in group for stack in row for line in stack])
        return self._drafts

    def _rows(self) -> list[_Row]:
        rows: list[_Row] = []
        for line in self.lines:
            row = rows[-1] if rows and rows[-1][-1][-1].page == line.page else []
            last = row[-1][-1] if row else None
            if last and line.left > last.right and line.baseline < last.baseline + last.size / 2:
                # The line before the table may have been taken for the first cell's.
                wide = [i for i, each in enumerate(row[-1]) if each.right > line.left]
                if wide and len(row) == 1:
                    rows[-1:] = [[row[0][: wide[-1] + 1]], [row[0][wide[-1] + 1 :]]]
                rows[-1].append([line])
            elif last and self._is_next_line(last, line) and _stays_in_cell(row, line):
                row[-1].append(line)
            else:
                rows.append([[line]])
        return rows

    def _is_next_line(self, line: Line, below: Line) -> bool:
        step = (below.baseline - line.baseline) / line.size
        return (
            0 < step < _LOOSE * self.leading and below.left < line.right and line.left < below.right
        )

    def _add_table(self, rows: list[_Row], number: int) -> None:
        texts = [[line.text for stack in row for line in stack] for row in rows]
        # Its header is printed again on each page.
        rows = [
            row
            for index, row in enumerate(rows)
            if not (index and texts[index] == texts[0] and _page(row) > _page(rows[index - 1]))
        ]
        width = max(map(len, rows))
        full = (row for row in rows if len(row) == width)
        columns = [_extent([*chain(*stacks)]) for stacks in zip(*full, strict=True)]
        for index, row in enumerate(rows):
            column = -1
            for stack in row:
                left, right = _extent(stack)
                overlaps = [min(right, last) - max(left, first) for first, last in columns]
                column = max(column + 1, overlaps.index(max(overlaps)))
                self._add(Draft("cell", cell=Cell(number, index, column)), stack)

    def _add_prose(self, lines: Sequence[Line]) -> None:
        paragraphs = [[lines[0]]]
        for line in lines[1:]:
            if self._goes_on(paragraphs[-1], line):
                paragraphs[-1].append(line)
            else:
                paragraphs.append([line])
        for paragraph in paragraphs:
            first, draft = paragraph[0], Draft()
            stands_out = first.size in self._heading_sizes or first.is_bold
            is_short = len(paragraph) <= _MOST_HEADING_LINES and paragraph[-1].text[-1] not in ".,;"
            if stands_out and is_short:
                level = sum(size > first.size for size in self._heading_sizes) + 1
                draft = Draft("heading", level=min(level, 9))
            elif _is_labelled(first):
                # Numbers may be set flush right, so those of one list start a little apart.
                near = (each for each in self._indents if abs(each - first.left) < first.size)
                self._indents.add(indent := next(near, first.left))
                draft.level = round(indent / first.size)
            if _is_labelled(first) and not re.search(r"[ -np-~]", first.words[0].text):
                first.words[0].text = "•"
            self._add(draft, paragraph)

    def _goes_on(self, paragraph: Sequence[Line], line: Line) -> bool:
        first, last = paragraph[0], paragraph[-1]
        if line.page == last.page and abs(line.baseline - last.baseline) < line.size / 2:
            return True
        has_ended = bool(ENDS_CLAUSE.search(last.text))
        runs_on = line.text[0].islower() and not has_ended
        if abs(line.size - last.size) > 1 / 2 or (line.is_bold != last.is_bold and not runs_on):
            return False
        is_full = self._is_full(last, line)
        if _is_labelled(line):
            hangs_out = _is_labelled(first) and line.left < last.left - line.size / 2
            is_tabbed = line.words[1].left - line.words[0].right > line.size / 2
            if has_ended or hangs_out or not is_full or (is_tabbed and _is_labelled(first)):
                return False
        if line.page != last.page or line.baseline < last.baseline:
            return not has_ended and (is_full or runs_on)
        is_heading = line.size in self._heading_sizes
        return self._is_next_line(last, line) and (is_full or runs_on or is_heading)

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the next word wouldn't have fitted before the edge of the column."""
        page = self._pages[line.page]
        beside = [n.left for n in page if n.left > line.right and _is_level(n, line)]
        edge = max(
            n.right
            for n in page
            if n is line or (n.left < line.right and all(n.right < left for left in beside))
        )
        word = following.words[0]
        return line.right + word.right - word.left + 2 * line.size > edge

    def _add(self, draft: Draft, lines: Sequence[Line]) -> None:
        self._drafts.append(draft)
        for line in lines:
            for word in line.words:
                if word.note:
                    self._add(Draft("note"), word.note)
                    continue
                text = " " * word.is_spaced + (raised(word.text) if word.is_raised else word.text)
                before = draft.pieces[-1] if draft.pieces and word is line.words[0] else None
                if before and before.text[-1] in HYPHENS and before.text[-2:-1].isalnum():
                    joint = hyphen_at_break(before.text[:-1], word.text, self.known)
                    draft.pieces[-1] = before._replace(text=before.text[:-1] + joint)
                    text = word.text
                elif before and UNSPACED.match(word.text) and not before.text[-1].isascii():
                    text = word.text
                elif before:
                    text = f"\n{text}"
                draft.pieces.append(Piece(text, line.page, word.target))


def _is_labelled(line: Line) -> bool:
    if len(line.words) < 2:
        return False
    first, second = line.words[:2]
    return bool(_LABEL.match(line.text)) or (
        first.text == "o" and second.left - first.right > line.size / 2
    )


def _is_level(line: Line, other: Line) -> bool:
    return abs(line.baseline - other.baseline) < _WIDEST_LEADING * line.size


def _stays_in_cell(row: _Row, line: Line) -> bool:
    return len(row) == 1 or line.left > _extent(row[-2])[1]


def _extent(stack: _Stack) -> tuple[float, float]:
    return min(line.left for line in stack), max(line.right for line in stack)


def _page(row: _Row) -> int:
    return row[0][0].page


def _share_columns(row: _Row, below: _Row) -> bool:
    """Whether they are two rows of one table, rather than a page's two columns."""
    if min(len(row), len(below)) < 2:
        return False
    return all(
        # Cells of one row stand side by side, where a column's end is far below the next's start.
        stack[0].baseline - beside[-1].baseline < _WIDEST_LEADING * stack[0].size
        and (len(each) > 2 or max(len(stack), len(beside)) < 4 * _MOST_HEADING_LINES)
        for each in (row, below)
        for stack, beside in pairwise(each)
    )
