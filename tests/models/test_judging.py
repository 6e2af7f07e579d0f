import numpy as np
import pytest

from samesense.models.judging import Judge
from samesense.models.options import VerdictOptions
from samesense.models.reading import Reading
from samesense.models.verdict import VerdictModel

PAIRS = [(f"Pump {n} leaks", f"Pump {n} drips") for n in range(40)]


def judge_that(read, readers):
    verdicts = VerdictModel.from_settings({})
    return Judge(read, verdicts, VerdictOptions(), identical_is_five=True, readers=readers)


@pytest.mark.parametrize(("readers", "largest_batch"), [(0, 16), (1, 1), (3, 1)])
def test_pairs_come_in_order_and_are_read_once_beforehand(readers, largest_batch):
    batches = []

    def read(pairs):
        batches.append(pairs)
        return [Reading(int(a.split()[1]) / 10, [], [], np.empty((0, 0))) for a, _ in pairs]

    judge = judge_that(read, readers)
    scored = [(pair, *judge.scores([pair])) for pair in judge.read_ahead(PAIRS)]
    assert scored == [(pair, n / 10) for n, pair in enumerate(PAIRS)]
    assert sorted(pair for batch in batches for pair in batch) == sorted(PAIRS)
    assert max(map(len, batches)) == largest_batch


@pytest.mark.parametrize("readers", [0, 2])
def test_a_failure_in_a_reader_reaches_the_caller(readers):
    def read(pairs):
        raise MemoryError

    with pytest.raises(MemoryError):
        list(judge_that(read, readers).read_ahead(PAIRS))
