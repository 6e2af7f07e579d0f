"""Measures 1, 4, 5, 6, 13, 14 and 16, which compare characters and tokens as written."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TypeVar

from rapidfuzz.distance import Levenshtein

from samesense.papers.common.syntax import Token
from samesense.papers.common.words import frequency

# wordfreq stands in for Google's Web 1T counts, the largest of which is M.
TOP_COUNT = 30_578_667_846
# Frequencies are scaled so that the commonest word comes a little below M.
_WORDS_IN_CORPUS = 4e11
_UNSEEN_FREQUENCY = 1e-9
Words = Sequence[str]
Key = TypeVar("Key", bound=Hashable)

# How much an n-gram's distance from the longest counts against it, in the authors' program.
_GAP_FACTOR = 0.1
# Sphinx's costs of an insertion, a deletion and a substitution.
_EDIT_COSTS = (75, 75, 100)
# Stanford's tagger has one type for these.
_ENTITY_TYPES = {"GPE": "LOC", "FAC": "LOC"}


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


def ngram_similarity(a: Words, b: Words) -> float:
    """1: clustered keywords positional distance, over the longer sentence's weight."""
    longer, shorter = (a, b) if len(a) >= len(b) else (b, a)
    spans = _maximal_shared_ngrams(longer, shorter)
    if not spans:
        return 0.0
    anchor_start, anchor_end = max(spans, key=lambda span: span[1] - span[0])
    total = 0.0
    for start, end in spans:
        gap = max(start - anchor_end, anchor_start - end, 0)
        total += sum(map(ngram_weight, longer[start:end])) / (1 + _GAP_FACTOR * math.log1p(gap))
    return total / sum(map(ngram_weight, longer))


def _maximal_shared_ngrams(a: Words, b: Words) -> list[tuple[int, int]]:
    """Where in `a` each shared n-gram that lies inside no other first occurs."""
    first_start: dict[tuple[str, ...], int] = {}
    # The length of the shared run that ends at the current word of a and at each word of b.
    runs: dict[int, int] = {}
    for i, word in enumerate(a):
        runs = {j: runs.get(j - 1, 0) + 1 for j, other in enumerate(b) if word == other}
        if runs:
            start = i + 1 - max(runs.values())
            first_start.setdefault(tuple(a[start : i + 1]), start)
    joined = {ngram: "\n".join(["", *ngram, ""]) for ngram in first_start}
    return [
        (start, start + len(ngram))
        for ngram, start in first_start.items()
        if sum(joined[ngram] in other for other in joined.values()) == 1
    ]


def edit_similarity(a: str, b: str) -> float:
    """4: 1 - Levenshtein distance / the longer length."""
    return Levenshtein.normalized_similarity(a, b)


def tfidf_cosine(a: Words, b: Words) -> float:
    """5: cosine of the count × idf vectors."""
    first, second = ({w: n * idf(w) for w, n in Counter(words).items()} for words in (a, b))
    return cosine(first, second)


def cosine(a: Mapping[Key, float], b: Mapping[Key, float]) -> float:
    """Of two sparse vectors; 0 if either is empty."""
    shared = math.fsum(value * b[key] for key, value in a.items() if key in b)
    return shared / (math.hypot(*a.values()) * math.hypot(*b.values())) if shared else 0.0


def entity_overlap(a: Sequence[Token], b: Sequence[Token]) -> float:
    """6: idf-weighted Dice coefficient of entity tokens, which must agree in type."""
    first, second = (
        {(t.text, _ENTITY_TYPES.get(t.entity, t.entity)) for t in tokens if t.entity}
        for tokens in (a, b)
    )
    if not (first or second):
        return 1.0
    shared = math.fsum(idf(word) for word, _ in first & second)
    return 2 * shared / math.fsum(idf(word) for word, _ in [*first, *second])


def skip_gram_similarity(a: Words, b: Words) -> float:
    """13: Dice coefficient of the ordered token pairs, at any gap."""
    first, second = set(combinations(a, 2)), set(combinations(b, 2))
    if not (first or second):
        return float(tuple(a) == tuple(b))
    return 2 * len(first & second) / (len(first) + len(second))


def word_accuracy(a: Words, b: Words) -> float:
    """14: 1 - the word error rate of `b` against the reference `a`. It may be negative."""
    # With each cost scaled up and raised by 1, the remainder counts the cheapest path's edits.
    scale = len(a) + len(b) + 1
    insertion, deletion, substitution = (cost * scale + 1 for cost in _EDIT_COSTS)
    numbers: dict[str, int] = {}
    reference, hypothesis = (
        [numbers.setdefault(word.lower(), len(numbers)) for word in words] for words in (a, b)
    )
    cost = Levenshtein.distance(reference, hypothesis, weights=(insertion, deletion, substitution))
    return 1 - (cost % scale) / len(a)


def size_difference(a: str, b: str) -> float:
    """16: in characters."""
    return float(abs(len(a) - len(b)))
