"""The negation and antonym modules of section 2.2."""

from samesense.papers.samsung.sentence import Comparison, Sentence
from samesense.papers.samsung.wordnet_scores import Word, are_antonyms, word_of


def modified_share(comparison: Comparison) -> float:
    """The basic aligner's score, or 0 if either module objects."""
    objection = negation_differs(comparison) or has_antonyms(comparison)
    return 0.0 if objection else comparison.aligned_share


def negation_differs(comparison: Comparison) -> bool:
    return comparison.a.is_negated != comparison.b.is_negated


def has_antonyms(comparison: Comparison) -> bool:
    """Words found in both sentences don't count, or "men and women" would oppose itself."""
    a, b = _own_words(comparison.a, comparison.b), _own_words(comparison.b, comparison.a)
    return any(are_antonyms(x, y) for x in a for y in b)


def _own_words(sentence: Sentence, other: Sentence) -> list[Word]:
    shared = {word.lemma for word in other.words} | set(other.lowered)
    return [
        word_of(word)
        for word in sentence.content_words
        if shared.isdisjoint([word.lemma, word.text.lower()])
    ]
