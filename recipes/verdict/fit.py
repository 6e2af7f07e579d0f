"""Fitting the verdict's logistic models, and choosing its threshold."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from recipes.verdict.examples import Example
from samesense.compare.edits import SORTS
from samesense.compare.evidence import (
    FIRST_LOOK,
    HEADS,
    Evidence,
    VerdictModel,
    exchanged,
    judged,
    rules_out_same,
)
from samesense.compare.replacement import REPLACEMENT_SIGNALS
from samesense.evaluation.metrics import Floats
from samesense.models.logistic import chance_of
from samesense.models.protocols import Judge
from samesense.results import KINDS

Signals = Mapping[str, float]

# Each signal may push only the way that makes sense: +1 up, -1 down, 0 either way. Free weights
# would trade one correlated signal against another, and go wrong on pairs unlike these.
_AGAINST = dict.fromkeys([*KINDS, "firm", "strongest", "sole_finding"], -1)
_DIRECTIONS: dict[str, dict[str, int]] = {
    "same": {
        **dict.fromkeys(["score", "equivalent", "least_entails", "nothing_amiss"], 1),
        **dict.fromkeys(["least_covered", "most_covered", "most_entails"], 1),
        **dict.fromkeys(["edits", "worst_edit", "judged"], 1),
        **{f"edit_{sort}": -1 for sort in SORTS},
        **_AGAINST,
        **dict.fromkeys(["contradiction", "surplus", "sole_substitution", "substituted_nouns"], -1),
        **dict.fromkeys(["most_missing", "most_alone", "most_particulars", "most_operators"], -1),
        **dict.fromkeys(["reordering", "one_question", "addition", "belief_against_rule"], -1),
        **dict.fromkeys(["doubt_of_settled", "doubt_of_clean"], 1),
        **dict.fromkeys(["added_item", "only_questioned", "least_missing", "least_alone"], -1),
        **dict.fromkeys(REPLACEMENT_SIGNALS, -1),
        **dict.fromkeys(["loose", "loose_and_low", "long_reordering"], -1),
        **dict.fromkeys(["doubt_of_order", "doubt_of_long"], -1),
        "doubt": 0,
        **dict.fromkeys(["least_size"], 0),
    },
    "conflict": {
        **dict.fromkeys([*_AGAINST, "exact", "contradiction", "sole_substitution"], 1),
        **dict.fromkeys(["detail", "surplus", "most_unexplained", "least_unexplained"], -1),
        **dict.fromkeys(["equivalent", "most_entails", "one_question", "addition", "settled"], -1),
        **dict.fromkeys(["edits", "judged"], -1),
        **dict.fromkeys(["score", "least_size", "least_covered", "reordering", "nothing_amiss"], 0),
    },
    "unrelated": {
        **dict.fromkeys(["score", "most_covered", "least_covered", "sole_finding"], -1),
        **dict.fromkeys(["least_unexplained", "least_alone"], 1),
        "least_size": 0,
    },
    "contains": {
        **dict.fromkeys(["score", "a_entails_b", "b_covered", "b_edits"], 1),
        **_AGAINST,
        **dict.fromkeys(["contradiction", "b_missing", "b_alone", "b_particulars"], -1),
        **dict.fromkeys(["b_operators", "substituted_nouns", "reordering", "one_question"], -1),
        **dict.fromkeys(["b_items", "replaced", "replaced_in_place", "replaced_verb"], -1),
        **dict.fromkeys(["a_alone", "a_covered"], 0),
    },
}
_RIDGE = 0.5
_NEWTON_STEPS, _SWEEPS = 12, 40
#: The share of different everyday pairs that may be called the same, in cross-validation.
FALSE_SAME_RATE = 0.01
# With the judge, fresh sets have shown about half the rate that these harder pairs do.
_JUDGED_RATE = 0.02
# A false "same" is the costlier error, so even odds are never enough.
_LEAST_THRESHOLD = 0.6
_FOLDS = 5
_CLEARLY_LONGER = 1.2


def fit_verdict(
    examples: Sequence[Example], evidence: Sequence[Evidence], judge: Judge | None = None
) -> dict[str, Any]:
    """The "verdict" settings of a manifest. Signals that the rows lack get no weight."""
    signals, weights = list(map(signals_with_bars, evidence)), {}
    if judge:
        weights[FIRST_LOOK] = fit_head("same", examples, signals)
        first = VerdictModel(dict(weights), 0.5)
        signals = [signals_with_bars(judged(each, first, judge)) for each in evidence]
    weights |= {head: fit_head(head, examples, signals) for head in HEADS}
    chances = held_out_chances(examples, signals)
    different = [e.family == "everyday" and e.label != "same" for e in examples]
    rate = _JUDGED_RATE if judge else FALSE_SAME_RATE
    threshold = float(np.quantile(chances[different], 1 - rate))
    return {"threshold": round(max(threshold, _LEAST_THRESHOLD), 3), "weights": weights}


def signals_with_bars(evidence: Evidence) -> Signals:
    """With whether each head is asked at all, since it is fitted only where it is."""
    unequal = rules_out_same(evidence.signals)
    sides = {stray.side for stray in evidence.strays}
    bars = {"same barred": unequal or bool(sides), "contains barred": unequal or 1 in sides}
    return {**evidence.signals, **bars}


def held_out_chances(examples: Sequence[Example], signals: Sequence[Signals]) -> Floats:
    """Each pair's chance of "same", by a model fitted on the other folds."""
    chances = np.zeros(len(examples))
    for fold in range(_FOLDS):
        kept = [index for index in range(len(examples)) if index % _FOLDS != fold]
        weights = fit_head("same", [examples[i] for i in kept], [signals[i] for i in kept])
        model = VerdictModel({"same": weights}, 0.5)
        for index in range(fold, len(examples), _FOLDS):
            is_open = not signals[index]["same barred"]
            chances[index] = is_open * model.chance("same", signals[index])
    return chances


def fit_head(
    head: str,
    examples: Sequence[Example],
    signals: Sequence[Signals],
    ways: Mapping[str, Mapping[str, int]] = _DIRECTIONS,
) -> dict[str, float]:
    directions = {name: way for name, way in ways[head].items() if name in signals[0]}
    rows = [
        (row, target, example.weight * (example.false_same_cost if head == "same" else 1))
        for example, stated in zip(examples, signals, strict=True)
        if not stated.get(f"{head} barred")
        for row, target in _lessons(head, example, stated)
    ]
    fitted = logistic_regression(
        np.array([[row[name] for name in directions] for row, _, _ in rows]),
        np.array([target for _, target, _ in rows], dtype=np.float64),
        np.array([weight for _, _, weight in rows]),
        list(directions.values()),
    )
    named = zip([*directions, "bias"], fitted.round(3).tolist(), strict=True)
    return {name: weight for name, weight in named if weight or name == "bias"}


def _lessons(head: str, example: Example, signals: Signals) -> Iterator[tuple[Signals, int]]:
    if head in example.targets:
        yield signals, example.targets[head]
    # If one replaced word is what keeps two texts apart, neither says all that the other does.
    if head == "contains" and example.label in ("related", "partly") and signals["replaced"]:
        yield signals, 0
        return
    # Of two texts that aren't the same, the shorter doesn't say all that the longer does.
    if head == "contains" and example.label in ("related", "entailment", "partly"):
        shorter, longer = sorted([len(example.a), len(example.b)])
        if longer >= _CLEARLY_LONGER * shorter:
            yield (signals if len(example.a) == shorter else exchanged(signals)), 0
        elif example.family in ("everyday", "contrasts") and not signals["surplus"]:
            yield from ((signals, 0), (exchanged(signals), 0))


def logistic_regression(x: Floats, y: Floats, importance: Floats, directions: list[int]) -> Floats:
    """Weights with the given signs, then the bias: Newton steps, each solved by coordinates."""
    mean = x.mean(axis=0)
    x = np.column_stack([x - mean, np.ones(len(x))])
    ridge = np.diag([_RIDGE] * len(directions) + [1e-6])
    weights = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = chance_of(x @ weights)
        curvature = (x.T * (importance * chance * (1 - chance))) @ x + ridge
        target = curvature @ weights + x.T @ (importance * (y - chance)) - ridge @ weights
        for _ in range(_SWEEPS):
            for index, way in enumerate([*directions, 0]):
                step = (target[index] - curvature[index] @ weights) / curvature[index, index]
                weights[index] = 0 if way * (weights[index] + step) < 0 else weights[index] + step
    weights[-1] -= weights[:-1] @ mean
    return weights
