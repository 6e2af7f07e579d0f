"""Fitting the chance that an edit is harmless, from labels that speak only of whole pairs.

A pair is the same if all its edits are harmless, so the likelihood is a product over them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from recipes.families import contrasts, families
from recipes.verdict.examples import small_edits
from samesense import progress
from samesense.compare.edits import DISTRUSTED
from samesense.compare.evidence import Evidence, rules_out_same
from samesense.compare.scoring import fits_one_pass
from samesense.model import Model
from samesense.text.normalise import normalise
from samesense.text.terms import CONTENT

# Of each family of contrasts: its rewordings, and changed texts against their own and another.
_CONTRASTS = [
    *(("text", f"same{n}") for n in (1, 2, 3)),
    ("text", "different1"),
    ("text", "different3"),
    *((f"same{n}", f"different{n}") for n in (1, 2, 3)),
]
# A feature must be seen in this many families, so that none is learned by heart.
_LEAST_FAMILIES = 2
# A table holds more look-alikes than rewordings.
_DIFFERENT_WEIGHT = 2.0
_RIDGE, _STEPS, _RATE, _LEAST_WEIGHT = 1.0, 200, 0.15, 0.05
_DISTRUSTED_WEIGHT = -1.0
_BATCH_PAIRS = 256


class Labelled(NamedTuple):
    family: str
    a: str
    b: str
    same: bool


class Observed(NamedTuple):
    family: str
    #: The features of each of a pair's edits.
    edits: list[tuple[str, ...]]
    same: bool


def fit_edit_model(model: Model) -> dict[str, Any]:
    """The content of edit_model.json. `model` only aligns."""
    observed: list[Observed] = []
    reworded: set[str] = set()
    for pair, evidence in _with_evidence(model, list(training_pairs())):
        words = _strange_words(evidence)
        reworded.update(words if pair.same else ())
        if not rules_out_same(evidence.signals) and len(words) == len(evidence.strays):
            observed.append(
                Observed(pair.family, [e.features for e, _ in evidence.edits], pair.same)
            )
    return {"words": sorted(reworded), "weights": fit_weights(observed)}


def training_pairs() -> Iterator[Labelled]:
    """From the training parts only, so that the verdict is fitted on pairs that are new to it."""
    # They are most like what users compare, so they count twice.
    yield from [Labelled(*each) for each in small_edits(development=False)] * 2
    for family in contrasts():
        for first, second in _CONTRASTS:
            a, b = family.members[first], family.members[second]
            yield Labelled(f"{family.source} {family.row}", a, b, second.startswith("same"))
    for family in families():
        for pair in islice(family.pairs(), len(family.members) - 1):
            if (
                pair.label in ("same", "contradiction", "related")
                and pair.b != family.members["free"]
            ):
                yield Labelled(f"{pair.source} {pair.row}", pair.a, pair.b, pair.label == "same")


def _with_evidence(model: Model, pairs: list[Labelled]) -> Iterator[tuple[Labelled, Evidence]]:
    for batch in progress.in_batches("Aligning pairs", pairs, _BATCH_PAIRS, "pairs"):
        comparer = model.comparer()
        clean = {pair: comparer.in_order(normalise(pair.a), normalise(pair.b)) for pair in batch}
        clean = {pair: (a, b) for pair, (a, b) in clean.items() if a != b and fits_one_pass(a, b)}
        comparer.scores(list(clean.values()))
        yield from ((pair, comparer.evidence(*texts)) for pair, texts in clean.items())


def _strange_words(evidence: Evidence) -> list[str]:
    """The strays that are written as common words. Names stay strays, whatever the labels say."""
    terms = (each.term for each in evidence.strays)
    return [
        t.word
        for t in terms
        if t.kind == CONTENT
        and t.text.islower()
        and len(t.text) > 1
        and t.text.isalpha()
        and not t.lexeme.is_proper
    ]


def fit_weights(observed: Sequence[Observed]) -> dict[str, float]:
    """By Adam, on all the pairs at once."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    edits = [(row, edit) for row, pair in enumerate(observed) for edit in pair.edits]
    for row, edit in edits:
        for name in edit:
            seen[name].add(observed[row].family)
    names = sorted(name for name, where in seen.items() if len(where) >= _LEAST_FAMILIES)
    names = sorted({*names, DISTRUSTED})
    column = {name: index for index, name in enumerate(names)}
    pair_of = np.array([row for row, _ in edits])
    edit_of, feature_of = np.array(
        [(i, column[name]) for i, (_, edit) in enumerate(edits) for name in edit if name in column]
    ).T
    same = np.array([pair.same for pair in observed])
    weights, mean, square = np.zeros((3, len(names)))
    for step in range(1, _STEPS + 1):
        weights[column[DISTRUSTED]] = _DISTRUSTED_WEIGHT
        harmless = 1 / (1 + np.exp(-np.bincount(edit_of, weights[feature_of], len(edits))))
        chance = np.exp(np.bincount(pair_of, np.log(harmless), len(same))).clip(max=1 - 1e-4)
        pull = np.where(same, -1, _DIFFERENT_WEIGHT * chance / (1 - chance))[pair_of] * (
            1 - harmless
        )
        gradient = np.bincount(feature_of, pull[edit_of], len(names)) + _RIDGE * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights -= _RATE * (1 - step / _STEPS) * change
    fitted = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in fitted if abs(weight) >= _LEAST_WEIGHT}
