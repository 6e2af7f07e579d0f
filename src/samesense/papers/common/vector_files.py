"""Reading GloVe and word2vec files, as text or binary, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.typing import NDArray

from samesense.errors import InputError

Vector = NDArray[np.float32]
_Stream = IO[bytes] | io.BufferedIOBase

_HEADER = re.compile(rb"(\d+) (\d+)\s*")
_GZIP_MAGIC, _ZIP_MAGIC = b"\x1f\x8b", b"PK\x03\x04"
_VALUE = re.compile(rb"-?\d+\.\d+(?:[eE][-+]?\d+)?")
_LONGEST_LINE = 1 << 20


def read_vectors(stream: IO[bytes], label: str) -> tuple[list[str], Vector]:
    """The words, and their vectors as rows. `label` names the file in errors."""
    if _starts_with(stream, _ZIP_MAGIC):
        raise InputError(f"{label} is a zip archive. Unzip it, and give one of its files.")
    words: list[str] = []
    values = bytearray()
    try:
        for word, vector in _entries(_decompressed(stream)):
            if not np.isfinite(vector).all():
                raise ValueError("a value isn't a finite number")
            words.append(word.decode("utf-8", errors="replace"))
            values += vector.tobytes()
        if not words:
            raise ValueError("there is none")
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{label}, vector {len(words) + 1:,}: {error}. "
            "Give a whole GloVe or word2vec file, as text or binary."
        ) from error
    return words, np.frombuffer(values, dtype=np.float32).reshape(len(words), -1)


def _starts_with(stream: IO[bytes], magic: bytes) -> bool:
    start = stream.read(len(magic))
    stream.seek(0)
    return start == magic


def _decompressed(stream: IO[bytes]) -> _Stream:
    is_gzip = _starts_with(stream, _GZIP_MAGIC)
    return io.BufferedReader(gzip.GzipFile(fileobj=stream)) if is_gzip else stream


def _entries(stream: _Stream) -> Iterator[tuple[bytes, Vector]]:
    first = stream.readline(_LONGEST_LINE)
    line = first.removeprefix(codecs.BOM_UTF8)
    header = _HEADER.fullmatch(line)
    if header is None:
        stream.seek(len(first) - len(line))
        yield from _text_entries(stream, len(line.split()) - 1)
        return
    count, dimensions = map(int, header.groups())
    if not 0 < dimensions < _LONGEST_LINE:
        raise ValueError(f"the header gives {dimensions} dimensions")
    row = stream.readline(_LONGEST_LINE).rstrip(b"\n")
    is_text = _is_text_row(row, dimensions)
    stream.seek(len(first))
    found = 0
    for entry in (_text_entries if is_text else _binary_entries)(stream, dimensions):
        found += 1
        yield entry
    if found != count:
        raise ValueError(f"the header promises {count:,} vectors, but there are {found:,}")


def _is_text_row(row: bytes, dimensions: int) -> bool:
    fields = row.split()
    try:
        return len([float(field) for field in fields[1:][-dimensions:]]) >= min(dimensions, 2)
    except ValueError:
        return False


def _text_entries(stream: _Stream, dimensions: int) -> Iterator[tuple[bytes, Vector]]:
    for line in filter(bytes.strip, stream):
        # Split from the right: a few of GloVe's words contain spaces.
        word, *values = line.rsplit(None, max(dimensions, 1))
        if not values or len(values) != dimensions:
            raise ValueError(f"it has {len(values)} values after the word")
        if any(map(_VALUE.fullmatch, word.split()[1:])):
            raise ValueError(f"it has more than {dimensions} values after the word")
        try:
            vector = np.array(list(map(float, values)), dtype=np.float32)
        except ValueError:
            raise ValueError("a value isn't a number") from None
        yield word, vector


def _binary_entries(stream: _Stream, dimensions: int) -> Iterator[tuple[bytes, Vector]]:
    while True:
        word = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            word += byte
        if not byte and not word.strip():
            return
        values = stream.read(4 * dimensions)
        if len(values) < 4 * dimensions:
            raise ValueError("the file ends inside it")
        yield bytes(word.lstrip(b"\n")), np.frombuffer(values, dtype="<f4").astype(np.float32)
