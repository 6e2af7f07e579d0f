"""Training the unfolding recursive autoencoder (section 2.1), from short sentences to long."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from samesense.models.torch_threads import torch_threads
from samesense.papers.common.syntax import NO_HEAD
from samesense.papers.samsung.sentence import Sentence
from samesense.papers.samsung.word_space import Arrays
from samesense.progress import in_batches, log

# Relations start near the identity (Socher et al. 2014).
_INITIAL_NOISE = 0.01

Indices = NDArray[np.int64]
# The longest sentence, in words, of each early epoch. Later epochs see them all.
_CURRICULUM = (8, 14, 22)
_VALIDATION_SHARE = 0.05
# An epoch must cut the held-out error by this share for training to go on.
_WORTHWHILE_GAIN = 0.005
# A relation rarer than this share of all arcs has too few examples to learn a matrix from.
_RARE_RELATION = 0.001


@dataclass(frozen=True)
class TreeBatch:
    """Several trees, with their nodes numbered together."""

    vectors: Tensor
    parents: Indices
    relations: Indices
    heights: Indices
    sizes: Tensor

    @classmethod
    def of(cls, sentences: Sequence[Sentence], labels: Sequence[str]) -> Self:
        """A relation that isn't among `labels` gets the number after theirs."""
        trees, number_of = [s.tree for s in sentences], {r: i for i, r in enumerate(labels)}
        parents: list[int] = []
        for tree in trees:
            parents += [p if p == NO_HEAD else p + len(parents) for p in tree.parents]
        return cls(
            torch.from_numpy(np.concatenate([sentence.vectors for sentence in sentences])),
            np.array(parents),
            np.array([number_of.get(r, len(labels)) for tree in trees for r in tree.relations]),
            np.concatenate([tree.heights for tree in trees]),
            torch.tensor([[float(size)] for tree in trees for size in tree.sizes]),
        )


class Autoencoder(nn.Module):
    def __init__(self, dimensions: int, size: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)
        self.word = nn.Parameter(nn.init.orthogonal_(torch.empty(dimensions, size)))
        self.unword = nn.Parameter(self.word.detach().T.clone())
        self.up, self.down = (
            nn.ParameterList(
                torch.eye(size) + _INITIAL_NOISE * torch.randn(size, size) for _ in labels
            )
            for _ in range(2)
        )

    def encode(self, trees: TreeBatch) -> Tensor:
        """What `Encoder.states` computes, for all nodes of one height at once."""
        sums = trees.vectors @ self.word
        for height in range(trees.heights.max()):
            nodes = np.flatnonzero((trees.heights == height) & (trees.parents != NO_HEAD))
            nodes = nodes[np.argsort(trees.relations[nodes], kind="stable")]
            sizes = trees.sizes[nodes]
            states = torch.tanh(_rows(sums, nodes) / sizes)
            passed = sizes * _by_relation(states, trees.relations[nodes], self.up)
            sums = sums.index_add(0, torch.from_numpy(trees.parents[nodes]), passed)
        return torch.tanh(sums / trees.sizes)

    def forward(self, trees: TreeBatch, power: int = 1) -> tuple[Tensor, int]:
        """Every subtree is decoded down to its words: g_child = tanh(U_rel·g), word = U_v·g.

        Returns the sum of the Euclidean distances from the true words, each raised to `power`,
        and how many words were decoded.
        """
        states, nodes = self.encode(trees), np.arange(len(trees.parents))
        # Each node has one decoded state per step: the one from its ancestor that many links up.
        row_of = np.append(nodes, NO_HEAD)
        by_relation = np.argsort(trees.relations, kind="stable")
        error, decoded = torch.zeros(()), 0
        while True:
            distances = (states @ self.unword - trees.vectors[nodes]).norm(dim=1)
            error = error + (distances**power).sum()
            decoded += len(nodes)
            nodes = by_relation[row_of[trees.parents[by_relation]] != NO_HEAD]
            if not len(nodes):
                return error, decoded
            above = _rows(states, row_of[trees.parents[nodes]])
            states = torch.tanh(_by_relation(above, trees.relations[nodes], self.down))
            row_of = np.full_like(row_of, NO_HEAD)
            row_of[nodes] = np.arange(len(nodes))

    @torch.no_grad()
    def regularise(self, relation_penalty: float, word_penalty: float) -> None:
        """Add the gradients of two penalties on the encoder: ‖W_rel − I‖² and ‖W_vᵀW_v − I‖².

        Left free, the relations turn each role into a subspace of its own. That helps decoding,
        but moves paraphrases with different syntax apart.
        """
        for matrix in self.up:
            if matrix.grad is not None:
                matrix.grad.add_(matrix, alpha=relation_penalty).diagonal().sub_(relation_penalty)
        if self.word.grad is not None:
            self.word.grad += word_penalty * (self.word @ (self.word.T @ self.word) - self.word)

    def encoder_arrays(self) -> Arrays:
        return {
            "word": self.word.detach().numpy().copy(),
            "labels": np.array(self.labels),
            "relations": torch.stack(list(self.up)).detach().numpy(),
        }


def _rows(table: Tensor, rows: Indices) -> Tensor:
    return table.index_select(0, torch.from_numpy(rows))


def _by_relation(states: Tensor, relations: Indices, matrices: nn.ParameterList) -> Tensor:
    """Multiply each state, in order of relation, by that relation's matrix."""
    present, counts = np.unique(relations, return_counts=True)
    groups = zip(present.tolist(), states.split(counts.tolist()), strict=True)
    return torch.cat([group @ matrices[r] if r < len(matrices) else group for r, group in groups])


@dataclass(frozen=True)
class AutoencoderSettings:
    size: int = 150
    most_epochs: int = 4
    batch: int = 128
    learning_rate: float = 1e-3
    # The weights of the two penalties in `regularise`.
    relation_penalty: float = 0.01
    word_penalty: float = 0.05
    # The paper sums distances; Socher et al. 2011 sum their squares.
    power: int = 1


@dataclass(frozen=True)
class TrainedAutoencoder:
    encoder: Arrays
    untrained_encoder: Arrays
    # Held-out error per decoded word: before training, then after each epoch.
    errors: list[float]


def train_autoencoder(
    sentences: Sequence[Sentence], settings: AutoencoderSettings, seed: int
) -> TrainedAutoencoder:
    random = np.random.default_rng(seed)
    shuffled = [sentences[index] for index in random.permutation(len(sentences))]
    held_out = max(1, round(_VALIDATION_SHARE * len(shuffled)))
    validation, training = shuffled[:held_out], shuffled[held_out:]
    counts = Counter(relation for s in training for relation in s.tree.relations)
    labels = sorted(r for r, count in counts.items() if count >= _RARE_RELATION * counts.total())
    with repeatable(seed):
        network = Autoencoder(sentences[0].vectors.shape[1], settings.size, labels)
        optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        untrained = best = network.encoder_arrays()
        errors = [_mean_error(network, validation, settings.batch)]
        for epoch in range(settings.most_epochs):
            longest = _CURRICULUM[epoch] if epoch < len(_CURRICULUM) else np.inf
            chosen = [s for s in training if len(s.words) <= longest]
            chosen = [chosen[index] for index in random.permutation(len(chosen))]
            label = f"Autoencoder, epoch {epoch + 1}"
            for batch in in_batches(label, chosen, settings.batch, "sentences"):
                error, decoded = network(TreeBatch.of(batch, labels), settings.power)
                optimiser.zero_grad()
                (error / decoded).backward()
                network.regularise(settings.relation_penalty, settings.word_penalty)
                optimiser.step()
            previous, latest = min(errors), _mean_error(network, validation, settings.batch)
            errors.append(latest)
            log.info("Autoencoder, epoch %d: held-out error %.4f", epoch + 1, latest)
            if latest < previous:
                best = network.encoder_arrays()
            if longest == np.inf and latest > previous * (1 - _WORTHWHILE_GAIN):
                break
    return TrainedAutoencoder(best, untrained, errors)


@torch.no_grad()
def _mean_error(network: Autoencoder, sentences: Sequence[Sentence], batch: int) -> float:
    starts = range(0, len(sentences), batch)
    results = [network(TreeBatch.of(sentences[s : s + batch], network.labels)) for s in starts]
    return float(sum(error for error, _ in results) / sum(count for _, count in results))


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """On one thread, sums are made in one order, and matrices this small gain little from more."""
    with torch_threads(1), torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
