"""Two sentences, with the look-ups and alignments that several measures share."""

from samesense.lexicon.lazy import lazy
from samesense.papers.common.aligner import Links, align
from samesense.papers.common.syntax import Parse
from samesense.papers.sopa.alignment import ContentWords, greedy_alignment, hybrid_alignment
from samesense.papers.sopa.differentiate import Direction
from samesense.papers.sopa.knowledge import Knowledge
from samesense.papers.sopa.retrieval import RANKING_DEPTH, RETRIEVED_DOCUMENTS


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
