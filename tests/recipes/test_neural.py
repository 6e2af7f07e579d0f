"""The default model's network and its training, on a tiny random encoder."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel

from recipes.neural.base_model import network_from
from recipes.neural.pruning import prune
from samesense.adapt.encoder import optimising
from samesense.adapt.encoder.batches import Batches
from samesense.adapt.encoder.fit import Schedule, fit
from samesense.adapt.encoder.lessons import Lessons
from samesense.adapt.encoder.network import BLOCKED
from samesense.adapt.encoder.saving import exported, network_of
from samesense.model import build
from samesense.models.neural.layout import lay_out

WORDS = "cat dog bird sleeps runs sings not the".split()
SENTENCES = [f"the {animal} {act}" for animal in WORDS[:3] for act in WORDS[3:6]]
PAIRS = [(s, f"not {s}") for s in SENTENCES] + [(s, s.removeprefix("the ")) for s in SENTENCES]
LESSONS = Lessons(
    PAIRS,
    scores=np.repeat(np.float32([1, 4.5]), 9),
    judgements=np.repeat(np.float32([[np.nan, 1, 0, 0], [np.nan, 0, 1, 1]]), 9, axis=0),
    weights=np.ones(18, np.float32),
)


@pytest.fixture
def tokenizer():
    vocabulary = {word: index for index, word in enumerate(["[UNK]", "[CLS]", "[SEP]", *WORDS])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return tokenizer


def tiny_bert():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    return BertModel(BertConfig(vocab_size=11, num_hidden_layers=3, **sizes)).eval()


def tiny_network():
    return network_from(tiny_bert(), [0], [1, 2])


def inputs(tokenizer, pairs):
    return Batches(tokenizer, pairs, torch.device("cpu"))[np.arange(len(pairs))]


def scores(network, tokenizer, pairs):
    with torch.no_grad():
        return network.eval()(**inputs(tokenizer, pairs))[0].numpy()


def states(network, tokenizer, pairs):
    given = inputs(tokenizer, pairs)
    del given["sides"]
    with torch.no_grad():
        return network.eval().states(**given)


def test_a_batch_is_laid_out_as_each_pair_is_in_use(tokenizer):
    pairs = [*PAIRS, ("the cat the dog odd", "odd the dog the cat"), ("cat", "cat")]
    batch = inputs(tokenizer, pairs)
    for row, (a, b) in enumerate(pairs):
        for name, alone in lay_out(tokenizer.encode(a).ids, tokenizer.encode(b).ids, 0).items():
            np.testing.assert_array_equal(batch[name][row][tuple(map(slice, alone.shape))], alone)


def test_with_the_texts_kept_apart_it_computes_what_the_base_model_does(tokenizer):
    bert = tiny_bert()
    network = network_from(bert, [0], [1, 2], BLOCKED)
    lower, upper = states(network, tokenizer, [("not the dog", "the cat sleeps")])
    alone = bert(torch.tensor([tokenizer.encode("the cat sleeps").ids]), output_hidden_states=True)
    torch.testing.assert_close(lower[:, 5:], alone.hidden_states[1], atol=0.03, rtol=0)
    torch.testing.assert_close(upper[:, 5:], alone.hidden_states[3], atol=0.03, rtol=0)


def test_order_and_padding_change_nothing(tokenizer):
    network = tiny_network()
    alone = [scores(network, tokenizer, [(b, a)])[0] for a, b in PAIRS]
    np.testing.assert_allclose(scores(network, tokenizer, PAIRS), alone, atol=1e-4)


def test_training_learns_and_the_export_agrees_both_ways(tokenizer):
    network = tiny_network()
    schedule = Schedule(epochs=60, batch_pairs=18, batches_per_step=1, head_rate=5e-3)
    fit(network, tokenizer, LESSONS, schedule)
    learnt = scores(network, tokenizer, PAIRS)
    np.testing.assert_allclose(learnt, LESSONS.scores, atol=0.5)
    saved = exported(network, tokenizer)
    np.testing.assert_allclose(build(saved, "tiny").score_pairs(PAIRS), learnt, atol=0.1)
    np.testing.assert_allclose(scores(*network_of(saved), PAIRS), learnt, atol=0.1)


def test_an_anchor_holds_token_vectors_near_its_own(tokenizer):
    def drift(keeping):
        network, anchor = tiny_network(), tiny_network()
        schedule = Schedule(epochs=20, encoder_rate=3e-3, keeping=keeping)
        fit(network, tokenizer, LESSONS, schedule, anchor=anchor)
        return (states(network, tokenizer, PAIRS)[1] - states(anchor, tokenizer, PAIRS)[1]).norm()

    assert drift(keeping=300) < drift(keeping=0) / 2


def test_an_interrupted_run_resumes_to_the_same_weights(tokenizer, tmp_path, monkeypatch):
    def trained(work):
        work.mkdir(exist_ok=True)
        network = tiny_network()
        fit(network, tokenizer, LESSONS, Schedule(epochs=9), work=work)
        return scores(network, tokenizer, PAIRS)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(optimising, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(optimising, "_REPORT_STEPS", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(optimising.log, "info", interrupt)
        trained(tmp_path / "broken")
    assert list((tmp_path / "broken").iterdir())
    np.testing.assert_allclose(trained(tmp_path / "broken"), trained(tmp_path / "whole"), atol=1e-5)


def test_pruning_folds_repeated_neurons_into_those_that_stay(tokenizer):
    bert = tiny_bert()
    for layer in bert.encoder.layer:
        layer.intermediate.dense.weight.data[32:] = layer.intermediate.dense.weight.data[:32]
        layer.output.dense.weight.data *= 30
    network = network_from(bert, [0], [1, 2])
    before = scores(network, tokenizer, PAIRS)
    prune(network, [inputs(tokenizer, PAIRS)], width=32)
    assert network.joint[0].expand.out_features == 32
    np.testing.assert_allclose(scores(network, tokenizer, PAIRS), before, atol=0.01)
