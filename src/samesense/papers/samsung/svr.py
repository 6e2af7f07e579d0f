"""Fitting a linear support vector regression."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVR

from samesense.papers.samsung.pair_table import Rows
from samesense.papers.samsung.word_space import Arrays

_COST, _EPSILON = 0.01, 0.2


def fit_svr(
    rows: Rows,
    features: NDArray[np.float64],
    other: NDArray[np.float64] | sparse.csr_matrix,
    *,
    cost: float = _COST,
) -> Arrays:
    """`weights` for the features, which are standardised here; `other_weights`; and `bias`.

    Each set's means are taken out first. Sets were labelled on different scales, and the official
    metric compares pairs only within a set, so what tells sets apart must not be learnt.
    """
    spread = features.std(axis=0)
    spread[spread < 1e-9] = 1
    design = _centred(features / spread, rows)
    if sparse.issparse(other):
        design = sparse.hstack([design, other], format="csr")
    else:
        design = np.hstack([design, _centred(other, rows)])
    svr = LinearSVR(C=cost, epsilon=_EPSILON, loss="squared_epsilon_insensitive", dual=False)
    weights, other_weights = np.split(
        svr.fit(design, _centred(rows.gold, rows)).coef_, [len(spread)]
    )
    # Section 2.3's rescaling: the line from the raw output to the 0-5 scale.
    raw = features @ (weights / spread) + other @ other_weights
    (slope, bias), *_ = np.linalg.lstsq(np.column_stack([raw, np.ones(len(raw))]), rows.gold, None)
    return {
        "weights": slope * weights / spread,
        "other_weights": slope * other_weights,
        "bias": np.array(bias),
    }


def _centred(values: NDArray[np.float64], rows: Rows) -> NDArray[np.float64]:
    centred = values.astype(np.float64)
    for name in rows.set_names:
        centred[rows.sets == name] -= values[rows.sets == name].mean(axis=0)
    return centred
