"""Scoring texts too long for one pass, by their sentences."""

import math
from collections.abc import Sequence

from samesense.retrieve.sentence_pairing import Pairing, ScorePairs, joined, pair_sentences
from samesense.text.normalise import normalise
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS, sentence_spans

TOP_SCORE = 5.0


def fits_one_pass(a: str, b: str) -> bool:
    """Whether two normalised texts are read whole rather than by sentences."""
    return max(len(a), len(b)) <= MAX_SENTENCE_CHARACTERS


def sentences_of(text: str) -> list[str]:
    return [normalise(text[start:end]) for start, end in sentence_spans(text)]


def score_by_sentences(a: str, b: str, score: ScorePairs) -> float:
    sentences_a, sentences_b = sentences_of(a), sentences_of(b)
    best_a, best_b = pair_sentences(sentences_a, sentences_b, score)
    return combined_score(sentences_a, best_a, sentences_b, best_b)


def paired_sentences(a: str, b: str, score: ScorePairs) -> list[tuple[str, str]]:
    sentences_a, sentences_b = sentences_of(a), sentences_of(b)
    best_a, best_b = pair_sentences(sentences_a, sentences_b, score)
    return [
        (joined(sentences_a, pairing.a), joined(sentences_b, pairing.b))
        for pairing in dict.fromkeys(best_a + best_b)
    ]


def combined_score(
    a: Sequence[str], best_a: Sequence[Pairing], b: Sequence[str], best_b: Sequence[Pairing]
) -> float:
    # A root mean square, so that one changed sentence isn't lost among many unchanged ones.
    shortfall = (_squared_shortfall(a, best_a) + _squared_shortfall(b, best_b)) / 2
    return TOP_SCORE - math.sqrt(shortfall)


def _squared_shortfall(sentences: Sequence[str], best: Sequence[Pairing]) -> float:
    weighted = math.fsum(
        len(sentence) * (TOP_SCORE - pairing.score) ** 2
        for sentence, pairing in zip(sentences, best, strict=True)
    )
    return weighted / sum(map(len, sentences))
