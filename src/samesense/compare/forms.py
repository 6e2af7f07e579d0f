"""The tokens that only their like can account for: symbols, values, letters, names, unknown words.

No model's opinion outweighs these, and none is needed to find them. `decide` is given them for
every pair, so a job may ask first and skip the model.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

from samesense.compare.edits import edit_model
from samesense.compare.phrases import alias_runs, respellings
from samesense.compare.policy import Aliases, Policy
from samesense.compare.term_relations import content_relation, grammar_relation, mixed_relation
from samesense.lexicon.confidence import LIKELY, PLAUSIBLE
from samesense.lexicon.spelling import is_abbreviation
from samesense.results import DETAIL
from samesense.text.analysis import Sentence, analysed
from samesense.text.literals import is_letter, is_symbol
from samesense.text.terms import CONTENT, Term
from samesense.text.values import Agreement

if TYPE_CHECKING:
    from samesense.text.neutral import NeutralSentence

SYMBOL, LETTER, VALUE, WORD = "symbol", "letter", "value", "word"
#: Any word that a document has changed, where the English rules can't tell what is only wording.
CHANGED = "changed"

# Longer texts are left to their sentences, each of which is checked too.
_LONGEST = 2_000
_SPOKEN = {
    "=": ("equal", "equals", "be"),
    "≠": ("!=",),
    "!=": ("≠",),
    "+": ("and", "with", "positive"),
    "-": ("minus", "negative", "to"),
    "/": ("or", "per", "and", "with", "a", "all"),
    "@": ("at",),
    "#": ("number",),
    "%": ("percent", "percentage"),
    "~": ("about", "around", "approximately"),
    "→": ("to",),
}
_BY_FORM = frozenset(["identical", "spelling", "inflection", "derivation", "synonym", "same value"])
_RANGE, _LIST = "range", "list"
_RANGE_OR_LIST = {_RANGE: _LIST, _LIST: _RANGE}
_FENCED = re.compile(r"```\w*(.*)```", re.DOTALL)


class Stray(NamedTuple):
    """A token that the other text has nothing to account for."""

    term: Term
    #: SYMBOL, LETTER, VALUE, WORD or CHANGED.
    sort: str
    #: 0 for the first text, or 1.
    side: int

    @property
    def kind(self) -> str:
        """The kind of difference that `ignore` would have to name."""
        if self.term.value:
            return self.term.value.kind
        return DETAIL if self.sort in (SYMBOL, CHANGED) else "name"


def strays(a: Sentence, b: Sentence, aliases: Aliases = ()) -> list[Stray]:
    """Only a token that differs can account for another that does."""
    only = _differing(a, b, aliases), _differing(b, a, aliases)
    found: list[Stray] = []
    doubtful: list[list[Stray]] = [[], []]
    for side, (own, other) in enumerate(((a, b), (b, a))):
        spare = list(only[1 - side])
        sorts = {t: sort for t in only[side] if (sort := _sort(own, t)) or _may_be_name(own, t)}
        runs = (run for each in spare if sorts for _, run in respellings(each, other, own))
        respelled = {term for run in runs for term in run}
        for term, sort in sorts.items():
            if not (term in respelled or _is_accounted(term, sort, own, other, spare)):
                is_sure = sort and not _only_fills_out_a_name(own, other, term)
                (found if is_sure else doubtful[side]).append(Stray(term, sort or WORD, side))
    # "Rose" is a word too, and "Nelson" may fill out "Mandela": these count only against a name.
    named = [
        bool(doubtful[side]) or any((s.sort, s.side) == (WORD, side) for s in found)
        for side in (0, 1)
    ]
    return found + (doubtful[0] + doubtful[1] if all(named) else []) + list(_reversed(a, b))


def neutral_strays(a: "NeutralSentence", b: "NeutralSentence", aliases: Aliases) -> list[Stray]:
    """As `strays`, in any language. Words are left to the model; letters count only in pairs."""
    found: list[Stray] = []
    for side, (own, other) in enumerate(((a, b), (b, a))):
        shared = (group for group in aliases if any(other.alias_runs(group)))
        aliased = {term for group in shared for run in own.alias_runs(group) for term in run}
        for sort, terms in zip((VALUE, SYMBOL, LETTER), own.literals_lacked_by(other), strict=True):
            found += [Stray(term, sort, side) for term in terms if term not in aliased]
    if len({each.side for each in found if each.sort == LETTER}) < 2:
        found = [each for each in found if each.sort != LETTER]
    return found + [each for each in _reversed(a, b) if each.sort == SYMBOL]


def barring(found: Sequence[Stray], policy: Policy) -> list[Stray]:
    """Those that rule out "same" under a policy."""
    overlooked = policy.ignore - {DETAIL}
    left = [s for s in found if s.sort not in policy.vouched and s.kind not in overlooked]
    sorts = [{s.sort for s in left if s.side == side} for side in (0, 1)]
    if DETAIL in policy.ignore:
        return [s for s in left if s.sort in sorts[1 - s.side]]
    return left


def barring_in_texts(a: str, b: str, policy: Policy) -> list[Stray]:
    """For two whole, normalised texts."""
    if a == b or max(len(a), len(b)) > _LONGEST or same_data(a, b):
        return []
    if policy.neutral:
        from samesense.text.neutral import NeutralSentence

        both = NeutralSentence(a, policy.languages), NeutralSentence(b, policy.languages)
        return barring(neutral_strays(*both, policy.aliases), policy)
    return barring(strays(analysed(a), analysed(b), policy.aliases), policy)


def ruled_out(a: str, b: str, policy: Policy) -> bool:
    """Whether a job can't accept two normalised texts, whatever the model says of them."""
    found = barring_in_texts(a, b, policy)
    if policy.min_score is None:
        return bool(found)
    in_a, in_b = (
        [s.term.value for s in found if s.side == side and s.term.value] for side in (0, 1)
    )
    return any(x.compare(y) == Agreement.DIFFERENT for x, y in product(in_a, in_b))


def same_data(a: str, b: str) -> bool | None:
    """Whether two JSON objects or arrays hold the same. None if either text is something else."""
    data = _data(a)
    other = data and _data(b)
    return data == other if data and other else None


def _data(text: str) -> str | None:
    fenced = _FENCED.fullmatch(text := text.strip())
    if not (text := fenced[1].strip() if fenced else text).startswith(("{", "[")):
        return None

    def number(written: str) -> Decimal:
        sign, digits, exponent = Decimal(written).as_tuple()
        kept = "".join(map(str, digits)).rstrip("0")
        return Decimal(
            f"{'-' * sign}{kept}e{int(exponent) + len(digits) - len(kept)}" if kept else 0
        )

    def members(pairs: list[tuple[str, object]]) -> tuple[object, ...]:
        return tuple(sorted(pairs, key=lambda pair: pair[0]))

    try:
        # By its repr, since Python takes true for 1.
        return repr(
            json.loads(text, object_pairs_hook=members, parse_int=number, parse_float=number)
        )
    except (ValueError, ArithmeticError, RecursionError):
        return None


def _differing(own: Sentence, other: Sentence, aliases: Aliases) -> list[Term]:
    """The terms of which the other text has no copy left, nor an alias."""
    copies = Counter(_spelling(other, term) for term in other.terms)
    aliased = {
        term
        for group in aliases
        if any(alias_runs(other, group))
        for run in alias_runs(own, group)
        for term in run
    }
    left = []
    for term in own.terms:
        copies[spelling := _spelling(own, term)] -= 1
        if copies[spelling] < 0 and term not in aliased:
            left.append(term)
    return left


def _spelling(sentence: Sentence, term: Term) -> str:
    if term.value:
        return term.text
    return term.word.upper() if len(term.text) == 1 and is_letter(sentence, term) else term.word


def _sort(sentence: Sentence, term: Term) -> str:
    """What sort of token it is, or "" for one that a model may vouch for."""
    if term.value:
        return "" if term.value.soft and term.text[0].isalpha() else VALUE
    if is_symbol(sentence, term):
        return SYMBOL
    if is_letter(sentence, term):
        return LETTER
    if term.kind != CONTENT or not term.text[0].isalnum() or term.word in edit_model().words:
        return ""
    is_initials = term.text.isupper() and len(term.text) <= 3 and not sentence.text.isupper()
    if is_initials or (term.index and not term.text.islower() and not term.lexeme.is_known):
        return WORD
    if term.lexeme.is_known and sentence.name_evidence(term) < LIKELY:
        return ""
    return "" if term.lexeme.is_ordinary else WORD


def _may_be_name(sentence: Sentence, term: Term) -> bool:
    if not term.text[0].isupper() or sentence.name_evidence(term) < PLAUSIBLE:
        return False
    return term.index > 0 or term.lexeme.usage["v"] < LIKELY  # Not the "Tell" of "Tell Mia".


def _only_fills_out_a_name(own: Sentence, other: Sentence, term: Term) -> bool:
    beside = filter(None, map(own.at, (term.index - 1, term.index + 1)))
    shared = any(t.word in other.words and own.name_evidence(t) >= LIKELY for t in beside)
    return (
        shared
        and term.text.istitle()
        and len(term.text) > 2
        and term.lexeme.is_proper
        and not term.value
    )


def _is_accounted(term: Term, sort: str, own: Sentence, other: Sentence, spare: list[Term]) -> bool:
    """A spare term that accounts for a symbol or a value is used up."""
    if sort in (WORD, "") and term.word in other.words:
        return True
    if sort != SYMBOL and any(respellings(term, own, other)):
        return True
    for each in spare:
        if _stands_for(each, term, sort, other, own):
            if sort in (SYMBOL, VALUE):
                spare.remove(each)
            return True
    return False


def _stands_for(x: Term, term: Term, sort: str, there: Sentence, here: Sentence) -> bool:
    if x.value and term.value:
        return x.value.compare(term.value) == Agreement.EQUAL
    if sort == SYMBOL:
        spoken = _SPOKEN.get(term.text, ())
        return x.key == term.key or x.key in spoken or x.word in spoken
    if sort == LETTER:
        # One text may be in capitals, where an article looks like a letter.
        in_place = term.word == "i" or _neighbours(there, x) == _neighbours(here, term)
        return x.word == term.word and in_place
    if _abbreviates(term, x) or (x.is_content and _abbreviates(x, term)):
        return True
    if x.kind == term.kind == CONTENT:
        relation = content_relation(here, term, there, x)
    else:
        relation = mixed_relation(term, x) if x.is_content else grammar_relation(term, x)
    return relation is not None and relation.name in _BY_FORM


def _abbreviates(short: Term, word: Term) -> bool:
    # TX is an abbreviation of Texas, but Niger is none of Nigeria.
    both_names = all(t.lexeme.is_proper and t.text.istitle() for t in (short, word))
    return word.word.isalpha() and is_abbreviation(short.word, word.word) and not both_names


def _neighbours(sentence: Sentence, term: Term) -> list[str]:
    return [each.word for each in filter(None, map(sentence.at, (term.index - 1, term.index + 1)))]


def _reversed(a: Sentence, b: Sentence) -> Iterator[Stray]:
    """Operands that changed places, as in "a - b" and "b - a", or a range that became a list."""
    if in_a := _operations(a):
        in_b = _operations(b)
        for (left, joint, right), terms in in_a.items():
            turned = joint != _LIST and in_b.get((right, joint, left))
            rejoined = joint in _RANGE_OR_LIST and in_b.get((left, _RANGE_OR_LIST[joint], right))
            if (left, joint, right) not in in_b and (others := turned or rejoined):
                sort = VALUE if joint in _RANGE_OR_LIST else SYMBOL
                yield from (Stray(term, sort, 0) for term in terms)
                yield from (Stray(term, sort, 1) for term in others)


def _operations(sentence: Sentence) -> dict[tuple[str, str, str], tuple[Term, ...]]:
    """Each two operands with what joins them."""
    found: dict[tuple[str, str, str], tuple[Term, ...]] = {}
    for x, y in pairwise(sentence.terms):
        z = sentence.at(y.index + 1)
        if _is_number(x) and _is_number(y):
            found[x.word, _RANGE, y.word] = x, y
        elif z and _is_number(x) and _is_number(z) and y.key in (",", "and", "or"):
            found[x.word, _LIST, z.word] = x, z
        elif z and y.key not in ("and", "/") and is_symbol(sentence, y):
            found[x.word, y.word, z.word] = x, y, z
    return found


def _is_number(term: Term) -> bool:
    return term.value is not None and term.value.is_bare_number
