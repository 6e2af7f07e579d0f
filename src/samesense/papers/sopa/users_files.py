"""A user's own corpus, or DBpedia's labels, in place of the default substitutes."""

import re
from collections.abc import Iterator
from pathlib import Path

from samesense.errors import InputError
from samesense.papers.common.corpus_lines import numbered_lines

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
        return ("\n".join(line for _, line in numbered_lines(file)) for file in files_of(path))
    return (line for _, line in numbered_lines(path))


def read_labels(path: Path) -> Iterator[str]:
    """The English labels of an N-Triples file, such as DBpedia's labels_en.ttl.bz2."""
    for file in files_of(path):
        for number, line in numbered_lines(file):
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
