"""Edits that exchange one of a sentence's words for a relative, or swap two of them."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from samesense.lexicon import word_lists
from samesense.lexicon.lexemes import lexeme
from samesense.training.distilling.edits import Edit

_WORD = re.compile(r"\b[A-Za-z]{3,}\b(?!')")
_PHRASE = re.compile(r"\b(?:[Tt]he|[Mm]y|[Yy]our|[Oo]ur|[Aa]) [a-z]{3,}\b|(?<= )[A-Z][a-z]+\b(?!')")


def _content(text: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(text) if word[0].lower() not in word_lists.grammar()]


def _replaced(word: re.Match[str], new: str) -> str:
    new = new[0].upper() + new[1:] if word[0][0].isupper() else new
    return word.string[: word.start()] + new + word.string[word.end() :]


@cache
def _listed(table: str) -> dict[int, list[str]]:
    members = defaultdict(list)
    for word, groups in getattr(word_lists, table)().items():
        for group in groups:
            members[group].append(word)
    return members


@cache
def _relatives(word: str, relation: str) -> list[str]:
    """Only base forms get any, so that the edit needs no inflection."""
    entry = lexeme(word)
    senses = [sense.synset for sense in entry.common_senses if sense.name.lower() == word][:2]
    if relation == "synonym":
        found = {w for group in entry.synonym_groups for w in _listed("synonym_groups")[group]}
        lemmas = [lemma for synset in senses for lemma in synset.lemmas]
    elif relation == "opposite":
        found = {w for pole in entry.poles for w in _listed("poles")[-pole]} | entry.antonyms
        lemmas = []
    else:
        found = {w for group in entry.category_groups for w in _listed("category_groups")[group]}
        parents = [parent for synset in senses[:1] for parent in synset.parents]
        kin = [*parents, *(s for p in parents for s in (*p.hyponyms, *p.instance_hyponyms))]
        lemmas = [synset.lemmas[0] for synset in kin]
    found |= {lemma.name.replace("_", " ") for lemma in lemmas if lemma.count}
    return sorted(found - entry.bases) if senses else []


def _relative(relation: str) -> Edit:
    def edit(text: str, rng: random.Random) -> str | None:
        words = [word for word in _content(text) if _relatives(word[0].lower(), relation)]
        if not words:
            return None
        word = rng.choice(words)
        return _replaced(word, rng.choice(_relatives(word[0].lower(), relation)))

    return edit


def _denied_opposite(text: str, rng: random.Random) -> str | None:
    word = re.search(r"\b(?:is|are|was|were) ([a-z]{3,})\b", text)
    if not word or not (opposites := _relatives(word[1], "opposite")):
        return None
    return f"{text[: word.start(1)]}not {rng.choice(opposites)}{text[word.end() :]}"


def _exchanged(parts: Sequence[re.Match[str]], rng: random.Random) -> str | None:
    if len(parts) < 2:
        return None
    first, second = sorted(rng.sample(parts, 2), key=lambda part: part.start())
    text = first.string
    between, rest = text[first.end() : second.start()], text[second.end() :]
    return text[: first.start()] + second[0] + between + first[0] + rest


def _swapped_phrases(text: str, rng: random.Random) -> str | None:
    return _exchanged(list(_PHRASE.finditer(text)), rng)


def _swapped_words(text: str, rng: random.Random) -> str | None:
    """Two words of one part of speech, as in PAWS."""
    alike = defaultdict(list)
    for word in _content(text):
        usage = lexeme(word[0].lower()).usage
        alike[max(usage, key=usage.__getitem__), word[0].istitle() and word.start() > 0].append(
            word
        )
    groups = [group for group in alike.values() if len(group) > 1]
    return _exchanged(rng.choice(groups), rng) if groups else None


#: What these do to the meaning depends on the sentence, so an inference model checks each edit.
MEANT_HARMLESS: tuple[Edit, ...] = (*[_relative("synonym")] * 5, _denied_opposite)
MEANT_CONFLICTING: tuple[Edit, ...] = (
    _relative("opposite"),
    _relative("sibling"),
    _swapped_phrases,
    _swapped_words,
)
