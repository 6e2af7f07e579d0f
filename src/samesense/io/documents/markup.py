"""HTML as a browser shows it, and Markdown by way of HTML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import lxml.etree
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from samesense.errors import InputError
from samesense.io.documents.document import Cell, Kind
from samesense.io.documents.outline import (
    ENDS_CLAUSE,
    LABEL,
    Draft,
    Extras,
    Piece,
    raised,
    spelled,
)

Element = Any

_UNSEEN = frozenset("head title script style template noscript iframe object svg datalist".split())
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol
    option p pre section summary table tbody td tfoot th thead tr ul""".split()
)
# A definition stands under its term.
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*\[?(?:\d{1,3}(?::\d+)?|[a-z*†‡]{1,3})\]?\s*")
_LABEL = re.compile(rf"\s*{LABEL}")
# As in browsers.
_WIDEST_CELL = 1000
# markdown-it silently drops what is nested deeper than its limit, so that is set beyond lxml's.
_DEEPEST = 260


def read_markdown(name: str, text: str, extras: Extras) -> list[Draft]:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(front_matter_plugin)
    found: dict[str, Any] = {}
    tokens = parser.parse(text, found)
    for token in tokens:
        _note_lines(token)
    html = parser.renderer.render(tokens, parser.options, found)
    return _Reader(_parsed(name, html), extras, is_markdown=True).drafts


def _note_lines(token: Token) -> None:
    """Have the HTML say which line of the Markdown each part comes from."""
    if token.type == "front_matter":
        # Sites show it, as a title or a table.
        token.type, token.tag, token.hidden = "fence", "code", False
    if not token.map:
        return
    first = token.map[0] + 1 + (token.type == "fence")
    if token.children:
        token.children.insert(0, Token("html_inline", "", 0, content=f'<wbr data-line="{first}">'))
    elif token.type == "html_block":
        token.content = f'<wbr data-line="{first}">{token.content}'
    else:
        token.attrSet("data-line", first)


def read_html(name: str, text: str, extras: Extras) -> list[Draft]:
    return _Reader(_parsed(name, text), extras, is_markdown=False).drafts


def _parsed(name: str, html: str) -> Element:
    parser = lxml.etree.HTMLParser(encoding="utf-8")
    # A browser reads on past these, where the parser would stop.
    html = re.sub(r"</(?:body|html)\s*>", "", html, flags=re.IGNORECASE)
    root = lxml.etree.fromstring(f"{html}<br>".encode(errors="replace"), parser)
    if faults := parser.error_log.filter_from_fatals():
        raise InputError(
            f"{name} can't be read to its end: it is nested too deeply, or damaged, near line "
            f"{faults[0].line}. Close its tags, or save it as plain text."
        )
    return lxml.etree.Element("html") if root is None else root


@dataclass(frozen=True)
class _Setting:
    """What an element's ancestors make of its text."""

    kind: Kind = "paragraph"
    level: int = 0
    cell: Cell | None = None
    target: str = ""
    is_raised: bool = False
    is_code: bool = False
    #: Gives the labels of the innermost list.
    labels: "_Labels | None" = None


@dataclass
class _Labels:
    style: str
    next: int
    step: int = 1

    def of(self, item: Element) -> str:
        if not self.style:
            return "•"
        number = _number(item, "value", self.next)
        self.next = number + self.step
        return f"{spelled(number, self.style)}."


@dataclass
class _Reader:
    root: Element
    extras: Extras
    is_markdown: bool
    drafts: list[Draft] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._open: Draft | None = None
        self._line, self._label = 1, ""
        self._tables = count()
        self._cells: dict[Element, Cell] = {}
        self._marks = _footnotes(self.root)
        self._unread = set(self._marks.values())
        self._notes, self._waiting = set(self._unread), list[Element]()
        self._walk(self.root, _Setting())
        self._end_block()
        for note in sorted(self._unread, key=lambda each: each.sourceline or 0):
            self._read_note(note)

    def _walk(self, element: Element, setting: _Setting) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _UNSEEN or _is_hidden(element):
            return
        if tag in ("del", "s", "strike") or "line-through" in element.get("style", ""):
            self.extras.saw_struck_text()
            return
        if element in self._marks:
            self._waiting.append(self._marks[element])
            return
        if setting.kind == "note" and tag == "a" and _leads_back(element):
            return
        line = None if self.is_markdown else element.sourceline
        self._line = line or _number(element, "data-line", self._line)
        inner = self._inside(element, setting)
        is_block = tag in _BLOCKS or tag == "br"
        # A cell is one block, whatever is in it.
        breaks = is_block and (element in self._cells or not setting.cell)
        breaks &= not (tag == "br" and setting.kind == "heading")
        if breaks:
            self._end_block()
        if tag == "li" and setting.labels and not setting.cell and setting.kind != "note":
            self._label = setting.labels.of(element)
        self._add(" " * is_block + _drawn(element) + (element.text or ""), inner)
        for child in element:
            if child not in self._notes:
                self._walk(child, inner)
            self._add(child.tail or "", inner)
        self._add(" " * is_block, inner)
        if breaks:
            self._end_block()
        if tag == "li":
            self._label = ""

    def _inside(self, element: Element, setting: _Setting) -> _Setting:
        tag = element.tag
        if tag == "a":
            return replace(setting, target=element.get("href", ""))
        if tag == "sup":
            return replace(setting, is_raised=True)
        if tag in ("code", "kbd", "samp"):
            return replace(setting, is_code=True)
        if tag == "table" and _holds_data(element):
            self._cells |= _grid(element, next(self._tables))
        if element in self._cells:
            return _Setting("cell", cell=self._cells[element])
        if setting.cell or setting.kind == "note":
            return setting
        if tag in _HEADINGS:
            return replace(setting, kind="heading", level=_HEADINGS[tag])
        if tag in ("ol", "ul"):
            step = -1 if "reversed" in element.attrib else 1
            first = _number(element, "start", len(element) if step < 0 else 1)
            labels = _Labels(element.get("type", "1") if tag == "ol" else "", first, step)
            return replace(setting, kind="item", level=setting.level + 1, labels=labels)
        return replace(setting, kind="code", is_code=True) if tag == "pre" else setting

    def _add(self, text: str, setting: _Setting) -> None:
        for number, line in enumerate(text.split("\n")):
            self._line += number > 0
            if number and (setting.kind == "code" or self._opens_clause(line)):
                self._end_block()
            if self._open is None and line.strip():
                # A later paragraph of an item stands under its first.
                level = setting.level + (setting.kind == "item" and not self._label)
                if setting.kind == "code":
                    level = len(line) - len(line.lstrip())
                self._open = Draft(setting.kind, [], self._label, level, setting.cell)
                self.drafts.append(self._open)
                self._label = ""
            if self._open is not None:
                written = " " * (number > 0) + (raised(line) if setting.is_raised else line)
                self._open.pieces.append(
                    Piece(written, self._line, setting.target, setting.is_code)
                )

    def _opens_clause(self, line: str) -> bool:
        """Markdown has no lists of "(a)" or "4.2", so people type them, one to a line."""
        if not (self.is_markdown and self._open and _LABEL.match(line + " Xx")):
            return False
        return bool(ENDS_CLAUSE.search(self._open.text) or _LABEL.match(self._open.text))

    def _end_block(self) -> None:
        self._open = None
        waiting, self._waiting = self._waiting, []
        for note in waiting:
            self._read_note(note)

    def _read_note(self, note: Element) -> None:
        if note in self._unread:
            self._unread.remove(note)
            line = self._line
            self._walk(note, _Setting("note"))
            self._open, self._line = None, line


def _is_hidden(element: Element) -> bool:
    return "hidden" in element.attrib or bool(_HIDDEN.search(element.get("style", "")))


def _drawn(element: Element) -> str:
    """What a form's field shows."""
    sort = element.get("type", "text").lower()
    if element.tag != "input" or sort in ("hidden", "password"):
        return ""
    if sort in ("checkbox", "radio"):
        return "[x] " if "checked" in element.attrib else "[ ] "
    return f" {element.get('value', '')} "


def _number(element: Element, name: str, otherwise: int) -> int:
    given = element.get(name, "").strip()
    return int(given) if re.fullmatch(r"-?[0-9]{1,9}", given) else otherwise


def _footnotes(root: Element) -> dict[Element, Element]:
    """Each raised mark that links to a note, with the block that holds the note."""
    places = {each.get(key): each for key in ("name", "id") for each in root.xpath(f"//*[@{key}]")}
    found: dict[Element, Element] = {}
    for link in root.xpath("//sup//a[starts-with(@href, '#')] | //a[starts-with(@href, '#')][sup]"):
        mark = link.getparent() if link.getparent().tag == "sup" else link
        note = places.get(link.get("href")[1:])
        while note is not None and note.tag not in _BLOCKS:
            note = note.getparent()
        if note is None or note.tag not in ("li", "p", "div", "aside"):
            continue
        around = set(link.iterancestors())
        is_note = note not in around and around.isdisjoint(found.values())
        if is_note and _NOTE_MARK.fullmatch("".join(mark.itertext())):
            found[mark] = note
    return found


def _leads_back(link: Element) -> bool:
    shown = "".join(link.itertext())
    is_mark = bool(_NOTE_MARK.fullmatch(shown)) or not any(map(str.isalnum, shown))
    return bool(link.get("href", "").startswith("#")) and is_mark


def _holds_data(table: Element) -> bool:
    """Older pages and emails are laid out in tables, whose cells hold whole sections."""
    sections = table.xpath(".//table | .//td//h1 | .//td//h2 | .//td//h3")
    return not sections and any(len(row) > 1 for row in _rows(table))


def _rows(table: Element) -> Iterator[Sequence[Element]]:
    return (row.xpath("td | th") for row in table.xpath("tr | */tr"))


def _grid(table: Element, number: int) -> dict[Element, Cell]:
    cells: dict[Element, Cell] = {}
    reaching: list[Cell] = []
    for row, elements in enumerate(_rows(table)):
        reaching = [each for each in reaching if each.row + each.rows > row]
        taken, column = {each.column: each.columns for each in reaching}, 0
        for element in elements:
            while column in taken:
                column += taken[column]
            rows, columns = (max(1, _number(element, name, 1)) for name in ("rowspan", "colspan"))
            cells[element] = Cell(number, row, column, rows, min(columns, _WIDEST_CELL))
            reaching.append(cells[element])
            column += cells[element].columns
    return cells
