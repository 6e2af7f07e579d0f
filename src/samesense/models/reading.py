"""What a model saw in one pair of sentences: the evidence that explanations start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Reading:
    score: float
    # The (start, end) of each of the model's own tokens, in the normalised sentences.
    a_tokens: Sequence[tuple[int, int]]
    b_tokens: Sequence[tuple[int, int]]
    # One row per token of a, one column per token of b; 1 is a perfect counterpart.
    similarity: NDArray[np.float32]
    # True where an aligner has already chosen the links: they are the non-zero cells.
    linked: bool = False
    # The model's own judgements of the pair, each from 0 to 1, if it makes any.
    judgements: Mapping[str, float] = field(default_factory=dict)
