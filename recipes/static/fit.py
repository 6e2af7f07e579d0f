"""Tuning the vectors, and fitting the weight of each shortfall."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from recipes.static.batches import SplitPairs
from recipes.static.student import Student
from samesense import progress
from samesense.adapt.encoder.lessons import Lessons
from samesense.adapt.encoder.optimising import pace, shuffled_steps
from samesense.models.protocols import TOP_SCORE
from samesense.models.static.alignment import SHORTFALLS


@dataclass(frozen=True)
class Schedule:
    epochs: int = 1
    batch_pairs: int = 96
    reshaper_rate: float = 4e-4
    offset_rate: float = 2e-2
    #: The weights of the losses on retrieval, and on how far vectors turn from their start.
    retrieving: float = 0.5
    staying: float = 2.0


#: The shortfalls' weights while the vectors are tuned.
STARTING_WEIGHTS = (2.0, 2.0, 2.0, 0.5, 0.6, 0.8)

# The embeddings of texts that score this much should find each other.
_RETRIEVED_SCORE = 3.8
_RETRIEVAL_SHARPNESS = 12.0
_WARM_UP = 0.05
_RIDGE, _SWEEPS = 0.02, 500


def tune_vectors(student: Student, lessons: Lessons, schedule: Schedule) -> None:
    """The loop is its own, since each step may touch only the rows that its batch uses."""
    pairs = SplitPairs(lessons.pairs, student.pieces)
    scores, weights = torch.from_numpy(lessons.scores), torch.from_numpy(lessons.weights)
    steps = shuffled_steps(pairs.lengths, schedule.epochs, schedule.batch_pairs, 1, seed=0)
    optimisers = (
        torch.optim.Adam(student.reshaper.parameters(), schedule.reshaper_rate),
        torch.optim.SparseAdam(student.offsets.parameters(), schedule.offset_rate),
    )
    paced = partial(pace, steps=len(steps), warm_up=_WARM_UP)
    pacers = [torch.optim.lr_scheduler.LambdaLR(each, paced) for each in optimisers]
    with progress.task("Tuning vectors", len(steps), "steps") as advance:
        for (rows,) in steps:
            aligned, turns = student(pairs.batch(rows))
            scored = aligned.score(STARTING_WEIGHTS)
            errors = 2 * functional.huber_loss(scored, scores[rows], reduction="none")
            missed = _retrieval_loss(aligned.embeddings, scores[rows] >= _RETRIEVED_SCORE)
            loss = (weights[rows] * errors).mean() + schedule.retrieving * missed
            (loss + schedule.staying * turns.mean()).backward()
            for optimiser, pacer in zip(optimisers, pacers, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                pacer.step()
            advance(1)


def _retrieval_loss(embeddings: Tensor, alike: Tensor) -> Tensor:
    """Each text of a like pair should pick its partner out of the whole batch."""
    logits = _RETRIEVAL_SHARPNESS * embeddings[0] @ embeddings[1].T
    missed = -(logits.log_softmax(0) + logits.log_softmax(1)).diagonal() / 2
    return (missed * alike).sum() / alike.sum().clamp(min=1)


def fit_weights(student: Student, domains: Sequence[Lessons]) -> dict[str, float]:
    """Least squares with no weight below 0, so that no difference can raise a score."""
    moments, wanted = _RIDGE * np.eye(len(SHORTFALLS)), np.zeros(len(SHORTFALLS))
    for domain in domains:
        found = _shortfalls(student, domain)
        # Each domain counts alike, whatever its size.
        weighted = found.T * domain.weights / len(found)
        moments += weighted @ found
        wanted += weighted @ (TOP_SCORE - domain.scores)
    weights = np.zeros(len(SHORTFALLS))
    for index in [*range(len(weights))] * _SWEEPS:
        step = (wanted[index] - moments[index] @ weights) / moments[index, index]
        weights[index] = max(0, weights[index] + step)
    return dict(zip(SHORTFALLS, weights.round(3).tolist(), strict=True))


def _shortfalls(student: Student, lessons: Lessons) -> NDArray[np.float32]:
    pairs = SplitPairs(lessons.pairs, student.pieces)
    batches = np.array_split(np.arange(len(lessons.pairs)), len(lessons.pairs) // 64 + 1)
    with torch.no_grad():
        return np.vstack([np.column_stack(student(pairs.batch(b))[0].shortfalls) for b in batches])
