"""The fast model's verdict, which needs more look-alikes to fit on than an encoder's does."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from recipes import splits
from recipes.static.examples import verdict_families
from recipes.verdict.examples import Example, fitting_examples
from recipes.verdict.fit import fit_verdict
from recipes.verdict.look_alikes import chance_neighbours, ladder_examples
from samesense.compare.evidence import evidence_of
from samesense.compare.scoring import fits_one_pass
from samesense.models.compute import Compute
from samesense.models.saved import SavedModel
from samesense.models.static.model import StaticVectors
from samesense.text.normalise import normalise

# A paraphrase that scores less looks like any text on its topic, and would vouch for them all.
_LEAST_SAME_SCORE = 3.0
_EDITED_SOURCES, _EDITS_OF_EACH = ("cannot/wikifactcheck", "paws"), 900


def with_verdict(saved: SavedModel, case_files: list[Path]) -> SavedModel:
    model = StaticVectors(saved, Compute())
    examples = [*fitting_examples(case_files), *ladder_examples(verdict_families())]
    examples += [*chance_neighbours(model), *_small_edits()]
    readings = model.align([(example.a, example.b) for example in examples])
    kept = [
        (example, reading)
        for example, reading in zip(examples, readings, strict=True)
        if example.label != "same" or reading.score >= _LEAST_SAME_SCORE
    ]
    signals = [evidence_of(example.a, example.b, reading).signals for example, reading in kept]
    verdict = fit_verdict([example for example, _ in kept], signals)
    return replace(saved, settings={**saved.settings, "verdict": verdict})


def _small_edits() -> Iterator[Example]:
    """Long sentences that one word sets apart, though nearly all of each is in the other."""
    for source in _EDITED_SOURCES:
        pairs = [pair for pair in splits.pairs("train") if pair.source.startswith(source)]
        for pair in random.Random(1).sample(pairs, _EDITS_OF_EACH):
            a, b = normalise(pair.a), normalise(pair.b)
            if a != b and fits_one_pass(a, b):
                yield Example("rewordings", a, b, "same" if pair.label == "same" else "partly")
