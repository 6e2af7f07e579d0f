"""From the base vectors and the public data to a saved model."""

from pathlib import Path

import torch

from recipes.static.base_vectors import ENCODER, base_vectors
from recipes.static.examples import lessons_of, vector_pairs, weight_pairs
from recipes.static.fit import Schedule, fit_weights, tune_vectors
from recipes.static.student import Student
from samesense.models.saved import SavedModel
from samesense.models.static.model import KIND
from samesense.models.trained_pairs import trained_pairs_file


def train_fast(work: Path) -> SavedModel:
    """The model without its verdict. The slowest step's result is kept in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    base, tuning, domains = base_vectors(work), vector_pairs(), weight_pairs()
    torch.manual_seed(0)
    student = Student(base)
    tune_vectors(student, lessons_of(tuning), Schedule())
    seen = tuning + [pair for domain in domains for pair in domain]
    return SavedModel(
        kind=KIND,
        files=student.files() | trained_pairs_file((pair.a, pair.b) for pair in seen),
        settings={"weights": fit_weights(student, [lessons_of(each) for each in domains])},
        base_model=f"wordllama/l2_supercat, {ENCODER}",
        training_sets=tuple(sorted({pair.source for pair in seen})),
    )
