"""A file or a pipe, as bytes and as lines of text that can be read more than once."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from samesense.errors import InputError
from samesense.io.tables.table import MAX_ROW_CHARACTERS
from samesense.progress import log

PIPE_PREVIEW_BYTES = 1 << 20

_ZIP, _PARQUET, _OLD_OFFICE, _PDF = b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0", b"%PDF-"
_PACKED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_UNDECODED = re.compile("[\udc80-\udcff]")


class _Pass(io.RawIOBase):
    """A file from its start, and then perhaps a pipe. Closing this leaves both open."""

    def __init__(self, file: IO[bytes], size: int, pipe: IO[bytes] | None) -> None:
        self._file, self._size, self._pipe, self._position = file, size, pipe, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(min(len(buffer), self._size - self._position))
        self._position += len(data)
        if self._pipe and not data:
            data = getattr(self._pipe, "read1", self._pipe.read)(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class Source:
    """`file` can be rewound. `rest` is what an open pipe has yet to deliver after it."""

    def __init__(
        self, name: str, file: IO[bytes], rest: IO[bytes] | None, encoding: str | None
    ) -> None:
        self.name, self.file, self.rest = name, file, rest
        # Every pass must see the same rows, even of a log that is still being written.
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._start = file.read(4096)
        self.is_zip = self._start.startswith(_ZIP)
        self.is_parquet = self._start.startswith(_PARQUET)
        marked = next((code for mark, code in _MARKS.items() if self._start.startswith(mark)), None)
        known = marked or encoding or _unmarked_utf16(self._start)
        self._encoding = known or "utf-8"
        self._may_be_cp1252 = not known
        self._met_cp1252 = False
        self.is_plain_utf8 = not marked and self._encoding == "utf-8"
        self.opening = self._start.decode(self._encoding, "replace").lstrip("\ufeff")

    @property
    def is_text(self) -> bool:
        controls = len(re.findall("[\x00-\x08\x0e-\x1a]", self.opening))
        is_marked = self._start.startswith((_ZIP, _PARQUET, _OLD_OFFICE, _PDF, *_PACKED))
        return not is_marked and controls <= 8 + len(self.opening) // 20

    def check_is_text(self) -> None:
        if self._start.startswith(_OLD_OFFICE):
            raise InputError(
                f"{self.name} is an old .xls workbook, or has a password. "
                "Save it as .xlsx without a password."
            )
        if self._start.startswith(_PACKED):
            raise InputError(f"{self.name} is compressed. Unpack it, or pipe it in unpacked.")
        if not self.is_text:
            raise InputError(
                f"{self.name} isn't CSV, TSV, JSON Lines, xlsx or Parquet. "
                "If it is text, give its --encoding."
            )

    def lines(self, *, to_the_end: bool = False) -> Iterator[str]:
        """Lines with their endings. An open pipe can be read `to_the_end` only once."""
        cut_short = self.rest is not None and not to_the_end
        text = io.TextIOWrapper(
            io.BufferedReader(_Pass(self.file, self._size, self.rest if to_the_end else None)),
            self._encoding,
            # The cut may fall inside a character.
            "ignore" if cut_short and self._encoding != "utf-8" else "surrogateescape",
            newline="",
        )
        number = 0
        try:
            while line := text.readline(MAX_ROW_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_ROW_CHARACTERS:
                    raise InputError(
                        f"{self.name}, line {number} has over {MAX_ROW_CHARACTERS:,} characters, "
                        "which is the limit. Check that the file has one row on each line."
                    )
                if cut_short and not line.endswith(("\n", "\r")):
                    return
                if not line.isascii():
                    line = self._decoded(
                        line.removeprefix("\ufeff") if number == 1 else line, number
                    )
                yield line
        except UnicodeError:
            raise InputError(
                f"{self.name}, from line {number + 1}: the bytes aren't valid {self._encoding}. "
                "Give the file's --encoding, or save it as UTF-8."
            ) from None

    def _decoded(self, line: str, number: int) -> str:
        if not _UNDECODED.search(line):
            return line
        try:
            # Line by line, so that one bad byte can't garble the rest of a UTF-8 file.
            data = line.encode("utf-8", "surrogateescape")
            line = data.decode("cp1252" if self._may_be_cp1252 else "ascii")
        except UnicodeError:
            raise InputError(
                f"{self.name}, line {number} isn't valid {self._encoding}. "
                "Give the file's --encoding, or save it as UTF-8."
            ) from None
        if not self._met_cp1252:
            self._met_cp1252, self.is_plain_utf8 = True, False
            log.info(
                f"{self.name}, line {number} isn't UTF-8, so such lines are read as cp1252 "
                "(Western Windows). If that is wrong, give --encoding."
            )
        return line


def _unmarked_utf16(start: bytes) -> str | None:
    """In UTF-16, every other byte of English text is zero."""
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) <= len(start) / 4 or min(even, odd) > len(start) / 20:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


@contextmanager
def open_source(path: Path | None, encoding: str | None, streaming: bool) -> Iterator[Source]:
    """Open a file, or stdin for None. A pipe is copied to disk unless `streaming` is set."""
    name = "stdin" if path is None else str(path)
    encoding = encoding and _known_encoding(encoding)
    with ExitStack() as stack:
        stream = _stdin() if path is None else stack.enter_context(_opened(path))
        if stream.seekable() and stream.tell() == 0:
            yield Source(name, stream, None, encoding)
            return
        copy = stack.enter_context(tempfile.SpooledTemporaryFile(2 * PIPE_PREVIEW_BYTES))
        start = stream.read(PIPE_PREVIEW_BYTES)
        copy.write(start)
        # Binary formats keep their index at the end, and a preview needs some whole rows.
        can_stream = not start.startswith((_ZIP, _PARQUET)) and start.count(b"\n") > 20
        if streaming and can_stream and len(start) == PIPE_PREVIEW_BYTES:
            yield Source(name, copy, stream, encoding)
        else:
            shutil.copyfileobj(stream, copy)
            yield Source(name, copy, None, encoding)


def _stdin() -> IO[bytes]:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Name a file, or pipe one in.")
    return sys.stdin.buffer


def _opened(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        cause = "it is a folder, not a file" if path.is_dir() else error.strerror
        raise InputError(f"Can't read {path}: {cause}.") from None


def _known_encoding(encoding: str) -> str:
    try:
        # A few of Python's codecs, such as idna, aren't for files, and fail here.
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, UnicodeError):
        raise InputError(
            f"{encoding!r} isn't a known encoding. Examples are utf-8, utf-16 and cp1250."
        ) from None
    return codecs.lookup(encoding).name
