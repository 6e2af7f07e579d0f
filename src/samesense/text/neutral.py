"""A sentence in any language: its terms, found with no dictionary and no grammar."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from samesense.lexicon.confidence import EVEN, VERY_LIKELY
from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.spelling import unaccented
from samesense.lexicon.word_lists import grammar
from samesense.lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB
from samesense.text.analysis import Sentence
from samesense.text.language import likely_languages
from samesense.text.literals import is_symbol
from samesense.text.scripts import UNSPACED, is_inside_word, is_word_character
from samesense.text.terms import CONTENT, MARK, VALUE, Term
from samesense.text.values import Agreement, Quantity, Value
from samesense.text.values.localised import agreement, find_localised_values

# A run of katakana is one borrowed word, however a model cuts it.
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]{2}")
# Unicode counts these as punctuation.
_SIGNS = "%*#@"
# These mostly stand for words, such as "and", "per" and "to".
_WORDED = frozenset("&/~")
_LONGEST_ALIAS = 12


class NeutralSentence(Sentence):
    """`cuts` are where a model's tokens start, which part the words of a script without spaces."""

    def __init__(self, text: str, languages: tuple[str, ...], cuts: Sequence[int] = ()) -> None:
        super().__init__(text, _terms_of(text, languages, frozenset(cuts)))
        self.languages = languages
        #: For full words, the nearest English word, those that surely translate them, and how near.
        self.nearest: dict[Term, str] = {}
        self.glosses: dict[Term, str] = {}
        self.nearness: dict[Term, float] = {}
        self.names: set[Term] = set()

    def classify(self, small_words: Mapping[Term, str]) -> None:
        """A word that works as one of English grammar takes its class, and so its weight."""
        for term, english in small_words.items():
            if term.kind == CONTENT and term.word[0].isalnum():
                term.kind, term.key = grammar()[english]
                term.is_content = False
        self.keys = frozenset(term.key for term in self.terms)

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"'»」 ").endswith(("?", "؟"))

    def part_of_speech(self, term: Term) -> str:
        usage = lexeme(self.nearest.get(term, term.word).lower()).usage
        return max((NOUN, VERB, ADJECTIVE, ADVERB), key=lambda part: usage[part])

    def name_evidence(self, term: Term) -> float:
        """A capital alone won't do, since German gives one to every noun."""
        if term.kind != CONTENT or term.text.islower():
            return 0
        if term in self.names or (self.glosses.get(term, "").istitle() and not term.text.isupper()):
            return VERY_LIKELY
        return EVEN * (term.text[0].isupper() and self.nearest.get(term, "").istitle())

    def literals_lacked_by(self, other: "NeutralSentence") -> tuple[list[Term], ...]:
        """Its values, its symbols and its lone capitals, of which the other has no like."""
        stated = values_of(other.text, other.languages)
        values = [
            term
            for term in self.terms
            if term.value and not term.value.soft and not _is_bare_one(term.value)
            if all(agreement(term.value, each) <= Agreement.DIFFERENT for each in stated)
        ]
        unshared = [t for t in self.terms if not t.value and t.word not in other.words]
        symbols = [t for t in unshared if t.text not in _WORDED and _is_symbol(self, t)]
        letters = [t for t in unshared if t.index and len(t.text) == 1 and t.text.isupper()]
        return values, symbols, letters

    def alias_runs(self, group: Sequence[Sequence[str]]) -> Iterator[list[Term]]:
        """By their letters alone, since an alias was cut into words by the English rules."""
        wanted = {_letters(words) for words in group}
        position = 0
        while position < len(self.terms):
            runs = (self.terms[position : position + size] for size in range(_LONGEST_ALIAS, 0, -1))
            edged = (run for run in runs if MARK not in (run[0].kind, run[-1].kind))
            run = next((r for r in edged if _letters([t.word for t in r]) in wanted), [])
            position += len(run) or 1
            if run:
                yield run


def _is_bare_one(value: Value) -> bool:
    """Most languages can say it with an article, or not at all."""
    return value.is_bare_number and value.figure == 1


def _is_symbol(sentence: Sentence, term: Term) -> bool:
    return (term.kind != MARK or term.text.isascii()) and is_symbol(sentence, term)


def _letters(words: Sequence[str]) -> str:
    return "".join(filter(str.isalnum, unaccented("".join(words)))) or "".join(words)


@lru_cache(1 << 12)
def values_of(text: str, languages: tuple[str, ...]) -> list[Value]:
    """For a normalised text that is in one of these languages."""
    return find_localised_values(text, likely_languages(text, languages))


def _terms_of(text: str, languages: tuple[str, ...], cuts: frozenset[int]) -> list[Term]:
    terms: list[Term] = []
    position = 0
    for value in values_of(text, languages):
        if not _is_part_of_a_word(text, value, cuts):
            terms += _words(text, position, value.start, cuts)
            word = value.written.lower()
            terms.append(Term(value.start, value.end, value.written, word, VALUE, word, value))
            position = value.end
    terms += _words(text, position, len(text), cuts)
    for index, term in enumerate(terms):
        term.index = index
    return terms


def _is_part_of_a_word(text: str, value: Value, cuts: frozenset[int]) -> bool:
    """Or an article: most words for one are that too. 一起 and 统一 have no number."""
    if not (isinstance(value, Quantity) and value.soft and value.is_bare_number):
        return False
    inside_a_token = bool(cuts) and UNSPACED.match(text, value.start) and value.start not in cuts
    return value.figure == 1 or bool(inside_a_token)


def _words(text: str, start: int, end: int, cuts: frozenset[int]) -> Iterator[Term]:
    edges = [at for at in range(start + 1, end) if _is_edge(text, at, cuts)]
    for first, last in pairwise([start, *edges, end]):
        if (written := text[first:last]).strip():
            is_mark = unicodedata.category(written[0])[0] in "PM" and written[0] not in _SIGNS
            # The selector after an emoji changes only how it is drawn.
            word = written.casefold().rstrip("\ufe0f") or written
            kind = MARK if is_mark or written == "`" else CONTENT
            yield Term(first, last, written, word, kind, word, is_content=kind == CONTENT)


def _is_edge(text: str, position: int, cuts: frozenset[int]) -> bool:
    before, after = text[position - 1], text[position]
    if before == " " or after == " ":
        return True
    if is_inside_word(text, position) or _KATAKANA.match(text, position - 1):
        return False
    if UNSPACED.match(before) and UNSPACED.match(after):
        return position in cuts
    if "'" in (before, after):
        at = position - (before == "'")
        return not (0 < at < len(text) - 1 and (text[at - 1] + text[at + 1]).isalpha())
    is_one_script = not UNSPACED.search(before + after)
    return not (is_one_script and is_word_character(before) and is_word_character(after))
