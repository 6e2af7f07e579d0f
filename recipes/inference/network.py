"""DeBERTa-v3 with the judge's outputs, written for short texts and for a small file.

The library's version attends over all 512 relative positions, whatever the length. This one takes
only those that a text has, which on a CPU makes it nearly as quick as BERT.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from samesense.models.inference.model import PADDING

#: The first three share a softmax. The others are odds of their own.
OUTPUTS = ("entailment", "contradiction", "neutral", "equivalent", "correct")

# Tokens further apart than this all look equally far.
_REACH = 127
# Word vectors keep four bits, so that twice as many words fit. The rounding is trained with.
_LEVELS = 16
# The step between levels, in standard deviations, that loses least of a normal distribution.
_STEP = 0.335


class Layer(nn.Module):
    as_query: Tensor
    as_key: Tensor

    def __init__(self, layer: Any, distances: Tensor) -> None:
        super().__init__()
        attention = layer.attention.self
        self.heads = attention.num_attention_heads
        parts = attention.query_proj, attention.key_proj, attention.value_proj
        self.query_key_value = nn.Linear(parts[0].in_features, 3 * parts[0].out_features)
        self.query_key_value.load_state_dict(
            {kind: torch.cat([p.state_dict()[kind] for p in parts]) for kind in ("weight", "bias")}
        )
        # Each distance as a query and as a key. They aren't trained.
        self.register_buffer("as_query", parts[0](distances).detach().half())
        self.register_buffer("as_key", parts[1](distances).detach().half().flip(0))
        self.attended, self.attended_norm = (
            layer.attention.output.dense,
            layer.attention.output.LayerNorm,
        )
        self.expand, self.contract = layer.intermediate.dense, layer.output.dense
        self.output_norm = layer.output.LayerNorm

    def forward(self, x: Tensor, distances: Tensor, padding: Tensor | None, last: bool) -> Tensor:
        # Plain numbers, so that the exported graph, which reads one row, needn't work them out.
        rows, width = int(x.shape[0]), self.attended.in_features
        heads, size = self.heads, width // self.heads
        fused = self.query_key_value(x).view(rows, -1, 3 * heads, size).transpose(1, 2)
        query, key, value = fused.split(heads, dim=1)
        as_key, as_query = (
            table.index_select(0, distances).float().view(-1, heads, size).permute(1, 2, 0)
            for table in (self.as_key, self.as_query)
        )
        length = (distances.shape[0] + 1) // 2
        scores = (
            query @ key.transpose(2, 3)
            + _by_token(query @ as_key, rows, heads, length)
            + _by_token(key @ as_query, rows, heads, length).transpose(2, 3)
        ) / math.sqrt(3 * size)
        if padding is not None:
            scores = scores.masked_fill(padding[:, None, None], -math.inf)
        mixed = (scores.softmax(3) @ value).transpose(1, 2).reshape(rows, -1, width)
        if last:  # Only the first token is read afterwards.
            x, mixed = x[:, :1], mixed[:, :1]
        x = self.attended_norm(x + self.attended(mixed))
        output: Tensor = self.output_norm(x + self.contract(functional.gelu(self.expand(x))))
        return output


def _by_token(by_distance: Tensor, rows: int, heads: int, length: int) -> Tensor:
    """From a column for each distance to one for each token."""
    # Read with rows one shorter, each starts one place further left, as its distances do.
    shifted = by_distance.view(rows, heads, -1)[:, :, length - 1 : -1]
    return shifted.reshape(rows, heads, length, -1)[:, :, :, :length]


class JudgeNetwork(nn.Module):
    words: Tensor

    def __init__(self, pretrained: Any, kept: list[int]) -> None:
        """From a DeBERTa inference model, and the ids of the word pieces to keep."""
        super().__init__()
        deberta = pretrained.deberta
        vectors = deberta.embeddings.word_embeddings.weight.detach()[kept]
        # Layer normalisation follows, so a vector's mean and length say nothing.
        vectors = functional.layer_norm(vectors, vectors.shape[1:], eps=1e-12)
        steps = torch.maximum(vectors.abs().amax(1, keepdim=True) / 10, torch.tensor(_STEP))
        levels = (vectors / steps + (_LEVELS - 1) / 2).round().clamp(0, _LEVELS - 1)
        high, low = levels.chunk(2, dim=1)
        self.register_buffer("words", (high * _LEVELS + low).to(torch.uint8))
        self.norm = deberta.embeddings.LayerNorm.requires_grad_(False)
        table = deberta.encoder.get_rel_embedding()
        distances = table[len(table) // 2 - _REACH :][: 2 * _REACH + 1]
        self.layers = nn.ModuleList(Layer(each, distances) for each in deberta.encoder.layer)
        self.pooler = pretrained.pooler.dense
        labels = [pretrained.config.label2id[name] for name in OUTPUTS[:3]]
        self.head = nn.Linear(self.pooler.out_features, len(OUTPUTS))
        start = {}
        for kind, given in pretrained.classifier.state_dict().items():
            # The new outputs start as a fainter copy of entailment.
            entailment = (given[labels[0]] - given[labels[1:]].mean(0))[None] / 3
            start[kind] = torch.cat([given[labels], entailment, entailment])
        self.head.load_state_dict(start)

    def forward(self, ids: Tensor) -> Tensor:
        """The logits of OUTPUTS."""
        packed = self.words[ids].float()
        high = (packed / _LEVELS).floor()
        x = self.norm(torch.cat([high, packed - high * _LEVELS], dim=2))
        length = ids.shape[1]
        distances = torch.arange(1 - length, length, device=ids.device)
        distances = distances.clamp(-_REACH, _REACH) + _REACH
        padding = ids == PADDING if len(ids) > 1 else None
        for layer in self.layers:
            x = layer(x, distances, padding, layer is self.layers[-1])
        logits: Tensor = self.head(functional.gelu(self.pooler(x[:, 0])))
        return logits


class Chances(nn.Module):
    """What is shipped: the fields of `Inference`, in order."""

    def __init__(self, network: JudgeNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor) -> Tensor:
        logits = self.network(ids)
        return torch.cat([logits[:, :3].softmax(1)[:, :2], logits[:, 3:].sigmoid()], dim=1)
