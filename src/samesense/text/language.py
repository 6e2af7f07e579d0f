"""Noticing text that isn't English, and telling which languages it may be in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from samesense.lexicon.spelling import unaccented
from samesense.lexicon.word_lists import grammar
from samesense.lexicon.wordnet import base_forms, is_listed
from samesense.text.normalise import normalise
from samesense.text.values.units import units_named

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Letters that stand alone, as those of codes, paths and programs don't.
_WORD = re.compile(r"""(?<![^\s"¿¡«])[^\W\d_]+(?:['-][^\W\d_]+)*(?=["».,;:!?]*(?:\s|$))""")
# Most English sentences end at these, which no neighbouring language has, and need no dictionary.
_TELLTALES = frozenset(
    "the The and that this with you your my have what What how How from it".split()
)
_WORDS_PER_TELLTALE = 15
_CONTRACTION = re.compile(r"n't$|'(?:s|re|ve|ll|d|m)$")
# Capitals with particles between them are a name or an address: "Rue de la Paix".
_LONGEST_PARTICLE = 3
# But those count nothing, as "Schraube 1.000 Stück" does.
_COUNT = re.compile(r"[^\W\d_]+ [\d.,]*\d [^\W\d_]{4,}")
# The identifier takes a second to load, so a text with this ratio of words is spared it.
_KNOWN_PER_UNKNOWN = 2
# Slips and brands resemble one or another of the rarer languages, so only these are weighed.
_LANGUAGES = "de fr es it pt nl sv da no fi pl cs sk hr hu ro tr id tl sw vi".split()
# How many times likelier than English one of them must be.
_LEAST_ODDS = 4
# And how likely, in a text that is all in one case.
_LEAST_PROBABILITY = 0.6
# A language stays in the running while it is this likely, as a share of the likeliest.
_RIVAL_SHARE = 0.25
# A text is plainly in a language with this chance, and this many times that of any that was named.
_PLAIN_CHANCE, _PLAIN_ODDS = 0.5, 200
_PLAIN_WORDS = 3
_LONGEST_ACRONYM = 4
_SAMPLED_WORDS = 400
_CACHED_WORDS = 1 << 16


def looks_english(text: str) -> bool:
    """False only on good evidence: codes, names, slips and a few borrowings pass as English."""
    if not text.isascii():
        text = normalise(text)
        if _mostly_other_script(text):
            return False
    tokens = text.split()
    if len(_TELLTALES.intersection(tokens)) * _WORDS_PER_TELLTALE > len(tokens):
        return True
    # Where no capitals show which words are names, it takes more to doubt a text.
    caseless = text.islower() or text.isupper()
    votes = list(map(_is_english_token, tokens))
    if votes.count(True) > (1 if caseless else _KNOWN_PER_UNKNOWN) * votes.count(False):
        return True
    words = [word for word in _WORD.findall(text) if not units_named(word.lower())][:_SAMPLED_WORDS]
    if not words or _is_a_name(text, words) or is_listed(unaccented("_".join(words))):
        return True
    try:
        likelihoods: dict[str, float] = dict(_identifier().rank(" ".join(words)))
    except OSError:
        return False  # It unpacks into a temporary file. Where none can be made, the doubt stands.
    likeliest = max(likelihoods[language] for language in _LANGUAGES)
    return likeliest < max(_LEAST_ODDS * likelihoods["en"], _LEAST_PROBABILITY * caseless)


def language_of(text: str) -> str:
    """English, unless there is good evidence for another."""
    try:
        return "en" if looks_english(text) else str(_identifier().classify(text)[0])
    except OSError:
        return "en"


def likely_languages(text: str, among: tuple[str, ...]) -> tuple[str, ...]:
    """Those of some codes, such as "de" and "es-MX", that a text may be in, the likeliest first.

    A short text leaves many, and what they write differently then stays ambiguous. One that is
    plainly in none of them is taken as it is.
    """
    from babel.localedata import exists

    found = dict(_identifier().rank(" ".join(re.sub(r"[\d.,]+", " ", text).split())))
    chances = {code: found.get(code.partition("-")[0], 0.0) for code in among}
    likeliest = max(found, key=found.__getitem__)
    is_plain = found[likeliest] > max(_PLAIN_CHANCE, _PLAIN_ODDS * max(chances.values()))
    if is_plain and exists(likeliest):
        return (str(likeliest),)
    # The identifier is unsure of short English, which has near relatives, but WordNet isn't.
    votes = [*map(_is_english_token, text.split())]
    if likeliest == "en" and votes.count(True) >= _PLAIN_WORDS and False not in votes:
        return tuple(code for code in among if code.startswith("en")) or ("en",)
    least = _RIVAL_SHARE * max(chances.values())
    return tuple(sorted((c for c in among if chances[c] >= least), key=lambda c: -chances[c]))


def in_two_languages(a: str, b: str, among: tuple[str, ...]) -> bool:
    """Whether there is no language that both texts may be in."""
    return set(likely_languages(a, among)).isdisjoint(likely_languages(b, among))


@lru_cache(_CACHED_WORDS)
def _is_english_word(word: str) -> bool:
    """Whether a lower-case word is a grammar word, or a form of one that WordNet lists."""
    word = _CONTRACTION.sub("", word) if "'" in word else word
    # WordNet lists nearly every pair of letters.
    return word in grammar() or (len(word) > 2 and (is_listed(word) or bool(base_forms(word))))


@lru_cache(_CACHED_WORDS)
def _is_english_token(token: str) -> bool | None:
    """None of a code, a unit, or an unknown word that may be a name or an acronym."""
    if not (word := _WORD.match(token)):
        return None
    # English borrows "naïve" and "café", but "Stück" isn't "stuck".
    spelled = word.group().lower().rpartition("-")[2]
    if _is_english_word(unaccented(spelled) if set(spelled).isdisjoint("äöü") else spelled):
        return True
    plain = token.islower() or (token.isupper() and len(token) > _LONGEST_ACRONYM)
    return False if plain and not units_named(token.lower()) else None


def _is_a_name(text: str, words: list[str]) -> bool:
    if text.isupper():
        return len(words) <= 2
    if not (uncapitalised := [word for word in words if word.islower()]):
        return not _COUNT.fullmatch(text)
    particles = max(map(len, uncapitalised)) <= _LONGEST_PARTICLE
    return particles and not (words[-1].islower() or text.endswith((".", "?", "!")))


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _mostly_other_script(text: str) -> bool:
    latin = other = 0
    for character in text:
        if character.isalpha():
            is_latin = unicodedata.name(character, "").startswith("LATIN")
            latin, other = latin + is_latin, other + (not is_latin)
    if latin == other == 0:
        pictures = any(unicodedata.category(character) == "So" for character in text)
        return pictures and not any(character.isdigit() for character in text)
    # One Greek letter beside digits is a unit, as in "5 μ" or "10 Ω".
    return other > latin and not (other == 1 and any(c.isdigit() for c in text))
