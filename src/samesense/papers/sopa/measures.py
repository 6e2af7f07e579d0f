"""The paper's Table 1: the 23 measures, and the look-ups and alignments that they share."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.lazy import lazy
from samesense.models.inputs import Pair
from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import (
    PARAPHRASES_FILE,
    Links,
    Paraphrases,
    align,
    aligned_share,
)
from samesense.papers.common.parsing import parse_many
from samesense.papers.common.syntax import Parse
from samesense.papers.common.vectors import WordVectors, find_vectors
from samesense.papers.sopa import surface
from samesense.papers.sopa.alignment import (
    ContentWords,
    Direction,
    greedy_alignment,
    hybrid_alignment,
)
from samesense.papers.sopa.concepts import (
    FORMULAS,
    InformationContent,
    conceptual_similarity,
    dependency_similarity,
)
from samesense.papers.sopa.geography import Gazetteer, geographic_similarity
from samesense.papers.sopa.retrieval import (
    RANKING_DEPTH,
    RETRIEVED_DOCUMENTS,
    EntityLinker,
    SearchIndex,
    rank_biased_overlap,
    retrieval_similarity,
)

NEWS, WEB, ENTITIES, PLACES = "news.npz", "web.npz", "entities.npz", "places.npz"
CONCEPT_COUNTS = "concept-counts.npz"


class Knowledge:
    """What the measures look things up in. A saved model holds all of it but the vectors."""

    def __init__(self, saved: SavedModel) -> None:
        self.news = SearchIndex(saved.arrays(NEWS))
        self.web = SearchIndex(saved.arrays(WEB))
        self.linker = EntityLinker(saved.arrays(ENTITIES))
        self.gazetteer = Gazetteer(saved.arrays(PLACES))
        self.information_content = InformationContent(saved.arrays(CONCEPT_COUNTS))
        self.paraphrases = Paraphrases(saved.files[PARAPHRASES_FILE])
        self.conceptual_formula = FORMULAS[saved.settings["conceptual"]]
        self._vectors_description = saved.settings["vectors"]
        self._vectors: WordVectors | None = None

    def vectors(self) -> WordVectors:
        """Found on first use, since measures 1 to 16 need none."""
        if self._vectors is None:
            self._vectors = find_vectors(self._vectors_description)
        return self._vectors


class Sentence:
    def __init__(self, parse: Parse, knowledge: Knowledge) -> None:
        self.parse = parse
        self.text = parse.text
        self.tokens = parse.tokens
        self.words = [token.text for token in parse.tokens]
        self.news = knowledge.news.search(parse.text, RANKING_DEPTH)
        self.web = knowledge.web.search(parse.text, RETRIEVED_DOCUMENTS)
        self.entities = knowledge.linker.link(parse)
        self.places = knowledge.gazetteer.places(parse)
        self._knowledge = knowledge

    @lazy
    def content(self) -> ContentWords:
        return ContentWords.of(self.parse, self._knowledge.vectors())


class Comparison:
    def __init__(self, a: Sentence, b: Sentence, knowledge: Knowledge) -> None:
        self.a, self.b, self.knowledge = a, b, knowledge
        self.sultan: Links = align(a.parse, b.parse, knowledge.paraphrases)

    @lazy
    def hybrid_ab(self) -> Direction:
        a, b = self.a.content, self.b.content
        return Direction(a.words, b.words, hybrid_alignment(a, b, self.sultan))

    @lazy
    def hybrid_ba(self) -> Direction:
        a, b = self.a.content, self.b.content
        return Direction(b.words, a.words, hybrid_alignment(b, a, ((j, i) for i, j in self.sultan)))

    @lazy
    def greedy_ab(self) -> float:
        a, b = self.a.content, self.b.content
        return Direction(a.words, b.words, greedy_alignment(a, b)).greedy()

    @lazy
    def greedy_ba(self) -> float:
        a, b = self.a.content, self.b.content
        return Direction(b.words, a.words, greedy_alignment(b, a)).greedy()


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
