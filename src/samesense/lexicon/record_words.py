"""What is known of the words in names, addresses and product lines."""

from functools import cache, lru_cache

from nicknames import NickNamer

from samesense.lexicon.word_lists import record_words, synonym_groups
from samesense.lexicon.wordnet import NOUN, VERB, senses, synset

_CACHED_WORDS = 1 << 17
_nicknames = cache(NickNamer)


def class_of(word: str) -> str:
    """The word's class in records.txt, or ""."""
    return record_words().get(word, ("",))[0]


@lru_cache(_CACHED_WORDS)
def is_ordinary(word: str) -> bool:
    """Whether the dictionary has it as something other than a proper name."""
    return any(sense.name.islower() for sense in senses(word))


@lru_cache(_CACHED_WORDS)
def is_verb(word: str) -> bool:
    """Whether most of its uses are as a verb."""
    as_verb = sum(sense.count for sense in senses(word, VERB))
    return 2 * as_verb > sum(sense.count for sense in senses(word)) + 1


@lru_cache(_CACHED_WORDS)
def is_concrete(noun: str) -> bool:
    """Whether its commonest sense is a physical thing, as "stapler" is and "refund" isn't."""
    return synset("physical_entity.n.01") in senses(noun, NOUN)[0].synset.ancestors


@lru_cache(_CACHED_WORDS)
def is_given_name(word: str) -> bool:
    """Short nicknames that are also ordinary words, as "hob" is, don't count."""
    is_nickname = other_names(word) and (len(word) > 4 or not is_ordinary(word))
    return bool(is_nickname or _nicknames().nicknames_of(word))


@lru_cache(_CACHED_WORDS)
def other_names(word: str) -> set[str]:
    """A name's nicknames, and the names that it is a nickname of."""
    return _nicknames().nicknames_of(word) | _nicknames().canonicals_of(word)


def are_synonyms(a: str, b: str) -> bool:
    groups = synonym_groups()
    return a in groups and b in groups and not groups[a].isdisjoint(groups[b])
