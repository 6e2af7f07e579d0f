"""Word vectors: spaCy's, NLTK's sample of Google News word2vec, or a user's own file."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np
from wordfreq import top_n_list

from samesense.atomic import atomic_file, atomic_folder
from samesense.errors import InputError, ModelError
from samesense.models.papers.vector_files import Vector, read_vectors
from samesense.progress import log
from samesense.resources.download import file_sha256
from samesense.resources.locations import home
from samesense.resources.nltk_data import WORD2VEC, nltk_item
from samesense.resources.spacy_models import SPACY_LARGE

_SPACY, _SAMPLE, _FILE = "spacy-lg", "word2vec-sample", "file"
_COMMON_WORDS = 4000


@dataclass(frozen=True, eq=False)
class WordVectors:
    # JSON that a saved model keeps, and from which `find_vectors` gets these vectors again.
    description: Mapping[str, Any]
    _table: Vector
    _row_of: Callable[[str], int | None]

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
            name = self.description.get("path", "The vectors' file")
            raise InputError(f"{name} has no vectors for common English words. Give English ones.")
        return rows


def load_vectors(path: str | os.PathLike[str] | None = None) -> WordVectors:
    """The vectors of a GloVe or word2vec file, or by default those of spaCy's large model."""
    if path is None:
        return _spacy_vectors()
    file = Path(path).absolute()
    if not file.is_file():
        raise InputError(f"There is no file {path}. Give a GloVe or word2vec file.")
    description = {"source": _FILE, "path": str(file), "sha256": _checksum(file)}
    return _vectors_of(description, description["sha256"], file)


@cache
def word2vec_sample() -> WordVectors:
    """The 43,981 words of Google News word2vec that NLTK distributes."""
    description = {"source": _SAMPLE}
    if converted := _converted(_cache_folder(_SAMPLE)):
        return WordVectors(description, *converted)
    return _vectors_of(description, _SAMPLE, nltk_item(WORD2VEC) / "pruned.word2vec.txt")


def find_vectors(description: Mapping[str, Any]) -> WordVectors:
    """The very vectors that a model was trained with."""
    if description["source"] == _SPACY:
        return _spacy_vectors()
    if description["source"] == _SAMPLE:
        return word2vec_sample()
    checksum, original = description["sha256"], Path(description["path"])
    if checksum.isalnum() and (converted := _converted(_cache_folder(checksum))):
        return WordVectors(description, *converted)
    # The model may come from a system with the other path separator.
    spare = home() / "vectors" / description["path"].replace("\\", "/").rpartition("/")[2]
    for file in (original, spare):
        if file.is_file() and _checksum(file) == checksum:
            return _vectors_of(description, checksum, file)
    raise ModelError(
        f"This model was trained with the word vectors {original}, which "
        f"{'have changed' if original.is_file() else 'are no longer there'}. "
        f"Put the original file there or at {spare}, or train the model again."
    )


@cache
def _spacy_vectors() -> WordVectors:
    vocabulary = SPACY_LARGE.path() / "vocab"
    import srsly
    from spacy.strings import StringStore

    try:
        table = np.load(vocabulary / "vectors", mmap_mode="r")
        rows = dict(srsly.read_msgpack(vocabulary / "key2row"))
    except (OSError, ValueError, EOFError) as error:
        raise SPACY_LARGE.unreadable(error) from error
    # Looking a word up in a store gives its key, and adds nothing to the store.
    keys = StringStore()
    return WordVectors({"source": _SPACY}, np.asarray(table), lambda word: rows.get(keys[word]))


def _cache_folder(key: str) -> Path:
    return home() / "cache" / "vectors" / key


def _checksum(file: Path) -> str:
    """Remembered while the file is untouched, since hashing gigabytes takes seconds."""
    status = file.stat()
    state = ascii((str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    note = _cache_folder(f"{hashlib.sha256(state.encode()).hexdigest()}.txt")
    with suppress(OSError, ValueError):
        return bytes.fromhex(note.read_text(encoding="ascii")).hex()
    checksum = file_sha256(file)
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(note) as stream:
            stream.write(checksum.encode())
    return checksum


def _vectors_of(description: Mapping[str, Any], key: str, file: Traversable) -> WordVectors:
    """Files are converted once into an array that later loads are able to memory-map."""
    folder = _cache_folder(key)
    if converted := _converted(folder):
        return WordVectors(description, *converted)
    log.info("Reading the word vectors %s", file)
    with file.open("rb") as stream:
        words, table = read_vectors(stream, str(file))
    # A read-only home costs time, nothing more.
    with suppress(OSError), atomic_folder(folder) as partial:
        np.save(partial / "table.npy", table)
        (partial / "words.json").write_text(json.dumps(words), encoding="ascii")
    return WordVectors(description, table, _row_finder(words))


def _converted(folder: Path) -> tuple[Vector, Callable[[str], int | None]] | None:
    try:
        return _read_converted(folder)
    except (OSError, ValueError, EOFError):
        return None


@lru_cache(maxsize=4)
def _read_converted(folder: Path) -> tuple[Vector, Callable[[str], int | None]]:
    words = json.loads((folder / "words.json").read_bytes())
    return np.asarray(np.load(folder / "table.npy", mmap_mode="r")), _row_finder(words)


def _row_finder(words: list[str]) -> Callable[[str], int | None]:
    # Files list frequent words first, so the first of two equal words wins.
    return dict(zip(reversed(words), reversed(range(len(words))), strict=True)).get
