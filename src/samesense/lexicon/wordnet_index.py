"""WordNet's index: which forms it lists, and which of them a word may be an inflection of."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache

from samesense.lexicon.wordnet_tables import lines, numbers, rows

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = ("n", "v", "a", "r")

# Morphy's rules of detachment, as suffix:replacement.
_DETACHMENTS = {
    pos: [rule.split(":") for rule in rules.split()]
    for pos, rules in {
        NOUN: "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
        VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
        ADJECTIVE: "er: est: er:e est:e",
        ADVERB: "",
    }.items()
}
_SUFFIXES = {pos: tuple(suffix for suffix, _ in rules) for pos, rules in _DETACHMENTS.items()}
_MOST_PHRASES = 1 << 12
CACHED_WORDS = 1 << 16


@lru_cache(CACHED_WORDS)
def entries(word: str, pos: str | None) -> tuple[tuple[str, str], ...]:
    """Each listed form that the word may be an inflection of, with its part of speech."""
    word = word.lower().replace(" ", "_")
    found = []
    for each in PARTS_OF_SPEECH if pos is None else (pos,):
        forms = _exceptions(each).get(word, [])
        if not forms and word.endswith(_SUFFIXES[each]):
            rules = _DETACHMENTS[each]
            forms = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        for form in (word, *forms):
            if each in synset_numbers(form):
                found.append((form, each))
    return tuple(dict.fromkeys(found))


@lru_cache(CACHED_WORDS)
def synset_numbers(form: str) -> Mapping[str, tuple[int, ...]]:
    """The numbers of the synsets of exactly this form, by part of speech."""
    parts = parts_of_speech()
    found: dict[str, tuple[int, ...]] = {}
    if (place := _place_of(form)) is not None:
        owned = rows("sense", place)
        for index in numbers("sense_synset")[owned.start : owned.stop]:
            found[parts[index]] = (*found.get(parts[index], ()), index)
    return found


@lru_cache(CACHED_WORDS)
def is_listed(form: str) -> bool:
    return _place_of(form) is not None


def second_words(first: str) -> list[str]:
    """The second word of each listed phrase that opens with this one."""
    words = lines("words")
    start = bisect_left(words, f"{first}_")
    # "`" sorts just after "_".
    stop = bisect_left(words, f"{first}`", start, min(len(words), start + _MOST_PHRASES))
    return [phrase.split("_")[1] for phrase in words[start:stop]]


def _place_of(form: str) -> int | None:
    words = lines("words")
    place = bisect_left(words, form)
    return place if place < len(words) and words[place] == form else None


@cache
def parts_of_speech() -> str:
    """A letter for each synset."""
    return "".join(lines("synset_type")).replace("s", ADJECTIVE)


@cache
def _exceptions(pos: str) -> dict[str, list[str]]:
    table = lines(f"exceptions_{pos}")
    return {word: forms for word, *forms in (table[row].split() for row in range(len(table)))}
