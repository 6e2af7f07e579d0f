"""Pairs that are alike without being the same: most of what a search asks a verdict on."""

import random
from collections.abc import Iterable, Iterator

import numpy as np

from recipes import splits
from recipes.families import LABELS, Family
from recipes.verdict.examples import Example
from samesense.models.protocols import Embedder
from samesense.text.normalise import normalise

# A look-alike may well be related. All that is sure is that it isn't the same.
_LABELS = {
    "contradiction": "conflict",
    "details": "partly",
    "topic": "barely",
    "unrelated": "barely",
}
_NEIGHBOURS, _SEARCHED_TEXTS, _MAX_CHARACTERS = 2000, 15_000, 90
# Captions are left out, since many describe one scene.
_SEARCHED_SOURCES = ("inference/mnli", "inference/nli-semi-auto-wiki", "rewordings", "sts12/OnWN")
_MAX_NEIGHBOUR_COSINE = 0.7


def ladder_examples(ladders: Iterable[Family]) -> Iterator[Example]:
    for ladder in ladders:
        original, *_ = ladder.members.values()
        for rung, text in list(ladder.members.items())[1:]:
            label = _LABELS.get(LABELS[rung], LABELS[rung])
            yield Example("rewordings", normalise(original), normalise(text), label)


def chance_neighbours(model: Embedder) -> Iterator[Example]:
    """Distinct texts with their nearest."""
    sources = (pair for pair in splits.pairs("train") if pair.source.startswith(_SEARCHED_SOURCES))
    texts = sorted({normalise(pair.a) for pair in sources if len(pair.a) <= _MAX_CHARACTERS})
    texts = random.Random(0).sample(texts, min(_SEARCHED_TEXTS, len(texts)))
    vectors = model.embed(texts)
    cosines = vectors[:_NEIGHBOURS] @ vectors.T
    # Any nearer may well be a paraphrase.
    nearest = np.where(cosines <= _MAX_NEIGHBOUR_COSINE, cosines, 0).argmax(1)
    for text, other in zip(texts, nearest.tolist(), strict=False):
        yield Example("neighbours", text, texts[other], "barely")
