"""What two sentences of a document may differ in, and still say the same. No model is asked.

In a contract, "suspend" is no rewording of "terminate", however alike a model finds them. So each
term is given a key, which it shares only with its sure equivalents, and the keys must match.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from samesense.compare.phrases import alias_runs, respellings
from samesense.compare.policy import Aliases
from samesense.compare.term_relations import content_relation
from samesense.lexicon.relations import SLIP
from samesense.lexicon.spelling import american
from samesense.lexicon.wordnet import VERB
from samesense.text.analysis import Sentence, analysed
from samesense.text.literals import is_letter, is_symbol
from samesense.text.terms import CONTENT, Term
from samesense.text.values import Agreement


class Change(IntEnum):
    """The greatest change between two sentences, from the least."""

    #: Spelling, the format of a value, or punctuation that only lays the sentence out.
    FORM = 0
    #: Grammar that says nothing of its own, a passive, or a word's closest synonym.
    WORDING = 1
    #: One has words that the other lacks, and nothing else differs.
    EXTENT = 2
    CONTENT = 3


_PUNCTUATION = frozenset(".,;:!\"'`()[]-–—…•·«»")
# Grammar that may come and go, though one may not replace another.
_SLIGHT = frozenset("the a be do have of 's that what who please thanks hi".split())
_RELATIVE = frozenset(["that", "what", "who"])
# Our lists make one of these and their neighbours, but "no later than Monday" includes Monday.
_EXACTING = frozenset(
    """no later than, or later, or earlier, throughout, several, a few, into, onto, toward,
    towards, in case, could, had to, these, those, being""".replace("\n    ", " ").split(", ")
)
# Before a consonant, the hyphen tells two words apart: "re-sign", "resign".
_AGAIN = re.compile("[Rr]e-[^aeiou]")
_JOINING_DASH = re.compile(r"(?<=\w)–(?=\w)")
_OPENS_ADVERBIAL = ("preposition", "relation", "connective")


class _Token(NamedTuple):
    key: str
    term: Term


@lru_cache(1 << 12)
def change_between(text_a: str, text_b: str, aliases: Aliases = ()) -> Change:
    """For two normalised texts."""
    if text_a == text_b:
        return Change.FORM
    a, b = (_said_once(_JOINING_DASH.sub("-", text)) for text in (text_a, text_b))
    keys = _keys_by_form(a, b, aliases)
    if _written(a, keys) == _written(b, keys):
        changed = _changes_case(a, b) or _changes_pauses(a, b, keys)
        return Change.CONTENT if changed else Change.FORM
    reworded = _keys_by_wording(a, b, keys)
    in_a, in_b = (
        [each for each in _tokens(own, reworded) if not _is_slight(own, each.term)]
        for own in (a, b)
    )
    if [each.key for each in in_a] == [each.key for each in in_b]:
        kept = dict.fromkeys(reworded, "") | {each.term: each.key for each in in_a + in_b}
        if _changes_pauses(a, b, kept):
            return Change.CONTENT
    elif _stops(a) != _stops(b):
        # Two sentences may be joined into one.
        joined = in_a if _stops(a) < _stops(b) else in_b
        _drop_joints(joined, in_b if joined is in_a else in_a)
    left, right = ([each.key for each in side] for side in (in_a, in_b))
    if _changes_grammar(a, b, reworded) or _changes_case(a, b) or _restricts(a) != _restricts(b):
        return Change.CONTENT
    if left == right:
        return Change.WORDING if _passives(a) == _passives(b) else Change.CONTENT
    if _is_turned(a, b, in_a, in_b) or _is_turned(b, a, in_b, in_a):
        return Change.WORDING
    is_inside = LCSseq.similarity(left, right) == min(len(left), len(right))
    return Change.EXTENT if is_inside and _passives(a) == _passives(b) else Change.CONTENT


def _said_once(text: str) -> Sentence:
    """Without the figures that repeat a value, as in "thirty (30) days"."""
    for before, term in reversed(list(pairwise(analysed(text).terms))):
        inner = analysed(term.text[1:-1]).terms if term.value and term.text[0] == "(" else []
        if len(inner) == 1 and _are_equal(before, inner[0]):
            text = text[: before.end] + text[term.end :]
    return analysed(text)


def _keys_by_form(a: Sentence, b: Sentence, aliases: Aliases) -> dict[Term, str]:
    """A term that only continues the one before, or only punctuates, has an empty key."""
    keys = {term: _spelling(own, term) for own in (a, b) for term in own.terms}

    def join(run: Sequence[Term], key: str) -> None:
        keys.update(dict.fromkeys(run, "") | {run[0]: key})

    values: list[Term] = []
    for term in (term for own in (a, b) for term in own.terms if term.value):
        values.append(term)
        keys[term] = keys[next(each for each in values if _are_equal(each, term))]
    for own in (a, b):
        for group in aliases:
            for run in alias_runs(own, group):
                join(run, " ".join(group[0]))
    for own, other in ((a, b), (b, a)):
        for term in _lone(own, other, keys):
            for sort, run in respellings(term, own, other):
                # Neither a plural nor "tenant's" is a spelling of "tenants'".
                is_respelled = sort == "spelling" and term.word[-1] == run[-1].word[-1]
                is_respelled &= run[-1].key != "'s"
                # Only capitals surely make an acronym.
                if is_respelled or (sort == "acronym" and term.text.isupper() and term.text[1:]):
                    join(run, keys[term])
    for x, y in _lone_pairs(a, b, keys):
        relation = content_relation(a, x, b, y)
        if relation and relation.name == "spelling" and (relation.trust == 1 or relation == SLIP):
            keys[y] = keys[x]
    return keys


def _spelling(sentence: Sentence, term: Term) -> str:
    if term.text[0] in _PUNCTUATION and not term.value and not is_symbol(sentence, term):
        return ""
    if term.value:
        return f"={term.text}"
    if is_letter(sentence, term):
        return term.text
    if _AGAIN.match(term.text):
        return term.text.lower()
    return term.key if term.word in ("&", "an", "'ll", "'ve") else american(term.word)


def _are_equal(x: Term, y: Term) -> bool:
    return x is y or bool(x.value and y.value and x.value.compare(y.value) == Agreement.EQUAL)


def _lone(own: Sentence, other: Sentence, keys: dict[Term, str]) -> list[Term]:
    spare = Counter(map(keys.get, own.terms)) - Counter(map(keys.get, other.terms))
    return [term for term in own.terms if term.is_content and keys[term] and keys[term] in spare]


def _lone_pairs(a: Sentence, b: Sentence, keys: dict[Term, str]) -> Iterator[tuple[Term, Term]]:
    in_a, in_b = _lone(a, b, keys), _lone(b, a, keys)
    return ((x, y) for x in in_a for y in in_b if x.kind == y.kind == CONTENT and x.word != y.word)


def _tokens(sentence: Sentence, keys: dict[Term, str]) -> list[_Token]:
    return [_Token(keys[term], term) for term in sentence.terms if keys[term]]


def _written(sentence: Sentence, keys: dict[Term, str]) -> list[str]:
    return [each.key for each in _tokens(sentence, keys)]


def _keys_by_wording(a: Sentence, b: Sentence, by_form: dict[Term, str]) -> dict[Term, str]:
    keys = {
        term: key if term.is_content or not key or _is_exacting(term) else term.key
        for term, key in by_form.items()
    }
    for x, y in _lone_pairs(a, b, keys):
        if _is_one_verb(a, x, b, y) or _are_twins(a, x, b, y):
            keys[y] = keys[x]
    return keys


def _is_exacting(term: Term) -> bool:
    return term.word in _EXACTING or term.word.endswith(("self", "selves"))


def _is_one_verb(a: Sentence, x: Term, b: Sentence, y: Term) -> bool:
    """Such as "pays" and "is paid". A noun's number, or a verb's tense, is no wording."""
    if x.lexeme.bases.isdisjoint(y.lexeme.bases):
        return False
    return a.is_passive(x) != b.is_passive(y)


def _are_twins(a: Sentence, x: Term, b: Sentence, y: Term) -> bool:
    """Whether our list calls them synonyms, and each means the other before all else."""
    if x.lexeme.bases & y.lexeme.bases or not x.lexeme.synonym_groups & y.lexeme.synonym_groups:
        return False
    # A capital marks a name, or a term that the document defines.
    if any(term.index and not term.text.islower() for term in (x, y)):
        return False
    part = a.part_of_speech(x)
    shared = x.lexeme.first_meanings & y.lexeme.first_meanings
    return (
        part == b.part_of_speech(y)
        and any(meaning.pos == part for meaning in shared)
        and _ending(x) == _ending(y)
    )


def _ending(term: Term) -> str:
    if len(term.lexeme.bases - {term.word, american(term.word)}) == 0:
        return ""
    return "s" if term.word.endswith("s") else "ing" if term.word.endswith("ing") else "ed"


def _is_slight(sentence: Sentence, term: Term) -> bool:
    if term.is_content or is_letter(sentence, term) or term.key not in _SLIGHT:
        return False
    if _is_exacting(term) or (term.kind == "question" and (sentence.is_question or not term.index)):
        return False
    after = sentence.at(term.index + 1)
    # As a sentence's own verb, "have" means to own.
    return term.key != "have" or (
        after is not None
        and (after.kind in ("auxiliary", "negator") or sentence.part_of_speech(after) == VERB)
    )


def _stops(sentence: Sentence) -> int:
    return sum(term.text in (".", ";") for term in sentence.terms[:-1])


def _drop_joints(joined: list[_Token], apart: Sequence[_Token]) -> None:
    """Drop each "and" that stands where the other text starts a new sentence."""
    steps = LCSseq.editops([each.key for each in joined], [each.key for each in apart])
    for step in reversed(steps.as_list()):
        tag, here, there = step[:3]
        is_and = tag == "delete" and joined[here].key == "and" and 0 < there < len(apart)
        if is_and and apart[there].term.index > apart[there - 1].term.index + 1:
            del joined[here]


def _changes_grammar(a: Sentence, b: Sentence, keys: dict[Term, str]) -> bool:
    """Whether the tense differs, or one small word replaces another: "a buyer", "the buyer"."""
    if a.tense and b.tense and a.tense != b.tense:
        return True
    in_a, in_b = _tokens(a, keys), _tokens(b, keys)
    words = [
        [t.term.word if t.term.kind == "auxiliary" else t.key for t in side]
        for side in (in_a, in_b)
    ]
    for is_equal, group in groupby(LCSseq.opcodes(*words), lambda step: step.tag == "equal"):
        steps = list(group)
        old = [each.term for each in in_a[steps[0].src_start : steps[-1].src_end]]
        new = [each.term for each in in_b[steps[0].dest_start : steps[-1].dest_end]]
        is_slight = all(_is_slight(a, t) for t in old) and all(_is_slight(b, t) for t in new)
        is_relative = _RELATIVE.issuperset(term.key for term in old + new)
        if old and new and is_slight and not (is_equal or is_relative):
            return True
    return False


def _changes_case(a: Sentence, b: Sentence) -> bool:
    """Whether a defined term has become a common word: "the Services", "the services"."""
    titled_a, lower_a = _cases(a)
    titled_b, lower_b = _cases(b)
    # A heading's capitals are only its style.
    is_prose = all(own.text[-1] in ".;:,?!" and any(_cases(own)[1]) for own in (a, b))
    return is_prose and bool(
        (titled_a - titled_b) & (lower_b - lower_a) or (titled_b - titled_a) & (lower_a - lower_b)
    )


def _cases(sentence: Sentence) -> tuple[Counter[str], Counter[str]]:
    """The words in mid-sentence that have a capital, and those that have none."""
    inner = [
        term
        for before, term in pairwise(sentence.terms)
        if term.kind == CONTENT and before.text[-1] not in '.;:?!"'
    ]
    titled = Counter(term.word for term in inner if term.text.istitle())
    return titled, Counter(term.word for term in inner if term.text.islower())


def _changes_pauses(a: Sentence, b: Sentence, keys: dict[Term, str]) -> bool:
    """For the same words: whether a pause has moved, or a comma that may matter come or gone."""
    if (brackets := _brackets(a, keys)) and _brackets(b, keys) not in ([], brackets):
        return True
    pauses = _pauses(a, keys), _pauses(b, keys)
    only = [{n: mark for n, mark in pauses[s].items() if n not in pauses[1 - s]} for s in (0, 1)]
    terms = [each.term for each in _tokens(a, keys)]
    for own, added in zip(pauses, only, strict=True):
        for place, mark in added.items():
            ends_opening = place == min(own) and terms[0].kind in (*_OPENS_ADVERBIAL, "filler")
            is_optional = terms[place].kind == "coordinator" or ends_opening
            if terms[place - 1].kind == "negator" or (mark == "," and not is_optional):
                return True
    return all(only)


def _pauses(sentence: Sentence, keys: dict[Term, str]) -> dict[int, str]:
    """The marks between words, by how many words come before."""
    found, count = {}, 0
    for term in sentence.terms:
        count += bool(keys[term])
        if count and not keys[term] and term.text[0] in ".,;:!()–—-":
            found[count] = term.text
    return {place: mark for place, mark in found.items() if place < count}


def _brackets(sentence: Sentence, keys: dict[Term, str]) -> list[int]:
    """How many words come before each."""
    counts = accumulate(bool(keys[term]) for term in sentence.terms)
    return [n for n, term in zip(counts, sentence.terms, strict=True) if term.text in ("(", ")")]


def _restricts(sentence: Sentence) -> int:
    """Commas before "who" and "which": "staff, who are insured" are all of them."""
    return sum(
        before.text == "," and term.word in ("who", "which")
        for before, term in pairwise(sentence.terms)
    )


def _passives(sentence: Sentence) -> int:
    """To be paid is not to pay."""
    verbs = (term for term in sentence.terms if sentence.is_passive(term))
    return sum(not _follows_relative(sentence, term) for term in verbs)


def _follows_relative(sentence: Sentence, term: Term) -> bool:
    before = next(sentence.leftwards(term, skipping=("auxiliary",)), None)
    return before is not None and before.key in _RELATIVE


def _is_turned(a: Sentence, b: Sentence, in_a: list[_Token], in_b: list[_Token]) -> bool:
    """Whether b has a's words in another order that means the same."""
    left, right = [each.key for each in in_a], [each.key for each in in_b]
    if len(right) == len(left) + 1:
        return _is_passive_of(b, left, in_b) and _passives(b) == _passives(a) + 1
    if sorted(left) != sorted(right) or _passives(a) != _passives(b):
        return False
    # "Within a week, pay" for "Pay within a week".
    for cut, token in enumerate(in_a):
        before = a.at(token.term.index - 1)
        is_set_off = any(
            t.text == "," for t in a.terms[in_a[cut - 1].term.index : token.term.index]
        )
        opens = in_a[0].term.kind in _OPENS_ADVERBIAL
        if before and cut and opens and is_set_off and left[cut:] + left[:cut] == right:
            return True
    start, end = Prefix.similarity(left, right), len(left) - Postfix.similarity(left, right)
    old, new = left[start:end], right[start:end]
    is_ordered = any(term.word in ("respectively", "order") for term in a.terms)
    if len(old) == 3 and old[1] in ("and", "or") and old[::-1] == new and not is_ordered:
        return in_a[start].term.kind == CONTENT and a.part_of_speech(in_a[start].term) != VERB
    # "The consent of the Buyer" for "the Buyer's consent".
    owned = [i for i in range(start + 1, end) if _is_after(a, in_a[i - 1], in_a[i], "of")]
    return any(
        left[i:end] + left[start:i] == new
        and _is_after(b, in_b[start + end - i - 1], in_b[start + end - i], "'s")
        for i in owned
    )


def _is_after(sentence: Sentence, first: _Token, second: _Token, key: str) -> bool:
    return any(term.key == key for term in sentence.terms[first.term.index : second.term.index])


def _is_passive_of(passive: Sentence, active: list[str], tokens: list[_Token]) -> bool:
    """Whether the tokens are "object verb by subject rest", for "subject verb object rest"."""
    keys = [each.key for each in tokens]
    for by, token in enumerate(tokens):
        verbs = [i for i in range(by) if passive.is_passive(tokens[i].term)]
        if token.key != "by" or not verbs:
            continue
        first = verbs[-1]
        while first and tokens[first - 1].term.kind in ("modal", "negator"):
            first -= 1
        thing, verb = keys[:first], keys[first:by]
        for end in range(by + 2, len(keys) + 1):
            if keys[by + 1 : end] + verb + thing + keys[end:] == active:
                return True
    return False
