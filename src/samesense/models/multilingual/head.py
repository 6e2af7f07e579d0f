"""The two small networks whose mix is the score. The recipe trains them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from samesense.models.multilingual.features import Features

_AT_MIDDLING_COSINE, _PER_LIKENESS = 2.0, 2.2


class Head(nn.Module):
    """Reads each token with its neighbours, pools each text, and treats the two alike.

    It is several networks side by side, whose mean is steadier than any one of them.
    """

    def __init__(self, inputs: int, width: int, members: int) -> None:
        super().__init__()
        self.members = nn.ModuleList(_Member(inputs, width) for _ in range(members))

    def forward(self, pairs: Sequence[Features]) -> Tensor:
        """For each member and pair, the score that it gives."""
        sides = [side for pair in pairs for side in (pair.a, pair.b)]
        tokens = np.zeros((len(sides), max(map(len, sides)), sides[0].shape[1]), dtype=np.float32)
        present = np.zeros((*tokens.shape[:2], 1), dtype=np.float32)
        for row, side in enumerate(sides):
            tokens[row, : len(side)], present[row, : len(side)] = side, 1
        given = torch.from_numpy(tokens), torch.from_numpy(present)
        return torch.stack([member(*given) for member in self.members])


class Metric(nn.Module):
    """The cosine of two sentence vectors, in a space where the directions that raters heed count
    for more. It knows topics, which the head doesn't, so the two err on different pairs."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Parameter(torch.zeros(width, width))
        self.shift = nn.Parameter(torch.zeros(width))
        self.line = nn.Parameter(torch.tensor([5.5, -1.0]))

    def forward(self, vectors: Tensor) -> Tensor:
        """By pair, then by side."""
        moved = vectors + vectors @ self.change + self.shift
        return torch.cosine_similarity(moved[:, 0], moved[:, 1]) * self.line[0] + self.line[1]


class _Member(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.token = nn.Linear(inputs, width)
        self.context = nn.Linear(3 * width, width)
        self.weight = nn.Linear(width, 1)
        self.pair = nn.Sequential(nn.Linear(4 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        alone = self.token(tokens).relu() * present
        padded = nn.functional.pad(alone, (0, 0, 1, 1))
        around = torch.cat([padded[:, :-2], alone, padded[:, 2:]], dim=2)
        states = alone + self.context(around).relu() * present
        weights = self.weight(states).sigmoid() * present
        mean = (states * weights).sum(1) / (weights.sum(1) + 1e-6)
        pooled = torch.cat([mean, states.amax(1)], dim=1)
        a, b = pooled[0::2], pooled[1::2]
        scores: Tensor = self.pair(torch.cat([a + b, (a - b).abs()], dim=1))[:, 0]
        # It learns what to add to the score that the sentence vectors alone would give.
        return scores + _AT_MIDDLING_COSINE + _PER_LIKENESS * tokens[0::2, 0, -1]
