"""What holds for any text and any saved file. The property tests and fuzz/ both check it."""

import io
import json
import math
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import samesense
from samesense import SamesenseError
from samesense.models.array_files import unpack_arrays
from samesense.models.graph_check import check_graph
from samesense.models.manifest import parsed_manifest
from samesense.text.normalise import normalise, source_spans
from samesense.text.terms import terms_of
from samesense.text.values import Agreement, find_values, unify

FIRST = Path(__file__).with_name("fixtures") / "version-1"
_WORDS = """a an the of and to in at on by past out every per other last zero one two nineteen
twenty hundred million dozen half third quarter quarters point minus twice couple times about May
Jan Monday noon pm o'clock UTC ago day hour year daily kg ft inch cents pounds °F mph version seat
night nineties NOK ET AEDT per mW ton"""
VALUE_PIECES = [
    *"0 00 000 1 2 12 31 99 2024 1.10 e99 0x".split(),
    *".,/-:%$£°'\"^½²×xv#+()٣İß",
    *(" ", " ", " ", "\u0301", "\u200b", "9" * 95, "st", "th", "k", "m", "M8", "I", "XIV", "z"),
    *(f"{word} " for word in _WORDS.split()),
]
_ODD_VALUES = [None, True, 0, -1, 2, 0.5, 1e300, -1e300, 10**30, "", "fast", "adapted", "\x1b"]
_ODD_VALUES += [[], [[]], [None], ["a"], [1] * 6, {}, {"a": 1}, {"default": None}, "../a", "\ud800"]


def check_values(written):
    text = normalise(written)
    assert len(source_spans(written)) == len(text)
    values, end = find_values(text), 0
    for value in values:
        assert end <= value.start < value.end <= len(text)
        assert value.compare(value) == Agreement.EQUAL
        assert value.compare(values[0]) == values[0].compare(value)
        assert value.figure is None or math.isfinite(value.figure)
        end = value.end
    assert all(0 <= term.start < term.end <= len(text) for term in terms_of(text))
    assert bool(unify(text)) == bool(text)


def _patched(content, changes):
    """Each three bytes of `changes` are a place and a new byte for it."""
    patched = bytearray(content)
    for high, low, byte in zip(*[iter(changes)] * 3, strict=False):
        patched[(high * 256 + low) % len(patched)] = byte
    return bytes(patched)


def _edited(content, changes):
    """JSON with some values replaced or removed. The bytes lead down to each, and say how."""
    top, steps = [json.loads(content)], iter(changes)
    for choice in steps:
        holder, key = top, 0
        while isinstance(holder[key], dict | list) and holder[key] and (step := next(steps, 0)) % 8:
            holder = holder[key]
            keys = list(holder) if isinstance(holder, dict) else range(len(holder))
            key = keys[step // 8 % len(keys)]
        if holder is not top and choice >= 224:
            del holder[key]
        elif holder is not top:
            holder[key] = json.loads(json.dumps(_ODD_VALUES[choice % len(_ODD_VALUES)]))
    return json.dumps(top[0]).encode()


def _rezipped(content, change):
    """With its first member changed, and checksums that hide it."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        for place, name in enumerate(old.namelist()):
            new.writestr(name, old.read(name) if place else change(old.read(name)))
    return result.getvalue()


def _check_model(name, changes, scratch):
    source, folder = FIRST / "models" / name, scratch / name
    if not folder.exists():
        folder.mkdir()
        for path in source.iterdir():
            (folder / path.name).write_bytes(path.read_bytes())
    manifest = _edited((source / "manifest.json").read_bytes(), changes)
    (folder / "manifest.json").write_bytes(manifest)
    with suppress(SamesenseError):
        explanation = samesense.load(folder).explain("The clerk bought a lamp.", "He sold lamps.")
        assert 0 <= explanation.score <= 5


def check_adapted_model(changes, scratch):
    _check_model("adapted-quick", changes, scratch)


def check_neural_model(changes, scratch):
    _check_model("joint-encoder", changes, scratch)


def check_manifest(changes, scratch):
    sound = (FIRST / "models" / "static-vectors" / "manifest.json").read_bytes()
    for content in (changes, _patched(sound, changes)):
        with suppress(SamesenseError):
            assert parsed_manifest(content, scratch)["format_version"] == 1


def check_arrays(changes, scratch):
    sound = (FIRST / "models" / "sopa-forest" / "places.npz").read_bytes()
    for content in (_patched(sound, changes), _rezipped(sound, lambda c: _patched(c, changes))):
        with suppress(ValueError):
            assert sum(array.nbytes for array in unpack_arrays(content).values()) < len(sound)


def check_onnx(changes, scratch):
    with suppress(ValueError):
        check_graph(changes)


def check_index(changes, scratch):
    sound, path = (FIRST / "faq.index").read_bytes(), scratch / "index"
    for content in (_patched(sound, changes), _rezipped(sound, lambda c: _edited(c, changes))):
        path.write_bytes(content)
        with suppress(SamesenseError):
            index = samesense.Index.load(path, model=_tiny_model())
            size = len(index)
            index.add(["Where is my parcel?"])
            assert len(index) == size + 1


@cache
def _tiny_model():
    return samesense.load(FIRST / "models" / "static-vectors")


SAVED_CHECKS = [
    *(check_adapted_model, check_neural_model, check_manifest),
    *(check_arrays, check_onnx, check_index),
]
