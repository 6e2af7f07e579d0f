"""The default model in PyTorch: a BERT encoder whose upper layers read both texts, and its head."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from samesense.models.neural import layout

# The lower layers read each text alone and stay frozen: they keep what the base model knows of
# words, and training is a quarter faster.
SEPARATE_LAYERS = 2
_BLOCKED = -1e4
# Attention across texts starts faint, so that training starts from the base model's cosine.
_INITIAL_CROSS_BIAS = -2.5
_HEAD_WIDTH = 96


class Layer(nn.Module):
    """A BERT layer whose attention is biased, per head, by how two tokens stand to each other."""

    def __init__(self, pretrained: Any, heads: int, cross_bias: float) -> None:
        super().__init__()
        attention = pretrained.attention.self
        parts = (attention.query, attention.key, attention.value)
        self.heads, self.width = heads, attention.query.in_features
        self.query_key_value = nn.Linear(self.width, 3 * self.width)
        self.query_key_value.load_state_dict(
            {name: torch.cat([getattr(p, name) for p in parts]) for name in ("weight", "bias")}
        )
        self.attended = pretrained.attention.output.dense
        self.attended_norm = pretrained.attention.output.LayerNorm
        self.expand = pretrained.intermediate.dense
        self.contract = pretrained.output.dense
        self.output_norm = pretrained.output.LayerNorm
        self.dropout = nn.Dropout(0.1)
        bias = torch.zeros(heads, layout.PADDING + 1)
        bias[:, [layout.OTHER_TEXT, layout.COPY_IN_OTHER_TEXT]] = cross_bias
        bias[:, layout.PADDING] = _BLOCKED
        self.relation_bias = nn.Parameter(bias)

    def forward(self, states: Tensor, relations: Tensor) -> Tensor:
        """`relations` is one-hot, shaped (pairs, relation, tokens * tokens)."""
        pairs, head_width = states.shape[0], self.width // self.heads
        projected = self.query_key_value(states).view(pairs, -1, 3 * self.heads, head_width)
        query, key, value = projected.transpose(1, 2).split(self.heads, dim=1)
        logits = query @ key.transpose(2, 3) * head_width**-0.5
        weights = (logits + (self.relation_bias @ relations).view_as(logits)).softmax(-1)
        context = (weights @ value).transpose(1, 2).reshape(pairs, -1, self.width)
        states = self.attended_norm(states + self.dropout(self.attended(context)))
        widened = functional.gelu(self.expand(states))
        output: Tensor = self.output_norm(states + self.dropout(self.contract(widened)))
        return output


class AlignmentHead(nn.Module):
    """Aligns each token with the other text, then weighs how it differs from its counterpart."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, _HEAD_WIDTH)
        self.compare = nn.Linear(3 * _HEAD_WIDTH + 1, _HEAD_WIDTH)
        self.importance = nn.Linear(_HEAD_WIDTH, 1)
        summary = 2 * _HEAD_WIDTH + 2
        self.judge = nn.Sequential(
            nn.Linear(2 * summary + 1, 2 * _HEAD_WIDTH), nn.GELU(), nn.Linear(2 * _HEAD_WIDTH, 4)
        )
        # The score starts as this blend of cosine and coverage, and `judge` learns what it misses.
        self.blend = nn.Parameter(torch.tensor([3.5, 2.0, -0.8]))

    def forward(self, lower: Tensor, upper: Tensor, sides: Tensor) -> tuple[Tensor, ...]:
        similarity = (_cosines(lower) + _cosines(upper)) / 2
        # (pairs, 2, tokens): 1 where a token is a word of a, then of b.
        member = torch.stack([sides == 1, sides == 2], dim=1).float()
        outside = (1 - member) * _BLOCKED
        opposite = member.transpose(1, 2) @ member.flip(1)
        across = similarity + (1 - opposite) * _BLOCKED
        best = across.amax(-1, keepdim=True).clamp(min=-1)

        tokens = self.project(upper)
        counterparts = (12 * across).softmax(-1) @ tokens
        evidence = torch.cat([tokens, tokens - counterparts, tokens * counterparts, best], dim=-1)
        compared = functional.gelu(self.compare(evidence))
        weights = (self.importance(tokens).transpose(1, 2) + outside).softmax(-1)
        coverage = weights @ best
        weakest = (best.transpose(1, 2) - outside).amin(-1, keepdim=True)
        strongest = (compared.unsqueeze(1) + outside.unsqueeze(-1)).amax(2)
        summaries = torch.cat([weights @ compared, strongest, coverage, weakest], dim=-1)

        means = functional.normalize(member @ upper, dim=-1)
        cosine = (means * means.flip(1)).sum(-1, keepdim=True)
        # Judged once in each direction; all but entailment is then averaged.
        judged = self.judge(torch.cat([summaries, summaries.flip(1), cosine], dim=-1))
        both = judged.mean(1)
        prior = self.blend[0] * cosine + self.blend[1] * coverage + self.blend[2]
        return (
            both[:, 0] + prior.mean((1, 2)),
            torch.cat([both[:, 1:3], judged[:, :, 3]], dim=1),
            torch.cat([cosine[:, 0], coverage[:, :, 0], weakest[:, :, 0]], dim=1),
            similarity,
        )


class JointNetwork(nn.Module):
    """Gives the score, the logits of JUDGEMENTS, ALIGNMENT_SIGNALS, and token similarities."""

    words: Tensor
    word_scales: Tensor

    def __init__(self, bert: Any) -> None:
        super().__init__()
        embeddings, width = bert.embeddings, bert.config.hidden_size
        # Word vectors are frozen, so they are rounded to the eight bits that ship before training.
        vectors = embeddings.word_embeddings.weight.detach()
        scales = vectors.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("words", (vectors / scales).round().to(torch.int8))
        self.register_buffer("word_scales", scales)
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        self.places = nn.Embedding.from_pretrained(places.detach())
        self.norm = embeddings.LayerNorm.requires_grad_(False)
        heads, layers = bert.config.num_attention_heads, list(bert.encoder.layer)
        self.separate = nn.ModuleList(
            Layer(layer, heads, _BLOCKED) for layer in layers[:SEPARATE_LAYERS]
        ).requires_grad_(False)
        self.joint = nn.ModuleList(
            Layer(layer, heads, _INITIAL_CROSS_BIAS) for layer in layers[SEPARATE_LAYERS:]
        )
        self.matches = nn.Embedding.from_pretrained(
            torch.zeros(layout.MATCH_CODES, width), freeze=False
        )
        self.head = AlignmentHead(width)

    def forward(
        self, ids: Tensor, positions: Tensor, sides: Tensor, matches: Tensor, relations: Tensor
    ) -> tuple[Tensor, ...]:
        kinds = torch.arange(layout.PADDING + 1).view(1, -1, 1)
        one_hot = (relations.flatten(1).unsqueeze(1) == kinds).float()
        lower = self.norm(self.words[ids].float() * self.word_scales[ids] + self.places(positions))
        for layer in self.separate:
            lower = layer(lower, one_hot)
        upper = lower + self.matches(matches)
        for layer in self.joint:
            upper = layer(upper, one_hot)
        outputs: tuple[Tensor, ...] = self.head(lower, upper, sides)
        return outputs


def _cosines(states: Tensor) -> Tensor:
    unit = functional.normalize(states, dim=-1)
    return unit @ unit.transpose(1, 2)
