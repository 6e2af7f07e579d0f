"""The aligner's stages, in order, and the share of content words that they link."""

from samesense.papers.common.aligner import additions
from samesense.papers.common.aligner.entities import align_entities
from samesense.papers.common.aligner.state import (
    WINDOW,
    WORD_CLASSES,
    Alignment,
    Link,
    Links,
    Side,
    anchors,
    equivalent_neighbours,
    word_class,
)
from samesense.papers.common.aligner.words import (
    PARAPHRASE,
    Paraphrases,
    is_content,
    is_punctuation,
    same_word,
)
from samesense.papers.common.syntax import Parse

_FINAL_MARKS = (".", "?", "!")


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


def aligned_places(links: Links) -> tuple[set[int], set[int]]:
    """In each sentence, the tokens that are linked to the same word or a paraphrase."""
    close = [link for link, similarity in links.items() if similarity >= PARAPHRASE]
    return {i for i, _ in close}, {j for _, j in close}


def aligned_share(a: Parse, b: Parse, links: Links) -> float:
    """Sultan's 2015 score, from 0 to 1: (nᵃ(S¹) + nᵃ(S²)) / (n(S¹) + n(S²)) over content words.

    If neither sentence has a content word ("Who is he?"), all their words count. Words that are
    only related count as unaligned, since they are below his threshold of similarity.
    """
    linked = aligned_places(links)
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
        near = range(max(centre - WINDOW, 0), min(centre + WINDOW + 1, len(side.words)))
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
    linked = anchors(alignment.a.parse, alignment.b.parse, alignment.links)
    evidence: dict[Link, float] = {
        (i, j): sum((i + step, j + step) in linked for step in (-1, 1))
        for i, j in alignment.candidates(content=False)
    }
    alignment.accept_best(_positive(evidence))


def _hyphenated(side: Side) -> list[tuple[int, list[str]]]:
    """Each free hyphenated word, with its parts."""
    split = ((i, word.split("-")) for i, word in enumerate(side.words) if i not in side.taken)
    return [(i, parts) for i, parts in split if len(parts) > 1 and all(parts)]


def _positive(evidence: dict[Link, float]) -> dict[Link, float]:
    return {link: amount for link, amount in evidence.items() if amount > 0}


STAGES = (
    _final_punctuation,
    _identical_sequences,
    _hyphenated_sequences,
    align_entities,
    additions.phrases,
    _content_words_by_dependency,
    _content_words_by_window,
    _hyphenated_leftovers,
    additions.synonyms_and_misspellings,
    _stop_words_by_dependency,
    _stop_words_by_position,
    additions.stop_words_by_window,
    additions.related_words,
    additions.function_words,
    # Once more, since the links just made are evidence for their neighbours.
    _stop_words_by_position,
    additions.stop_words_by_window,
    additions.drop_lone_paraphrases,
)
