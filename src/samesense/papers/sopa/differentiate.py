"""The second step of align-and-differentiate (sections 2.1 and 3): measures 17 to 23."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import Synset
from samesense.lexicon.wordnet_paths import lowest_common_hypernyms, path_similarity
from samesense.papers.sopa.alignment import Link

OUT_OF_CONTEXT_PENALTY = 1.0
ANTONYM_PENALTY = 1.0
DISJOINT_PENALTY = 0.5
SHIFT_THRESHOLD = 0.25
_DISJOINT_CLASSES = (
    "animal.n.01",
    "country.n.02",
    "vehicle.n.01",
    "weekday.n.01",
    "chromatic_color.n.01",
)


@dataclass(frozen=True)
class Direction:
    """An alignment from the words of one sentence to those of the other."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Link]

    def hybrid_word2vec(self) -> float:
        """17 and 19: (Σcos - penalties) / the longer sentence's words."""
        if not self.links:
            return 0.0
        total = self._cosines() - self._out_of_context() - self._differences()
        return self._shifted(total / max(len(self.source), len(self.target)))

    def hybrid_wordnet(self) -> float:
        """18 and 20: (Σ path similarity - penalties) / the pairs that have noun senses."""
        senses = [(_first_noun(a), _first_noun(b)) for a, b in self._word_pairs()]
        paths = [path_similarity(a, b) for a, b in senses if a and b]
        if not paths:
            return 0.0
        total = sum(paths) - self._out_of_context() - self._differences()
        return self._shifted(total / len(paths))

    def greedy(self) -> float:
        """This direction's half of 23: (Σcos - out-of-context) / 2m - other penalties."""
        if not self.links:
            return 0.0
        half = (self._cosines() - self._out_of_context()) / (2 * len(self.links))
        return self._shifted(half - self._differences())

    def _word_pairs(self) -> list[tuple[str, str]]:
        return [(self.source[link.source], self.target[link.target]) for link in self.links]

    def _cosines(self) -> float:
        return sum(link.cosine for link in self.links)

    def _out_of_context(self) -> float:
        unaligned = len(self.source) - len({link.source for link in self.links})
        return OUT_OF_CONTEXT_PENALTY * unaligned

    def _differences(self) -> float:
        return sum(pair_penalty(a, b) for a, b in self._word_pairs())

    def _shifted(self, score: float) -> float:
        # Scaling a negative score would reward the shift.
        return score * shift_factor(self.links) if score > 0 else score


def shift_factor(links: Sequence[Link]) -> float:
    """Spearman's correlation of the aligned positions if it is above 0.25, otherwise 1."""
    first, second = _ranks([link.source for link in links]), _ranks([link.target for link in links])
    if len(set(first)) < 2 or len(set(second)) < 2:
        return 1.0
    correlation = float(np.corrcoef(first, second)[0, 1])
    return correlation if correlation > SHIFT_THRESHOLD else 1.0


def _ranks(positions: list[int]) -> list[float]:
    ordered = sorted(positions)
    return [ordered.index(place) + (ordered.count(place) - 1) / 2 for place in positions]


@lru_cache(1 << 16)
def pair_penalty(a: str, b: str) -> float:
    """For aligned words that can't stand for each other: antonyms, or disjoint similar concepts."""
    if a == b:
        return 0.0
    if _lists_antonym(a, b) or _lists_antonym(b, a):
        return ANTONYM_PENALTY
    first, second = _first_noun(a), _first_noun(b)
    if first is None or second is None or first == second:
        return 0.0
    shared = lowest_common_hypernyms(first, second)
    disjoint = any(not _disjoint_classes().isdisjoint(hypernym.ancestors) for hypernym in shared)
    return DISJOINT_PENALTY if disjoint else 0.0


def _lists_antonym(word: str, other: str) -> bool:
    return any(
        antonym.name.lower() in wordnet.base_forms(other, antonym.synset.pos)
        for sense in wordnet.senses(word)
        for antonym in sense.antonyms
    )


def _first_noun(word: str) -> Synset | None:
    return next(iter(wordnet.synsets(word, wordnet.NOUN)), None)


@cache
def _disjoint_classes() -> frozenset[Synset]:
    return frozenset(map(wordnet.synset, _DISJOINT_CLASSES))
