"""An alignment under construction, which can be read from either sentence's side."""

from collections.abc import Callable, Iterable

from samesense.papers.common.aligner.dependencies import neighbours
from samesense.papers.common.aligner.paraphrases import Paraphrases
from samesense.papers.common.aligner.words import IDENTICAL, is_content, similarities
from samesense.papers.common.syntax import Parse

Link = tuple[int, int]
# (token in a, token in b) -> how alike they are: 1, or 0.9 for paraphrases.
Links = dict[Link, float]

# A candidate's rank is 0.9 similarity + 0.1 evidence.
_SIMILARITY_WEIGHT = 0.9


class Side:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.words = [token.text.lower() for token in parse.tokens]
        self.content = [is_content(token) for token in parse.tokens]
        self.neighbours = neighbours(parse)
        self.taken: set[int] = set()

    def all_free(self, positions: Iterable[int]) -> bool:
        return self.taken.isdisjoint(positions)


class Alignment:
    def __init__(self, a: Parse, b: Parse, paraphrases: Paraphrases) -> None:
        self.a, self.b = Side(a), Side(b)
        self.similar = similarities(a.tokens, b.tokens, paraphrases)
        self.links: Links = {}

    def both_ways(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        return (self.a, self.b), (self.b, self.a)

    def is_free(self, link: Link) -> bool:
        return link[0] not in self.a.taken and link[1] not in self.b.taken

    def add(self, link: Link) -> None:
        self.links[link] = self.similar.get(link, IDENTICAL)
        self.a.taken.add(link[0])
        self.b.taken.add(link[1])

    def add_from(self, side: Side, own: int, other: int) -> None:
        self.add((own, other) if side is self.a else (other, own))

    def candidates(self, *, content: bool) -> list[Link]:
        """Similar pairs of free words: both content words, or else not."""
        return [
            (i, j)
            for i, j in self.similar
            if (self.a.content[i] and self.b.content[j]) == content and self.is_free((i, j))
        ]

    def accept_best(
        self, evidence: dict[Link, float], then: Callable[[Link], None] | None = None
    ) -> None:
        """Link candidates one to one, best first. Ties go to the nearest relative position."""
        length_a, length_b = len(self.a.words), len(self.b.words)

        def rank(link: Link) -> tuple[float, float]:
            weight = _SIMILARITY_WEIGHT
            merit = weight * self.similar[link] + (1 - weight) * evidence[link]
            return -round(merit, 9), abs(link[0] / length_a - link[1] / length_b)

        for link in sorted(evidence, key=rank):
            if self.is_free(link):
                self.add(link)
                if then:
                    then(link)
