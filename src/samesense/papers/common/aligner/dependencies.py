"""Dependency context: which neighbours of two words stand to them in equivalent relations."""

from collections.abc import Iterator
from typing import NamedTuple

from samesense.papers.common.syntax import Parse, Token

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
