import hashlib
import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from labelled_pairs import labelled, pairs_of

import samesense
from samesense import ModelError
from samesense.compare import evidence
from samesense.models import registry
from samesense.models.saved import SavedModel
from samesense.models.trained_pairs import TRAINED_PAIRS_FILE, trained_pairs_file, was_trained_on

POLICY = {"reworded": True, "colour": True, "negated": False, "number": False}
PAIRS, _ = pairs_of(["reworded", "colour", "negated", "longer", "unrelated"], 5, start=100)
PAIRS += [(" ".join(a for a, _ in PAIRS * 3), " ".join(b for _, b in PAIRS * 3))]
# As the first release wrote it. Later ones must read it alike.
STATED = {
    "steps": [
        {
            "curve": [0, 0.5, 1, 1.5, 2, 2.5],
            "terms": {
                "exact": {"weight": -1, "mean": 0.5, "low": 0, "high": 1},
                "a_signal_since_dropped": {"weight": 9, "mean": 1, "low": 0, "high": 2},
            },
        }
    ],
    "ignore": ["quantity"],
    "ordered": False,
}


@pytest.fixture(scope="module")
def model():
    return samesense.train(*labelled(POLICY, 48), model="fast").model


def written(folder, **changes):
    fast = samesense.load("fast").saved
    settings = {**fast.settings, "adapted": {"base_kind": fast.kind, **STATED, **changes}}
    replace(fast, kind="adapted", settings=settings).write(folder)
    return folder


def test_every_route_gives_the_same_score(model, tmp_path):
    model.save(tmp_path / "copy")
    copy = samesense.load(tmp_path / "copy", threads=1)
    expected = pytest.approx([model.score(a, b) for a, b in PAIRS], abs=1e-4)
    assert copy.fingerprint == model.fingerprint == copy.explain(*PAIRS[0]).fingerprint
    assert copy.score_pairs(PAIRS) == expected
    assert copy.score_pairs((b, a) for a, b in PAIRS) == expected
    assert pickle.loads(pickle.dumps(copy)).score_pairs(PAIRS) == expected
    assert [each.score for each in copy.explain_pairs(PAIRS)] == expected
    waived = copy.explain_pairs(PAIRS, ignore="negation", aliases={"red": "green"})
    assert [each.score for each in waived] == expected


@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
def test_blanks_copies_and_odd_texts_score_as_with_any_model(model):
    pairs = [("", "Yes."), (" ", ""), ("ZXQ-4471", "ZXQ-4471 "), (PAIRS[-1][0],) * 2]
    assert model.score_pairs(pairs).tolist() == [0, 0, 5, 5]
    odd = model.score_pairs(
        (text, "Yes.") for text in ["\u0301", "." * 600, "👍", "明天", "\ud800"]
    )
    assert ((odd >= 0) & (odd <= 5)).all()


def test_features_and_embeddings_come_through(model):
    fast = samesense.load("fast")
    features = model.features(*PAIRS[0])
    assert features["base_score"] == pytest.approx(fast.score(*PAIRS[0]))
    assert features.keys() > fast.features(*PAIRS[0]).keys() | {"signal_negation"}
    assert list(model.features(*PAIRS[-1])) == list(features)
    assert np.array_equal(model.embed(["A cat."]), fast.embed(["A cat."]))


@pytest.mark.parametrize("make", ["train", "calibrate"])
def test_a_saved_model_outlives_the_shipped_weights(make, tmp_path, monkeypatch):
    """The shipped model has no verdict of its own here, so it borrows the package's."""
    default = samesense.load().saved
    fast, shipped = samesense.load("fast").saved, tmp_path / "shipped"
    settings = {name: value for name, value in fast.settings.items() if name != "verdict"}
    replace(fast, settings=settings).write(shipped)
    entry = replace(registry.ENTRIES["fast"], shipped=shipped)
    monkeypatch.setitem(registry.ENTRIES, "fast", entry)
    pairs, same = labelled({"reworded": 5, "number": 0}, 40)
    options = {"precision": 0.7, "same_from": 4} if make == "calibrate" else {}
    made = getattr(samesense, make)(pairs, same, model="fast", **options).model
    made.save(tmp_path / "mine")
    expected = list(made.explain_pairs(PAIRS))

    shutil.rmtree(shipped)
    replace(default, settings={}).write(shipped)
    nothing = {"threshold": 1, "weights": {head: {"bias": -9} for head in evidence.HEADS}}
    monkeypatch.setattr(evidence, "_plain_settings", lambda: nothing)
    assert not samesense.load("fast").same(*PAIRS[0])
    assert expected[0].verdict == "same"
    assert list(samesense.load(tmp_path / "mine").explain_pairs(PAIRS)) == expected


def test_the_first_format_means_what_it_meant(tmp_path):
    model, fast = samesense.load(written(tmp_path / "model")), samesense.load("fast")
    pairs, _ = pairs_of(["reworded", "number"], 2)
    assert model.score_pairs(pairs) == pytest.approx(fast.score_pairs(pairs) / 2 + [0.5, -0.5])
    assert model.same(*pairs[1])


@pytest.mark.parametrize(
    "changes",
    [
        {"base_kind": "adapted"},
        {"base_kind": "os:system"},
        {"base_kind": ["a list"]},
        {"ignore": ["colour"]},
        {"steps": 3},
        {"steps": [{"curve": [0, 5], "terms": {}}]},
        {"steps": [{"curve": [float("nan")] * 6, "terms": {}}]},
        {"steps": [{"curve": [10**400] * 6, "terms": {}}]},
        {"steps": [{"curve": [0] * 6, "terms": {"exact": {"weight": "1"}}}]},
    ],
)
def test_a_damaged_last_stage_is_refused_on_loading(tmp_path, changes):
    with pytest.raises(ModelError, match=r"damaged|unknown kind"):
        samesense.load(written(tmp_path / "model", **changes))


def test_a_folder_holds_none_of_the_users_text(model):
    added = json.dumps(model.saved.settings).encode() + model.saved.files[TRAINED_PAIRS_FILE]
    assert b"bought" not in added


def test_trained_pairs_are_known_in_any_order_and_spelling():
    saved = SavedModel("any", trained_pairs_file([("A cat sat.", "Dogs run!"), ("👍", "👎")]))
    asked = [("dogs  run", "a cat, sat"), ("👎", "👍"), ("A cat sat.", "Dogs ran!"), ("👍", "🙂")]
    assert was_trained_on(saved, asked).tolist() == [True, True, False, False]
    assert not was_trained_on(SavedModel("any"), asked).any()


def test_trained_pairs_are_stored_as_the_first_release_stored_them():
    saved = SavedModel("any", trained_pairs_file([("Ｃafé “B”, 2!", "A cat.")]))
    expected = hashlib.sha256("acat\ncaféb2".encode()).digest()[:6]
    assert saved.arrays(TRAINED_PAIRS_FILE)["gaps"].tobytes() == expected[::-1] + bytes(2)


def test_trained_pairs_take_few_bytes_and_damage_is_named():
    files = trained_pairs_file((f"a {n}", f"b {n}") for n in range(5000))
    assert len(files[TRAINED_PAIRS_FILE]) < 5.5 * 5000
    with pytest.raises(ModelError, match="damaged"):
        was_trained_on(SavedModel("any", {TRAINED_PAIRS_FILE: b"PK"}), PAIRS)
