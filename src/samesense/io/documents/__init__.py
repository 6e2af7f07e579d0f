"""Reading plain text, Markdown, HTML, Word and PDF into blocks, as a reader sees them."""

import codecs
import os
import re
from pathlib import PurePath
from typing import get_args

from samesense.errors import InputError, InputTypeError
from samesense.extras import require_extra
from samesense.io.documents.document import Block, Document, Format, Limits
from samesense.io.source import COMPRESSED, OLD_OFFICE, PARQUET, ZIP, Source, open_source

__all__ = ["Block", "Document", "Limits", "read_document"]

FORMATS: tuple[Format, ...] = get_args(Format)
_BY_ENDING: dict[str, Format] = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    ".docx": "docx",
    ".pdf": "pdf",
}
_OPENS_HTML = re.compile(r"\s*<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_CHARSET = re.compile(r"""<meta[^>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
MAX_LINES = 200_000


def read_document(
    path: str | os.PathLike[str], *, format: Format | None = None, encoding: str | None = None
) -> Document:
    """Read a file as its reader sees it, for `diff`.

    Args:
        path: Plain text, Markdown, HTML, or with the `documents` extra, .docx or PDF.
        format: "text", "markdown", "html", "docx" or "pdf". If left out, the file's start or
            its name's ending tells.
        encoding: Of a text file that isn't UTF-8, and declares no other.

    Returns:
        Its `text`, and its `blocks` with where each stands. Its `warnings` are given by `diff`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must name a file, and can't be {type(path).__name__}.")
    if format is not None and format not in FORMATS:
        raise InputError(f"{format!r} isn't a format. The formats are: {', '.join(FORMATS)}.")
    with open_source(path, encoding) as source:
        return document_of(source, Limits(), format)


def document_of(source: Source, limits: Limits, format: Format | None = None) -> Document:
    # Imported here, so that `import samesense` doesn't wait for the word lists and parsers.
    from samesense.io.documents.outline import Extras, assembled, past_limit

    name, format, extras = source.name, _format_of(source, format), Extras()
    if format == "text":
        return plain_document(name, _text(source, limits.characters), limits)
    if format == "docx":
        require_extra("documents", "Reading Word files")
        from samesense.io.documents.word import read_word

        drafts = read_word(name, source.file, limits.markup_bytes, extras)
    elif format == "pdf":
        require_extra("documents", "Reading PDF files")
        from samesense.io.documents.pdf import read_pdf

        drafts = read_pdf(name, source.file, limits, extras)
    else:
        from samesense.io.documents.markup import read_html, read_markdown

        if format == "markdown":
            drafts = read_markdown(name, _checked(name, _text(source, limits.characters)), extras)
        else:
            drafts = read_html(name, _text(_as_declared(source), limits.markup_bytes), extras)
    if len(drafts) > MAX_LINES:
        raise past_limit(name, MAX_LINES, "blocks")
    if sum(len(" ".join(draft.text.split())) for draft in drafts) > limits.characters:
        raise past_limit(name, limits.characters, "characters")
    return assembled(name, format, drafts, extras)


def plain_document(name: str, text: str, limits: Limits) -> Document:
    from samesense.io.documents.outline import past_limit
    from samesense.io.documents.plain import read_plain

    if len(text) > limits.characters:
        raise past_limit(name, limits.characters, "characters")
    return read_plain(name, _checked(name, text))


def _checked(name: str, text: str) -> str:
    from samesense.io.documents.outline import past_limit

    if len(text.splitlines()) > MAX_LINES:
        raise past_limit(name, MAX_LINES, "lines")
    return text


def _format_of(source: Source, asked: Format | None) -> Format:
    if source.start.startswith(OLD_OFFICE):
        raise InputError(
            f"{source.name} is encrypted, or in an old format of Office. Save it without a "
            "password, as .docx or plain text."
        )
    if source.start.startswith((PARQUET, *COMPRESSED, b"{\\rtf")):
        raise InputError(f"{source.name} can't be read. Save it as .docx, PDF or plain text.")
    if source.start.startswith((ZIP, b"%PDF-")):
        return "docx" if source.start.startswith(ZIP) else "pdf"
    ending = PurePath(source.name).suffix.lower()
    return asked or _BY_ENDING.get(ending) or ("html" if _is_page(source, ending) else "text")


def _is_page(source: Source, ending: str) -> bool:
    return ending != ".txt" and bool(_OPENS_HTML.match(source.opening))


def _as_declared(source: Source) -> Source:
    """A page names its own encoding, as those that Word saves do."""
    declared = _CHARSET.search(source.opening)
    if not (declared and source.is_plain_utf8):
        return source
    try:
        encoding = codecs.lookup(declared[1]).name
        reads_ascii = b"<a>".decode(encoding) == "<a>"
    except (LookupError, UnicodeError):
        return source
    # Browsers take these two for Windows' superset of them.
    encoding = "cp1252" if encoding in ("ascii", "iso8859-1") else encoding
    return Source(source.name, source.file, None, encoding) if reads_ascii else source


def _text(source: Source, most: int) -> str:
    """With its own line endings, so that offsets hold."""
    from samesense.io.documents.outline import past_limit

    lines, length = [], 0
    for line in source.lines(max(most + 1, source.size)):
        lines.append(line)
        if (length := length + len(line)) > most:
            raise past_limit(source.name, most, "characters")
    return "".join(lines)
