"""Intervals for precision and recall that hold at every threshold at once.

An ordinary interval flatters a threshold that was picked because it looked good. These don't.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike, NDArray

from samesense.evaluation.metrics import Floats

CONFIDENCE = 0.95
# The lower end is the promise, so it gets most of the 5%.
_RISK_BELOW, _RISK_ABOVE = 0.04, 0.01
# Each bet wins a little on a hit and shrinks by exp(-penalty) on a miss. Bold ones prove much
# from a short flawless run, and timid ones survive a long run with some misses.
_PENALTIES = np.array([30, 2, 1, 0.5, 0.25, 0.12, 0.06])
_STAKES = np.array([0.4, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03])
_HALVINGS = 40


def proves(hits: ArrayLike, misses: ArrayLike, precision: float) -> NDArray[np.bool_]:
    """Whether each threshold's counts show that its true precision is at least this."""
    return _rejects(hits, misses, precision, _RISK_BELOW)


def precision_interval(hits: int, misses: int) -> list[float]:
    return [_lower_end(hits, misses, _RISK_BELOW), 1 - _lower_end(misses, hits, _RISK_ABOVE)]


def recall_interval(hits: int, positives: int) -> list[float]:
    """The Dvoretzky-Kiefer-Wolfowitz band, with Massart's constant."""
    reach = math.sqrt(math.log(2 / (1 - CONFIDENCE)) / (2 * positives))
    return [max(0.0, hits / positives - reach), min(1.0, hits / positives + reach)]


def times_needed(hits: ArrayLike, misses: ArrayLike, precision: float) -> float:
    """How many times these counts would prove the precision at some threshold; inf if none."""
    times = np.geomspace(1, 1e9, 2000)
    for each in times:
        if proves(each * np.asarray(hits), each * np.asarray(misses), precision).any():
            return float(each)
    return math.inf


def fewest_hits(precision: float) -> int:
    """The shortest run without a miss that proves the precision."""
    runs = range(math.ceil(10 / (1 - precision)))
    return bisect_left(runs, True, key=lambda hits: bool(proves(hits, 0, precision)))


def _rejects(hits: ArrayLike, misses: ArrayLike, rate: float, risk: float) -> NDArray[np.bool_]:
    """Whether the counts reject this rate of hits: bets that are fair at it have grown too much.

    Lowering the threshold admits pairs one by one. By Ville's inequality, a fair bet on them ever
    reaches 1 / risk times its stake with no more chance than `risk`.
    """
    wrong = np.asarray(misses, dtype=np.float64)[..., None]
    called = wrong + np.asarray(hits)[..., None]
    fair: Floats = np.log(rate + (1 - rate) * np.exp(-_PENALTIES))
    wealth = np.logaddexp.reduce(np.log(_STAKES) - wrong * _PENALTIES - called * fair, axis=-1)
    return np.asarray(wealth >= -math.log(risk))


def _lower_end(hits: int, misses: int, risk: float) -> float:
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if _rejects(hits, misses, middle, risk) else (low, middle)
    return low
