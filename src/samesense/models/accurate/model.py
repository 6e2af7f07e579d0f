"""Running the accurate model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray

from samesense.errors import ModelError
from samesense.models.accurate.cross_encoder import CrossEncoder
from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.logistic import chance_of
from samesense.models.neural.layout import JUDGEMENTS
from samesense.models.neural.model import JointEncoder
from samesense.models.protocols import TOP_SCORE, Inference, ModelInfo, Reading
from samesense.models.published import (
    DEBERTA,
    PUBLISHED,
    ROBERTA,
    folder_of,
    no_progress_bars,
)
from samesense.models.saved import SavedModel
from samesense.models.torch_threads import torch_threads

KIND = "cross-encoders"
NETWORKS = (ROBERTA, DEBERTA)

_GPU_BATCH_PAIRS, _GPU_TOKENS = 2048, 8000
# Few enough that progress shows, and that an interruption is felt, within seconds.
_CPU_BATCH_PAIRS, _CPU_TOKENS = 16, 1000
_SCORES = ("cross_encoder_score", "default_score")
_SUREST = 1 - 1e-6
# Of DEBERTA's logits. The one between them is for "neutral".
_ENTAILMENT, _CONTRADICTION = 0, 2


class CrossEncoders:
    """The score and each judgement is a weighted sum of `signals`. Links are the default model's.

    On a CPU each call for a score has one pair and one thread, so scores don't depend on the batch,
    and the model survives a fork.
    """

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        self._on_gpu = compute.device != "cpu" and torch.cuda.is_available()
        if compute.device == "cuda" and not self._on_gpu:
            raise ModelError(
                "PyTorch can't use a CUDA GPU here. Install its CUDA build and check the driver, "
                "or leave the device out."
            )
        self._compute, device = compute, "cuda" if self._on_gpu else "cpu"
        self._head = {name: dict(saved.settings["head"][name]) for name in ("score", *JUDGEMENTS)}
        self._default = JointEncoder(saved.part("default"), replace(compute, device="cpu"))
        folders = folder_of(ROBERTA), folder_of(DEBERTA)
        with no_progress_bars(), torch_threads(1):
            self._similarity, self._inference = (CrossEncoder(each, device) for each in folders)
        revisions = (PUBLISHED[name][0] for name in NETWORKS)
        self.info = ModelInfo(
            ", ".join(NETWORKS),
            revision=" ".join([device, *revisions, self._default.info.revision]),
            batch_pairs=_GPU_BATCH_PAIRS if self._on_gpu else _CPU_BATCH_PAIRS,
        )

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [reading.score for reading in self.align(pairs)]

    def entail(self, pairs: Sequence[Pair]) -> list[Mapping[str, float]]:
        return [reading.judgements for reading in self.align(pairs)]

    def judge(self, pairs: Sequence[Pair]) -> list[Inference]:
        """By the inference model alone, one way. Nothing follows from what is too long for it."""
        # Most of a short pair's cost is the same for any pair, so even a CPU gains by batches.
        shares = 1 if self._on_gpu else max(1, min(self._compute.thread_count(), len(pairs)))
        read = partial(
            self._inference.logits, tokens_at_once=_GPU_TOKENS if self._on_gpu else _CPU_TOKENS
        )
        with torch_threads(1):
            parts = self._compute.map(read, [pairs[start::shares] for start in range(shares)])
        rows = (parts[row % shares][row // shares] for row in range(len(pairs)))
        return [
            Inference(0, 0)
            if np.isnan(row).any()
            else Inference(
                *(float(chance_of(_log_odds(row, at))) for at in (_ENTAILMENT, _CONTRADICTION))
            )
            for row in rows
        ]

    def align(self, pairs: Sequence[Pair]) -> list[Reading]:
        return [reading for reading, _ in self.read(pairs)]

    def features(self, a: str, b: str) -> dict[str, float]:
        ((reading, signals),) = self.read([(a, b)])
        return {**{name: signals[name] for name in _SCORES}, **reading.judgements}

    def read(self, pairs: Sequence[Pair]) -> list[tuple[Reading, dict[str, float]]]:
        """Each pair's reading, and the signals that the head drew it from."""
        read = []
        for (a, b), usual, logits in zip(
            pairs, self._default.align(pairs), self._logits(pairs), strict=True
        ):
            if np.isnan(logits).any():
                # Better the default model's reading of it all than a large one's of a part.
                read.append((usual, dict.fromkeys(_SCORES, usual.score)))
                continue
            signals = signals_of(usual, logits)
            score, *odds = (
                sum(weight * signals[name] for name, weight in weights.items())
                for weights in self._head.values()
            )
            judgements = dict(zip(JUDGEMENTS, chance_of(np.array(odds)).tolist(), strict=True))
            score = TOP_SCORE if a == b else min(max(score, 0.0), TOP_SCORE)
            read.append((replace(usual, score=score, judgements=judgements), signals))
        return read

    def _logits(self, pairs: Sequence[Pair]) -> NDArray[np.float32]:
        """A row for each pair: the similarity model's logit, then the other's each way round."""
        passes = [
            # The lesser text goes first, so that the order given makes no difference.
            (self._similarity, [(min(pair), max(pair)) for pair in pairs]),
            (self._inference, list(pairs)),
            (self._inference, [(b, a) for a, b in pairs]),
        ]
        if self._on_gpu or not pairs:
            return np.hstack([encoder.logits(given, _GPU_TOKENS) for encoder, given in passes])
        jobs = [(each, given[row]) for row, (each, given) in product(range(len(pairs)), passes)]
        with torch_threads(1):
            logits = self._compute.map(lambda job: job[0].logits([job[1]], 1), jobs)
        return np.hstack(logits).reshape(len(pairs), -1)


def signals_of(usual: Reading, logits: NDArray[np.float32]) -> dict[str, float]:
    """From the default model's reading and the large models' logits. Judgements are log-odds."""
    similarity, (forth, back) = float(logits[0]), np.split(logits[1:], 2)
    entails = _log_odds(forth, _ENTAILMENT), _log_odds(back, _ENTAILMENT)
    chances = np.clip([usual.judgements[name] for name in JUDGEMENTS], 1 - _SUREST, _SUREST)
    own = zip(JUDGEMENTS, np.log(chances / (1 - chances)).tolist(), strict=True)
    return {
        "bias": 1.0,
        "cross_encoder_score": TOP_SCORE * float(chance_of(similarity)),
        "default_score": usual.score,
        "similarity": similarity,
        "a_entails_b": entails[0],
        "b_entails_a": entails[1],
        "least_entails": min(entails),
        "most_entails": max(entails),
        "contradiction": (_log_odds(forth, _CONTRADICTION) + _log_odds(back, _CONTRADICTION)) / 2,
        **{f"default_{name}": value for name, value in own},
    }


def _log_odds(logits: NDArray[np.float32], label: int) -> float:
    return float(logits[label] - np.logaddexp.reduce(np.delete(logits, label)))
