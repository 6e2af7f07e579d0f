"""Measures 8, 10 and 12: two sentences are alike if, as queries, they find the same documents."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from bm25s import BM25
from bm25s.stopwords import STOPWORDS_EN
from numpy.typing import NDArray

from samesense.errors import InputError
from samesense.lexicon.string_arrays import packed, unpacked
from samesense.papers.common.frequency_and_stem import stems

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
    matrix = {name: np.asarray(engine.scores[name]) for name in _MATRIX}
    return {**matrix, "terms": packed(numbers), "documents": np.array(len(rows))}


class SearchIndex:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._numbers = {term: number for number, term in enumerate(unpacked(arrays["terms"]))}
        documents = int(arrays["documents"])
        # Each search makes a score for every document.
        if not 0 < documents <= _MOST_DOCUMENTS or len(arrays["indptr"]) != len(self._numbers) + 1:
            raise ValueError("a search index's arrays don't fit together")
        # BM25.load sets the same attributes, but reads only from a folder in its own format.
        self._engine = BM25(k1=_K1, b=_B, method="lucene")
        self._engine.scores = {name: arrays[name] for name in _MATRIX}
        self._engine.scores["num_docs"] = documents
        self._engine.nonoccurrence_array = None

    def search(self, query: str, count: int) -> Ranking:
        """Ties go to the earlier document. BM25.retrieve would pad the list with non-matches."""
        terms = [self._numbers[term] for term in search_terms(query) if term in self._numbers]
        scores = self._engine.get_scores_from_ids(terms) if terms else np.zeros(0, np.float32)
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
