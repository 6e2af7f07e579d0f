"""Measures of what two sequences share."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from samesense.lexicon import wordnet


def dice(a: Sequence[str], b: Sequence[str]) -> float:
    """The share of all items that have an equal on the other side."""
    return 2 * (Counter(a) & Counter(b)).total() / (len(a) + len(b))


def longest_common_substring(a: str, b: str) -> int:
    # Each length is ruled out at most once for each start, so this takes linear many searches.
    longest = 0
    for start in range(len(a)):
        while start + longest < len(a) and a[start : start + longest + 1] in b:
            longest += 1
    return longest


def wordnet_overlap(a: Sequence[str], b: Sequence[str]) -> float:
    """Šarić et al. 2012: the harmonic mean of how well each list of lemmas covers the other."""
    forward, backward = _coverage(a, b), _coverage(b, a)
    return 2 * forward * backward / (forward + backward) if forward + backward else 0.0


def _coverage(lemmas: Sequence[str], others: Sequence[str]) -> float:
    best = [1 if x in others else max(best_path_similarity(x, y) for y in others) for x in lemmas]
    return float(np.mean(best))


def best_path_similarity(x: str, y: str) -> float:
    """The best over all senses of two words; 0 if no senses share an ancestor."""
    up_x, up_y = _nearest_ancestors(x), _nearest_ancestors(y)
    paths = [up_x[shared] + up_y[shared] for shared in up_x.keys() & up_y.keys()]
    return 1 / (1 + min(paths)) if paths else 0.0


@lru_cache(1 << 14)
def _nearest_ancestors(word: str) -> dict[int, int]:
    """The fewest links from any of the word's senses, which spares comparing them in pairs."""
    nearest: dict[int, int] = {}
    for synset in wordnet.synsets(word):
        for ancestor, links in synset.ancestors.items():
            nearest[ancestor.index] = min(links, nearest.get(ancestor.index, links))
    return nearest
