"""Running the two public networks: the encoder reads one text, and the inference model a pair.

On a CPU each batch has one thread, so the model survives a fork. In fp32 a text's batch moves
only the last bits of its results.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.published import no_progress_bars
from samesense.models.torch_threads import torch_threads

Array = NDArray[np.float32]

#: The encoder's states are kept at these shares of its depth. Early ones tell which word it is,
#: the middle ones how it is used, and the last are alike across languages.
DEPTHS = (0, 0.25, 0.5, 0.75, 1)
# The encoder has positions for 512. Only a run of rare signs makes a sentence of more.
_WINDOW = 510
_TOKENS_AT_ONCE = {"cpu": 1024, "cuda": 16_384}
# A batch is closed before a row that would be this much padding.
_MOST_PADDING = 0.25
_ROWS_WORTH_A_BATCH = 8


class Encoded(NamedTuple):
    ids: NDArray[np.int64]
    offsets: list[tuple[int, int]]
    #: By depth, then by token. Many are kept, so they are halved in size.
    states: NDArray[np.float16]
    #: The sentence vector as the encoder's makers define it, of unit length.
    vector: Array


class _Network:
    def __init__(self, loader: Any, folder: Path, compute: Compute, device: str) -> None:
        self._compute, self._device = compute, device
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A text that holds "</s>" mustn't end there.
        self._tokenizer.encode_special_tokens = True
        with no_progress_bars(), torch_threads(1):
            self._network = loader.from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
            ).to(device)

    def _run(self, rows: Sequence[list[int]], read: Callable[[Any], torch.Tensor]) -> list[Array]:
        """For each row of tokens, its part of what `read` takes from the network's outputs."""

        @torch.inference_mode()
        def run(batch: list[int]) -> Array:
            ids = torch.zeros((len(batch), len(rows[batch[0]])), dtype=torch.long)
            present = torch.zeros_like(ids)
            for place, row in enumerate(batch):
                ids[place, : len(rows[row])] = torch.tensor(rows[row])
                present[place, : len(rows[row])] = 1
            ids, present = ids.to(self._device), present.to(self._device)
            outputs = self._network(ids, attention_mask=present, output_hidden_states=True)
            return read(outputs).cpu().numpy()

        batches = _batches([*map(len, rows)], _TOKENS_AT_ONCE[self._device])
        with torch_threads(1):
            results = (self._compute.map if self._device == "cpu" else map)(run, batches)
            found = {
                row: part
                for batch, result in zip(batches, results, strict=True)
                for row, part in zip(batch, result, strict=True)
            }
        return [found[row] for row in range(len(rows))]


def _batches(lengths: Sequence[int], tokens_at_once: int) -> list[list[int]]:
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        last = batches[-1] if batches else []
        width = lengths[last[0]] if last else tokens_at_once
        wasteful = len(last) >= _ROWS_WORTH_A_BATCH and lengths[row] < (1 - _MOST_PADDING) * width
        if not last or wasteful or (len(last) + 1) * width > tokens_at_once:
            batches.append([row])
        else:
            last.append(row)
    return batches


class Encoder(_Network):
    def __init__(self, folder: Path, compute: Compute, device: str) -> None:
        super().__init__(AutoModel, folder, compute, device)
        self._layers = [round(each * self._network.config.num_hidden_layers) for each in DEPTHS]

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        windows = [_windows(each.ids) for each in encodings]
        rows = [window for own in windows for window in own]
        results = zip(rows, self._run(rows, self._states), strict=True)
        encoded = []
        for encoding, own in zip(encodings, windows, strict=True):
            parts = [states[:, : len(row)] for row, states in (next(results) for _ in own)]
            total = sum(part[-1].sum(0) for part in parts)
            states = np.concatenate([part[:, 1:-1] for part in parts], axis=1)
            offsets = encoding.offsets[1:-1]
            kept = telling_tokens(offsets)
            encoded.append(
                Encoded(
                    np.array(encoding.ids[1:-1], dtype=np.int64)[kept],
                    [offsets[place] for place in kept],
                    states[:, kept].astype(np.float16),
                    total / np.linalg.norm(total),
                )
            )
        return encoded

    def _states(self, outputs: Any) -> torch.Tensor:
        return torch.stack([outputs.hidden_states[layer] for layer in self._layers], dim=1)


def telling_tokens(offsets: Sequence[tuple[int, int]]) -> list[int]:
    """All but those that only mark a word's start, and so begin where the next one does."""
    starts = [start for start, _ in offsets] + [-1]
    return [place for place in range(len(offsets)) if starts[place] != starts[place + 1]]


def _windows(ids: list[int]) -> list[list[int]]:
    first, *inner, last = ids
    return [[first, *inner[at : at + _WINDOW], last] for at in range(0, len(inner) or 1, _WINDOW)]


class InferenceModel(_Network):
    """Its positions are relative, so it takes pairs of any length."""

    def __init__(self, folder: Path, compute: Compute, device: str) -> None:
        super().__init__(AutoModelForSequenceClassification, folder, compute, device)

    def read(self, pairs: Sequence[Pair]) -> list[Array]:
        """The logits of entailment, neutral and contradiction, then the states behind them."""
        return self._run([self._tokenizer.encode(*pair).ids for pair in pairs], _logits_and_state)


def _logits_and_state(outputs: Any) -> torch.Tensor:
    """The last state has little left but the answer. An earlier one still shows tense and roles."""
    states = outputs.hidden_states
    earlier = states[round(DEPTHS[-2] * (len(states) - 1))]
    return torch.cat([outputs.logits, states[-1][:, 0], earlier[:, 0]], dim=1)
