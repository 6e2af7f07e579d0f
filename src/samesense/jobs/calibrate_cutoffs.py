"""For each pair, the strictest threshold at which a model still calls it the same."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from samesense.models.adapted.measuring import in_order, remembering
from samesense.models.base import Model
from samesense.models.inputs import Pair, pair_warning
from samesense.models.judging import Judge
from samesense.models.options import VerdictOptions
from samesense.models.paragraphs import Outcome, judge_texts
from samesense.models.passages import passages_of
from samesense.progress import in_batches
from samesense.text.normalise import normalise

#: The thresholds on offer, loosest first: even steps of log-odds, from 0.018 to 0.999994.
THRESHOLDS = (1 / (1 + np.exp(-np.linspace(-4, 12, 511)))).round(8)

_BATCH_PAIRS = 128


def thresholds_passed(
    model: Model, pairs: Sequence[Pair], options: VerdictOptions
) -> NDArray[np.intp]:
    """For each pair, under how many of THRESHOLDS its verdict is "same"."""
    passed = []
    for batch in in_batches("Judging", pairs, _BATCH_PAIRS, "pairs"):
        ordered = [in_order(*pair, model.symmetric) for pair in batch]
        judge = remembering(model._new_judge(options))
        passed += [_passed(judge, *pair) for pair in judge.read_ahead(ordered)]
    return np.array(passed, dtype=np.intp)


def outcome_of(judge: Judge, a: str, b: str) -> Outcome:
    """The verdict that `explain` gives, without the cost of spelling it out."""
    if pair_warning(a, b) and normalise(a) != normalise(b):
        return Outcome("unknown", [])
    return judge_texts(judge, a, b)[1]


def _passed(judge: Judge, a: str, b: str) -> int:
    def at(threshold: float) -> Outcome:
        judge.verdicts = replace(judge.verdicts, threshold=float(threshold))
        return outcome_of(judge, a, b)

    loosest = at(THRESHOLDS[0])
    if loosest.verdict != "same":
        return 0
    plain = not (judge.options.ignore or judge.options.aliases)
    if plain and len(passages_of(a)) == len(passages_of(b)) == 1:
        return int(np.searchsorted(THRESHOLDS, loosest.parts[0].judged.ruling.same, "right"))
    # Paragraphs and options bring in several chances, so the real verdict is asked.
    return bisect_left(THRESHOLDS.tolist(), True, lo=1, key=lambda t: at(t).verdict != "same")
