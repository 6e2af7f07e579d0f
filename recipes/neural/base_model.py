"""Starting a joint network from a pretrained BERT encoder."""

from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from samesense.adapt.encoder.network import BLOCKED, JointNetwork
from samesense.models.neural import layout

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

# Attention across texts starts faint, so that training starts from the base model's cosine.
FAINT = -2.5
_PARTS = {
    "attended": "attention.output.dense",
    "attended_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_base() -> tuple[Any, Tokenizer]:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL, revision=BASE_REVISION).backend_tokenizer
    # The base model's tokenizer is set to cut and pad every text to 128 tokens.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return AutoModel.from_pretrained(BASE_MODEL, revision=BASE_REVISION), tokenizer


def network_from(
    bert: Any, separate: Sequence[int], joint: Sequence[int], cross_bias: float = FAINT
) -> JointNetwork:
    """Of the encoder's layers, those numbered in `separate` read each text alone."""
    embeddings = bert.embeddings
    vectors = embeddings.word_embeddings.weight.detach()
    scales = vectors.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    state = {
        "words": (vectors / scales).round().to(torch.int8),
        "word_scales": scales,
        "places.weight": places.detach(),
        "matches.weight": torch.zeros(layout.MATCH_CODES, vectors.shape[1]),
        **embeddings.LayerNorm.state_dict(prefix="norm."),
    }
    for stack, numbers, bias in (("separate", separate, BLOCKED), ("joint", joint, cross_bias)):
        for place, number in enumerate(numbers):
            layer = _layer_state(bert.encoder.layer[number], bert.config.num_attention_heads, bias)
            state |= {f"{stack}.{place}.{name}": value for name, value in layer.items()}
    return JointNetwork(state)


def _layer_state(layer: Any, heads: int, cross_bias: float) -> dict[str, Tensor]:
    given, state = layer.state_dict(), {}
    for kind in ("weight", "bias"):
        fused = [given[f"attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"query_key_value.{kind}"] = torch.cat(fused)
        state |= {f"{ours}.{kind}": given[f"{theirs}.{kind}"] for ours, theirs in _PARTS.items()}
    bias = torch.zeros(heads, layout.PADDING + 1)
    bias[:, [layout.OTHER_TEXT, layout.COPY_IN_OTHER_TEXT]] = cross_bias
    bias[:, layout.PADDING] = BLOCKED
    return {**state, "relation_bias": bias}
