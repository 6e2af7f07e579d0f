"""Word links measured against the Edinburgh corpus's sure links."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from samesense.resources.datasets import data_file

Link = tuple[int, int]


@dataclass(frozen=True)
class AlignedPair:
    """Two tokenised sentences. A link is (index in a, index in b)."""

    a: tuple[str, ...]
    b: tuple[str, ...]
    links: frozenset[Link]

    def joins_different_words(self, link: Link) -> bool:
        return self.a[link[0]].lower() != self.b[link[1]].lower()


@dataclass(frozen=True)
class LinkScores:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def edinburgh(part: Literal["train", "test"]) -> list[AlignedPair]:
    rows = json.loads(data_file(f"align-edinburgh/gold.{part}.sure.json").read_bytes())
    return [
        AlignedPair(
            tuple(row["source"].split()),
            tuple(row["target"].split()),
            frozenset(_read_link(link) for link in row["sureAlign"].split()),
        )
        for row in rows
    ]


def link_scores(
    pairs: Sequence[AlignedPair],
    predicted: Iterable[Iterable[Link]],
    *,
    different_words_only: bool = False,
) -> LinkScores:
    """Precision and recall over the links of all pairs together, punctuation included."""
    right = proposed = wanted = 0
    for pair, links in zip(pairs, predicted, strict=True):
        ours, gold = set(links), set(pair.links)
        if different_words_only:
            ours, gold = (set(filter(pair.joins_different_words, each)) for each in (ours, gold))
        right, proposed, wanted = right + len(ours & gold), proposed + len(ours), wanted + len(gold)
    return LinkScores(right / max(proposed, 1), right / max(wanted, 1))


def _read_link(text: str) -> Link:
    i, j = text.split("-")
    return int(i), int(j)
