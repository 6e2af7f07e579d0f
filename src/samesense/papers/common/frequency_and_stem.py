"""A word's frequency and its stem, from libraries that can't be shared between threads."""

from collections.abc import Sequence

from Stemmer import Stemmer
from wordfreq import word_frequency

from samesense.models.locks import fork_safe_lock

_wordfreq_cache = fork_safe_lock()


def frequency(word: str, *, at_least: float = 0.0) -> float:
    """Its share of all words in English text."""
    with _wordfreq_cache:
        return float(word_frequency(word, "en", minimum=at_least))


def stems(words: Sequence[str]) -> list[str]:
    # Without a cache, a stemmer is cheap to make.
    return list(Stemmer("english", 0).stemWords(words))
