"""A scorer from outside the package, with nothing but a score, works everywhere."""

import json
import pickle

import pytest

import samesense


class SharedLetters:
    info = samesense.ModelInfo(source="no weights", max_characters=60)

    def score(self, pairs):
        assert all(len(text) <= 60 for pair in pairs for text in pair)
        grams = [[{t[i : i + 3].lower() for i in range(len(t))} for t in pair] for pair in pairs]
        return [10 * len(a & b) / (len(a) + len(b)) for a, b in grams]


class Sceptic(SharedLetters):
    info = samesense.ModelInfo(source="no weights", languages=("en", "zh"), revision="2")

    def entail(self, pairs):
        names = ("equivalent", "contradiction", "a_entails_b", "b_entails_a")
        return [dict.fromkeys(names, 0.25) for _ in pairs]


@pytest.fixture
def model():
    return samesense.load(SharedLetters())


def test_it_scores_texts_past_its_limit_by_their_sentences(model):
    assert model.score("abcd", "abcx") == 1.25
    long = "The shop opens at nine. It sells bread and milk. " + "It is very old, " * 6
    assert 2.5 < model.score(long, long.replace("bread", "cheese")) < 5
    assert pickle.loads(pickle.dumps(model)).fingerprint == model.fingerprint


def test_it_explains(model):
    found = model.explain("The lease ends on 3 June.", "The lease ends on 4 June.")
    assert (found.verdict, found.differences[0].kind) == ("conflict", "time")
    assert model.same("The shop opens at 3 pm.", "The shop opens at 15:00.")


def test_it_deduplicates():
    texts = ["Order 12 has shipped.", "Order 13 has shipped.", "order 12 has shipped"]
    assert [row.group for row in samesense.dedupe(texts, model=SharedLetters())] == [0, 1, 0]


def test_what_it_declares_counts(model, recwarn):
    other = samesense.load(Sceptic())
    other.score("明天会下雨", "明天会下雪")
    assert not recwarn
    assert other.fingerprint != model.fingerprint
    assert other.comparer().evidence("A red coat", "A blue coat").signals["equivalent"] < 0


def test_it_cannot_be_saved(model, tmp_path):
    with pytest.raises(samesense.ModelError, match="another package's scorer"):
        model.save(tmp_path / "model")


def test_an_entry_point_names_it_to_the_command(run, tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(
        "import samesense\n"
        "class Lengths:\n"
        "    info = samesense.ModelInfo(source='no weights')\n"
        "    def score(self, pairs):\n"
        "        return [5 - abs(len(a) - len(b)) for a, b in pairs]\n"
    )
    (listing := tmp_path / "toy-1.dist-info").mkdir()
    (listing / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (listing / "entry_points.txt").write_text("[samesense.models]\nlengths = toy:Lengths\n")
    monkeypatch.syspath_prepend(tmp_path)
    (pairs := tmp_path / "pairs.csv").write_text("a,b,gold\nab,abc,4\nab,abcd,3\nab,abcdef,1\n")
    report = json.loads(run("eval", pairs, "--model", "lengths", "--json").out)
    assert report["weighted_pearson"] == pytest.approx(1)
    assert "lengths" in run("models").out
