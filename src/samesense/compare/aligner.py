"""Turning a model's token similarities into one-to-one matches between terms.

The surest matches are made first, and each then lends support to its neighbours.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.compare.alignment import ONE_SLOT, RELATED, Alignment
from samesense.compare.cancellation import cancelled_terms
from samesense.compare.phrases import match_aliases, match_phrases
from samesense.compare.policy import Aliases
from samesense.compare.term_relations import (
    content_relation,
    grammar_relation,
    mixed_relation,
    value_relation,
)
from samesense.lexicon.relations import SLIP, Relation
from samesense.lexicon.spelling import is_slip
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, Term

Tokens = Sequence[tuple[int, int]]
# Gives a pair's merit and relation, or None if they can't be matched.
_Judge = Callable[[Alignment, Term, Term], tuple[float, Relation] | None]

# Stands for the similarities that an aligner with ready-made links doesn't give.
_UNSTATED_SIMILARITY = 0.35
_SUPPORT_WEIGHT = 0.2
_RELATED_MERIT = 0.62
_LAST_WORDS_MERIT = 0.35
_LEXICAL_MERIT = 0.7
_GRAMMAR_MERIT = 0.78
# What adds to a pair's merit, or takes from it.
_SOLE_COPY, _MEANINGFUL_COPY = 0.1, 1 / 3
_CONTENT_NEIGHBOUR, _GRAMMAR_NEIGHBOUR = 0.16, 0.08
_BY_FORM, _BY_MEANING = 0.8, 0.45
_LIKE_KINDS, _GRAMMAR_RELATION, _UNLIKE = 0.3, 0.2, 0.1
# Far-fetched pairs aren't worth a look in WordNet.
_LOOKUP_MERIT = 0.33
# No real sentence comes near these, which bound the cost of one such as "((((…".
_CELLS_AT_ONCE = 1 << 20
_COPIES_TRIED = 24


def align(
    a: Sentence,
    b: Sentence,
    tokens: tuple[Tokens, Tokens],
    similarity: NDArray[np.float32],
    *,
    linked: bool = False,
    aliases: Aliases = (),
) -> Alignment:
    """`linked` says that an aligner has chosen links already: the non-zero cells."""
    by_terms = term_similarity(a, b, tokens, similarity)
    stated = np.where(by_terms > 0, by_terms, _UNSTATED_SIMILARITY) if linked else by_terms
    alignment = Alignment(a, b, stated.tolist())
    match_aliases(alignment, aliases)
    if linked:
        _match(alignment, lambda al, x, y: _given(al, x, y, by_terms[x.index, y.index]))
    _match_copies(alignment, content=True)
    _match(alignment, _equal_values, lambda term: term.value is not None)
    _match(alignment, _by_slip, lambda term: term.is_content)
    match_phrases(alignment)
    _match(alignment, _by_lexicon, lambda term: term.kind == CONTENT)
    _match_copies(alignment, content=False)
    _match(alignment, _by_place, lambda term: term.kind != MARK)
    _match_copies(alignment, content=False)
    _match_last_words(alignment)
    alignment.cancelled = cancelled_terms(alignment)
    return alignment


def term_similarity(
    a: Sentence, b: Sentence, tokens: tuple[Tokens, Tokens], similarity: NDArray[np.float32]
) -> NDArray[np.float32]:
    """For two terms, the mean of each of their tokens' best similarity with the other's."""
    if not (similarity.size and a.terms and b.terms):
        return np.zeros((len(a.terms), len(b.terms)), dtype=np.float32)
    in_a, in_b = _membership(a, tokens[0]), _membership(b, tokens[1])
    share_a, share_b = (m / np.maximum(m.sum(1, keepdims=True), 1) for m in (in_a, in_b))
    forward = share_a @ _best_by_term(similarity, in_b)
    backward = _best_by_term(similarity.T, in_a).T @ share_b.T
    mean: NDArray[np.float32] = ((forward + backward) / 2).clip(0, 1).astype(np.float32)
    return mean


def _best_by_term(similarity: NDArray[np.float32], members: NDArray[np.bool_]) -> NDArray[Any]:
    """Each row's best among the columns of each term."""
    if similarity.size * len(members) <= _CELLS_AT_ONCE:
        return np.asarray((similarity[:, None] * members).max(2, initial=0))
    return np.stack([similarity[:, columns].max(1, initial=0) for columns in members], 1)


def _membership(sentence: Sentence, tokens: Tokens) -> NDArray[np.bool_]:
    terms, pieces = np.array([(t.start, t.end) for t in sentence.terms]), np.array(tokens)
    inside: NDArray[np.bool_] = (pieces[:, 0] < terms[:, 1:]) & (pieces[:, 1] > terms[:, :1])
    return inside


def _match(
    alignment: Alignment, judge: _Judge, eligible: Callable[[Term], bool] = lambda term: True
) -> None:
    free_a = list(filter(eligible, alignment.unmatched(alignment.a)))
    free_b = list(filter(eligible, alignment.unmatched(alignment.b))) if free_a else []
    judged = [(*found, x, y) for x in free_a for y in free_b if (found := judge(alignment, x, y))]
    _take_best(alignment, judged)


def _take_best(alignment: Alignment, candidates: list[tuple[float, Relation, Term, Term]]) -> None:
    for _, relation, x, y in sorted(candidates, key=lambda candidate: -candidate[0]):
        if not (alignment.match_of(x) or alignment.match_of(y)):
            alignment.join([x], [y], relation)


def _match_copies(alignment: Alignment, *, content: bool) -> None:
    """Match repeats of one word by their context. Grammar words need some context to match."""
    copies: dict[str, list[Term]] = {}
    for y in alignment.unmatched(alignment.b):
        copies.setdefault(y.key, []).append(y)
    free = [x for x in alignment.unmatched(alignment.a) if x.is_content == content]
    free_keys = [x.key for x in free]
    candidates = []
    for x in free:
        for y in _around(x, copies.get(x.key, [])):
            if y.kind != x.kind or (x.value and y.value and x.value.canonical != y.value.canonical):
                continue
            merit = alignment.similarity[x.index][y.index] + _shared_context(alignment, x, y)
            if not content:
                alone = len(copies[x.key]) == 1 == free_keys.count(x.key)
                meaningful = x.kind not in (MARK, "determiner", "preposition", "auxiliary")
                support = alignment.support(x, y)
                merit += _SUPPORT_WEIGHT * support + alone * (
                    _SOLE_COPY + meaningful * _MEANINGFUL_COPY
                )
                if not (support or meaningful):
                    continue
            if content or merit >= _GRAMMAR_MERIT:
                candidates.append((merit, grammar_relation(x, y) or RELATED, x, y))
    _take_best(alignment, candidates)


def _around(x: Term, copies: list[Term]) -> list[Term]:
    """All of the copies, or of very many, those that stand where `x` does."""
    if len(copies) <= _COPIES_TRIED:
        return copies
    middle = bisect_left(copies, x.index, key=lambda term: term.index)
    start = min(max(middle - _COPIES_TRIED // 2, 0), len(copies) - _COPIES_TRIED)
    return copies[start : start + _COPIES_TRIED]


def _match_last_words(alignment: Alignment) -> None:
    """If one full word is left on each side of two like sentences, each replaces the other."""
    left_a, left_b = (
        [t for t in alignment.unmatched(own) if t.is_content and own.weight(t) == 1]
        for own, _ in alignment.sides
    )
    if len(left_a) == len(left_b) == 1 and any(m.a[0].is_content for m in alignment.matches):
        x, y = left_a[0], left_b[0]
        if x.kind == y.kind == CONTENT and _merit(alignment, x, y) >= _LAST_WORDS_MERIT:
            alignment.join(
                left_a, left_b, content_relation(alignment.a, x, alignment.b, y) or RELATED
            )


def _shared_context(alignment: Alignment, x: Term, y: Term) -> float:
    """A bonus for each neighbour, up to three deep, that is the same word on both sides."""
    a, b, bonus = alignment.a.terms, alignment.b.terms, 0.0
    for step in (-1, 1):
        for depth in (1, 2, 3):
            i, j = x.index + step * depth, y.index + step * depth
            if not (0 <= i < len(a) and 0 <= j < len(b) and a[i].key == b[j].key):
                break
            bonus += (_CONTENT_NEIGHBOUR if a[i].is_content else _GRAMMAR_NEIGHBOUR) / depth
    return bonus


def _merit(alignment: Alignment, x: Term, y: Term) -> float:
    return alignment.similarity[x.index][y.index] + _SUPPORT_WEIGHT * alignment.support(x, y)


def _given(alignment: Alignment, x: Term, y: Term, weight: float) -> tuple[float, Relation] | None:
    """A ready-made link. Values and the words of a phrase are left for their own rules."""
    if weight <= 0 or not x.kind == y.kind == CONTENT:
        return None
    return float(weight) + (x.word == y.word), content_relation(
        alignment.a, x, alignment.b, y
    ) or RELATED


def _equal_values(alignment: Alignment, x: Term, y: Term) -> tuple[float, Relation] | None:
    relation = value_relation(x, y)
    if relation is None or relation.name == "different value":
        return None
    return relation.trust + _merit(alignment, x, y) / 2, relation


def _by_slip(alignment: Alignment, x: Term, y: Term) -> tuple[float, Relation] | None:
    """A model may see no likeness between a word and its misspelling."""
    if not is_slip(x.word, y.word) and not is_slip(y.word, x.word):
        return None
    both_words = x.kind == y.kind == CONTENT
    found = content_relation(alignment.a, x, alignment.b, y) if both_words else mixed_relation(x, y)
    return (_merit(alignment, x, y), SLIP) if found == SLIP else None


def _by_lexicon(alignment: Alignment, x: Term, y: Term) -> tuple[float, Relation] | None:
    merit = _merit(alignment, x, y)
    if merit < _LOOKUP_MERIT and x.word[:3] != y.word[:3]:
        return None
    if not (relation := content_relation(alignment.a, x, alignment.b, y)):
        return None
    weight = _BY_FORM if relation.name in ("inflection", "spelling", "derivation") else _BY_MEANING
    merit += weight * relation.trust
    return (merit, relation) if merit >= _LEXICAL_MERIT else None


def _by_place(alignment: Alignment, x: Term, y: Term) -> tuple[float, Relation] | None:
    """Match what is left by likeness and slot: these are the substitutions."""
    if x.value and y.value and (relation := value_relation(x, y)):
        alike = x.value.kind == y.value.kind and not (x.value.soft or y.value.soft)
        merit = _merit(alignment, x, y) + _LIKE_KINDS * alike
        # Two unequal values are paired however far apart they stand.
        return (merit, relation) if alike or merit >= _RELATED_MERIT else None
    similarity = alignment.similarity[x.index][y.index]
    if x.is_content and y.is_content:
        support = alignment.support(x, y)
        merit = similarity + _SUPPORT_WEIGHT * support - _UNLIKE * (x.kind != y.kind)
        mixed = x.kind != y.kind and merit >= _LOOKUP_MERIT
        relation = mixed_relation(x, y) if mixed else None
        if merit >= _RELATED_MERIT or support == 2 or relation:
            return merit + _LIKE_KINDS * bool(relation), relation or RELATED
        return None
    if similarity + 2 * _SUPPORT_WEIGHT + _GRAMMAR_RELATION < _GRAMMAR_MERIT:
        return None  # No slot could make up for it.
    merit = _merit(alignment, x, y)
    if merit + _GRAMMAR_RELATION < _GRAMMAR_MERIT:
        return None
    if relation := grammar_relation(x, y):
        if _is_particle(alignment, alignment.a, x, y) or _is_particle(alignment, alignment.b, y, x):
            return None
        return merit + _GRAMMAR_RELATION, relation
    in_one_slot = x.kind == y.kind and alignment.support(x, y) >= ONE_SLOT
    return (merit - _UNLIKE, RELATED) if in_one_slot and merit - _UNLIKE >= _GRAMMAR_MERIT else None


def _is_particle(alignment: Alignment, sentence: Sentence, term: Term, word: Term) -> bool:
    """The "up" of "give up" is no counterpart for a full word, as that of "prices are up" is."""
    before = sentence.at(term.index - 1)
    verb = before is not None and before.kind == CONTENT and not alignment.agrees(before)
    return verb and word.kind == CONTENT and not term.is_content
