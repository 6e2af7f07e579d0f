"""What the default model trains on, and the target that each kind of pair gets."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from recipes import splits
from recipes.distilling.edits import CONFLICTING, HARMLESS, edited, neighbours
from recipes.distilling.labels import stated_judgements
from recipes.sources import SourcePair
from samesense.adapt.encoder.lessons import Lessons
from samesense.models.inputs import Pair
from samesense.models.neural.layout import JUDGEMENTS
from samesense.text.normalise import normalise

Teacher = Callable[[Sequence[Pair]], Sequence[float]]

# The most pairs taken from the sources with each prefix; the others are taken whole.
_QUOTAS = {
    "cannot/wikifactcheck": 1600,
    "cannot/sentiment": 300,
    "inference/mnli": 2400,
    "inference/snli": 500,
    "inference/nli-counterfactual": 1200,
    "inference/nli-new-protocols/data/edit_premise": 2600,
    "inference/nli-new-protocols/data/edit_other": 300,
    "inference/nli-new-protocols/data/base": 500,
    "inference/nli-new-protocols/data/contrast": 200,
    "inference/nli-semi-auto-wiki/data/translate_wiki": 1200,
    "inference/nli-semi-auto-wiki/data/sim_wiki": 500,
    "inference/nli-semi-auto-wiki/data/base_wiki": 300,
}
_UNSCORED_QUOTA = 2600
_EDITS_OF_EACH_KIND = 220
_UNRELATED_PAIRS = 500
# Longer inference pairs cost more to train on than they teach.
_MAX_INFERENCE_CHARACTERS = 300


@dataclass(frozen=True)
class Example:
    source: str
    a: str
    b: str
    score: float
    judgements: dict[str, float]
    # How far the score is trusted, against 1 for a teacher's.
    weight: float = 1.0


def lessons_of(examples: Sequence[Example]) -> Lessons:
    judgements = [[e.judgements.get(name, np.nan) for name in JUDGEMENTS] for e in examples]
    return Lessons(
        [(example.a, example.b) for example in examples],
        np.array([example.score for example in examples], dtype=np.float32),
        np.array(judgements, dtype=np.float32),
        np.array([example.weight for example in examples], dtype=np.float32),
    )


def training_examples(teacher: Teacher, seed: int) -> list[Example]:
    rng = random.Random(seed)
    train = [
        pair for pair in splits.pairs("train") if not pair.source.startswith(splits.NEVER_TRAINED)
    ]
    return labelled([*_within_quotas(train, rng), *_generated(train, rng)], teacher)


def labelled(pairs: Iterable[SourcePair], teacher: Teacher) -> list[Example]:
    """Give each pair its targets, leaving out those that hold a reserved sentence."""
    reserved = splits.reserved_sentences()
    chosen = [p for p in pairs if reserved.isdisjoint(splits.sentence_keys([(p.a, p.b)]))]
    taught = [(pair.a, pair.b) for pair in chosen if _fixed_score(pair) is None]
    opinions = dict(zip(taught, teacher(taught), strict=True))
    return [_example(pair, opinions) for pair in chosen]


def _within_quotas(train: Sequence[SourcePair], rng: random.Random) -> Iterator[SourcePair]:
    room = {**_QUOTAS, "unscored": _UNSCORED_QUOTA}
    for pair in rng.sample(train, len(train)):
        if pair.family == "inference" and len(pair.a + pair.b) > _MAX_INFERENCE_CHARACTERS:
            continue
        quota = next((q for q in room if pair.source.startswith(q) or pair.label == q), None)
        if quota is not None:
            room[quota] -= 1
        if quota is None or room[quota] >= 0:
            yield pair


def _generated(train: Sequence[SourcePair], rng: random.Random) -> Iterator[SourcePair]:
    written = [pair for pair in train if pair.family == "rewordings" and pair.label == "related"]
    others = [pair.a for pair in train if pair.family in ("cannot", "sts15") and len(pair.a) < 90]
    sentences = sorted({*(text for pair in written for text in (pair.a, pair.b)), *others})
    made = {
        ("harmless-edits", "same"): edited(sentences, HARMLESS, _EDITS_OF_EACH_KIND, rng),
        ("conflicting-edits", "contradiction"): edited(
            sentences, CONFLICTING, _EDITS_OF_EACH_KIND, rng
        ),
        ("neighbours", "unscored"): iter(neighbours([pair.a for pair in written])),
        ("unrelated", "unrelated"): (
            (rng.choice(written).b, rng.choice(others)) for _ in range(_UNRELATED_PAIRS)
        ),
    }
    for (name, label), pairs in made.items():
        for row, (a, b) in enumerate(pairs):
            yield SourcePair(f"generated/{name}", row, a, b, label)


def _fixed_score(pair: SourcePair) -> float | None:
    """The target of a pair whose label says enough; None where the teacher is asked."""
    if pair.family == "paws":
        return 4.7 if pair.label == "same" else 3.0
    if pair.family == "cannot":
        return 2.3
    by_rule = {"same": 5.0, "contradiction": 2.7, "unrelated": 0.0}
    return by_rule.get(pair.label) if pair.family == "generated" else pair.gold


def _corrected(opinion: float, label: str) -> float:
    """The teacher learnt from STS alone and overrates shared words, so a known label steers it."""
    if label == "contradiction":
        return min(opinion, 2.0 + 0.15 * opinion)
    if label == "same":
        return 5 - 0.35 * (5 - opinion)
    if label in ("neutral", "related", "different"):
        return min(opinion, 2.2 + 0.4 * opinion)
    return opinion


def _example(pair: SourcePair, opinions: dict[Pair, float]) -> Example:
    score = _fixed_score(pair)
    if score is None:
        score = _corrected(opinions[pair.a, pair.b], pair.label)
    judgements = {} if pair.label == "graded" else stated_judgements(pair.label)
    if pair.label == "different":
        judgements = {"equivalent": 0.0}  # A substituted word may leave one entailing the other.
    if "equivalent" not in judgements and not 3.6 < score < 4.6:
        judgements["equivalent"] = float(score >= 4.6)
    weight = 1.5 if pair.label == "graded" else 0.6 if pair.family in ("paws", "cannot") else 1.0
    return Example(pair.source, normalise(pair.a), normalise(pair.b), score, judgements, weight)
