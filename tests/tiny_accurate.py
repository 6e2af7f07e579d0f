"""The accurate model over tiny random cross-encoders, so that no test downloads anything."""

from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, DebertaV2Config, RobertaConfig

from samesense.models import registry
from samesense.models.published import DEBERTA, OWN_COPIES, ROBERTA
from samesense.models.saved import SavedModel

SIZES = {
    "vocab_size": 30522,
    "hidden_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 8,
    "max_position_embeddings": 514,
    "pad_token_id": 0,
}
CONFIGS = {
    ROBERTA: RobertaConfig(num_labels=1, initializer_range=0.5, **SIZES),
    DEBERTA: DebertaV2Config(num_labels=3, initializer_range=0.5, pooler_hidden_size=8, **SIZES),
}


def use_tiny_models(folder: Path, patch) -> None:
    """Make `accurate` load them. They are random, so the default model gets most of the score."""
    entry = registry.ENTRIES["accurate"]
    tokenizer = (registry.ENTRIES["default"].shipped / "tokenizer.json").read_bytes()
    torch.manual_seed(0)
    for name, config in CONFIGS.items():
        own = folder / name.partition("/")[2]
        AutoModelForSequenceClassification.from_config(config).save_pretrained(own)
        (own / "tokenizer.json").write_bytes(tokenizer)
    shipped = SavedModel.read(entry.shipped, shipped=True)
    head = {**shipped.settings["head"], "score": {"cross_encoder_score": 0.1, "default_score": 0.9}}
    replace(shipped, settings={**shipped.settings, "head": head}).write(folder / "head")
    patch.setenv(OWN_COPIES, str(folder))
    patch.setitem(registry.ENTRIES, "accurate", replace(entry, shipped=folder / "head"))
