"""What each feature is worth: the Pearson r lost when a regressor is refitted without it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.metrics import Floats, pearson_by_set
from samesense.evaluation.report import defined
from samesense.evaluation.sts import LabelledSet
from samesense.model import Model
from samesense.progress import task

FOLDS = 10
_FEWEST_PAIRS = 3 * FOLDS
_KNOT_QUANTILES = (0.25, 0.5, 0.75)
# The penalty on standardised columns: light, but enough for features that repeat each other.
_RIDGE = 10.0
_SEED = 0

# Fits on the named features alone, and predicts the pairs of all sets, end to end.
Refit = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Ablation:
    """Each list has a figure for each set, then their weighted mean."""

    with_all: list[float]
    losses: dict[str, list[float]]

    @property
    def harmful(self) -> list[str]:
        """The features without which the weighted mean rises."""
        return [name for name, losses in self.losses.items() if losses[-1] < 0]


def ablate(features: Sequence[str], refit: Refit, gold: Sequence[Floats]) -> Ablation:
    with_all = pearson_by_set(refit(features), gold)
    losses = {}
    with task("ablation", len(features), "features") as advance:
        for name in features:
            without = pearson_by_set(refit([other for other in features if other != name]), gold)
            losses[name] = np.subtract(with_all, without).tolist()
            advance(1)
    return Ablation(with_all, losses)


def ablation_report(model: Model, sets: Sequence[LabelledSet]) -> dict[str, Any]:
    """Ablate any model's features, under a regressor cross-validated on the sets themselves.

    Most models can't be retrained in passing, so a light additive regressor stands in for theirs.
    """
    pairs, gold = [pair for each in sets for pair in each.pairs], [each.gold for each in sets]
    if len(pairs) < _FEWEST_PAIRS:
        raise InputError(f"An ablation needs {_FEWEST_PAIRS} scored pairs, not {len(pairs)}.")
    rows = []
    with task(f"features of {model.name}", len(pairs), "pairs") as advance:
        for a, b in pairs:
            rows.append(model.features(a, b))
            advance(1)
    curves = {name: _hinges(np.array([row[name] for row in rows])) for name in rows[0]}
    target = np.concatenate(gold)
    result = ablate(
        list(curves), lambda kept: _cross_validated([curves[n] for n in kept], target), gold
    )

    def named(figures: list[float]) -> dict[str, Any]:
        *by_set, overall = map(defined, figures)
        return {"overall": overall, "sets": dict(zip((s.name for s in sets), by_set, strict=True))}

    return {
        "pearson": named(result.with_all),
        "losses": {name: named(losses) for name, losses in result.losses.items()},
    }


def _hinges(values: Floats) -> Floats:
    """Standardised columns whose weighted sums are the curves that bend at the quartiles."""
    knots = np.unique([values.min(), *np.quantile(values, _KNOT_QUANTILES)])
    columns = np.maximum(values[:, None] - knots[knots < values.max()], 0)
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0))


def _cross_validated(curves: Sequence[Floats], gold: Floats) -> Floats:
    """Ridge regression's prediction of each pair, from the folds that don't hold it."""
    table = np.column_stack([np.ones(len(gold)), *curves])
    if table.shape[1] == 1:
        # With nothing to learn from, the correlation is undefined rather than the folds' noise.
        return np.zeros(len(gold))
    penalty = np.diag([0.0, *[_RIDGE] * (table.shape[1] - 1)])
    folds = np.random.default_rng(_SEED).permutation(len(gold)) % FOLDS
    predicted = np.empty(len(gold))
    for fold in range(FOLDS):
        seen = folds != fold
        weights = np.linalg.solve(table[seen].T @ table[seen] + penalty, table[seen].T @ gold[seen])
        predicted[~seen] = table[~seen] @ weights
    return predicted
