"""WordNet's awards and penalties for pairs of words: section 2.1.1, equations 1 to 4."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from samesense.lexicon import wordnet
from samesense.lexicon.lazy import lazy
from samesense.lexicon.wordnet import Synset
from samesense.papers.common.syntax import Token
from samesense.papers.samsung.word_space import Floats

# Which unpaired words equation 2 penalises: physical objects, nouns, or all four word classes.
OutOfContext = Literal["physical", "nouns", "all"]

# The values that the paper gives for equations 1 to 3.
ALPHA, BETA = 0.25, 5.0
UNRELATED = -1
OUT_OF_CONTEXT_PENALTY, DISJOINT_PENALTY = -1.0, -2.0

# A sense is frequent if WordNet's concordance tags it this often.
_FREQUENT_SENSE = 5
_WORDNET_CLASSES = {
    "NOUN": wordnet.NOUN,
    "PROPN": wordnet.NOUN,
    "VERB": wordnet.VERB,
    "ADJ": wordnet.ADJECTIVE,
    "ADV": wordnet.ADVERB,
}


class Word:
    """What the rules ask of one word in one part of speech. Get one from `look_up`."""

    def __init__(self, text: str, lemma: str, pos: str | None) -> None:
        self.pos = pos
        self.forms = frozenset([text, lemma])
        # The tagger errs on headlines and fragments, so a word unknown in its class may use any.
        senses = pos and (
            wordnet.senses(lemma, pos) or wordnet.senses(text, pos) or wordnet.senses(text)
        )
        self._lemmas = senses or ()
        self.first = self._lemmas[0].synset if self._lemmas else None
        self.synsets = frozenset(lemma.synset for lemma in self._lemmas)
        self.frequent = {s.synset for s in self._lemmas if s.count >= _FREQUENT_SENSE}
        parents = {parent for synset in self.synsets for parent in synset.parents}
        self.hypernyms = parents.union(*(parent.parents for parent in parents))
        self.similar = {other for synset in self.synsets for other in synset.similar_tos}
        self.derived = {other.synset for s in self._lemmas for other in s.derivations}
        self.gloss = frozenset[str]().union(*(synset.gloss_words for synset in self.synsets))
        self.antonyms = {other.name.lower() for s in self._lemmas for other in s.antonyms}

    @lazy
    def is_physical_object(self) -> bool:
        physical_object: Synset = wordnet.synset("physical_object.n.01")
        return self.first is not None and physical_object in self.first.ancestors


@lru_cache(1 << 14)
def look_up(text: str, lemma: str, pos: str | None) -> Word:
    return Word(text, lemma, pos)


def word_of(token: Token) -> Word:
    return look_up(token.text.lower(), token.lemma, _WORDNET_CLASSES.get(token.pos))


def semantic_distance(x: Word, y: Word) -> int:
    """D(x, y): the smallest distance whose rule holds, or UNRELATED."""
    if x.forms & y.forms or (x.first is not None and x.first == y.first):
        return 0
    shared = x.synsets & y.synsets
    if shared & (x.frequent | y.frequent):
        return 1
    if x.synsets & y.hypernyms or y.synsets & x.hypernyms:
        return 2
    if shared or x.synsets & y.similar:
        return 3
    if x.synsets & y.derived or y.synsets & x.derived:
        return 4
    if x.forms & y.gloss or y.forms & x.gloss:
        return 5
    return UNRELATED


def award(distance: int) -> float:
    """Equation 1: A = β·e^(−αD) if D ≥ 0, else 0."""
    return BETA * math.exp(-ALPHA * distance) if distance >= 0 else 0.0


def are_antonyms(x: Word, y: Word) -> bool:
    return bool(x.forms & y.antonyms or y.forms & x.antonyms)


def are_disjoint(x: Word, y: Word) -> bool:
    """Antonyms, or words whose first senses differ and share a direct hypernym."""
    if x.first is None or y.first is None or x.first == y.first:
        return False
    return are_antonyms(x, y) or not set(x.first.parents).isdisjoint(y.first.parents)


def may_be_out_of_context(word: Word, strategy: OutOfContext) -> bool:
    if strategy == "all":
        return word.pos is not None
    return word.pos == wordnet.NOUN and (strategy == "nouns" or word.is_physical_object)


@dataclass(frozen=True)
class WordScores:
    """Matrices have a row for each word of a, and a column for each word of b."""

    a: Sequence[Word]
    b: Sequence[Word]

    @lazy
    def awards(self) -> Floats:
        rows = [[award(semantic_distance(x, y)) for y in self.b] for x in self.a]
        return np.array(rows, dtype=np.float32)

    @lazy
    def disjoint(self) -> Floats:
        """DSC(x, y)."""
        rows = [[DISJOINT_PENALTY * are_disjoint(x, y) for y in self.b] for x in self.a]
        return np.array(rows, dtype=np.float32)

    def out_of_context(self, strategy: OutOfContext) -> tuple[Floats, Floats]:
        """Equation 2, for each side: OOC(x) = −1 if Σᵢ A(x, SS(i)) = 0, else 0."""

        def penalties(words: Sequence[Word], awards: Floats) -> Floats:
            liable = np.array([may_be_out_of_context(word, strategy) for word in words])
            return np.asarray(OUT_OF_CONTEXT_PENALTY * (liable & ~awards.any(axis=1)), np.float32)

        return penalties(self.a, self.awards), penalties(self.b, self.awards.T)

    def similarity(self, strategy: OutOfContext) -> Floats:
        """Equation 4: the award if there is one, else equation 3's OOC(x) + OOC(y) + DSC(x, y)."""
        of_a, of_b = self.out_of_context(strategy)
        return np.where(self.awards > 0, self.awards, of_a[:, None] + of_b + self.disjoint)
