"""Linking the sentences that stand word for word in both documents. No model is needed."""

from collections import Counter, defaultdict, deque

from samesense.compare.pairing.links import Links, Runs
from samesense.text.analysis import analysed
from samesense.text.terms import CONTENT

_ANSWERS = frozenset(["yes", "true", "false", "correct", "incorrect", "ok", "n", "y"])
_LONGEST_BARE = 30


def link_sure_copies(links: Links) -> None:
    """Link sentences that each document has once, then the copies beside them (Heckel, 1978)."""
    a, b = links.texts
    counts_a, counts_b = Counter(a), Counter(b)
    place_in_b = {text: index for index, text in enumerate(b)}
    for index, text in enumerate(a):
        is_sole = counts_a[text] == counts_b[text] == 1 and not is_bare(text)
        if is_sole and links.is_free(0, index) and links.is_free(1, place_in_b[text]):
            links.add(Runs.single(index, place_in_b[text]))
    link_copies_in_place(links)


def link_copies_in_place(links: Links) -> None:
    for i, j, step in sorted(links.edges(), key=lambda edge: -edge[2]):
        while runs := _copy_at(links, i, j, step):
            links.add(runs)
            i, j = i + step * len(runs.a), j + step * len(runs.b)


def _copy_at(links: Links, i: int, j: int, step: int) -> Runs | None:
    """The shortest runs from here that have the same words, though they may be cut differently."""
    places = [i, j]
    # The words that one side has read beyond the other, and the side that must catch up.
    unmatched: list[str] = []
    side = 0
    while links.is_free(side, places[side]):
        words = links.texts[side][places[side]].split()[::step]
        places[side] += step
        if words == unmatched:
            a, b = (
                range(first, last, step)[::step] for first, last in zip((i, j), places, strict=True)
            )
            return Runs(a, b)
        if unmatched[: len(words)] == words:
            unmatched = unmatched[len(words) :]
        elif words[: len(unmatched)] == unmatched:
            side, unmatched = 1 - side, words[len(unmatched) :]
        else:
            break
    return None


def link_remaining_copies(links: Links) -> None:
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for index in links.free(1):
        places[links.texts[1][index]].append(index)
    for index in links.free(0):
        if waiting := places[links.texts[0][index]]:
            links.add(Runs.single(index, waiting.popleft()))


def is_bare(sentence: str) -> bool:
    """Whether it means something only in its place, as "Yes." and "$40" do."""
    return len(sentence) <= _LONGEST_BARE and all(
        term.kind != CONTENT or term.word in _ANSWERS for term in analysed(sentence).terms
    )
