"""Pairs that nobody labelled, for the teacher to score.

A small network learns a large one's sense of the scale only from many pairs, of every subject and
every degree of likeness. These are paired up from sentences that training already holds.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import cast

import numpy as np

from recipes import splits
from recipes.distilling.examples import Example, Teacher, labelled
from recipes.families import Family, families
from recipes.sources import SourcePair
from samesense.model import load
from samesense.models.inputs import Pair
from samesense.models.static.model import StaticVectors
from samesense.text.normalise import sentence_key

_PAIRS_PER_FAMILY = {"graded/questions": 10, "graded/answers": 6, "graded/prose": 5}
_INFERENCE_PAIRS = {"inference/mnli": 5500, "inference/nli-semi": 3500, "inference/nli-new": 3000}
_SIBLING_HYPOTHESES = 4500
_NEIGHBOURS = {"questions": 6000, "answers": 3000, "sts": 13000, "mnli": 3500}
_SHORTENED = 8000
# Longer pairs cost more to score and train on than they teach.
_MAX_CHARACTERS = 260
_CANDIDATES = 6
_ROWS_AT_ONCE = 1024


def mined_examples(teacher: Teacher) -> list[Example]:
    return [unsure(example) for example in labelled(mined_pairs(random.Random(0)), teacher)]


def unsure(example: Example) -> Example:
    """A teacher that misses conflicts can show that two texts differ, but not that they agree."""
    if example.source.startswith("mined") and example.judgements.get("equivalent"):
        return replace(example, judgements={})
    return example


def mined_pairs(rng: random.Random) -> list[SourcePair]:
    train = [
        pair
        for pair in splits.pairs("train")
        if not pair.source.startswith(splits.NEVER_TRAINED) and is_short(pair.a, pair.b)
    ]
    written = [family for family in families() if family.source in _PAIRS_PER_FAMILY]
    sts = [(pair.a, pair.b) for pair in train if pair.family.startswith("sts")]
    mnli = [(pair.a, pair.b) for pair in train if pair.source.startswith("inference/mnli")]
    pools: dict[str, Sequence[Sequence[str]]] = {"sts": sts, "mnli": mnli}
    for name in ("questions", "answers"):
        pools[name] = [list(f.members.values()) for f in written if f.source.endswith(name)]

    made = {
        "levels": [pair for family in written for pair in _levels(family, rng)],
        "siblings": rng.sample(list(_siblings(train)), _SIBLING_HYPOTHESES),
        "shortened": [_shortened(pair, rng) for pair in rng.sample(sts, _SHORTENED)],
        **{
            f"near-{name}": close_pairs(pools[name], count, rng)
            for name, count in _NEIGHBOURS.items()
        },
    }
    pairs = [
        SourcePair(f"mined/{name}", row, a, b, "unscored")
        for name, found in made.items()
        for row, (a, b) in enumerate(found)
        if is_short(a, b)
    ]
    for prefix, count in _INFERENCE_PAIRS.items():
        pairs += rng.sample([pair for pair in train if pair.source.startswith(prefix)], count)
    return rng.sample(pairs, len(pairs))


def is_short(a: str, b: str) -> bool:
    return len(a) + len(b) <= _MAX_CHARACTERS


def _levels(family: Family, rng: random.Random) -> list[Pair]:
    """The teacher misses conflicts, so it isn't asked about that level."""
    texts = [text for level, text in family.members.items() if level != "conflict"]
    return rng.sample(list(combinations(texts, 2)), _PAIRS_PER_FAMILY[family.source])


def _siblings(train: Sequence[SourcePair]) -> Iterator[Pair]:
    """Two sentences that were written about one premise, and don't contradict it."""
    hypotheses = defaultdict(list)
    for pair in train:
        if pair.label in ("entailment", "neutral") and pair.source.startswith(
            ("inference/mnli", "inference/nli-semi", "inference/nli-new")
        ):
            hypotheses[pair.a].append(pair.b)
    return ((a, b) for a, b, *_ in (h for h in hypotheses.values() if len(h) > 1) if a != b)


def _shortened(pair: Pair, rng: random.Random) -> Pair:
    """Cutting some words out of one text shows which of them the score rested on."""
    kept, cut = rng.sample(pair, 2)
    words = cut.split()
    length = rng.randint(1, max(1, len(words) // 3))
    start = rng.randint(0, len(words) - length)
    return kept, " ".join(words[:start] + words[start + length :]) or cut


def close_pairs(groups: Sequence[Sequence[str]], count: int, rng: random.Random) -> list[Pair]:
    """Texts of different groups whose word vectors are close, as a shortlist would pair them."""
    distinct = {sentence_key(text): (text, n) for n, group in enumerate(groups) for text in group}
    texts = [text for text, _ in distinct.values()]
    owners = np.array([owner for _, owner in distinct.values()])
    vectors = cast(StaticVectors, load("fast")).embed(texts)
    found = {}
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cosines = vectors[rows] @ vectors.T
        cosines[owners[rows, None] == owners] = -1
        nearest = np.argpartition(-cosines, _CANDIDATES)[:, :_CANDIDATES]
        for row, others in enumerate(nearest, start):
            for other in others:
                found[min(row, other), max(row, other)] = cosines[row - start, other]
    # Most neighbours are unrelated, so the closer ones are favoured, but no text is used often.
    uses = np.zeros(len(texts), dtype=int)
    chosen = []
    for first, second in sorted(sorted(found), key=lambda key: rng.gauss(-found[key], 0.08)):
        if max(uses[first], uses[second]) < 3:
            uses[[first, second]] += 1
            chosen.append((texts[first], texts[second]))
    return chosen[:count]
