"""The paper's scorers (sections 2.1 to 2.3). Each explains a pair by the aligner's links."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.protocols import TOP_SCORE, ModelInfo, Reading
from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import PARAPHRASES_FILE, Paraphrases, default_paraphrases
from samesense.papers.common.checkpoints import REVISION
from samesense.papers.common.vectors import find_vectors
from samesense.papers.samsung import regressions
from samesense.papers.samsung.aligners import (
    bag_difference,
    corrected_features,
    has_antonyms,
    modified_share,
    negation_differs,
)
from samesense.papers.samsung.autoencoder import (
    Encoder,
    MatrixOptions,
    TreePair,
    extra_features,
    pool,
)
from samesense.papers.samsung.bigru import CLASSES, BiGru
from samesense.papers.samsung.offsets import source_tokens
from samesense.papers.samsung.sentence import Comparison, Reader
from samesense.papers.samsung.word_space import UNSTATED_OPTIONS, WordSpace

Features = dict[str, float]

# The kinds of saved model, and their files.
ALIGNER, MODIFIED, CORRECTED = "samsung-aligner", "samsung-modified", "samsung-corrected"
BIGRU, AUTOENCODER, ENSEMBLE = "samsung-bigru", "samsung-autoencoder", "samsung-ensemble"
SPACE_FILE = "word-space.npz"
ENCODER_FILE, AUTOENCODER_FILE = "encoder.npz", "autoencoder-svr.npz"
CORRECTED_FILE, BIGRU_FILE, ENSEMBLE_FILE = "corrected-svr.npz", "bigru.npz", "ensemble-svr.npz"


def untrained(kind: str) -> SavedModel:
    """An aligner with its word list, so that the list is saved and fingerprinted with it."""
    files = {PARAPHRASES_FILE: default_paraphrases().content}
    return SavedModel(kind, files, {"unify_values": True})


class SamsungModel(ABC):
    info = ModelInfo("samesense reproduce samsung", revision=str(REVISION))

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        space, paraphrases = None, Paraphrases(saved.files[PARAPHRASES_FILE])
        if "vectors" in saved.settings:
            vectors = find_vectors(saved.settings["vectors"])
            options = replace(UNSTATED_OPTIONS, **saved.settings.get("words", {}))
            space = WordSpace(vectors, saved.arrays(SPACE_FILE), paraphrases, options)
        self._reader = Reader(paraphrases, space, saved.settings["unify_values"])

    @abstractmethod
    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        """The score, and the signals behind it."""

    def score(self, pairs: Sequence[Pair]) -> Iterator[float]:
        return (self.predict(comparison)[0] for comparison in self._compare(pairs))

    def features(self, a: str, b: str) -> Features:
        return self.predict(self._compare([(a, b)])[0])[1]

    def align(self, pairs: Sequence[Pair]) -> Iterator[Reading]:
        for (a, b), comparison in zip(pairs, self._compare(pairs), strict=True):
            (first, rows), (second, columns) = (
                source_tokens(text, s.parse.text, s.parse.spans)
                for text, s in zip(sorted((a, b)), (comparison.a, comparison.b), strict=True)
            )
            links = np.zeros((len(first), len(second)), dtype=np.float32)
            for (i, j), similarity in comparison.links.items():
                links[rows[i], columns[j]] = max(similarity, links[rows[i], columns[j]])
            score = self.predict(comparison)[0]
            if a <= b:
                yield Reading(score, first, second, links, linked=True)
            else:
                yield Reading(score, second, first, links.T, linked=True)

    def _compare(self, pairs: Sequence[Pair]) -> list[Comparison]:
        # Every module is symmetric. One fixed order makes their rounding so too.
        return self._reader.compare([(min(pair), max(pair)) for pair in pairs])


class BasicAligner(SamsungModel):
    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        return TOP_SCORE * comparison.aligned_share, {"aligner": comparison.aligned_share}


class ModifiedAligner(SamsungModel):
    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        return TOP_SCORE * modified_share(comparison), {
            "aligner": comparison.aligned_share,
            "negation_differs": float(negation_differs(comparison)),
            "has_antonyms": float(has_antonyms(comparison)),
        }


class CorrectedAligner(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._regression = saved.arrays(CORRECTED_FILE)

    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        trained_with = len(self._regression["weights"])
        features = dict(islice(corrected_features(comparison).items(), trained_with))
        bags = regressions.bag_matrix([bag_difference(comparison)])
        term = regressions.bag_term(self._regression, bags)
        score = regressions.linear_scores(self._regression, [list(features.values())], term)
        return float(score[0]), features | {"bag_of_words": float(term[0])}


class BiGruModel(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._network = BiGru(saved.arrays(BIGRU_FILE))

    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        chances = self._network.probabilities(comparison.a.vectors, comparison.b.vectors)
        features = {f"probability_of_{k}": float(chance) for k, chance in enumerate(chances)}
        return float(chances @ CLASSES), features


class AutoencoderModel(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._encoder = Encoder(saved.arrays(ENCODER_FILE))
        self._options = MatrixOptions(**saved.settings["matrix"])
        self._regression = saved.arrays(AUTOENCODER_FILE)

    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        trees = TreePair(comparison)
        features = extra_features(trees, self._encoder, self._options)
        pooled = pool(trees.matrix(self._encoder, self._options))
        term = regressions.matrix_term(self._regression, pooled[None])
        score = regressions.linear_scores(self._regression, [list(features.values())], term)
        return float(score[0]), features | {"pooled_matrix": float(term[0])}


class Ensemble(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._members = {
            "aligner_modified": ModifiedAligner(saved, compute),
            "bigru": BiGruModel(saved, compute),
            "autoencoder": AutoencoderModel(saved, compute),
            "aligner_corrected": CorrectedAligner(saved, compute),
        }
        self._regression = saved.arrays(ENSEMBLE_FILE)

    def predict(self, comparison: Comparison) -> tuple[float, Features]:
        scores = {name: member.predict(comparison)[0] for name, member in self._members.items()}
        (score,) = regressions.linear_scores(self._regression, [list(scores.values())])
        return float(score), scores
