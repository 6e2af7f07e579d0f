import hashlib
from functools import cache
from itertools import combinations

import pytest

from recipes import splits
from recipes.distilling.examples import training_examples
from recipes.distilling.graded_examples import graded_examples

pytestmark = pytest.mark.usefixtures("public_data")


@pytest.fixture(scope="module", autouse=True)
def each_key_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splits, "sentence_key", cache(splits.sentence_key))
        yield


def keys(pairs):
    return splits.sentence_keys((pair.a, pair.b) for pair in pairs)


def test_the_measured_parts_never_change():
    measured = [(p.a, p.b) for part in ("development", "held_out") for p in splits.pairs(part)]
    assert hashlib.sha256(ascii(measured).encode()).hexdigest()[:16] == "7b7d928d1d7f56da"


def test_no_sentence_is_in_two_parts_or_in_sts_2016():
    parts = [keys(splits.pairs(part)) for part in ("train", "development", "held_out")]
    for first, second in combinations([*parts, splits.sts16_sentences()], 2):
        assert first
        assert first.isdisjoint(second)


def test_training_examples_hold_no_reserved_or_non_commercial_sentence():
    examples = training_examples(lambda pairs: [5.0] * len(pairs), seed=0)
    assert keys(examples).isdisjoint(splits.reserved_sentences())
    assert not [example for example in examples if "MSRpar" in example.source]
    assert max(e.score for e in examples if e.judgements.get("contradiction")) < 3


def test_the_graded_families_hold_no_reserved_sentence():
    examples = graded_examples(lambda pairs: [3.0] * len(pairs))
    assert len(examples) > 20_000
    assert keys(examples).isdisjoint(splits.reserved_sentences())
