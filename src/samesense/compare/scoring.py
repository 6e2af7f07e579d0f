"""Scoring texts of any length: whole if the scorer can take them, else by their sentences."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from samesense.errors import ModelError
from samesense.models.inputs import Pair
from samesense.models.protocols import TOP_SCORE, Glosser, Scorer
from samesense.text.normalise import normalise
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS

if TYPE_CHECKING:
    from samesense.compare.pairing import SentencePairer

#: Scores normalised, non-blank texts that fit one pass.
ScoreSentences = Callable[[Sequence[Pair]], Sequence[float]]


def fits_one_pass(a: str, b: str, longest: int = MAX_SENTENCE_CHARACTERS) -> bool:
    """Whether two normalised texts are read whole rather than by sentences."""
    return max(len(a), len(b)) <= longest


def in_order(a: str, b: str, symmetric: bool) -> Pair:
    """Rules break ties from left to right, so only a fixed order gives mirrored results."""
    return (b, a) if symmetric and normalise(a) > normalise(b) else (a, b)


def clipped(score: float) -> float:
    if math.isnan(score):
        raise ModelError("The model gave a score that isn't a number.")
    return min(max(float(score), 0.0), TOP_SCORE)


def sentence_scorer(scorer: Scorer) -> ScoreSentences:
    return partial(_score_sentences, scorer)


def _score_sentences(scorer: Scorer, pairs: Sequence[Pair]) -> list[float]:
    known = {(a, b): TOP_SCORE for a, b in pairs if a == b and scorer.info.identical_is_five}
    if wanted := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
        known.update(zip(wanted, map(clipped, scorer.score(wanted)), strict=True))
    return [known[pair] for pair in pairs]


def score_texts(
    pairs: Sequence[Pair], score: ScoreSentences, scorer: Scorer
) -> NDArray[np.float64]:
    """A blank text scores 0."""
    scores, info = np.zeros(len(pairs)), scorer.info
    short: dict[int, Pair] = {}
    for index, pair in enumerate(pairs):
        a, b = map(normalise, pair)
        if not (a and b):
            continue
        if fits_one_pass(a, b, info.max_characters):
            short[index] = (b, a) if info.symmetric and a > b else (a, b)
        elif a == b and info.identical_is_five:
            scores[index] = TOP_SCORE
        else:
            scores[index] = paired(*in_order(*pair, info.symmetric), score, scorer).overall_score()
    scores[list(short)] = score(list(short.values()))
    return scores


def passes_of(a: str, b: str, score: ScoreSentences, scorer: Scorer) -> list[Pair]:
    """What the scorer reads of two non-blank texts: both whole, or their paired sentences."""
    if fits_one_pass(*(whole := (normalise(a), normalise(b))), scorer.info.max_characters):
        return [whole]
    pairer = paired(a, b, score, scorer)
    return [pairer.links.joined(runs) for runs in pairer.counterparts()]


def paired(a: str, b: str, score: ScoreSentences, scorer: Scorer) -> "SentencePairer":
    # Imported here, since those who score short texts shouldn't wait for the word lists.
    from samesense.compare.pairing import SentencePairer
    from samesense.text.passages import passages_of

    longest = min(scorer.info.max_characters, MAX_SENTENCE_CHARACTERS)
    # Translations share no words, so only their vectors can propose them.
    embed = scorer.embed if isinstance(scorer, Glosser) else None
    sentences = passages_of(a, longest), passages_of(b, longest)
    pairer = SentencePairer(*sentences, score, longest, embed, any_language=embed is not None)
    pairer.link()
    return pairer
