"""What each label says about a pair's score and judgements."""

from collections.abc import Sequence
from math import isnan, nan

import numpy as np

from recipes.sources import SourcePair
from samesense.adapt.encoder.lessons import Lessons
from samesense.models.neural.layout import JUDGEMENTS

# The score, then equivalent, contradiction, a entails b, b entails a.
_TARGETS: dict[str, tuple[float, ...]] = {
    "same": (4.9, 1, 0, 1, 1),
    "nearly": (4.0, nan, 0, nan, nan),
    "partly": (3.0, 0, nan, nan, nan),
    "different": (2.9, 0, nan, 0, 0),
    "contradiction": (2.4, 0, 1, 0, 0),
    "details": (1.8, 0, 0, 0, 0),
    "topic": (0.8, 0, 0, 0, 0),
    "unrelated": (0.0, 0, 0, 0, 0),
    "related": (nan, 0, 0, 0, nan),
    "entailment": (nan, nan, 0, 1, nan),
    "neutral": (nan, 0, 0, 0, nan),
    "unscored": (nan, nan, nan, nan, nan),
}
_SAME_GOLD, _OTHER_GOLD = 4.6, 3.4
# A score that annotators gave is trusted more than one that a label implies.
_IMPLIED_WEIGHT = 0.5


def stated_lessons(pairs: Sequence[SourcePair]) -> Lessons:
    targets = np.array([_targets(pair) for pair in pairs], dtype=np.float32)
    weights = np.array([_IMPLIED_WEIGHT if p.gold is None else 1 for p in pairs], dtype=np.float32)
    return Lessons([(p.a, p.b) for p in pairs], targets[:, 0], targets[:, 1:], weights)


def stated_score(label: str) -> float:
    return _TARGETS[label][0]


def stated_judgements(label: str) -> dict[str, float]:
    stated = zip(JUDGEMENTS, _TARGETS[label][1:], strict=True)
    return {name: value for name, value in stated if not isnan(value)}


def _targets(pair: SourcePair) -> tuple[float, ...]:
    if pair.gold is not None:
        sure = not _OTHER_GOLD < pair.gold < _SAME_GOLD
        return (pair.gold, pair.gold >= _SAME_GOLD if sure else nan, nan, nan, nan)
    if (pair.family, pair.label) == ("inference", "contradiction"):
        # These range from one changed word to, in SNLI, any other scene at all.
        return (nan, 0, nan if "snli" in pair.source else 1, 0, 0)
    if (pair.family, pair.label) == ("paws", "same"):
        return (4.7, *_TARGETS["same"][1:])
    return _TARGETS[pair.label]
