import json

import numpy as np
import pytest

from samesense.cli import eval as eval_command
from samesense.evaluation.ablation import ablate
from samesense.evaluation.plots import spread_figure
from samesense.evaluation.report import System
from samesense.evaluation.sts import LabelledSet
from samesense.model import Model
from samesense.models.compute import Compute
from samesense.models.protocols import ModelInfo


class Reader:
    """Its texts are numbers, of which only the first bears on gold."""

    info = ModelInfo("no weights", symmetric=False)

    def score(self, pairs):
        return [float(a) for a, _ in pairs]

    def features(self, a, b):
        return {"signal": float(a), "noise": float(b), "constant": 1.0}


@pytest.fixture
def evaluate(run, tmp_path, monkeypatch):
    monkeypatch.setattr(
        eval_command, "chosen_model", lambda _, name: Model(Reader(), name, Compute())
    )

    def run_on(*words, pairs=200, top=5):
        numbers = np.random.default_rng(0).random((pairs, 2))
        # U-shaped, which a straight line would miss.
        rows = [f"{a:.3f},{b:.3f},{top * (2 * a - 1) ** 2:.2f}\n" for a, b in numbers]
        (tmp_path / "mine.csv").write_text("a,b,gold\n" + "".join(rows))
        return run("eval", tmp_path / "mine.csv", "--a=a", "--b=b", "--gold=gold", *words)

    return run_on


def test_a_loss_is_the_fall_in_each_sets_correlation():
    gold = [np.array([0.0, 1, 2]), np.array([0.0, 1, 2, 3, 4, 5])]
    predictions = {
        ("good", "bad"): [0, 2, 1, 0, 1, 2, 3, 4, 5],
        ("good",): [0, 1, 2, 0, 1, 2, 3, 4, 5],
        ("bad",): [2, 1, 0, 5, 4, 3, 2, 1, 0],
    }
    result = ablate(["good", "bad"], lambda kept: np.array(predictions[tuple(kept)]), gold)
    assert result.losses["bad"] == pytest.approx([-0.5, 0, -0.5 / 3])
    assert result.harmful == ["bad"]


def test_eval_finds_the_feature_that_matters_for_every_model(evaluate):
    figures = json.loads(evaluate("--ablation", "--json", "--model=x", "--model=y").out)
    ablation = figures["ablation"]
    assert figures["others"][0]["ablation"] == ablation
    assert ablation["pearson"]["overall"] > 0.9
    assert ablation["losses"]["signal"]["sets"]["mine"] > 0.7
    assert abs(ablation["losses"]["noise"]["overall"]) < 0.02
    assert "constant +0.0000" in " ".join(evaluate("--ablation").out.split())


def test_the_spread_shows_predicted_minus_gold():
    labelled = LabelledSet("$odd_", ((1.0, "a", "b"), (2.0, "c", "d")))
    figure = spread_figure([System("$m^", "", [np.array([2.0, 4.0])])], [labelled])
    figure.draw_without_rendering()
    assert figure.axes[0].containers[0].lines[0].get_ydata().tolist() == [1.5]


def test_eval_draws_the_error_plot(evaluate, tmp_path):
    assert evaluate("--error-plot", tmp_path / "errors.png").status == 0
    assert (tmp_path / "errors.png").read_bytes().startswith(b"\x89PNG")


def test_what_would_mean_nothing_is_refused(evaluate, tmp_path):
    for outcome, message in [
        (evaluate("--ablation", pairs=5), "needs 30 scored pairs"),
        (evaluate("--ablation", "--predictions", tmp_path), "no features"),
        (evaluate("--error-plot", tmp_path / "errors.png", top=100), "0-5 scale"),
    ]:
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err
