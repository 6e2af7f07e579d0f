"""The STS sets as the papers train on them: whole, with nothing filtered out."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from samesense.evaluation.sts import LabelledSet, sts_year
from samesense.models.inputs import Pair
from samesense.text.normalise import normalise

FIRST_YEAR = 2012


def training_sets(*, before: int) -> list[LabelledSet]:
    """Every set of the earlier years, named like "sts14/images" or "sts12/MSRpar.train"."""
    return [
        LabelledSet(f"sts{year % 100}/{found.name}{ending}", found.rows)
        for year in range(FIRST_YEAR, before)
        for part, ending in (("train", ".train"), ("test", ""))
        for found in sts_year(year, part)
    ]


def normalised_pairs(sets: Iterable[LabelledSet]) -> list[Pair]:
    """The scored pairs, in the form in which a model is given them."""
    return [(normalise(a), normalise(b)) for labelled in sets for a, b in labelled.pairs]


def gold_scores(sets: Iterable[LabelledSet]) -> NDArray[np.float64]:
    return np.concatenate([labelled.gold for labelled in sets])
