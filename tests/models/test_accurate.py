"""The accurate model's own behaviour. `test_contract.py` has what it shares with the others."""

import logging

import numpy as np
import pytest
import torch
from tiny_accurate import use_tiny_models

import samesense
from samesense.models import published
from samesense.models.accurate.cross_encoder import CrossEncoder

PAIR = ("The shop opens at nine on weekdays.", "The shop opens.")


@pytest.fixture(scope="module", autouse=True)
def tiny_models(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        use_tiny_models(tmp_path_factory.mktemp("accurate"), patch)
        yield


@pytest.fixture(scope="module")
def model():
    return samesense.load("accurate")


def test_it_loads_silently_and_mixes_two_scores(capfd):
    features = samesense.load("accurate").features(*PAIR)
    assert capfd.readouterr() == ("", "")
    assert features["default_score"] == pytest.approx(samesense.score(*PAIR), abs=1e-4)
    low, high = sorted([features["cross_encoder_score"], features["default_score"]])
    assert low < samesense.load("accurate").score(*PAIR) < high


def test_entailment_turns_round_with_the_pair(model):
    forth, back = model.scorer.entail([PAIR, PAIR[::-1]])
    assert forth["a_entails_b"] == back["b_entails_a"] != forth["b_entails_a"]
    assert forth["equivalent"] == back["equivalent"]


def test_it_takes_the_default_models_verdict_and_links(model):
    usual = samesense.load()
    assert model.saved.settings["verdict"] == usual.saved.settings["verdict"]
    (ours,), (theirs,) = model.scorer.align([PAIR]), usual.scorer.align([PAIR])
    np.testing.assert_array_equal(ours.similarity, theirs.similarity)


def test_padded_batches_as_on_a_gpu_give_what_single_pairs_do():
    encoder = CrossEncoder(published.folder_of(published.DEBERTA), "cpu")
    pairs = [PAIR, ("Hi", "Hello"), ("A cat.", "The cat sat on the mat.")]
    np.testing.assert_allclose(encoder.logits(pairs, 1000), encoder.logits(pairs, 1), atol=1e-4)


def test_a_pair_of_too_many_tokens_is_not_cut_short(model):
    pair = ("+" * 400 + " cat", "-" * 400 + " dog")
    (reading,), (usual,) = (each.scorer.align([pair]) for each in (model, samesense.load()))
    assert (reading.score, reading.judgements) == (usual.score, usual.judgements)


def test_a_missing_gpu_is_an_error_only_when_asked_for(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(samesense.ModelError, match="CUDA"):
        samesense.load("accurate", device="cuda")


def test_an_incomplete_copy_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(published.OWN_COPIES, str(tmp_path))
    with pytest.raises(samesense.ResourceError, match=r"stsb-roberta-large has no config\.json"):
        samesense.load("accurate")


def test_a_download_is_pinned_and_announced_and_its_failure_has_a_remedy(monkeypatch, caplog):
    def offline(name, file, revision):
        raise OSError(f"no route to {revision}")

    monkeypatch.delenv(published.OWN_COPIES)
    monkeypatch.setattr(published, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(published, "hf_hub_download", offline)
    with (
        caplog.at_level(logging.INFO, "samesense"),
        pytest.raises(samesense.ResourceError, match=r"route to 2b12c2c.*SAMESENSE_MODELS"),
    ):
        samesense.load("accurate")
    assert "1,425 MB" in caplog.text
