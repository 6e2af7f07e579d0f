"""The default model in PyTorch: a BERT encoder whose upper layers read both texts, and its head."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from samesense.models.neural import layout

BLOCKED = -1e4
_HEAD_WIDTH = 96


class Layer(nn.Module):
    """A BERT layer whose attention is biased, per head, by how two tokens stand to each other."""

    def __init__(self, width: int, heads: int, neurons: int) -> None:
        super().__init__()
        self.heads, self.width = heads, width
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attended = nn.Linear(width, width)
        self.attended_norm = nn.LayerNorm(width, eps=1e-12)
        self.expand = nn.Linear(width, neurons)
        self.contract = nn.Linear(neurons, width)
        self.output_norm = nn.LayerNorm(width, eps=1e-12)
        self.dropout = nn.Dropout(0)
        self.relation_bias = nn.Parameter(torch.zeros(heads, layout.PADDING + 1))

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
        self.blend = nn.Linear(2, 1)
        self.blend.load_state_dict(
            {"weight": torch.tensor([[3.5, 2]]), "bias": torch.tensor([-0.8])}
        )

    def forward(self, lower: Tensor, upper: Tensor, sides: Tensor) -> tuple[Tensor, ...]:
        similarity = (_cosines(lower) + _cosines(upper)) / 2
        # (pairs, 2, tokens): 1 where a token is a word of a, then of b.
        member = torch.stack([sides == 1, sides == 2], dim=1).float()
        outside = (1 - member) * BLOCKED
        opposite = member.transpose(1, 2) @ member.flip(1)
        across = similarity + (1 - opposite) * BLOCKED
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
        prior = self.blend(torch.cat([cosine, coverage], dim=-1))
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

    def __init__(self, state: Mapping[str, Tensor]) -> None:
        """Every size is read from `state`, which may lack the head."""
        super().__init__()
        width = state["words"].shape[1]
        # Word vectors stay frozen, in the eight bits that ship.
        self.register_buffer("words", state["words"].clone())
        self.register_buffer("word_scales", state["word_scales"].clone())
        self.places = nn.Embedding(*state["places.weight"].shape).requires_grad_(False)
        self.norm = nn.LayerNorm(width, eps=1e-12).requires_grad_(False)
        # These stay frozen too: they keep what the base model knows of words, and training is a
        # quarter faster.
        self.separate = _layers(state, "separate").requires_grad_(False)
        self.joint = _layers(state, "joint")
        self.matches = nn.Embedding(layout.MATCH_CODES, width)
        self.head = AlignmentHead(width)
        fresh_head = self.head.state_dict(prefix="head.")
        has_head = any(name in state for name in fresh_head)
        self.load_state_dict(state if has_head else {**fresh_head, **state})

    def states(
        self, ids: Tensor, positions: Tensor, matches: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each token's vector after the layers that read a text alone, and after the rest."""
        kinds = torch.arange(layout.PADDING + 1, device=ids.device).view(1, -1, 1)
        one_hot = (relations.flatten(1).unsqueeze(1) == kinds).float()
        lower = self.norm(self.words[ids].float() * self.word_scales[ids] + self.places(positions))
        for layer in self.separate:
            lower = layer(lower, one_hot)
        upper = lower + self.matches(matches)
        for layer in self.joint:
            upper = layer(upper, one_hot)
        return lower, upper

    def forward(
        self, ids: Tensor, positions: Tensor, sides: Tensor, matches: Tensor, relations: Tensor
    ) -> tuple[Tensor, ...]:
        states = self.states(ids, positions, matches, relations)
        outputs: tuple[Tensor, ...] = self.head(*states, sides)
        return outputs


def _layers(state: Mapping[str, Tensor], stack: str) -> nn.ModuleList:
    layers = nn.ModuleList()
    while (bias := state.get(f"{stack}.{len(layers)}.relation_bias")) is not None:
        neurons, width = state[f"{stack}.{len(layers)}.expand.weight"].shape
        layers.append(Layer(width, len(bias), neurons))
    return layers


def _cosines(states: Tensor) -> Tensor:
    unit = functional.normalize(states, dim=-1)
    return unit @ unit.transpose(1, 2)
