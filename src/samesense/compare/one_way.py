"""What the words of a source say of a claim, and the fitted heads that weigh this with a judge.

A judge knows paraphrase, but takes a claim on trust when all its words are somewhere in the
source. These signals say which words are there, and whether they are there together.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.compare.phrases import respellings
from samesense.lexicon.confidence import EVEN, LIKELY, VERY_LIKELY
from samesense.lexicon.relations import sure_relation
from samesense.lexicon.spelling import is_slip
from samesense.models.logistic import chance_of
from samesense.models.protocols import Inference
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, Term
from samesense.text.values import Agreement

#: `recipes/oneway` fits them: for each kind of model that has its own judge, and for the rest.
HEADS_FILE = Path(__file__).with_name("one_way.json")
OTHER_KINDS = "other"

Floats = NDArray[np.float64]
Embed = Callable[[Iterable[str]], NDArray[np.float32]]
#: A weight for each signal, and a "bias".
Head = Mapping[str, float]

# Words count as unlike up to the first cosine, and from the second as alike as two words can be.
_UNLIKE, _ALIKE = 0.3, 0.75
# What is left of two words' tie after each word between them, and after a comma or an "and".
_PAST_WORD, _PAST_BREAK = 0.85, 0.4
#: The kinds of term at which a clause may end.
BREAKS = (MARK, "coordinator", "connective")
PERSONS = frozenset("he she they it his her their its who which".split())
_YEAR = re.compile(r"\b\d{4}$")
_KEPT_TERMS = 256
_SUREST = 1e-4


class Misplaced(NamedTuple):
    """A claim's name or value, and another that the source has in its place."""

    #: Up to 1: how much more of the claim's other words stand around the rival.
    margin: float
    term: Term
    rival: Term
    sentence: Sentence


def is_particular(sentence: Sentence, term: Term) -> bool:
    """Whether it is a name or a value, which no paraphrase replaces."""
    if term.value:
        return not term.value.soft
    return term.text[0].isupper() and sentence.name_evidence(term) >= LIKELY


def found_shares(claim: Sentence, sentences: Sequence[Sentence], embed: Embed) -> Floats:
    """How much of each of `claim.weighted`, from 0 to 1, each sentence has: a row a sentence."""
    words = {t.word for each in (claim, *sentences) for t in each.terms if t.kind == CONTENT}
    rows = {word: row for row, word in enumerate(words)}
    vectors = embed(list(rows))
    shares = np.zeros((len(sentences), len(claim.weighted)))
    for row, sentence in enumerate(sentences):
        others = [term for term in sentence.terms if term.kind == CONTENT]
        table = vectors[[rows[term.word] for term in others]]
        bases = {base for term in others for base in term.lexeme.bases}
        rest = [term for term in sentence.terms if term.value or term.kind == "negator"]
        for column, (term, _) in enumerate(claim.weighted):
            is_word = term.kind == CONTENT
            if term.key in sentence.keys or (is_word and not bases.isdisjoint(term.lexeme.bases)):
                shares[row, column] = 1
                continue
            share = max([likeness(term, other) for other in rest], default=0.0)
            if not share and term.is_content and any(respellings(term, claim, sentence)):
                share = 1
            if not share and is_word and others:
                cosines = table @ vectors[rows[term.word]]
                nearest = cosines.argmax()
                share = _by_meaning(claim, term, others[nearest], float(cosines[nearest]))
            shares[row, column] = share
    return shares


def likeness(term: Term, other: Term) -> float:
    """By form: 1 if `other` is the same word or value, a half if it is a vaguer value, else 0."""
    if term.key == other.key or term.kind == other.kind == "negator":
        return 1
    if term.value and other.value:
        agreement = term.value.compare(other.value)
        # Alone, 1492 is read as a count.
        years = (set(_YEAR.findall(each.text)) for each in (term, other))
        is_its_year = term.text.isdigit() != other.text.isdigit() and set.intersection(*years)
        if agreement < Agreement.AMBIGUOUS and not is_its_year:
            return 0
        figures = [len(re.findall(r"\d+", each.text)) for each in (term, other)]
        return 1 if agreement == Agreement.EQUAL or figures[0] <= figures[1] else 0.5
    if term.kind == other.kind == CONTENT:
        return float(not term.lexeme.bases.isdisjoint(other.lexeme.bases))
    # A word may be part of a value in one text only: "days", and "5 days".
    return float(term.kind == CONTENT and bool(other.value) and term.word in other.word.split())


def _by_meaning(claim: Sentence, term: Term, other: Term, cosine: float) -> float:
    if is_slip(other.word, term.word) and not other.lexeme.is_known:
        return VERY_LIKELY
    if cosine < _UNLIKE:
        return 0
    if relation := sure_relation(term.word, other.word):
        return VERY_LIKELY * (relation.name not in ("opposite", "contrast"))
    if is_particular(claim, term):
        return 0
    return LIKELY * min(1, (cosine - _UNLIKE) / (_ALIKE - _UNLIKE))


def misplaced(
    claim: Sentence, sentences: Sequence[Sentence], context: Sequence[Term] = ()
) -> Misplaced | None:
    """The name or value whose surroundings in the claim most clearly belong to another.

    `context` is what the claim speaks of without saying so, such as its pronoun's antecedent.
    """
    words = [term for term, _ in claim.weighted if term.is_content]
    context = [term for term in context if term not in words]
    places = {
        term: [(each, t) for each in sentences for t in each.terms if likeness(term, t)]
        for term in [*words, *context]
    }

    @cache
    def ties(sentence: Sentence, at: Term) -> Floats:
        """How closely each of those words stands to a term of the source."""
        near = _ties(sentence, at)
        own = ([near[t.index] for s, t in each if s is sentence] for each in places.values())
        return np.array([max(each, default=0) for each in own])

    def pull(term: Term, sentence: Sentence, at: Term, apart: Sequence[Term]) -> float:
        """How much of what stands around `term` in the claim stands around `at` in the source."""
        near, keys = _ties(claim, term), {each.key for each in apart}
        around = np.array([*(claim.weight(t) * near[t.index] for t in words), *[1] * len(context)])
        around[[word.key in keys for word in places]] = 0
        return float(around @ ties(sentence, at) / max(1, around.sum()))

    found = []
    for term in (term for term in words if is_particular(claim, term)):
        run = _run_around(claim, term)
        own = [place for each in run for place in places.get(each, ())] if places[term] else []
        # A name may be what any pronoun stands for.
        own += [
            (s, t)
            for s in sentences
            for t in s.terms
            if own and not term.value and t.key in PERSONS
        ]
        for sentence, rival in _rivals(term, run, sentences, own):
            apart = [*run, *_run_around(sentence, rival)]
            stay = max((pull(term, *place, apart) for place in own), default=0)
            margin = pull(term, sentence, rival, apart) - stay
            # If the claim has the rival too, the two must be better off in each other's places.
            for twin in [t for t in words if likeness(t, rival)][:1]:
                back = max((pull(twin, *place, apart) for place in own), default=0)
                margin = min(margin, back - pull(twin, sentence, rival, apart))
            in_slot = not _neighbours(claim, term).isdisjoint(_neighbours(sentence, rival))
            found.append(Misplaced(margin if in_slot else margin / 2, term, rival, sentence))
    best = max(found, key=lambda each: each.margin, default=None)
    return best if best and best.margin > 0 else None


def _rivals(
    term: Term,
    run: Sequence[Term],
    sentences: Sequence[Sentence],
    places: Sequence[tuple[Sentence, Term]],
) -> Iterator[tuple[Sentence, Term]]:
    """Other names or values of its sort, but for the rest of its own name, list or range."""
    for sentence in sentences:
        beside = {t for s, place in places if s is sentence for t in _run_around(sentence, place)}
        for other in (t for t in sentence.terms if t not in beside and is_particular(sentence, t)):
            if term.value and other.value:
                is_rival = term.value.compare(other.value) == Agreement.DIFFERENT
                is_rival &= term.value.is_bare_number == other.value.is_bare_number
            else:
                is_rival = not (term.value or other.value)
            if is_rival and not any(likeness(each, other) for each in run):
                yield sentence, other


@lru_cache(_KEPT_TERMS)
def _run_around(sentence: Sentence, term: Term) -> list[Term]:
    """The names, or the values, that are joined to one by nothing but "and", "to" or a comma."""
    run, joints = [term], (",", "and", "or", "of", "(", "-", "to" if term.value else ".")
    for side in (sentence.terms[term.index + 1 :], sentence.leftwards(term)):
        for other in side:
            if is_particular(sentence, other) and bool(other.value) == bool(term.value):
                run.append(other)
            elif other.key not in joints:
                break
    return run


def _neighbours(sentence: Sentence, term: Term) -> set[tuple[int, str]]:
    """The word before its run of names or values, and the word after."""
    indexes = [each.index for each in _run_around(sentence, term)]
    ends = sentence.at(min(indexes) - 1), sentence.at(max(indexes) + 1)
    return {(side, each.key) for side, each in enumerate(ends) if each and each.kind != MARK}


@lru_cache(_KEPT_TERMS)
def _ties(sentence: Sentence, term: Term) -> list[float]:
    """From 0 to 1: how closely each term of a sentence belongs with this one."""
    ties = [1.0] * len(sentence.terms)
    for side in (sentence.terms[term.index + 1 :], sentence.leftwards(term)):
        words = breaks = 0
        for other in side:
            ties[other.index] = _PAST_WORD**words * _PAST_BREAK ** min(breaks, 2)
            words += other.is_content
            breaks += other.key in (",", ";", ".") or other.kind in ("coordinator", "connective")
    return ties


def lacking_signals(
    claim: Sentence, shares: Floats, counted: Floats | None = None
) -> dict[str, float]:
    """How much of a claim isn't found. `counted` has each term's weight, if not its usual one."""
    weights = np.array([weight for _, weight in claim.weighted]) if counted is None else counted
    lacking, terms = weights * (1 - shares), [term for term, _ in claim.weighted]
    values = np.array([bool(t.value) and is_particular(claim, t) for t in terms], bool)
    names = np.array([not t.value and is_particular(claim, t) for t in terms], bool)
    return {
        "covered": 1 - float(lacking.sum() / (weights.sum() or 1)),
        "lacking": float(np.log1p(lacking.sum())),
        "lacking_value": float(lacking[values].max(initial=0)),
        "lacking_name": min(float(lacking[names].sum()), 2) / 2,
    }


def same_by_form(first: Sentence, second: Sentence) -> bool:
    """Whether they have the same words and values in the same order, however those are written."""
    a, b = ([t for t in each.terms if t.text not in (".", "!", ",")] for each in (first, second))
    return (
        bool(a)
        and len(a) == len(b)
        and all(
            x.value.compare(y.value) == Agreement.EQUAL if x.value and y.value else x.word == y.word
            for x, y in zip(a, b, strict=True)
        )
    )


def claim_signals(signals: Mapping[str, float], inference: Inference) -> dict[str, float]:
    """With the judge's. It doubts most long claims, so there the words found count for more."""
    judged, length = judge_signals(inference), signals["length"]
    return {
        **signals,
        **judged,
        "entailment_if_short": judged["entailment"] * (1 - length),
        "entailment_if_long": judged["entailment"] * length,
        "covered_if_long": (signals["covered"] - EVEN) * length,
    }


def judge_signals(inference: Inference) -> dict[str, float]:
    return {
        "entailment": log_odds(inference.entailment),
        "contradiction": log_odds(inference.contradiction),
    }


@cache
def shipped_heads(kind: str) -> Mapping[str, Head]:
    """For a model of this kind."""
    heads = json.loads(HEADS_FILE.read_text("utf-8"))
    chosen: Mapping[str, Head] = heads.get(kind, heads[OTHER_KINDS])
    return chosen


def chance(head: Head, signals: Mapping[str, float]) -> float:
    total = sum(weight * signals[name] for name, weight in head.items() if name != "bias")
    return float(chance_of(total + head["bias"]))


def log_odds(chance: float) -> float:
    chance = min(max(chance, _SUREST), 1 - _SUREST)
    return math.log(chance / (1 - chance))
