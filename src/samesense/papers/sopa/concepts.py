"""Measures 2, 3 and 7, which compare words by their concepts in WordNet's noun hierarchy."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import Synset
from samesense.papers.common.syntax import Arc, Parse, Token
from samesense.papers.sopa.surface import idf, rarity

# Of the depths of the shared ancestor and of the two concepts.
DepthFormula = Callable[[int, int, int], float]

_PARTS_OF_SPEECH = {
    "NN": wordnet.NOUN,
    "VB": wordnet.VERB,
    "JJ": wordnet.ADJECTIVE,
    "RB": wordnet.ADVERB,
}
_CACHED_WORDS = 1 << 15
# The authors' program ignores pairs of arcs that score no more than this.
_LEAST_ARC_SCORE = 0.1


def wu_palmer(shared: int, first: int, second: int) -> float:
    return 2 * shared / (first + second)


def proxigenea(shared: int, first: int, second: int) -> float:
    """ProxiGenea 1."""
    return shared**2 / (first * second)


FORMULAS: dict[str, DepthFormula] = {"wu-palmer": wu_palmer, "proxigenea": proxigenea}


class Word(NamedTuple):
    lemma: str
    # None for a word that can have no concepts.
    pos: str | None

    @classmethod
    def of(cls, token: Token) -> "Word":
        pos = _PARTS_OF_SPEECH.get(token.tag[:2])
        return cls(token.lemma, None if token.lemma in ("be", "have") else pos)


def concepts(word: Word) -> list[Synset]:
    """A noun's senses, or the nouns derivationally related to any other word."""
    if word.pos is None:
        return []
    if word.pos == wordnet.NOUN:
        return list(wordnet.synsets(word.lemma, word.pos))
    senses = wordnet.senses(word.lemma, word.pos)
    # WordNet links an adverb to its adjective only.
    senses += tuple(p for sense in senses if word.pos == wordnet.ADVERB for p in sense.pertainyms)
    related = (lemma.synset for sense in senses for lemma in sense.derivations)
    return [synset for synset in related if synset.pos == wordnet.NOUN]


@cache
def _lineage(concept: Synset) -> tuple[Synset, ...]:
    """From the root down, along first hypernyms."""
    return (*(_lineage(concept.parents[0]) if concept.parents else ()), concept)


@lru_cache(_CACHED_WORDS)
def _depths(word: Word) -> dict[int, tuple[int, int]]:
    """For each ancestor, its own depth and that of the word's shallowest concept below it.

    No deeper concept can score better through that ancestor, so sense pairs needn't be listed.
    """
    lineages = sorted(map(_lineage, concepts(word)), key=len, reverse=True)
    return {
        ancestor.index: (depth, len(lineage))
        for lineage in lineages
        for depth, ancestor in enumerate(lineage, 1)
    }


@lru_cache(4 * _CACHED_WORDS)
def depth_similarity(a: Word, b: Word, formula: DepthFormula) -> float:
    """The best value over the two words' concepts; 0 if either has none."""
    first, second = _depths(a), _depths(b)
    shared = first.keys() & second.keys()
    return max((formula(*first[key], second[key][1]) for key in shared), default=0.0)


def conceptual_similarity(a: Sequence[Token], b: Sequence[Token], formula: DepthFormula) -> float:
    """2: the mean, over a's words that have concepts, of their best match in b."""
    first, second = ([w for w in dict.fromkeys(map(Word.of, s)) if _depths(w)] for s in (a, b))
    if not (first and second):
        return 0.0
    return sum(max(depth_similarity(x, y, formula) for y in second) for x in first) / len(first)


def dependency_similarity(a: Parse, b: Parse) -> float:
    """3: the mean score of each arc's best partner, in the better direction."""
    arcs_a, arcs_b = _arcs(a), _arcs(b)
    words = _weighted_word_similarity(a.tokens, b.tokens)
    labels = _spelling([arc.label for arc in arcs_a], [arc.label for arc in arcs_b])
    heads = words[np.ix_([arc.head for arc in arcs_a], [arc.head for arc in arcs_b])]
    dependents = words[np.ix_([arc.dependent for arc in arcs_a], [arc.dependent for arc in arcs_b])]
    scores = labels * (heads + dependents) / 2
    scores[scores <= _LEAST_ARC_SCORE] = 0
    return float(max(scores.max(axis=1).mean(), scores.max(axis=0).mean()))


def _arcs(parse: Parse) -> list[Arc]:
    # Stanford's lists include the root, which gives even a lone word something to compare.
    return [*parse.arcs, *(Arc("root", root, root) for root in parse.roots)]


def _weighted_word_similarity(a: Sequence[Token], b: Sequence[Token]) -> NDArray[np.float64]:
    """u × s: ProxiGenea 1, or spelling where that is 0, weighted by the rarer word."""
    similarity = _spelling([token.text for token in a], [token.text for token in b])
    words_a, words_b = (
        [(token.index, word) for token in tokens if (word := Word.of(token)).pos]
        for tokens in (a, b)
    )
    for i, first in words_a:
        for j, second in words_b:
            if conceptual := depth_similarity(first, second, proxigenea):
                similarity[i, j] = conceptual
    weights = np.maximum.outer([rarity(t.text) for t in a], [rarity(t.text) for t in b])
    return np.asarray(weights * similarity)


def _spelling(a: list[str], b: list[str]) -> NDArray[np.float64]:
    return np.asarray(cdist(a, b, scorer=Levenshtein.normalized_similarity, dtype=np.float64))


class InformationContent:
    """IC = -ln(a concept's corpus count / the root's), its hyponyms included."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        counts = np.maximum(arrays["counts"], 1)
        root = float(counts.max())
        self._of_offset = dict(
            zip(arrays["offsets"].tolist(), np.log(root / counts).tolist(), strict=True)
        )
        self._of_unseen = math.log(root)
        self._distances = lru_cache(_CACHED_WORDS)(self._distances_to_ancestors)

    def of(self, concept: Synset) -> float:
        return float(self._of_offset.get(concept.offset, self._of_unseen))

    def jiang_conrath(self, a: Sequence[Token], b: Sequence[Token]) -> float:
        """7: each token's best 1 / (1 + IC1 + IC2 - 2 IC(ancestor)), averaged by idf, both ways."""
        return (self._one_way(a, b) + self._one_way(b, a)) / 2

    def _one_way(self, source: Sequence[Token], target: Sequence[Token]) -> float:
        nearest: dict[int, float] = {}
        for token in target:
            _keep_smaller(nearest, self._distances(Word.of(token)))
        matched = total = 0.0
        for text, word in dict.fromkeys((token.text, Word.of(token)) for token in source):
            own = self._distances(word)
            distance = min((own[key] + nearest[key] for key in own if key in nearest), default=None)
            matched += 0.0 if distance is None else idf(text) / (1 + distance)
            total += idf(text)
        return matched / total

    def _distances_to_ancestors(self, word: Word) -> dict[int, float]:
        """For each ancestor, the least IC(concept) - IC(ancestor) among the word's concepts."""
        distances: dict[int, float] = {}
        for concept in concepts(word):
            own = self.of(concept)
            _keep_smaller(distances, {s.index: max(own - self.of(s), 0) for s in concept.ancestors})
        return distances


def _keep_smaller(kept: dict[int, float], others: Mapping[int, float]) -> None:
    for key, value in others.items():
        if value < kept.get(key, math.inf):
            kept[key] = value
