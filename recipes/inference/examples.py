"""What the judge learns from. No pair has a sentence of STS 2016, or of a part that is measured."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from recipes import splits, written
from recipes.families import contrasts, families
from recipes.sources import records
from recipes.splices import encyclopedia_splices
from recipes.verdict.examples import small_edits
from samesense.models.inputs import Pair
from samesense.models.protocols import answer_pair
from samesense.resources.datasets import data_file
from samesense.text.normalise import normalise

# The chances of entailment, contradiction and neither that each label stands for.
_INFERENCES = {
    "entailment": (1, 0, 0),
    "contradiction": (0, 1, 0),
    "neutral": (0, 0, 1),
    "supported": (1, 0, 0),
    # Of a detail that is given to the wrong thing, writers of claims often said either.
    "contradicted": (0, 0.85, 0.15),
    "unsupported": (0, 0.05, 0.95),
    "either": (0, 0.5, 0.5),
}
_CREDITS = {"correct": 1, "partial": 0.4, "incorrect": 0}
_WITHOUT_QUESTION = 0.1
# STS's 4 allows unimportant details to differ, and its 5 doesn't.
_GOLD_EQUIVALENCE = [3.6, 4.8], [0.0, 1.0]
_LEAST_GOLD = 2.8
# The most pairs from each of the larger sources.
_MOST = {"graded": 3000, "paws": 2800, "sts": 2000, "inference": 1500, "sgd-x": 1000}
_MOST |= {"short-inference": 2500}
# The sources that wait for each later stage, and the share of the earlier ones that it repeats.
# Learning that a dropped detail spoils equivalence, the judge comes to think that it spoils
# entailment too. The last stage's short premises undo that.
_LATER = (
    (("contrasts/hard", "claims-hard", "answers-hard", "splices"), 0.25),
    (("claims-short", "short-inference"), 0.1),
)
_INFERENCE = ("inference/mnli", "inference/nli-semi-auto-wiki")
_SHORT_INFERENCE = ("inference/nli-counterfactual", "inference/nli-new-protocols/data/base")


@dataclass(frozen=True)
class Lesson:
    source: str
    pair: Pair
    inference: tuple[float, float, float] | None = None
    equivalent: float | None = None
    correct: float | None = None

    @property
    def targets(self) -> list[float]:
        """One for each of the network's outputs, and NaN where nothing is known."""
        given = [*(self.inference or [None] * 3), self.equivalent, self.correct]
        return [np.nan if each is None else each for each in given]


def stages() -> list[list[Lesson]]:
    rng = random.Random(0)
    given = _lessons(rng)
    waiting = {source for sources, _ in _LATER for source in sources}
    seen = [lesson for lesson in given if lesson.source not in waiting]
    taught = [seen]
    for sources, share in _LATER:
        new = [lesson for lesson in given if lesson.source in sources]
        taught.append(new + rng.sample(seen, round(share * len(seen))))
        seen = seen + new
    return taught


def _lessons(rng: random.Random) -> list[Lesson]:
    reserved = splits.reserved_sentences()
    by_source: dict[str, list[Lesson]] = {}
    for lesson in (*_rewordings(rng), *_negations(rng), *_public(rng), *_one_way(rng)):
        if reserved.isdisjoint(splits.sentence_keys([lesson.pair])):
            by_source.setdefault(lesson.source, []).append(lesson)
    return [
        lesson
        for source, given in by_source.items()
        for lesson in rng.sample(given, min(len(given), _MOST.get(source, len(given))))
    ]


def _either_way(source: str, a: str, b: str, equivalent: float, rng: random.Random) -> Lesson:
    first, second = rng.sample([normalise(a), normalise(b)], 2)
    return Lesson(source, (first, second), equivalent=equivalent)


def _rewordings(rng: random.Random) -> Iterator[Lesson]:
    for family in contrasts():
        texts = family.members
        # Each wording is seen both with and without its change, so style tells nothing.
        one, two, three = rng.sample("123", 3)
        for first, number in (("text", one), ("text", two), (f"same{one}", three)):
            yield _either_way(family.source, texts[first], texts[f"same{number}"], 1, rng)
            yield _either_way(family.source, texts[first], texts[f"different{number}"], 0, rng)
    for _, a, b, same in small_edits(development=False):
        if same or rng.random() < 0.6:
            yield _either_way("small-edits", a, b, float(same), rng)
    for family in families():
        texts = family.members
        other = rng.choice([name for name in ("partly", "related", "details") if name in texts])
        yield _either_way("graded", texts["original"], texts["free"], 1, rng)
        yield _either_way("graded", texts[rng.choice(["original", "free"])], texts[other], 0, rng)


def _negations(rng: random.Random) -> Iterator[Lesson]:
    for row in written.negations():
        sides = [row["text"], row["synonym"], row["negated_opposite"]]
        others = [row["negated"], row["opposite"]]
        alike = [*combinations(sides, 2), (others[0], others[1])]
        for a, b in alike:
            yield _either_way("negations", a, b, 1, rng)
        for a, b in rng.sample(list(product(sides, others)), len(alike)):
            yield replace(_either_way("negations", a, b, 0, rng), inference=(0, 1, 0))


def _public(rng: random.Random) -> Iterator[Lesson]:
    for pair in splits.pairs("train"):
        if pair.source.startswith(splits.NEVER_TRAINED):
            continue
        if pair.family == "paws":
            yield _either_way("paws", pair.a, pair.b, float(pair.label == "same"), rng)
        elif pair.gold is not None and pair.gold >= _LEAST_GOLD:
            target = float(np.interp(pair.gold, *_GOLD_EQUIVALENCE))
            yield _either_way("sts", pair.a, pair.b, target, rng)
        elif pair.source.startswith(_INFERENCE + _SHORT_INFERENCE):
            source = "inference" if pair.source.startswith(_INFERENCE) else "short-inference"
            texts = normalise(pair.a), normalise(pair.b)
            equivalent = None if pair.label == "entailment" else 0
            yield Lesson(source, texts, _INFERENCES[pair.label], equivalent)
    yield from _descriptions(rng)


def _descriptions(rng: random.Random) -> Iterator[Lesson]:
    """People's rewordings of what a service does, against those of what else it does."""
    versions = [json.loads(data_file(f"sgd-x/train/v{n}.json").read_bytes()) for n in range(6)]
    for service, part in product(zip(*versions, strict=True), ("intents", "slots")):
        described = zip(*(version[part] for version in service), strict=True)
        wordings = [[each["description"] for each in row] for row in described]
        for own, _ in product(wordings, range(2)):
            a, b = rng.sample(own, 2)
            yield _either_way("sgd-x", a, b, 1, rng)
            if (other := rng.choice(wordings)) is not own:
                yield _either_way("sgd-x", a, rng.choice(other), 0, rng)


def _one_way(rng: random.Random) -> Iterator[Lesson]:
    for claim in written.claims():
        pair = normalise(claim.passage), normalise(claim.claim)
        yield Lesson(claim.source, pair, _INFERENCES[claim.label])
    for spliced, sentences, kind in encyclopedia_splices():
        pair = normalise(" ".join(sentences)), normalise(spliced)
        yield Lesson("splices", pair, _INFERENCES[kind])
    for row in records(data_file("fool-me-twice/dev.jsonl")):
        gold: Any = row["gold_evidence"]
        evidence = " ".join(each["text"] for each in gold)
        pair = normalise(f"{row['wikipedia_page']}. {evidence}"), normalise(row["text"])
        label = "supported" if row["label"] == "SUPPORTS" else "contradicted"
        yield Lesson("fool-me-twice", pair, _INFERENCES[label])
    for each in written.answers():
        question = None if rng.random() < _WITHOUT_QUESTION else each.question
        premise, reference = answer_pair(question, each.reference, each.answer)
        pair = normalise(premise), normalise(reference)
        yield Lesson(each.source, pair, correct=_CREDITS[each.label])
