import json
from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pytest
from tiny_sopa import labelled_set, tiny_sources

import samesense
from samesense.cli import reproduce as command
from samesense.evaluation.metrics import pearson
from samesense.evaluation.sts import sts_year
from samesense.papers.sopa import experiment, reproduction, surface
from samesense.text.normalise import normalise


@pytest.fixture
def reproduce(tmp_path, monkeypatch, capsys):
    """The whole command, on tiny sets and forests."""
    grow = experiment.grow_forest
    monkeypatch.setattr(
        experiment,
        "grow_forest",
        lambda rows, gold, trees, seed: grow(
            rows, gold, trees=trees // 100, seed=seed, leaf_pairs=2
        ),
    )
    monkeypatch.setattr(
        reproduction, "training_sets", lambda before: [labelled_set(f"before {before}")]
    )
    names = ["answer-answer", "headlines", "plagiarism", "postediting", "question-question"]
    sets = [replace(labelled_set(step=step), name=name) for step, name in enumerate(names, 2)]
    monkeypatch.setattr(reproduction, "sts_year", lambda year: sets)
    monkeypatch.setattr(reproduction, "authors_measures", lambda s: np.tile(s.gold[:, None], 16))
    parser = ArgumentParser()
    command.add_arguments(parser)

    with tiny_sources(tmp_path) as sources:
        own = [f"--{name.replace('_', '-')}={value}" for name, value in vars(sources).items()]

        def run(*words):
            assert command.run(parser.parse_args(["sopa", *own, *words])) == 0
            return capsys.readouterr().out

        yield run


def test_the_command_prints_every_table_leaves_models_and_resumes(reproduce, tmp_path, monkeypatch):
    result = json.loads(reproduce("--json"))
    titles = [table["title"] for table in result["tables"]]
    assert [title[:7] for title in titles[:4]] == [f"Table {n}" for n in (2, 3, 4, 5)]
    assert "without the harmful measures" in titles[4]
    assert len(result["tables"][3]["rows"]) == 23
    drawn = sorted(map(str, (tmp_path / "figures").glob("*.png")))
    assert (result["figures"], len(drawn)) == (drawn, 2)
    assert list(result["models"]) == ["sopa", "sopa-100", "sopa-1000"]
    assert samesense.load("sopa").saved.training_sets == ("before 2016",)

    headlines = labelled_set(step=3)
    for name, cell in result["tables"][0]["rows"]["headlines"].items():
        scores = samesense.load(name).score_pairs(headlines.pairs)
        assert cell["ours"] == pytest.approx(pearson(scores, headlines.gold))
    fingerprint = samesense.load("sopa").fingerprint

    with monkeypatch.context() as forbidden:
        forbidden.setattr(experiment.Experiment, "_grow", None)
        forbidden.setattr(experiment, "compare", None)
        assert f"{cell['ours']:.4f} (0.5972)" in " ".join(reproduce().split())
    assert samesense.load("sopa").fingerprint == fingerprint


def test_changed_files_and_seeds_are_not_resumed(reproduce, tmp_path, monkeypatch):
    monkeypatch.setattr(reproduction, "_draw_figures", lambda *_: 1 / 0)

    def files_after(*words):
        with pytest.raises(ZeroDivisionError):
            reproduce(*words)
        return samesense.load("sopa").saved.files

    first = files_after()
    assert files_after("--seed=1")["forest.npz"] != first["forest.npz"]
    (tmp_path / "news.txt").write_text("A dog was seen in Paris.")
    assert files_after()["news.npz"] != first["news.npz"]


def test_edit_and_size_measures_match_the_authors_values(public_data):
    for labelled in sts_year(2015):
        theirs = reproduction.authors_measures(labelled)
        for number, measure in ((4, surface.edit_similarity), (16, surface.size_difference)):
            ours = [measure(normalise(a), normalise(b)) for a, b in labelled.pairs]
            assert pearson(ours, theirs[:, number - 1]) > 0.99
