"""Roles that a word marks: the "from" and "to" of a journey, the "by" of a passive."""

from collections.abc import Iterator
from itertools import combinations

from samesense.compare.alignment import SKIPPED, Alignment, Finding, Match
from samesense.lexicon.confidence import EVEN, LIKELY, PROBABLE, VERY_LIKELY
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

_PERSONS = frozenset(["i", "you", "he", "she", "her", "we", "they"])
_DIRECTED = frozenset(["from", "to", "by", "for", "with", "before", "after", "until", "instead of"])
_SOURCE_OR_GOAL = ({"from", "to"}, {"from", "for"})
_NOUN_PHRASE = (*SKIPPED, "possessive")


def is_party(term: Term) -> bool:
    return term.is_content or term.key in _PERSONS


def find_exchanged_prepositions(alignment: Alignment) -> Iterator[Finding]:
    changed: list[tuple[Match, Term, Term]] = []
    for match in alignment.matches:
        if match.agrees and is_party(match.a[0]):
            x, y = _preposition(alignment.a, match.a[0]), _preposition(alignment.b, match.b[0])
            if x and y and x.key != y.key and {x.key, y.key} <= _DIRECTED:
                changed.append((match, x, y))
    for (first, x1, y1), (second, x2, y2) in combinations(changed, 2):
        if (x1.key, y1.key) == (y2.key, x2.key):
            a, b = (x1, *first.a, x2, *second.a), (y1, *first.b, y2, *second.b)
            yield Finding("role", a, b, 1 if {x1.key, y1.key} & {"from", "to"} else PROBABLE)
    for match, x, y in changed:
        # A gift from them, or to them; unless the parties changed places too.
        head = alignment.a.at(x.index - 1)
        same_head = (
            head
            and alignment.agrees(head)
            and alignment.are_matched(head, alignment.b.at(y.index - 1))
        )
        if {x.key, y.key} == {"by", "to"} and same_head and match.a[0].value:
            yield Finding(
                "quantity", (x, *match.a), (y, *match.b), VERY_LIKELY
            )  # fell by 10%, or to it
        turned = {x.key, y.key} in _SOURCE_OR_GOAL or _agent_or_goal(alignment, match, x, y)
        if turned and same_head and not _has_moved(alignment, match):
            yield Finding("role", (x, *match.a), (y, *match.b), LIKELY)


def _agent_or_goal(alignment: Alignment, match: Match, x: Term, y: Term) -> bool:
    """Sent by them, or to them."""
    if match.a[0].value or {x.key, y.key} not in ({"by", "to"}, {"by", "for"}):
        return False
    verb = alignment.a.at(x.index - 1)
    return bool(verb and alignment.a.is_passive(verb) and not verb.lexeme.is_in("perceiving"))


def _preposition(sentence: Sentence, word: Term) -> Term | None:
    for term in sentence.leftwards(word, skipping=_NOUN_PHRASE):
        if not term.is_content or word.index - term.index > 3:
            return term if term.kind in ("preposition", "relation") else None
    return None


def _has_moved(alignment: Alignment, match: Match) -> bool:
    earlier = (t for t in alignment.a.terms[: match.a[0].index] if is_party(t))
    return any(p.index > match.b[0].index for t in earlier for p in alignment.partners(t))


def find_changed_agents(alignment: Alignment) -> Iterator[Finding]:
    """The agent of a passive that is the object of the other text's active."""
    for own, other in alignment.sides:
        for verb in own.terms if any(term.key == "by" for term in own.terms) else ():
            match = alignment.match_of(verb)
            if not match or match.is_opposite or not own.is_passive(verb):
                continue
            active, by = alignment.partners(verb)[0], own.agent_marker(verb)
            if not by or active.kind != CONTENT or other.is_passive(active):
                continue
            agent = _nearest_party(alignment, own.terms[by.index + 1 : by.index + 5])
            subject = _nearest_party(alignment, other.terms[: active.index][::-1][:4])
            if not (agent and subject) or alignment.are_matched(agent, subject):
                continue
            target = alignment.partners(agent)[0]
            marker = _preposition(other, target)
            is_object = target.index > active.index and not (
                marker and marker.key in ("by", "of", "from")
            )
            if is_object and (active.word.endswith("ed") or other.part_of_speech(active) == "v"):
                here = (alignment.partners(subject)[0], verb, by, agent)
                strength = 1 if match.agrees else EVEN
                yield alignment.finding("role", own, here, (subject, active, target), strength)


def _nearest_party(alignment: Alignment, terms: list[Term]) -> Term | None:
    return next((term for term in terms if is_party(term) and alignment.agrees(term)), None)
