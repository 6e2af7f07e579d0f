"""How alike two texts must look before the model reads them.

`python benchmarks/cutoffs.py` shows what these values keep and cost. Run it after new weights.
"""

from typing import NamedTuple

import numpy as np


class Cutoffs(NamedTuple):
    """A pair is read if it is alike outright, or if it stands out from a text's other neighbours.

    The second way finds free rewordings, which are less alike than a dense topic's chance pairs.
    """

    cosine: float
    #: By the retriever.
    score: float
    #: How far the cosine is above that of the text's 16th neighbour.
    lead: float
    score_with_lead: float


#: By the number of rows, since each gets less of the model's time in a large table.
CUTOFFS = {
    30: Cutoffs(0.00, 0.0, 0.00, 0.0),
    1_000: Cutoffs(0.45, 2.6, 0.06, 1.6),
    10_000: Cutoffs(0.60, 3.2, 0.12, 1.9),
    100_000: Cutoffs(0.70, 3.8, 0.24, 2.3),
    1_000_000: Cutoffs(0.78, 4.2, 0.32, 2.8),
}
#: Lets every neighbour by, however its cosine was rounded.
NO_CUTOFFS = Cutoffs(-1.5, 0, 0, 0)
#: The model reads every candidate with this quick score, and the best few of those with less.
LIKELY_SCORE = 4.4
DOUBTFUL_READ = 3

# How far the retriever may score a pair below the model, and what a point of score is in cosine.
_SCORE_SLACK, _COSINE_PER_POINT = 0.8, 0.18
# What an ignored difference may cost a pair's score.
_IGNORED_POINTS = 1.0


def cutoffs_for(rows: int, min_score: float | None = None, *, ignoring: bool = False) -> Cutoffs:
    """Sizes between those of the table are interpolated. A looser verdict lowers the cut-offs."""
    cosine, score, lead, score_with_lead = (
        float(np.interp(np.log(max(rows, 1)), np.log([*CUTOFFS]), values))
        for values in zip(*CUTOFFS.values(), strict=True)
    )
    drop = 0.0 if min_score is None else max(0.0, score - min_score + _SCORE_SLACK)
    drop += _IGNORED_POINTS * ignoring
    lower_cosine = max(-1.0, cosine - _COSINE_PER_POINT * drop)
    return Cutoffs(lower_cosine, score - drop, lead, min(score_with_lead, score - drop))
