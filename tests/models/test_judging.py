import numpy as np

from samesense.models.judging import Judge
from samesense.models.options import VerdictOptions
from samesense.models.reading import Reading
from samesense.models.verdict import VerdictModel

PAIRS = [(f"Pump {n} leaks", f"Pump {n} drips") for n in range(40)]


def test_pairs_come_in_order_each_as_soon_as_it_is_read_and_are_read_once():
    asked = []

    def read(pairs):
        for a, b in pairs:
            asked.append((a, b))
            yield Reading(int(a.split()[1]) / 10, [], [], np.empty((0, 0)))

    judge = Judge(read, VerdictModel.from_settings({}), VerdictOptions(), identical_is_five=True)
    unreadable = [("", "Pump"), ("Pump", " Pump"), ("Pump 1 leaks. " * 900, "Pump")]
    ahead = judge.read_ahead(unreadable + [pair for pair in PAIRS for _ in range(2)])
    assert [next(ahead) for _ in unreadable] == unreadable
    seen = [(pair, *judge.scores([pair]), len(asked)) for pair in ahead]
    assert seen == [(pair, n / 10, n + 1) for n, pair in enumerate(PAIRS) for _ in range(2)]
