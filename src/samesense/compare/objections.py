"""When a sentence is so plainly against a claim that no judge's opinion outweighs it.

In each `Evidence` here, a is the source's sentence, which may say more, and b is the claim.
"""

from collections.abc import Container, Iterator
from itertools import takewhile

from samesense.compare.alignment import AGREEING, Alignment, Finding
from samesense.compare.corrections import corrections
from samesense.compare.evidence import Evidence
from samesense.compare.forms import LETTER, SYMBOL
from samesense.compare.one_way import BREAKS, is_particular
from samesense.compare.policy import Policy
from samesense.lexicon.confidence import FIRM, NOTABLE
from samesense.lexicon.relations import relation_between
from samesense.results import DETAIL
from samesense.text.analysis import Sentence
from samesense.text.terms import Term
from samesense.text.values import Agreement

# In full words' worth: with less than this of a claim otherwise lacking, a sentence is about it.
_SAME_SUBJECT = 0.75
# One figure may be another one rounded if they are this near, as a share of either.
_ROUNDING = 0.02
_ROUGHLY = ("about", "around", "approximately", "between")
_SPEAKER = frozenset("i me my we us our".split())
_CORRECTING = frozenset("sorry actually correction wait oops meant no".split())


def is_about(evidence: Evidence) -> bool:
    """Whether the sentence says all that the claim does, but for their conflicts."""
    return evidence.signals["b_unexplained"] < _SAME_SUBJECT


def conflicts_in(evidence: Evidence, policy: Policy) -> list[Finding]:
    alignment = evidence.alignment
    # What the source calls "we", a text about it calls "they", or by its name.
    found = [f for f in evidence.findings if not (f.a and all(t.word in _SPEAKER for t in f.a))]
    found += [*_second_values(alignment), *_other_signs(evidence), *_reversed_comparison(alignment)]
    overlooked = policy.ignore | {DETAIL}
    kept = (each for each in found if each.kind not in overlooked and each.strength >= NOTABLE)
    return [*{(each.kind, each.a, each.b): each for each in kept}.values()]


def rules_out(
    evidence: Evidence, policy: Policy, unfound: Container[int], *, is_copied: bool
) -> bool:
    """Whether the closest sentence has another value in the claim's place, or denies its words.

    `unfound` has the indexes of the claim's terms that are nowhere in its evidence, and
    `is_copied` says that all the claim's words are in one sentence, in order.
    """
    # "Allegedly" only adds a word, but takes away the claim.
    dropped = (each for each in evidence.findings if each.kind == DETAIL and not each.b)
    if is_copied and DETAIL not in policy.ignore and any(f.strength >= FIRM for f in dropped):
        return True
    for finding in conflicts_in(evidence, policy):
        if finding in _reversed_comparison(evidence.alignment):
            return True
        if finding in _other_signs(evidence):
            return evidence.signals["b_unexplained"] < _SAME_SUBJECT + len(finding.b)
        is_unequal = finding.exact and any(term.index in unfound for term in finding.b)
        if is_unequal and _may_bear_out(evidence.alignment, finding):
            continue
        if is_about(evidence) and (is_unequal or (is_copied and finding.strength >= FIRM)):
            return True
    return False


def may_take_back(sentence: Sentence) -> bool:
    """Whether it opens as a correction does, which needn't say what it is about."""
    return any(t.word in _CORRECTING and t.key != "no" for t in sentence.terms[:3]) or (
        sentence.text.lower().startswith("no,")
    )


def takes_back(evidence: Evidence, policy: Policy) -> bool:
    """Whether a sentence other than the closest denies the claim, or gives another figure for it.

    Another name or time only adds to it, unless the sentence is a correction.
    """
    firm = [each for each in conflicts_in(evidence, policy) if each.strength >= FIRM]
    kinds = {each.kind for each in corrections(evidence, 0) if each in firm}
    if may_take_back(evidence.alignment.a):
        return bool(kinds)
    return is_about(evidence) and not kinds.isdisjoint(("negation", "quantity"))


def alternative(sentence: Sentence, first: Term, last: Term, claim: Sentence) -> Term | None:
    """What an "or" offers in place of a run of terms, unless it is the same by another name."""
    if any(term.key == "or" for term in claim.terms):
        return None
    for side in (sentence.terms[last.index + 1 :], sentence.leftwards(first)):
        passed: list[str] = []
        for term in side:
            is_item = term.is_content and not term.lexeme.is_in("qualifying")
            if is_item and "or" in passed:
                # "Carbon dioxide, or CO2" only names it again.
                renames = {*passed} in ({",", "or"}, {",", "or", "the"}) and not _is_figure(term)
                if not (renames or any(_may_be_same(term, each) for each in (first, *claim.terms))):
                    return term
                break
            if term.kind == "auxiliary" or (is_item and not is_particular(sentence, term)):
                break
            passed.append(term.key)
    return None


def _is_figure(term: Term) -> bool:
    return term.value is not None and term.value.kind != "name"


def _may_be_same(term: Term, other: Term) -> bool:
    if term.value and other.value:
        return term.value.compare(other.value) != Agreement.DIFFERENT
    relation = relation_between(term.word, other.word) if other.is_content else None
    return relation is not None and relation.name in AGREEING


def _second_values(alignment: Alignment) -> Iterator[Finding]:
    """As in "5 days, or actually 10 days", where the claim has only the one."""
    for term in alignment.a.terms:
        if term.value and alignment.agrees(term):
            other = alternative(alignment.a, term, term, alignment.b)
            if other and other.value and not other.value.soft:
                yield Finding(term.value.kind, (other,), alignment.partners(term), 1)


def _reversed_comparison(alignment: Alignment) -> list[Finding]:
    """ "Water is lighter than ice", against "Ice floats as it is lighter than water"."""
    (a_before, a_how, a_after), (b_before, b_how, b_after) = map(
        _around_than, (alignment.a, alignment.b)
    )
    first = (a_before.keys() & b_after.keys()) - a_after.keys()
    second = (b_before.keys() & a_after.keys()) - b_after.keys()
    if a_how != b_how or not (first and second):
        return []
    x, y = min(first), min(second)
    return [Finding("role", (a_before[x], a_after[y]), (b_before[y], b_after[x]), 1)]


def _around_than(sentence: Sentence) -> tuple[dict[str, Term], set[str], dict[str, Term]]:
    """The things before its one "than", the words that say how they compare, and those after."""
    found = [term for term in sentence.terms[1:] if term.word == "than"]
    if len(found) != 1:
        return {}, set(), {}
    *before, last = sentence.terms[: found[0].index]
    after = takewhile(lambda t: t.kind not in BREAKS, sentence.terms[found[0].index + 1 :])
    how = {t.key for t in before if t.kind == "negator" or t.word in ("less", "fewer")}
    things = [{t.key: t for t in side if t.is_content} for side in (before, after)]
    return things[0], how | {last.word}, things[1]


def _other_signs(evidence: Evidence) -> list[Finding]:
    """Symbols or single letters that the claim has in place of the sentence's own."""
    sides = (
        [tuple(s.term for s in evidence.strays if (s.sort, s.side) == (sort, n)) for n in (0, 1)]
        for sort in (SYMBOL, LETTER)
    )
    return [Finding("name", a, b, 1) for a, b in sides if a and b]


def _may_bear_out(alignment: Alignment, finding: Finding) -> bool:
    """Whether either of two unequal values is a limit or a rough figure, or the other rounded."""
    ends = (alignment.a, finding.a[0]), (alignment.b, finding.b[0])
    before = filter(None, (sentence.at(term.index - 1) for sentence, term in ends))
    if any(term.kind in ("relation", "quantifier") or term.key in _ROUGHLY for term in before):
        return True
    x, y = ((term.value and term.value.figure) or 0 for _, term in ends)
    is_near = finding.kind == "quantity" and abs(x - y) < _ROUNDING * abs(x)
    return is_near and any(round(x, n) == y or round(y, n) == x for n in range(-9, 9))
