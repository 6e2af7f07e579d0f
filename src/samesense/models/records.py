"""The chance that two records name one thing: logistic regressions, fitted by recipes/records."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.models.logistic import chance_of

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]
#: A weight for each feature, in order, and then the bias.
Weights = Mapping[str, float]

MANIFEST = Path(__file__).with_suffix(".json")

#: A lead in log-odds is read up to each of these, since its first points tell the most.
_LEAD_LIMITS = (2.0, 8.0)
#: What `leads` gives for each pair.
LEADS = ("pair", *(f"{side}_lead_to_{x:g}" for side in ("left", "right") for x in _LEAD_LIMITS))
#: How firmly a refit holds to the shipped weights: a few answers nudge them, and dozens move them.
_FIRMNESS = 1.0
_REFIT_STEPS = 50


@dataclass(frozen=True)
class RecordScorer:
    #: Reads a column's mean traits, for the odds that it holds sentences rather than names.
    column: Weights
    #: Reads one pair's features.
    pair: Weights
    #: Reads `leads`, where each left row is expected to have one counterpart at most.
    context: Weights


@cache
def shipped_scorer() -> RecordScorer:
    manifest = json.loads(MANIFEST.read_text("utf-8"))
    return RecordScorer(manifest["column"], manifest["pair"], manifest["context"])


def log_odds(weights: Weights, features: Floats) -> Floats:
    *slopes, bias = weights.values()
    found: Floats = features @ np.array(slopes, features.dtype) + bias
    return found.astype(float)


def leads(odds: Floats, left: Rows, right: Rows) -> Floats:
    """Each pair's log-odds, and its leads over its left and its right row's best other pairs."""
    columns = [odds]
    for rows in (left, right):
        order = np.lexsort((-odds, rows))
        ranked, owners = np.r_[odds[order], 0], np.r_[rows[order], -1]
        firsts = np.searchsorted(owners[:-1], owners[:-1])
        rivals = firsts + (firsts == np.arange(len(order)))
        # A rival that is plainly wrong counts as none, or a row would gain by being alone.
        best = np.where(owners[rivals] == owners[:-1], ranked[rivals], -np.inf).clip(-4)
        lead = np.empty(len(order))
        lead[order] = ranked[:-1] - best
        columns += [lead.clip(-limit, limit) for limit in _LEAD_LIMITS]
    return np.column_stack(columns)


def correction(names: Weights, features: Floats, odds: Floats, answers: Floats) -> Weights:
    """Weights whose log-odds, added to these pairs' own, bring them nearer to the answers."""
    inputs = np.column_stack([features, np.ones(len(features))])
    change = np.zeros(inputs.shape[1])
    # With the curvature's upper bound, no step overshoots.
    curvature = inputs.T @ inputs / 4 + _FIRMNESS * np.eye(len(change))
    for _ in range(_REFIT_STEPS):
        slope = inputs.T @ (chance_of(odds + inputs @ change) - answers) + _FIRMNESS * change
        change -= np.linalg.solve(curvature, slope)
    return dict(zip(names, change.tolist(), strict=True))
