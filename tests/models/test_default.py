"""The shipped weights, on the faults reported against similar tools."""

import random
import subprocess
import sys
import warnings

import numpy as np
import pytest

import samesense
from samesense import SamesenseWarning
from samesense.model import default_model
from samesense.models.registry import ENTRIES, PARTS


def report(seed, sentences):
    rng = random.Random(seed)
    people = "surveyor broker owner builder neighbour clerk tenant plumber".split()
    acts = "inspected photographed measured repaired described valued".split()
    things = "roof cellar boiler fence kitchen garage staircase window".split()
    return [
        f"The {rng.choice(people)} {rng.choice(acts)} the {rng.choice(things)} on day {day}."
        for day in range(sentences)
    ]


def test_it_declares_symmetry_and_a_full_score_for_copies():
    assert default_model().symmetric
    assert default_model().identical_is_five


def test_unrelated_text_scores_below_one():
    assert samesense.score("The soup needs more salt.", "Our train leaves from platform two.") < 1


@pytest.mark.parametrize(
    ("text", "rewording", "conflict"),
    [
        (
            "The parcel was signed for.",
            "Someone signed for the package.",
            "The parcel was not signed for.",
        ),
        (
            "Profits rose last quarter.",
            "Profits increased last quarter.",
            "Profits fell last quarter.",
        ),
        ("The lease ends on 3 June.", "The lease ends June 3rd.", "The lease ends on 4 June."),
        (
            "The tenant sued the landlord.",
            "The landlord was sued by the tenant.",
            "The landlord sued the tenant.",
        ),
    ],
)
def test_a_conflict_scores_below_a_rewording(text, rewording, conflict):
    assert 1 < samesense.score(text, conflict) < samesense.score(text, rewording)


def test_a_change_after_900_words_lowers_the_score_both_ways():
    start = " ".join(report(0, 113))
    a, b = f"{start} The claim is approved.", f"{start} The claim is rejected."
    assert 4 < samesense.score(a, b) == samesense.score(b, a) < 4.95


def test_a_change_at_the_end_of_one_endless_sentence_is_read():
    start = " ".join(report(1, 113)).replace(".", "").lower()
    assert samesense.score(f"{start} claim approved", f"{start} claim rejected") < 5


def test_moved_sentences_match_and_missing_ones_count():
    sentences = report(2, 30)
    whole = " ".join(sentences)
    assert samesense.score(whole, " ".join(reversed(sentences))) == 5
    assert samesense.score(whole, sentences[0]) < samesense.score(whole, " ".join(sentences[:25]))


@pytest.mark.parametrize(
    "pair",
    [
        ("明天会下雨", "我的自行车坏了"),
        ("👍", "👎"),
        ("Je ne suis pas content de la livraison.", "The delivery was late."),
    ],
)
def test_another_language_draws_a_warning(pair):
    with pytest.warns(SamesenseWarning) as caught:
        samesense.score(*pair)
    assert caught[0].message.code == "not_english"


def test_a_few_accents_draw_no_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert samesense.score("Zoë's café in São Paulo", "Zoe's cafe in Sao Paulo") > 4.5


@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
def test_different_unknown_symbols_are_not_alike():
    assert samesense.score("👍", "👎") < 1


def test_features_mirror_when_the_texts_swap():
    a, b = "Close my account.", "Close my account and send the balance to my sister."
    forward, backward = default_model().features(a, b), default_model().features(b, a)
    assert forward["a_coverage"] == backward["b_coverage"] > forward["b_coverage"]
    assert forward["b_entails_a"] == backward["a_entails_b"] > forward["a_entails_b"]


def test_it_trained_on_nothing_non_commercial_and_not_on_2016():
    sets = default_model().saved.training_sets
    assert sets
    assert not [name for name in sets if "MSRpar" in name or name.startswith(("sts16", "align"))]


def test_shipped_weights_stay_under_80_mb():
    folders = {entry.shipped for entry in ENTRIES.values() if entry.shipped} | {*PARTS.values()}
    assert sum(file.stat().st_size for folder in folders for file in folder.iterdir()) < 80e6


def test_scoring_imports_nothing_heavy_connects_nowhere_and_writes_nothing(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "XDG_CACHE_HOME", "SAMESENSE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    # ONNX Runtime keeps quiet by itself where it sees this, which would hide its telemetry.
    monkeypatch.delenv("CI", raising=False)
    program = """
import sys
def refuse(event, _):
    assert not event.startswith("socket."), event
sys.addaudithook(refuse)
from samesense.cli.main import main
main(["compare", "A cat sleeps.", "A cat naps."])
print("heavy:", [name for name in ("torch", "spacy", "sklearn", "scipy") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "heavy: []" in result.stdout, result.stderr
    assert not list(tmp_path.iterdir())


def test_word_vectors_move_the_score_but_not_of_a_sure_conflict():
    def pull(a, b):
        features = samesense.load().features(a, b)
        own, other = features["encoder_score"], features["word_vector_score"]
        curve = samesense.load().saved.settings["calibration_curve"]
        return (np.interp(samesense.score(a, b), curve, range(6)) - own) / (other - own)

    assert 0.1 < pull("The garden needs rain.", "The garden has a new fence.") <= 0.4
    assert pull("The shop is open on Sunday.", "The shop is not open on Sunday.") < 0.05


def test_a_saved_copy_holds_its_word_vectors(tmp_path, monkeypatch):
    pair = ("The garden needs rain.", "The garden has a new fence.")
    shipped = samesense.load()
    shipped.save(tmp_path / "copy")
    monkeypatch.delitem(ENTRIES, "fast")
    copy = samesense.load(tmp_path / "copy")
    assert (copy.score(*pair), copy.fingerprint) == (shipped.score(*pair), shipped.fingerprint)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Pasword reset not working", "Refund not received"),
        ("Password reset not working", "I can't log in to my account"),
        ("Part of a meal served at one time.", "Entirely satisfied with the meal."),
        ("David Smith requested a pwd reset", "Ines Smith requested a password reset"),
    ],
)
def test_chance_neighbours_are_not_the_same(a, b):
    assert not samesense.same(a, b)
