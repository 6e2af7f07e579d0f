"""What the first release saved must open, and work as it did, in every later one."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import samesense
from samesense.models.registry import KINDS
from samesense.models.trained_pairs import was_trained_on

FIRST = Path(__file__).with_name("fixtures") / "version-1"
MODELS = FIRST / "models"
RECORDED = json.loads((FIRST / "scores.json").read_bytes())
PAIRS = RECORDED["pairs"]


@pytest.fixture(scope="module", autouse=True)
def own_vectors(test_home):
    shutil.copytree(FIRST / "vectors", test_home / "vectors", dirs_exist_ok=True)


def test_every_kind_has_a_fixture():
    manifests = FIRST.parent.glob("*/models/*/manifest.json")
    kept = {json.loads(path.read_bytes())["kind"] for path in manifests}
    assert kept == {*KINDS, "adapted"}
    assert {folder.name for folder in MODELS.iterdir()} == RECORDED["scores"].keys()


@pytest.mark.parametrize("name", RECORDED["scores"])
def test_a_model_scores_explains_and_saves_again(name, tmp_path):
    model = samesense.load(MODELS / name)
    # Better rules may move a score a little. A misread file moves it a lot.
    assert model.score_pairs(PAIRS) == pytest.approx(RECORDED["scores"][name], abs=0.15)
    assert model.explain(*PAIRS[1]).differences[0].kind == "negation"
    model.save(tmp_path / name)
    assert samesense.load(tmp_path / name).fingerprint == model.fingerprint


def test_trained_and_calibrated_models_keep_what_they_learned():
    base, trained, calibrated = (
        samesense.load(MODELS / name) for name in ("static-vectors", "adapted-quick", "calibrated")
    )
    red = PAIRS[0][0]
    green = red.replace("red", "green")
    assert (base.same(red, green), trained.same(red, green)) == (False, True)
    assert (calibrated.same(*PAIRS[0]), calibrated.same(*PAIRS[1])) == (True, False)
    stated = json.loads((MODELS / "calibrated" / "manifest.json").read_bytes())["settings"]
    threshold = calibrated.comparer().verdicts.threshold
    calibration = stated["calibration"]
    assert threshold == calibration["threshold"] != calibration["first_threshold"]
    seen = was_trained_on(trained.saved, [("A cat sat.", "A cat was sitting."), PAIRS[3]])
    assert seen.tolist() == [True, False]


@pytest.mark.parametrize("model", [None, "fast", MODELS / "calibrated"])
def test_the_index_opens_under_any_weights(model):
    index = samesense.Index.load(FIRST / "faq.index", model=model)
    assert index.lookup("The fee is $20.").id == 7
    assert index.search("Cancel my purchase order.")[0].id == "7"
    assert index.add(["Where is my parcel?"]) == [8]


def test_an_accurate_model_opens_over_the_published_ones(tmp_path, monkeypatch):
    import_module("tiny_accurate").use_tiny_models(tmp_path, monkeypatch)
    model = samesense.load(FIRST.with_name("version-1-accurate") / "models" / "cross-encoders")
    assert model.explain(*PAIRS[1]).differences[0].kind == "negation"


def test_a_multilingual_model_opens_over_the_published_ones(tmp_path, monkeypatch):
    import_module("tiny_multilingual").use_tiny_models(tmp_path, monkeypatch)
    model = samesense.load(FIRST.with_name("version-1-multilingual") / "models" / "multilingual")
    assert model.explain("1.000 g", "1 kg").verdict == "same"
