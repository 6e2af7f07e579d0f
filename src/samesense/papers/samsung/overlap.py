"""Measures of what two sequences share."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from samesense.lexicon.wordnet_paths import best_path_similarity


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
