"""An alignment in, named differences out. Whether they stand is for a model's verdict to say."""

from samesense.compare.alignment import Alignment, Finding
from samesense.compare.antonyms import find_antonyms
from samesense.compare.categories import find_categories, find_other_question
from samesense.compare.degrees import find_degrees
from samesense.compare.names import find_names
from samesense.compare.negation import find_negations, find_opposed_answers
from samesense.compare.qualifiers import find_qualifiers
from samesense.compare.roles import find_roles
from samesense.compare.tense import find_ago_against_in, find_changed_tenses, find_unfinished
from samesense.compare.values import find_value_conflicts
from samesense.results import KINDS
from samesense.text.terms import Term

# Negations and roles come first, since they may cancel an opposite.
_FINDERS = (
    find_negations,
    find_opposed_answers,
    find_roles,
    find_antonyms,
    find_value_conflicts,
    find_changed_tenses,
    find_unfinished,
    find_ago_against_in,
    find_names,
    find_categories,
    find_other_question,
    find_qualifiers,
    find_degrees,
)


def find_conflicts(alignment: Alignment) -> list[Finding]:
    """The surest first. Where two fit the same words about as well, the earlier kind is kept."""
    found = [finding for finder in _FINDERS for finding in finder(alignment)]
    found.sort(key=lambda f: (not f.exact, -min(f.strength, 0.8), KINDS.index(f.kind), -f.strength))
    kept: list[Finding] = []
    claimed: set[Term] = set()
    for finding in found:
        terms = {*finding.a, *finding.b}
        # A negation's words may hold a second difference: "not red" against "blue".
        if finding.kind == "negation" or claimed.isdisjoint(terms):
            kept.append(finding)
            claimed |= terms if finding.kind != "negation" else set()
    return kept
