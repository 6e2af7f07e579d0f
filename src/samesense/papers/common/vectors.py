"""Word vectors: spaCy's, NLTK's sample of Google News word2vec, or a user's own file."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources.abc import Traversable
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from wordfreq import top_n_list

from samesense.atomic import atomic_file, atomic_folder
from samesense.errors import InputError, ModelError
from samesense.papers.common.vector_files import Vector, read_vectors
from samesense.progress import log
from samesense.resources.download import file_sha256
from samesense.resources.locations import home
from samesense.resources.nltk_data import WORD2VEC, nltk_item
from samesense.resources.spacy_models import SPACY_LARGE

_SPACY, _SAMPLE, _FILE = "spacy-lg", "word2vec-sample", "file"
_SHA256 = re.compile("[0-9a-f]{64}")
_COMMON_WORDS = 4000
#: Gives a word's row in a table of vectors, or None.
RowOf = Callable[[str], int | None]


@dataclass(frozen=True, eq=False)
class WordVectors:
    # JSON that a saved model keeps, and from which `find_vectors` gets these vectors again.
    description: Mapping[str, Any]
    _table: Vector
    _row_of: RowOf

    @property
    def dimensions(self) -> int:
        return int(self._table.shape[1])

    def get(self, word: str) -> Vector | None:
        """The vector of the word as written, else in lower case, capitalised or in capitals."""
        for form in (word, word.lower(), word.capitalize(), word.upper()):
            if (row := self._row_of(form)) is not None:
                return np.array(self._table[row], dtype=np.float32)
        return None

    def matrix(self, words: Iterable[str]) -> Vector:
        """One row for each word; zeros for a word without a vector."""
        zeros = np.zeros(self.dimensions, dtype=np.float32)
        rows = [zeros if (vector := self.get(word)) is None else vector for word in words]
        return np.array(rows, dtype=np.float32).reshape(len(rows), self.dimensions)

    def of_common_words(self) -> Vector:
        """The rows that the commonest English words have. Vectors without any are refused."""
        rows = self.matrix(top_n_list("en", _COMMON_WORDS))
        rows = rows[rows.any(axis=1)]
        if len(np.unique(rows, axis=0)) < 2:
            name = self.description.get("name", "The vectors' file")
            raise InputError(f"{name} has no vectors for common English words. Give English ones.")
        return rows


def load_vectors(path: str | os.PathLike[str] | None = None) -> WordVectors:
    """The vectors of a GloVe or word2vec file, or by default those of spaCy's large model."""
    if path is None:
        return _spacy_vectors()
    file = Path(path).absolute()
    if not file.is_file():
        raise InputError(f"There is no file {path}. Give a GloVe or word2vec file.")
    checksum = _checksum_of(file)
    description = {"source": _FILE, "name": file.name, "sha256": checksum}
    return WordVectors(description, *(_cached(checksum) or _converted(checksum, file)))


@cache
def word2vec_sample() -> WordVectors:
    """The 43,981 words of Google News word2vec that NLTK distributes."""
    found = _cached(_SAMPLE) or _converted(_SAMPLE, nltk_item(WORD2VEC) / "pruned.word2vec.txt")
    return WordVectors({"source": _SAMPLE}, *found)


def find_vectors(description: Mapping[str, Any]) -> WordVectors:
    """The very vectors that a model was trained with."""
    if description["source"] == _SPACY:
        return _spacy_vectors()
    if description["source"] == _SAMPLE:
        return word2vec_sample()
    checksum = description["sha256"]
    if description["source"] != _FILE or not _SHA256.fullmatch(checksum):
        raise ValueError("the word vectors' source or checksum isn't valid")
    if found := _cached(checksum):
        return WordVectors(description, *found)
    # The model may be a stranger's, so the name mustn't lead out of the folder on any system.
    file = home() / "vectors" / PureWindowsPath(description["name"]).name
    if file.is_file() and _checksum_of(file) == checksum:
        return WordVectors(description, *_converted(checksum, file))
    raise ModelError(
        f"This model needs the word vectors that it was trained with"
        f"{', and the file of that name is another' if file.is_file() else ''}. "
        f"Put {file.name} in {file.parent}, or train the model again."
    )


@cache
def _spacy_vectors() -> WordVectors:
    vocabulary = SPACY_LARGE.path() / "vocab"
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    try:
        # A word's key is its hash, so the words themselves needn't be read.
        stored = Vectors().from_disk(vocabulary, exclude=["strings"])
        if not (stored.size and stored.n_keys):
            raise ValueError("its vectors are missing")
    except (OSError, ValueError, EOFError) as error:
        raise SPACY_LARGE.unreadable(error) from error
    keys, rows = StringStore(), stored.key2row
    return WordVectors({"source": _SPACY}, stored.data, lambda word: rows.get(keys[word]))


def _checksum_of(file: Path) -> str:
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


def _cached(key: str) -> tuple[Vector, RowOf] | None:
    try:
        return _read_converted(_in_cache(key))
    except (OSError, ValueError, EOFError):
        return None


def _converted(key: str, file: Traversable) -> tuple[Vector, RowOf]:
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
