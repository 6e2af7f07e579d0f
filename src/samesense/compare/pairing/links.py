"""Which sentences of two texts have been linked so far."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from samesense.text.passages import Passage, run_of

_FIRMNESS = 2


class Runs(NamedTuple):
    """Consecutive sentences of each text, by index."""

    a: range
    b: range

    @classmethod
    def single(cls, a: int, b: int) -> "Runs":
        return cls(range(a, a + 1), range(b, b + 1))


class Links:
    """Each sentence is in one link at most. A side is 0 for the first text, or 1."""

    def __init__(self, a: Sequence[Passage], b: Sequence[Passage]) -> None:
        self.sentences = (a, b)
        self.texts = ([each.text for each in a], [each.text for each in b])
        self.of: tuple[dict[int, Runs], dict[int, Runs]] = ({}, {})

    def __iter__(self) -> Iterator[Runs]:
        return iter(dict.fromkeys(self.of[0].values()))

    def add(self, runs: Runs) -> None:
        for linked, run in zip(self.of, runs, strict=True):
            linked.update(dict.fromkeys(run, runs))

    def remove(self, runs: Runs) -> None:
        for linked, run in zip(self.of, runs, strict=True):
            for index in run:
                del linked[index]

    def is_free(self, side: int, index: int) -> bool:
        return 0 <= index < len(self.texts[side]) and index not in self.of[side]

    def free(self, side: int) -> list[int]:
        return [index for index in range(len(self.texts[side])) if index not in self.of[side]]

    def in_order(self, firm: Container[int] = ()) -> list[Runs]:
        """The most links that keep their order. The others have moved.

        Those that start at one of a's `firm` sentences count for several.
        """
        starts = (runs.a.start for runs in sorted(self, key=lambda runs: runs.b.start))
        by_b = [start for start in starts for _ in range(_FIRMNESS if start in firm else 1)]
        blocks = LCSseq.editops(by_b, sorted(by_b)).as_matching_blocks()
        kept = (start for block in blocks for start in by_b[block.a : block.a + block.size])
        return [self.of[0][start] for start in dict.fromkeys(kept)]

    def passages(self, runs: Runs) -> tuple[Passage, Passage]:
        return run_of(self.sentences[0], runs.a), run_of(self.sentences[1], runs.b)

    def joined(self, runs: Runs) -> tuple[str, str]:
        """The normalised text of each side."""
        a, b = (" ".join(self.texts[side][runs[side].start : runs[side].stop]) for side in (0, 1))
        return a, b

    def free_places(self) -> Counter[Runs]:
        """Pairs of unlinked sentences that follow, or precede, the same link; 2 if they do both."""
        edges = ((i, j) for i, j, _ in self.edges() if self.is_free(0, i) and self.is_free(1, j))
        return Counter(Runs.single(i, j) for i, j in edges)

    def edges(self) -> Iterator[tuple[int, int, int]]:
        """The two indexes just after (step 1) or before (step -1) each link and each end."""
        yield 0, 0, 1
        yield len(self.texts[0]) - 1, len(self.texts[1]) - 1, -1
        for a, b in self:
            yield a.stop, b.stop, 1
            yield a.start - 1, b.start - 1, -1
