"""An alignment under construction, and the dependency context of each sentence's words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from samesense.papers.common.aligner.words import IDENTICAL, Paraphrases, is_content, similarities
from samesense.papers.common.syntax import NO_HEAD, Parse, Token

VERB, NOUN, ADJECTIVE, ADVERB = WORD_CLASSES = ("V", "N", "J", "R")

_OBJECTS = {"dobj", "nsubjpass", "ccomp", "rel", "partmod"}
_CLAUSES = {"infmod", "partmod", "rcmod"}
_MODIFIERS = {"amod", "rcmod"}
# (governor's class, dependent's class): sets of relations that mean the same.
_EQUIVALENT = {
    (VERB, NOUN): [
        {"nsubj", "xsubj", "agent"},
        _OBJECTS,
        {"tmod", "prep_in", "prep_at", "prep_on"},
        {"iobj", "prep_to"},
    ],
    (VERB, VERB): [{"purpcl", "xcomp"}],
    (NOUN, NOUN): [{"poss", "nn", "prep_of", "prep_in", "prep_at", "prep_for"}],
    (NOUN, VERB): [_CLAUSES],
    (NOUN, ADJECTIVE): [_MODIFIERS],
}
# The same classes in one sentence: its relations, and those of the other sentence, in which
# governor and dependent have changed places ("the red car", "the car is red").
_CROSSED = {
    (NOUN, ADJECTIVE): (_MODIFIERS, {"nsubj"}),
    (VERB, NOUN): (_OBJECTS, _CLAUSES),
    (VERB, ADJECTIVE): ({"acomp"}, {"cop", "csubj"}),
    (VERB, VERB): ({"csubj"}, {"csubjpass"}),
}
Link = tuple[int, int]
# (token in a, token in b) -> how alike they are: 1, 0.9 for paraphrases, or less if only related.
Links = dict[Link, float]

# A candidate's rank is 0.9 similarity + 0.1 evidence (Sultan et al. 2014).
_SIMILARITY_WEIGHT = 0.9
# Sultan's textual context: this many words on either side.
WINDOW = 3


class Neighbour(NamedTuple):
    position: int
    label: str
    is_parent: bool
    # The classes of the arc's governor and dependent.
    classes: tuple[str, str]


def word_class(token: Token) -> str:
    return NOUN if token.tag == "PRP" else token.tag[:1]


def neighbours(parse: Parse) -> list[list[Neighbour]]:
    """The parents and children of each token."""
    found: list[list[Neighbour]] = [[] for _ in parse.tokens]
    for arc in parse.arcs:
        classes = word_class(parse.tokens[arc.head]), word_class(parse.tokens[arc.dependent])
        found[arc.head].append(Neighbour(arc.dependent, arc.label, False, classes))
        found[arc.dependent].append(Neighbour(arc.head, arc.label, True, classes))
    return found


def equivalent_neighbours(a: list[Neighbour], b: list[Neighbour]) -> Iterator[tuple[int, int]]:
    return ((x.position, y.position) for x in a for y in b if _equivalent(x, y))


def _equivalent(x: Neighbour, y: Neighbour) -> bool:
    if x.label == y.label:
        return True
    if x.is_parent != y.is_parent:
        return _crosses(x, y) or _crosses(y, x)
    groups = _EQUIVALENT.get(x.classes, []) + _EQUIVALENT.get(y.classes, [])
    return any(x.label in group and y.label in group for group in groups)


def _crosses(x: Neighbour, y: Neighbour) -> bool:
    own, other = _CROSSED.get(x.classes, ((), ()))
    return x.label in own and y.label in other


def anchors(a: Parse, b: Parse, links: Links) -> set[Link]:
    """The links, and once there are any, the places before and after both sentences.

    The place before is also where a root's governor is.
    """
    return {*links, (NO_HEAD, NO_HEAD), (len(a.tokens), len(b.tokens))} if links else set()


def agreements(a: Parse, b: Parse, links: Links) -> dict[Link, int]:
    """For pairs of tokens, how many of these four are linked: the words before them, the words
    after them, their governors, and any of their dependents. Pairs with none are left out."""
    below_a, below_b, linked = _dependents(a), _dependents(b), anchors(a, b, links)
    counts = Counter((i + step, j + step) for i, j in linked for step in (-1, 1))
    counts.update(pair for i, j in linked for pair in product(below_a[i], below_b[j]))
    counts.update({(a.tokens[i].head, b.tokens[j].head) for i, j in links})
    rows, columns = range(len(a.tokens)), range(len(b.tokens))
    return {(i, j): count for (i, j), count in counts.items() if i in rows and j in columns}


def _dependents(parse: Parse) -> dict[int, list[int]]:
    found = defaultdict(list)
    for token in parse.tokens:
        found[token.head].append(token.index)
    return found


class Side:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.words = [token.text.lower() for token in parse.tokens]
        self.content = [is_content(token) for token in parse.tokens]
        self.neighbours = neighbours(parse)
        self.taken: set[int] = set()

    def all_free(self, positions: Iterable[int]) -> bool:
        return self.taken.isdisjoint(positions)

    def free_tokens(self) -> list[Token]:
        return [token for token in self.parse.tokens if token.index not in self.taken]


class Alignment:
    def __init__(self, a: Parse, b: Parse, paraphrases: Paraphrases) -> None:
        self.a, self.b = Side(a), Side(b)
        self.paraphrases = paraphrases
        self.similar = similarities(a.tokens, b.tokens, paraphrases)
        self.links: Links = {}

    def both_ways(self) -> tuple[tuple[Side, Side], tuple[Side, Side]]:
        return (self.a, self.b), (self.b, self.a)

    def is_free(self, link: Link) -> bool:
        return link[0] not in self.a.taken and link[1] not in self.b.taken

    def add(self, link: Link, similarity: float = IDENTICAL) -> None:
        """`similarity` is for words that have none of their own, such as the parts of a name."""
        self.links[link] = self.similar.get(link, similarity)
        self.a.taken.add(link[0])
        self.b.taken.add(link[1])

    def remove(self, link: Link) -> None:
        del self.links[link]
        self.a.taken = {i for i, _ in self.links}
        self.b.taken = {j for _, j in self.links}

    def add_from(self, side: Side, own: int, other: int, similarity: float = IDENTICAL) -> None:
        self.add((own, other) if side is self.a else (other, own), similarity)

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
