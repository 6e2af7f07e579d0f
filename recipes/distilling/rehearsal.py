"""Samples of the earlier stages, so that what they taught isn't forgotten."""

import random
from collections.abc import Mapping, Sequence

from recipes.distilling.examples import Example

#: The most examples with each prefix that are seen again. The first prefix that fits counts.
AMONG_GRADED = {
    "sts": 9000,
    "paws": 1800,
    "generated/roles": 1400,
    "generated/values": 600,
    "generated/": 1500,
    "rewordings": 1000,
    "inference": 2000,
    "cannot": 400,
}
AMONG_MINED = {
    "sts": 13_333,
    "paws": 8000,
    "generated/roles": 4000,
    "generated/values": 1866,
    "generated/": 3333,
    "rewordings": 2666,
    "inference": 2000,
    "cannot": 1333,
    "graded": 10_666,
}


def rehearsed(earlier: Sequence[Example], quotas: Mapping[str, int]) -> list[Example]:
    room = dict(quotas)
    distinct = list({(example.a, example.b): example for example in earlier}.values())
    random.Random(0).shuffle(distinct)
    chosen = []
    for example in distinct:
        prefix = next(prefix for prefix in room if example.source.startswith(prefix))
        room[prefix] -= 1
        if room[prefix] >= 0:
            chosen.append(example)
    return chosen
