"""Files of word vectors, converted once into arrays that later loads can memory-map."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np

from samesense.atomic import atomic_file, atomic_folder
from samesense.papers.common.vector_files import Vector, read_vectors
from samesense.progress import log
from samesense.resources.download import file_sha256
from samesense.resources.locations import home

#: Gives a word's row in a table of vectors, or None.
RowOf = Callable[[str], int | None]


def checksum_of(file: Path) -> str:
    """Remembered while the file is untouched, since hashing gigabytes takes seconds."""
    status = file.stat()
    state = ascii((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    note = _in_cache(f"{hashlib.sha256(state.encode()).hexdigest()}.txt")
    with suppress(OSError, ValueError):
        return bytes.fromhex(note.read_text(encoding="ascii")).hex()
    checksum = file_sha256(file)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(note) as stream:
            stream.write(checksum.encode())
    return checksum


def cached(key: str) -> tuple[Vector, RowOf] | None:
    try:
        return _read_converted(_in_cache(key))
    except (OSError, ValueError, EOFError):
        return None


def converted(key: str, file: Traversable) -> tuple[Vector, RowOf]:
    """The file's vectors, which are then kept under `key`."""
    log.info("Reading the word vectors %s", file)
    with file.open("rb") as stream:
        words, table = read_vectors(stream, str(file))
    # A read-only home costs time, nothing more.
    with suppress(OSError), atomic_folder(_in_cache(key)) as partial:
        np.save(partial / "table.npy", table)
        (partial / "words.json").write_text(json.dumps(words), encoding="ascii")
    return table, _row_finder(words)


def _in_cache(name: str) -> Path:
    return home() / "cache" / "vectors" / name


@lru_cache(maxsize=4)
def _read_converted(folder: Path) -> tuple[Vector, RowOf]:
    words = json.loads((folder / "words.json").read_bytes())
    return np.asarray(np.load(folder / "table.npy", mmap_mode="r")), _row_finder(words)


def _row_finder(words: list[str]) -> RowOf:
    # Files list frequent words first, so the first of two equal words wins.
    return dict(zip(reversed(words), reversed(range(len(words))), strict=True)).get
