"""A user's own corpus, or DBpedia's labels, in place of the default substitutes."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from samesense.errors import InputError

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_TRIPLE = re.compile(r'<[^>]+>\s+<[^>]+>\s+"((?:[^"\\]|\\.)*)"(?:@([\w-]+))?\s*(?:<[^>]+>\s*)?\.')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))")


def files_of(path: Path) -> list[Path]:
    """The file itself, or the visible files at any depth of a folder."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    )


def read_documents(path: Path) -> Iterator[str]:
    """A file holds one document on each line; a folder holds one in each file."""
    if path.is_dir():
        return ("\n".join(line for _, line in _lines(file)) for file in files_of(path))
    return (line for _, line in _lines(path))


def read_labels(path: Path) -> Iterator[str]:
    """The English labels of an N-Triples file, such as DBpedia's labels_en.ttl.bz2."""
    for file in files_of(path):
        for number, line in _lines(file):
            if line.startswith("#"):
                continue
            triple = _TRIPLE.fullmatch(line)
            if triple is None:
                raise InputError(
                    f"{file}, line {number:,}: not a label triple. Give DBpedia's labels file, "
                    'whose lines read <resource> <label> "Title"@en .'
                )
            if (triple[2] or "en").lower().partition("-")[0] == "en":
                yield _ESCAPE.sub(_unescaped, triple[1])


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return " " if escape[3] in "tnrbf" else escape[3]
    return chr(int(escape[1] or escape[2], 16))


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, with their numbers."""
    number = 0
    try:
        with _OPENERS.get(file.suffix.lower(), open)(file, "rb") as stream:
            for number, line in enumerate(stream, 1):
                if text := line.decode("utf-8-sig").strip():
                    yield number, text
    except UnicodeDecodeError as error:
        raise InputError(f"{file}, line {number:,}: not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Couldn't read {file}: {error}.") from error
