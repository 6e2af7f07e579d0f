"""What is alike in every format: typed numbers, broken words, and what stands under what."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from samesense.errors import InputError, SamesenseWarning
from samesense.io.documents.document import Block, Cell, Document, Format, Hyperlink, Kind
from samesense.lexicon.lexemes import lexeme
from samesense.text.normalise import is_blank

# Word draws its bullets with private characters of symbol fonts.
BULLET = r"[-*+•◦▪‣·–○●■□➢\uf020-\uf0ff]"
_OPENS_CLAUSE = r"""(?=\s++(?:[A-Z](?:[a-z ]|[A-Z]{2})|["“‘]))"""
_DIGITS = r"\d{1,3}(?:\.\d{1,3})*"
LABEL = (
    rf"(?:(?P<bullet>{BULLET}|\(?(?:[a-z]|[ivx]{{2,5}})\)|(?:[a-z]|[ivx]{{2,5}})\.|\([A-Z]\))"
    rf"|(?P<number>\(?{_DIGITS}[.)]|(?:[A-Z]|[IVX]{{2,5}})[.)]|\d{{1,3}}\.{_DIGITS}{_OPENS_CLAUSE}"
    rf"|(?:(?i:section|article|clause|chapter|step)\s|§\s?)(?:{_DIGITS}|[IVX]{{1,5}})"
    rf"(?:[.:]|\s[-–—])?{_OPENS_CLAUSE}))\s++"
)
_LABEL = re.compile(LABEL)
_BARE_NUMBER = re.compile(rf"(?P<number>\d{{1,2}}){_OPENS_CLAUSE}\s++")
ROMAN = [
    tens + ones
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
HYPHENS = "-\xad\u2010"
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
#: How a line ends if the next may be a list's item.
ENDS_CLAUSE = re.compile(r"""(?:[.:;!?]["'”’)\]]*|[;,] (?:and|or))\s*$""")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LONGEST_TITLE_WORDS = 8
# After the nine levels that real headings may have.
_TITLE, _LEAD_IN, _PARAGRAPH, _ITEM = range(10, 14)


class Piece(NamedTuple):
    text: str
    #: Its line, or its page in a PDF, if the format has either.
    where: int | None = None
    target: str = ""
    is_code: bool = False


@dataclass
class Draft:
    """A block, before it has a place in the document's text."""

    kind: Kind = "paragraph"
    pieces: list[Piece] = field(default_factory=list)
    #: An automatic bullet or number, which is in no piece.
    label: str = ""
    level: int = 0
    cell: Cell | None = None

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass
class Extras:
    """What a format's reader learns beside the blocks."""

    running_heads: list[str] = field(default_factory=list)
    #: Messages, by their codes.
    warnings: dict[str, str] = field(default_factory=dict)

    def saw_struck_text(self) -> None:
        self.warnings["struck_text"] = "has text that is struck through, which is read as deleted."


def past_limit(name: str, limit: int, unit: str) -> InputError:
    return InputError(f"{name} has too many {unit}: the limit is {limit:,}. Compare it in parts.")


def raised(text: str) -> str:
    """A superscript's text. Ten squared mustn't be read as 102."""
    return text.translate(_RAISED)


def spelled(number: int, style: str) -> str:
    """A list's number in the style "1", "a", "A", "i" or "I"."""
    if style in ("i", "I") and 0 < number < len(ROMAN):
        written = ROMAN[number]
    elif style in ("a", "A") and 0 < number <= 26 * 9:
        written = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        return str(number)
    return written.upper() if style.isupper() else written


def counted(numbers: Iterable[str]) -> set[str]:
    """Those of the numbers that open lines which number a list, rather than being values."""
    readings = {number: list(_readings(number)) for number in numbers}
    present = {each for found in readings.values() for each in found}

    def has_relative(reading: tuple[str, tuple[int, ...]]) -> bool:
        sort, (*parent, last) = reading
        relatives = [(*parent, last - 1), (*parent, last + 1), *[tuple(parent)] * (last == 1)]
        return reading == ("1", (1,)) or any((sort, each) in present for each in relatives)

    return {number for number, found in readings.items() if any(map(has_relative, found))}


def _readings(number: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    if digits := re.findall(r"\d+", number):
        yield "1", tuple(map(int, digits))
        return
    letters = re.findall("[a-z]+", number.lower())[-1]
    if letters in ROMAN:
        yield "i", (ROMAN.index(letters),)
    if len(letters) == 1:
        yield "a", (ord(letters),)


def words_in(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def hyphen_at_break(before: str, after: str, known: Set[str]) -> str:
    """What the hyphen and the line break between two words stand for: "", "-" or "- "."""
    heads, following = WORD.findall(before[-1:].isalpha() * before), WORD.match(after)
    if not (heads and following):
        return "-"
    head, tail = heads[-1].lower(), following.group().lower()
    if f"{head}-{tail}" in known:
        return "-"
    left, right = head.rpartition("-")[2], tail.partition("-")[0]
    if head + tail in known or lexeme(left + right).is_known:
        return ""
    if tail in ("and", "or", "to"):
        return "- "
    is_compound = all(lexeme(part).is_known and len(part) > 2 for part in (left, right))
    return "-" if is_compound or "-" in head + tail or after[0].isupper() else ""


def assembled(name: str, format: Format, drafts: Sequence[Draft], extras: Extras) -> Document:
    drafts = [draft for draft in drafts if not is_blank(draft.text)]
    typed = [_typed_label(draft) for draft in drafts]
    numbers = counted(found["number"] for found in typed if found and found["number"])
    parts: list[str] = []
    blanked: list[str] = []
    blocks: list[Block] = []
    breaks: list[tuple[int, int]] = []
    links: list[Hyperlink] = []
    start = 0
    wraps: list[int] = []
    code: list[tuple[int, int]] = []
    for draft, found in zip(drafts, typed, strict=True):
        # An automatic number is text to its reader, and an automatic bullet isn't.
        label = draft.label
        text = f"{label} " if any(map(str.isalnum, label)) else ""
        body = len(text)
        for piece in draft.pieces:
            words = re.sub(r"\s+", " ", piece.text)
            words = words.lstrip() if not text or text[-1] == " " else words
            here = start + len(text)
            span = here + words.startswith(" "), here + len(words.rstrip())
            if words.strip() and piece.where and (not breaks or breaks[-1][1] != piece.where):
                breaks.append((here if len(text) > body else start, piece.where))
            if words.strip() and piece.target:
                _extend(links, Hyperlink(*span, piece.target))
            if words.strip() and piece.is_code:
                code.append(span)
            if format == "pdf" and piece.text.startswith("\n") and words.startswith(" "):
                wraps.append(here)
            text += words
        text = text.rstrip()
        if found and (not found.groupdict().get("number") or found["number"] in numbers):
            label = found.group().strip()
            body = len(label)
        kind = "item" if label and draft.kind == "paragraph" else draft.kind
        where = next((piece.where for piece in draft.pieces if piece.text.strip()), None)
        line, page = (None, where) if format == "pdf" else (where, None)
        end = start + len(text)
        blocks.append(Block(kind, start, end, text, label, draft.level, draft.cell, line, page))
        parts.append(text)
        blanked.append(" " * body + text[body:])
        start = end + len("\n\n")
    return Document(
        name,
        format,
        "\n\n".join(parts),
        outlined(blocks),
        "\n\n".join(blanked),
        tuple(breaks),
        tuple(links),
        tuple(dict.fromkeys(extras.running_heads)),
        tuple(SamesenseWarning(f"{name} {said}", code) for code, said in extras.warnings.items()),
        tuple(wraps),
        tuple(code),
    )


def _extend(links: list[Hyperlink], link: Hyperlink) -> None:
    if links and links[-1].target == link.target and link.start - links[-1].end <= 1:
        link = link._replace(start=links.pop().start)
    links.append(link)


def _typed_label(draft: Draft) -> re.Match[str] | None:
    if draft.kind in ("cell", "code") or any(map(str.isalnum, draft.label)):
        return None
    text = " ".join(draft.text.split())
    found = _LABEL.match(text) or (_BARE_NUMBER.match(text) if draft.kind == "heading" else None)
    # After a real bullet, a dash is a sign.
    return None if found and draft.label and len(found.group().strip()) == 1 else found


def outlined(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """The blocks, each with its parent and its clause."""
    done: list[Block] = []
    # The blocks that the next may stand under, the outermost first: rank, style of label, index.
    above: list[tuple[int, str, int]] = []
    last = None
    for index, block in enumerate(blocks):
        if block.kind == "note":
            parent = last
        else:
            is_listed = bool(above) and above[-1][0] == _LEAD_IN
            rank = _rank(block, blocks[index + 1 : index + 2], is_listed=is_listed)
            style = _style(block, above, done)
            _close(above, block, rank, style, done)
            parent, last = above[-1][2] if above else None, index
            leads_in = block.text.endswith((":", "?")) and block.kind == "paragraph"
            if rank < _PARAGRAPH or leads_in or block.kind == "item":
                above.append((rank, style, index))
        outer = "" if parent is None else done[parent].clause
        done.append(replace(block, parent=parent, clause=_clause(block, outer)))
    return tuple(done)


def _rank(block: Block, following: Sequence[Block], *, is_listed: bool) -> int:
    if block.kind == "heading":
        return block.level
    if _is_lead_in(block):
        return _LEAD_IN
    if is_listed and block.kind == "paragraph" and any(map(_is_lead_in, following)):
        return _PARAGRAPH  # The last line of a list without bullets is no title of the next list.
    # People make headings by hand too: a few words, and then some prose or a list.
    if _may_be_title(block) and following and (block.kind == "paragraph" or block.is_numbered):
        (after,) = following
        is_prose = after.kind == "paragraph" and not _may_be_title(after)
        if is_prose or (block.kind == "paragraph" and after.kind in ("item", "cell")):
            return _TITLE
    return _PARAGRAPH if block.kind == "paragraph" else _ITEM


def _is_lead_in(block: Block) -> bool:
    is_short = len(block.text.split(maxsplit=_LONGEST_TITLE_WORDS)) <= _LONGEST_TITLE_WORDS
    return block.kind == "paragraph" and is_short and block.text.endswith((":", "?"))


def _may_be_title(block: Block) -> bool:
    words = block.text.split(maxsplit=_LONGEST_TITLE_WORDS)
    is_bare = block.text[-1] not in ".,;:!?" and not block.text[0].islower()
    return block.kind in ("paragraph", "item") and is_bare and len(words) <= _LONGEST_TITLE_WORDS


def _style(block: Block, above: Sequence[tuple[int, str, int]], done: Sequence[Block]) -> str:
    """The shape of a label: "(a)" for "(c)", and "1.1" for "4.2."."""
    label = block.label.rstrip(".") if block.is_numbered else "•"
    letters = re.search(r"\b(?:[a-z]|[ivx]+|[A-Z]|[IVX]+)\b", label)
    if not letters:
        return re.sub(r"\d+", "1", label)
    written = letters.group()
    # "(i)" is a letter after "(h)".
    before = label.replace(written, chr(ord(written[0]) - 1))
    is_letter = any(done[index].label.rstrip(".") == before for *_, index in above)
    sort = "i" if written.lower()[0] in "ivx" and not is_letter else "a"
    return label.replace(written, sort.upper() if written.isupper() else sort)


def _close(
    above: list[tuple[int, str, int]], block: Block, rank: int, style: str, done: Sequence[Block]
) -> None:
    """Drop the blocks that this one doesn't stand under."""
    if rank < _ITEM:
        # The answer to a question, or what a colon announces, may be a paragraph.
        follows = rank == _PARAGRAPH and above and above[-1][2] == len(done) - 1
        if not (follows and done[-1].text.endswith((":", "?"))):
            above[:] = [each for each in above if each[0] < rank]
    elif block.kind == "item":
        for depth, (outer_rank, outer_style, index) in enumerate(above):
            outer = done[index]
            # "4.2" is never under "(a)", or under the paragraph before it.
            is_clause = style.startswith("1.1")
            if outer_rank == _ITEM:
                alike = outer_style == style and (is_clause or outer.level == block.level)
                closes = not style.startswith(outer_style + ".") if is_clause else alike
                closes = closes or (outer.level > block.level and not is_clause)
            else:
                closes = is_clause and outer_rank == _PARAGRAPH
            if closes:
                del above[depth:]
                return


def _clause(block: Block, outer: str) -> str:
    if not block.is_numbered or block.kind == "note":
        return outer
    number = re.findall(r"\w+(?:\.\d+)*", block.label)[-1]
    stands_alone = "." in number or not outer or block.kind == "heading"
    return number if stands_alone else f"{outer}({number})"
