import random
import re
from dataclasses import asdict, replace

import numpy as np
import pytest
from labelled_pairs import labelled, pairs_of

import samesense
from samesense import InputError
from samesense.adapt.threshold import THRESHOLDS, _at_each_threshold, _chosen, thresholds_passed
from samesense.compare.policy import checked_policy
from samesense.evaluation import bounds
from samesense.model import build

POLICY = {"reworded": True, "number": False}


@pytest.fixture(scope="module")
def fast():
    return samesense.load("fast")


def test_the_promise_and_the_intervals_hold_though_the_threshold_is_picked():
    """Precision hovers just under the target for long, which fools an ordinary interval."""
    rng, trials, size = np.random.default_rng(0), 300, len(THRESHOLDS)
    chance = np.interp(np.arange(size + 1), [0, 100, 150, 400, size], [0, 0.3, 0.87, 0.87, 0.97])
    true_hits = chance[::-1].cumsum()[::-1][1:]
    precision, recall = true_hits / np.arange(size, 0, -1), true_hits / chance.sum()
    broken, outside = 0, np.zeros(2)
    for _ in range(trials):
        passed = rng.integers(size + 1, size=4000)
        same = rng.random(len(passed)) < chance[passed]
        hits, misses = _at_each_threshold(passed[same]), _at_each_threshold(passed[~same])
        if bounds.proves(hits, misses, 0.89).any():
            at = _chosen(hits, misses, 0.89, len(passed))
            broken += precision[at] < 0.89
            ends = bounds.precision_interval(hits[at], misses[at])
            outside[0] += not ends[0] <= precision[at] <= ends[1]
            ends = bounds.recall_interval(hits[at], same.sum())
            outside[1] += not ends[0] <= recall[at] <= ends[1]
            trials -= 1
    assert trials < 100, "most trials should find a threshold"
    assert max(broken, *outside) <= 0.05 * 300


@pytest.mark.parametrize(("precision", "fewest"), [(0.9, 36), (0.95, 74), (0.99, 376)])
def test_the_fewest_labels_are_as_documented(precision, fewest):
    assert bounds.fewest_hits(precision) == fewest
    assert bounds.precision_interval(fewest - 1, 0)[0] < precision
    assert bounds.precision_interval(fewest, 0)[0] >= precision


@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
@pytest.mark.parametrize("ignore", [(), ("quantity",)])
def test_counted_verdicts_are_the_real_ones_at_any_threshold(fast, ignore):
    pairs, _ = pairs_of(["reworded", "number", "reworded", "shorter", "colour", "longer"], 12)
    pairs += [tuple(map(" ".join, zip(*pairs[n : n + 3 : 2], strict=True))) for n in (0, 1, 6)]
    pairs += [("A cat.", "a cat"), ("👍", "👎"), ("明天", "明天")]
    passed = thresholds_passed(fast, pairs, checked_policy(ignore, None))
    assert len(set(passed)) > 3
    for at in {0, len(THRESHOLDS) - 1, *np.clip([*passed[:3], *passed[12:15] - 1], 0, 510)}:
        verdict = asdict(fast.comparer().verdicts) | {"threshold": THRESHOLDS[at]}
        model = build(replace(fast.saved, settings={**fast.saved.settings, "verdict": verdict}), "")
        assert [model.same(*pair, ignore=ignore) for pair in pairs] == (passed > at).tolist()


def test_the_saved_threshold_gives_the_reported_verdicts(fast, tmp_path):
    pairs, labels = labelled(POLICY, 100)
    # Copies are called the same at any threshold, and these labels reject all else.
    pairs += [(a, a.lower()) for a, _ in pairs[:40]]
    result = samesense.calibrate(pairs, [False] * 100 + [True] * 40, precision=0.9, model=fast)
    result.model.save(tmp_path / "strict")
    strict = samesense.load(tmp_path / "strict")
    assert result.report["before"]["precision"] < 0.6
    assert (result.report["precision"], result.report["recall"]) == (1, 1)
    assert [strict.same(*pair) for pair in pairs] == [False] * 100 + [True] * 40
    assert strict.score_pairs(pairs).tolist() == fast.score_pairs(pairs).tolist()

    retrained = samesense.train(pairs[:24], labels[:24], model=strict).model
    assert retrained.comparer().verdicts.threshold == fast.comparer().verdicts.threshold
    assert "calibration" not in retrained.saved.settings


def test_a_threshold_is_loosened_no_further_than_gains_something():
    hits, misses = np.array([90] * 7 + [80] * 3), np.array([9] + [0] * 9)
    assert [_chosen(hits, misses, 0.9, 200, before) for before in (0, 5, 9)] == [4, 5, 6]


def test_repeated_rows_are_no_more_evidence(fast):
    pairs, labels = labelled(POLICY, 20)
    pairs = pairs * 5 + [(b, a) for a, b in pairs] * 5
    with pytest.raises(InputError, match=r"too few.*at least 36 pairs.*only 10 of these 20"):
        samesense.calibrate(pairs, labels * 10, precision=0.9, model=fast)


def test_pairs_that_were_trained_on_are_no_evidence(fast):
    pairs, labels = labelled(POLICY, 80)
    trained = samesense.train(pairs[:30], labels[:30], model=fast).model
    assert samesense.calibrate(pairs, labels, precision=0.8, model=trained).report["pairs"] == 50
    with pytest.raises(InputError, match="trained on all these pairs"):
        samesense.calibrate(pairs[:30], labels[:30], precision=0.5, model=trained)


def test_the_number_of_labels_asked_for_would_do():
    hits, misses = np.array([190, 100]), np.array([20, 2])
    with pytest.raises(InputError, match="too few") as caught:
        _chosen(hits, misses, 0.95, 500)
    times = int(re.search(r"about ([\d,]+)", str(caught.value))[1].replace(",", "")) / 500
    assert bounds.proves(times * hits, times * misses, 0.95).any()
    assert not bounds.proves(0.8 * times * hits, 0.8 * times * misses, 0.95).any()


def test_a_precision_out_of_the_models_reach_is_not_blamed_on_the_labels(fast):
    pairs, _ = pairs_of(["reworded"], 160)
    with pytest.raises(InputError, match=r"No threshold reaches.*samesense train"):
        labels = random.Random(0).sample([0, 1] * 80, 160)
        samesense.calibrate(pairs, labels, precision=0.95, model=fast)


@pytest.mark.parametrize("precision", [1, 0, 99, float("nan"), "0.9"])
def test_an_impossible_precision_is_refused(precision):
    with pytest.raises(InputError, match="between 0 and 1"):
        samesense.calibrate(*labelled(POLICY, 4), precision=precision)
