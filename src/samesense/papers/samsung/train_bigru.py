"""Training the bidirectional GRU on scored pairs, by the loss of Tai et al. 2015."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from samesense.papers.samsung.bigru import CLASSES
from samesense.papers.samsung.sentence import Sentence
from samesense.papers.samsung.train_autoencoder import repeatable
from samesense.papers.samsung.word_space import Arrays
from samesense.progress import task

SentencePair = tuple[Sentence, Sentence]

# As in Tai et al.
_HIDDEN_UNITS = 50
# These three shape the starting weights: see `_start_as_cosine_of_sums`.
_INITIAL_NOISE = 0.05
_UPDATE_GATE_BIAS = 4.0
_STEEPNESS = 6.0


@dataclass(frozen=True)
class GruSettings:
    size: int = 150
    epochs: int = 1
    batch: int = 50
    learning_rate: float = 5e-4
    # The output network overfits its training domains long before the GRU does.
    head_learning_rate: float = 1e-4


class Network(nn.Module):
    def __init__(self, dimensions: int, size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(dimensions, size, bidirectional=True)
        self.hidden = nn.Linear(4 * size, _HIDDEN_UNITS)
        self.output = nn.Linear(_HIDDEN_UNITS, len(CLASSES))
        self._start_as_cosine_of_sums(dimensions, size)

    def forward(self, pairs: Sequence[SentencePair]) -> Tensor:
        """Log probabilities of the scores 0 to 5."""
        vectors = [torch.from_numpy(sentence.vectors) for pair in pairs for sentence in pair]
        _, last = self.gru(nn.utils.rnn.pack_sequence(vectors, enforce_sorted=False))
        states = nn.functional.normalize(torch.cat([last[0], last[1]], dim=1))
        a, b = states[0::2], states[1::2]
        hidden = torch.sigmoid(self.hidden(torch.cat([a * b, (a - b).abs()], dim=1)))
        return torch.log_softmax(self.output(hidden), dim=1)

    @torch.no_grad()
    def _start_as_cosine_of_sums(self, dimensions: int, size: int) -> None:
        """A few thousand pairs can't teach similarity from nothing, but they can refine it."""
        for weights in self.gru.parameters():
            weights.mul_(_INITIAL_NOISE)
        # Each direction adds up half of the words' coordinates, and forgets slowly.
        coordinates = torch.eye(2 * size, dimensions)
        for half, direction in enumerate(("", "_reverse")):
            getattr(self.gru, f"weight_ih_l0{direction}")[2 * size :] += coordinates[half::2]
            getattr(self.gru, f"bias_ih_l0{direction}")[size : 2 * size] += _UPDATE_GATE_BIAS
            for bias in ("bias_ih", "bias_hh"):
                getattr(self.gru, f"{bias}_l0{direction}")[2 * size :] = 0
        # Each hidden unit turns on at a higher cosine, and each one on favours higher scores.
        self.hidden.weight[:, : 2 * size] += _STEEPNESS
        self.hidden.bias.copy_(-_STEEPNESS * torch.linspace(0, 1, _HIDDEN_UNITS))
        centred = torch.from_numpy(CLASSES - CLASSES.mean())
        self.output.weight.copy_(centred[:, None] * _STEEPNESS / _HIDDEN_UNITS)
        self.output.bias.copy_(-centred * _STEEPNESS / 2 - centred**2 / 2)


def target_distribution(gold: ArrayLike) -> Tensor:
    """Score y puts y − ⌊y⌋ on class ⌊y⌋ + 1, and the rest on class ⌊y⌋."""
    scores = np.asarray(gold, dtype=np.float32)[:, None]
    return torch.from_numpy(np.maximum(1 - abs(scores - CLASSES), 0))


def train_bigru(
    pairs: Sequence[SentencePair], gold: ArrayLike, settings: GruSettings, seed: int
) -> Arrays:
    """Minimise the mean KL(target ‖ q). The word vectors stay fixed."""
    targets, random = target_distribution(gold), np.random.default_rng(seed)
    with repeatable(seed), task("GRU", settings.epochs * len(pairs), "pairs") as advance:
        network = Network(pairs[0][0].vectors.shape[1], settings.size)
        head = [*network.hidden.parameters(), *network.output.parameters()]
        optimiser = torch.optim.Adam(network.gru.parameters(), settings.learning_rate, fused=True)
        optimiser.add_param_group({"params": head, "lr": settings.head_learning_rate})
        for _ in range(settings.epochs):
            order = random.permutation(len(pairs))
            for start in range(0, len(pairs), settings.batch):
                batch = order[start : start + settings.batch]
                predicted = network([pairs[index] for index in batch])
                optimiser.zero_grad()
                nn.functional.kl_div(predicted, targets[batch], reduction="batchmean").backward()
                optimiser.step()
                advance(len(batch))
    return weights_of(network)


def weights_of(module: nn.Module) -> Arrays:
    return {name: tensor.numpy().copy() for name, tensor in module.state_dict().items()}
