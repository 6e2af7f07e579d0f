"""Proposing a few counterparts for each sentence: by shared words, and by vector."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from samesense.compare.pairing.links import Runs
from samesense.text.scripts import UNSPACED

Embed = Callable[[Iterable[str]], NDArray[np.float32]]

_SHORTLIST = 3
# A runner-up is scored only if its shared words weigh this much of the leader's.
_RIVAL_SHARE = 0.5
# A word in more sentences than this tells little, and would make the shortlist quadratic too.
_MAX_POSTINGS = 200
_STEM_LETTERS = 5
MOST_MERGED = 3
# A merge must bring in this share of the sentence's words to be worth scoring.
_MERGE_GAIN = 0.1
# By vector, a sentence must be this near at all, and this close behind the nearest.
_LEAST_COSINE, _RIVAL_MARGIN = 0.35, 0.15
_BLOCK_ROWS = 256


def candidates(
    texts: Sequence[Sequence[str]],
    side: int,
    own: Sequence[int],
    others: Sequence[int],
    longest: int,
    embed: Embed | None,
) -> Iterator[Runs]:
    """For each of one side's `own` sentences, likely ones and runs among the other's `others`."""
    if not (own and others):
        return
    offered = set(others)
    shared_words = _SharedWords([t if i in offered else "" for i, t in enumerate(texts[1 - side])])
    nearest: Iterable[list[int]] = [[]] * len(own)
    if embed:
        nearest = _nearest(
            embed([texts[side][i] for i in own]), embed([texts[1 - side][i] for i in others])
        )
    for index, near in zip(own, nearest, strict=True):
        stems = stems_of(texts[side][index])
        by_vector = [others[row] for row in near]
        by_words = [i for i in shared_words.shortlist(stems) if i in offered]
        found = [range(i, i + 1) for i in by_vector + by_words]
        for seed in by_vector[:1] + by_words[:1]:
            found += shared_words.merges(stems, seed, longest)
        here = range(index, index + 1)
        yield from (Runs(run, here) if side else Runs(here, run) for run in found)


def _nearest(queries: NDArray[np.float32], targets: NDArray[np.float32]) -> Iterator[list[int]]:
    count = min(_SHORTLIST, len(targets))
    for start in range(0, len(queries), _BLOCK_ROWS):
        for cosines in queries[start : start + _BLOCK_ROWS] @ targets.T:
            best = np.argpartition(-cosines, count - 1)[:count]
            least = max(_LEAST_COSINE, cosines.max() - _RIVAL_MARGIN)
            yield sorted(best[cosines[best] >= least].tolist(), key=lambda i: (-cosines[i], i))


def stems_of(sentence: str) -> frozenset[str]:
    # In a script without spaces, each character stands for a word.
    spaced = sentence if sentence.isascii() else UNSPACED.sub(r" \g<0> ", sentence)
    words = re.findall(r"\w+", spaced.lower())
    return frozenset(word[:_STEM_LETTERS] if word.isalpha() else word for word in words)


class _SharedWords:
    """One text's sentences, looked up by the words that they share with another's."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._stems = [stems_of(sentence) for sentence in sentences]
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        for index, stems in enumerate(self._stems):
            for stem in stems:
                self._postings[stem].append(index)

    def shortlist(self, wanted: frozenset[str]) -> list[int]:
        """A few likely counterparts, the likeliest first."""
        stems = self._stems
        if len(stems) <= _SHORTLIST:
            return sorted(range(len(stems)), key=lambda index: -len(wanted & stems[index]))
        shared: defaultdict[int, float] = defaultdict(float)
        for stem in sorted(wanted):
            holders = self._postings.get(stem, [])
            if len(holders) <= _MAX_POSTINGS:
                for index in holders:
                    shared[index] += math.log(1 + len(stems) / len(holders))
        fit = {index: weight / math.sqrt(len(stems[index])) for index, weight in shared.items()}
        best = nlargest(_SHORTLIST, fit, key=fit.__getitem__)
        return [index for index in best if fit[index] >= _RIVAL_SHARE * fit[best[0]]]

    def merges(self, wanted: frozenset[str], seed: int, longest: int) -> Iterator[range]:
        """Grow a run of sentences around `seed` while its neighbours supply missing words."""
        stems = self._stems
        run, missing = range(seed, seed + 1), wanted - stems[seed]
        while len(run) < MOST_MERGED:
            sides = [i for i in (run.stop, run.start - 1) if 0 <= i < len(stems)]
            gains = Counter({side: len(missing & stems[side]) for side in sides})
            if not gains or gains.most_common(1)[0][1] <= _MERGE_GAIN * len(wanted):
                return
            side = gains.most_common(1)[0][0]
            run, missing = (
                range(min(run.start, side), max(run.stop, side + 1)),
                missing - stems[side],
            )
            if sum(len(self._sentences[i]) + 1 for i in run) > longest:
                return
            yield run
