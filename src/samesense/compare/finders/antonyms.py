"""Opposites in one place, unless a negation or an exchange of roles has cancelled them."""

from collections.abc import Iterator

from samesense.compare.alignment import Alignment, Finding, Match
from samesense.compare.finders.markers import is_party
from samesense.compare.finders.names import name_clash
from samesense.lexicon.confidence import UNLIKELY, VERY_LIKELY
from samesense.text.terms import CONTENT


def find_antonyms(alignment: Alignment) -> Iterator[Finding]:
    for match in alignment.matches:
        if (
            not match.is_opposite
            or match.a[0] in alignment.cancelled
            or name_clash(alignment, match)
        ):
            continue
        strength = match.relation.trust * alignment.placing(match)
        if match.relation.manner == "converse" and _has_other_subject(alignment, match):
            strength *= UNLIKELY
        kind = "negation" if match.relation.manner == "negated" else "antonym"
        yield Finding(kind, match.a, match.b, strength)
    for own, _ in alignment.sides:
        for term in alignment.unmatched(own):
            after = own.at(term.index + 1)
            lessens = term.key in ("less", "least") and term not in alignment.cancelled
            # "less dense" against "denser"
            if lessens and after and after.is_content and _is_like(alignment.match_of(after)):
                there = alignment.partners(after)
                yield alignment.finding("antonym", own, [term, after], there, VERY_LIKELY)


def _has_other_subject(alignment: Alignment, match: Match) -> bool:
    """What one party sells, another buys; and to be given is to get."""
    a, b = alignment.a, alignment.b
    x, y = match.a[0], match.b[0]
    if x.kind != CONTENT or not a.part_of_speech(x) == b.part_of_speech(y) == "v":
        return False
    subjects = [
        next(filter(is_party, side.leftwards(verb)), None) for side, verb in ((a, x), (b, y))
    ]
    same_subject = subjects == [None, None] or alignment.are_matched(*subjects)
    return not same_subject or a.is_passive(x) != b.is_passive(y)


def _is_like(match: Match | None) -> bool:
    return match is not None and (match.agrees or match.relation.name == "similar")
