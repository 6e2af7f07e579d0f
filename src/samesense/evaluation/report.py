"""Measuring systems against gold scores, with intervals and paired comparisons."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.metrics import Floats, mean_absolute_error, pearson, spearman
from samesense.evaluation.sts import LabelledSet
from samesense.model import Model
from samesense.progress import task
from samesense.version import __version__

RESAMPLES = 1000
_SEED = 0
_MIDDLE_95 = (2.5, 97.5)
_FEWEST_PAIRS = 3
_CHUNK_PAIRS = 128


@dataclass(frozen=True)
class System:
    """A model or a folder of predictions, with its scores for each set's scored pairs."""

    name: str
    fingerprint: str
    predictions: Sequence[Floats]

    @classmethod
    def of_model(cls, model: Model, sets: Sequence[LabelledSet]) -> "System":
        predictions = []
        with task(model.name, sum(len(each.pairs) for each in sets), "pairs") as advance:
            for each in sets:
                chunks = []
                for start in range(0, len(each.pairs), _CHUNK_PAIRS):
                    chunks.append(model.score_batch(each.pairs[start : start + _CHUNK_PAIRS]))
                    advance(len(chunks[-1]))
                predictions.append(np.concatenate(chunks))
        return cls(model.name, model.fingerprint, predictions)

    @classmethod
    def of_predictions(cls, name: str, predictions: Sequence[Floats]) -> "System":
        digest = hashlib.sha256(np.concatenate(predictions).astype("<f8").tobytes())
        return cls(name, digest.hexdigest()[:16], predictions)


def check_measurable(sets: Sequence[LabelledSet]) -> None:
    for each in sets:
        if len(each.gold) < _FEWEST_PAIRS or np.ptp(each.gold) == 0:
            raise InputError(
                f"{each.name} has {len(each.gold)} scored pairs with {len(set(each.gold))} "
                f"gold values. A correlation needs {_FEWEST_PAIRS} pairs or more, not all alike."
            )


def is_on_sts_scale(gold: Floats) -> bool:
    """Labels that stay within 0 to 1 are taken for shares or for yes and no."""
    return bool(gold.min() >= 0 and 1 < gold.max() <= 5)


def report(systems: Sequence[System], sets: Sequence[LabelledSet]) -> dict[str, Any]:
    """The first system's figures, with each further system's under "others"."""
    weights = np.array([len(each.gold) for each in sets]) / sum(len(each.gold) for each in sets)
    resampled = _resampled_pearsons(systems, sets)
    first, *others = (
        _figures(system, sets, weights, draws)
        for system, draws in zip(systems, resampled, strict=True)
    )
    for other, draws in zip(others, resampled[1:], strict=True):
        other["against_first"] = _paired_test(other, first, weights @ (draws - resampled[0]))
    return {**first, "others": others}


def _resampled_pearsons(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Floats:
    """Shaped (system, set, resample). Every system meets the same draws, which pairs the test."""
    rng = np.random.default_rng(_SEED)
    draws = np.empty((len(systems), len(sets), RESAMPLES))
    for place, each in enumerate(sets):
        for draw in range(RESAMPLES):
            rows = rng.integers(len(each.gold), size=len(each.gold))
            draws[:, place, draw] = [
                pearson(system.predictions[place][rows], each.gold[rows]) for system in systems
            ]
    return draws


def _figures(
    system: System, sets: Sequence[LabelledSet], weights: Floats, draws: Floats
) -> dict[str, Any]:
    by_set = {
        each.name: {
            "pairs": len(each.gold),
            "pearson": defined(pearson(predicted, each.gold)),
            "pearson_interval": interval(set_draws),
            "spearman": defined(spearman(predicted, each.gold)),
            "mae": mean_absolute_error(predicted, each.gold)
            if is_on_sts_scale(each.gold)
            else None,
        }
        for each, predicted, set_draws in zip(sets, system.predictions, draws, strict=True)
    }

    def weighted(metric: str) -> float | None:
        return defined(weights @ np.array([row[metric] for row in by_set.values()], dtype=float))

    data = hashlib.sha256("".join(each.checksum for each in sets).encode()).hexdigest()[:16]
    return {
        "model": system.name,
        "pairs": sum(len(each.gold) for each in sets),
        "weighted_pearson": weighted("pearson"),
        "weighted_pearson_interval": interval(weights @ draws),
        "weighted_spearman": weighted("spearman"),
        "mae": weighted("mae"),
        "sets": by_set,
        "signature": f"model:{system.fingerprint}|data:{data}|metric:weighted-pearson"
        f"|resamples:{RESAMPLES}|seed:{_SEED}|version:{__version__}",
    }


def _paired_test(other: dict[str, Any], first: dict[str, Any], gaps: Floats) -> dict[str, Any]:
    gaps = gaps[~np.isnan(gaps)]
    if None in (other["weighted_pearson"], first["weighted_pearson"]) or not len(gaps):
        return {"difference": None, "interval": None, "p_value": None}
    smaller_tail = min(int((gaps <= 0).sum()), int((gaps >= 0).sum()))
    return {
        "difference": other["weighted_pearson"] - first["weighted_pearson"],
        "interval": interval(gaps),
        "p_value": min(1.0, 2 * (smaller_tail + 1) / (len(gaps) + 1)),
    }


def interval(draws: Floats) -> list[float] | None:
    """The middle 95%, leaving out draws in which one side was constant."""
    draws = draws[~np.isnan(draws)]
    return [float(end) for end in np.percentile(draws, _MIDDLE_95)] if len(draws) else None


def defined(value: Any) -> float | None:
    return None if np.isnan(value) else float(value)
