"""Proposing a few counterparts for each unlinked sentence: by vector, by words and by place."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from samesense.jobs.diff.links import Links, Runs
from samesense.jobs.screen import fast_model
from samesense.retrieve.sentence_pairing import SharedWords, stems_of

_NEAREST = 3
_LEAST_COSINE = 0.35
# A runner-up is proposed only if it is this close behind the nearest.
_RIVAL_MARGIN = 0.15
_BLOCK_ROWS = 256


def in_place(links: Links) -> Counter[Runs]:
    """Pairs of unlinked sentences that follow, or precede, the same link; 2 if they do both."""
    pairs = (Runs.single(i, j) for i, j, _ in links.edges())
    return Counter(pair for pair in pairs if links.are_free(pair))


def by_content(
    links: Links, wanted: Sequence[Sequence[int]], threads: int | None
) -> Iterator[Runs]:
    """Pairs, splits and merges among the `wanted` sentences of each side."""
    if not all(wanted):
        return
    embed = fast_model(threads).embed
    vectors = [embed([links.texts[side][i] for i in wanted[side]]) for side in (0, 1)]
    for side, other in ((0, 1), (1, 0)):
        is_wanted = set(wanted[other])
        targets = [text if i in is_wanted else "" for i, text in enumerate(links.texts[other])]
        shared_words = SharedWords(targets)
        nearest = _nearest(vectors[side], vectors[other])
        for index, near in zip(wanted[side], nearest, strict=True):
            stems = stems_of(links.texts[side][index])
            by_vector = [wanted[other][row] for row in near]
            by_words = [i for i in shared_words.shortlist(stems) if i in is_wanted]
            found = [range(i, i + 1) for i in by_vector + by_words]
            for seed in by_vector[:1] + by_words[:1]:
                found += shared_words.merges(stems, seed)
            here = range(index, index + 1)
            yield from (Runs(run, here) if side else Runs(here, run) for run in found)


def _nearest(queries: NDArray[np.float32], targets: NDArray[np.float32]) -> Iterator[list[int]]:
    count = min(_NEAREST, len(targets))
    for start in range(0, len(queries), _BLOCK_ROWS):
        for cosines in queries[start : start + _BLOCK_ROWS] @ targets.T:
            best = np.argpartition(-cosines, count - 1)[:count]
            least = max(_LEAST_COSINE, cosines.max() - _RIVAL_MARGIN)
            yield sorted(best[cosines[best] >= least].tolist(), key=lambda i: (-cosines[i], i))
