"""Fitting a correction to what a model already predicts, shrunk towards no correction at all."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from samesense.adapt.groups import Rows, folds_of
from samesense.evaluation.metrics import Floats
from samesense.models.logistic import chance_of

#: From predictions and targets: each row's loss, its slope, and a curvature to step by.
Loss = Callable[[Floats, Floats], tuple[Floats, Floats, Floats]]

_STRENGTHS = (1000, 300, 100, 30, 10, 3, 1)
_INNER_FOLDS = 4
_MOST_STEPS, _SETTLED, _LONGEST_STEP = 30, 0.01, 2.0
# A signal that is nearly always 0 would get a huge weight if it were scaled by its own spread.
_LEAST_SPREAD = 0.25
# Keeps Newton's steps short where a chance is near 0 or 1.
_LEAST_CURVATURE = 0.01


def huber(predicted: Floats, target: Floats) -> tuple[Floats, Floats, Floats]:
    """Squared up to one point and linear beyond, so that a mistyped mark does little harm."""
    error = predicted - target
    slope = np.clip(error, -1, 1)
    return slope * (error - slope / 2), slope, 1 / np.maximum(np.abs(error), 1)


def logistic(predicted: Floats, target: Floats) -> tuple[Floats, Floats, Floats]:
    chance = chance_of(predicted)
    loss = np.logaddexp(0, predicted) - target * predicted
    return loss, chance - target, np.maximum(chance * (1 - chance), _LEAST_CURVATURE)


@dataclass(frozen=True)
class Problem:
    loss: Loss
    #: What the model predicts now, which the weighted columns are added to.
    offset: Floats
    target: Floats
    importance: Floats
    groups: Rows
    #: Columns that are always used, their penalty as a matrix, and each one's least weight.
    basis: Floats
    basis_penalty: Floats
    basis_least: Floats
    #: Centred columns that are used only if cross-validation shows that they help.
    signals: Floats

    def solve(self) -> tuple[Floats, Floats]:
        """The weights of the basis, and of the signals: all 0 if those don't help."""
        spread = np.maximum(self.signals.std(axis=0), _LEAST_SPREAD)
        table = np.column_stack([self.basis, self.signals / spread])
        every, known = np.arange(len(table)), self.basis.shape[1]
        strength = self._best_strength(table)
        if strength is None:
            return self._fitted(self.basis, every, 0, np.zeros(known)), np.zeros(len(spread))
        weights = self._fitted(table, every, strength, np.zeros(table.shape[1]))
        return weights[:known], weights[known:] / spread

    def _best_strength(self, table: Floats) -> float | None:
        folds = folds_of(self.groups, _INNER_FOLDS)
        plain, predicted = self.offset.copy(), np.tile(self.offset, (len(_STRENGTHS), 1))
        for fold in np.unique(folds):
            seen, held = np.flatnonzero(folds != fold), folds == fold
            weights = self._fitted(self.basis, seen, 0, np.zeros(self.basis.shape[1]))
            plain[held] += self.basis[held] @ weights
            weights = np.pad(weights, (0, self.signals.shape[1]))
            for place, strength in enumerate(_STRENGTHS):
                weights = self._fitted(table, seen, strength, weights)
                predicted[place, held] += table[held] @ weights
        gains = self.loss(plain, self.target)[0] - self.loss(predicted, self.target)[0]
        gains *= self.importance
        best = int(gains.sum(axis=1).argmax())
        # Signals cost time at every later use, so a gain within its own noise isn't enough.
        noise = gains[best].std() * np.sqrt(len(table))
        return _STRENGTHS[best] if gains[best].sum() > noise / 2 else None

    def _fitted(self, table: Floats, rows: Rows, strength: float, weights: Floats) -> Floats:
        x, known = table[rows], self.basis.shape[1]
        penalty = strength * np.eye(x.shape[1])
        penalty[:known, :known] = self.basis_penalty
        least = np.pad(self.basis_least, (0, x.shape[1] - known), constant_values=-np.inf)
        for _ in range(_MOST_STEPS):
            _, slope, bend = self.loss(self.offset[rows] + x @ weights, self.target[rows])
            scaled = x * np.sqrt(bend * self.importance[rows])[:, None]
            gradient = x.T @ (slope * self.importance[rows]) + penalty @ weights
            step = _bounded_step(scaled.T @ scaled + penalty, gradient, least - weights)
            reach = float(np.sqrt(np.mean((x @ step) ** 2))) if len(x) else 0.0
            weights = weights + step / max(1, reach / _LONGEST_STEP)
            if reach < _SETTLED:
                break
        return weights


def _bounded_step(curvature: Floats, gradient: Floats, least: Floats) -> Floats:
    """Newton's step, with any weight that would pass its bound held there."""
    step, free = np.zeros(len(gradient)), np.ones(len(gradient), dtype=bool)
    while True:
        pull = gradient[free] + curvature[np.ix_(free, ~free)] @ step[~free]
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], -pull)
        if not (passing := step < least).any():
            return step
        step[passing], free[passing] = least[passing], False
