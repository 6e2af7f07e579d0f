"""`layout.lay_out` for whole batches, on the device that trains, which would otherwise wait."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from samesense.adapt.encoder.optimising import Rows
from samesense.models.inputs import Pair
from samesense.models.neural import layout

_TOKENISED_AT_ONCE = 50_000


class Batches:
    """Tokenises each distinct text once. Indexing by rows gives the network's padded inputs."""

    def __init__(self, tokenizer: Tokenizer, pairs: Sequence[Pair], device: torch.device) -> None:
        texts = list(dict.fromkeys(chain.from_iterable(pairs)))
        ids = [
            encoding.ids
            for at in range(0, len(texts), _TOKENISED_AT_ONCE)
            for encoding in tokenizer.encode_batch_fast(texts[at : at + _TOKENISED_AT_ONCE])
        ]
        number = {text: index for index, text in enumerate(texts)}
        members = np.array([(number[a], number[b]) for a, b in pairs])
        sizes = np.array([len(each) for each in ids])
        #: How many tokens each pair has.
        self.lengths = sizes[members].sum(1)
        self._tokens = torch.from_numpy(np.fromiter(chain.from_iterable(ids), np.int64)).to(device)
        self._spans = np.hstack([(sizes.cumsum() - sizes)[members], sizes[members]])
        self._unknown = tokenizer.token_to_id("[UNK]")

    def __getitem__(self, rows: Rows) -> dict[str, Tensor]:
        spans = torch.from_numpy(self._spans[rows]).to(self._tokens.device, non_blocking=True)
        start_a, start_b, size_a, size_b = spans.split(1, dim=1)
        place = torch.arange(int(self.lengths[rows].max()), device=spans.device)
        in_b, present = place >= size_a, place < size_a + size_b
        positions = (place - in_b * size_a) * present
        ids = self._tokens[torch.where(in_b, start_b, start_a) + positions] * present
        is_word = (positions > 0) & (positions < torch.where(in_b, size_b, size_a) - 1)

        across = in_b[:, :, None] != in_b[:, None]
        copies = (ids[:, :, None] == ids[:, None]) & (ids != self._unknown)[:, None]
        framed = functional.pad(copies.to(torch.int8), (1, 1, 1, 1))
        matches = copies & across & is_word[:, :, None] & is_word[:, None]
        context = matches * (1 + framed[:, :-2, :-2] + 2 * framed[:, 2:, 2:])
        relations = torch.where(across, layout.OTHER_TEXT, layout.SAME_TEXT)
        relations = relations.masked_fill(matches, layout.COPY_IN_OTHER_TEXT)
        return {
            "ids": ids,
            "positions": positions,
            "sides": is_word * (1 + in_b),
            "matches": context.amax(-1).long(),
            "relations": relations.masked_fill(~present[:, None], layout.PADDING),
        }
