"""The default model's recipe, on a tiny random encoder."""

import random

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel

from samesense.models.registry import build
from samesense.training.neural import edits, teacher
from samesense.training.neural import fit as fitting
from samesense.training.neural.examples import Example
from samesense.training.neural.fit import Schedule, fit, tensors
from samesense.training.neural.network import SEPARATE_LAYERS, JointNetwork
from samesense.training.neural.pruning import prune
from samesense.training.neural.recipe import exported

WORDS = "cat dog bird sleeps runs sings not the".split()
SENTENCES = [f"the {animal} {act}" for animal in WORDS[:3] for act in WORDS[3:6]]
EXAMPLES = [Example("tiny", s, f"not {s}", 1.0, {"contradiction": 1.0}) for s in SENTENCES] + [
    Example("tiny", s, s.removeprefix("the "), 4.5, {"contradiction": 0.0}) for s in SENTENCES
]
PAIRS = [(example.a, example.b) for example in EXAMPLES]


@pytest.fixture
def tokenizer():
    vocabulary = {word: index for index, word in enumerate(["[UNK]", "[CLS]", "[SEP]", *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


def tiny_bert():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    return BertModel(BertConfig(vocab_size=11, num_hidden_layers=3, **sizes)).eval()


def scores(network, tokenizer, pairs):
    with torch.no_grad():
        return network.eval()(**tensors(tokenizer, pairs))[0].numpy()


def test_the_lower_layers_compute_what_the_base_model_does(tokenizer):
    bert, seen = tiny_bert(), []
    network = JointNetwork(bert)
    network.separate[-1].register_forward_hook(lambda _, __, output: seen.append(output))
    scores(network, tokenizer, [("not the dog", "the cat sleeps")])
    alone = bert(torch.tensor([tokenizer.encode("the cat sleeps").ids]), output_hidden_states=True)
    torch.testing.assert_close(
        seen[0][:, 5:], alone.hidden_states[SEPARATE_LAYERS], atol=0.03, rtol=0
    )


def test_order_and_padding_change_nothing(tokenizer):
    network = JointNetwork(tiny_bert())
    alone = [scores(network, tokenizer, [(b, a)])[0] for a, b in PAIRS]
    np.testing.assert_allclose(scores(network, tokenizer, PAIRS), alone, atol=1e-4)


def test_training_learns_and_the_export_agrees(tokenizer, tmp_path):
    network = JointNetwork(tiny_bert())
    fit(network, tokenizer, EXAMPLES, Schedule(epochs=60, head_rate=5e-3), tmp_path)
    learnt = scores(network, tokenizer, PAIRS)
    np.testing.assert_allclose(learnt, [example.score for example in EXAMPLES], atol=0.5)
    model = build(exported(network, tokenizer, EXAMPLES), "tiny")
    np.testing.assert_allclose(model.score_pairs(PAIRS), learnt, atol=0.1)


def test_an_interrupted_run_resumes_to_the_same_weights(tokenizer, tmp_path, monkeypatch):
    def trained(work):
        work.mkdir(exist_ok=True)
        network = JointNetwork(tiny_bert())
        fit(network, tokenizer, EXAMPLES, Schedule(epochs=9), work)
        return scores(network, tokenizer, PAIRS)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fitting, "_CHECKPOINT_STEPS", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting.log, "info", interrupt)
        trained(tmp_path / "broken")
    assert list((tmp_path / "broken").iterdir())
    np.testing.assert_allclose(trained(tmp_path / "broken"), trained(tmp_path / "whole"), atol=1e-5)


def test_the_teacher_is_asked_once_per_pair_even_after_a_torn_write(tmp_path, monkeypatch):
    asked, cache = [], tmp_path / "scores.txt"
    monkeypatch.setattr(
        teacher, "_load_teacher", lambda: lambda p: asked.append(p) or len(p[1]) / 8
    )
    teacher.teacher_scores(PAIRS[:2], cache)
    cache.write_text(cache.read_text()[:-3])
    for _ in range(2):
        assert teacher.teacher_scores(PAIRS[:3], cache) == [len(b) / 8 for _, b in PAIRS[:3]]
    assert asked == [PAIRS[0], PAIRS[1], PAIRS[1], PAIRS[2]]


def test_conflicting_edits_change_what_is_claimed():
    made = edits.edited(
        ["It is sent from Oslo to Rome.", "Is it late?"], edits.CONFLICTING, 5, random.Random(0)
    )
    assert [b for _, b in made] == [
        "It is not sent from Oslo to Rome.",
        "It is sent from Rome to Oslo.",
    ]


def test_pruning_folds_repeated_neurons_into_those_that_stay(tokenizer):
    bert = tiny_bert()
    for layer in bert.encoder.layer:
        layer.intermediate.dense.weight.data[32:] = layer.intermediate.dense.weight.data[:32]
        layer.output.dense.weight.data *= 30
    network = JointNetwork(bert)
    before = scores(network, tokenizer, PAIRS)
    prune(network, [tensors(tokenizer, [pair]) for pair in PAIRS], width=32)
    assert network.joint[0].expand.out_features == 32
    np.testing.assert_allclose(scores(network, tokenizer, PAIRS), before, atol=0.01)
