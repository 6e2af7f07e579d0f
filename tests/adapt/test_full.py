from dataclasses import replace

import pytest
import torch
from labelled_pairs import labelled
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

import samesense
from recipes.neural.base_model import network_from
from samesense import MissingExtraError, ModelError
from samesense.adapt import trial
from samesense.adapt.encoder.saving import exported
from samesense.model import build, default_model
from samesense.models.neural.model import GRAPH_FILE, TOKENIZER_FILE
from samesense.models.trained_pairs import was_trained_on

POLICY = {"colour": True, "negated": False}


@pytest.fixture(scope="module")
def tiny():
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_buffer(default_model().saved.files[TOKENIZER_FILE])
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    config = BertConfig(vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=2, **sizes)
    return build(exported(network_from(BertModel(config), [0], [1]), tokenizer), "tiny")


def test_full_training_changes_the_network_and_learns_the_labels(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "FEWEST_FOR_FULL", 100)
    pairs, labels = labelled(POLICY, 120)
    pairs[0] = (f"{pairs[0][0]} " * 12, pairs[0][1])
    result = samesense.train(pairs, labels, model=tiny, full=True)
    result.model.save(tmp_path / "tuned")
    tuned = samesense.load(tmp_path / "tuned")
    assert tuned.saved.files[GRAPH_FILE] != tiny.saved.files[GRAPH_FILE]
    assert was_trained_on(tuned.saved, pairs).sum() == result.report["trained_pairs"] == 96
    assert result.report["measures"]["auc"]["after"] > 0.95
    assert list(result.report["measures"]["auc"]) == ["before", "quick", "after", "change_interval"]
    yes, no = tuned.score_pairs(labelled(POLICY, 2, start=200)[0])
    assert yes > no + 0.5


def test_only_the_default_kind_is_fine_tuned():
    with pytest.raises(ModelError, match=r"not fast\. Leave out --full"):
        samesense.train(*labelled(POLICY, 300), model="fast", full=True)


def test_a_graph_that_cannot_be_restored_is_refused(tiny):
    saved = replace(tiny.saved, files={GRAPH_FILE: b""})
    broken = samesense.Model(tiny.scorer, "broken", tiny.compute, saved)
    with pytest.raises(ModelError, match="can't be restored"):
        samesense.train(*labelled(POLICY, 300), model=broken, full=True)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("samesense.extras.has_extra", lambda extra: False)
    with pytest.raises(MissingExtraError, match=r"\[train\]"):
        samesense.train(*labelled(POLICY, 300), full=True)
