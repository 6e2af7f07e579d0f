"""Reading the examples' signals, and fitting the heads on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from recipes.oneway.examples import Example, answer_sources, claim_sources, is_good
from recipes.oneway.readings import checker_for
from recipes.verdict.fit import logistic_regression
from samesense.compare.copying import claim_kind
from samesense.compare.one_way import Head, chance, claim_signals
from samesense.jobs.oneway.checker import Checker, Examined
from samesense.jobs.oneway.grading import lacks_an_item, read_attempts
from samesense.jobs.oneway.supporting import examine_claims
from samesense.progress import in_batches

# Each head's signals, and which way each may point. They are few, so as to carry over to new text.
_JUDGED = {"entailment": 1, "contradiction": -1}
_CHECKED = {"lacking": -1, "lacking_value": -1, "lacking_name": -1, "misplaced": -1, "firm": -1}
_BY_LENGTH = {"entailment_if_short": 1, "entailment_if_long": 1, "covered_if_long": 1}
_GRADED = {**_JUDGED, "correct": 1, "score": 1, "covered": 1}
SIGNALS = {
    "copied": {**_JUDGED, **_CHECKED, "spliced": -1, "seam": -1},
    "reworded": {**_BY_LENGTH, "contradiction": -1, **_CHECKED},
    "contradicted": {"contradiction": 1, "covered": 1, "misplaced": 1, "finding": 1},
    "fact": {**_GRADED, "contained": 1, "to_the_point": 1, "lacking_value": -1},
    "explanation": _GRADED,
    "partial": {**_GRADED, "finding": -1},
}
# The labels that each head tells apart.
_SUPPORTED = ["supported"], ["contradicted", "unsupported", "either"]
_CORRECT = ["correct"], ["partial", "incorrect"]
_SIDES = {
    "copied": _SUPPORTED,
    "reworded": _SUPPORTED,
    "contradicted": (["contradicted"], ["unsupported"]),
    "fact": _CORRECT,
    "explanation": _CORRECT,
    "partial": (["partial"], ["incorrect"]),
}
# Either side of a source counts as this many examples, or as many as its smaller side has.
_SIDE = 100
# The judge learned from our own writing, and does too well on more of it to be weighed by that.
# So the only answers that students wrote count for more than all of ours. EntailmentBank's wrong
# claims are made by taking words away, which flatters the signals that count words.
_SOURCE_WEIGHTS = {
    "entailment-bank": 0.3,
    "facts": 0.5,
    "explanations": 0.4,
    "lifelike explanations": 0.6,
    "saf": 2.5,
}
_BATCH = 32


class Part(NamedTuple):
    """A claim or an answer that a head rules on."""

    head: str
    signals: dict[str, float]


class Read(NamedTuple):
    example: Example
    #: For each of its claims. It is a chance where no head is asked.
    parts: list[Part | float]

    def chance(self, heads: Mapping[str, Head]) -> float:
        chances = (
            chance(heads[p.head], p.signals) if isinstance(p, Part) else p for p in self.parts
        )
        return min(chances, default=0)


def read_sources(model: str) -> dict[str, list[Read]]:
    checker, read = checker_for(model), {}
    for sources, reader in ((claim_sources(), read_claims), (answer_sources(), read_answers)):
        for name, examples in sources.items():
            batches = in_batches(f"Reading {name}", examples, _BATCH, "examples")
            read[name] = [each for batch in batches for each in reader(checker, batch)]
    return read


def read_claims(checker: Checker, examples: Sequence[Example]) -> Iterable[Read]:
    claims = [list(examine_claims(checker, example.case)) for example in examples]
    inferences = iter(checker.judge.judge([pair for each in claims for _, pair in each if pair]))
    for example, each in zip(examples, claims, strict=True):
        parts: list[Part | float] = []
        for examined, pair in each:
            if isinstance(examined, Examined) and pair:
                signals = claim_signals(examined.signals, next(inferences))
                parts.append(Part(claim_kind(signals), signals))
            else:
                parts.append(float(isinstance(examined, Examined) and examined.objection is None))
        yield Read(example, parts)


def read_answers(checker: Checker, examples: Sequence[Example]) -> Iterable[Read]:
    """Each has one reference."""
    attempts = read_attempts(checker, [example.case for example in examples])
    for example, each in zip(examples, attempts, strict=True):
        parts: list[Part | float] = [
            float(bool(a.settled))
            if a.settled is not None or lacks_an_item(a)
            else Part(a.kind, a.signals)
            for a in each
        ]
        yield Read(example, parts)


def fitted(sources: Mapping[str, Sequence[Read]]) -> dict[str, Head]:
    return {name: _head(name, sources) for name in SIGNALS}


def _head(name: str, sources: Mapping[str, Sequence[Read]]) -> Head:
    rows, labels, importance = [], [], []
    for source, reads in sources.items():
        sides = [
            [
                part.signals
                for read in reads
                # Of a text that fails, nothing says which claim does.
                if read.example.label in side and (is_good(read.example) or len(read.parts) == 1)
                for part in read.parts
                if isinstance(part, Part) and name in (part.head, "contradicted", "partial")
            ]
            for side in _SIDES[name]
        ]
        weight = min(_SIDE, *map(len, sides)) * _SOURCE_WEIGHTS.get(source, 1)
        for label, side in zip((1, 0), sides, strict=True):
            rows += [[part[signal] for signal in SIGNALS[name]] for part in side]
            labels += [label] * len(side)
            importance += [weight / max(1, len(side))] * len(side)
    table, directions = np.array(rows, float), list(SIGNALS[name].values())
    weights = logistic_regression(table, np.array(labels), np.array(importance), directions)
    named = zip([*SIGNALS[name], "bias"], weights.round(3).tolist(), strict=True)
    return {signal: weight for signal, weight in named if weight or signal == "bias"}
