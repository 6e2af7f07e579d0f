import json

import numpy as np
import pytest

import samesense
from samesense import ModelError
from samesense.models.saved import SavedModel, pack_arrays

SAVED = SavedModel(
    "joint-encoder",
    {"weights.npz": pack_arrays({"w": np.arange(3)})},
    {"depth": 2},
    "some/base",
    ("sts14/images",),
)


@pytest.fixture
def folder(tmp_path):
    SAVED.write(tmp_path / "model")
    return tmp_path / "model"


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_reads_back_whole(folder):
    assert SavedModel.read(folder) == SAVED
    assert SavedModel.read(folder).arrays("weights.npz")["w"].tolist() == [0, 1, 2]
    assert json.loads((folder / "manifest.json").read_text())["format_version"] == 1


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda f: (f / "weights.npz").write_bytes(b"PK"), "weights.npz fails its checksum"),
        (lambda f: (f / "weights.npz").unlink(), "weights.npz is missing"),
        (lambda f: (f / "manifest.json").unlink(), "has no manifest.json"),
        (lambda f: (f / "manifest.json").write_text('{"format": "sames'), "isn't valid JSON"),
        (lambda f: (f / "manifest.json").write_text("[]"), "another program's"),
        (lambda f: edit_manifest(f, format_version=2), "version 2.*Upgrade"),
        (lambda f: edit_manifest(f, training_sets=[1]), "no valid training_sets"),
        (lambda f: edit_manifest(f, format_version=True), "no valid format_version"),
        (lambda f: edit_manifest(f, settings={"a": [float("nan")]}), "isn't finite"),
        (lambda f: edit_manifest(f, settings={"a": 10**400}), "isn't finite"),
        (lambda f: edit_manifest(f, settings={"a": json.loads("[" * 200 + "]" * 200)}), "nested"),
        (lambda f: edit_manifest(f, files=[]), "no valid files"),
        (lambda f: edit_manifest(f, kind="os:system"), "unknown kind"),
        (lambda f: None, "missing or wrong.*encoder.onnx"),
    ],
)
def test_damage_is_named(folder, harm, message):
    harm(folder)
    with pytest.raises(ModelError, match=message):
        samesense.load(folder)


def test_saving_replaces_a_model_but_never_other_files(folder):
    SavedModel("other").write(folder)
    assert [path.name for path in folder.parent.rglob("*")] == ["model", "manifest.json"]
    (folder / "thesis.txt").write_text("years of work")
    with pytest.raises(ModelError, match=r"thesis\.txt"):
        SAVED.write(folder)
    assert SavedModel.read(folder).kind == "other"


def test_a_failed_save_keeps_the_old_model(folder):
    with pytest.raises(ModelError, match="Couldn't save"):
        SavedModel("other", {"no/such/folder": b""}).write(folder)
    assert SavedModel.read(folder) == SAVED
    assert list(folder.parent.iterdir()) == [folder]


def test_a_str_is_a_name_first_and_a_path_is_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SavedModel("other").write(tmp_path / "default")
    assert samesense.load("default").name == "default"
    with pytest.raises(ModelError, match="unknown kind"):
        samesense.load(tmp_path / "default")
    with pytest.raises(ModelError, match="The names are: default"):
        samesense.load("defualt")
    for long_name in ("x" * 5000, tmp_path / ("x" * 5000)):
        with pytest.raises(ModelError):
            samesense.load(long_name)
