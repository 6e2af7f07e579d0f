"""Word vectors: spaCy's, NLTK's sample of Google News word2vec, or a user's own file."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from wordfreq import top_n_list

from samesense.errors import InputError, ModelError
from samesense.papers.common.vector_cache import RowOf, cached, checksum_of, converted
from samesense.papers.common.vector_files import Vector
from samesense.resources.locations import home
from samesense.resources.nltk_data import WORD2VEC, nltk_item
from samesense.resources.spacy_models import SPACY_LARGE

_SPACY, _SAMPLE, _FILE = "spacy-lg", "word2vec-sample", "file"
_SHA256 = re.compile("[0-9a-f]{64}")
_COMMON_WORDS = 4000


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
    checksum = checksum_of(file)
    description = {"source": _FILE, "name": file.name, "sha256": checksum}
    return WordVectors(description, *(cached(checksum) or converted(checksum, file)))


@cache
def word2vec_sample() -> WordVectors:
    """The 43,981 words of Google News word2vec that NLTK distributes."""
    found = cached(_SAMPLE) or converted(_SAMPLE, nltk_item(WORD2VEC) / "pruned.word2vec.txt")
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
    if found := cached(checksum):
        return WordVectors(description, *found)
    # The model may be a stranger's, so the name mustn't lead out of the folder on any system.
    file = home() / "vectors" / PureWindowsPath(description["name"]).name
    if file.is_file() and checksum_of(file) == checksum:
        return WordVectors(description, *converted(checksum, file))
    raise ModelError(
        f"This model needs the word vectors that it was trained with"
        f"{', and the file of that name is another' if file.is_file() else ''}. "
        f"Put {file.name} in {file.parent}, or train the model again."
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
