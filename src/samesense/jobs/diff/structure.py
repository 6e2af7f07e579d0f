"""What a sentence says by its place: its heading, its row and column, its turn in a list.

Places are compared through the links, never by their words or by how a format marks them up. So a
renamed heading is one change, and a heading that a PDF doesn't reveal is none.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from samesense.compare.pairing.links import Links, Runs
from samesense.io.documents import Block, Document
from samesense.text.passages import Passage

# Such a sentence means what the one before it makes it mean.
_LEANS_BACK = re.compile(
    r"(?i)(?:this|these|that|those|such|its?|they|their|he|she|otherwise|then|instead|if so|if not"
    r"|in (?:that|this|such))\b"
)
_REFERENCE = re.compile(
    r"(?i)(\b(?:clause|section|article|paragraph|step|chapter)s? |§ ?)(\d+(?:\.\d+)*)\b"
    r"(?!\.\d|\S* of (?!this|these))"
)
_LONGEST_QUOTED = 60


class Shift(NamedTuple):
    """A change of place that may change what a sentence says."""

    message: str
    #: Whether it has taken another's place, and so says what the other did.
    is_exchange: bool = False
    #: What it stood under in each document.
    headings: tuple[str, str] | None = None


class Outline:
    """One document's blocks, by the indexes of their sentences."""

    def __init__(self, document: Document, sentences: Sequence[Passage]) -> None:
        self.document, self.sentences = document, sentences
        self._indexes = [document.index_at(each.start) for each in sentences]
        self._grid = {block.cell[:3]: i for i, block in enumerate(document.blocks) if block.cell}

    def block(self, sentence: int) -> Block:
        return self.document.blocks[self._indexes[sentence]]

    def within(self, block: int) -> range:
        return range(bisect_left(self._indexes, block), bisect_left(self._indexes, block + 1))

    def opens_block(self, sentence: int) -> bool:
        return self.within(self._indexes[sentence]).start == sentence

    def above(self, sentence: int) -> list[int]:
        """The sentences that it is read in the light of, the nearest first."""
        block, found = self.block(sentence), []
        if sentence and not self.opens_block(sentence):
            before, text = (self.sentences[i].text for i in (sentence - 1, sentence))
            if _LEANS_BACK.match(text) or before.endswith(("?", ":")):
                found.append(sentence - 1)
            if block.kind in ("item", "cell"):
                found.append(self.within(self._indexes[sentence]).start)
        elif sentence and block.kind == self.block(sentence - 1).kind == "code":
            found.append(sentence - 1)
        while block.parent is not None:
            own, block = self.within(block.parent), self.document.blocks[block.parent]
            found += own[-1:] if block.text.endswith((":", "?")) else own[:1]
        return found

    def names_of(self, block: Block) -> tuple[str, str]:
        """What a cell's row and column are called, or "" for the cells that call them so."""
        if not block.cell:
            return "", ""
        table, row, column = block.cell[:3]
        # A row's serial number is no name for it.
        first = int(self._text_at(table, row, 0).rstrip(".") in (str(row), str(row + 1)))
        name = self._text_at(table, row, first) if column > first else ""
        return name, self._text_at(table, 0, column) if row else ""

    def _text_at(self, *place: int) -> str:
        index = self._grid.get(place)  # type: ignore[arg-type]
        return "" if index is None else " ".join(self.document.blocks[index].text.split())

    def named_cells(self, *, by_heading: bool) -> dict[Hashable, int]:
        """The sentence of each cell that its row's and its column's names single out."""
        found: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index in self._grid.values():
            block = self.document.blocks[index]
            parent = block.parent if by_heading else None
            heading = "" if parent is None else self.document.blocks[parent].text
            if all(names := self.names_of(block)):
                found[heading, *names] += self.within(index)
        return {names: own[0] for names, own in found.items() if len(own) == 1}


Outlines = Sequence[Outline]


def link_cells(links: Links, outlines: Outlines) -> list[Runs]:
    """Link the cells of one row and column, whatever they hold, and return those links."""
    found = []
    for by_heading in (True, False) if _have_like_tables(outlines) else ():
        a, b = (outline.named_cells(by_heading=by_heading) for outline in outlines)
        for names, index in a.items():
            if names in b and links.is_free(0, index) and links.is_free(1, b[names]):
                found.append(Runs.single(index, b[names]))
                links.add(found[-1])
    return found


def _have_like_tables(outlines: Outlines) -> bool:
    """A PDF's cells are guessed, so they can be trusted only against the same guesses."""
    return sum(outline.document.format == "pdf" for outline in outlines) != 1


class Structure:
    def __init__(self, links: Links, outlines: Outlines) -> None:
        self._links, self._outlines = links, outlines
        self._ordered = sorted(links, key=lambda runs: runs.a.start)
        # Readers say that an item has moved past a heading, not the heading past the item.
        parents = {block.parent for block in outlines[0].document.blocks}
        firm = {outlines[0].within(index).start for index in parents if index is not None}
        self.moved = set(self._ordered).difference(links.in_order(firm))
        self._is_one_format = outlines[0].document.format == outlines[1].document.format
        # Links that follow each other in both documents are in one stretch.
        self._stretch: dict[Runs, int] = {}
        ranks = {runs: n for n, runs in enumerate(sorted(links, key=lambda runs: runs.b.start))}
        for number, runs in enumerate(self._ordered):
            before = self._ordered[number - 1]
            follows = number and ranks[before] + 1 == ranks[runs]
            self._stretch[runs] = self._stretch[before] if follows else number
        self._renumbered = self._clause_numbers()

    def shifts(self) -> dict[Runs, Shift]:
        # The later are the more particular.
        kinds = self._stale, self._indented, self._reordered, self._rehomed, self._recelled
        return dict(each for kind in kinds for each in kind())

    def only_follows_numbers(self, runs: Runs) -> bool:
        """Whether all that changed is a reference, along with the number of its clause."""
        a, b = self._links.joined(runs)
        return _REFERENCE.sub(lambda m: m[1] + self._renumbered.get(m[2], m[2]), a) == b

    def _blocks(self, runs: Runs) -> tuple[Block, Block]:
        return self._outlines[0].block(runs.a.start), self._outlines[1].block(runs.b.start)

    def _numbered(self) -> Iterator[tuple[Runs, Block, Block]]:
        for runs in self._ordered:
            a, b = self._blocks(runs)
            opens = all(self._outlines[side].opens_block(runs[side].start) for side in (0, 1))
            if opens and a.is_numbered and b.is_numbered:
                yield runs, a, b

    def _clause_numbers(self) -> dict[str, str]:
        """What has become of each number that only one of A's clauses has."""
        uses = Counter(b.clause for b in self._outlines[0].document.blocks if b.is_numbered)
        return {a.clause: b.clause for _, a, b in self._numbered() if uses[a.clause] == 1}

    def _stale(self) -> Iterator[tuple[Runs, Shift]]:
        """References that stayed as they were, while their clause got another number."""
        for runs in self._ordered if self._is_one_format else ():
            a, b = ({m[2] for m in _REFERENCE.finditer(text)} for text in self._links.joined(runs))
            for old in sorted(a & b):
                if (new := self._renumbered.get(old, old)) not in (old, *b):
                    yield runs, Shift(f"reference: {old} in A is numbered {new} in B")

    def _indented(self) -> Iterator[tuple[Runs, Shift]]:
        """Lines of code whose indent has changed."""
        for runs in self._ordered if self._is_one_format else ():
            a, b = self._blocks(runs)
            if a.kind == b.kind == "code" and a.level != b.level:
                yield runs, Shift(f"indent: {a.level} in A, {b.level} in B")

    def _reordered(self) -> Iterator[tuple[Runs, Shift]]:
        """Numbered items that have another turn."""
        items = [each for each in self._numbered() if each[1].kind == each[2].kind == "item"]
        lists: defaultdict[Hashable, list[Runs]] = defaultdict(list)
        for runs, a, b in items:
            lists[a.parent, b.parent].append(runs)
        for old in lists.values():
            new = sorted(old, key=lambda runs: runs.b.start)
            taken = dict(zip(old, new, strict=True))
            for runs, other in taken.items():
                if runs != other and (runs in self.moved or taken[other] == runs):
                    a, b = self._blocks(runs)
                    yield runs, Shift(f"order: {a.clause} in A, {b.clause} in B")

    def _rehomed(self) -> Iterator[tuple[Runs, Shift]]:
        """Sentences that stand under another heading, lead-in or item."""
        found = {runs: homes for runs in self._ordered if (homes := self._homes(runs))}
        ways = {self._linked(homes) for homes in found.values()}
        for runs, homes in found.items():
            old, new = (
                "" if index is None else texts[index]
                for texts, index in zip(self._links.texts, homes, strict=True)
            )
            message = f"place: under {_quoted(old)} in A, {_quoted(new)} in B"
            way = self._linked(homes)
            is_exchange = all(way) and way[::-1] in ways
            yield runs, Shift(message, is_exchange, (old, new) if old and new else None)

    def _linked(self, homes: Sequence[int | None]) -> tuple[Runs | None, ...]:
        return tuple(
            None if index is None else linked.get(index)
            for linked, index in zip(self._links.of, homes, strict=True)
        )

    def _homes(self, runs: Runs) -> list[int | None] | None:
        """What it stands under in each document and not in the other, if it has changed places."""
        blocks = self._blocks(runs)
        if (blocks[0].kind == "note") != (blocks[1].kind == "note"):
            return None  # Formats keep their footnotes in different places.
        above = [
            {i: self._links.of[side].get(i) for i in self._outlines[side].above(runs[side].start)}
            for side in (0, 1)
        ]
        only = [
            {i: k for i, k in above[side].items() if not k or k not in above[1 - side].values()}
            for side in (0, 1)
        ]
        left = [link for side in only for link in side.values() if link and link != runs]
        is_displaced = not self.moved.isdisjoint([runs, *left]) and any(
            self._stretch[link] != self._stretch[runs] for link in left
        )
        # In a PDF, the next column is further in too.
        is_indented = (
            self._is_one_format
            and blocks[0].page is None
            and any(
                all(block.kind == "item" for block in (*blocks, *self._blocks(link)))
                and self._outlines[0].opens_block(runs.a.start)
                and self._outlines[1].opens_block(runs.b.start)
                and blocks[0].level != blocks[1].level
                for link in left
            )
        )
        return [next(iter(side), None) for side in only] if is_displaced or is_indented else None

    def _recelled(self) -> Iterator[tuple[Runs, Shift]]:
        """Cells that have parted from the rest of their row, or of their column."""
        blocks = {runs: self._blocks(runs) for runs in self._ordered}
        cells = {runs: (a.cell, b.cell) for runs, (a, b) in blocks.items() if a.cell and b.cell}
        is_sure = _have_like_tables(self._outlines)

        def strays(line: Callable[[Sequence[int], bool], Hashable]) -> set[Runs]:
            found = set()
            for side in (0, 1):
                went = {
                    k: (line(c[side], True), line(c[1 - side], False)) for k, c in cells.items()
                }
                # Of ways that are as common, the first cell's wins.
                usual = dict(way for way, _ in reversed(Counter(went.values()).most_common()))
                found |= {runs for runs, (here, there) in went.items() if usual[here] != there}
            return found

        # A table may be cut in two, and its columns are still the same.
        rows = strays(lambda cell, _: (cell[0], cell[1]))
        columns = strays(lambda cell, is_own: (cell[0] * is_own, cell[2]))
        for runs in cells:
            if (runs in rows or runs in columns) and (is_sure or runs in self.moved):
                axis = int(runs not in rows)
                old, new = (
                    _quoted(self._outlines[side].names_of(blocks[runs][side])[axis], cell[1 + axis])
                    for side, cell in enumerate(cells[runs])
                )
                is_guess = self._outlines[0].document.format == "pdf" and runs not in self.moved
                message = f"{('row', 'column')[axis]}: {old} in A, {new} in B"
                yield runs, Shift(message, is_exchange=not is_guess)


def _quoted(text: str, index: int | None = None) -> str:
    if not text:
        return "nothing" if index is None else str(index + 1)
    return f'"{text}"' if len(text) <= _LONGEST_QUOTED else f'"{text[:_LONGEST_QUOTED]}…"'
