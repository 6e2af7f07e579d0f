"""The paper's scorers (sections 2.1 to 2.3), as models."""

from samesense.models.compute import Compute
from samesense.models.protocols import TOP_SCORE
from samesense.models.saved import SavedModel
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
from samesense.papers.samsung.model import Features, SamsungModel
from samesense.papers.samsung.sentence import Comparison

ENCODER_FILE, AUTOENCODER_FILE = "encoder.npz", "autoencoder-svr.npz"
CORRECTED_FILE, BIGRU_FILE, ENSEMBLE_FILE = "corrected-svr.npz", "bigru.npz", "ensemble-svr.npz"


class BasicAligner(SamsungModel):
    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        return TOP_SCORE * comparison.aligned_share, {"aligner": comparison.aligned_share}


class ModifiedAligner(SamsungModel):
    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        return TOP_SCORE * modified_share(comparison), {
            "aligner": comparison.aligned_share,
            "negation_differs": float(negation_differs(comparison)),
            "has_antonyms": float(has_antonyms(comparison)),
        }


class CorrectedAligner(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._regression = saved.arrays(CORRECTED_FILE)

    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        features = corrected_features(comparison)
        bags = regressions.bag_matrix([bag_difference(comparison)])
        term = regressions.bag_term(self._regression, bags)
        score = regressions.linear_scores(self._regression, [list(features.values())], term)
        return float(score[0]), features | {"bag_of_words": float(term[0])}


class BiGruModel(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._network = BiGru(saved.arrays(BIGRU_FILE))

    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        chances = self._network.probabilities(comparison.a.vectors, comparison.b.vectors)
        features = {f"probability_of_{k}": float(chance) for k, chance in enumerate(chances)}
        return float(chances @ CLASSES), features


class AutoencoderModel(SamsungModel):
    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        super().__init__(saved, compute)
        self._encoder = Encoder(saved.arrays(ENCODER_FILE))
        self._options = MatrixOptions(**saved.settings["matrix"])
        self._regression = saved.arrays(AUTOENCODER_FILE)

    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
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

    def _judge(self, comparison: Comparison) -> tuple[float, Features]:
        scores = {name: member._judge(comparison)[0] for name, member in self._members.items()}
        (score,) = regressions.linear_scores(self._regression, [list(scores.values())])
        return float(score), scores
