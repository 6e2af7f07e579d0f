"""Negation: a cue on one side that nothing on the other side answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from samesense.compare.alignment import Alignment, Clashes, Finding, Match
from samesense.lexicon.confidence import (
    EVEN,
    LIKELY,
    NOTABLE,
    PLAUSIBLE,
    PROBABLE,
    UNLIKELY,
    VERY_LIKELY,
)
from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.relations import plainly_opposed
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, Term

_PLAIN = ("not", "never")
_TOTAL = frozenset(["no", "none", "never", "nobody", "nothing"])
_NOT_YET = frozenset(["yet", "yet to"])
# Before "not", these forbid. "Can't" is cut into "ca" and "n't".
_FORBIDDING = ("must", "shall", "may", "should", "can", "ca")
_NEEDS_GERUND = frozenset(["stop", "cease", "quit"])
_DENYING = {"anything": "but", "far": "from"}
# What doesn't change one way needn't change the other. Each stands for its line of opposites.txt.
_MAY_STAY_LEVEL = ("increase", "worsen", "lengthen")
# How many terms after a cue an opposite may stand and still be what is negated.
_REACH = 6


@dataclass(frozen=True, eq=False)
class _Cue:
    sentence: Sentence
    term: Term
    # What it negates, nearest first.
    scope: tuple[Term, ...]

    @property
    def focus(self) -> Term | None:
        return self.scope[0] if self.scope else None


def find_negations(alignment: Alignment) -> Iterator[Finding]:
    return iter(alignment.once(read_negations).findings)


def read_negations(alignment: Alignment) -> Clashes:
    findings: list[Finding] = []
    cancelled: set[Term] = set()
    cues_a, cues_b = (_cues(alignment, own, other) for own, other in alignment.sides)
    pairs = [(_overlap(alignment, x, y), x, y) for x in cues_a for y in cues_b]
    for overlap, x, y in sorted(pairs, key=lambda pair: -pair[0]):
        if overlap and x in cues_a and y in cues_b:
            cues_a.remove(x)
            cues_b.remove(y)
            cancelled.update([x.term, y.term])
            if strength := max(_reach_differs(alignment, x, y), _reach_differs(alignment, y, x)):
                findings.append(Finding("negation", _with_focus(x), _with_focus(y), strength))
    for cues in (cues_a, cues_b):
        cancelled.update(_doubles(cues))
        for cue in (cue for cue in cues if cue.term not in cancelled):
            if answer := _answer_to(alignment, cue, cancelled):
                cancelled.update([cue.term, *answer])
            elif finding := _unanswered(alignment, cue):
                findings.append(finding)
    return Clashes(findings, frozenset(cancelled))


def find_opposed_answers(alignment: Alignment) -> Iterator[Finding]:
    """A yes against a no, where the no negates nothing but the question."""
    x, y = _answer(alignment.a), _answer(alignment.b)
    if x and y and x.lexeme.is_in("assenting") != y.lexeme.is_in("assenting"):
        # "No, it is shut" and "Yes, it is shut" say the same, to differently put questions.
        goes_on = any(m.agrees and m.a[0].is_content for m in alignment.matches)
        yield Finding("negation", (x,), (y,), EVEN if goes_on else 1)


def _answer(sentence: Sentence) -> Term | None:
    first, after = sentence.at(0), sentence.at(1)
    if first is None or (after and after.kind not in (MARK, "filler")):
        return None
    if after and after.text == "-":
        return None  # "no-show"
    answers = first.lexeme.is_in("assenting") or first.lexeme.is_in("dissenting")
    return first if answers and first.key != "number" else None


def _cues(alignment: Alignment, own: Sentence, other: Sentence) -> list[_Cue]:
    cues: list[_Cue] = []
    for term in own.terms:
        if not _negates(alignment, own, other, term):
            continue
        if term.key == "nor" and cues:
            continue
        # "Not because" reaches into the clause that it opens.
        following = own.at(term.index + 1)
        anchor = following if following and following.key in ("because", "if") else term
        clause = [t for t in own.clause_of(anchor) if t is not term and _can_be_negated(t)]
        after = [t for t in clause if t.index > term.index]
        before = [t for t in reversed(clause) if t.index < term.index]
        # In "delivery is not possible", it is the delivery that is denied.
        if all(t.lexeme.is_in("predicate") and not alignment.match_of(t) for t in after):
            after = []
        trailing = term.word == "free" and _next_key(own, term) not in ("of", "from")
        cues.append(_Cue(own, term, tuple(before[:1] if trailing else after or before)))
    return cues


def _can_be_negated(term: Term) -> bool:
    return term.is_content or term.kind == "relation" or term.key in ("must", "all", "always")


def _next_key(sentence: Sentence, term: Term) -> str:
    after = sentence.at(term.index + 1)
    return after.key if after else ""


def _negates(alignment: Alignment, own: Sentence, other: Sentence, term: Term) -> bool:
    if _opens_denying_idiom(own, term):
        return not alignment.agrees(term)
    if not term.is_content and term.kind != "negator":
        return term.key == "unless"
    after, before = own.at(term.index + 1), own.at(term.index - 1)
    match = alignment.match_of(term)
    if term.kind == "negator":
        interjection = term.key == "no" and after is not None and after.text in ",!"
        tag = own.is_question and term.index == len(own.terms) - 3 and term.index > 3
        tag = tag and own.terms[term.index - 2].text == ","
        # "Not as big as" is a comparative, which the role finder weighs against "bigger than".
        compares = _next_key(own, term) == "as" and any(t.key == "than" for t in other.terms)
        inside_phrase = match is not None and len(match.a + match.b) > 2
        return not (interjection or tag or compares or inside_phrase)
    if term.value:
        counts = term.word in ("zero", "0") and after is not None and after.kind == CONTENT
        return counts and not any(partner.value for partner in alignment.partners(term))
    if match and (
        match.is_opposite or (match.agrees and (term.word != "free" or len(match.a + match.b) > 2))
    ):
        return False
    if term.word == "non":
        return True
    if term.word == "free" and before and before.kind == CONTENT:
        joined = own.text[before.end : term.start] == "-" or own.part_of_speech(before) == "n"
        if joined and alignment.match_of(before):
            return True
    if term.lexeme.bases & _NEEDS_GERUND:
        return after is not None and after.word.endswith("ing")
    return term.lexeme.is_in("negating") or (
        after is not None and term.lexeme.opens_one_in("negating", after.word)
    )


def _opens_denying_idiom(sentence: Sentence, term: Term) -> bool:
    """As in "it is far from simple", but not "it is far from town"."""
    if term.word not in _DENYING or _next_key(sentence, term) != _DENYING[term.word]:
        return False
    before, denied = sentence.at(term.index - 1), sentence.at(term.index + 2)
    if not (before and denied) or before.key != "be":
        return False
    return denied.kind == CONTENT and sentence.part_of_speech(denied) == "a"


def _overlap(alignment: Alignment, x: _Cue, y: _Cue) -> float:
    """How well two cues answer each other; 0 if they negate different things."""
    if alignment.are_matched(x.focus, y.focus):
        return 3
    if any(partner in y.scope for term in x.scope for partner in alignment.partners(term)):
        return 2
    clause = y.sentence.clause_of(y.term)
    own = (term for term in x.sentence.clause_of(x.term) if term.is_content)
    if any(partner in clause for term in own for partner in alignment.partners(term)):
        return 1
    return 0 if all(cue.focus and alignment.agrees(cue.focus) for cue in (x, y)) else EVEN


def _reach_differs(alignment: Alignment, x: _Cue, y: _Cue) -> float:
    """Whether both negate, but not the same thing: "need not" and "must not"."""
    if x.term.key in ("rarely", "hardly") and (y.term.key in _TOTAL or y.term.key == "not"):
        return LIKELY if x.term.key == "rarely" else PLAUSIBLE
    if x.term.key == "no longer" and not _NOT_YET.isdisjoint(t.word for t in y.sentence.terms):
        return VERY_LIKELY
    if not x.focus or x.term.key not in _PLAIN:
        return 0
    if x.focus.key in ("all", "always") and y.term.key in _TOTAL:
        return VERY_LIKELY
    before_y = y.sentence.at(y.term.index - 1)
    if x.focus.key == "must" and before_y and before_y.word in _FORBIDDING:
        return VERY_LIKELY
    if y.term.key not in _PLAIN or not y.focus or x.focus.lexeme.is_in("raising"):
        return 0
    if not (alignment.agrees(x.focus) and alignment.agrees(y.focus)):
        return 0
    # "did not tell him to go" against "told him not to go"
    outside = alignment.partners(x.focus)[0].index < y.term.index
    inside = alignment.partners(y.focus)[0].index > x.focus.index
    return LIKELY if outside and inside and x.sentence.part_of_speech(x.focus) in "va" else 0


def _doubles(cues: list[_Cue]) -> Iterator[Term]:
    """Pairs such as "never fails to"."""
    for cue, other in combinations(cues, 2):
        if other.term.index - cue.term.index <= 2 and other.term.key not in _TOTAL:
            yield from (cue.term, other.term)


def _answer_to(alignment: Alignment, cue: _Cue, cancelled: set[Term]) -> tuple[Term, ...]:
    """The opposites, or the negative word, that the other text has in place of this "not"."""
    for term in cue.scope:
        match = alignment.match_of(term)
        near = abs(term.index - cue.term.index) <= _REACH
        if match and _leaves_no_third(match) and near and term not in cancelled:
            return match.a + match.b
    other = alignment.other_than(cue.sentence)
    own_clause = cue.sentence.clause_of(cue.term)
    clauses = {other.clauses[p.index] for t in own_clause for p in alignment.partners(t)}
    # If the negated word itself is there, only a word that hinders it can stand for the "not".
    restated = cue.focus is not None and alignment.agrees(cue.focus)
    for term in other.terms:
        if restated and not term.lexeme.is_in("hindering"):
            continue
        there = not clauses or other.clauses[term.index] in clauses
        match = alignment.match_of(term)
        taken = match and (match.agrees or (match.is_opposite and not _leaves_no_third(match)))
        free = not taken and term not in cancelled
        verb = other.at(term.index - 1)
        affirms = verb is not None and verb.lexeme.opens_one_in("affirming", term.word)
        if there and free and not affirms and _is_negative(term):
            return (term,)
    return ()


def _leaves_no_third(match: Match) -> bool:
    """Whether to deny one is to say the other. Not to win is to lose; not to buy isn't to sell."""
    if not match.is_opposite:
        return False
    x, y = match.a[0], match.b[0]
    if any(lexeme(word).poles & (x.lexeme.poles | y.lexeme.poles) for word in _MAY_STAY_LEVEL):
        return False
    if match.relation.manner == "converse" and x.kind == y.kind == CONTENT:
        return plainly_opposed(x.lexeme.poles, y.lexeme.poles)
    return True


def _is_negative(term: Term) -> bool:
    if term.kind == MARK or term.value:
        return False
    word, entry = term.word, term.lexeme
    if entry.is_in("negative") or entry.is_in("negating") or entry.is_in("hindering"):
        return True
    if entry.is_in("unprefixed") or term.kind != CONTENT:
        return False
    stems = [word.removeprefix(prefix) for prefix in ("un", "non", "dis", "in", "im", "ir", "il")]
    return word.endswith("less") or any(
        s != word and len(s) > 3 and lexeme(s).is_known for s in stems
    )


def _unanswered(alignment: Alignment, cue: _Cue) -> Finding | None:
    own = cue.sentence
    other = alignment.other_than(own)
    matched = [term for term in cue.scope if alignment.match_of(term)]
    if cue.focus and alignment.agrees(cue.focus):
        strength = 1.0
    elif matched:
        strength = PROBABLE if any(map(alignment.agrees, matched)) else NOTABLE
    else:
        clause = [term for term in own.clause_of(cue.term) if term.is_content]
        reworded = any(term.is_content for term in alignment.unmatched(other))
        if not (reworded and any(map(alignment.match_of, clause))):
            return None  # It negates something that the other text doesn't mention.
        strength = UNLIKELY
    if cue.term.kind == CONTENT and cue.term.word not in ("non", "free", "unable"):
        strength *= LIKELY
    # "Isn't it open?" asks what "Is it open?" asks.
    if own.is_question and cue.term.index == 1 and own.terms[0].kind != "question":
        strength *= EVEN
    here = _with_focus(cue)
    there = [partner for term in here for partner in alignment.partners(term)]
    if there and (lead := other.at(min(t.index for t in there) - 1)):
        takes_its_place = lead.kind in ("preposition", "quantifier", "pronoun", CONTENT)
        there += [lead] if takes_its_place and not alignment.match_of(lead) else []
    return alignment.finding("negation", own, here, there, strength)


def _with_focus(cue: _Cue) -> tuple[Term, ...]:
    """The cue, and the words up to what it negates if that is near."""
    ends = sorted([cue.term.index, (cue.focus or cue.term).index])
    return (
        tuple(cue.sentence.terms[ends[0] : ends[1] + 1]) if ends[1] - ends[0] < 4 else (cue.term,)
    )
