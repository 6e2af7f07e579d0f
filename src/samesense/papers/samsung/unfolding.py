"""The unfolding recursive autoencoder (section 2.1), computed a tree level at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from samesense.papers.common.syntax import NO_HEAD
from samesense.papers.samsung.sentence import Sentence
from samesense.papers.samsung.word_space import Arrays

_INITIAL_NOISE = 0.01
_RELATION_PENALTY, _WORD_PENALTY = 0.01, 0.05

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Forest:
    """Several trees, with their nodes numbered together."""

    vectors: Tensor
    parents: Indices
    relations: Indices
    heights: Indices
    sizes: Tensor

    @classmethod
    def of(cls, sentences: Sequence[Sentence], labels: Sequence[str]) -> "Forest":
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

    def encode(self, forest: Forest) -> Tensor:
        """What `Encoder.states` computes, for all nodes of one height at once."""
        sums = forest.vectors @ self.word
        for height in range(forest.heights.max()):
            nodes = np.flatnonzero((forest.heights == height) & (forest.parents != NO_HEAD))
            nodes = nodes[np.argsort(forest.relations[nodes], kind="stable")]
            sizes = forest.sizes[nodes]
            states = torch.tanh(_rows(sums, nodes) / sizes)
            passed = sizes * _by_relation(states, forest.relations[nodes], self.up)
            sums = sums.index_add(0, torch.from_numpy(forest.parents[nodes]), passed)
        return torch.tanh(sums / forest.sizes)

    def forward(self, forest: Forest) -> tuple[Tensor, int]:
        """Every subtree is decoded down to its words: g_child = tanh(U_rel·g), word = U_v·g.

        Returns the summed Euclidean distance from the true words, and how many were decoded.
        """
        states, nodes = self.encode(forest), np.arange(len(forest.parents))
        # Each node has one decoded state per step: the one from its ancestor that many links up.
        row_of = np.append(nodes, NO_HEAD)
        by_relation = np.argsort(forest.relations, kind="stable")
        error, decoded = torch.zeros(()), 0
        while True:
            error = error + (states @ self.unword - forest.vectors[nodes]).norm(dim=1).sum()
            decoded += len(nodes)
            nodes = by_relation[row_of[forest.parents[by_relation]] != NO_HEAD]
            if not len(nodes):
                return error, decoded
            above = _rows(states, row_of[forest.parents[nodes]])
            states = torch.tanh(_by_relation(above, forest.relations[nodes], self.down))
            row_of = np.full_like(row_of, NO_HEAD)
            row_of[nodes] = np.arange(len(nodes))

    @torch.no_grad()
    def regularise(self) -> None:
        """Add the gradients of two penalties on the encoder: ‖W_rel − I‖² and ‖W_vᵀW_v − I‖².

        Left free, the relations turn each role into a subspace of its own. That helps decoding,
        but moves paraphrases with different syntax apart.
        """
        for matrix in self.up:
            if matrix.grad is not None:
                matrix.grad.add_(matrix, alpha=_RELATION_PENALTY).diagonal().sub_(_RELATION_PENALTY)
        if self.word.grad is not None:
            self.word.grad += _WORD_PENALTY * (self.word @ (self.word.T @ self.word) - self.word)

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
