"""Reading the examples' signals, and fitting the heads on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from recipes.oneway.examples import Example, answer_sources, claim_sources, is_good, sample
from recipes.oneway.readings import checker_for
from recipes.verdict.fit import logistic_regression
from samesense.compare.one_way import Head, chance, judge_signals
from samesense.jobs.oneway.checker import Checker, Examined
from samesense.jobs.oneway.grading import read_attempts
from samesense.jobs.oneway.supporting import examine_claims
from samesense.progress import in_batches

# Each head's signals, and which way each may point. They are few, so as to carry over to new text.
_JUDGED = {"entailment": 1, "contradiction": -1}
_GRADED = {**_JUDGED, "correct": 1, "score": 1, "covered": 1}
SIGNALS = {
    "supported": {**_JUDGED, "lacking": -1, "lacking_value": -1, "lacking_name": -1, "in_order": 1}
    | {"spliced": -1, "misplaced": -1, "firm": -1},
    "contradicted": {"contradiction": 1, "covered": 1, "misplaced": 1, "finding": 1},
    "fact": {**_GRADED, "contained": 1, "lacking_value": -1},
    "explanation": {**_GRADED, "finding": -1},
    "partial": {**_GRADED, "finding": -1},
}
# The labels that each head tells apart.
_SIDES = {
    "supported": (["supported"], ["contradicted", "unsupported", "either"]),
    "contradicted": (["contradicted"], ["unsupported"]),
    "fact": (["correct"], ["partial", "incorrect"]),
    "explanation": (["correct"], ["partial", "incorrect"]),
    "partial": (["partial"], ["incorrect"]),
}
# Each source counts as this many examples, half of them of either side.
_SOURCE_WEIGHT = 200
# The larger judge reads this many of each source, since it is slow on a CPU.
_ACCURATE_SAMPLES = {"wice": 200, "saf": 100, "facts": 300, "explanations": 240}
_ACCURATE_SAMPLE, _BATCH = 160, 32


class Read(NamedTuple):
    example: Example
    #: The head that rules on it.
    head: str
    #: For each of its claims, the signals; or its chance, where no head is asked.
    parts: list[dict[str, float] | float]

    def chance(self, heads: Mapping[str, Head]) -> float:
        head = heads[self.head]
        return min((chance(head, p) if isinstance(p, dict) else p for p in self.parts), default=0)


def read_sources(model: str) -> dict[str, list[Read]]:
    checker, read = checker_for(model), {}
    for sources, reader in ((claim_sources(), read_claims), (answer_sources(), read_answers)):
        for name, examples in sources.items():
            size = _ACCURATE_SAMPLES.get(name, _ACCURATE_SAMPLE)
            chosen = sample(examples, size) if model == "accurate" else examples
            batches = in_batches(f"Reading {name}", chosen, _BATCH, "examples")
            read[name] = [each for batch in batches for each in reader(checker, batch)]
    return read


def read_claims(checker: Checker, examples: Sequence[Example]) -> Iterable[Read]:
    claims = [list(examine_claims(checker, example.case)) for example in examples]
    inferences = iter(checker.judge.judge([pair for each in claims for _, pair in each if pair]))
    for example, each in zip(examples, claims, strict=True):
        parts: list[dict[str, float] | float] = []
        for examined, pair in each:
            if isinstance(examined, Examined) and pair:
                parts.append(examined.signals | judge_signals(next(inferences)))
            else:
                parts.append(float(isinstance(examined, Examined) and examined.objection is None))
        yield Read(example, "supported", parts)


def read_answers(checker: Checker, examples: Sequence[Example]) -> Iterable[Read]:
    """Each has one reference."""
    attempts = read_attempts(checker, [example.case for example in examples])
    for example, each in zip(examples, attempts, strict=True):
        parts = [one.signals if one.settled is None else float(one.settled) for one in each]
        yield Read(example, each[0].kind if each else "fact", parts)


def fitted(sources: Iterable[Sequence[Read]]) -> dict[str, Head]:
    sources = list(sources)
    heads = {name: _head(name, sources) for name in SIGNALS}
    return {name: head for name, head in heads.items() if head}


def _head(name: str, sources: Sequence[Sequence[Read]]) -> Head:
    rows, labels, importance = [], [], []
    for source in sources:
        sides = [
            [
                part
                for read in source
                if read.example.label in side and (name in (read.head, "contradicted", "partial"))
                # Of a text that fails, nothing says which claim does.
                if is_good(read.example) or len(read.parts) == 1
                for part in read.parts
                if isinstance(part, dict)
            ]
            for side in _SIDES[name]
        ]
        weight = min(_SOURCE_WEIGHT / 2, *map(len, sides))
        for label, side in zip((1, 0), sides, strict=True):
            rows += [[part[signal] for signal in SIGNALS[name]] for part in side]
            labels += [label] * len(side)
            importance += [weight / max(1, len(side))] * len(side)
    if not any(importance):
        return {}
    table, directions = np.array(rows, float), list(SIGNALS[name].values())
    weights = logistic_regression(table, np.array(labels), np.array(importance), directions)
    named = zip([*SIGNALS[name], "bias"], weights.round(3).tolist(), strict=True)
    return {signal: weight for signal, weight in named if weight or signal == "bias"}
