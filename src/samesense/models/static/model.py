"""Running the static-vector model."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from samesense.models.base import Model
from samesense.models.inputs import Pair
from samesense.models.reading import Reading
from samesense.models.saved import SavedModel
from samesense.models.static.words import WORD, Vocabulary, plain_form
from samesense.text.normalise import normalise


class StaticVectors(Model):
    def __init__(self, saved: SavedModel, name: str) -> None:
        super().__init__(saved, name)
        arrays = saved.arrays("vectors.npz")
        table = arrays["codes"] * arrays["scales"][:, None]
        vocabulary = Vocabulary(saved.files["pieces.txt"].decode().split("\n"))
        self._word = lru_cache(50_000)(
            lambda w: table[vocabulary.rows(plain_form(w))].sum(0).tobytes()
        )

    def _words(self, text: str) -> NDArray[np.float32]:
        return np.frombuffer(b"".join(map(self._word, WORD.findall(text))), np.float32).reshape(
            -1, 256
        )

    def embed(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """One unit row for each text, and a row of zeros for a blank."""
        rows = np.array([self._words(normalise(t)).sum(0) for t in texts], np.float32).reshape(
            -1, 256
        )
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)

    def _score_sentences(self, pairs: Sequence[Pair]) -> list[float]:
        a, b = (self.embed(side) for side in zip(*pairs, strict=True))
        return (5.6 * (a * b).sum(1) - 0.8).tolist()

    def _features(self, a: str, b: str) -> dict[str, float]:
        return {"cosine": float(self.embed([a, b]).prod(0).sum())}

    def _read(self, pairs: Sequence[Pair]) -> Iterable[Reading]:
        for pair, score in zip(pairs, self._score_sentences(pairs), strict=True):
            a, b = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in map(self._words, pair))
            spans_a, spans_b = ([m.span() for m in WORD.finditer(text)] for text in pair)
            yield Reading(score, spans_a, spans_b, a @ b.T)
