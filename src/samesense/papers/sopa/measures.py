"""The paper's Table 1: the 23 measures, by name and in order."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from samesense.models.inputs import Pair
from samesense.papers.common.aligner import aligned_share
from samesense.papers.common.parsing import parse_many
from samesense.papers.sopa import surface
from samesense.papers.sopa.comparison import Comparison, Sentence
from samesense.papers.sopa.concepts import conceptual_similarity
from samesense.papers.sopa.dependencies import dependency_similarity
from samesense.papers.sopa.geography import geographic_similarity
from samesense.papers.sopa.knowledge import Knowledge
from samesense.papers.sopa.retrieval import rank_biased_overlap, retrieval_similarity

MEASURES: dict[str, Callable[[Comparison], float]] = {
    "ngrams": lambda c: surface.ngram_similarity(c.a.words, c.b.words),
    "conceptual": lambda c: conceptual_similarity(
        c.a.tokens, c.b.tokens, c.knowledge.conceptual_formula
    ),
    "dependencies": lambda c: dependency_similarity(c.a.parse, c.b.parse),
    "edit_distance": lambda c: surface.edit_similarity(c.a.text, c.b.text),
    "tfidf_cosine": lambda c: surface.tfidf_cosine(c.a.words, c.b.words),
    "entity_overlap": lambda c: surface.entity_overlap(c.a.tokens, c.b.tokens),
    "jiang_conrath": lambda c: c.knowledge.information_content.jiang_conrath(
        c.a.tokens, c.b.tokens
    ),
    "retrieval_news": lambda c: retrieval_similarity(c.a.news, c.b.news),
    "geography": lambda c: geographic_similarity(c.a.places, c.b.places),
    "rank_biased_overlap": lambda c: rank_biased_overlap(c.a.news, c.b.news),
    "entity_linking": lambda c: surface.cosine(c.a.entities, c.b.entities),
    "retrieval_web": lambda c: retrieval_similarity(c.a.web, c.b.web),
    "skip_grams": lambda c: surface.skip_gram_similarity(c.a.words, c.b.words),
    "sphinx_wer": lambda c: surface.word_accuracy(c.a.words, c.b.words),
    "sultan": lambda c: aligned_share(c.a.parse, c.b.parse, c.sultan),
    "size_difference": lambda c: surface.size_difference(c.a.text, c.b.text),
    "hybrid_word2vec_ab": lambda c: c.hybrid_ab.hybrid_word2vec(),
    "hybrid_wordnet_ab": lambda c: c.hybrid_ab.hybrid_wordnet(),
    "hybrid_word2vec_ba": lambda c: c.hybrid_ba.hybrid_word2vec(),
    "hybrid_wordnet_ba": lambda c: c.hybrid_ba.hybrid_wordnet(),
    "greedy_ab": lambda c: max(0.0, c.greedy_ab),
    "greedy_ba": lambda c: max(0.0, c.greedy_ba),
    "greedy_average": lambda c: c.greedy_ab + c.greedy_ba,
}
ALL_MEASURES = tuple(MEASURES)
MEASURES_OF_2015, MEASURES_OF_2016 = ALL_MEASURES[:16], ALL_MEASURES[16:]


def compare(pairs: Sequence[Pair], knowledge: Knowledge) -> list[Comparison]:
    """Texts must be normalised and not blank. Each is analysed once."""
    parses = parse_many(dict.fromkeys(text for pair in pairs for text in pair))
    sentences = {parse.text: Sentence(parse, knowledge) for parse in parses}
    return [Comparison(sentences[a], sentences[b], knowledge) for a, b in pairs]


def measured(comparisons: Sequence[Comparison], names: Sequence[str]) -> NDArray[np.float64]:
    """One row for each comparison, and one column for each named measure."""
    rows = [[MEASURES[name](comparison) for name in names] for comparison in comparisons]
    return np.array(rows, dtype=np.float64).reshape(len(rows), len(names))
