import numpy as np
import pytest

from recipes.verdict.edit_fit import Observed, fit_weights
from recipes.verdict.fit import logistic_regression
from recipes.verdict.readings import cached_readings
from samesense.model import default_model


def test_logistic_regression_recovers_weights_and_keeps_their_signs():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4000, 2)) + 1
    y = (rng.random(4000) < 1 / (1 + np.exp(-(x @ [2, -1] - 0.5)))).astype(float)
    assert logistic_regression(x, y, np.ones(4000), [1, 0]) == pytest.approx([2, -1, -0.5], abs=0.2)
    assert logistic_regression(x, y, np.ones(4000), [1, 1])[1] == 0


def test_readings_are_made_once(monkeypatch):
    model, pairs = default_model(), [("A red coat", "A blue coat")]
    (first,) = cached_readings(model, pairs)
    monkeypatch.setattr("recipes.verdict.readings.readings_of", None)
    (second,) = cached_readings(model, pairs)
    assert first.score == second.score == model.score(*pairs[0])
    np.testing.assert_array_equal(first.similarity, second.similarity)


def test_the_harmful_edit_is_found_from_labels_of_whole_pairs():
    harmless, harmful = ("drop please",), ("drop not",)
    pairs = [([harmless], True), ([harmless, harmful], False)] * 20
    weights = fit_weights([Observed(str(n), *pair) for n, pair in enumerate(pairs)])
    assert weights["drop please"] > 1 > -1 > weights["drop not"]
