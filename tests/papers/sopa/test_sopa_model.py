import shutil
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from tiny_sopa import labelled_set, train_tiny

import samesense
from samesense.models.saved import pack_arrays
from samesense.papers.sopa.experiment import as_arrays
from samesense.papers.sopa.measures import ALL_MEASURES
from samesense.resources.locations import home

PAIR = ("She bought a big dog.", "A large cat was purchased.")


@pytest.fixture(scope="module")
def model():
    train_tiny()
    return samesense.load("sopa-100")


def test_features_come_in_the_order_of_table_1(model):
    features = model.features("A dog.", "A dog ran.")
    assert tuple(features) == ALL_MEASURES
    assert len(features) == 23
    assert [list(features.values())[number - 1] for number in (4, 16)] == [0.6, 4]
    assert tuple(samesense.load("sopa").features(*PAIR)) == ALL_MEASURES[:16]


def test_no_measure_is_constant_or_a_copy_of_another(model):
    pairs = [*labelled_set().pairs, ("The cat and the dog.", "A dog."), ("A dog.", "Cat, dog.")]
    columns = np.array([list(model.features(a, b).values()) for a, b in pairs]).T
    assert np.ptp(columns, axis=1).all()
    assert len(np.unique(columns.round(9), axis=0)) == len(ALL_MEASURES)


def test_a_reading_holds_sultans_links_and_the_distributional_ones(model):
    (reading,) = model.scorer.align([PAIR])
    links = {
        (PAIR[0][slice(*reading.a_tokens[i])], PAIR[1][slice(*reading.b_tokens[j])])
        for i, j in np.argwhere(reading.similarity)
    }
    assert {("bought", "purchased"), ("big", "large"), ("dog", "cat")} <= links
    assert reading.linked
    assert reading.score == model.score(*PAIR)


def test_a_saved_model_carries_its_corpora_but_asks_for_its_vectors(model, tmp_path, monkeypatch):
    original = home() / "tiny-sopa" / "vectors.txt"
    model.save(tmp_path / "model")
    monkeypatch.setenv("SAMESENSE_HOME", str(tmp_path / "other-home"))
    with pytest.raises(samesense.ModelError, match=r"Put vectors\.txt in .*other-home"):
        samesense.load(tmp_path / "model")

    (home() / "vectors").mkdir(parents=True)
    shutil.copy(original, home() / "vectors")
    assert samesense.load(tmp_path / "model").features(*PAIR) == model.features(*PAIR)


@pytest.mark.parametrize(("name", "value"), [("left", -1), ("right", 10**6), ("feature", 99)])
def test_a_forest_that_could_loop_or_stray_is_refused(model, tmp_path, name, value):
    arrays = model.saved.arrays("forest.npz")
    arrays[name][1] = value
    files = {**model.saved.files, "forest.npz": pack_arrays(arrays)}
    replace(model.saved, files=files).write(tmp_path / "model")
    with pytest.raises(samesense.ModelError, match="damaged"):
        samesense.load(tmp_path / "model")


def test_the_arrays_predict_what_scikit_learn_does():
    rng = np.random.default_rng(0)
    # Neighbouring single-precision values, between which a rounded threshold would slip.
    rows = 1000 + rng.integers(40, size=(400, 3)) * float(np.spacing(np.float32(1000)))
    regressor = RandomForestRegressor(15, random_state=0).fit(rows[:300], rng.random(300))
    np.testing.assert_allclose(
        as_arrays(regressor).predict(rows), regressor.predict(rows), atol=1e-6
    )
