"""Which terms of two sentences are counterparts, and what the finders ask about that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from samesense.lexicon.confidence import EVEN, PLAUSIBLE, VERY_LIKELY
from samesense.lexicon.relations import Relation
from samesense.text.analysis import Sentence
from samesense.text.terms import MARK, Term

#: Relations under which two terms say the same thing.
AGREEING = frozenset(
    [
        "identical",
        "spelling",
        "inflection",
        "derivation",
        "synonym",
        "same value",
        "acronym",
        "alias",
    ]
)
#: Counterparts by their place and the model's alignment only.
RELATED = Relation("related", 0)
#: Kinds of term that change no neighbour's place.
SKIPPED = ("determiner", "filler")
#: The `support` from which two terms stand in one slot.
ONE_SLOT = 1.5
_REACH = 4
_NEIGHBOUR_PLACING = 0.3
#: The `placing` of a match that has one side's neighbour in common, at least.
IN_PLACE = VERY_LIKELY

_Result = TypeVar("_Result")


class Match:
    __slots__ = ("a", "agrees", "b", "is_opposite", "relation", "similarity")

    def __init__(
        self, a: Sequence[Term], b: Sequence[Term], relation: Relation, similarity: float
    ) -> None:
        self.a, self.b = tuple(a), tuple(b)
        self.relation, self.similarity = relation, similarity
        self.agrees = relation.name in AGREEING
        self.is_opposite = relation.name == "opposite"


@dataclass(frozen=True)
class Finding:
    """A difference that a rule saw. The verdict decides whether it stands."""

    kind: str
    a: tuple[Term, ...]
    b: tuple[Term, ...]
    # From 0 to 1: how surely the rule's evidence makes a conflict.
    strength: float
    # Two values or codes that are unequal, which no model can talk away.
    exact: bool = False
    # Whether its kind is only the nearest, and its message must say so.
    guessed: bool = False


class Clashes(NamedTuple):
    """What stands of one sort of difference, and the terms whose differences cancel."""

    findings: Sequence[Finding]
    cancelled: frozenset[Term]


@dataclass(slots=True)
class _Slot:
    """What lies to one side of a term."""

    # 1 at the sentence's edge, less at a clause's, else 0.
    edge: float
    # The match of the very next term, and of the nearest content word that has one.
    neighbour: Match | None
    anchor: Match | None

    def likeness(self, other: "_Slot") -> float:
        if self.edge and other.edge:
            return min(self.edge, other.edge)
        if self.neighbour and self.neighbour is other.neighbour:
            return 1
        return EVEN if self.anchor and self.anchor is other.anchor else 0


class Alignment:
    def __init__(self, a: Sentence, b: Sentence, similarity: Sequence[Sequence[float]]) -> None:
        self.a, self.b = a, b
        self.similarity = similarity
        self._matches: dict[Term, Match] = {}
        self._in_order: list[Match] | None = None
        self._slots: dict[Term, tuple[_Slot, _Slot]] = {}
        #: Terms whose difference another one cancels: "not" and "pass", against "fail".
        self.cancelled: frozenset[Term] = frozenset()
        self._results: dict[Callable[[Alignment], Any], Any] = {}

    def once(self, read: Callable[["Alignment"], _Result]) -> _Result:
        """A pure function's result for the finished alignment, which several others need."""
        if read not in self._results:
            self._results[read] = read(self)
        result: _Result = self._results[read]
        return result

    @property
    def sides(self) -> tuple[tuple[Sentence, Sentence], ...]:
        """Each sentence with the other."""
        return (self.a, self.b), (self.b, self.a)

    def other_than(self, sentence: Sentence) -> Sentence:
        return self.b if sentence is self.a else self.a

    @property
    def matches(self) -> Sequence[Match]:
        if self._in_order is None:
            found = filter(None, map(self._matches.get, self.a.terms))
            self._in_order = list(dict.fromkeys(found))
        return self._in_order

    @property
    def substitutions(self) -> list[Match]:
        """The matches that don't agree, and that nothing has cancelled."""
        return [m for m in self.matches if not m.agrees and m.a[0] not in self.cancelled]

    def likeness(self, a: Sequence[Term], b: Sequence[Term]) -> float:
        """The best similarity between any of these terms of a and any of those of b."""
        return max([self.similarity[x.index][y.index] for x in a for y in b])

    def join(self, a: Sequence[Term], b: Sequence[Term], relation: Relation) -> None:
        match = Match(a, b, relation, self.likeness(a, b))
        for term in match.a + match.b:
            self._matches[term] = match
        self._in_order = None
        self._slots.clear()

    def match_of(self, term: Term | None) -> Match | None:
        return self._matches.get(term) if term else None

    def partners(self, term: Term) -> tuple[Term, ...]:
        match = self._matches.get(term)
        return () if match is None else match.b if term in match.a else match.a

    def agrees(self, term: Term) -> bool:
        match = self._matches.get(term)
        return match is not None and match.agrees

    def are_matched(self, x: Term | None, y: Term | None) -> bool:
        return self.match_of(x) is not None and self.match_of(x) is self.match_of(y)

    def unmatched(self, sentence: Sentence) -> list[Term]:
        return [term for term in sentence.terms if term not in self._matches]

    def finding(
        self, kind: str, own: Sentence, here: Iterable[Term], there: Iterable[Term], strength: float
    ) -> Finding:
        """A finding seen from one side: `here` is in `own`, and `there` in the other sentence."""
        a, b = (here, there) if own is self.a else (there, here)
        return Finding(kind, tuple(a), tuple(b), strength)

    def support(self, x: Term, y: Term) -> float:
        """From 0 to 2: how far `x` of a and `y` of b stand in the same slot."""
        left_a, right_a = self._slots.get(x) or self._place(self.a, x)
        left_b, right_b = self._slots.get(y) or self._place(self.b, y)
        return left_a.likeness(left_b) + right_a.likeness(right_b)

    def placing(self, match: Match) -> float:
        """From 0.6 to 1: a clash counts for more when its two sides stand in the same slot."""
        left = self._slot(self.a, match.a[0], -1).likeness(self._slot(self.b, match.b[0], -1))
        right = self._slot(self.a, match.a[-1], 1).likeness(self._slot(self.b, match.b[-1], 1))
        return min(1, PLAUSIBLE + _NEIGHBOUR_PLACING * (left + right))

    def _place(self, sentence: Sentence, term: Term) -> tuple[_Slot, _Slot]:
        self._slots[term] = self._slot(sentence, term, -1), self._slot(sentence, term, 1)
        return self._slots[term]

    def _slot(self, sentence: Sentence, term: Term, step: int) -> _Slot:
        start = term.index + 1 if step > 0 else max(0, term.index - _REACH)
        stop = start + _REACH if step > 0 else term.index
        near = [t for t in sentence.terms[start:stop][::step] if t.kind not in SKIPPED]
        if not near:
            return _Slot(1, None, None)
        edge = (near[0].kind == MARK) * (1 if len(near) < 2 else PLAUSIBLE)
        neighbour = self._matches.get(near[0])
        for each in near:
            if each.is_content and each in self._matches:
                return _Slot(edge, neighbour, self._matches[each])
        return _Slot(edge, neighbour, None)
