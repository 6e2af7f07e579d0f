"""Fitting "equivalent" on the inference model's states.

Its own answer takes "will be paid" for "was paid", and a polite request for another statement.
Its states tell these apart, and alike in all its languages, so a linear reading of them will do.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from recipes.verdict.examples import Example
from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.multilingual.model import EQUIVALENCE_FILE, LOGITS, Multilingual
from samesense.models.multilingual.networks import Array
from samesense.models.saved import SavedModel, pack_arrays

#: Each is left out of one fit, and so are all the others together.
_LEFT_OUT = ("de", "es", "fr", "ja", "zh")
FOLDS = len(_LEFT_OUT) + 1
#: The other families are too loosely labelled to teach "same".
FAMILY_WEIGHTS = {"everyday": 1.0, "contrasts": 0.5, "rewordings": 0.5, "paws": 0.1}
# Of each of the two states.
_WIDTH = 768
# The earlier state is the noisier, so it is held back more.
_SCALES, _INVERSE_RIDGE = (1.0, 0.4), 0.03


class KeepingStates(Multilingual):
    """Keeps the states of each pair that it judges, and has no "equivalent" yet."""

    def __init__(self, saved: SavedModel) -> None:
        unfitted = {EQUIVALENCE_FILE: pack_arrays({"weights": np.zeros(2 * _WIDTH + 1)})}
        super().__init__(replace(saved, files={**saved.files, **unfitted}), Compute())
        self.states: dict[Pair, Array] = {}

    def infer(self, pairs: Sequence[Pair]) -> list[Array]:
        outputs = super().infer(pairs)
        self.states.update(zip(pairs, (each[LOGITS:] for each in outputs), strict=True))
        return outputs


def fold_of(language: str) -> int:
    return _LEFT_OUT.index(language) if language in _LEFT_OUT else len(_LEFT_OUT)


def fitted_equivalence(
    languages: Sequence[str], examples: Sequence[Example], states: Mapping[int, Array]
) -> tuple[Array, dict[int, float]]:
    """The weights and bias; and for each pair, its log-odds by a fit that didn't see it."""
    table, chosen = np.array([*states.values()]), [examples[at] for at in states]
    mean, scale = table.mean(0), np.repeat(_SCALES, _WIDTH).astype(np.float32) / table.std(0)
    table = (table - mean) * scale
    is_same = np.array([each.label == "same" for each in chosen])
    weights = np.array([FAMILY_WEIGHTS.get(each.family, 0) for each in chosen])
    folds = np.array(
        [
            fold_of(languages[at]) if languages[at] else zlib.crc32(each.a.encode()) % FOLDS
            for at, each in zip(states, chosen, strict=True)
        ]
    )

    def fit(without: int | None) -> LogisticRegression:
        kept = (folds != without) & (weights > 0)
        model = LogisticRegression(C=_INVERSE_RIDGE, max_iter=300)
        return model.fit(table[kept], is_same[kept], sample_weight=weights[kept])

    unseen = np.zeros(len(table))
    for fold in range(FOLDS):
        unseen[folds == fold] = fit(fold).decision_function(table[folds == fold])
    whole = fit(None)
    slopes = whole.coef_[0] * scale
    fitted = np.append(slopes, whole.intercept_ - slopes @ mean).astype(np.float32)
    return fitted, dict(zip(states, unseen.tolist(), strict=True))
