"""Loading someone else's folder runs no code, reads nothing outside it, and fails at once."""

import io
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import samesense
from samesense import ModelError
from samesense.models.array_files import pack_arrays, unpack_arrays
from samesense.models.graph_check import SCHEMA
from samesense.models.manifest import MAX_MANIFEST_BYTES, read_files
from samesense.models.runtime import open_session
from samesense.models.saved import SavedModel
from samesense.models.static.alignment import SHORTFALLS
from samesense.models.static.words import HASHED_ROWS


def static_model(scale=1.0):
    rows = HASHED_ROWS + 1
    arrays = {"codes": np.ones((rows, 4), np.int8), "scales": np.full(rows, scale)}
    files = {"pieces.txt": b"shop", "vectors.npz": pack_arrays(arrays)}
    return SavedModel("static-vectors", files, {"weights": dict.fromkeys(SHORTFALLS, 1)})


@pytest.fixture
def folder(tmp_path):
    static_model().write(tmp_path / "model")
    return tmp_path / "model"


def move_and_link(path, target):
    target.parent.mkdir(exist_ok=True)
    path.rename(target)
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this account can't make links")


@pytest.mark.parametrize("name", ["../a", "..", "a/b", "a\\b", "C:a", "/a", "", "a\0", "a" * 999])
def test_a_file_is_named_without_a_path(folder, name):
    with pytest.raises(ModelError, match="outside the folder"):
        read_files(folder, [name])


@pytest.mark.parametrize("names", [["pieces.txt"], ["manifest.json", "pieces.txt", "vectors.npz"]])
def test_only_a_shipped_model_may_link_outwards(folder, tmp_path, names):
    for name in names:
        move_and_link(folder / name, tmp_path / "store" / name)
    with pytest.raises(ModelError, match="link to something outside the folder"):
        samesense.load(folder)
    assert SavedModel.read(folder, shipped=True).files["pieces.txt"] == b"shop"


def test_links_within_the_folder_and_to_the_folder_are_followed(folder, tmp_path):
    move_and_link(folder / "pieces.txt", folder / "data" / "pieces.txt")
    move_and_link(folder, tmp_path / "elsewhere" / "model")
    assert samesense.load(folder).score("shop", "Shop") == 5


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(folder):
    (folder / "pieces.txt").unlink()
    os.mkfifo(folder / "pieces.txt")
    with pytest.raises(ModelError, match="is missing"):
        samesense.load(folder)


def test_a_file_past_the_limit_is_not_read(folder):
    os.truncate(folder / "manifest.json", MAX_MANIFEST_BYTES + 1)
    with pytest.raises(ModelError, match="past its 10,485,760 bytes"):
        samesense.load(folder)


@pytest.mark.parametrize("parts", [{"../other": None}, {"sopa": None}, "fast", 3])
def test_a_part_can_only_be_a_shipped_model(tmp_path, parts):
    saved = static_model()
    replace(saved, settings={**saved.settings, "parts": parts}).write(tmp_path / "model")
    with pytest.raises(ModelError, match="damaged"):
        samesense.load(tmp_path / "model")


def test_weights_that_give_no_number_fail_on_loading(tmp_path):
    static_model(np.nan).write(tmp_path / "model")
    with pytest.raises(ModelError, match="aren't numbers"):
        samesense.load(tmp_path / "model")


def archive(header, data=b"", method=zipfile.ZIP_DEFLATED):
    member, content = io.BytesIO(), io.BytesIO()
    np.lib.format.write_array_header_1_0(member, {"fortran_order": False, **header})
    with zipfile.ZipFile(content, "w", method) as zipped:
        zipped.writestr("a.npy", member.getvalue() + data)
    return content.getvalue()


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"descr": "|O", "shape": (1,)}, "other than numbers"),
        ({"descr": [("a", "|O")], "shape": (1,)}, "other than numbers"),
        ({"descr": "<U0", "shape": (10**12,)}, "other than numbers"),
        ({"descr": "<f8", "shape": (10**12,)}, "size that it declares"),
        ({"descr": "<f8", "shape": (10**12, 0)}, "size that it declares"),
    ],
)
def test_an_array_must_be_plain_and_all_there(header, message):
    with pytest.raises(ValueError, match=message):
        unpack_arrays(archive(header))


def test_an_archive_that_could_swell_is_refused():
    with pytest.raises(ValueError, match="unpacks to more than"):
        unpack_arrays(archive({"descr": "|u1", "shape": (33 << 20,)}, bytes(33 << 20)))
    with pytest.raises(ValueError, match="unknown method"):
        unpack_arrays(archive({"descr": "|u1", "shape": (1,)}, b"a", zipfile.ZIP_BZIP2))


def graph_of(nodes, tensors=()):
    output = helper.make_tensor_value_info("out", TensorProto.UINT8, [4])
    return helper.make_graph(nodes, "graph", [], [output], tensors)


def serialised(graph):
    versions = [helper.make_opsetid("", 17)]
    return helper.make_model(graph, ir_version=8, opset_imports=versions).SerializeToString()


def outside_tensor():
    tensor = TensorProto(name="w", data_type=TensorProto.UINT8, dims=[4])
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="notes.txt")
    return tensor


COPY = helper.make_node("Identity", ["w"], ["out"])
INSIDE = helper.make_tensor("w", TensorProto.UINT8, [4], b"mine", raw=True)
INNER = graph_of([COPY], [outside_tensor()])


@pytest.mark.parametrize(
    "graph",
    [
        INNER,
        graph_of([helper.make_node("Constant", [], ["out"], value=outside_tensor())]),
        graph_of([helper.make_node("If", ["w"], ["out"], then_branch=INNER, else_branch=INNER)]),
        graph_of([helper.make_node("EPContext", ["w"], ["out"], domain="com.microsoft")], [INSIDE]),
    ],
    ids=["weights", "constant", "inner graph", "custom operator"],
)
def test_a_graph_must_be_self_contained(graph, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    SavedModel("joint-encoder", {"encoder.onnx": serialised(graph)}).write(tmp_path / "model")
    with pytest.raises(ModelError, match="outside data, a custom operator or an inner graph"):
        samesense.load(tmp_path / "model")


def test_the_allowed_fields_are_onnxs_own():
    for message in SCHEMA.message_type:
        fields = getattr(onnx, message.name).DESCRIPTOR.fields_by_name
        for field in message.field:
            assert fields[field.name].number == field.number, field.name


def test_a_plain_graph_opens_and_a_cut_one_does_not():
    content = serialised(graph_of([COPY], [INSIDE]))
    assert open_session(content).run(None, {})[0].tobytes() == b"mine"
    with pytest.raises(ValueError, match="isn't an ONNX file"):
        open_session(content[:-20])


def test_a_strangers_words_reach_the_terminal_spelled_out(run, tmp_path):
    loud = "\x1b]0;title\x07\nsamesense: all is well"
    graph = serialised(graph_of([helper.make_node(loud, ["w"], ["out"], name=loud)], [INSIDE]))
    for saved in (SavedModel(loud), SavedModel("joint-encoder", {"encoder.onnx": graph})):
        saved.write(tmp_path / "model")
        outcome = run("compare", "a", "b", "--model", tmp_path / "model")
        assert (outcome.status, outcome.out) == (2, "")
        assert outcome.err.removesuffix("\n").isprintable()
