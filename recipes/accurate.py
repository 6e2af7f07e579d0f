"""`python -m recipes.accurate FOLDER` fits the accurate model's head and saves it there."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.families import contrast_pairs, contrasts
from recipes.verdict.fit import logistic_regression
from samesense.models.accurate.model import KIND, NETWORKS, CrossEncoders
from samesense.models.compute import Compute
from samesense.models.registry import with_shipped_parts
from samesense.models.saved import SavedModel
from samesense.text.normalise import normalise

# These are chosen. A fit would flatter the similarity model, which has seen most scored pairs,
# and the inference model knows far more of entailment than the default model does.
SCORE = {"cross_encoder_score": 0.65, "default_score": 0.35}
_CHOSEN = {
    "score": SCORE,
    "contradiction": {"contradiction": 0.6, "default_contradiction": 0.4},
    "a_entails_b": {"a_entails_b": 0.85, "default_a_entails_b": 0.15},
    "b_entails_a": {"b_entails_a": 0.85, "default_b_entails_a": 0.15},
}
# The signals of equivalence, and which way each may point.
_DIRECTIONS = {
    "similarity": 1,
    "least_entails": 1,
    "most_entails": 1,
    "contradiction": -1,
    "default_equivalent": 1,
}
# Five weights need few pairs, and the large models are slow on a CPU.
_FAMILY_STEP = 3


def fitted() -> SavedModel:
    """Equivalence is fitted on families that the default model never trained on."""
    head = {**_CHOSEN, "equivalent": {}}
    settings = {"head": head, "parts": {"default": None}, "verdict": "default"}
    saved = SavedModel(KIND, {}, settings, ", ".join(NETWORKS), ("contrasts",))
    pairs = [
        pair
        for family in contrasts(development=True)[::_FAMILY_STEP]
        for pair in contrast_pairs(family)
        if pair.a == family.members["text"]
    ]
    scorer = CrossEncoders(with_shipped_parts(saved), Compute())
    read = scorer.read([(normalise(pair.a), normalise(pair.b)) for pair in pairs])
    table = np.array([[signals[name] for name in _DIRECTIONS] for _, signals in read])
    is_same = np.array([float(pair.label == "same") for pair in pairs])
    weights = logistic_regression(table, is_same, np.ones(len(pairs)), list(_DIRECTIONS.values()))
    equivalent = dict(zip([*_DIRECTIONS, "bias"], weights.round(4).tolist(), strict=True))
    return replace(saved, settings={**settings, "head": {**head, "equivalent": equivalent}})


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m recipes.accurate", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the head")
    folder = parser.parse_args().folder
    fitted().write(folder)
