"""The lines of a PDF's pages, in the order in which it draws them, from PDFium."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import IO, Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from samesense.errors import InputError
from samesense.io.documents.document import Limits
from samesense.io.documents.outline import Draft, Extras, past_limit
from samesense.io.documents.pages import Line, Word, drafts_of, lines_of

# PDFium may be used by one thread at a time.
_LOCK = threading.Lock()
# What it puts for a hyphen at a line's end, after which it gives no break.
_AT_BREAK = "\x02"
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_BOLD = re.compile(rb"bold|black|heavy|cmbx|-medi", re.IGNORECASE)
_CHUNK_BYTES = 1 << 16
_SAMPLED_SPACES = 200
# In points.
_SMALLEST_DOT, _LARGEST_DOT = 2, 8
# Drawing and fonts take several times the room of Word's markup.
_DRAWING_TO_MARKUP = 4
# A picture that covers this much of a page with hardly any text is a scan of that page.
_SCANNED_AREA, _FEW_WORDS = 0.5, 20


class _Link(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    target: str


def read_pdf(name: str, file: IO[bytes], limits: Limits, extras: Extras) -> list[Draft]:
    file.seek(0)
    data = file.read()
    _check_unpacked(name, data, _DRAWING_TO_MARKUP * limits.markup_bytes)
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            pages, scanned = _pages(name, pdf, limits)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name} is encrypted. Save a copy without its password.") from None
        raise InputError(
            f"{name} isn't a PDF, or is damaged. Save it again, or as plain text."
        ) from None
    if len(scanned) == len(pages) or not any(pages):
        raise InputError(
            f"{name} has no text, so it is probably a scan. Give it text with an OCR program, "
            "such as OCRmyPDF."
        )
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + " and more" * (len(scanned) > 10)
        extras.warnings["unread_pages"] = (
            f"has pages that are only pictures ({listed}), which weren't compared. "
            "Give them text with an OCR program."
        )
    return drafts_of(pages, extras)


def _check_unpacked(name: str, data: bytes, most: int) -> None:
    """PDFium inflates each stream whole, whatever its size. It leaves pictures alone."""
    total, done = 0, 0
    for found in _STREAM.finditer(data):
        header = data[max(done, found.start() - _CHUNK_BYTES) : found.start()].rpartition(b"obj")[2]
        done = found.end()
        if re.search(rb"/Subtype\s*/Image", header):
            continue
        chunks: Iterator[bytes] = (
            data[at : at + _CHUNK_BYTES] for at in range(done, len(data), _CHUNK_BYTES)
        )
        for _ in range(max(1, min(header.count(b"/Fl") - header.count(b"/Flags"), 8))):
            chunks = _inflated(chunks)
        for chunk in chunks:
            if (total := total + len(chunk)) > most:
                raise past_limit(name, most, "bytes once it is unpacked")


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    stream = zlib.decompressobj()
    for chunk in chunks:
        while chunk and not stream.eof:
            try:
                yield stream.decompress(chunk, _CHUNK_BYTES)
            except zlib.error:
                return
            chunk = stream.unconsumed_tail
        if stream.eof:
            return


def _pages(name: str, pdf: Any, limits: Limits) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the pages that are scans."""
    if len(pdf) > limits.pages:
        raise past_limit(name, limits.pages, "pages")
    pages, scanned, characters = [], [], 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
            if (characters := characters + text.count_chars()) > limits.characters:
                raise past_limit(name, limits.characters, "characters")
            words = list(_words(page, text.raw, list(_links(pdf, page))))
            if len(words) < _FEW_WORDS and _is_scan(page, has_words=bool(words)):
                scanned.append(number)
            pages.append(lines_of(words, number))
    return pages, scanned


def _is_scan(page: Any, *, has_words: bool) -> bool:
    area = math.prod(page.get_size())
    pictures = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(covered > _SCANNED_AREA * area * has_words)


def _links(pdf: Any, page: Any) -> Iterator[_Link]:
    position, link, box = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page.raw, position, link):
        action = raw.FPDFLink_GetAction(link)
        size = raw.FPDFAction_GetURIPath(pdf.raw, action, None, 0) if action else 0
        if size and raw.FPDFLink_GetAnnotRect(link, box):
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(pdf.raw, action, target, size)
            bottom, top = sorted((box.bottom, box.top))
            yield _Link(box.left, bottom, box.right, top, target.value.decode(errors="replace"))


def _words(page: Any, text: Any, links: Sequence[_Link]) -> Iterator[Word]:
    """Measured along their own direction, so that a table on its side is read as any other."""
    codes = (raw.FPDFText_GetUnicode(text, i) for i in range(raw.FPDFText_CountChars(text)))
    characters = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    _, bottom, _, top = page.get_bbox()
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y, dots = ctypes.c_double(), ctypes.c_double(), list(_dots(page))

    def height(index: int) -> float:
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        return round(y.value)

    def is_drawn(index: int) -> bool:
        return not raw.FPDFText_IsGenerated(text, index)

    # TeX leaves gaps where word processors and browsers draw spaces.
    spaces = [each.start() for each in islice(re.finditer(" ", characters), _SAMPLED_SPACES)]
    draws_spaces = 3 * sum(map(is_drawn, spaces)) > len(spaces)
    for start, end in _spans(characters, height):
        raw.FPDFText_GetMatrix(text, start, matrix)
        raw.FPDFText_GetCharOrigin(text, start, x, y)
        raw.FPDFText_GetLooseCharBox(text, end - 1, box)
        raw.FPDFText_GetFontInfo(text, start, font, len(font), None)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        size = abs(raw.FPDFText_GetFontSize(text, start)) * math.hypot(matrix.c, matrix.d) or 1
        across, up = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        inside = (k.target for k in links if k.left < across < k.right and k.bottom < up < k.top)
        written = characters[start:end].replace(_AT_BREAK, "-")
        edge = min(y.value - bottom, top - y.value) / (top - bottom or 1)
        is_spaced = characters[start - 1 : start] == " "
        word = Word(
            # A character beyond the first plane may come in two halves.
            text=written.encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
            left=x.value * cos + y.value * sin,
            right=max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin),
            baseline=x.value * sin - y.value * cos,
            size=round(size, 1),
            is_bold=bool(_BOLD.search(font.value)),
            is_spaced=is_spaced,
            is_placed=draws_spaces and not (is_spaced and is_drawn(start - 1)),
            edge=edge,
            target=next(inside, ""),
        )
        if characters[start - 1 : start] in ("", "\n"):
            yield from _bullet_before(word, dots)
        yield word


def _dots(page: Any) -> Iterator[tuple[float, float]]:
    """The middles of small round or square shapes. Browsers draw their bullets so."""
    for shape in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = shape.get_bounds()
        if _SMALLEST_DOT < right - left < _LARGEST_DOT and abs(right - left - top + bottom) < 1:
            yield (left + right) / 2, -(bottom + top) / 2


def _bullet_before(word: Word, dots: Sequence[tuple[float, float]]) -> Iterator[Word]:
    for x, y in dots:
        if 0 < word.left - x < 2 * word.size and 0 < word.baseline - y < word.size / 2:
            yield replace(word, text="•", left=x, right=x, target="")
            return


def _spans(characters: str, height: Callable[[int], float]) -> Iterator[tuple[int, int]]:
    """Each word, cut where its digits leave the baseline."""
    for word in _WORD.finditer(characters):
        start, end = word.span()
        if any(map(str.isdigit, word.group())):
            level = height(start)
            for index in range(start + 1, end):
                if abs((here := height(index)) - level) > 1:
                    yield start, index
                    start, level = index, here
        yield start, end
