"""Section 2.2: the negation and antonym modules, and the corrected aligner's features."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein

from samesense.lexicon.wordnet import best_path_similarity
from samesense.papers.common.aligner import agreements, aligned_places
from samesense.papers.common.syntax import Token
from samesense.papers.samsung.sentence import Comparison, Sentence
from samesense.papers.samsung.word_space import Floats, unit
from samesense.papers.samsung.wordnet_scores import are_antonyms, word_of

# Words and bigrams are hashed into this many columns, so that no vocabulary need be kept.
BAG_COLUMNS = 1 << 17
# The arcs by which a negation reaches its predicate: "did not go", "nobody went", "saw no one".
_PASSES_NEGATION = ("neg", "det", "nsubj", "nsubjpass", "dobj")
_COMPLEMENTS = ("ccomp", "xcomp")
# A word that no corpus has counts as this frequent.
_LEAST_FREQUENCY = 1e-7
# A hyphen is a sign only where it doesn't join two things, as in "3-1" or "B-52".
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")


def modified_share(comparison: Comparison) -> float:
    """The basic aligner's score, or 0 if either module objects."""
    objection = negation_differs(comparison) or has_antonyms(comparison)
    return 0.0 if objection else comparison.aligned_share


def negation_differs(comparison: Comparison) -> bool:
    """One sentence denies what the other, which has no negation, states."""
    a, b = comparison.a, comparison.b
    aligned_a, aligned_b = aligned_places(comparison.links)
    return a.is_negated != b.is_negated and (_denies(a, aligned_a) or _denies(b, aligned_b))


def _denies(sentence: Sentence, aligned: set[int]) -> bool:
    """Whether a negated predicate is aligned, and so is the main clause that it is part of."""
    arcs = {arc.dependent: arc for arc in reversed(sentence.parse.arcs)}
    for negation in sentence.negations:
        place = negation.index
        while place in arcs and arcs[place].label in _PASSES_NEGATION:
            place = arcs[place].head
        clauses = [place]
        while place in arcs and arcs[place].label in _COMPLEMENTS:
            clauses.append(place := arcs[place].head)
        if place not in arcs and aligned.issuperset(clauses):
            return True
    return False


def has_antonyms(comparison: Comparison) -> bool:
    """Antonyms that stand in for each other: something in their contexts is aligned.

    Words found in both sentences don't count, or "men and women" would oppose itself. Nor do
    physical objects: WordNet lists "boy" against "girl", but one doesn't deny the other.
    """
    a, b = comparison.a, comparison.b
    opposed = {
        (x.index, y.index)
        for x, y in product(_own_words(a, b), _own_words(b, a))
        if x.pos == y.pos and are_antonyms(word_of(x), word_of(y))
        if not (word_of(x).is_physical_object or word_of(y).is_physical_object)
    }
    return bool(opposed) and not opposed.isdisjoint(agreements(a.parse, b.parse, comparison.links))


def _own_words(sentence: Sentence, other: Sentence) -> list[Token]:
    shared = {word.lemma for word in other.words} | set(other.lowered)
    return [w for w in sentence.content_words if shared.isdisjoint([w.lemma, w.text.lower()])]


def corrected_features(comparison: Comparison) -> dict[str, float]:
    """Lengths are divided by the sentences' own, so that they mean the same in every domain."""
    a, b = comparison.a, comparison.b
    text_a, text_b = a.parse.text.lower(), b.parse.text.lower()
    characters = (len(text_a) + len(text_b)) / 2
    lemmas_a, lemmas_b = ([word.lemma for word in s.content_words] for s in (a, b))
    aligned, near = _matches(comparison)
    weights = np.concatenate([a.weights, b.weights])
    rarity = np.log(np.concatenate([a.frequencies, b.frequencies]).clip(min=_LEAST_FREQUENCY)) ** 2
    numbers_a, numbers_b = numbers_in(text_a), numbers_in(text_b)
    numbers_conflict = bool(numbers_a - numbers_b and numbers_b - numbers_a)
    return {
        "modified_aligner": modified_share(comparison),
        "length_difference": abs(len(a.words) - len(b.words)) / (len(a.words) + len(b.words)),
        "lemma_matches": dice(lemmas_a, lemmas_b),
        "common_subsequence": LCSseq.similarity(text_a, text_b) / characters,
        "common_substring": longest_common_substring(text_a, text_b) / characters,
        "vector_cosine": float(unit(a.vectors.sum(axis=0)) @ unit(b.vectors.sum(axis=0))),
        "edit_distance": Levenshtein.normalized_distance(text_a, text_b),
        "wordnet_overlap": wordnet_overlap(lemmas_a, lemmas_b),
        # The rest are not in the paper. A saved model has weights for as many as it was trained
        # with, so a new one goes last.
        "weighted_aligned": float(np.average(aligned, weights=weights)),
        "weighted_near": float(np.average(near, weights=weights)),
        "rare_words_near": float(np.average(near, weights=rarity)),
        "log_length": math.log(len(a.words) + len(b.words)),
        "aligned_despite_numbers": comparison.aligned_share * numbers_conflict,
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


def _matches(comparison: Comparison) -> tuple[list[bool], Floats]:
    """For the words of both sentences: whether each is aligned; and 1 if so, else its best cosine
    against the other sentence."""
    a, b = comparison.a, comparison.b
    linked_a, linked_b = aligned_places(comparison.links)
    aligned = [w.index in linked_a for w in a.words] + [w.index in linked_b for w in b.words]
    cosines = a.directions @ b.directions.T
    nearest = np.concatenate([cosines.max(axis=1), cosines.max(axis=0)]).clip(min=0)
    return aligned, np.where(aligned, np.float32(1), nearest)


def numbers_in(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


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
