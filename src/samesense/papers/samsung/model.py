"""What all of the paper's models share: reading a pair, and explaining it by the aligner."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.protocols import ModelInfo, Reading
from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import PARAPHRASES_FILE, Paraphrases, default_paraphrases
from samesense.papers.common.vectors import find_vectors
from samesense.papers.samsung.offsets import source_tokens
from samesense.papers.samsung.sentence import Comparison, Reader
from samesense.papers.samsung.word_space import WordSpace

SPACE_FILE = "word-space.npz"

Features = dict[str, float]


class SamsungModel(ABC):
    info = ModelInfo("samesense reproduce samsung")

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        if not saved.files:
            # An untrained model takes in its word list, so that its fingerprint covers it.
            saved = replace(saved, files={PARAPHRASES_FILE: default_paraphrases().content})
        self.saved = saved
        space = None
        if "vectors" in saved.settings:
            space = WordSpace(find_vectors(saved.settings["vectors"]), saved.arrays(SPACE_FILE))
        paraphrases = Paraphrases(saved.files[PARAPHRASES_FILE])
        self._reader = Reader(paraphrases, space, saved.settings["unify_values"])

    @abstractmethod
    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        """The score, and the signals behind it."""

    def score(self, pairs: Sequence[Pair]) -> Iterator[float]:
        return (self._judge(comparison)[0] for comparison in self._compare(pairs))

    def features(self, a: str, b: str) -> Features:
        return self._judge(self._compare([(a, b)])[0])[1]

    def align(self, pairs: Sequence[Pair]) -> Iterator[Reading]:
        for (a, b), comparison in zip(pairs, self._compare(pairs), strict=True):
            (first, rows), (second, columns) = (
                source_tokens(text, s.parse.text, s.parse.spans)
                for text, s in zip(sorted((a, b)), (comparison.a, comparison.b), strict=True)
            )
            links = np.zeros((len(first), len(second)), dtype=np.float32)
            for (i, j), similarity in comparison.links.items():
                links[rows[i], columns[j]] = max(similarity, links[rows[i], columns[j]])
            score = self._judge(comparison)[0]
            if a <= b:
                yield Reading(score, first, second, links, linked=True)
            else:
                yield Reading(score, second, first, links.T, linked=True)

    def _compare(self, pairs: Sequence[Pair]) -> list[Comparison]:
        # Every module is symmetric. One fixed order makes their rounding so too.
        return self._reader.compare([(min(pair), max(pair)) for pair in pairs])
