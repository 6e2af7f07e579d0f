"""Stages beyond Sultan's nine. They follow his rule that the less alike two words are, the more
their contexts must agree. Each was chosen on the Edinburgh corpus's train part."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import Synset
from samesense.papers.common.aligner.state import WINDOW, Alignment, Link, Side, agreements
from samesense.papers.common.aligner.words import (
    PARAPHRASE,
    RELATED,
    Paraphrases,
    is_content,
    is_punctuation,
)
from samesense.papers.common.syntax import Token

_WORDNET_CLASSES = {
    "N": wordnet.NOUN,
    "V": wordnet.VERB,
    "J": wordnet.ADJECTIVE,
    "R": wordnet.ADVERB,
}
_COMMON_SENSES = 3
_PHRASE_LENGTHS = (3, 2)
_SHORTEST_MISSPELLING = 5
# The share of their letters that two spellings of a name have in common.
_ALIKE_SPELLING = 0.6
# How many of the four `agreements` a link needs.
_SOME_AGREEMENT, _MUCH_AGREEMENT = 1, 2
_FUNCTION_AGREEMENT = {"ADP": 3, "AUX": 2, "PUNCT": 2}
_CACHED_WORDS = 1 << 14


def phrases(alignment: Alignment) -> None:
    """Several words against one: "at once" and "immediately", or "web site" and "website"."""
    for side, other in alignment.both_ways():
        for phrase in _free_phrases(side):
            words = [token.text.lower() for token in phrase]
            entries = "_".join(words), "_".join([phrase[0].lemma, *words[1:]])
            senses = {s for e in entries if wordnet.is_listed(e) for s in wordnet.synsets(e)}
            joined = "".join(words)
            for j, word in enumerate(other.words):
                lemma = other.parse.tokens[j].lemma
                if word != joined and (not senses or senses.isdisjoint(wordnet.synsets(lemma))):
                    continue
                # A word that is in the phrase, or elsewhere in its sentence, has a better partner.
                if j in other.taken or any(lemma == token.lemma for token in side.parse.tokens):
                    continue
                for token in phrase:
                    alignment.add_from(side, token.index, j, PARAPHRASE)
                break


def _free_phrases(side: Side) -> Iterator[Sequence[Token]]:
    for length in _PHRASE_LENGTHS:
        for start in range(len(side.words) - length + 1):
            phrase = side.parse.tokens[start : start + length]
            if side.all_free(range(start, start + length)) and not any(map(is_punctuation, phrase)):
                yield phrase


def synonyms_and_misspellings(alignment: Alignment) -> None:
    """Content words that PPDB lacks."""
    a, b = (list(filter(is_content, side.free_tokens())) for side in (alignment.a, alignment.b))
    found = [(x.index, y.index) for x in a for y in b if _synonyms(x, y) or _misspelt(x, y)]
    alignment.similar |= dict.fromkeys(found, PARAPHRASE)
    alignment.accept_best({link: _support(alignment, link) for link in found})


def related_words(alignment: Alignment) -> None:
    """Words in the same place that are near in meaning, such as "said" and "replied"."""
    _accept_related(
        alignment,
        {
            (x.index, y.index): agreement
            for x, y, agreement in _free_pairs_in_context(alignment)
            if agreement >= _agreement_needed(x, y, alignment.paraphrases)
        },
    )


def stop_words_by_window(alignment: Alignment) -> None:
    """The same stop word, with a link nearby if not next to it."""
    a, b = alignment.a.words, alignment.b.words
    same = [(i, j) for i, j in alignment.candidates(content=False) if a[i] == b[j]]
    alignment.accept_best({link: n for link, n in _evidence(alignment, same).items() if n})


def function_words(alignment: Alignment) -> None:
    """Two prepositions, auxiliaries or marks that join the same words."""
    _accept_related(
        alignment,
        {
            (x.index, y.index): agreement
            for x, y, agreement in _free_pairs_in_context(alignment)
            if x.pos == y.pos and agreement >= _FUNCTION_AGREEMENT.get(x.pos, inf)
        },
    )


def drop_lone_paraphrases(alignment: Alignment) -> None:
    """PPDB is noisy: two of its words with no link around them are mostly chance."""
    listed = [link for link in alignment.links if alignment.similar.get(link) == PARAPHRASE]
    for link, amount in _evidence(alignment, listed).items():
        if not amount:
            alignment.remove(link)


def _evidence(alignment: Alignment, links: Sequence[Link]) -> dict[Link, float]:
    """How much of each link's context is linked, in the text or in the tree."""
    agreed = agreements(alignment.a.parse, alignment.b.parse, alignment.links) if links else {}
    return {link: _support(alignment, link) + agreed.get(link, 0) for link in links}


def _accept_related(alignment: Alignment, evidence: dict[Link, float]) -> None:
    alignment.similar = dict.fromkeys(evidence, RELATED) | alignment.similar
    alignment.accept_best(evidence)


def _free_pairs_in_context(alignment: Alignment) -> Iterator[tuple[Token, Token, int]]:
    a, b = alignment.a.parse, alignment.b.parse
    for (i, j), count in sorted(agreements(a, b, alignment.links).items()):
        if alignment.is_free((i, j)):
            yield a.tokens[i], b.tokens[j], count


def _support(alignment: Alignment, link: Link) -> float:
    """Links close by and on the same side in both sentences; the nearest count most."""
    i, j = link
    return sum(
        1 / (abs(k - i) + abs(m - j))
        for k, m in alignment.links
        if (k - i) * (m - j) > 0 and max(abs(k - i), abs(m - j)) <= WINDOW
    )


def _synonyms(x: Token, y: Token) -> bool:
    p, q = _meaning(x.lemma, x.tag[:1]), _meaning(y.lemma, y.tag[:1])
    return bool(p.common & q.common)


def _misspelt(x: Token, y: Token) -> bool:
    """One edit apart, and not both real words."""
    a, b = x.text.lower(), y.text.lower()
    return (
        min(len(a), len(b)) >= _SHORTEST_MISSPELLING
        and (a + b).isalpha()
        and OSA.distance(a, b, score_cutoff=1) == 1
        and not (wordnet.morphy(a) and wordnet.morphy(b))
    )


class _Meaning(NamedTuple):
    senses: frozenset[Synset]
    common: frozenset[Synset]
    # Its senses, their hypernyms up to two links away, and similar adjectives.
    near: frozenset[Synset]
    opposites: frozenset[Synset]
    # The hypernyms of its first sense.
    kinds: frozenset[Synset]


@lru_cache(_CACHED_WORDS)
def _meaning(lemma: str, word_class: str) -> _Meaning:
    pos = _WORDNET_CLASSES.get(word_class)
    senses = wordnet.synsets(lemma, pos) if pos else ()
    parents = [parent for sense in senses for parent in sense.parents]
    above = [grandparent for parent in parents for grandparent in parent.parents]
    similar = [other for sense in senses for other in sense.similar_tos]
    return _Meaning(
        frozenset(senses),
        frozenset(senses[:_COMMON_SENSES]),
        frozenset([*senses, *parents, *above, *similar]),
        frozenset(other for sense in senses for other in sense.opposites),
        frozenset(senses[0].parents if senses else ()),
    )


def _agreement_needed(x: Token, y: Token, paraphrases: Paraphrases) -> float:
    """Infinite for words that no context could link."""
    p, q = _meaning(x.lemma, x.tag[:1]), _meaning(y.lemma, y.tag[:1])
    if "CD" in (x.tag, y.tag) or is_punctuation(x) or is_punctuation(y) or p.senses & q.opposites:
        return inf
    of_x, of_y = ({*paraphrases.of(t.lemma), *paraphrases.of(t.text.lower())} for t in (x, y))
    if not (is_content(x) and is_content(y)):
        listed = is_content(x) != is_content(y) and (x.lemma in of_y or y.lemma in of_x)
        return _SOME_AGREEMENT if listed else inf
    if _spelt_alike(x.text.lower(), y.text.lower()):
        return _SOME_AGREEMENT
    if p.senses & q.near or q.senses & p.near:
        return _MUCH_AGREEMENT
    # Two of a kind, such as two colours, share paraphrases too.
    return _MUCH_AGREEMENT if of_x & of_y and not p.kinds & q.kinds else inf


def _spelt_alike(a: str, b: str) -> bool:
    """An abbreviation and its word, or two spellings of a name."""
    short, long = sorted((a, b), key=len)
    if short.endswith(".") and long.startswith(short[:-1]):
        return True
    return (
        Indel.normalized_similarity(a, b) >= _ALIKE_SPELLING
        and not any(map(str.isdigit, a + b))
        and not (wordnet.morphy(a) and wordnet.morphy(b))
    )
