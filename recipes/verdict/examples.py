"""The pairs that the verdict is fitted on. The encoder has trained on none of them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recipes import splits
from recipes.families import LABELS, contrast_pairs, contrasts, families
from recipes.sources import SourcePair, records
from samesense.compare.scoring import fits_one_pass
from samesense.model import load
from samesense.results import CONFLICT_KINDS
from samesense.text.normalise import normalise

_CASES = Path(__file__).parents[2] / "benchmarks" / "verdicts"
_CASE_FILES = {"open.tsv": "cases", "probes.tsv": "cases", "everyday-development.tsv": "everyday"}
_SMALL_EDITS = Path(__file__).parents[1] / "data" / "small-edits.tsv"
# One row in this many is for the verdict, and the others for the edit model.
_SMALL_EDITS_STEP = 6

# What each label says to each head.
_TARGETS: dict[str, dict[str, int]] = {
    "same": {"same": 1, "conflict": 0, "unrelated": 0, "contains": 1},
    "conflict": {"same": 0, "conflict": 1, "unrelated": 0, "contains": 0},
    "related": {"same": 0, "conflict": 0, "unrelated": 0},
    "unrelated": {"same": 0, "conflict": 0, "unrelated": 1, "contains": 0},
    "different": {"same": 0, "conflict": 1, "unrelated": 0, "contains": 0},
    "entailment": {"conflict": 0, "unrelated": 0, "contains": 1},
    "neutral": {"same": 0, "conflict": 0, "contains": 0},
    "nearly": {"conflict": 0, "unrelated": 0},
    "partly": {"same": 0, "unrelated": 0},
    "barely": {"same": 0, "contains": 0},
}
# Short pairs like those that users bring count for most. The others are there for breadth.
_WEIGHTS = {
    "rewordings": 1.0,
    "cases": 2.0,
    "everyday": 2.0,
    "contrasts": 0.5,
    "sts15": 0.7,
    "paws": 0.3,
    "cannot": 0.2,
    "inference": 0.2,
    "neighbours": 1.0,
}
# A table or a cache holds far more near misses and chance neighbours than paraphrases.
_FALSE_SAME_COSTS = {
    "cases": 2.0,
    "everyday": 2.0,
    "paws": 5.0,
    "cannot": 5.0,
    "inference": 4.0,
    "neighbours": 4.0,
}
#: In a file of cases, this expects any verdict but "same".
NOT_SAME = "not same"
_MOST_PAIRS = {"cannot": 300, "inference": 900}
_UNRELATED_PAIRS = 150
# A look-alike may well be related. All that is sure is that it isn't the same.
_GRADES = {
    "contradiction": "conflict",
    "details": "partly",
    "topic": "barely",
    "unrelated": "barely",
}
_NEIGHBOURS, _SEARCHED_TEXTS, _MAX_CHARACTERS = 1000, 15_000, 90
# Captions are left out, since many describe one scene.
_SEARCHED_SOURCES = ("inference/mnli", "inference/nli-semi-auto-wiki", "rewordings", "sts12/OnWN")
# Any nearer may well be a paraphrase.
_MAX_NEIGHBOUR_COSINE = 0.7


@dataclass(frozen=True)
class Example:
    family: str
    a: str
    b: str
    label: str

    @property
    def targets(self) -> dict[str, int]:
        return _TARGETS[self.label]

    @property
    def weight(self) -> float:
        # Few STS pairs are rated the same, and they alone show which details people find trivial.
        return _WEIGHTS[self.family] * (2 if (self.family, self.label) == ("sts15", "same") else 1)

    @property
    def false_same_cost(self) -> float:
        return 1.0 if self.label == "same" else _FALSE_SAME_COSTS.get(self.family, 1.0)


def read_cases(path: Path) -> list[tuple[str, str, str]]:
    """(expect, a, b), where `expect` is a verdict, or the kinds that fit a conflict, as "a/b"."""
    return [(row["expect"], row["a"], row["b"]) for row in records(path, quoted=False)]


def small_edits(*, development: bool) -> Iterator[tuple[str, str, str, bool]]:
    """Model-labelled light rewordings and small harmful changes: the row, a, b, and if the same."""
    for number, row in enumerate(records(_SMALL_EDITS, quoted=False)):
        if (number % _SMALL_EDITS_STEP == 0) == development:
            for name in ("same", "different", "reworded_different"):
                yield f"small {number}", row["text"], row[name], name == "same"


def fitting_examples() -> list[Example]:
    rng = random.Random(0)
    labelled = [*_development(rng), *_written_families(), *_chance_neighbours()]
    small = small_edits(development=True)
    labelled += [("everyday", a, b, "same" if same else "partly") for _, a, b, same in small]
    for name, family in _CASE_FILES.items():
        for expect, a, b in read_cases(_CASES / name):
            is_conflict = expect.partition("/")[0] in CONFLICT_KINDS
            label = "partly" if expect == NOT_SAME else "conflict" if is_conflict else expect
            labelled.append((family, a, b, label))
    examples = (
        Example(family, normalise(a), normalise(b), label) for family, a, b, label in labelled
    )
    return [each for each in examples if each.a != each.b and fits_one_pass(each.a, each.b)]


def _development(rng: random.Random) -> Iterator[tuple[str, str, str, str]]:
    for family in ("rewordings", "sts15", "paws", "cannot", "inference"):
        pairs = [pair for pair in splits.pairs("development", family) if _label(pair)]
        for pair in rng.sample(pairs, min(len(pairs), _MOST_PAIRS.get(family, len(pairs)))):
            yield family, pair.a, pair.b, _label(pair)
    texts = splits.pairs("development", "rewordings")
    yield from _freely_worded_others(texts)
    for x, y in (rng.sample(texts, 2) for _ in range(_UNRELATED_PAIRS)):
        if abs(x.row - y.row) > 60 or x.source != y.source:  # Neighbouring rows share a topic.
            yield "rewordings", x.a, y.b, "unrelated"


def _written_families() -> Iterator[tuple[str, str, str, str]]:
    for family in families(development=True):
        (_, original), *others = family.members.items()
        for name, text in others:
            yield "rewordings", original, text, _GRADES.get(LABELS[name], LABELS[name])
    for family in contrasts(development=True):
        for pair in contrast_pairs(family):
            if pair.a in (family.members["text"], family.members["same1"]):
                yield "contrasts", pair.a, pair.b, "same" if pair.label == "same" else "partly"


def _chance_neighbours() -> Iterator[tuple[str, str, str, str]]:
    """Distinct texts with their nearest: most of what a search asks a verdict on."""
    sources = (pair for pair in splits.pairs("train") if pair.source.startswith(_SEARCHED_SOURCES))
    texts = sorted({pair.a for pair in sources if len(pair.a) <= _MAX_CHARACTERS})
    texts = random.Random(0).sample(texts, min(_SEARCHED_TEXTS, len(texts)))
    vectors = load("fast").embed(texts)
    cosines = vectors[:_NEIGHBOURS] @ vectors.T
    nearest = np.where(cosines <= _MAX_NEIGHBOUR_COSINE, cosines, 0).argmax(1)
    for text, other in zip(texts, nearest.tolist(), strict=False):
        yield "neighbours", text, texts[other], "barely"


def _freely_worded_others(pairs: list[SourcePair]) -> Iterator[tuple[str, str, str, str]]:
    """Pairs that share a topic and few words without being the same.

    Were every such pair a paraphrase, the verdict would learn that new wording means "same".
    """
    free = {(pair.source, pair.row): pair.b for pair in pairs if pair.label == "same"}
    others = {(p.source, p.row, p.label): p.b for p in pairs if p.label != "same"}
    for (source, row, label), text in others.items():
        if (source, row) in free:
            yield (
                "rewordings",
                free[source, row],
                text,
                "related" if label == "related" else "partly",
            )


def _label(pair: SourcePair) -> str:
    if pair.gold is not None:
        bands = ((4.6, "same"), (3.5, "nearly"), (1.5, "partly"), (0.5, "barely"), (0, "unrelated"))
        return next(label for least, label in bands if pair.gold >= least)
    if pair.label == "contradiction":
        # In SNLI, any other scene counts as a contradiction.
        return "" if pair.source.startswith("inference/snli") else "conflict"
    return pair.label
