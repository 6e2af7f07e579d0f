"""The whole reproduction, on miniature sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
import tiny_samsung

import samesense
from samesense.evaluation.sts import LabelledSet
from samesense.papers.common.data import normalised_pairs
from samesense.papers.common.parsing import parse
from samesense.papers.samsung import experiment, fitting, reproduction
from samesense.papers.samsung.autoencoder import MatrixOptions
from samesense.papers.samsung.data import Data, sample_corpus
from samesense.papers.samsung.experiment import Experiment
from samesense.papers.samsung.fitting import fit_all, split_reference
from samesense.papers.samsung.pair_table import Rows
from samesense.resources.conda_forge import CondaPackage


@pytest.fixture(scope="module", autouse=True)
def own_home(tmp_path_factory):
    parse("The parser is loaded before the home changes.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESENSE_HOME", str(tmp_path_factory.mktemp("samsung")))
        yield


@pytest.fixture(scope="module")
def result():
    return reproduction.reproduce(tiny_samsung.tiny_data(), tiny_samsung.tiny_recipe())


def table(result, start):
    return next(each for each in result.tables if each.title.startswith(start))


def test_the_papers_tables_have_our_figure_beside_each_of_theirs(result):
    for title in ("Table 1", "Table 3", "Table 4"):
        found = table(result, title)
        assert set(found.published) - set(found.ours) <= {"DLS@CU"}
        assert all(len(row) == 6 and min(row) > 0.5 for row in found.ours.values())


def test_en2_follows_the_reference_sets(result):
    references, runs = table(result, "Reference").ours, table(result, "Table 3")
    for column, domain in enumerate(runs.columns[:-1]):
        winner = "RAE (AE)" if references[domain][0] > references[domain][1] else "Ensemble (EN1)"
        assert runs.ours["Merged (EN2)"][column] == runs.ours[winner][column]
    winner = "samsung-ae" if references["general"][0] > references["general"][1] else "samsung-en1"
    assert samesense.load("samsung-en2").fingerprint == samesense.load(winner).fingerprint


def test_no_model_is_trained_on_2016(result):
    for folder in result.models.values():
        names = json.loads((folder / "manifest.json").read_bytes())["training_sets"]
        assert {name[:5] for name in names} == {"sts12", "sts13", "sts14", "sts15"}


def test_a_second_run_trains_nothing_and_prints_the_same(result, run, monkeypatch):
    monkeypatch.setattr(experiment, "train_autoencoder", None)
    monkeypatch.setattr(fitting, "train_bigru", None)
    monkeypatch.setattr(Data, "load", lambda *_: tiny_samsung.tiny_data())
    monkeypatch.setattr(experiment, "Recipe", lambda *_: recipe)
    recipe = tiny_samsung.tiny_recipe()
    outcome = run("reproduce", "samsung", "--json")
    assert json.loads(outcome.out)["tables"] == [each.to_dict() for each in result.tables]
    assert "Ready for --model: aligner-corrected, bigru" in outcome.err


@pytest.mark.parametrize("matrix", [MatrixOptions(), MatrixOptions("refine", "all")])
def test_saved_models_score_as_the_tables_do(matrix, tmp_path):
    data = tiny_samsung.tiny_data()
    trial = Experiment(data, tiny_samsung.tiny_recipe(matrix=matrix))
    training, test = trial.rows(data.before_2015), data.of_2016[:1]
    for name, fitted in fit_all(trial.fit, training).items():
        trial.saved(fitted, training).write(tmp_path / name)
        scores = samesense.load(tmp_path / name).score_pairs(normalised_pairs(test))
        np.testing.assert_allclose(scores, fitted.scores(trial.rows(test)), atol=1e-4)


def test_a_reference_set_is_left_out_of_training():
    data = tiny_samsung.tiny_data()
    trial = Experiment(data, tiny_samsung.tiny_recipe())
    rows = trial.rows(data.of_2015)
    training, reference = split_reference(trial.fit, rows, ["sts15/belief"])
    assert (reference.set_names, len(reference), len(training)) == (
        ["sts15/belief"],
        5,
        len(rows) - 5,
    )
    assert not set(reference.gold) & set(training.of("sts15/belief").gold)


def test_each_source_weighs_the_same_however_many_years_it_has():
    names = np.array(["sts13/headlines"] * 2 + ["sts14/headlines"] * 4 + ["sts15/belief"] * 2)
    rows = Rows(np.arange(8), np.zeros(8), names, np.zeros(8, dtype=bool))
    assert rows.weights == pytest.approx([2 / 3] * 6 + [2] * 2)


def test_pairs_that_share_a_sentence_stay_on_one_side_of_the_stacking_split():
    rows = [(1.0, a, b) for a, b in tiny_samsung.SCENES]
    rows += [(4.0, b.upper(), a) for a, b in tiny_samsung.SCENES]
    data = replace(tiny_samsung.tiny_data(), of_2015=[LabelledSet("twice", tuple(rows))])
    trial = Experiment(data, tiny_samsung.tiny_recipe())
    labelled = trial.rows(data.of_2015)
    scene_of = {place: index % 8 for index, place in enumerate(labelled.places)}
    first, rest = (
        {scene_of[p] for p in part.places} for part in trial.fit.stacking_split(labelled)
    )
    assert (len(first), len(rest), first & rest) == (6, 2, set())


def test_a_users_corpus_is_split_into_sentences(tmp_path):
    (tmp_path / "corpus.txt").write_text("The tide came in late. Yes. We all went home then.\n")
    expected = ["The tide came in late.", "We all went home then."]
    assert sample_corpus(tmp_path / "corpus.txt", seed=0) == expected


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--corpus", b"\xff\xfe\x00", "not UTF-8"),
        ("--corpus", b"Too short.", "no sentence"),
        ("--corpus", None, "isn't one"),
        ("--vectors", None, "isn't one"),
        ("--vectors", b"dog 1 2\ncat 1\n", "vector 2: it has 1 values"),
        ("--vectors", b"hund 1 2\nkatze 2 1\n", "no vectors for common English words"),
    ],
)
def test_a_bad_file_is_refused_at_once(run, tmp_path, monkeypatch, option, content, message):
    monkeypatch.setattr(CondaPackage, "path", lambda _: pytest.fail("a download came first"))
    if content:
        (tmp_path / "file").write_bytes(content)
    outcome = run("reproduce", "samsung", option, tmp_path / "file")
    assert outcome.status == 2
    assert message in outcome.err
