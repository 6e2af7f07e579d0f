"""What the fast model learns from. Its vectors, weights and verdict each get pairs of their own."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from recipes import splits
from recipes.distilling.labels import stated_lessons
from recipes.families import Family, families
from recipes.sources import SourcePair
from samesense.adapt.encoder.lessons import Lessons
from samesense.text.normalise import normalise

_VECTOR_DOMAINS = ("OnWN", "FNWN", "headlines", "images")
# Tuned vectors flatter the pairs that tuned them, so the weights are fitted on other domains.
_WEIGHT_DOMAINS = (
    "answers-forums",
    "answers-students",
    "belief",
    "deft-forum",
    "deft-news",
    "tweet-news",
)
_GOLD_REPEATS = 2
# It alone shows that order matters.
_PAWS_PAIRS = 500
# Our families and PAWS pit wording against meaning, which a model that sees only words can't follow
# far. So the scores that their labels imply count little beside annotators'.
_IMPLIED_WEIGHT = 0.1
# One family in this many is kept for fitting the verdict.
_VERDICT_STEP = 12


def vector_pairs() -> list[SourcePair]:
    gold = [pair for domain in _VECTOR_DOMAINS for pair in _graded(domain)]
    kept_apart = [*verdict_families(), *families(development=True)]
    reserved = splits.reserved_sentences() | splits.sentence_keys(
        (pair.a, pair.b) for family in kept_apart for pair in against_the_original(family)
    )
    ours = (pair for family in families() for pair in against_the_original(family))
    return gold * _GOLD_REPEATS + [
        pair
        for pair in ours
        if pair.label != "related" and reserved.isdisjoint(splits.sentence_keys([(pair.a, pair.b)]))
    ]


def weight_pairs() -> list[list[SourcePair]]:
    paws = random.Random(0).sample(splits.pairs("train", "paws"), _PAWS_PAIRS)
    return [*map(_graded, _WEIGHT_DOMAINS), paws]


def verdict_families() -> list[Family]:
    return [f for f in families() if f.source.startswith("graded") and f.row % _VERDICT_STEP == 1]


def against_the_original(family: Family) -> Iterator[SourcePair]:
    return (pair for pair in family.pairs() if pair.a == family.members["original"] != pair.b)


def lessons_of(pairs: Sequence[SourcePair]) -> Lessons:
    clean = [replace(pair, a=normalise(pair.a), b=normalise(pair.b)) for pair in pairs]
    weights = [_IMPLIED_WEIGHT if pair.gold is None else 1 for pair in pairs]
    return replace(stated_lessons(clean), weights=np.array(weights, np.float32))


def _graded(domain: str) -> list[SourcePair]:
    train = splits.pairs("train")
    return [pair for pair in train if pair.gold is not None and pair.source.endswith(f"/{domain}")]
