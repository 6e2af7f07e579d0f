"""What `read_document` returns."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

from samesense.errors import SamesenseWarning

Format = Literal["text", "markdown", "html", "docx", "pdf"]
Kind = Literal["heading", "paragraph", "item", "cell", "note", "code"]


class Limits(NamedTuple):
    #: Of the text that a reader sees.
    characters: int = 2_000_000
    #: Of a file's markup, once it is unpacked. Pictures don't count.
    markup_bytes: int = 50_000_000
    pages: int = 2_000


class Cell(NamedTuple):
    """Each counts from 0. A merged cell has the first row and column that it covers."""

    table: int
    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Hyperlink(NamedTuple):
    start: int
    end: int
    target: str


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, paragraph, list item, table cell, footnote or line of code."""

    kind: Kind
    #: `text` is the document's `text[start:end]`.
    start: int
    end: int
    text: str
    #: Its bullet or number, such as "(a)", whether typed or automatic.
    label: str = ""
    #: Of a heading, from 1. Of a list item or a line of code, greater for one that is further in.
    level: int = 0
    cell: Cell | None = None
    #: Where it starts: Word files have neither, and only a PDF has pages.
    line: int | None = None
    page: int | None = None
    #: The number of the clause that it is in, such as "4.2(a)".
    clause: str = ""
    #: The index of the block that it stands under: a heading, a lead-in or an outer item.
    parent: int | None = None

    @property
    def is_numbered(self) -> bool:
        return any(map(str.isalnum, self.label))


@dataclass(frozen=True, repr=False)
class Document:
    """A file as its reader sees it. `samesense.read_document` makes one, and `diff` takes it."""

    name: str
    format: Format
    #: Of plain text, all that the file has. Of the others, the blocks, without any markup.
    text: str
    blocks: tuple[Block, ...]
    #: A copy of `text` of the same length, with bullets, numbers and line breaks blanked out.
    prose: str
    #: Pairs of an offset and the line, or in a PDF the page, that starts there.
    breaks: tuple[tuple[int, int], ...] = ()
    links: tuple[Hyperlink, ...] = ()
    #: The headers and footers of its pages, which are in no block.
    running_heads: tuple[str, ...] = ()
    warnings: tuple[SamesenseWarning, ...] = ()
    #: The offsets of a PDF's spaces that stand for the end of a line, which may be inside a word.
    wraps: tuple[int, ...] = ()
    #: The start and end of each stretch of Markdown or HTML that is set as code.
    code: tuple[tuple[int, int], ...] = ()

    def index_at(self, offset: int) -> int:
        """The index of the block that holds an offset of `text`."""
        return max(0, bisect_right(self.blocks, offset, key=lambda block: block.start) - 1)

    def place(self, offset: int) -> str:
        """Where a reader would look for an offset of `text`, such as "page 3, clause 4.2"."""
        index = self.index_at(offset)
        block, parts = self.blocks[index], []
        if self.breaks:
            _, number = self.breaks[bisect_right(self.breaks, offset, key=lambda each: each[0]) - 1]
            parts.append(f"{'page' if self.format == 'pdf' else 'line'} {number}")
        if block.clause:
            parts.append(f"clause {block.clause}")
        if cell := block.cell:
            parts.append(f"table {cell.table + 1}, row {cell.row + 1}, column {cell.column + 1}")
        parts = parts or [f"paragraph {index + 1}"]
        return ", ".join(parts + ["footnote"] * (block.kind == "note"))

    def __repr__(self) -> str:
        return f"<Document {self.name!r}: {self.format}, {len(self.blocks):,} blocks>"
