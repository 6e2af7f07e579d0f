"""Learning a teacher's standard for `grade` from a few of their marks."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from samesense.adapt.result import Adaptation
from samesense.compare.policy import Policy
from samesense.errors import InputError
from samesense.evaluation.labels import Label, Scale, checked_labels, label_values
from samesense.evaluation.metrics import Floats
from samesense.jobs.inputs import items_of
from samesense.jobs.oneway import GRADE_NAMES, Case, checked_case
from samesense.jobs.oneway.checker import Checker
from samesense.jobs.oneway.grading import (
    MARKING,
    STANDARD,
    STANDARD_SIGNALS,
    best_of,
    chances,
    credit_of,
    marking_signals,
    read_attempts,
)
from samesense.lexicon.confidence import EVEN
from samesense.model import Model, build
from samesense.models.logistic import chance_of
from samesense.models.protocols import TOP_SCORE
from samesense.progress import in_batches, log

FEWEST_MARKS = 8

# Unless the teacher says otherwise, a mark is "correct" from this share of the scale, and
# "partial" from the other.
_CORRECT_FROM, _PARTIAL_FROM = 0.75, 0.25
# How firmly each of STANDARD_SIGNALS keeps its usual weight. A few marks may move the bias, which
# is strictness, but it takes many to change what counts.
_FIRMNESS = np.array([0.1, 3, 3, 0.5])
# The usual standard, as weights of those signals: the last is near to `credit_of`.
_USUAL = {"correct": [0, 1, 0, 0], "partial": [0, 0, 1, 0], "credit": [0.5, 0.7, 0.1, 0]}
_NEWTON_STEPS, _LONGEST_STEP = 30, 1.0
_FOLDS, _BATCH = 20, 32


def checked_answers(pairs: Iterable[Any], questions: Iterable[str | None] | None) -> list[Case]:
    items = items_of(pairs, "pairs")
    asked = [None] * len(items) if questions is None else items_of(questions, "questions")
    if len(asked) != len(items) or any(
        not isinstance(p, tuple | list) or len(p) != 2 for p in items
    ):
        raise InputError("Give (answer, reference) pairs, and a question for each or for none.")
    return [checked_case(p[0], p[1], q, GRADE_NAMES) for p, q in zip(items, asked, strict=True)]


def calibrated_on_marks(
    cases: Sequence[Case],
    marks: Iterable[Label],
    model: Model,
    policy: Policy,
    *,
    scale: Scale | None,
    same_from: float | None,
) -> Adaptation:
    saved, checker = model.saved, Checker(model, policy)
    values = label_values(marks, len(cases))
    marked = [
        (case, value) for case, value in zip(cases, values, strict=True) if not np.isnan(value)
    ]
    batches = in_batches("Grading", [case for case, _ in marked], _BATCH, "answers")
    read = (each for batch in batches for each in read_attempts(checker, batch))
    kept = [(best_of(checker, each), v) for each, (_, v) in zip(read, marked, strict=True) if each]
    if len(kept) < len(cases):
        log.info(f"Left out, for want of a mark or a text: {len(cases) - len(kept):,} answers")
    if len(kept) < FEWEST_MARKS:
        raise InputError(
            f"Only {len(kept)} answers have a mark, and it takes {FEWEST_MARKS}. Mark about 20, "
            "some right and some wrong."
        )
    pairs = [(attempt.case.text, attempt.reference) for attempt, _ in kept]
    given = checked_labels(pairs, [value for _, value in kept], scale=scale, same_from=same_from)
    credit = given.as_scores / TOP_SCORE
    right = credit >= _CORRECT_FROM if given.same is None else given.same
    targets = {"correct": right, "partial": credit >= _PARTIAL_FROM, "credit": credit}

    signals = [marking_signals(checker, attempt) for attempt, _ in kept]
    table = np.array([[each[name] for name in STANDARD_SIGNALS] for each in signals])
    # A copy of the reference, or a denial of it, is settled whatever the standard.
    is_open = np.array([attempt.settled is None for attempt, _ in kept])

    def fitted(head: str, rows: Any) -> Floats:
        rows = rows & is_open & (~right if head == "partial" else True)
        return _fit(table[rows], targets[head][rows], np.array(_USUAL[head], float))

    usual = np.array([chances(checker, attempt) for attempt, _ in kept], float).T
    before = {"correct": usual[0], "credit": np.array([*map(credit_of, *usual)])}
    after = {head: each.copy() for head, each in before.items()}
    folds = np.arange(len(kept)) % _FOLDS
    for head, each in after.items():
        for fold in set(folds):
            rows = (folds == fold) & is_open
            each[rows] = chance_of(table[rows] @ fitted(head, folds != fold))

    standard = {
        head: dict(zip(STANDARD_SIGNALS, fitted(head, True).round(4).tolist(), strict=True))
        for head in STANDARD
    }
    settings = {**saved.settings, MARKING: standard}
    new = build(replace(saved, settings=settings), f"{model.name}-calibrated", model.compute)
    figures = {
        name: {
            "agreement": float(np.mean((each["correct"] >= EVEN) == right)),
            "credit_error": float(np.abs(each["credit"] - credit).mean()),
        }
        for name, each in (("before", before), ("after", after))
    }
    counts = {"answers": len(kept), "correct_answers": int(right.sum())}
    return Adaptation(
        new, {"model": model.name, **counts, **figures, "fingerprint": new.fingerprint}
    )


def _fit(table: Floats, targets: Any, usual: Floats) -> Floats:
    """A logistic regression that is drawn towards the usual weights rather than to zero."""
    weights = usual.copy()
    for _ in range(_NEWTON_STEPS):
        chance = chance_of(table @ weights)
        slope = table.T @ (chance - targets) + _FIRMNESS * (weights - usual)
        curvature = (table.T * chance * (1 - chance)) @ table + np.diag(_FIRMNESS)
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1, np.abs(step).max() / _LONGEST_STEP)
        # However odd the marks, a better answer never gets less.
        weights[1:] = weights[1:].clip(0)
    return weights
