"""The edits that turn one sentence into the other, and the chance that each is harmless.

Two sentences are the same only if every edit is, so the chances multiply. Each comes from a
logistic model of the edit's named features, which `recipes/verdict` fits on labelled pairs. An
edit unlike any that it saw has only its sort's features, and those are not trusted.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from samesense.compare.alignment import AGREEING, ONE_SLOT, RELATED, Alignment, Finding, Match
from samesense.lexicon.relations import SLIP
from samesense.models.logistic import chance_of
from samesense.text.analysis import Sentence
from samesense.text.literals import is_symbol
from samesense.text.terms import CONTENT, MARK, Term

EDIT_MODEL = Path(__file__).with_name("edit_model.json")
#: The feature of edits whose labels mislead, since a writer of rewordings picks the harmless few.
#: Its weight is chosen, not fitted.
DISTRUSTED = "distrusted"
#: The sorts of edit that often matter. A verdict has a weight for each.
SORTS = (
    *("word", "near_word", "weak_synonym", "added_word", "lone_word", "number", "denial"),
    *("operator", "lone_operator", "pronoun", "lone_pronoun", "preposition"),
    *("tense", "question", "focus", "exchange"),
)

# With no more edits than this to words that carry meaning, two sentences share their text.
_FEW = 2
_SLIGHT = (MARK, "filler", "determiner", "auxiliary")
# Grammar words that are few in a sentence, so that one replaces another wherever it stands.
_OPERATORS = ("modal", "connective", "relation", "quantifier", "question", "coordinator")
_FOCUSING = ("only", "just", "even")
# Such a pair's own feature counts this many times, so that a few labels can outweigh the distrust.
_DENIAL_SCALE = 3
_QUOTES = frozenset(["'", '"', "``", "''"])
_ENDINGS = ("ing", "ed", "est", "er", "s")


class Edit(NamedTuple):
    #: One of SORTS, or "" for a slight change.
    sort: str
    a: tuple[Term, ...]
    b: tuple[Term, ...]
    #: More and more particular descriptions.
    features: tuple[str, ...]


@dataclass(frozen=True)
class EditModel:
    weights: Mapping[str, float]
    #: Words that no dictionary of ours has, such as "thx" and "app", but that it saw reworded.
    words: frozenset[str]

    def harmless(self, edit: Edit) -> float:
        total = sum([self.weights.get(name, 0.0) for name in edit.features])
        return float(chance_of(total))


@cache
def edit_model() -> EditModel:
    stated = json.loads(EDIT_MODEL.read_bytes())
    return EditModel(stated["weights"], frozenset(stated["words"]))


def edits_of(alignment: Alignment, findings: Sequence[Finding]) -> list[Edit]:
    a, b = alignment.a, alignment.b
    left_a, left_b = alignment.unmatched(a), alignment.unmatched(b)
    changed = (match for match in alignment.matches if not is_by_form(match))
    edits = [_replaced(alignment, m) for m in changed if not _is_one_state(alignment, m)]
    for x, y in _grammar_in_one_slot(alignment, left_a, left_b):
        left_a.remove(x)
        left_b.remove(y)
        edits.append(
            Edit(
                _sort_of_swap(alignment, x, y),
                (x,),
                (y,),
                ("slot", *_described(alignment, (x,), (y,))),
            )
        )
    reworded = [any(term.is_content for term in left) for left in (left_a, left_b)]
    edits += [
        Edit(
            _sort_of_lone(alignment, a, x, reworded[1]),
            (x,),
            (),
            _lone(alignment, a, x, reworded[1]),
        )
        for x in left_a
    ]
    edits += [
        Edit(
            _sort_of_lone(alignment, b, y, reworded[0]),
            (),
            (y,),
            _lone(alignment, b, y, reworded[0]),
        )
        for y in left_b
    ]
    meaningful = sum(
        any(t.kind not in _SLIGHT and not alignment.agrees(t) for t in e.a + e.b) for e in edits
    )
    edits += [*_moves(alignment), *_changes_of_focus(alignment)]
    edits += [
        Edit("", f.a, f.b, ("finding", f"finding {f.kind}", f"finding {f.kind} {f.strength:.1f}"))
        for f in findings
    ]
    if a.is_question != b.is_question:
        asking, other = (a, b) if a.is_question else (b, a)
        opening = f"asks {asking.terms[0].key}", f"asks against {other.terms[0].kind}"
        ends = tuple(a.terms[-1:]), tuple(b.terms[-1:])
        edits.append(
            Edit(
                "question" * (not _is_terse(other)),
                *ends,
                ("asks", *opening, f"asks {other.terms[-1].text == '.'}"),
            )
        )
    if (tenses := sorted([a.tense, b.tense]))[0] and tenses[0] != tenses[1]:
        in_a, in_b = (tuple(filter(None, [own.finite_verb])) for own in (a, b))
        sort = "tense" * (tenses != ["past", "perfect"] and not (_is_terse(a) or _is_terse(b)))
        edits.append(Edit(sort, in_a, in_b, ("tense", f"tense {' '.join(tenses)}")))
    return [_in_context(alignment, edit, few=meaningful <= _FEW) for edit in edits]


def _in_context(alignment: Alignment, edit: Edit, *, few: bool) -> Edit:
    """A change in a shared text, or between unchanged words, is more often made on purpose."""
    features = edit.features
    if features[0] == DISTRUSTED:
        return edit
    if few:
        # Only what was learned of a pair of words carries over from free rewordings.
        features = (*(f"few {name}" for name in features), *(n for n in features[2:] if "/" in n))
    if _is_between_copies(alignment, edit):
        features += tuple(f"clean {name}" for name in edit.features[:3])
    return edit._replace(features=features)


def _is_between_copies(alignment: Alignment, edit: Edit) -> bool:
    own, terms = (alignment.a, edit.a) if edit.a else (alignment.b, edit.b)
    if not terms:
        return False
    other = alignment.other_than(own)
    places = []
    for index, edge in ((terms[0].index - 1, -1), (terms[-1].index + 1, len(other.terms))):
        match = alignment.match_of(neighbour := own.at(index))
        if neighbour and neighbour.kind != MARK and not (match and is_by_form(match)):
            return False
        places.append(alignment.partners(neighbour)[0].index if neighbour and match else edge)
    # The other side may end in a full stop that this one lacks.
    return 0 <= places[1] - places[0] - 1 - len(edit.b if edit.a else ()) <= 1


def is_by_form(match: Match) -> bool:
    """Whether its two sides are one word or value, in other spellings at most."""
    name, trust, _ = match.relation
    exact = name in ("identical", "spelling", "same value", "alias") and trust == 1
    in_capitals = name == "acronym" and any(
        t.text.isupper() and t.text[1:] for t in match.a + match.b
    )
    return exact or in_capitals or match.relation == SLIP


def same_by_form(alignment: Alignment) -> bool:
    """Whether only spellings, formats, quotes, case or a closing full stop differ."""
    matches = [m for m in alignment.matches if m.a[0].kind != MARK]
    if not all(map(is_by_form, matches)):
        return False
    orders = []
    for own, _ in alignment.sides:
        terms = [term for term in own.terms if term.text not in _QUOTES]
        terms = terms[:-1] if terms and terms[-1].text in ".!" else terms
        linked = (alignment.match_of(t) if t.kind != MARK else None for t in terms)
        order = [match or term.word for match, term in zip(linked, terms, strict=True)]
        orders.append([each for i, each in enumerate(order) if not i or each is not order[i - 1]])
    return bool(orders[0]) and orders[0] == orders[1]


def _is_one_state(alignment: Alignment, match: Match) -> bool:
    """A door that isn't locked is unlocked, though not to lock it isn't to unlock it."""
    x, y = match.a[0], match.b[0]
    if x not in alignment.cancelled or (f"un{x.word}" != y.word and f"un{y.word}" != x.word):
        return False
    return _is_denied(alignment) and alignment.a.is_passive(x) and alignment.b.is_passive(y)


def _replaced(alignment: Alignment, match: Match) -> Edit:
    x, y = match.a[0], match.b[0]
    name, trust, manner = match.relation
    cancelled = x in alignment.cancelled
    relation = f"{'cancelled ' * cancelled}{name} {manner} {trust:.1f}"
    features = [relation, *_described(alignment, match.a, match.b)]
    pair = features[2]
    if x.kind == y.kind == CONTENT:
        parts = {alignment.a.part_of_speech(x), alignment.b.part_of_speech(y)}
        features[1] = f"{relation} {''.join(sorted(parts))}"
        features.append(f"{name} support {alignment.support(x, y):.0f}")
        if name == "inflection":
            endings = (next((e for e in _ENDINGS if t.word.endswith(e)), "-") for t in (x, y))
            features[2] = f"{name} {''.join(sorted(parts))} {' '.join(sorted(endings))}"
            features.append(f"{features[2]} {_is_terse(alignment.a) or _is_terse(alignment.b)}")
    if cancelled and manner != "negated" and x.is_content and _is_denied(alignment):
        # What isn't hot needn't be cold. Only the pairs that it saw to have no middle are trusted.
        return Edit("denial", match.a, match.b, (DISTRUSTED, *[f"denied {pair}"] * _DENIAL_SCALE))
    sort = "word" if x.is_content and y.is_content else "grammar"
    return Edit(_sort_of_swap(alignment, x, y), match.a, match.b, (sort, *features))


def _sort_of_swap(alignment: Alignment, x: Term, y: Term) -> str:
    match, kinds = alignment.match_of(x), {x.kind, y.kind}
    name, trust, _ = match.relation if match else RELATED
    if name == "inflection":
        nouns = (
            kinds == {CONTENT}
            and alignment.a.part_of_speech(x) == alignment.b.part_of_speech(y) == "n"
        )
        return "number" * (nouns and not (_is_terse(alignment.a) or _is_terse(alignment.b)))
    if x in alignment.cancelled or (match and match.agrees and trust == 1):
        return ""
    if x.is_content or y.is_content:
        return "weak_synonym" if name in AGREEING else "near_word" if trust else "word"
    if kinds <= {"pronoun", "possessive"}:
        return "pronoun"
    return "operator" if kinds & {*_OPERATORS} else "preposition" * (kinds == {"preposition"})


def _sort_of_lone(alignment: Alignment, own: Sentence, term: Term, reworded: bool) -> str:
    other = alignment.other_than(own)
    if term in alignment.cancelled or term.key in other.keys:
        return ""
    if term.is_content:
        return ("lone_word" if reworded else "added_word") * (own.weight(term) == 1)
    if _is_terse(other) or (own.is_question and term.kind in ("question", "modal", "pronoun")):
        return ""
    if term.kind in ("pronoun", "possessive"):
        return "lone_pronoun"
    return "lone_operator" * (term.kind in _OPERATORS)


def _is_denied(alignment: Alignment) -> bool:
    return any(
        term.kind == "negator" and not alignment.match_of(term) for term in alignment.cancelled
    )


def _described(alignment: Alignment, a: Sequence[Term], b: Sequence[Term]) -> list[str]:
    kinds = sorted([a[0].kind, b[0].kind])
    words = "/".join(sorted(" ".join(map(_name, run)) for run in (a, b)))
    described = ["/".join(kinds), words]
    if not (a[0].is_content or b[0].is_content):
        after = alignment.a.at(a[-1].index + 1)
        context = "value" if after and after.value else "asks" * alignment.a.is_question
        described.append(f"{words} {context}")
    return described


def _name(term: Term) -> str:
    if term.value:
        return term.word if term.value.soft else "value"
    return (
        min(term.lexeme.bases, key=lambda base: (len(base), base)) if term.is_content else term.word
    )


def _grammar_in_one_slot(
    alignment: Alignment, left_a: Sequence[Term], left_b: Sequence[Term]
) -> list[tuple[Term, Term]]:
    """The aligner leaves "for" and "in" unlinked, though one stands in the other's place."""
    pairs: dict[Term, Term] = {}
    in_b = [y for y in left_b if not y.is_content and y.kind not in (MARK, "filler")]
    for x in left_a if in_b else ():
        if not x.is_content and x.kind not in (MARK, "filler"):
            free = (y for y in in_b if y not in pairs.values() and y.word != x.word)
            if y := next((y for y in free if _may_replace(alignment, x, y)), None):
                pairs[x] = y
    return list(pairs.items())


def _may_replace(alignment: Alignment, x: Term, y: Term) -> bool:
    if x.kind == y.kind and x.kind in _OPERATORS:
        return True
    both_or_neither = (x.kind == "determiner") == (y.kind == "determiner")
    return both_or_neither and alignment.support(x, y) >= ONE_SLOT


def _lone(alignment: Alignment, own: Sentence, term: Term, reworded: bool) -> tuple[str, ...]:
    """A term on one side only. `reworded` says that the other side has content left over too."""
    other, name = alignment.other_than(own), _name(term)
    if term in alignment.cancelled:
        return "lone cancelled", f"lone cancelled {name}"
    if term.key in other.keys and not term.value:
        return "lone again", f"lone again {term.kind}", f"lone again {name}"
    if term.is_content:
        sort = f"lone content {'against other' if reworded else 'added'}"
        part = term.kind if term.value else own.part_of_speech(term)
        weight = f"lone weight {own.weight(term)} {'asks' * own.is_question}"
        return sort, f"{sort} {part}", f"lone {name}", weight
    if term.kind == MARK and not is_symbol(own, term):
        return "lone mark", f"lone {name}"
    terse = "terse" * _is_terse(other)
    return (
        "lone grammar",
        f"lone {term.kind}",
        f"lone {name}",
        f"lone {term.kind} {terse} {reworded}",
    )


def _is_terse(sentence: Sentence) -> bool:
    """A keyword query drops all its grammar, where a changed claim drops one word of it."""
    return all(term.is_content or term.kind == MARK for term in sentence.terms)


def _moves(alignment: Alignment) -> Iterator[Edit]:
    """Neighbours in a that b has the other way round."""
    kept = [m for m in alignment.matches if m.agrees and m.a[0].kind not in (MARK, "determiner")]
    for first, second in pairwise(kept):
        if second.b[0].index < first.b[0].index:
            gaps = second.a[0].index - first.a[-1].index, first.b[0].index - second.b[-1].index
            x, y = first.a[0], second.a[0]
            kinds = " ".join(sorted([x.kind, y.kind]))
            features = ["move", f"move {kinds}", f"move {kinds} {sorted(min(g, 3) for g in gaps)}"]
            features += [f"move {term.key}" for term in (x, y) if not term.is_content]
            yield Edit(
                "exchange" * (gaps == (1, 1)),
                first.a + second.a,
                second.b + first.b,
                tuple(features),
            )


def _changes_of_focus(alignment: Alignment) -> Iterator[Edit]:
    """Both say "only", but of different words."""
    for match in alignment.matches:
        if match.agrees and match.a[0].key in _FOCUSING:
            x, y = _focus(alignment.a, match.a[0]), _focus(alignment.b, match.b[0])
            if x and y and not alignment.are_matched(x, y):
                yield Edit("focus", (*match.a, x), (*match.b, y), (DISTRUSTED,))


def _focus(sentence: Sentence, operator: Term) -> Term | None:
    """The next full word, or at a clause's end, the last."""
    words = [t for t in sentence.clause_of(operator) if t.is_content or t.kind == "pronoun"]
    return next((t for t in words if t.index > operator.index), words[-1] if words else None)
