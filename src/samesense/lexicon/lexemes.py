"""All that is known about one word or phrase, looked up once and only when asked for."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from samesense.lexicon import word_lists, wordnet
from samesense.lexicon.confidence import VERY_LIKELY
from samesense.lexicon.lazy import lazy
from samesense.lexicon.spelling import american
from samesense.lexicon.wordnet import (
    ADJECTIVE,
    ADVERB,
    NOUN,
    VERB,
    Lemma,
    Synset,
    is_listed,
    second_words,
)

# Rare senses link almost any two words, so only the commonest few of each part of speech count.
_COMMON_SENSES = 3
# Added to each sense's count, since most were never seen in WordNet's tagged text.
_PRIOR_COUNT = 0.5
_PREFIXES = frozenset("re un de pre non mis dis out anti auto multi".split())
_SUFFIXES = frozenset("able er ers ness less ly ing ed up out off pad top".split())
# Shorter strings are too often in the dictionary by chance.
_SHORTEST_STEM, _LONGEST_WORD = 4, 24
_CACHED_WORDS = 1 << 15
_NOTHING: frozenset[Any] = frozenset()
_Item = TypeVar("_Item")


class Lexeme:
    def __init__(self, word: str) -> None:
        self.word = word

    @lazy
    def bases(self) -> frozenset[str]:
        """The word and what it may be an inflection of, in both spellings."""
        if " " in self.word:
            first, *middle, last = self.word.split(" ")
            forms = [" ".join([base, *middle, last]) for base in lexeme(first).bases]
            forms += [" ".join([first, *middle, base]) for base in lexeme(last).bases]
            return frozenset(forms)
        forms = [self.word, *[f for f in wordnet.base_forms(self.word) if len(f) > 1]]
        # An unknown word may be a plural, though "https" isn't.
        if len(forms) == 1 and len(self.word) > 3 and set(self.word) & set("aeiouy"):
            forms.append(self.word.removesuffix("s"))
        return frozenset([*forms, *map(american, forms)])

    @lazy
    def senses(self) -> tuple[Lemma, ...]:
        if " " not in self.word:
            return wordnet.senses(self.word)
        listed = sorted(form for form in self.bases if is_listed(form.replace(" ", "_")))
        return tuple(sense for form in listed for sense in wordnet.senses(form))

    @lazy
    def common_senses(self) -> tuple[Lemma, ...]:
        ranks: dict[tuple[str, str], int] = {}
        common = []
        for sense in self.senses:
            entry = (sense.name.lower(), sense.synset.pos)
            ranks[entry] = ranks.get(entry, 0) + 1
            if ranks[entry] <= _COMMON_SENSES:
                common.append(sense)
        return tuple(common)

    @lazy
    def meanings(self) -> frozenset[Synset]:
        return frozenset(sense.synset for sense in self.senses)

    @lazy
    def common_meanings(self) -> frozenset[Synset]:
        return frozenset(sense.synset for sense in self.common_senses)

    @lazy
    def first_meanings(self) -> frozenset[Synset]:
        return frozenset({s.synset.pos: s.synset for s in reversed(self.common_senses)}.values())

    @lazy
    def usage(self) -> Mapping[str, float]:
        """The share of its uses that are of each part of speech."""
        counts = dict.fromkeys((NOUN, VERB, ADJECTIVE, ADVERB), 0.0)
        for sense in self.common_senses:
            counts[sense.synset.pos] += sense.count + _PRIOR_COUNT
        total = sum(counts.values())
        return {
            pos: count / total if total else float(pos == NOUN) for pos, count in counts.items()
        }

    @lazy
    def is_known(self) -> bool:
        listed = any(is_listed(base.replace(" ", "_")) for base in self.bases)
        return listed or bool(self.synonym_groups or self.category_groups or self.poles)

    @lazy
    def is_ordinary(self) -> bool:
        """Whether it is a common word, or is made of them: "resend", "walkable", "waitlist"."""
        word = self.word
        parts = [(word[:cut], word[cut:]) for cut in range(2, min(len(word), _LONGEST_WORD) - 1)]
        return _is_common(american(word)) or any(
            (first in _PREFIXES and _is_stem(second))
            or (_is_stem(first) and (second in _SUFFIXES or _is_stem(second)))
            for first, second in parts
        )

    @lazy
    def is_proper(self) -> bool:
        """Whether WordNet has it chiefly as a name: Paris, French."""
        if not (self.senses and self.senses[0].name[0].isupper()):
            return False
        return (
            all(sense.name[0].isupper() for sense in self.senses) or self.usage[NOUN] > VERY_LIKELY
        )

    @lazy
    def derived(self) -> frozenset[str]:
        """Its bases, and the words of other classes with the same root: decide, decision."""
        relatives = [r for s in self.common_senses for r in s.derivations + s.pertainyms]
        return self.bases | {relative.name.lower().replace("_", " ") for relative in relatives}

    @lazy
    def antonyms(self) -> frozenset[str]:
        opposed = (antonym for sense in self.common_senses for antonym in sense.antonyms)
        return frozenset(antonym.name.lower().replace("_", " ") for antonym in opposed)

    @lazy
    def clusters(self) -> frozenset[Synset]:
        """Its common meanings, with the adjectives and verbs that WordNet groups them with."""
        near = (
            neighbour
            for meaning in self.common_meanings
            if meaning.is_satellite or meaning.pos == VERB
            for neighbour in (*meaning.similar_tos, *meaning.verb_groups)
        )
        return self.common_meanings.union(near)

    @lazy
    def opposed_clusters(self) -> frozenset[Synset]:
        heads = (head for head in self.clusters if head.pos != NOUN)
        return frozenset(opposite for head in heads for opposite in head.opposites)

    @lazy
    def parents(self) -> frozenset[Synset]:
        return frozenset(parent for meaning in self.common_meanings for parent in meaning.parents)

    @lazy
    def grandparents(self) -> frozenset[Synset]:
        """Nouns only, and with the parents."""
        nouns = [parent for parent in self.parents if parent.pos == NOUN]
        return frozenset(nouns).union(above for parent in nouns for above in parent.parents)

    @lazy
    def synonym_groups(self) -> frozenset[int]:
        return self._groups(word_lists.synonym_groups())

    @lazy
    def category_groups(self) -> frozenset[int]:
        return self._groups(word_lists.category_groups())

    @lazy
    def poles(self) -> frozenset[int]:
        table = word_lists.poles()
        # "Slowly" points the way that "slow" does.
        adjective = table.get(self.word.removesuffix("ly"))
        return self._groups(table) | adjective if adjective else self._groups(table)

    @lazy
    def continuations(self) -> frozenset[str]:
        """The words that follow it in known phrases."""
        return _union(map(_continuations, self.bases))

    def is_in(self, word_class: str) -> bool:
        return not self.bases.isdisjoint(word_lists.word_class(word_class))

    def opens_one_in(self, word_class: str, following: str) -> bool:
        """Whether this word and those that follow make a phrase of the class."""
        may_open = not self.bases.isdisjoint(word_lists.phrase_openers(word_class))
        return may_open and lexeme(f"{self.word} {following}").is_in(word_class)

    def _groups(self, table: word_lists.Groups) -> frozenset[int]:
        return _union(map(table.get, self.bases))


def _is_common(word: str) -> bool:
    return lexeme(word).is_known and not lexeme(word).is_proper


def _is_stem(part: str) -> bool:
    return len(part) >= _SHORTEST_STEM and _is_common(part)


def _union(sets: Iterable[frozenset[_Item] | None]) -> frozenset[_Item]:
    """Most words have one set or none, which is then shared rather than copied."""
    found: frozenset[_Item] = _NOTHING
    for each in filter(None, sets):
        found = found | each if found else each
    return found


@lru_cache(_CACHED_WORDS)
def lexeme(word: str) -> Lexeme:
    """The entry of a lower-case, unaccented word, or of such words joined by spaces."""
    return Lexeme(word)


@lru_cache(_CACHED_WORDS)
def _continuations(word: str) -> frozenset[str]:
    return _union([word_lists.listed_phrases().get(word), frozenset(second_words(word))])
