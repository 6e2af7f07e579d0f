"""Stop words, frequencies and stems."""

from collections.abc import Sequence

from bm25s.stopwords import STOPWORDS_EN_PLUS
from Stemmer import Stemmer
from wordfreq import word_frequency

from samesense.models.locks import fork_safe_lock

# The 179 words of NLTK's list, which both papers filter by.
STOP_WORDS = frozenset(STOPWORDS_EN_PLUS)

# wordfreq's cache can't be shared between threads.
_wordfreq_cache = fork_safe_lock()


def frequency(word: str, *, at_least: float = 0.0) -> float:
    """Its share of all words in English text."""
    with _wordfreq_cache:
        return float(word_frequency(word, "en", minimum=at_least))


def stems(words: Sequence[str]) -> list[str]:
    # Nor can a stemmer. Without a cache, one is cheap to make.
    return list(Stemmer("english", 0).stemWords(words))
