"""Word's .docx, as it reads with its tracked changes accepted.

python-docx opens the package. It has no way to footnotes, text boxes, tracked changes or automatic
numbers, so those are read from its XML.
"""

import io
import re
import shutil
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import IO, Any

import docx
import lxml.etree
from docx.opc.constants import RELATIONSHIP_TYPE as RELATIONSHIP
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from samesense.errors import InputError
from samesense.io.documents.document import Cell, Kind
from samesense.io.documents.outline import Draft, Extras, Piece, past_limit, raised, spelled

Element = Any

_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# The signs of the Symbol font that change a meaning.
_SYMBOLS = {0xB1: "±", 0xB3: "≥", 0xA3: "≤", 0xB9: "≠", 0xB0: "°", 0x6D: "µ", 0xB4: "×", 0x2D: "-"}
_INSERTED, _DELETED = ("ins", "moveTo"), ("del", "moveFrom")
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')
_HEADING_LEVELS, _LIST_LEVELS = 9, 9
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OpcError)


def read_word(name: str, file: IO[bytes], most_bytes: int, extras: Extras) -> list[Draft]:
    try:
        part = docx.Document(_unpacked(name, file, most_bytes)).part
        reader = _Reader(part, extras)
        for each in _related(part, RELATIONSHIP.HEADER, RELATIONSHIP.FOOTER):
            heads = reader.drafts_of(parse_xml(each.blob), each, "paragraph")
            extras.running_heads += filter(None, (" ".join(d.text.split()) for d in heads))
        return reader.drafts_of(part.element.body, part, "paragraph")
    except InputError:
        raise
    except (*_DAMAGE, lxml.etree.LxmlError, LookupError, ValueError, TypeError, AttributeError):
        raise InputError(
            f"{name} isn't a Word document, or is damaged. Save it as .docx, PDF or plain text."
        ) from None


def _unpacked(name: str, file: IO[bytes], most_bytes: int) -> IO[bytes]:
    """A copy with only its XML. python-docx would inflate each part whole, whatever its size."""
    with zipfile.ZipFile(file) as archive, zipfile.ZipFile(copy := io.BytesIO(), "w") as parts:
        wanted = {each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))}
        if sum(each.file_size for each in wanted) > most_bytes:
            raise past_limit(name, most_bytes, "bytes once it is unpacked")
        for each in archive.infolist():
            with parts.open(each.filename, "w") as part:
                if each in wanted:
                    shutil.copyfileobj(archive.open(each), part)
    return copy


def _related(part: Any, *sorts: str) -> Iterator[Any]:
    return (r.target_part for r in part.rels.values() if r.reltype in sorts and not r.is_external)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _find(element: Element, path: str) -> Element:
    return None if element is None else element.find("/".join(qn(f"w:{n}") for n in path.split()))


def _value(element: Element, path: str) -> str | None:
    """A property's value. One that is merely present is "1"."""
    found = _find(element, path)
    return None if found is None else str(found.get(qn("w:val"), "1"))


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")


def _by(part: Any, sort: str, tag: str, key: str) -> dict[str, Element]:
    roots = (parse_xml(each.blob) for each in _related(part, sort))
    return {each.get(qn(key)): each for root in roots for each in root.findall(qn(tag))}


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The nearest of these, through content controls and the like."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _DELETED:
            yield from _within(child, *names)


class _Numbering:
    """Counts paragraphs, as Word does when it shows them."""

    def __init__(self, part: Any) -> None:
        self._lists = _by(part, RELATIONSHIP.NUMBERING, "w:num", "w:numId")
        self._patterns = _by(part, RELATIONSHIP.NUMBERING, "w:abstractNum", "w:abstractNumId")
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str:
        level = self._level(list_id, depth)
        if level is None or _value(level, "numFmt") == "none":
            return ""
        # Lists of one pattern count on from each other, unless one is told to start again.
        counts = self._counts[_value(self._lists[list_id], "abstractNumId") or ""]
        restart = _value(self._override(list_id, depth), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart) - 1
        self._begun.add((list_id, depth))
        counts[depth] = counts.get(depth, self._start(list_id, depth) - 1) + 1
        for deeper in range(depth + 1, _LIST_LEVELS):
            counts.pop(deeper, None)
        if _value(level, "numFmt") == "bullet":
            return "•"

        def number(found: re.Match[str]) -> str:
            outer = int(found[1]) - 1
            style = _value(self._level(list_id, outer), "numFmt") or ""
            figure = counts.setdefault(outer, self._start(list_id, outer))
            return spelled(figure, "1" if _is_on(level, "isLgl") else _STYLES.get(style, "1"))

        return " ".join(re.sub("%([1-9])", number, _value(level, "lvlText") or "").split())

    def _start(self, list_id: str, depth: int) -> int:
        return int(_value(self._level(list_id, depth), "start") or 1)

    def _override(self, list_id: str, depth: int) -> Element:
        return _at_depth(self._lists.get(list_id), "w:lvlOverride", depth)

    def _level(self, list_id: str, depth: int) -> Element:
        own = _find(self._override(list_id, depth), "lvl")
        pattern = self._patterns.get(_value(self._lists.get(list_id), "abstractNumId") or "")
        if style := _value(pattern, "numStyleLink"):
            linked = (p for p in self._patterns.values() if _value(p, "styleLink") == style)
            pattern = next(linked, None)
        return _at_depth(pattern, "w:lvl", depth) if own is None else own


def _at_depth(element: Element, tag: str, depth: int) -> Element:
    return None if element is None else element.find(f"{qn(tag)}[@{qn('w:ilvl')}='{depth}']")


class _Reader:
    def __init__(self, part: Any, extras: Extras) -> None:
        self._extras, self._numbering, self._tables = extras, _Numbering(part), count()
        self._styles = _by(part, RELATIONSHIP.STYLES, "w:style", "w:styleId")
        self._notes = {
            (f"{_name(note)}Reference", note.get(qn("w:id"))): (note, each)
            for each in _related(part, RELATIONSHIP.FOOTNOTES, RELATIONSHIP.ENDNOTES)
            for note in parse_xml(each.blob)
        }
        #: The target of the link field that is being read.
        self._field = ""

    def drafts_of(self, container: Element, part: Any, kind: Kind) -> list[Draft]:
        drafts: list[Draft] = []
        carried: list[Piece] = []
        for element in _within(container, "p", "tbl", "altChunk"):
            if _name(element) == "altChunk":
                self._extras.warnings["unread_pages"] = (
                    "has a part in another format, which wasn't read. Save it again in Word."
                )
            elif _name(element) == "tbl":
                drafts += self._table(element, part)
            else:
                asides: list[Draft] = []
                carried += self._pieces(element, part, "", asides)
                # With its end deleted, a paragraph runs on into the next.
                if not self._is_deleted(_find(element, "pPr rPr")):
                    drafts.append(self._paragraph(element, carried, kind))
                    carried = []
                drafts += asides
        return [*drafts, Draft(kind, carried)]

    def _paragraph(self, element: Element, pieces: list[Piece], kind: Kind) -> Draft:
        sources = [element, *self._styles_of(element, "pPr pStyle")]
        names = " ".join(_value(each, "name") or "" for each in sources[1:2]).lower()

        def setting(path: str) -> str:
            return next(filter(None, (_value(each, f"pPr {path}") for each in sources)), "")

        depth = int(setting("numPr ilvl") or 0)
        label = self._numbering.next_label(setting("numPr numId"), depth)
        named = re.fullmatch(r"heading (\d)|title", names)
        level = int(named[1] or 1) if named else int(setting("outlineLvl") or _HEADING_LEVELS) + 1
        if kind == "paragraph" and level <= _HEADING_LEVELS:
            return Draft("heading", pieces, label, level)
        # "List Bullet 2" is a list of its own, further in.
        further = re.fullmatch(r"list \w+ (\d)", names)
        return Draft(kind, pieces, label, depth + int(further[1] if further else 1) if label else 0)

    def _styles_of(self, element: Element, path: str) -> list[Element]:
        """Its style, and those that it is based on."""
        found: list[Element] = []
        style = self._styles.get(_value(element, path) or "")
        while style is not None and style not in found:
            found.append(style)
            style = self._styles.get(_value(style, "basedOn") or "")
        return found

    def _table(self, table: Element, part: Any) -> Iterator[Draft]:
        number = next(self._tables)
        drafts: list[Draft] = []
        above: dict[int, Draft] = {}
        rows = (row for row in _within(table, "tr") if not self._is_deleted(_find(row, "trPr")))
        for index, row in enumerate(rows):
            column = int(_value(row, "trPr gridBefore") or 0)
            for element in _within(row, "tc"):
                width = int(_value(element, "tcPr gridSpan") or 1)
                continues = _value(element, "tcPr vMerge") not in (None, "restart")
                if continues and column in above and (cell := above[column].cell):
                    above[column].cell = cell._replace(rows=index - cell.row + 1)
                else:
                    above[column] = Draft("cell", cell=Cell(number, index, column, 1, width))
                    drafts.append(above[column])
                for inner in self.drafts_of(element, part, "cell"):
                    if inner.cell or inner.kind != "cell":
                        drafts.append(inner)
                    else:
                        above[column].pieces += [*inner.pieces, Piece(" ")]
                        above[column].label = above[column].label or inner.label
                column += width
        yield from (replace(each, label="") if each.label == "•" else each for each in drafts)

    def _pieces(self, parent: Element, part: Any, target: str, asides: list[Draft]) -> list[Piece]:
        """Footnotes and text boxes go to `asides`."""
        pieces: list[Piece] = []
        for element in parent:
            name = _name(element)
            if name in _INSERTED + _DELETED:
                self._saw_tracked_change()
            if name == "t":
                is_raised = _value(parent, "rPr vertAlign") == "superscript"
                is_raised |= (_value(parent, "rPr position") or "0")[0] not in "-0"
                text = raised(element.text or "") if is_raised else element.text or ""
                pieces.append(Piece(text, None, target or self._field))
            elif name in _CHARACTERS:
                pieces.append(Piece(_CHARACTERS[name]))
            elif name == "sym":
                code = int(element.get(qn("w:char")), 16)
                is_symbol = element.get(qn("w:font")) == "Symbol"
                pieces.append(
                    Piece(_SYMBOLS.get(code & 0xFF, chr(code)) if is_symbol else chr(code))
                )
            elif name == "instrText" and (link := _LINK_FIELD.search(element.text or "")):
                self._field = link[1]
            elif name == "fldChar" and element.get(qn("w:fldCharType")) == "end":
                self._field = ""
            elif name == "txbxContent":
                asides += self.drafts_of(element, part, "note")
            elif note := self._notes.pop((name, element.get(qn("w:id"))), None):
                asides += self.drafts_of(*note, "note")
            elif name == "AlternateContent":
                # The same thing, drawn in several ways.
                pieces += self._pieces(element[0], part, target, asides)
            elif name not in ("pPr", "rPr", "sdtPr", *_DELETED) and not self._is_unseen(element):
                relation = part.rels.get(element.get(qn("r:id"))) if name == "hyperlink" else None
                inner = relation.target_ref if relation else target
                pieces += self._pieces(element, part, inner, asides)
        return pieces

    def _is_unseen(self, run: Element) -> bool:
        if _name(run) != "r" or (settings := _find(run, "rPr")) is None:
            return False
        if _is_on(settings, "strike") or _is_on(settings, "dstrike"):
            self._extras.saw_struck_text()
            return True
        return _is_on(settings, "vanish")

    def _is_deleted(self, settings: Element) -> bool:
        names = set() if settings is None else set(map(_name, settings))
        if not names.isdisjoint(_INSERTED + _DELETED):
            self._saw_tracked_change()
        return not names.isdisjoint(_DELETED)

    def _saw_tracked_change(self) -> None:
        self._extras.warnings["tracked_changes"] = (
            "has tracked changes, which are taken as accepted."
        )
