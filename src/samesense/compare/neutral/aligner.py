"""Matching the terms of two sentences by form, then by meaning, then by place."""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray

from samesense.compare.aligner import term_similarity
from samesense.compare.alignment import RELATED, Alignment
from samesense.compare.policy import Aliases
from samesense.compare.term_relations import VALUE_RELATIONS
from samesense.lexicon.relations import Relation, relation_between
from samesense.models.protocols import Gloss, Reading
from samesense.text.neutral import NeutralSentence
from samesense.text.terms import CONTENT, MARK, Term
from samesense.text.values import Agreement
from samesense.text.values.localised import agreement

# From this cosine a word's nearest English word is taken for its gloss.
_SURE_GLOSS = 0.8
# Two small words with different glosses are at most this alike.
_UNLIKE = 0.7
# Similarities in context run lower than those of words alone. This one counts as perfect.
_BEST_IN_CONTEXT = 0.8
# From these similarities, two words say the same, or are counterparts at all.
_SYNONYMOUS, _LINKED = 0.8, 0.55
# What each side's shared neighbour adds to a pair's merit.
_SUPPORT_WEIGHT = 0.15
# No real sentence has so many pairs of terms, which one such as "((((…" would make slow.
_MOST_PLACED = 10_000


class NeutralAlignment(Alignment):
    a: NeutralSentence
    b: NeutralSentence

    def __init__(
        self,
        a: NeutralSentence,
        b: NeutralSentence,
        reading: Reading,
        glosses: Mapping[Term, Gloss],
    ) -> None:
        for sentence in (a, b):
            take_glosses(sentence, {t: glosses[t] for t in sentence.terms if t in glosses})
        in_context = term_similarity(a, b, (reading.a_tokens, reading.b_tokens), reading.similarity)
        #: For each two terms, how alike they are where they stand, and alone if that can be told.
        self.in_context = np.minimum(in_context / _BEST_IN_CONTEXT, 1)
        self.alone = self.in_context.copy()
        if a.nearest and b.nearest:
            rows, columns = ([term.index for term in each.nearest] for each in (a, b))
            left, right = (np.array([glosses[t].vector for t in each.nearest]) for each in (a, b))
            self.alone[np.ix_(rows, columns)] = (left @ right.T).clip(0, 1)
        small_a, small_b = ([t for t in words_of(each) if not t.is_content] for each in (a, b))
        for x, y in product(small_a, small_b):
            self.alone[x.index, y.index] = (
                1 if x.key == y.key else _UNLIKE * self.alone[x.index, y.index]
            )
        self.combined: NDArray[np.float32] = (self.in_context + self.alone) / 2
        super().__init__(a, b, self.combined.tolist())


def take_glosses(sentence: NeutralSentence, glosses: Mapping[Term, Gloss]) -> None:
    sentence.classify({term: each.small_word for term, each in glosses.items() if each.small_word})
    sentence.names = {term for term, each in glosses.items() if each.is_name}
    sentence.nearest = {term: each.nearest for term, each in glosses.items() if each.nearest}
    sentence.nearness = {term: glosses[term].nearness for term in sentence.nearest}
    sure = (term for term in sentence.nearest if glosses[term].nearness >= _SURE_GLOSS)
    sentence.glosses = {term: sentence.nearest[term] for term in sure}


def words_of(sentence: NeutralSentence) -> list[Term]:
    """The terms that have a gloss."""
    return [term for term in sentence.terms if term.kind != MARK]


def align(
    a: NeutralSentence,
    b: NeutralSentence,
    reading: Reading,
    glosses: Mapping[Term, Gloss],
    aliases: Aliases,
) -> NeutralAlignment:
    alignment = NeutralAlignment(a, b, reading, glosses)
    for group in aliases:
        for in_a, in_b in zip(a.alias_runs(group), b.alias_runs(group), strict=False):
            is_free = not any(map(alignment.match_of, [*in_a, *in_b]))
            if is_free and [t.word for t in in_a] != [t.word for t in in_b]:
                alignment.join(in_a, in_b, Relation("alias"))
    for relation_of in (_by_form, _by_value, _by_meaning, _by_place):
        _match(alignment, relation_of)
    return alignment


def is_copied(alignment: Alignment, term: Term) -> bool:
    """Whether its form alone accounts for it."""
    match = alignment.match_of(term)
    return match is not None and match.relation.name in ("identical", "same value", "alias")


_Rule = Callable[[NeutralAlignment, Term, Term], Relation | None]


def _match(alignment: NeutralAlignment, relation_of: _Rule) -> None:
    """The pair with the most merit first. Neighbours that are matched already add to it."""
    free = alignment.unmatched(alignment.a), alignment.unmatched(alignment.b)
    pairs = (
        product(*free) if len(free[0]) * len(free[1]) <= _MOST_PLACED else zip(*free, strict=False)
    )
    found = [(x, y, relation) for x, y in pairs if (relation := relation_of(alignment, x, y))]
    for x, y, relation in sorted(found, key=lambda each: -_merit(alignment, *each[:2])):
        if not (alignment.match_of(x) or alignment.match_of(y)):
            alignment.join([x], [y], relation)


def _merit(alignment: NeutralAlignment, x: Term, y: Term) -> float:
    in_context = float(alignment.in_context[x.index, y.index])
    similarity = in_context if x.kind == MARK else alignment.similarity[x.index][y.index]
    return similarity + _SUPPORT_WEIGHT * alignment.support(x, y)


def _by_form(alignment: NeutralAlignment, x: Term, y: Term) -> Relation | None:
    if x.value and y.value:
        if agreement(x.value, y.value) != Agreement.EQUAL:
            # A word may be a number in one language only, but 1.000 may be two numbers.
            return Relation("identical") if x.word == y.word and x.value.soft else None
        return Relation("identical" if x.word == y.word else "same value")
    return Relation("identical") if x.word == y.word else None


def _by_value(alignment: NeutralAlignment, x: Term, y: Term) -> Relation | None:
    found = agreement(x.value, y.value) if x.value and y.value else Agreement.INCOMPARABLE
    return VALUE_RELATIONS[found] if found > Agreement.DIFFERENT else None


def _by_meaning(alignment: NeutralAlignment, x: Term, y: Term) -> Relation | None:
    if MARK in (x.kind, y.kind):
        return None
    if x.value and y.value:
        differs = agreement(x.value, y.value) == Agreement.DIFFERENT
        is_sure = not (x.value.soft or y.value.soft) or _merit(alignment, x, y) >= _LINKED
        return VALUE_RELATIONS[Agreement.DIFFERENT] if differs and is_sure else None
    similarity = alignment.similarity[x.index][y.index]
    if similarity < _LINKED:
        return None
    synonymous = Relation("synonym", similarity) if similarity >= _SYNONYMOUS else None
    return _by_glosses(alignment, x, y) or synonymous or RELATED


def _by_place(alignment: NeutralAlignment, x: Term, y: Term) -> Relation | None:
    if MARK in (x.kind, y.kind) or x.is_content != y.is_content:
        return None
    if _merit(alignment, x, y) < _LINKED and alignment.support(x, y) < 2:
        return None
    return _by_glosses(alignment, x, y) or RELATED


def _by_glosses(alignment: NeutralAlignment, x: Term, y: Term) -> Relation | None:
    """What the English lexicon says of the two words' glosses."""
    first, second = alignment.a.glosses.get(x), alignment.b.glosses.get(y)
    if not (first and second and x.kind == y.kind == CONTENT):
        return None
    if first == second:
        return Relation("synonym", float(alignment.alone[x.index, y.index]))
    relation = relation_between(first.lower(), second.lower())
    if relation is None or relation.name not in ("opposite", "contrast"):
        return None
    # Two words that are nearer to each other than one is to its gloss may be translations.
    nearness = min(alignment.a.nearness[x], alignment.b.nearness[y])
    return relation if alignment.alone[x.index, y.index] < nearness else None
