"""Choosing the threshold for "same" from a user's labels, at a stated precision."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.adapt.result import Adaptation
from samesense.compare.comparer import Comparer
from samesense.compare.policy import Policy
from samesense.errors import InputError
from samesense.evaluation import bounds
from samesense.evaluation.labels import Label, Labels, Scale, checked_labels
from samesense.model import Model, build
from samesense.models.inputs import Pair
from samesense.models.learned import CALIBRATION, uncalibrated
from samesense.models.logistic import chance_of
from samesense.models.trained_pairs import was_trained_on
from samesense.progress import in_batches, log
from samesense.text.normalise import normalise
from samesense.version import __version__

Counts = NDArray[np.intp]

#: The thresholds on offer, loosest first: even steps of log-odds, from 0.018 to 0.999994.
THRESHOLDS = chance_of(np.linspace(-4, 12, 511)).round(8)

_BATCH_PAIRS = 128
# A threshold that admits fewer pairs than this says nothing about what more labels would show.
_TELLING_PAIRS = 10
# So that an estimate cut to two digits is not too low.
_ROUNDED_UP = 1.05


def calibrated(
    pairs: Iterable[Pair],
    labels: Iterable[Label],
    model: Model,
    policy: Policy,
    *,
    precision: float,
    scale: Scale | None,
    same_from: float | None,
) -> Adaptation:
    check_precision(precision)
    given = checked_labels(pairs, labels, scale=scale, same_from=same_from, needs_scale=False)
    if given.same is None:
        raise InputError(
            f"The labels are graded, from {given.values.min():g} to {given.values.max():g}. "
            "Say with --same-from which label is the least that counts as the same."
        )
    usable, same = _telling_pairs(model, given, given.same)
    positives = int(same.sum())
    if positives < (fewest := bounds.fewest_hits(precision)):
        lower = _or_ask_for(bounds.precision_interval(positives, 0)[0], "at most ")
        raise InputError(
            f"The labels are too few. To show a precision of {precision:g}, at least {fewest:,} "
            f"pairs must be called the same without a mistake, and only {positives:,} of these "
            f"{len(usable):,} are labelled the same. Label {fewest - positives:,} more such pairs "
            f"at the very least{lower}."
        )
    passed = thresholds_passed(model, usable, policy)
    hits, misses = _at_each_threshold(passed[same]), _at_each_threshold(passed[~same])
    verdict = asdict(model.comparer().verdicts)
    before = min(int(np.searchsorted(THRESHOLDS, verdict["threshold"])), len(THRESHOLDS) - 1)
    chosen = _chosen(hits, misses, precision, len(usable), before)

    hit, missed = int(hits[chosen]), int(misses[chosen])
    figures = {
        "target_precision": float(precision),
        "confidence": bounds.CONFIDENCE,
        "pairs": len(usable),
        "same_pairs": positives,
        **_figures(THRESHOLDS[chosen], hit, missed, positives),
        "precision_interval": bounds.precision_interval(hit, missed),
        "recall_interval": bounds.recall_interval(hit, positives),
    }
    # Training again goes back to the first threshold, since it ends what was shown here.
    first = uncalibrated(model.saved).settings.get("verdict", verdict)["threshold"]
    settings = {
        **model.saved.settings,
        "verdict": {**verdict, "threshold": figures["threshold"]},
        CALIBRATION: {**figures, "first_threshold": first, "version": __version__},
    }
    new = build(replace(model.saved, settings=settings), f"{model.name}-calibrated", model.compute)
    report = {
        "model": model.name,
        **figures,
        "before": _figures(verdict["threshold"], hits[before], misses[before], positives),
        "fingerprint": new.fingerprint,
    }
    return Adaptation(new, report)


def check_precision(precision: object) -> None:
    if not isinstance(precision, Real) or not 0 < float(precision) < 1:
        raise InputError(
            f"The precision is {precision!r}. Give a share between 0 and 1, such as 0.99: "
            "no number of labels can show that there will never be a mistake."
        )


def _telling_pairs(
    model: Model, labels: Labels, same: NDArray[np.bool_]
) -> tuple[list[Pair], NDArray[np.bool_]]:
    """Each pair once, without those that the model has learned: neither kind is new evidence."""
    trained = was_trained_on(model.saved, labels.pairs)
    if trained.all():
        raise InputError(
            f"{model.name} was trained on all these pairs, so they can't show how it does on new "
            "ones. Calibrate on other pairs, or keep some back with `train --hold-out 0.5`."
        )
    if trained.any():
        log.info(f"Left out, since {model.name} was trained on them: {trained.sum():,} pairs")
    votes: dict[Pair, list[int]] = {}
    for row in np.flatnonzero(~trained).tolist():
        a, b = map(normalise, labels.pairs[row])
        votes.setdefault((b, a) if model.symmetric and a > b else (a, b), []).append(row)
    if repeats := int((~trained).sum()) - len(votes):
        log.info(f"Counted once, by most of their labels: pairs that repeat in {repeats:,} rows")
    pairs = [labels.pairs[rows[0]] for rows in votes.values()]
    return pairs, np.array([2 * same[rows].sum() > len(rows) for rows in votes.values()])


def thresholds_passed(model: Model, pairs: Sequence[Pair], policy: Policy) -> Counts:
    """For each pair, under how many of THRESHOLDS its verdict is "same"."""
    passed = []
    for batch in in_batches("Judging", pairs, _BATCH_PAIRS, "pairs"):
        comparer = model.comparer(policy)
        comparer.scores(batch)  # Read as one batch, on all cores.
        passed += [_passed(comparer, *comparer.in_order(*pair)) for pair in batch]
    return np.array(passed, dtype=np.intp)


def _passed(comparer: Comparer, a: str, b: str) -> int:
    def fails(threshold: float) -> bool:
        verdicts = replace(comparer.verdicts, threshold=threshold)
        return comparer.under(comparer.policy, verdicts).outcome(a, b).verdict != "same"

    return bisect_left(THRESHOLDS.tolist(), True, key=fails)


def _at_each_threshold(passed: Counts) -> Counts:
    return np.bincount(passed, minlength=len(THRESHOLDS) + 1)[::-1].cumsum()[::-1][1:]


def _chosen(hits: Counts, misses: Counts, precision: float, pairs: int, before: int = 0) -> int:
    """Of the proven thresholds, that with the most hits, then the fewest misses."""
    proven = bounds.proves(hits, misses, precision)
    if not proven.any():
        raise InputError(_why_unproven(hits, misses, precision, pairs))
    best = proven & (hits == hits[proven].max())
    alike = np.flatnonzero(best & (misses == misses[best].min()))
    # The middle of equals, but never looser than the model's own threshold for no gain.
    return int(max(alike[len(alike) // 2], min(before, alike[-1])))


def _why_unproven(hits: Counts, misses: Counts, precision: float, pairs: int) -> str:
    counts = set(zip(hits.tolist(), misses.tolist(), strict=True))
    lower = _or_ask_for(max(bounds.precision_interval(*each)[0] for each in counts), "")
    telling = hits + misses >= _TELLING_PAIRS
    times = bounds.times_needed(hits[telling], misses[telling], precision)
    if times < math.inf:
        needed = int(float(f"{_ROUNDED_UP * pairs * times:.2g}"))
        return (
            f"The labels are too few to show a precision of {precision:g}. If further pairs go as "
            f"these {pairs:,} did, it takes about {needed:,} in all. Label more{lower}."
        )
    return (
        f"No threshold reaches a precision of {precision:g} on these pairs, so more labels are "
        f"unlikely to help. Teach the model your labels with `samesense train`{lower}."
    )


def _or_ask_for(shown: float, qualifier: str) -> str:
    places = max(2, math.ceil(-math.log10(1 - shown)) + 1)
    rounded = math.floor(shown * 10**places) / 10**places
    return f", or ask for a precision of {qualifier}{rounded:g}" if rounded >= 0.5 else ""


def _figures(threshold: float, hits: int, misses: int, positives: int) -> dict[str, Any]:
    called = int(hits + misses)
    return {
        "threshold": float(threshold),
        "called_same": called,
        "precision": int(hits) / called if called else None,
        "recall": int(hits) / positives,
    }
