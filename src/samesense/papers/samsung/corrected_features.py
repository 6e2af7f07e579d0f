"""The features of the corrected aligner (section 2.2)."""

import zlib
from collections import Counter
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from samesense.papers.samsung.modified_aligner import modified_share
from samesense.papers.samsung.overlap import dice, longest_common_substring, wordnet_overlap
from samesense.papers.samsung.sentence import Comparison, Sentence
from samesense.papers.samsung.word_space import unit

# Words and bigrams are hashed into this many columns, so that no vocabulary need be kept.
BAG_COLUMNS = 1 << 17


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
