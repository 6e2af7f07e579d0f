import json

import pytest
from labelled_pairs import labelled, write_labelled

import samesense
from samesense.evaluation.gold import gold_value


@pytest.fixture
def marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    policy = {"reworded": 4, "number": 3, "negated": 1}
    return write_labelled(tmp_path / "marks.csv", *labelled(policy, 24))


def test_a_trained_folder_is_used_and_eval_knows_its_pairs(run, marks, tmp_path):
    outcome = run("train", marks, "--model", "fast", "--scale", 1, 4)
    assert "Training helped." in outcome.out
    assert "Your label is score * 0.6 + 1." in outcome.out
    assert "Use it with --model marks-trained" in outcome.out
    pairs, labels = labelled({"reworded": 4, "number": 3, "negated": 1}, 10, start=18)
    other = write_labelled(tmp_path / "other.csv", [(b.upper(), a) for a, b in pairs], labels)
    assert "trained on 6 of these 10 pairs" in run("eval", other, "--model", "marks-trained").err
    assert "trained on" not in run("eval", other, "--model", "fast").err


def test_eval_falls_back_on_the_names_of_sets(run, public_data, tmp_path):
    fast = samesense.load("fast").saved
    files = {name: data for name, data in fast.files.items() if name != "trained-pairs.npz"}
    type(fast)(fast.kind, files, fast.settings, None, ("sts13/FNWN",)).write(tmp_path / "old")
    assert "trained on part of sts13" in run("eval", "sts13", "--model", tmp_path / "old").err


def test_the_json_reports_keep_their_fields(run, marks):
    flags = ["--model", "fast", "--same-from", 4, "--json"]
    trained = json.loads(run("train", marks, "--scale", 1, 4, *flags).out)
    fields = """model mode scale pairs trained_pairs held_out_pairs cross_validated texts_apart
        outcome measures ignore fingerprint output"""
    assert list(trained) == fields.split()
    assert list(trained["measures"]) == "pearson spearman mae accuracy precision recall".split()
    assert samesense.load(trained["output"]).fingerprint == trained["fingerprint"]
    calibrated = json.loads(run("calibrate", marks, "--precision", 0.5, *flags).out)
    fields = """model target_precision confidence pairs same_pairs threshold called_same precision
        recall precision_interval recall_interval before fingerprint output"""
    assert list(calibrated) == fields.split()
    assert samesense.load("marks-calibrated").fingerprint == calibrated["fingerprint"]


def test_calibrate_prints_its_promise(run, marks):
    outcome = run("calibrate", marks, "--precision", 0.5, "--same-from", 4, "-o", "fast")
    assert 'at least 50% of "same" verdicts' in outcome.out
    assert "--model ./fast" in outcome.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["calibrate", "--same-from", 4, "--precision", 0.99], "too few"),
        (["calibrate"], "--same-from"),
        (["train"], "--scale 1 4"),
        (["train", "-o", "marks.csv"], "Couldn't save"),
        (["train", "-o", "marks.csv/inside"], "Couldn't save"),
        (["train", "-o", "."], "folder of its own"),
        (["train", "-o", ".."], "saving would delete"),
        (["train", "-o", "mine", "--model", "./mine"], "model to start from"),
    ],
)
def test_a_refusal_writes_nothing(run, marks, words, message):
    content = marks.read_bytes()
    outcome = run(*words, marks)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert list(marks.parent.iterdir()) == [marks]
    assert marks.read_bytes() == content


def test_shares_and_plain_numbers_are_not_mixed(run, marks):
    marks.write_text(marks.read_text().replace(",3\n", ",3/4\n"))
    assert "line 3: the gold scores mix" in run("train", marks).err


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (1, ["Y", " TRUE ", "Duplicate", "same", "correct", "✔️", "1.0"]),
        (0, ["N", "not_duplicate", "Not a match", "no match", "non-paraphrase", "conflict", "✗"]),
        (75, ["75%", "75 %", "3/4", "7,5 / 10"]),
        (None, ["maybe", "not wrong", "3/0", "5/4", "1/2/2024", "%", "N/A"]),
    ],
)
def test_labels_are_read_as_people_write_them(value, texts):
    assert [gold_value(text) for text in texts] == [value] * len(texts)
