"""Fitting the multilingual verdict. Its threshold is chosen on languages that a fit never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from recipes.multilingual.equivalence import (
    FAMILY_WEIGHTS,
    FOLDS,
    KeepingStates,
    fitted_equivalence,
    fold_of,
)
from recipes.multilingual.verdict_examples import everyday, others
from recipes.verdict.examples import Example
from recipes.verdict.fit import Signals, fit_head, signals_with_bars
from samesense.compare.evidence import HEADS, VerdictModel, is_plain
from samesense.compare.neutral.evidence import OPERATOR_CLASSES, as_judged
from samesense.evaluation.metrics import Floats
from samesense.model import Model
from samesense.models.compute import Compute
from samesense.models.multilingual.model import EQUIVALENCE_FILE
from samesense.models.multilingual.networks import Array
from samesense.models.saved import SavedModel, pack_arrays
from samesense.results import CONFLICT_KINDS

_FINDINGS = [*CONFLICT_KINDS, "strongest", "sole_finding"]
_OPERATORS = [f"{change}_{name}" for name in OPERATOR_CLASSES for change in ("changed", "added")]
_LACKING = ["weakest", "weakest_in_context", "weakest_alone", "lacking", "lacking_share"]
_EDITS = ["left_over_apart", "edit_apart", "edit_weakest", "edit_reordering"]
# As in the English verdict, each signal may push only the way that makes sense.
DIRECTIONS = {
    "same": {
        **dict.fromkeys(["score", "equivalent", "least_entails", "most_entails"], 1),
        **dict.fromkeys([*_FINDINGS, *_OPERATORS, *_EDITS], -1),
        **{f"{side}_{name}": -1 for side in ("least", "most") for name in _LACKING},
        **dict.fromkeys(["contradiction", "uneven", "one_question", "vaguer"], -1),
        **dict.fromkeys(["least_size", "least_copied"], 0),
    },
    "conflict": {
        **dict.fromkeys([*_FINDINGS, *_EDITS, "exact", "contradiction"], 1),
        **dict.fromkeys(["uneven", "most_entails", "one_question", "least_lacking"], -1),
        **dict.fromkeys(["score", "least_copied"], 0),
    },
    "unrelated": {
        **dict.fromkeys(["score", "most_covered", "least_covered", "sole_finding"], -1),
        "least_lacking_share": 1,
    },
    "contains": {
        **dict.fromkeys(["score", "a_entails_b"], 1),
        **dict.fromkeys([*_FINDINGS, "contradiction", "edit_apart", "edit_reordering"], -1),
        **dict.fromkeys([*(f"b_{name}" for name in _LACKING), "one_question"], -1),
        **{f"changed_{name}": -1 for name in OPERATOR_CLASSES},
    },
}
#: The share of a left-out language's different pairs that may be called the same. Ours are harder
#: than everyday pairs, since many hide one change in a rewording.
FALSE_SAME_RATE = 0.03
_PAIRS_AT_ONCE = 256


def fitted_verdict(saved: SavedModel) -> SavedModel:
    labelled = [*everyday(), *(("", example) for example in others())]
    languages, examples = [each for each, _ in labelled], [each for _, each in labelled]
    signals, states = read(saved, examples)
    return with_verdict(saved, languages, examples, signals, states)


def with_verdict(
    saved: SavedModel,
    languages: Sequence[str],
    examples: Sequence[Example],
    signals: Sequence[Signals],
    states: Mapping[int, Array],
) -> SavedModel:
    weights, unseen = fitted_equivalence(languages, examples, states)
    signals = [
        {
            **row,
            "equivalent": unseen.get(at, row["equivalent"]),
            "same barred": row["same barred"] or example.family not in FAMILY_WEIGHTS,
        }
        for at, (row, example) in enumerate(zip(signals, examples, strict=True))
    ]
    chances = left_out_chances(languages, examples, signals)
    different = [
        bool(language) and each.label != "same"
        for language, each in zip(languages, examples, strict=True)
    ]
    verdict = {
        "threshold": round(float(np.quantile(chances[different], 1 - FALSE_SAME_RATE)), 3),
        "weights": {head: fit_head(head, examples, signals, DIRECTIONS) for head in HEADS},
    }
    files = {**saved.files, EQUIVALENCE_FILE: pack_arrays({"weights": weights})}
    return replace(saved, files=files, settings={**saved.settings, "verdict": verdict})


def read(saved: SavedModel, examples: Sequence[Example]) -> tuple[list[Signals], dict[int, Array]]:
    """Each pair's signals, and by their places, the states of those that the judge read."""
    scorer, states = KeepingStates(saved), {}
    model = Model(scorer, "unfitted", Compute())
    rows: list[Signals] = []
    for start in range(0, len(examples), _PAIRS_AT_ONCE):
        pairs = [(each.a, each.b) for each in examples[start : start + _PAIRS_AT_ONCE]]
        for evidence in model.comparer().evidence_for(pairs):
            if pair := as_judged(evidence):
                states[len(rows)] = (scorer.states[pair] + scorer.states[pair[::-1]]) / 2
            # No head is asked about a pair that form alone settles.
            bars = {f"{head} barred": 1.0 for head in HEADS if is_plain(evidence)}
            rows.append({**signals_with_bars(evidence), **bars, "plain": bool(bars)})
    return rows, states


def left_out_chances(
    languages: Sequence[str], examples: Sequence[Example], signals: Sequence[Signals]
) -> Floats:
    """For each pair that has a language: its chance of "same", by a fit without that language."""
    folds = np.array([fold_of(each) if each else -1 for each in languages])
    chances = np.zeros(len(examples))
    for fold in range(FOLDS):
        kept = np.flatnonzero(folds != fold).tolist()
        fitted = fit_head(
            "same", [examples[i] for i in kept], [signals[i] for i in kept], DIRECTIONS
        )
        model = VerdictModel({"same": fitted}, 0.5)
        for index in np.flatnonzero(folds == fold).tolist():
            row = signals[index]
            chances[index] = row["plain"] if row["same barred"] else model.chance("same", row)
    return chances
