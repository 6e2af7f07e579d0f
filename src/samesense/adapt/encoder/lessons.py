"""Pairs with the targets that a network is trained towards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samesense.models.inputs import Pair

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Lessons:
    """One row per pair of normalised texts. A target that isn't known is NaN, and draws no loss."""

    pairs: Sequence[Pair]
    scores: Floats
    #: A column for each of `layout.JUDGEMENTS`, from 0 to 1.
    judgements: Floats
    #: How far each score is trusted.
    weights: Floats

    def table(self) -> Floats:
        """The weight, the score and the judgements side by side, as `lesson_loss` takes them."""
        return np.column_stack([self.weights, self.scores, self.judgements]).astype(np.float32)
