"""Differences that cancel each other: "not" and "pass" against "fail"."""

from samesense.compare.alignment import Alignment
from samesense.compare.finders.negation import read_negations
from samesense.compare.finders.roles import read_roles
from samesense.text.analysis import Sentence
from samesense.text.terms import Term


def cancelled_terms(alignment: Alignment) -> frozenset[Term]:
    """Those of negations, of exchanged roles, and of "less expensive" against "cheaper"."""
    cancelled = {*alignment.once(read_negations).cancelled, *alignment.once(read_roles).cancelled}
    for match in alignment.matches:
        if match.is_opposite and match.a[0] not in cancelled:
            in_a = _lessener(alignment, alignment.a, match.a[0])
            in_b = _lessener(alignment, alignment.b, match.b[0])
            if len(lesseners := in_a + in_b) == 1:
                cancelled.update([*lesseners, *match.a, *match.b])
    return frozenset(cancelled)


def _lessener(alignment: Alignment, sentence: Sentence, term: Term) -> list[Term]:
    before = sentence.at(term.index - 1)
    lessens = before and before.key in ("less", "least") and not alignment.match_of(before)
    return [before] if before and lessens else []
