"""A sentence, analysed once: its terms, its clauses, and guesses at their grammar."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from samesense.lexicon.confidence import EVEN, FAINT, LIKELY, PLAUSIBLE, VERY_LIKELY
from samesense.lexicon.lazy import lazy
from samesense.lexicon.word_lists import word_class
from samesense.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB
from samesense.text.terms import CONTENT, MARK, VALUE, Term, terms_of

#: In full words' worth: a word such as "get" or "thing", and one such as "all" or "before".
LIGHT_WEIGHT, OPERATOR_WEIGHT = 0.3, 0.4
_HEDGE_WEIGHT = 0.7
_WEIGHTS = {
    "negator": 0.5,
    "quantifier": OPERATOR_WEIGHT,
    "relation": OPERATOR_WEIGHT,
    "question": 0.2,
    "modal": 0.1,
}
# What a word's odds of being a verb are cut to: after "the", as a participle and else; after "is".
_PARTICIPLE_IN_NOUN, _VERB_IN_NOUN, _VERB_AFTER_BE = 0.3, 0.02, 0.1
_CLAUSE_MARKS = frozenset(",;:.?!()–—")
_SUBJECTS = frozenset(["i", "you", "he", "she", "it", "we", "they", "there", "who"])
_NOUN_OPENERS = ("determiner", "possessive", "preposition", VALUE)
_SUBJECT_OPENERS = ("pronoun", "determiner", "possessive")
_UNTENSED, _PAST = ("be", "been", "being", "having"), ("was", "were", "had", "did")
_ADVERBIAL = ("negator", "filler", "quantifier")


class Sentence:
    def __init__(self, text: str, terms: list[Term] | None = None) -> None:
        self.text = text
        self.terms = terms_of(text) if terms is None else terms
        self.words = frozenset([term.word for term in self.terms])
        self.keys = frozenset([term.key for term in self.terms])
        self._has_content = any(term.is_content for term in self.terms)

    def at(self, index: int) -> Term | None:
        return self.terms[index] if 0 <= index < len(self.terms) else None

    def stretches(self, terms: Iterable[Term]) -> list[tuple[int, int]]:
        """The (start, end) of each run of neighbouring terms. "n't" brings its verb with it."""
        found: list[tuple[int, int]] = []
        last = -2
        for term in sorted(set(terms), key=lambda term: term.index):
            before = self.at(term.index - 1)
            if term.index == last + 1:
                found[-1] = (found[-1][0], term.end)
            elif term.word == "not" and before and before.end == term.start:
                found.append((before.start, term.end))
            else:
                found.append((term.start, term.end))
            last = term.index
        return found

    def weight(self, term: Term) -> float:
        """How much of the sentence's content a term is: 1 for a full word, 0 for "the"."""
        return self._weights[term.index]

    @lazy
    def weighted(self) -> list[tuple[Term, float]]:
        """The terms that have any weight, each with it."""
        return [each for each in zip(self.terms, self._weights, strict=True) if each[1]]

    @lazy
    def _weights(self) -> list[float]:
        return [self._weigh(term) for term in self.terms]

    def _weigh(self, term: Term) -> float:
        if not self._has_content:
            # "Me too", "?!": small words are then all that there is.
            return float(term.kind != MARK or all(each.kind == MARK for each in self.terms))
        if term.value:
            return LIGHT_WEIGHT if term.value.soft and term.value.kind == "quantity" else 1
        if term.key in ("may", "might", "if", "unless", "only", "almost") and not self.is_question:
            return _HEDGE_WEIGHT
        if term.kind != CONTENT:
            return _WEIGHTS.get(term.kind, 0)
        return LIGHT_WEIGHT if term.lexeme.is_in("light") else 1

    @lazy
    def is_question(self) -> bool:
        if self.text.endswith(("?", ".", "!")) or len(self.terms) < 2:
            return self.text.endswith("?")
        first, second = self.terms[:2]
        inverted = first.kind in ("auxiliary", "modal") and second.kind in _SUBJECT_OPENERS
        return inverted or first.kind == "question"

    @lazy
    def question_word(self) -> Term | None:
        asking = (term for term in self.terms if term.kind == "question")
        return next(asking, None) if self.is_question else None

    @lazy
    def finite_verb(self) -> Term | None:
        """A guess at the first word that has a tense."""
        for before, term in zip([None, *self.terms], self.terms, strict=False):
            if term.kind in ("auxiliary", "modal") and term.word not in _UNTENSED:
                return term
            after = self.at(term.index + 1)
            commands = before is None and after is not None and after.kind in _SUBJECT_OPENERS
            may_be = term.kind == CONTENT and (commands or (before and before.key != "to"))
            if may_be and not term.word.endswith("ing") and self.part_of_speech(term) == VERB:
                return term
        return None

    @property
    def tense(self) -> str:
        """Past, perfect, present, future or command; empty where it can't be told."""
        verb = self.finite_verb
        if verb is None or verb.kind == "modal":
            return "future" if verb and verb.key == "will" else ""
        if verb.kind == "auxiliary":
            is_perfect = verb.key == "have" and any(map(_is_past, self.terms[verb.index + 1 :][:3]))
            return "past" if verb.word in _PAST else "perfect" if is_perfect else "present"
        opens = all(term.kind in ("filler", MARK) for term in self.terms[: verb.index])
        return "past" if _is_past(verb) else "command" if opens else "present"

    @lazy
    def clauses(self) -> list[int]:
        """The number of each term's clause."""
        numbers, number = [], 0
        for term in self.terms:
            number += self._opens_clause(term)
            numbers.append(number)
        return numbers

    def clause_of(self, term: Term) -> list[Term]:
        number = self.clauses[term.index]
        return [other for other in self.terms if self.clauses[other.index] == number]

    def _opens_clause(self, term: Term) -> bool:
        if term.kind == MARK:
            return term.text[0] in _CLAUSE_MARKS
        if term.kind == "connective":
            return term.key != "than"
        if term.key == "and":
            return any(
                later.kind in ("auxiliary", "modal", "negator") or later.word in _SUBJECTS
                for later in self.terms[term.index + 1 : term.index + 4]
            )
        return term.key in ("but", "when") and term.index > 0

    def part_of_speech(self, term: Term) -> str:
        """A guess for a content word, from how it is mostly used and what comes before it."""
        odds = dict(term.lexeme.usage)
        before = next(self.leftwards(term, skipping=_ADVERBIAL), None)
        if before is None:
            pass
        elif before.kind == "modal" or before.key in ("do", "to") or before.word in _SUBJECTS:
            odds[VERB] *= 3 if before.key == "to" else 20
        elif before.kind in _NOUN_OPENERS:
            odds[VERB] *= (
                _PARTICIPLE_IN_NOUN if term.word.endswith(("ing", "ed")) else _VERB_IN_NOUN
            )
        elif before.key == "be":
            odds[ADJECTIVE] *= 3
            odds[VERB] *= 3 if term.word.endswith(("ing", "ed", "en")) else _VERB_AFTER_BE
        after = self.at(term.index + 1)
        if after and after.kind in ("determiner", "possessive", "pronoun") and after.key != "that":
            odds[VERB] *= 8
        return max((NOUN, VERB, ADJECTIVE, ADVERB), key=lambda pos: odds[pos])

    def leftwards(self, term: Term, skipping: tuple[str, ...] = ()) -> Iterator[Term]:
        return (t for t in reversed(self.terms[: term.index]) if t.kind not in skipping)

    def is_passive(self, term: Term) -> bool:
        """Whether a word is a past participle with "by" after it or a form of "be" before."""
        if term.kind != CONTENT or term.word.endswith(("ing", "s")) or not term.lexeme.usage[VERB]:
            return False
        if len(term.lexeme.bases) == 1 and term.word not in word_class("unchanging"):
            return False
        if self.agent_marker(term):
            return True
        before = self.leftwards(term, skipping=_ADVERBIAL)
        helper = next((t for t in before if not t.word.endswith("ly")), None)
        return helper is not None and (helper.key == "be" or helper.word in ("get", "got", "gets"))

    def agent_marker(self, verb: Term) -> Term | None:
        """The "by" that names who did it."""
        clause = self.clauses[verb.index]
        for term in self.terms[verb.index + 1 : verb.index + 8]:
            if self.clauses[term.index] != clause or term.kind == "auxiliary":
                break
            if term.key == "by":
                after = self.at(term.index + 1)
                direct = term.index <= verb.index + 2
                helped = any(t.key == "be" or t.word == "got" for t in self.leftwards(verb))
                return term if after and not after.value and (direct or helped) else None
        return None

    def name_evidence(self, term: Term) -> float:
        """From 0 for a common word to 1 for what is surely a name."""
        if term.kind != CONTENT or not term.text[0].isalpha():
            return 0
        entry = term.lexeme
        if term.text.islower():
            return LIKELY if entry.is_proper else 0 if entry.is_known else EVEN
        if entry.is_proper or not entry.is_known:
            return 1
        if entry.senses and entry.senses[0].name[0].isupper() and entry.usage[NOUN] >= EVEN:
            return VERY_LIKELY
        before = self.at(term.index - 1)
        opens = before is None or before.text in '.?!:"'
        if self._is_title_case or (opens and term.text.istitle()):
            after = self.at(term.index + 1)
            joined = after is not None and after.kind == CONTENT and after.text[0].isupper()
            return PLAUSIBLE if joined and not self._is_title_case else FAINT
        return VERY_LIKELY

    @lazy
    def _is_title_case(self) -> bool:
        words = [term for term in self.terms[1:] if term.kind == CONTENT]
        if any(term.text.islower() for term in words):
            return False
        return sum(t.lexeme.is_known and not t.lexeme.is_proper for t in words) > 2


def _is_past(term: Term) -> bool:
    inflected = term.kind == CONTENT and len(term.lexeme.bases) > 1 and term.lexeme.usage[VERB]
    return term.word == "been" or bool(inflected and not term.word.endswith(("s", "ing")))


@lru_cache(1 << 12)
def analysed(text: str) -> Sentence:
    """The analysis of a normalised text. Jobs compare one text with many, so it is kept."""
    return Sentence(text)
