"""Cutting a sentence into terms: words, fixed phrases, values and punctuation marks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter

from samesense.lexicon.confidence import DOUBTFUL
from samesense.lexicon.lexemes import Lexeme, lexeme
from samesense.lexicon.spelling import unaccented
from samesense.lexicon.word_lists import grammar
from samesense.text.values import Value, find_values
from samesense.text.values.units import BY_SIGNS

CONTENT, VALUE, MARK = "content", "value", "mark"

_TOKEN = re.compile(
    r"(?:[^\W\d_]\.){2,}|[^\W\d_](?:\.[^\W\d_])+\b|[A-Z]&[A-Z]\b|(?i:w/o\b|w/(?!\w))|n't\b|'(?:s|re|ve|ll|d|m)\b"
    r"|(?i:(?:over|under|un|pre|post|de|anti|re|mis|dis|on|off|out)-(?=[a-z]{3}))?"
    r"[^\W_]+(?:'[^\W_]+)*|(?<![\w\0])-+|-+(?![\w\0])|[<>!=]=|``|''|\.{2,}|[^\s\0-]"
)
# Markdown's emphasis and code marks.
_MARKUP = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,3}|`{1,3})(?=[^\s*_`])(.{1,500}?)(?<=[^\s*_`])\1(?![\w*])"
)
_CONTRACTION = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|ca|wo|sha|ai|could|would|should|must|need|might)"
    r"(n'?t)|(can)(not)|(.+)('(?:s|re|ve|ll|d|m))|(i)(m|ve)|(we)(ve)|(you|they|it)(re|ve|ll)|(what|that|s?he)(s)"
)
_SHORTHAND = {"w/": "with", "w/o": "without"}
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_BEFORE_IS = frozenset("it he she that what who where there here how when why let".split())
_ALSO_NOUNS = frozenset(["back", "will", "can", "might", "inside", "outside", "mine"])
_LONGEST_PHRASE = 4


@dataclass(eq=False, slots=True)
class Term:
    start: int
    end: int
    text: str
    # In lower case, without accents, with contractions spelled out.
    word: str
    # CONTENT, VALUE, MARK, or a class of grammar.txt.
    kind: str = CONTENT
    # The same for a grammar word's equivalents: "because" for "due to".
    key: str = ""
    value: Value | None = None
    index: int = 0
    # Whether its kind is CONTENT or VALUE. It is asked too often to be a property.
    is_content: bool = True

    @property
    def lexeme(self) -> Lexeme:
        return lexeme(self.word)


def terms_of(text: str) -> list[Term]:
    """The terms of a normalised sentence, in order."""
    terms: list[Term] = []
    rest = text = _without_markup(text)
    for value in find_values(text):
        written = text[value.start : value.end]
        if written.lower() == "both" and " and " in text[value.end :]:
            continue
        if written.lower() == "one" and text[: value.start].lower().endswith(("no ", "no-")):
            continue
        word = unaccented(written).replace("-", " ")
        terms.append(Term(value.start, value.end, written, word, VALUE, word, value))
        rest = rest[: value.start] + "\0" * len(written) + rest[value.end :]
    for token in _TOKEN.finditer(rest):
        start = token.start()
        for written, word in _split(token.group()):
            terms.append(Term(start, start + len(written), written, word))
            start += len(written)
    terms = list(_with_phrases(sorted(terms, key=attrgetter("start"))))
    for index, term in enumerate(terms):
        term.index = index
        if term.kind == CONTENT:
            _classify(term, terms)
            term.is_content = term.kind == CONTENT
    return terms


def _without_markup(text: str) -> str:
    """With spaces in its place, so that offsets hold."""
    return _MARKUP.sub(lambda found: found[2].center(len(found[0])), text)


@lru_cache(1 << 14)
def _split(written: str) -> tuple[tuple[str, str], ...]:
    """A token's one or two parts, each as written and as a word."""
    parts = _CONTRACTION.fullmatch(written.lower()) if len(written) > 1 else None
    if not parts or written in ("IM", "CA") or len(written) != len(written.lower()):
        word = unaccented(written) if written[0].isalnum() else written
        if word[0].isalpha():
            word = _SHORTHAND.get(word) or word.replace(".", "").replace("-", "")
        return ((written, word),)
    stem, ending = (part for part in parts.groups() if part)
    cut = len(stem)
    word = _CLIPPED.get(stem, stem) if ending[0] == "n" else unaccented(stem)
    ending = "not" if ending[0] == "n" else "'" + ending.lstrip("'")
    ending = "is" if ending == "'s" and stem in _BEFORE_IS else ending
    return (written[:cut], word), (written[cut:], ending)


@cache
def _phrase_openings() -> Mapping[str, set[str]]:
    """The second words of the grammar's phrases, by their first."""
    found: dict[str, set[str]] = {}
    for first, second, *_ in (entry.split() for entry in grammar() if " " in entry):
        found.setdefault(first, set()).add(second)
    return found


def _with_phrases(terms: list[Term]) -> Iterator[Term]:
    index, openings = 0, _phrase_openings()
    while index < len(terms):
        first = terms[index]
        seconds = openings.get(first.word) if index + 1 < len(terms) else None
        opens = seconds and terms[index + 1].word.partition(" ")[0] in seconds
        size = _phrase_length(terms, index) if opens else 1
        if size > 1:
            run = terms[index : index + size]
            text, word = (" ".join(getattr(t, field) for t in run) for field in ("text", "word"))
            first = Term(first.start, run[-1].end, text, word)
        yield first
        index += size


def _phrase_length(terms: list[Term], index: int) -> int:
    for size in range(min(_LONGEST_PHRASE, len(terms) - index), 1, -1):
        phrase = " ".join(term.word for term in terms[index : index + size])
        if phrase not in grammar():
            continue
        before = terms[index - 1] if index else None
        after = terms[index + size] if index + size < len(terms) else None
        # These bound a number, and are otherwise ordinary words: "costs more than tea".
        if phrase in ("more than", "less than", "fewer than", "greater than", "up to"):
            return size if after and after.value else 1
        if phrase in ("no longer", "no more") and after and after.word == "than":
            return 1
        if phrase == "out of" and before and lexeme(f"{before.word} out").poles:
            return 1  # "opt out of"
        if phrase.startswith("or ") and phrase != "or not":
            return size if before and before.value else 1
        if (
            phrase == "going to"
            and after
            and after.lexeme.usage["v"] < DOUBTFUL
            and after.word != "be"
        ):
            return 1
        return size
    return 1


def _classify(term: Term, terms: list[Term]) -> None:
    before = terms[term.index - 1] if term.index else None
    after = terms[term.index + 1] if term.index + 1 < len(terms) else None
    if term.text in BY_SIGNS and before and before.value and after and after.value:
        term.word = "by"
    term.key = term.word
    if term.word in grammar() and not _is_a_name(term, terms, after):
        term.kind, term.key = grammar()[term.word]
        if term.word == "no" and after and after.text == "." and term is not terms[-2]:
            term.kind, term.key = "filler", "number"
        elif term.word == "her" and (after is None or _is_grammar(after)):
            term.kind, term.key = "pronoun", "she"
        elif term.word in _ALSO_NOUNS and before and _opens_noun_phrase(before):
            term.kind, term.key = CONTENT, term.word
    elif len(term.word) < 4 and not term.word[0].isalnum() and term.word.isascii():
        term.kind = CONTENT if term.word in ("=", "==", "!=", "+", "*", "%") else MARK
    elif term.word[0] in ".-–—…«»•·¿¡。，、":
        term.kind = MARK


def _is_grammar(term: Term) -> bool:
    return term.word in grammar() or not term.word[0].isalnum()


def _opens_noun_phrase(term: Term) -> bool:
    return term.kind == "possessive" or term.word in ("the", "a", "lower", "upper")


def _is_a_name(term: Term, terms: list[Term], after: Term | None) -> bool:
    """Tell "the US", "WHO" and "plan A" from the pronouns and the article."""
    if term.word == "a":
        first = term.index == 0 or terms[term.index - 1].kind == MARK
        ends = after is None or after.text in ".,;?)" or after.word in ("and", "is", "or", "are")
        capital = term.text == "A" and not first and after is not None
        return ends or (capital and any(t.text.islower() and len(t.text) > 3 for t in terms))
    if term.word in ("us", "who", "it", "or", "in", "am") and term.text.isupper():
        return any(other.text.islower() for other in terms) or "." in term.text
    # "iPhone 15 Plus"
    numbered = term.index > 0 and terms[term.index - 1].value is not None
    return numbered and term.word == "plus" and term.text.istitle()
