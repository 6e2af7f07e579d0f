"""The score and signals of whole texts, which a user's last stage is fitted on and applied to."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np

from samesense.models.adapted.layout import Floats
from samesense.models.inputs import Pair
from samesense.models.judging import Judge
from samesense.models.long_texts import fits_one_pass, paired_sentences, score_by_sentences
from samesense.models.verdict import exchanged
from samesense.text.normalise import normalise


def remembering(judge: Judge) -> Judge:
    """The judge, made to run the rules once for each pair however often it is asked."""
    judge._evidence = cache(judge._evidence)  # type: ignore[method-assign]
    return judge


def base_scores(judge: Judge, pairs: Sequence[Pair], symmetric: bool) -> Floats:
    """The scores of the judge's model, which leaves the judge with the readings behind them."""
    ordered = [in_order(a, b, symmetric) for a, b in pairs]
    clean = [(normalise(a), normalise(b)) for a, b in ordered]
    short = [pair for pair in clean if all(pair) and fits_one_pass(*pair)]
    known = dict(zip(short, judge.scores(short), strict=True))
    scores = np.zeros(len(pairs))
    for index, pair in enumerate(clean):
        if pair in known:
            scores[index] = known[pair]
        elif all(pair):
            scores[index] = score_by_sentences(*ordered[index], judge.scores)
    return scores


def signal_columns(judge: Judge, pairs: Sequence[Pair], symmetric: bool) -> dict[str, Floats]:
    """Each signal's values for non-blank pairs. `symmetric` is said of the judge's model."""
    columns: dict[str, Floats] = {}
    for index, pair in enumerate(in_order(a, b, symmetric) for a, b in pairs):
        signals = _signals(judge, *pair)
        for name, value in (signals if pair == pairs[index] else exchanged(signals)).items():
            if name not in columns:
                columns[name] = np.zeros(len(pairs))
            columns[name][index] = value
    return columns


def in_order(a: str, b: str, symmetric: bool) -> Pair:
    """As a model's explanations take a pair: rules break ties from left to right."""
    return (b, a) if symmetric and normalise(a) > normalise(b) else (a, b)


def _signals(judge: Judge, a: str, b: str) -> dict[str, float]:
    clean = normalise(a), normalise(b)
    if fits_one_pass(*clean):
        return judge._evidence(*clean).signals
    rows = [judge._evidence(*pair).signals for pair in paired_sentences(a, b, judge.scores)]
    return {name: fmean(row.get(name, 0.0) for row in rows) for name in rows[0]}
