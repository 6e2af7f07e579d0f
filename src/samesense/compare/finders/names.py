"""One person, place or product where the other text has another."""

from collections.abc import Iterator, Sequence

from samesense.compare.alignment import Alignment, Finding, Match
from samesense.lexicon.confidence import EVEN, FAINT, LIKELY, PLAUSIBLE, VERY_LIKELY
from samesense.text.analysis import Sentence
from samesense.text.terms import Term


def find_names(alignment: Alignment) -> Iterator[Finding]:
    for match in alignment.matches:
        if strength := name_clash(alignment, match):
            a, b = _whole(alignment, alignment.a, match.a), _whole(alignment, alignment.b, match.b)
            yield Finding("name", a, b, strength)
    # Two names may be too unlike, and too far apart, to have been matched.
    left_a, left_b = (
        [t for t in own.terms if _is_foreign(t, own, other) and not _is_settled(alignment, own, t)]
        for own, other in alignment.sides
    )
    if left_a and left_b:
        a, b = (
            _whole(alignment, alignment.a, left_a[:1]),
            _whole(alignment, alignment.b, left_b[:1]),
        )
        yield Finding(
            "name", a, b, VERY_LIKELY if alignment.support(a[0], b[0]) >= 1 else PLAUSIBLE
        )


def name_clash(alignment: Alignment, match: Match) -> float:
    """How surely a match sets two different names against each other."""
    if match.agrees or not (match.a[0].is_content and match.b[0].is_content):
        return 0
    if (match.a[0].value and match.b[0].value) or (
        match.relation.name == "similar" and (match.a[0].value or match.b[0].value)
    ):
        return 0
    weaker, stronger = sorted(
        [_evidence(alignment.a, match.a[0]), _evidence(alignment.b, match.b[0])]
    )
    if match.relation.name in ("contrast", "opposite") and weaker < PLAUSIBLE:
        return 0
    if weaker >= EVEN or (weaker > 0 and stronger >= VERY_LIKELY):
        return (weaker + stronger) / 2 * alignment.placing(match)
    return 0


def _evidence(sentence: Sentence, term: Term) -> float:
    if term.value:
        return 1 if term.value.kind == "name" else FAINT * term.value.is_bare_number
    return sentence.name_evidence(term)


def _is_settled(alignment: Alignment, sentence: Sentence, term: Term) -> bool:
    beside = (sentence.at(term.index + step) for step in (-1, 1))
    if any(t and alignment.agrees(t) and _evidence(sentence, t) >= LIKELY for t in beside):
        return True  # It only makes a shared name fuller: "Barack" in "Barack Obama".
    match = alignment.match_of(term)
    return match is not None and (
        match.relation.name != "related" or name_clash(alignment, match) > 0
    )


def _is_foreign(term: Term, own: Sentence, other: Sentence) -> bool:
    capitals = term.value is not None or not term.text.islower()
    return capitals and term.word not in other.words and _evidence(own, term) >= LIKELY


def _whole(alignment: Alignment, sentence: Sentence, terms: Sequence[Term]) -> tuple[Term, ...]:
    """The terms with the rest of their name, as far as that differs too."""
    start, stop = terms[0].index, terms[-1].index + 1

    def belongs(term: Term | None) -> bool:
        return term is not None and _evidence(sentence, term) >= EVEN and not alignment.agrees(term)

    while belongs(sentence.at(start - 1)):
        start -= 1
    while belongs(sentence.at(stop)):
        stop += 1
    return tuple(sentence.terms[start:stop])
