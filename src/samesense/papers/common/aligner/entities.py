"""The aligner's stage 4: people, organisations and places."""

from collections import Counter
from typing import NamedTuple

from samesense.papers.common.aligner.state import Alignment, Side

# spaCy's types, as the three that Stanford's tagger has.
_TYPES = {"PERSON": "person", "ORG": "organisation"} | dict.fromkeys(("GPE", "LOC", "FAC"), "place")


class _Name(NamedTuple):
    positions: tuple[int, ...]
    words: tuple[str, ...]
    type: str


def align_entities(alignment: Alignment) -> None:
    names = {side: _names(side, other) for side, other in alignment.both_ways()}
    _align_unrepeated(alignment, names[alignment.a], names[alignment.b])
    for rule in (_align_acronym, _align_contained):
        for side, other in alignment.both_ways():
            for short in names[side]:
                for long in names[other]:
                    if side.all_free(short.positions) and other.all_free(long.positions):
                        rule(alignment, side, other, short, long)


def _names(side: Side, other: Side) -> list[_Name]:
    """A side's entities. A capitalised word also takes the type it has in the other sentence."""
    known = {t.text: _TYPES[t.entity] for t in other.parse.tokens if t.entity in _TYPES}
    starts = {entity.start for entity in side.parse.entities}
    runs: list[tuple[list[int], str]] = []
    for token in side.parse.tokens:
        kind = _TYPES.get(token.entity) or (token.text[:1].isupper() and known.get(token.text))
        if not kind:
            continue
        follows = runs and runs[-1][0][-1] == token.index - 1 and runs[-1][1] == kind
        if follows and token.index not in starts:
            runs[-1][0].append(token.index)
        else:
            runs.append(([token.index], kind))
    # spaCy counts a leading "the" and a trailing "'s" as part of a name.
    kept = [(tuple(i for i in run if side.content[i]), kind) for run, kind in runs]
    return [_Name(run, tuple(side.words[i] for i in run), kind) for run, kind in kept if run]


def _align_unrepeated(alignment: Alignment, a: list[_Name], b: list[_Name]) -> None:
    counts_a, counts_b = Counter(name.words for name in a), Counter(name.words for name in b)
    for x in a:
        for y in b:
            if x.words == y.words and counts_a[x.words] == counts_b[y.words] == 1:
                for link in filter(alignment.is_free, zip(x.positions, y.positions, strict=True)):
                    alignment.add(link)


def _align_acronym(
    alignment: Alignment, side: Side, other: Side, short: _Name, long: _Name
) -> None:
    if len(short.words) > 1 or len(long.words) < 2:
        return
    letters = side.parse.tokens[short.positions[0]].text.replace(".", "")
    whole = range(long.positions[0], long.positions[-1] + 1)
    # Small words may count ("DOJ") or not ("FBI").
    for positions in (long.positions, whole):
        if letters == "".join(other.words[j][0] for j in positions).upper():
            for j in positions:
                alignment.add_from(side, short.positions[0], j)
            return


def _align_contained(
    alignment: Alignment, side: Side, other: Side, short: _Name, long: _Name
) -> None:
    """A surname against the full name, for example."""
    if short.type != long.type or not set(short.words) < set(long.words):
        return
    matched = {
        long.positions[long.words.index(word)]: i
        for i, word in zip(short.positions, short.words, strict=True)
    }
    for j in long.positions:
        if j in matched:
            alignment.add_from(side, matched[j], j)
        elif other.words[j] not in side.words:
            alignment.add_from(side, short.positions[-1], j)
