"""Mixing the fast model's score into the encoder's, and putting that on annotators' scale.

The two know words from different sources and err on different pairs, so the mix is better than
either, at a twentieth more time.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.saved import SavedModel
from samesense.models.static.model import StaticVectors

#: In a manifest's settings, the share of the score that the word vectors have.
SHARE = "word_vector_share"
#: And what a mix of 0, 1, 2, 3, 4 and 5 is reported as.
CURVE = "calibration_curve"

_POINTS = np.arange(6.0)


class SecondOpinion:
    def __init__(self, saved: SavedModel) -> None:
        self._share = float(saved.settings[SHARE])
        if not 0 <= self._share <= 1:
            raise ValueError(f"{SHARE} isn't between 0 and 1")
        self._curve = np.array(saved.settings[CURVE], dtype=np.float64).reshape(_POINTS.shape)
        if not np.all(np.diff(self._curve) > 0):
            raise ValueError(f"{CURVE} doesn't rise")
        self._model = StaticVectors(saved.part("fast"), Compute(threads=1))

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        return self._model.score(pairs)

    def mixed(self, own: float, other: float, judgements: Mapping[str, float]) -> float:
        """Word vectors overrate near misses and underrate rewordings, so those they can't move."""
        sureness = judgements["contradiction" if other > own else "equivalent"]
        mix = own + self._share * (1 - sureness) * (other - own)
        return float(np.interp(mix, _POINTS, self._curve))
