"""An alignment in, named differences out. Whether they stand is for `decide` to say.

Each finder is a pure function of the alignment, so their order doesn't matter.
"""

from samesense.compare.alignment import Alignment, Finding
from samesense.compare.finders.antonyms import find_antonyms
from samesense.compare.finders.categories import find_categories, find_other_question
from samesense.compare.finders.degrees import find_degrees
from samesense.compare.finders.names import find_names
from samesense.compare.finders.negation import find_negations, find_opposed_answers
from samesense.compare.finders.qualifiers import find_qualifiers
from samesense.compare.finders.roles import find_roles
from samesense.compare.finders.tense import (
    find_ago_against_in,
    find_changed_tenses,
    find_unfinished,
)
from samesense.compare.finders.values import find_value_conflicts
from samesense.lexicon.confidence import LIKELY
from samesense.results import KINDS
from samesense.text.terms import Term

FINDERS = (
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
    found = [finding for finder in FINDERS for finding in finder(alignment)]
    found.sort(key=_surest_first)
    kept: list[Finding] = []
    claimed: set[Term] = set()
    for finding in found:
        terms = {*finding.a, *finding.b}
        # A negation's words may hold a second difference: "not red" against "blue".
        if finding.kind == "negation" or claimed.isdisjoint(terms):
            kept.append(finding)
            claimed |= terms if finding.kind != "negation" else set()
    return kept


def _surest_first(finding: Finding) -> tuple[object, ...]:
    places = [term.index for term in finding.a], [term.index for term in finding.b]
    # From likely up, findings are equally sure, and their kinds settle which is kept.
    sureness = not finding.exact, -min(finding.strength, LIKELY)
    return *sureness, KINDS.index(finding.kind), -finding.strength, places
