"""The pairs that the multilingual verdict is fitted on.

No signal tells a pair's language, so our many English pairs teach it as well as the others do.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from recipes.multilingual.examples import training
from recipes.sources import records
from recipes.verdict.examples import Example
from samesense.resources.datasets import data_file
from samesense.text.normalise import normalise

_DATA = Path(__file__).parents[1] / "data"
# Both texts of such a pair may be true, so it needn't be a conflict.
_COMPATIBLE = (
    *("aspect", "certainty", "condition", "detail", "question", "restriction", "topic"),
    *("modal", "tense", "verb", "word", "particle", "scope", "adjective"),
)
_GRADES = ((4.6, "same"), (3.5, "nearly"), (1.5, "partly"), (0.5, "barely"), (0, "unrelated"))
# The inference model is slow, so each source gives only this many rows.
_SMALL_EDITS, _FAMILIES, _INFERENCES, _CHANCE = 350, 110, 150, 150
_SAMPLED = {"stsb-mt": 300, "paws-x": 100, "tatoeba": 120}


def everyday() -> list[tuple[str, Example]]:
    """Our model-labelled pairs, each with the first of its languages that isn't English."""
    found = []
    for row in records(_DATA / "multilingual.tsv", quoted=False):
        changed = "partly" if row["kind"].endswith(_COMPATIBLE) else "conflict"
        label = "same" if row["expected"] == "same" else changed
        language = row["language_b"] if row["language_a"] == "en" else row["language_a"]
        found.append((language, _example("everyday", row["a"], row["b"], label)))
    return found


def others() -> list[Example]:
    rng = random.Random(0)
    return [*_english(rng), *_public(rng), *_by_chance(rng)]


def _example(family: str, a: str, b: str, label: str) -> Example:
    return Example(family, normalise(a), normalise(b), label)


def _english(rng: random.Random) -> Iterator[Example]:
    for row in rng.sample([*records(_DATA / "small-edits.tsv", quoted=False)], _SMALL_EDITS):
        yield _example("contrasts", row["text"], row["same"], "same")
        changed = rng.choice(["different", "reworded_different"])
        yield _example("contrasts", row["text"], row[changed], "partly")
    families = [*records(_DATA / "rewordings" / "everyday.tsv", quoted=False)]
    for row in rng.sample(families, _FAMILIES):
        wordings = ["original", "close", "free"]
        yield _example("rewordings", row["original"], row[rng.choice(wordings[1:])], "same")
        for label in ("conflict", "related"):
            yield _example("rewordings", row[rng.choice(wordings)], row[label], label)


def _public(rng: random.Random) -> Iterator[Example]:
    graded = training()
    for source, count in _SAMPLED.items():
        for each in rng.sample([each for each in graded if each.source == source], count):
            if source == "paws-x":
                yield Example("paws", each.a, each.b, "same" if each.gold else "conflict")
            else:
                label = next(label for least, label in _GRADES if each.gold >= least)
                yield Example("sts15", each.a, each.b, label)
    lines = data_file("jglue/jnli-valid-v1.3.json").read_text("utf-8").splitlines()
    for row in map(json.loads, rng.sample(lines, _INFERENCES)):
        label = "conflict" if row["label"] == "contradiction" else row["label"]
        yield _example("inference", row["sentence1"], row["sentence2"], label)


def _by_chance(rng: random.Random) -> Iterator[Example]:
    pairs = [example for _, example in everyday()]
    for x, y in (rng.sample(pairs, 2) for _ in range(_CHANCE)):
        if x.a != y.a:
            yield Example("rewordings", x.a, y.b, "unrelated")
