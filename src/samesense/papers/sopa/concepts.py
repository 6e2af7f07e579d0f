"""A word's concepts in WordNet's noun hierarchy, and measure 2, which compares their depths."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import Synset
from samesense.papers.common.syntax import Token

# Of the depths of the shared ancestor and of the two concepts.
DepthFormula = Callable[[int, int, int], float]

_PARTS_OF_SPEECH = {
    "NN": wordnet.NOUN,
    "VB": wordnet.VERB,
    "JJ": wordnet.ADJECTIVE,
    "RB": wordnet.ADVERB,
}
_CACHED_WORDS = 1 << 15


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
