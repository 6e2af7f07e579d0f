"""The table of vectors as PyTorch sees it, and its export."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.static.base_vectors import BaseVectors
from recipes.static.batches import Batch
from samesense.models.saved import pack_arrays
from samesense.models.static.alignment import Aligned, Words, align
from samesense.models.static.model import PIECES_FILE, VECTORS_FILE

_RESHAPER_WIDTH = 96
# Steps per standard deviation of a stored vector. It compresses to about five bits a number.
_STEPS = 8


class Student(nn.Module):
    """A row is its base vector, reshaped by a network that all rows share, plus its own offset.

    The shared part carries what is learnt over to words that training never saw.
    """

    def __init__(self, base: BaseVectors) -> None:
        super().__init__()
        self.pieces = base.pieces
        vectors = torch.from_numpy(base.vectors)
        self._dimensions = vectors.shape[1]
        sizes = vectors.norm(dim=1, keepdim=True).log()
        self._known = torch.cat([functional.normalize(vectors), sizes, torch.tensor(base.facts)], 1)
        read = nn.Linear(self._known.shape[1], _RESHAPER_WIDTH)
        write = nn.Linear(_RESHAPER_WIDTH, self._dimensions + 1)
        nn.init.normal_(read.weight, std=0.7)
        for parameter in write.parameters():
            nn.init.zeros_(parameter)
        self.reshaper = nn.Sequential(read, nn.GELU(), write)
        self.offsets = nn.Embedding.from_pretrained(
            torch.zeros(len(vectors), self._dimensions + 1), freeze=False, sparse=True
        )

    def forward(self, batch: Batch) -> tuple[Aligned, Tensor]:
        """The aligned pairs, and how far the rows used have turned from their base vectors."""
        rows, turns = self._rows(batch.rows)
        words = functional.embedding_bag(batch.word_rows, rows, batch.word_starts, mode="sum")
        vectors, sizes = functional.embedding(batch.words, words), words.norm(dim=1)[batch.words]
        return align(torch, Words(vectors, sizes, *batch.marks[batch.words].unbind(-1))), turns

    def _rows(self, indices: Tensor) -> tuple[Tensor, Tensor]:
        known, count = self._known[indices], self._dimensions
        turn, gain = (self.reshaper(known) + self.offsets(indices)).split([count, 1], 1)
        turn = turn * count**-0.5
        size = (known[:, count : count + 1] + gain / 2).exp()
        return functional.normalize(known[:, :count] + turn) * size, turn.square().sum(1)

    def files(self) -> dict[str, bytes]:
        with torch.no_grad():
            vectors = self._rows(torch.arange(len(self._known)))[0].numpy()
        scales = np.sqrt(np.square(vectors).mean(1)) / _STEPS
        codes = (vectors / scales[:, None]).round().clip(-127, 127).astype(np.int8)
        return {
            PIECES_FILE: "\n".join(self.pieces).encode(),
            VECTORS_FILE: pack_arrays({"codes": codes, "scales": scales}),
        }
