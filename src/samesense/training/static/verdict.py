"""The fast model's verdict, which needs more look-alikes to fit on than an encoder's does."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from samesense.models.long_texts import fits_one_pass
from samesense.models.saved import SavedModel
from samesense.models.static.model import StaticVectors
from samesense.models.verdict import evidence_of
from samesense.text.normalise import normalise
from samesense.training import splits
from samesense.training.static.examples import against_the_original, verdict_families
from samesense.training.verdict.examples import Example, fitting_examples
from samesense.training.verdict.fit import fit_verdict

# Words can't show that a look-alike is unrelated, only that it isn't the same.
_LABELS = {
    "contradiction": "conflict",
    "details": "partly",
    "topic": "barely",
    "unrelated": "barely",
}
# A paraphrase that scores less looks like any text on its topic, and would vouch for them all.
_LEAST_SAME_SCORE = 3.0
_NEIGHBOURS, _SEARCHED_TEXTS, _MAX_CHARACTERS = 2000, 15_000, 90
# Captions are left out, since many describe one scene.
_SEARCHED_SOURCES = ("inference/mnli", "inference/nli-semi-auto-wiki", "rewordings", "sts12/OnWN")
_MAX_NEIGHBOUR_COSINE = 0.7
_EDITED_SOURCES, _EDITS_OF_EACH = ("cannot/wikifactcheck", "paws"), 900


def with_verdict(saved: SavedModel, case_files: list[Path]) -> SavedModel:
    model = StaticVectors(saved, "unfitted")
    examples = [*fitting_examples(case_files), *_ladder_examples(), *_chance_neighbours(model)]
    examples += _small_edits()
    readings = model._read([(example.a, example.b) for example in examples])
    kept = [
        (example, reading)
        for example, reading in zip(examples, readings, strict=True)
        if example.label != "same" or reading.score >= _LEAST_SAME_SCORE
    ]
    signals = [evidence_of(example.a, example.b, reading).signals for example, reading in kept]
    verdict = fit_verdict([example for example, _ in kept], signals)
    return replace(saved, settings={**saved.settings, "verdict": verdict})


def _ladder_examples() -> Iterator[Example]:
    for family in verdict_families():
        for pair in against_the_original(family):
            label = _LABELS.get(pair.label, pair.label)
            yield Example("rewordings", normalise(pair.a), normalise(pair.b), label)


def _small_edits() -> Iterator[Example]:
    """Long sentences that one word sets apart, though nearly all of each is in the other."""
    for source in _EDITED_SOURCES:
        pairs = [pair for pair in splits.pairs("train") if pair.source.startswith(source)]
        for pair in random.Random(1).sample(pairs, _EDITS_OF_EACH):
            a, b = normalise(pair.a), normalise(pair.b)
            if a != b and fits_one_pass(a, b):
                yield Example("rewordings", a, b, "same" if pair.label == "same" else "partly")


def _chance_neighbours(model: StaticVectors) -> Iterator[Example]:
    """Distinct texts with their nearest: most of what deduplicating asks a verdict on."""
    sources = (pair for pair in splits.pairs("train") if pair.source.startswith(_SEARCHED_SOURCES))
    texts = sorted({normalise(pair.a) for pair in sources if len(pair.a) <= _MAX_CHARACTERS})
    texts = random.Random(0).sample(texts, min(_SEARCHED_TEXTS, len(texts)))
    vectors = model.embed(texts)
    cosines = vectors[:_NEIGHBOURS] @ vectors.T
    # Any nearer may well be a paraphrase.
    nearest = np.where(cosines <= _MAX_NEIGHBOUR_COSINE, cosines, 0).argmax(1)
    for text, other in zip(texts, nearest.tolist(), strict=False):
        yield Example("rewordings", text, texts[other], "barely")
