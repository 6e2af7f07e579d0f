"""Pairs of tables with known answers, rebuilt from the public sets of labelled record pairs."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from samesense.resources.datasets import files_under

Row = tuple[str, ...]

FOLDERS = {
    "amazon-google": "records-magellan/amazon-google",
    "walmart-amazon": "records-magellan/walmart-amazon",
    "wdc": "records-wdc",
    "dblp-acm": "records-magellan/dblp-acm",
    "itunes-amazon": "records-magellan/itunes-amazon",
    "beer": "records-magellan/beer",
}
#: The share of left rows whose counterparts are taken out of the right table.
WITHOUT_COUNTERPART = 1 / 3


@dataclass(frozen=True)
class Tables:
    headings: Sequence[str]
    left: Sequence[Row]
    right: Sequence[Row]
    #: The thing that each row names. Equal numbers are a match.
    left_things: Sequence[int]
    right_things: Sequence[int]

    def joined(self) -> "Tables":
        left, right = (
            [(" ".join(filter(None, row)),) for row in side] for side in (self.left, self.right)
        )
        return replace(self, headings=["text"], left=left, right=right)

    def labelled(self) -> "Tables":
        """Without the right rows that have no labelled match, among which are unlabelled ones."""
        kept = [place for place, thing in enumerate(self.right_things) if thing >= 0]
        right, things = [self.right[at] for at in kept], [self.right_things[at] for at in kept]
        return replace(self, right=right, right_things=things)

    def only(self, columns: Sequence[int]) -> "Tables":
        left, right = (
            [tuple(row[at] for at in columns) for row in side] for side in (self.left, self.right)
        )
        return replace(self, headings=[self.headings[at] for at in columns], left=left, right=right)


def public_tables(name: str, seed: int = 0) -> Tables:
    """The left rows are those with a labelled counterpart, since the others may have one too."""
    headings, pairs = _labelled_pairs(name)
    rng, things = random.Random(seed), _things([(a, b) for a, b, same in pairs if same], name)
    if name == "wdc":
        # Its offers come from many shops, in no two tables, so each product gives one to each side.
        offers: dict[int, list[Row]] = {}
        for (_, row), thing in things.items():
            offers.setdefault(thing, []).append(row)
        drawn = {thing: rng.sample(own, 2) for thing, own in offers.items() if len(own) > 1}
        left, right = ({own[side]: thing for thing, own in drawn.items()} for side in (0, 1))
    else:
        left = {row: thing for (side, row), thing in things.items() if side == 0}
        right = {b: things.get((1, b), -1) for _, b, _ in pairs}
    named = sorted(set(left.values()))
    gone = set(rng.sample(named, round(len(named) * WITHOUT_COUNTERPART)))
    kept = rng.sample([*right], len(right))
    kept = [row for row in kept if right[row] not in gone]
    return Tables(headings, [*left], kept, [*left.values()], [right[row] for row in kept])


def _labelled_pairs(name: str) -> tuple[list[str], list[tuple[Row, Row, bool]]]:
    pairs = []
    for file in files_under(FOLDERS[name]):
        for line in file.fetch().read_text("utf-8").split("\n"):
            if line.count("\t") == 2:
                *sides, label = line.split("\t")
                headings = re.findall(r"COL (\S+) VAL", sides[0])
                a, b = (tuple(map(_cell, re.split(r"COL \S+ VAL", each)[1:])) for each in sides)
                pairs.append((a, b, label.strip() == "1"))
    return headings, pairs


def _cell(text: str) -> str:
    """Without the quotes and language tags that the web offers were stored with."""
    return " ".join(re.sub(r'"@[\w-]+|(?<!\d)"', " ", text).split())


def _things(matches: Sequence[tuple[Row, Row]], name: str) -> dict[tuple[int, Row], int]:
    """Numbers the groups that the matches join. A record is its side and its cells."""
    things: dict[tuple[int, Row], int] = {}
    members: dict[int, list[tuple[int, Row]]] = {}
    for number, (a, b) in enumerate(matches):
        members[number] = []
        for record in (0, a), (int(name != "wdc"), b):
            if things.get(record) != number:
                moved = members.pop(things[record]) if record in things else [record]
                members[number] += moved
                things.update(dict.fromkeys(moved, number))
    return things
