"""The aligner's stages, in order, and the share of content words that they link."""

from collections import Counter

from rapidfuzz.distance import OSA

from samesense.lexicon import wordnet
from samesense.papers.common.aligner.entities import align_entities
from samesense.papers.common.aligner.state import (
    WORD_CLASSES,
    Alignment,
    Link,
    Links,
    Side,
    equivalent_neighbours,
    word_class,
)
from samesense.papers.common.aligner.words import (
    IDENTICAL,
    PARAPHRASE,
    Paraphrases,
    is_content,
    is_punctuation,
    same_word,
)
from samesense.papers.common.syntax import Parse, Token

_FINAL_MARKS = (".", "?", "!")
# Sultan's textual context: this many words on either side.
_WINDOW = 3
_WORDNET_CLASSES = {
    "N": wordnet.NOUN,
    "V": wordnet.VERB,
    "J": wordnet.ADJECTIVE,
    "R": wordnet.ADVERB,
}
_COMMON_SENSES = 3
_SHORTEST_MISSPELLING = 5


def align(a: Parse, b: Parse, paraphrases: Paraphrases) -> Links:
    """Token links with their similarity, in a's order. Swapping a and b mirrors them."""
    if b.text < a.text:
        # The stages are greedy, so their ties must fall the same way in either order.
        return dict(sorted(((i, j), s) for (j, i), s in align(b, a, paraphrases).items()))
    alignment = Alignment(a, b, paraphrases)
    if a.tokens and b.tokens:
        for stage in STAGES:
            stage(alignment)
    return dict(sorted(alignment.links.items()))


def aligned_share(a: Parse, b: Parse, links: Links) -> float:
    """Sultan's 2015 score, from 0 to 1: (nᵃ(S¹) + nᵃ(S²)) / (n(S¹) + n(S²)) over content words.

    If neither sentence has a content word ("Who is he?"), all their words count.
    """
    linked = {i for i, _ in links}, {j for _, j in links}
    tokens = [(t, t.index in own) for p, own in zip((a, b), linked, strict=True) for t in p.tokens]
    counted = (
        [aligned for token, aligned in tokens if is_content(token)]
        or [aligned for token, aligned in tokens if not is_punctuation(token)]
        or [aligned for _, aligned in tokens]
    )
    return sum(counted) / len(counted) if counted else 0.0


def _final_punctuation(alignment: Alignment) -> None:
    def position(side: Side) -> int | None:
        # A closing quote or bracket may follow the mark.
        last = len(side.words) - 1
        if last and side.words[last] not in _FINAL_MARKS and is_punctuation(side.parse.tokens[-1]):
            last -= 1
        return last if side.words[last] in _FINAL_MARKS else None

    i, j = position(alignment.a), position(alignment.b)
    if i is not None and j is not None:
        alignment.add((i, j))


def _identical_sequences(alignment: Alignment) -> None:
    a, b = alignment.a, alignment.b
    while True:
        lengths: dict[Link, int] = {}
        for i, j in alignment.similar:
            if a.words[i] == b.words[j] and alignment.is_free((i, j)):
                lengths[i, j] = lengths.get((i - 1, j - 1), 0) + 1
        runs = [
            (length, -i, -j)
            for (i, j), length in lengths.items()
            if length >= 2 and any(a.content[i - length + 1 : i + 1])
        ]
        if not runs:
            return
        length, i, j = max(runs)
        for back in range(length):
            alignment.add((-i - back, -j - back))


def _hyphenated_sequences(alignment: Alignment) -> None:
    for side, other in alignment.both_ways():
        for i, parts in _hyphenated(side):
            for start in range(len(other.words) - len(parts) + 1):
                span = range(start, start + len(parts))
                if other.words[start : span.stop] == parts and other.all_free(span):
                    for j in span:
                        alignment.add_from(side, i, j)
                    break


def _content_words_by_dependency(alignment: Alignment) -> None:
    a, b = alignment.a, alignment.b

    def support(link: Link) -> list[Link]:
        pairs = equivalent_neighbours(a.neighbours[link[0]], b.neighbours[link[1]])
        return [pair for pair in pairs if pair in alignment.similar]

    def align_support(link: Link) -> None:
        for pair in filter(alignment.is_free, support(link)):
            alignment.add(pair)

    for kind in WORD_CLASSES:
        evidence = {
            (i, j): sum(alignment.similar[pair] for pair in support((i, j)))
            for i, j in alignment.candidates(content=True)
            if word_class(a.parse.tokens[i]) == word_class(b.parse.tokens[j]) == kind
        }
        alignment.accept_best(_positive(evidence), then=align_support)


def _content_words_by_window(alignment: Alignment) -> None:
    def window(side: Side, centre: int) -> list[int]:
        near = range(max(centre - _WINDOW, 0), min(centre + _WINDOW + 1, len(side.words)))
        return [k for k in near if k != centre and side.content[k]]

    alignment.accept_best(
        {
            (i, j): sum(
                alignment.similar.get((k, m), 0.0)
                for k in window(alignment.a, i)
                for m in window(alignment.b, j)
            )
            for i, j in alignment.candidates(content=True)
        }
    )


def _hyphenated_leftovers(alignment: Alignment) -> None:
    for side, other in alignment.both_ways():
        for i, parts in _hyphenated(side):
            for j, word in enumerate(other.words):
                if (
                    other.content[j]
                    and other.all_free([j])
                    and any(same_word(word, part) for part in parts)
                ):
                    alignment.add_from(side, i, j)
                    break


def _stop_words_by_dependency(alignment: Alignment) -> None:
    evidence: dict[Link, float] = {
        (i, j): sum(
            x.is_parent == y.is_parent and (x.position, y.position) in alignment.links
            for x in alignment.a.neighbours[i]
            for y in alignment.b.neighbours[j]
        )
        for i, j in alignment.candidates(content=False)
    }
    alignment.accept_best(_positive(evidence))


def _stop_words_by_position(alignment: Alignment) -> None:
    evidence: dict[Link, float] = {
        (i, j): sum((i + step, j + step) in alignment.links for step in (-1, 1))
        for i, j in alignment.candidates(content=False)
    }
    alignment.accept_best(_positive(evidence))


def _hyphenated(side: Side) -> list[tuple[int, list[str]]]:
    """Each free hyphenated word, with its parts."""
    split = ((i, word.split("-")) for i, word in enumerate(side.words) if i not in side.taken)
    return [(i, parts) for i, parts in split if len(parts) > 1 and all(parts)]


def _positive(evidence: dict[Link, float]) -> dict[Link, float]:
    return {link: amount for link, amount in evidence.items() if amount > 0}


# The two stages beyond Sultan's nine, chosen on the Edinburgh corpus's train part.


def _synonyms_and_misspellings(alignment: Alignment) -> None:
    """Content words that PPDB lacks."""
    a, b = alignment.a, alignment.b
    free_a, free_b = (
        [t for t in side.parse.tokens if side.content[t.index] and t.index not in side.taken]
        for side in (a, b)
    )
    found = [
        (x.index, y.index) for x in free_a for y in free_b if _synonyms(x, y) or _misspelt(x, y)
    ]
    alignment.similar |= dict.fromkeys(found, PARAPHRASE)
    alignment.accept_best({link: _support(alignment, link) for link in found})


def _identical_stop_words(alignment: Alignment) -> None:
    """Those with a link nearby, and those that are the last of their kind in both sentences."""
    candidates = [
        link for link in alignment.candidates(content=False) if alignment.similar[link] == IDENTICAL
    ]
    in_a, in_b = Counter(i for i, _ in candidates), Counter(j for _, j in candidates)
    alignment.accept_best(
        {
            (i, j): support
            for i, j in candidates
            if (support := _support(alignment, (i, j))) or in_a[i] == in_b[j] == 1
        }
    )


def _support(alignment: Alignment, link: Link) -> float:
    """Links close by and on the same side in both sentences; the nearest count most."""
    i, j = link
    return sum(
        1 / (abs(k - i) + abs(m - j))
        for k, m in alignment.links
        if (k - i) * (m - j) > 0 and max(abs(k - i), abs(m - j)) <= _WINDOW
    )


def _synonyms(x: Token, y: Token) -> bool:
    pos = _WORDNET_CLASSES.get(x.tag[:1])
    if pos is None or x.tag[:1] != y.tag[:1]:
        return False
    senses_x, senses_y = (wordnet.synsets(t.lemma, pos)[:_COMMON_SENSES] for t in (x, y))
    return not set(senses_x).isdisjoint(senses_y)


def _misspelt(x: Token, y: Token) -> bool:
    """One edit apart, and not both real words."""
    a, b = x.text.lower(), y.text.lower()
    return (
        min(len(a), len(b)) >= _SHORTEST_MISSPELLING
        and (a + b).isalpha()
        and OSA.distance(a, b, score_cutoff=1) == 1
        and not (wordnet.morphy(a) and wordnet.morphy(b))
    )


STAGES = (
    _final_punctuation,
    _identical_sequences,
    _hyphenated_sequences,
    align_entities,
    _content_words_by_dependency,
    _content_words_by_window,
    _hyphenated_leftovers,
    _synonyms_and_misspellings,
    _stop_words_by_dependency,
    _stop_words_by_position,
    _identical_stop_words,
)
