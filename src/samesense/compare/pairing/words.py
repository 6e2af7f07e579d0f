"""Linking sentences that keep their place and most of their words. No model is needed.

The words between two links are aligned, so it doesn't matter how either text cuts them up: a
sentence may have become a list of ten items, or a table's row one line.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from samesense.compare.pairing.links import Links, Runs

# Two sentences belong together if they share this much of the shorter.
_BELONGS = 0.5
# A group is linked if this much of one side's words is kept, and this much of the other's.
_MOSTLY_KEPT, _HALF_KEPT = 0.75, 0.6
# Beyond this, in characters, it would be too long to read as one change.
_LONGEST = 2_500


def link_by_words(links: Links) -> list[Runs]:
    """Adds the links, and returns them."""
    ends = Runs.single(-1, -1), Runs.single(*map(len, links.texts))
    found = []
    for before, after in pairwise([ends[0], *links.in_order(), ends[1]]):
        gap = [
            [i for i in range(before[side].stop, after[side].start) if links.is_free(side, i)]
            for side in (0, 1)
        ]
        for runs in _groups(links, gap) if all(gap) else ():
            links.add(runs)
            found.append(runs)
    return found


def _groups(links: Links, gap: Sequence[Sequence[int]]) -> Iterator[Runs]:
    words = [
        [(word, i) for i in gap[side] for word in re.findall(r"\w+", links.texts[side][i].lower())]
        for side in (0, 1)
    ]
    sizes = [Counter(index for _, index in side) for side in words]
    steps = Levenshtein.editops(*([word for word, _ in side] for side in words))
    shared = Counter(
        (words[0][block.a + step][1], words[1][block.b + step][1])
        for block in steps.as_matching_blocks()
        for step in range(block.size)
    )
    groups: list[tuple[Runs, int]] = []
    for (i, j), count in shared.items():
        if count < _BELONGS * min(sizes[0][i], sizes[1][j]):
            continue
        runs = Runs.single(i, j)
        if groups and (i in groups[-1][0].a or j in groups[-1][0].b):
            (a, b), earlier = groups.pop()
            runs, count = Runs(range(a.start, i + 1), range(b.start, j + 1)), count + earlier
        groups.append((runs, count))
    for runs, count in groups:
        less, more = sorted(count / sum(sizes[side][i] for i in runs[side]) for side in (0, 1))
        is_free = all(links.is_free(side, i) for side in (0, 1) for i in runs[side])
        is_short = max(map(len, links.joined(runs))) <= _LONGEST
        if is_free and is_short and less >= _HALF_KEPT and more >= _MOSTLY_KEPT:
            yield runs
