"""Naming differences by values, by the words' English glosses, and by crossed links."""

from collections.abc import Iterator
from itertools import combinations

from samesense.compare.alignment import Finding, Match
from samesense.compare.neutral.aligner import NeutralAlignment, is_copied
from samesense.lexicon.confidence import DOUBTFUL, EVEN, LIKELY, PLAUSIBLE, PROBABLE
from samesense.lexicon.word_lists import operator_clashes, poles
from samesense.lexicon.wordnet import NOUN
from samesense.results import CONFLICT_KINDS
from samesense.text.neutral import NeutralSentence
from samesense.text.terms import CONTENT, MARK, Term

_KIND_OF_RELATION = {"opposite": "antonym", "contrast": "category"}
# Names that are less alike than this out of context are no spellings of one.
_ONE_NAME = 0.85
# Words that changed places each have a match at least this good.
_ANCHORED = 0.75


def find_conflicts(alignment: NeutralAlignment) -> list[Finding]:
    """The surest first."""
    found = [
        *(each for match in alignment.matches if (each := _substituted(alignment, match))),
        *_negation(alignment),
        *_operators(alignment),
        *_roles(alignment),
    ]
    return sorted(found, key=lambda each: (-each.strength, CONFLICT_KINDS.index(each.kind)))


def _substituted(alignment: NeutralAlignment, match: Match) -> Finding | None:
    x, y, relation = match.a[0], match.b[0], match.relation
    if relation.name == "different value" and x.value and y.value:
        kind = "time" if "time" in (x.value.kind, y.value.kind) else x.value.kind
        # "A day" and "einen Tag" may count nothing.
        exact = not any(each.soft and each.figure == 1 for each in (x.value, y.value))
        return Finding(kind, match.a, match.b, 1 if exact else PLAUSIBLE, exact)
    if relation.name in _KIND_OF_RELATION:
        named = all(s.glosses[t].istitle() for s, t in ((alignment.a, x), (alignment.b, y)))
        kind = "name" if named else _KIND_OF_RELATION[relation.name]
        return Finding(kind, match.a, match.b, PROBABLE * relation.trust)
    evidence = min(alignment.a.name_evidence(x), alignment.b.name_evidence(y))
    if evidence >= LIKELY and not match.agrees and alignment.alone[x.index, y.index] < _ONE_NAME:
        return Finding("name", match.a, match.b, PLAUSIBLE)
    return None


def _negation(alignment: NeutralAlignment) -> Iterator[Finding]:
    """Languages differ in how many words one negation takes, so any against none counts most."""
    in_a, in_b = ([t for t in s.terms if t.kind == "negator"] for s in (alignment.a, alignment.b))
    if len(in_a) != len(in_b):
        fewer, more = sorted([in_a, in_b], key=len)
        alone = tuple(term for term in more if not alignment.agrees(term))
        if alone and all(map(alignment.agrees, fewer)):
            own = alignment.a if more is in_a else alignment.b
            yield alignment.finding("negation", own, alone, (), DOUBTFUL if fewer else PROBABLE)


def _operators(alignment: NeutralAlignment) -> Iterator[Finding]:
    """Words such as "before" and "after", or "all" and "some", each in one text only."""
    a, b = alignment.a, alignment.b
    only_a, only_b = (
        [t for t in own.terms if not t.is_content and t.kind != MARK and t.key not in other.keys]
        for own, other in ((a, b), (b, a))
    )
    for x in only_a:
        for y in only_b:
            if (clash := operator_clashes().get((x.key, y.key))) and clash[0] in CONFLICT_KINDS:
                yield Finding(clash[0], (x,), (y,), PROBABLE * clash[1])


def _roles(alignment: NeutralAlignment) -> Iterator[Finding]:
    """Two words that have changed places, while something between them has stayed."""
    if pair := exchanged_matches(alignment):
        first, second = pair
        yield Finding("role", first.a + second.a, second.b + first.b, EVEN)


def exchanged_matches(alignment: NeutralAlignment) -> tuple[Match, Match] | None:
    anchors = [
        match
        for match in alignment.matches
        if match.a[0].is_content and (match.agrees or match.similarity >= _ANCHORED)
    ]
    swaps = [
        (support, first, second)
        for first, second in combinations(anchors, 2)
        if second.b[0].index < first.b[0].index
        and (support := _in_each_others_place(alignment, first, second)) > 2
    ]
    return max(swaps, key=lambda swap: swap[0])[1:] if swaps else None


def _in_each_others_place(alignment: NeutralAlignment, first: Match, second: Match) -> float:
    return alignment.support(first.a[0], second.b[0]) + alignment.support(second.a[0], first.b[0])


def likeliest_conflict(alignment: NeutralAlignment) -> Finding | None:
    """For a conflict that the model is sure of and no finder saw: the words that fit worst."""
    a, b = alignment.a, alignment.b
    best = alignment.combined.max(1, initial=0), alignment.combined.max(0, initial=0)
    worst = [
        min(left, key=lambda t: (best[side][t.index] - 1) * (EVEN + own.weight(t)), default=None)
        for side, own in enumerate((a, b))
        for left in [[t for t in own.terms if t.kind != MARK and not is_copied(alignment, t)]]
    ]
    x, y = worst
    if x and y and min(best[0][x.index], best[1][y.index]) < _ANCHORED:
        return Finding(_nearest_kind(a, x, b, y), (x,), (y,), 0, guessed=True)
    anchors = [m for m in alignment.matches if m.agrees and m.a[0].kind == CONTENT]
    crossed = [(p, q) for p, q in combinations(anchors, 2) if q.b[0].index < p.b[0].index]
    added = None if x and y else x or y
    if crossed and not (added and added.is_content):
        first, second = max(crossed, key=lambda pair: pair[0].b[0].index - pair[1].b[0].index)
        return Finding("role", first.a + second.a, second.b + first.b, 0, guessed=True)
    if x and y:
        return Finding(_nearest_kind(a, x, b, y), (x,), (y,), 0, guessed=True)
    # A word that contradicts by being added is most often a negation.
    sides = ((x,) if x else (), (y,) if y else ())
    return Finding("negation", *sides, 0, guessed=True) if x or y else None


def _nearest_kind(a: NeutralSentence, x: Term, b: NeutralSentence, y: Term) -> str:
    if value := x.value or y.value:
        return value.kind
    if ("negator" in (x.kind, y.kind)) and x.kind != y.kind:
        return "negation"
    if min(a.name_evidence(x), b.name_evidence(y)) >= EVEN:
        return "name"
    if {x.kind, y.kind} <= {"pronoun", "possessive"}:
        return "role"
    if a.nearest.get(x) in poles() and b.nearest.get(y) in poles():
        return "antonym"
    nouns = x.is_content and y.is_content and NOUN in (a.part_of_speech(x), b.part_of_speech(y))
    return "category" if nouns else "antonym"
