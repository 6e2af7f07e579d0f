"""Floors on development pairs, which a broken model or tokenizer would fall through."""

import numpy as np
import pytest

import samesense
from recipes import splits


@pytest.mark.parametrize(("name", "floor"), [("default", 0.89), ("fast", 0.85)])
def test_scores_follow_the_annotators(name, floor, public_data):
    graded = [pair for pair in splits.pairs("development", "sts15") if pair.gold is not None]
    scores = samesense.load(name).score_pairs((pair.a, pair.b) for pair in graded)
    assert np.corrcoef(scores, [pair.gold for pair in graded])[0, 1] >= floor


@pytest.mark.parametrize(("name", "floor"), [("default", 0.8), ("fast", 0.67)])
def test_verdicts_tell_word_swaps_from_paraphrases(name, floor, public_data):
    swaps = splits.pairs("development", "paws")[:300]
    explained = samesense.load(name).explain_pairs((pair.a, pair.b) for pair in swaps)
    right = [
        (each.verdict == "same") == (pair.label == "same")
        for each, pair in zip(explained, swaps, strict=True)
    ]
    assert np.mean(right) >= floor
