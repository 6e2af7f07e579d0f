"""Moving a model's verdict of "same" towards a user's labels."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from samesense.adapt.groups import Rows
from samesense.adapt.ridge import Problem, logistic
from samesense.compare.evidence import VerdictModel
from samesense.evaluation.metrics import Floats

Flags = NDArray[np.bool_]

# A kind is overlooked if that makes this many more pairs the same, and this often rightly.
FEWEST_OVERLOOKED, _RIGHTLY = 8, 0.9
_BIAS_PENALTY = 1.0
_PLACES = 6


def fit_verdict(
    verdicts: VerdictModel, same: Flags, groups: Rows, signals: Mapping[str, Floats]
) -> VerdictModel:
    """The model's own weights are the prior, so what the labels never show keeps its weight."""
    if not len(same):
        return verdicts
    weights = dict(verdicts.weights["same"])
    table = np.column_stack(list(signals.values()))
    prior = np.array([weights.get(name, 0.0) for name in signals])
    (bias,), changes = Problem(
        loss=logistic,
        offset=table @ prior + weights["bias"],
        target=same.astype(np.float64),
        importance=np.ones(len(same)),
        groups=groups,
        basis=np.ones((len(same), 1)),
        basis_penalty=np.array([[_BIAS_PENALTY]]),
        basis_least=np.array([-np.inf]),
        signals=table - table.mean(axis=0),
    ).solve()
    weights["bias"] = round(float(weights["bias"] + bias - table.mean(axis=0) @ changes), _PLACES)
    fitted = zip(signals, (prior + changes).round(_PLACES).tolist(), strict=True)
    weights |= {name: weight for name, weight in fitted if weight or name in weights}
    return replace(verdicts, weights={**verdicts.weights, "same": weights})


def overlooked_kinds(freed: Mapping[str, Flags], same: Flags) -> tuple[str, ...]:
    """`freed` marks, for each kind, the pairs that nothing else keeps from being the same."""
    return tuple(
        kind
        for kind, rows in freed.items()
        if same[rows].sum() >= max(FEWEST_OVERLOOKED, _RIGHTLY * rows.sum())
    )
