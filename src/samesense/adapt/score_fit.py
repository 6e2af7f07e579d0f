"""Fitting a step that moves a model's score towards a user's labels."""

from collections.abc import Mapping

import numpy as np

from samesense.adapt.groups import Rows
from samesense.adapt.ridge import Problem, huber
from samesense.evaluation.labels import Labels
from samesense.evaluation.metrics import Floats
from samesense.models.learned import KNOTS, Step, Term

# A "no" may be a near miss or unrelated, so yes and no only bound the score, which keeps its scale.
_LEAST_YES, _MOST_NO = 4.75, 2.5
# The curve always rises, so that it never ties or reverses the scores that it is given.
_LEAST_SLOPE = 0.05
# Each belief's worth in labels: the score is right, 0 stays 0, and the curve is straight.
_AS_IT_WAS, _AT_ZERO, _STRAIGHT = 0.2, 1.0, 3.0
_PLACES = 6


def score_targets(labels: Labels, scores: Floats) -> tuple[Floats, Floats]:
    """What each pair should score, and how much that counts."""
    if labels.scale is not None:
        return labels.as_scores, np.ones(len(labels))
    yes = labels.values > 0
    targets = np.where(yes, np.maximum(scores, _LEAST_YES), np.minimum(scores, _MOST_NO))
    # Were the rarer answer outweighed, every pair would get the commoner one's score.
    return targets, 0.5 / np.where(yes, yes.mean(), 1 - yes.mean())


def fit_step(labels: Labels, groups: Rows, scores: Floats, signals: Mapping[str, Floats]) -> Step:
    terms = {
        name: Term(0.0, *np.round([values.mean(), values.min(), values.max()], _PLACES).tolist())
        for name, values in signals.items()
        if np.ptp(values) and name != "score"
    }
    deviations = [term.deviation(signals[name], scores) for name, term in terms.items()]
    # The weights are a change of level, then a change of slope between each two knots.
    ramps = np.clip(scores[:, None] - KNOTS[:-1], 0, 1)
    to_knots = np.tril(np.ones((len(KNOTS), len(KNOTS))))
    bends = np.diff(to_knots, 2, axis=0)
    penalty = _AS_IT_WAS * to_knots.T @ to_knots + _STRAIGHT * bends.T @ bends
    penalty[0, 0] += _AT_ZERO
    targets, importance = score_targets(labels, scores)
    changes, weights = Problem(
        loss=huber,
        offset=scores,
        target=targets,
        importance=importance,
        groups=groups,
        basis=np.column_stack([np.ones(len(scores)), ramps]),
        basis_penalty=penalty,
        basis_least=np.array([-np.inf, *[_LEAST_SLOPE - 1] * ramps.shape[1]]),
        signals=np.reshape(deviations, (len(terms), len(scores))).T,
    ).solve()
    weighted = zip(terms.items(), weights.round(_PLACES).tolist(), strict=True)
    return Step(
        tuple((KNOTS + to_knots @ changes).round(_PLACES).tolist()),
        {name: Term(weight, t.mean, t.low, t.high) for (name, t), weight in weighted if weight},
    )
