"""Which sentences of two documents have been linked so far."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.models.passages import Passage, run_of
from samesense.results import Explanation


class Runs(NamedTuple):
    """Consecutive sentences of each document, by index."""

    a: range
    b: range

    @classmethod
    def single(cls, a: int, b: int) -> "Runs":
        return cls(range(a, a + 1), range(b, b + 1))


class Links:
    """Each sentence is in one link at most. A side is 0 for the first document, or 1."""

    def __init__(self, a: Sequence[Passage], b: Sequence[Passage]) -> None:
        self.sentences = (a, b)
        self.texts = ([each.text for each in a], [each.text for each in b])
        #: An exact copy needs no explanation.
        self.explanations: dict[Runs, Explanation | None] = {}
        self.of: tuple[dict[int, Runs], dict[int, Runs]] = ({}, {})

    def add(self, runs: Runs, explanation: Explanation | None = None) -> None:
        self.explanations[runs] = explanation
        for linked, run in zip(self.of, runs, strict=True):
            linked.update(dict.fromkeys(run, runs))

    def remove(self, runs: Runs) -> None:
        del self.explanations[runs]
        for linked, run in zip(self.of, runs, strict=True):
            for index in run:
                del linked[index]

    def is_free(self, side: int, index: int) -> bool:
        return 0 <= index < len(self.texts[side]) and index not in self.of[side]

    def are_free(self, runs: Runs) -> bool:
        return all(self.is_free(side, index) for side in (0, 1) for index in runs[side])

    def free(self, side: int) -> list[int]:
        return [index for index in range(len(self.texts[side])) if index not in self.of[side]]

    def passages(self, runs: Runs) -> tuple[Passage, Passage]:
        return run_of(self.sentences[0], runs.a), run_of(self.sentences[1], runs.b)

    def edges(self) -> Iterator[tuple[int, int, int]]:
        """The two indexes just after (step 1) or before (step -1) each link and each end."""
        yield 0, 0, 1
        yield len(self.texts[0]) - 1, len(self.texts[1]) - 1, -1
        for a, b in list(self.explanations):
            yield a.stop, b.stop, 1
            yield a.start - 1, b.start - 1, -1
