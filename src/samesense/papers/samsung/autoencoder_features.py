"""The twelve features beside the pooled matrix, in the order of section 2.1.3."""

import re

import numpy as np

from samesense.papers.samsung.distance_matrix import TreePair
from samesense.papers.samsung.encoder import RADIUS, Encoder
from samesense.papers.samsung.options import MatrixOptions
from samesense.papers.samsung.overlap import dice

# A hyphen is a sign only where it doesn't join two things, as in "3-1" or "B-52".
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")

# The roots' award is a sum over words. Without a limit, it would mostly measure length.
_LOWEST_ROOT_DISTANCE = -10.0


def numbers_in(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def extra_features(pair: TreePair, encoder: Encoder, options: MatrixOptions) -> dict[str, float]:
    a, b = pair.comparison.a, pair.comparison.b
    root_a, root_b = (points[-1] for points in pair.points(encoder, options))
    scores = pair.words.similarity(options.out_of_context)
    disjoint = np.where(pair.words.awards > 0, 0, pair.words.disjoint)
    numbers_a, numbers_b = numbers_in(a.parse.text), numbers_in(b.parse.text)
    root_distance = float(np.linalg.norm(root_a - root_b) - pair.similarity(options)[-1, -1])
    features = {
        "adjusted_root_distance": max(root_distance, _LOWEST_ROOT_DISTANCE),
        "root_cosine_distance": 1 - root_a @ root_b / RADIUS**2,
        "same_negation": a.is_negated == b.is_negated,
        "mean_out_of_context": _mean(*pair.words.out_of_context(options.out_of_context)),
        "mean_disjoint": _mean(disjoint.min(axis=1), disjoint.min(axis=0)),
        "mean_wordnet_similarity": _mean(scores.max(axis=1), scores.max(axis=0)),
        "aligner": pair.comparison.aligned_share,
        "numbers_agree": numbers_a == numbers_b,
        "same_numbers": bool(numbers_a) and numbers_a == numbers_b,
        "token_difference": abs(len(a.words) - len(b.words)),
        "numbers_contained": numbers_a <= numbers_b or numbers_b <= numbers_a,
        "token_overlap": dice(a.lowered, b.lowered),
    }
    return {name: float(value) for name, value in features.items()}


def _mean(of_a: np.ndarray, of_b: np.ndarray) -> float:
    """Over the words of both trees."""
    return float(np.concatenate([of_a, of_b]).mean())
