"""Section 2.2: the negation and antonym modules, and the corrected aligner's features."""

import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from samesense.lexicon.wordnet import best_path_similarity
from samesense.papers.samsung.sentence import Comparison, Sentence
from samesense.papers.samsung.word_space import unit
from samesense.papers.samsung.wordnet_scores import Word, are_antonyms, word_of

# Words and bigrams are hashed into this many columns, so that no vocabulary need be kept.
BAG_COLUMNS = 1 << 17


def modified_share(comparison: Comparison) -> float:
    """The basic aligner's score, or 0 if either module objects."""
    objection = negation_differs(comparison) or has_antonyms(comparison)
    return 0.0 if objection else comparison.aligned_share


def negation_differs(comparison: Comparison) -> bool:
    return comparison.a.is_negated != comparison.b.is_negated


def has_antonyms(comparison: Comparison) -> bool:
    """Words found in both sentences don't count, or "men and women" would oppose itself."""
    a, b = _own_words(comparison.a, comparison.b), _own_words(comparison.b, comparison.a)
    return any(are_antonyms(x, y) for x in a for y in b)


def _own_words(sentence: Sentence, other: Sentence) -> list[Word]:
    shared = {word.lemma for word in other.words} | set(other.lowered)
    return [
        word_of(word)
        for word in sentence.content_words
        if shared.isdisjoint([word.lemma, word.text.lower()])
    ]


def corrected_features(comparison: Comparison) -> dict[str, float]:
    """Lengths are divided by the sentences' own, so that they mean the same in every domain."""
    a, b = comparison.a, comparison.b
    text_a, text_b = a.parse.text.lower(), b.parse.text.lower()
    characters = (len(text_a) + len(text_b)) / 2
    lemmas_a, lemmas_b = ([word.lemma for word in s.content_words] for s in (a, b))
    aligned, near = _weighted_alignment(comparison)
    return {
        "modified_aligner": modified_share(comparison),
        "length_difference": abs(len(a.words) - len(b.words)) / (len(a.words) + len(b.words)),
        "lemma_matches": dice(lemmas_a, lemmas_b),
        "common_subsequence": LCSseq.similarity(text_a, text_b) / characters,
        "common_substring": longest_common_substring(text_a, text_b) / characters,
        "vector_cosine": float(unit(a.vectors.sum(axis=0)) @ unit(b.vectors.sum(axis=0))),
        "edit_distance": Levenshtein.normalized_distance(text_a, text_b),
        "wordnet_overlap": wordnet_overlap(lemmas_a, lemmas_b),
        # These two are not in the paper.
        "weighted_aligned": aligned,
        "weighted_near": near,
    }


def bag_difference(comparison: Comparison) -> dict[int, float]:
    """The non-zero elements of |bag(a) − bag(b)|, over words and bigrams."""
    counts = _bag(comparison.a)
    counts.subtract(_bag(comparison.b))
    scale = (len(comparison.a.words) + len(comparison.b.words)) ** -0.5
    return {column: abs(count) * scale for column, count in sorted(counts.items()) if count}


def _bag(sentence: Sentence) -> Counter[int]:
    lemmas = [word.lemma for word in sentence.words]
    terms = [*lemmas, *map(" ".join, pairwise(lemmas))]
    return Counter(zlib.crc32(term.encode()) % BAG_COLUMNS for term in terms)


def _weighted_alignment(comparison: Comparison) -> tuple[float, float]:
    """The aligned share with words weighted by rarity, and the same with an unaligned word
    counting as its best cosine against the other sentence."""
    a, b = comparison.a, comparison.b
    linked_a, linked_b = {i for i, _ in comparison.links}, {j for _, j in comparison.links}
    aligned = [w.index in linked_a for w in a.words] + [w.index in linked_b for w in b.words]
    cosines = a.directions @ b.directions.T
    nearest = np.concatenate([cosines.max(axis=1), cosines.max(axis=0)]).clip(min=0)
    weights = np.concatenate([a.weights, b.weights])
    return (
        float(np.average(aligned, weights=weights)),
        float(np.average(np.where(aligned, 1, nearest), weights=weights)),
    )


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
