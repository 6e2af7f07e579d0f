"""The batched networks that train, against the plain ones that score."""

import numpy as np
import pytest
import tiny_samsung
import torch

from samesense.papers.common.aligner import Paraphrases
from samesense.papers.common.parsing import parse
from samesense.papers.common.vectors import load_vectors
from samesense.papers.samsung.autoencoder import Encoder
from samesense.papers.samsung.bigru import BiGru
from samesense.papers.samsung.sentence import Reader
from samesense.papers.samsung.train_autoencoder import (
    Autoencoder,
    AutoencoderSettings,
    TreeBatch,
    repeatable,
    train_autoencoder,
)
from samesense.papers.samsung.train_bigru import (
    GruSettings,
    Network,
    target_distribution,
    train_bigru,
    weights_of,
)
from samesense.papers.samsung.word_space import UNSTATED_OPTIONS, WordOptions, WordSpace

LABELS = ["det", "dobj", "nsubj"]


@pytest.fixture(scope="module")
def sentences(tmp_path_factory):
    parse("The parser is loaded before the home changes.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMESENSE_HOME", str(tmp_path_factory.mktemp("samsung")))
        space = WordSpace.fit(
            load_vectors(tiny_samsung.write_word_lists()), Paraphrases(b""), WordOptions()
        )
    return Reader(Paraphrases(b""), space, False).sentences([*tiny_samsung.SENTENCES, "Yes"])


@pytest.mark.parametrize(("options", "drawn"), [(WordOptions(), True), (UNSTATED_OPTIONS, False)])
@pytest.mark.parametrize("words", ["lady woman", "closes closed"])
def test_a_word_is_drawn_to_its_paraphrases_and_lemma(tmp_path, options, drawn, words):
    names = ["lady", "woman", "close", "closes", "closed", "the", "of", "and", "to", "in"]
    rows = np.random.default_rng(0).normal(size=(len(names), 100))
    lines = (f"{name} {' '.join(map(str, row))}\n" for name, row in zip(names, rows, strict=True))
    (tmp_path / "vectors.txt").write_text("".join(lines))
    paraphrases = Paraphrases(b"lady\twoman\n")
    space = WordSpace.fit(load_vectors(tmp_path / "vectors.txt"), paraphrases, options)
    x, y = (space.directions(parse(f"She {word} it").tokens)[1] for word in words.split())
    assert (x @ y > 0.3) == drawn


def scrambled(make):
    with repeatable(0):
        network = make()
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=0.4)
    return network.requires_grad_(False)


def test_encoding_by_level_equals_encoding_by_node(sentences):
    network = scrambled(lambda: Autoencoder(24, 8, LABELS))
    encoder = Encoder(network.encoder_arrays())
    expected = np.concatenate([encoder.states(s.tree, s.vectors) for s in sentences])
    np.testing.assert_allclose(network.encode(TreeBatch.of(sentences, LABELS)), expected, atol=1e-5)


def test_the_error_is_that_of_unfolding_every_subtree(sentences):
    network = scrambled(lambda: Autoencoder(24, 8, LABELS))
    down = dict(zip(LABELS, (matrix.numpy() for matrix in network.down), strict=True))

    def unfold(sentence, node, state):
        yield np.linalg.norm(state @ network.unword.numpy() - sentence.vectors[node])
        for child in sentence.tree.children[node]:
            matrix = down.get(sentence.tree.relations[child], np.eye(8))
            yield from unfold(sentence, child, np.tanh(state @ matrix))

    encoder = Encoder(network.encoder_arrays())
    errors = [
        error
        for s in sentences
        for node, state in enumerate(encoder.states(s.tree, s.vectors))
        for error in unfold(s, node, state)
    ]
    total, decoded = network(TreeBatch.of(sentences, LABELS))
    assert (float(total), decoded) == pytest.approx((sum(errors), len(errors)), rel=1e-5)
    squared, _ = network(TreeBatch.of(sentences, LABELS), power=2)
    assert float(squared) == pytest.approx(np.square(errors).sum(), rel=1e-5)


def test_the_autoencoder_learns_repeatably_and_stops_early(sentences):
    settings = AutoencoderSettings(size=8, most_epochs=60, batch=16, learning_rate=0.01)
    first, second = (train_autoencoder(sentences * 3, settings, seed=1) for _ in range(2))
    assert min(first.errors) < 0.9 * first.errors[0]
    assert len(first.errors) < 60
    assert first.errors == second.errors
    assert not np.allclose(first.encoder["word"], first.untrained_encoder["word"])


def test_the_autoencoder_meets_long_sentences_last(sentences, monkeypatch):
    reader = Reader(Paraphrases(b""), sentences[0]._space, False)
    graded = reader.sentences([" ".join(["snow"] * length) for length in (8, 14, 22, 30)])
    longest, forward = [], Autoencoder.forward

    def watched(network, forest, *power):
        if torch.is_grad_enabled():
            longest.append(int(forest.sizes.max()))
        return forward(network, forest, *power)

    monkeypatch.setattr(Autoencoder, "forward", watched)
    train_autoencoder(graded * 2, AutoencoderSettings(size=8, most_epochs=4), seed=0)
    assert longest == [8, 14, 22, 30]


def test_the_gru_scores_as_it_was_trained_to(sentences):
    network = scrambled(lambda: Network(24, 6))
    pairs = list(zip(sentences, reversed(sentences), strict=True))
    plain = BiGru(weights_of(network))
    expected = [plain.probabilities(a.vectors, b.vectors) for a, b in pairs]
    np.testing.assert_allclose(network(pairs).exp(), expected, atol=1e-5)


def test_tais_targets():
    expected = [[0, 0, 0, 0.4, 0.6, 0], [1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1]]
    np.testing.assert_allclose(target_distribution([3.6, 0, 5]), expected, atol=1e-6)


def test_the_gru_learns_its_labels(sentences):
    # The reverse of what it starts by believing.
    pairs, gold = [(sentences[0], sentences[1]), (sentences[0], sentences[8])], [0.5, 4.5]
    settings = GruSettings(size=12, epochs=80, learning_rate=0.02, head_learning_rate=0.02)
    network = BiGru(train_bigru(pairs, gold, settings, seed=0))
    assert [network.score(a.vectors, b.vectors) for a, b in pairs] == pytest.approx(gold, abs=0.5)
