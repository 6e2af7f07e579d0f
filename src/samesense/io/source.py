"""A file or a pipe, as bytes and as lines of text that can be read more than once."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from samesense.errors import InputError

MAX_ROW_CHARACTERS = 10_000_000
PIPE_PREVIEW_BYTES = 1 << 20
ZIP, OLD_OFFICE, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15"
COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY")

# A preview needs some whole rows to judge a pipe by.
_PREVIEW_LINES = 20
_MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
# Decoding runs ahead of the lines, so bad bytes are flagged and found when their line is reached.
_BAD_BYTES = "\udcff"
codecs.register_error("samesense.flag", lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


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
    """`file` can be rewound. `pipe` has what is still to come after it, if anything."""

    def __init__(self, name: str, file: IO[bytes], pipe: IO[bytes] | None, encoding: str) -> None:
        self.name, self.file, self.pipe = name, file, pipe
        #: Whether a pass ends where `file` does, short of the pipe. Clear it for the last pass.
        self.is_preview = pipe is not None
        # Every pass must see the same rows, even of a log that is still being written.
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self.start = file.read(4096)
        marked = [code for code in _MARKED if self.start.startswith("\ufeff".encode(code))]
        self._encoding = marked[0] if marked else encoding
        self.is_plain_utf8 = not marked and encoding == "utf-8"
        self.opening = self.start.decode(self._encoding, "replace").lstrip("\ufeff")

    def wait_for_the_end(self) -> None:
        """Copy the rest of a pipe, for a format that can't be read as it arrives."""
        if self.pipe:
            self.file.seek(0, io.SEEK_END)
            shutil.copyfileobj(self.pipe, self.file)
            self.pipe, self.is_preview, self.size = None, False, self.file.tell()

    def lines(self, limit: int = MAX_ROW_CHARACTERS) -> Iterator[str]:
        """A pass over the lines, with their endings. One of over `limit` characters is refused."""
        # UTF-16 without a mark is valid UTF-8, but full of control characters.
        if len(re.findall("[\x00-\x08\x0e-\x1a]", self.opening)) > 8 + len(self.opening) // 20:
            raise self._undecodable(1)
        data = _Pass(self.file, self.size, None if self.is_preview else self.pipe)
        text = io.TextIOWrapper(io.BufferedReader(data), self._encoding, "samesense.flag", "")
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            if len(line) > limit:
                raise InputError(
                    f"{self.name}, line {number} has over {limit:,} characters, "
                    "which is the limit. Check that the file has one row on each line."
                )
            if self.is_preview and not line.endswith(("\n", "\r")):
                return
            if _BAD_BYTES in line:
                raise self._undecodable(number)
            # Files joined end to end keep their byte-order marks.
            yield line.lstrip("\ufeff")

    def _undecodable(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line} isn't {self._encoding} text. Save the file as UTF-8, or "
            "name its encoding, as in --encoding cp1252 for Western Windows."
        )


@contextmanager
def open_source(
    path: str | os.PathLike[str], encoding: str | None, streaming: bool = False
) -> Iterator[Source]:
    """Open a file, or stdin for "-". A pipe is copied to disk unless `streaming` is set."""
    name, encoding = "stdin" if path == "-" else str(path), known_encoding(encoding or "utf-8")
    with ExitStack() as stack:
        if path == "-" and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("Name a file, or pipe one in.")
        try:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            cause = "it is a folder, not a file" if Path(path).is_dir() else error.strerror
            raise InputError(f"Can't read {path}: {cause}.") from None
        # Asking the stream won't do: on Windows, a pipe says that it can seek.
        if path != "-" and Path(path).is_file():
            yield Source(name, stream, None, encoding)
            return
        copy = stack.enter_context(tempfile.SpooledTemporaryFile(2 * PIPE_PREVIEW_BYTES))
        copy.write(start := stream.read(PIPE_PREVIEW_BYTES))
        source = Source(name, copy, stream, encoding)
        if not streaming or len(start) < PIPE_PREVIEW_BYTES or start.count(b"\n") < _PREVIEW_LINES:
            source.wait_for_the_end()
        yield source


@contextmanager
def open_text(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[Source]:
    """Open a text file that is no table, or stdin for "-"."""
    with open_source(path, encoding) as source:
        if source.start.startswith((ZIP, OLD_OFFICE, PARQUET, *COMPRESSED, b"%PDF-", b"{\\rtf")):
            raise InputError(f"{source.name} isn't a text file. Save it as plain text.")
        yield source


def known_encoding(encoding: str) -> str:
    try:
        # A few of Python's codecs, such as idna, aren't for files, and fail here.
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} isn't a known encoding. Examples are utf-8, utf-16 and cp1252."
        ) from None
    return codecs.lookup(encoding).name
