"""How two terms stand to each other, as words, names or values."""

import re

from samesense.lexicon.confidence import LIKELY, PLAUSIBLE, VERY_LIKELY
from samesense.lexicon.relations import SLIP, Relation, opposition, relation_between, sure_relation
from samesense.lexicon.spelling import is_slip, name_skeleton, transliterated
from samesense.lexicon.word_lists import operator_clashes, poles, synonym_groups
from samesense.text.analysis import Sentence
from samesense.text.terms import Term
from samesense.text.values import Agreement

_IDENTICAL = Relation("identical")
_IDENTIFIER = re.compile(r"[a-z]{2,}[A-Z][a-z]")
# Short names are often one letter apart, and one of them a word: Maria and Mario.
_LONGEST_FIRST_NAME = 6
VALUE_RELATIONS = {
    Agreement.EQUAL: Relation("same value"),
    Agreement.COMPATIBLE: Relation("similar", 0.6),
    Agreement.AMBIGUOUS: Relation("ambiguous value", 0.5),
    Agreement.DIFFERENT: Relation("different value"),
}
# A grammar word and a value that say the same.
_COUNTING_WORDS = {"a": 1, "no": 0, "none": 0}
# These are opposites only in one slot, and the role and antonym finders look into that.
_WEAKLY_OPPOSED = frozenset(["to", "for"])


def value_relation(x: Term, y: Term) -> Relation | None:
    return VALUE_RELATIONS.get(x.value.compare(y.value)) if x.value and y.value else None


def content_relation(a: Sentence, x: Term, b: Sentence, y: Term) -> Relation | None:
    if x.word == y.word:
        return _as_one_word(x, y)
    if not (x.text + y.text).isascii() and transliterated(x.text) == transliterated(y.text):
        return Relation("spelling")
    if x.word.replace("'", "") == y.word.replace("'", ""):
        return Relation("spelling")
    if _IDENTIFIER.match(x.text) and _IDENTIFIER.match(y.text):
        return None
    if a.name_evidence(x) < LIKELY or b.name_evidence(y) < LIKELY:
        relation = relation_between(x.word, y.word)
        may_be_names = x.text.istitle() and y.text.istitle() and len(x.word) <= _LONGEST_FIRST_NAME
        return None if relation == SLIP and may_be_names else relation
    # Between names, a letter's difference is no slip, and a dictionary meaning no guide.
    if len(x.word) > 3 and name_skeleton(x.word) == name_skeleton(y.word):
        return Relation("spelling", VERY_LIKELY)
    relation = sure_relation(x.word, y.word)
    return relation if relation and relation.name not in ("contrast", "opposite") else None


def mixed_relation(x: Term, y: Term) -> Relation | None:
    """For a value and a word: first and last, Node.js and NodeJS, COVID-19 and Covid."""
    if x.word.replace(".", "") == y.word.replace(".", ""):
        return Relation("spelling")
    code, word = (x, y) if x.value else (y, x)
    written, meant = (code, word) if word.lexeme.is_known or not word.is_content else (word, code)
    if (
        not word.value
        and meant.word.isalpha()
        and not written.lexeme.is_known
        and is_slip(written.word, meant.word)
    ):
        return SLIP
    if re.sub(r"[\d ]", "", x.word) == re.sub(r"[\d ]", "", y.word):
        return Relation("similar", PLAUSIBLE)
    return sure_relation(x.word, y.word)


def grammar_relation(x: Term, y: Term) -> Relation | None:
    """For two terms of which one at least is no content word, or which are copies."""
    if x.word == y.word:
        return _as_one_word(x, y)
    if x.key == y.key:
        return Relation("inflection" if x.kind in ("auxiliary", "pronoun") else "synonym")
    for word, other in ((x, y), (y, x)):
        if other.is_content and not other.lexeme.is_known and is_slip(other.word, word.word):
            return SLIP
        if other.value and other.value.is_bare_number and word.key != "then":
            same = _COUNTING_WORDS.get(word.key, -1) == other.value.figure
            return Relation("same value") if same else None
    if x.kind == y.kind == "negator":
        return Relation("similar", PLAUSIBLE)
    (poles_x, groups_x), (poles_y, groups_y) = _listed(x), _listed(y)
    if opposed := opposition(poles_x, poles_y):
        return opposed._replace(trust=PLAUSIBLE) if {x.key, y.key} & _WEAKLY_OPPOSED else opposed
    if (x.key, y.key) in operator_clashes():
        return Relation("contrast", operator_clashes()[x.key, y.key][1])
    if groups_x & groups_y:
        return Relation("synonym", VERY_LIKELY)
    return Relation("similar", PLAUSIBLE) if poles_x & poles_y else None


def _as_one_word(x: Term, y: Term) -> Relation:
    return _IDENTICAL if x.text.casefold() == y.text.casefold() else Relation("spelling")


def _listed(term: Term) -> tuple[frozenset[int], frozenset[int]]:
    if term.is_content:
        return term.lexeme.poles, term.lexeme.synonym_groups
    return poles().get(term.key, frozenset()), synonym_groups().get(term.key, frozenset())
