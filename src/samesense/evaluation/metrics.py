"""Agreement between predicted and gold scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def pearson(predicted: ArrayLike, gold: ArrayLike) -> float:
    """NaN if either side is constant."""
    x, y = np.asarray(predicted, dtype=np.float64), np.asarray(gold, dtype=np.float64)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return float("nan")
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def ranks(values: ArrayLike) -> Floats:
    """Ranks from 1, with ties sharing their mean rank."""
    _, group, counts = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(counts) - (counts - 1) / 2, dtype=np.float64)[group]


def spearman(predicted: ArrayLike, gold: ArrayLike) -> float:
    return pearson(ranks(predicted), ranks(gold))


def mean_absolute_error(predicted: ArrayLike, gold: ArrayLike) -> float:
    return float(np.abs(np.asarray(predicted) - np.asarray(gold)).mean())


def weighted_pearson(predicted: Sequence[Floats], gold: Sequence[Floats]) -> float:
    """SemEval's official metric: each set's Pearson r, weighted by its pairs. Never pooled."""
    return pearson_by_set(np.concatenate(predicted), gold)[-1]


def pearson_by_set(predicted: Floats, gold: Sequence[Floats]) -> list[float]:
    """Each set's r, then their weighted mean, for predictions laid end to end."""
    parts = zip(split_by_set(predicted, gold), gold, strict=True)
    return with_weighted_mean([pearson(*part) for part in parts], gold)


def split_by_set(predicted: Floats, gold: Sequence[Floats]) -> list[Floats]:
    return np.split(predicted, np.cumsum([len(scores) for scores in gold])[:-1])


def with_weighted_mean(figures: Sequence[float], gold: Sequence[Floats]) -> list[float]:
    """One figure for each set, then their mean, weighted by the sets' pairs."""
    return [*figures, float(np.average(figures, weights=[len(scores) for scores in gold]))]


def area_under_roc(predicted: ArrayLike, positive: ArrayLike) -> float:
    """The chance that a positive pair outscores a negative one."""
    chosen = np.asarray(positive, dtype=bool)
    hits, misses = int(chosen.sum()), int((~chosen).sum())
    return float((ranks(predicted)[chosen].sum() - hits * (hits + 1) / 2) / (hits * misses))
