"""Measures 8, 10, 11 and 12: sentences are alike if, as queries, they find the same things."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from bm25s import BM25
from bm25s.stopwords import STOPWORDS_EN
from numpy.typing import NDArray

from samesense.errors import InputError
from samesense.lexicon.string_arrays import packed, unpacked
from samesense.papers.common.syntax import Parse
from samesense.papers.common.words import stems

# As in the authors' program: the documents for measures 8 and 12, and measure 10's depth and p.
RETRIEVED_DOCUMENTS = 70
RANKING_DEPTH = 199
_PERSISTENCE = 0.95
# Lucene's defaults, like the stop words.
_K1, _B = 1.2, 0.75
_STOP_WORDS = frozenset(STOPWORDS_EN)
_WORD = re.compile(r"\w+")
_POSSESSIVE = re.compile(r"['’]s\b")
_MOST_DOCUMENTS = 100_000_000
_MATRIX = ("data", "indices", "indptr")
_HITS_PER_PHRASE = 5


class Ranking(NamedTuple):
    """Matching documents, best first."""

    documents: NDArray[np.intp]
    scores: NDArray[np.float32]

    def top(self, count: int) -> dict[int, float]:
        return dict(zip(self.documents[:count].tolist(), self.scores[:count].tolist(), strict=True))


def search_terms(text: str) -> list[str]:
    words = _WORD.findall(_POSSESSIVE.sub("", text.lower()))
    return stems([word for word in words if word not in _STOP_WORDS])


def index_arrays(documents: Iterable[str], label: str) -> dict[str, NDArray[Any]]:
    """Index the documents, as the arrays that a `SearchIndex` is made from."""
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(t, len(numbers)) for t in search_terms(text)] for text in documents]
    if not numbers:
        raise InputError(f"{label} has no words to index. Give English text.")
    if len(rows) > _MOST_DOCUMENTS:
        raise InputError(f"{label} has over {_MOST_DOCUMENTS:,} documents. Give a part of it.")
    engine = BM25(k1=_K1, b=_B, method="lucene")
    engine.index((rows, numbers), create_empty_token=False, show_progress=False)
    # Saving is how bm25s gives out its matrix: each term's score in each document, by column.
    with TemporaryDirectory() as folder:
        engine.save(folder, **{f"{name}_name": f"{name}.npy" for name in _MATRIX})
        matrix = {name: np.load(Path(folder, f"{name}.npy")) for name in _MATRIX}
    return {**matrix, "terms": packed(numbers), "documents": np.array(len(rows))}


class SearchIndex:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._numbers = {term: number for number, term in enumerate(unpacked(arrays["terms"]))}
        documents = int(arrays["documents"])
        # Each search makes a score for every document.
        if not 0 < documents <= _MOST_DOCUMENTS or len(arrays["indptr"]) != len(self._numbers) + 1:
            raise ValueError("a search index's arrays don't fit together")
        self._documents = documents
        self._scores, self._holders, self._starts = (arrays[name] for name in _MATRIX)

    def search(self, query: str, count: int) -> Ranking:
        """A document's score is the sum of the query's terms' scores. Ties go to the earlier."""
        scores = np.zeros(self._documents, np.float32)
        for term in search_terms(query):
            if (number := self._numbers.get(term)) is not None:
                column = slice(*self._starts[number : number + 2])
                scores[self._holders[column]] += self._scores[column]
        found = np.flatnonzero(scores > 0)
        if len(found) > count:
            found = found[scores[found] >= np.partition(scores[found], -count)[-count]]
        best = found[np.argsort(-scores[found], kind="stable")[:count]]
        return Ranking(best, scores[best])


def retrieval_similarity(a: Ranking, b: Ranking) -> float:
    """8 and 12: 1 - the mean relative difference in score of the documents that both retrieve."""
    first, second = a.top(RETRIEVED_DOCUMENTS), b.top(RETRIEVED_DOCUMENTS)
    gaps = [abs(s - second[d]) / max(s, second[d]) for d, s in first.items() if d in second]
    return 1 - sum(gaps) / len(gaps) if gaps else 0.0


def rank_biased_overlap(a: Ranking, b: Ranking) -> float:
    """10: (1 - p) Σ p^(d-1) X_d / d, where X_d documents are in both top-d lists."""
    depths = np.arange(1, min(len(a.documents), len(b.documents), RANKING_DEPTH) + 1)
    _, in_a, in_b = np.intersect1d(a.documents, b.documents, return_indices=True)
    shared = np.searchsorted(np.sort(np.maximum(in_a, in_b)), depths)
    return float((1 - _PERSISTENCE) * (_PERSISTENCE ** (depths - 1) * shared / depths).sum())


class EntityLinker:
    """An index of titles, and `entities`: the number of the entity that each title names."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._titles = SearchIndex(arrays)
        self._entities = arrays["entities"]

    def link(self, parse: Parse) -> dict[int, float]:
        """Each entity that a noun phrase finds, with its best score."""
        linked: dict[int, float] = {}
        for phrase in parse.noun_chunks:
            if all(token.pos == "PRON" for token in parse.tokens[phrase.start : phrase.end]):
                continue
            hits = self._titles.search(parse.text_of(phrase), _HITS_PER_PHRASE)
            for title, score in hits.top(_HITS_PER_PHRASE).items():
                entity = int(self._entities[title])
                linked[entity] = max(score, linked.get(entity, 0.0))
        return linked
