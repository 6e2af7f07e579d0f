"""Running a public cross-encoder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

from samesense.models.inputs import Pair

MAX_TOKENS = 512


class CrossEncoder:
    def __init__(self, folder: Path, device: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A text that holds "[SEP]" mustn't end there.
        self._tokenizer.encode_special_tokens = True
        self._network = AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        ).to(device)

    @torch.inference_mode()
    def logits(self, pairs: Sequence[Pair], tokens_at_once: int) -> NDArray[np.float32]:
        """A row for each pair. It is NaN for one of too many tokens, as a run of emoji may be."""
        config = self._network.config
        ids = [torch.tensor(self._tokenizer.encode(a, b).ids) for a, b in pairs]
        logits = np.full((len(pairs), config.num_labels), np.nan, np.float32)
        fitting = (row for row, each in enumerate(ids) if len(each) <= MAX_TOKENS)
        waiting = sorted(fitting, key=lambda row: -len(ids[row]))
        while waiting:
            size = max(tokens_at_once // len(ids[waiting[0]]), 1)
            rows, waiting = waiting[:size], waiting[size:]
            some = [ids[row] for row in rows]
            padded = self._padded(some, config.pad_token_id)
            present = self._padded([torch.ones_like(each) for each in some], 0)
            logits[rows] = self._network(padded, attention_mask=present).logits.cpu().numpy()
        return logits

    def _padded(self, rows: list[torch.Tensor], padding: int) -> torch.Tensor:
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding)
        return padded.to(self._network.device)
