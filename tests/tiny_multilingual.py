"""The multilingual model over tiny random networks, so that no test downloads anything."""

import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoModel, AutoModelForSequenceClassification, BertConfig

from samesense.models import registry
from samesense.models.multilingual.model import EQUIVALENCE_FILE
from samesense.models.published import MDEBERTA, MINILM, OWN_COPIES
from samesense.models.saved import SavedModel, pack_arrays

TEXTS = Path(__file__).parents[1] / "recipes" / "data" / "multilingual.tsv"
SIZES = {
    "vocab_size": 4000,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 8,
}
# Random networks know no meaning, so only the judge is believed, and a test says what it thinks.
VERDICT = {
    "threshold": 0.9,
    "weights": {
        "same": {"equivalent": 1, "bias": 0},
        "conflict": {"contradiction": 1, "exact": 9, "bias": -1},
        "unrelated": {"bias": -1},
        "contains": {"a_entails_b": 1, "bias": 0},
    },
}


def use_tiny_models(folder: Path, patch) -> None:
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=SIZES["vocab_size"],
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=[*string.printable],
        show_progress=False,
    )
    tokenizer.train_from_iterator(TEXTS.read_text("utf-8").split(), trainer)
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    torch.manual_seed(0)
    # The shipped glossary sets the encoder's width.
    encoder = AutoModel.from_config(BertConfig(hidden_size=384, **SIZES))
    encoder.embeddings.position_embeddings.weight.data *= 0.1
    encoder.embeddings.token_type_embeddings.weight.data *= 0
    small = BertConfig(hidden_size=8, num_labels=3, max_position_embeddings=2048, **SIZES)
    judge = AutoModelForSequenceClassification.from_config(small)
    for name, network in ((MINILM, encoder), (MDEBERTA, judge)):
        network.save_pretrained(own := folder / name.partition("/")[2])
        tokenizer.save(str(own / "tokenizer.json"))
    entry = registry.ENTRIES["multilingual"]
    shipped = SavedModel.read(entry.shipped, shipped=True)
    files = {**shipped.files, EQUIVALENCE_FILE: pack_arrays({"weights": np.zeros(2 * 8 + 1)})}
    replace(shipped, files=files, settings={**shipped.settings, "verdict": VERDICT}).write(
        folder / "fitted"
    )
    patch.setenv(OWN_COPIES, str(folder))
    patch.setitem(registry.ENTRIES, "multilingual", replace(entry, shipped=folder / "fitted"))
