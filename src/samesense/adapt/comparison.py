"""Before and after, on held-out pairs, and whether the change is more than chance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from samesense.adapt.groups import SEED, Rows
from samesense.adapt.quick import Predictions
from samesense.evaluation.labels import Labels
from samesense.evaluation.metrics import (
    Floats,
    area_under_roc,
    mean_absolute_error,
    pearson,
    spearman,
)
from samesense.evaluation.report import RESAMPLES, defined, interval
from samesense.models.protocols import TOP_SCORE

Measure = Callable[[Predictions, Rows], float]

# The measures that the outcome goes by, and which way each improves.
_DECIDING = {"pearson": 1, "mae": -1, "auc": 1, "accuracy": 1}


def compare(
    labels: Labels, groups: Rows, before: Predictions, after: Predictions, quick: Predictions | None
) -> dict[str, Any]:
    """Each measure's change has a bootstrap interval, which resamples whole groups."""
    measures, every = _measures(labels), np.arange(len(labels))
    members = np.unique(groups, return_inverse=True)[1]
    count, rng = int(members.max()) + 1, np.random.default_rng(SEED)
    changes = np.empty((len(measures), RESAMPLES))
    for draw in range(RESAMPLES):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        rows = np.repeat(every, times[members])
        changes[:, draw] = [each(after, rows) - each(before, rows) for each in measures.values()]
    figures = {
        name: {
            "before": defined(measure(before, every)),
            **({"quick": defined(measure(quick, every))} if quick else {}),
            "after": defined(measure(after, every)),
            "change_interval": interval(draws),
        }
        for (name, measure), draws in zip(measures.items(), changes, strict=True)
    }
    return {"outcome": _outcome(figures), "measures": figures}


def _outcome(figures: dict[str, Any]) -> str:
    better = worse = doubtful = False
    for name, way in _DECIDING.items():
        if name in figures and figures[name]["change_interval"]:
            low, high = sorted(way * end for end in figures[name]["change_interval"])
            better, worse = better or low > 0, worse or high < 0
            # A fall of a standard error may well be real, so it spoils another measure's gain.
            doubtful |= (low + high) / 2 < -(high - low) / 4
    return ("mixed" if doubtful else "better") if better else ("worse" if worse else "unclear")


def _measures(labels: Labels) -> dict[str, Measure]:
    measures: dict[str, Measure] = {}
    gold, same = labels.as_scores, labels.same
    if labels.scale is not None:
        # The error is in the user's own marks.
        unit = abs(labels.scale[1] - labels.scale[0]) / TOP_SCORE
        measures["pearson"] = lambda p, rows: pearson(p.scores[rows], gold[rows])
        measures["spearman"] = lambda p, rows: spearman(p.scores[rows], gold[rows])
        measures["mae"] = lambda p, rows: unit * mean_absolute_error(p.scores[rows], gold[rows])
    else:
        measures["auc"] = lambda p, rows: _auc(p.scores[rows], gold[rows])
    if same is not None:
        measures["accuracy"] = lambda p, rows: _share(p.same[rows] == same[rows])
        measures["precision"] = lambda p, rows: _share(same[rows][p.same[rows]])
        measures["recall"] = lambda p, rows: _share(p.same[rows][same[rows]])
    return measures


def _auc(scores: Floats, gold: Floats) -> float:
    return area_under_roc(scores, gold > 0) if np.ptp(gold) else np.nan


def _share(flags: Any) -> float:
    return float(flags.mean()) if len(flags) else np.nan
