"""The English words by which those of other languages are glossed."""

import random
import re
from collections import Counter, defaultdict
from pathlib import Path
from zoneinfo import available_timezones

import numpy as np
from babel import Locale
from nicknames import NickNamer
from numpy.typing import NDArray

from recipes.sources import records
from samesense.lexicon.word_lists import category_groups, grammar, poles, synonym_groups
from samesense.lexicon.wordnet import is_listed
from samesense.models.multilingual.features import directions_of, tokens_within
from samesense.models.multilingual.glossary import (
    MEANINGLESS,
    NAME,
    TOLD_AT,
    VECTORS_FILE,
    WORDS_FILE,
    unit,
)
from samesense.models.multilingual.networks import Array, Encoder
from samesense.models.saved import pack_arrays
from samesense.text.analysis import Sentence
from samesense.text.normalise import normalise
from samesense.text.terms import MARK

_SENTENCES = Path(__file__).parents[1] / "data" / "small-edits.tsv"
# Sentences are read until each small word has been seen this often. Rarer words are left out.
_ENOUGH_USES, _FEWEST_USES = 12, 3
# Enough first names that any other is nearer to one of them than to a common word.
_FIRST_NAMES = 250
_SYLLABLES = [vowel + consonant for vowel in "aeiou" for consonant in "bgjkv"]


def glossary_files(encoder: Encoder) -> dict[str, bytes]:
    in_context = _in_context(encoder)
    centre = np.mean([*in_context.values()], axis=0)
    meaningless = unit(np.mean([e.vector for e in encoder.encode(_SYLLABLES)], axis=0))
    words = _full_words()
    encoded = zip(words, encoder.encode(words), strict=True)
    alone = {word: e.vector for word, e in encoded if e.vector @ meaningless < MEANINGLESS}
    arrays = {
        "centre": centre,
        "meaningless": meaningless,
        "in_context": _rounded(np.array([*in_context.values()]) - centre),
        "alone": _rounded(np.array([*alone.values()])),
    }
    listed = "".join(f"{word}\n" for word in (*in_context, "", *alone))
    return {WORDS_FILE: listed.encode(), VECTORS_FILE: pack_arrays(arrays)}


def _rounded(vectors: Array) -> NDArray[np.int8]:
    rounded: NDArray[np.int8] = np.rint(
        vectors * 127 / np.abs(vectors).max(1, keepdims=True)
    ).astype(np.int8)
    return rounded


def _in_context(encoder: Encoder) -> dict[str, Array]:
    """Each word's mean state in our own everyday sentences."""
    rows = records(_SENTENCES, quoted=False)
    texts = sorted({normalise(text) for row in rows for text in row.values() if text})
    random.Random(0).shuffle(texts)
    seen, chosen = Counter[str](), []
    for text in texts:
        small = [word for word in re.findall("[a-z]+", text.lower()) if word in grammar()]
        if any(seen[word] < _ENOUGH_USES for word in small):
            chosen.append(text)
            seen.update(small)
    uses = defaultdict(list)
    for text, encoded in zip(chosen, encoder.encode(chosen), strict=True):
        sentence, directions = Sentence(text), directions_of(encoded)[TOLD_AT]
        for term in (term for term in sentence.terms if term.kind != MARK and not term.value):
            is_name = term.text.istitle() and sentence.name_evidence(term) == 1
            tokens = tokens_within(encoded, term.start, term.end)
            uses[NAME if is_name else term.word].append(directions[:, tokens].mean(1).ravel())
    common = sorted(word for word in uses if len(uses[word]) >= _FEWEST_USES)
    return {word: np.mean(uses[word], axis=0) for word in common}


def _full_words() -> list[str]:
    """Our lists' opposites, alternatives and synonyms, and names, which have capitals."""
    places = [name for code, name in Locale("en").territories.items() if code.isalpha()]
    zones = (zone for zone in available_timezones() if zone.startswith(("Europe/", "Asia/")))
    places += [zone.rpartition("/")[2].replace("_", " ") for zone in zones]
    nicknames = NickNamer().nickname_lookup
    people = sorted(nicknames, key=lambda name: (-len(nicknames[name]), name))[:_FIRST_NAMES]
    listed = {*poles(), *category_groups(), *synonym_groups()} - {
        *grammar(),
        *map(str.lower, places),
    }
    words = (word for word in listed if word.isalpha() and len(word) > 2 and is_listed(word))
    return sorted({*places, *map(str.title, people), *words})
