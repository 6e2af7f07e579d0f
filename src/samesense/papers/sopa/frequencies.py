"""Token weights from word frequencies. wordfreq stands in for Google's Web 1T counts."""

import math
from functools import lru_cache

from samesense.papers.common.frequency_and_stem import frequency

# M, the largest count in Web 1T.
TOP_COUNT = 30_578_667_846
# Frequencies are scaled so that the commonest word comes a little below M.
_WORDS_IN_CORPUS = 4e11
_UNSEEN_FREQUENCY = 1e-9


@lru_cache(1 << 16)
def count(token: str) -> float:
    """c(t). wordfreq has no punctuation, which is taken to be as common as "the"."""
    word = token if any(map(str.isalnum, token)) else "the"
    return 1 + _WORDS_IN_CORPUS * frequency(word, at_least=_UNSEEN_FREQUENCY)


def idf(token: str) -> float:
    """log10(M / c)."""
    return math.log10(TOP_COUNT / count(token))


def ngram_weight(token: str) -> float:
    """1 - log10(c + 1) / log10(M)."""
    return 1 - math.log10(count(token) + 1) / math.log10(TOP_COUNT)


def rarity(token: str) -> float:
    """1 - c / M."""
    return 1 - count(token) / TOP_COUNT
