"""Training the head and the metric, which give the score."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from recipes.multilingual.examples import Example
from samesense.models.multilingual.features import Features, features_of, side_of
from samesense.models.multilingual.glossary import Glossary
from samesense.models.multilingual.head import Head, Metric
from samesense.models.multilingual.networks import Encoder

WIDTH, MEMBERS = 32, 4
_EPOCHS, _BATCH_PAIRS = 12, 48
_LEARNING_RATE, _WEIGHT_DECAY, _WARM_UP = 4e-3, 0.05, 0.15
# By SemEval's scale, a swap that changes the meaning leaves the two roughly equivalent.
_SWAPPED, _PARAPHRASED = 3.0, 4.9
_ENCODED_PAIRS = 512
_METRIC_EPOCHS, _METRIC_BATCH, _METRIC_RATE, _METRIC_RIDGE = 8, 256, 3e-3, 0.01


def features_for(
    examples: Sequence[Example], encoder: Encoder, glossary: Glossary
) -> list[Features]:
    found = []
    for start in range(0, len(examples), _ENCODED_PAIRS):
        pairs = [sorted((each.a, each.b)) for each in examples[start : start + _ENCODED_PAIRS]]
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        encoded = zip(texts, encoder.encode(texts), strict=True)
        sides = {text: side_of(text, each, glossary) for text, each in encoded}
        found += [features_of(sides[a], sides[b]) for a, b in pairs]
    return found


def trained_head(examples: Sequence[Example], features: Sequence[Features]) -> Head:
    torch.manual_seed(0)
    rng, targets = random.Random(0), torch.tensor([*map(_target, examples)])
    head = Head(features[0].a.shape[1], WIDTH, MEMBERS)
    optimiser = torch.optim.AdamW(head.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    steps = _EPOCHS * -(-len(examples) // _BATCH_PAIRS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=steps, pct_start=_WARM_UP
    )
    lengths = [max(len(each.a), len(each.b)) for each in features]
    for _ in range(_EPOCHS):
        # Roughly by length, to save padding.
        order = sorted(range(len(examples)), key=lambda row: lengths[row] * rng.uniform(0.8, 1.25))
        batches = [order[at : at + _BATCH_PAIRS] for at in range(0, len(order), _BATCH_PAIRS)]
        rng.shuffle(batches)
        for rows in batches:
            loss = (head([features[row] for row in rows]) - targets[rows]).square().mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return head


def trained_metric(examples: Sequence[Example], encoder: Encoder) -> Metric:
    """On graded pairs alone, since a sentence vector hardly shows a swap."""
    graded = [each for each in examples if each.source != "paws-x"]
    vectors = [
        encoded.vector
        for start in range(0, len(graded), _ENCODED_PAIRS)
        for part in [graded[start : start + _ENCODED_PAIRS]]
        for encoded in encoder.encode([text for each in part for text in (each.a, each.b)])
    ]
    pairs = torch.tensor(np.array(vectors)).reshape(len(graded), 2, -1)
    torch.manual_seed(0)
    metric, targets = Metric(pairs.shape[2]), torch.tensor([each.gold for each in graded])
    optimiser = torch.optim.Adam(metric.parameters(), _METRIC_RATE)
    batches = [
        rows
        for _ in range(_METRIC_EPOCHS)
        for rows in torch.randperm(len(graded)).split(_METRIC_BATCH)
    ]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in batches:
        error = (metric(pairs[rows]) - targets[rows]).square().mean()
        optimiser.zero_grad()
        (error + _METRIC_RIDGE * metric.change.square().sum()).backward()
        optimiser.step()
        schedule.step()
    return metric


def _target(example: Example) -> float:
    if example.source == "paws-x":
        return _PARAPHRASED if example.gold else _SWAPPED
    return example.gold
