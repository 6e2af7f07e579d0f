import numpy as np
import pytest
import torch

from recipes.static.base_vectors import with_hashed_rows
from recipes.static.batches import SplitPairs
from recipes.static.fit import STARTING_WEIGHTS, Schedule, fit_weights, tune_vectors
from recipes.static.student import Student
from samesense.adapt.encoder.lessons import Lessons
from samesense.model import build
from samesense.models.saved import SavedModel
from samesense.models.static.alignment import SHORTFALLS
from samesense.models.static.model import KIND

PIECES = "the a is not cat dog sofa couch red ##s .".split()
PAIRS = [
    ("the sofa is red.", "the couch is red."),
    ("the cats", "a dog is not a red cat 12 👍"),
    ("the dog is red", "the dog is not red"),
]


def lessons(scores):
    unknown = np.full((len(PAIRS), 4), np.nan, np.float32)
    return Lessons(PAIRS, np.float32(scores), unknown, np.ones(len(PAIRS), np.float32))


def exported(student):
    weights = dict(zip(SHORTFALLS, STARTING_WEIGHTS, strict=True))
    return build(SavedModel(KIND, student.files(), {"weights": weights}), "tiny")


@pytest.fixture
def student():
    torch.manual_seed(0)
    vectors = np.random.default_rng(0).normal(size=(len(PIECES), 64)).astype(np.float32) / 8
    return Student(with_hashed_rows(PIECES, vectors))


def test_tuning_brings_synonyms_together(student):
    def likeness():
        return exported(student).embed(["sofa", "couch"]).prod(0).sum()

    before = likeness()
    tune_vectors(student, lessons([5, 1, 3]), Schedule(epochs=30, offset_rate=0.1, staying=0))
    assert likeness() > before + 0.2


def test_the_saved_model_scores_as_the_one_that_was_trained(student):
    # One batch pads all pairs alike, and the saved model pads each its own way.
    aligned, _ = student(SplitPairs(PAIRS, PIECES).batch(np.arange(len(PAIRS))))
    trained = aligned.score(STARTING_WEIGHTS).detach().clip(0, 5)
    np.testing.assert_allclose(exported(student).score_pairs(PAIRS), trained, atol=0.05)


def test_weights_follow_the_labels_and_are_never_negative(student):
    against, indifferent = (fit_weights(student, [lessons([4, 1, last])]) for last in (1, 5))
    assert against["negation"] > 1
    assert indifferent["negation"] == min(indifferent.values()) == 0
