"""Our model-labelled families of texts, in which each member stands to the first in a set way."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from recipes import splits
from recipes.sources import SourcePair, records

#: These three mean the same, so each other member stands alike to all of them.
ALIKE = ("original", "close", "free")
LABELS = {
    "close": "same",
    "free": "same",
    "nearly": "nearly",
    "partly": "partly",
    "conflict": "contradiction",
    "related": "related",
    "details": "details",
    "topic": "topic",
    "lookalike": "unrelated",
}

_FOLDER = Path(__file__).with_name("data")
# One family in this many is kept for development.
_DEVELOPMENT_STEP, _CONTRAST_DEVELOPMENT_STEP = 30, 20


@dataclass(frozen=True)
class Family:
    source: str
    row: int
    members: dict[str, str]

    def pairs(self) -> Iterator[SourcePair]:
        for first, second in combinations(self.members, 2):
            label = LABELS[second] if first in ALIKE else "unscored"
            if first != "original" and label in ("nearly", "unrelated"):
                label = "unscored"  # What made it near, or only look so, was the first's wording.
            yield SourcePair(
                self.source, self.row, self.members[first], self.members[second], label
            )


def families(*, development: bool = False) -> list[Family]:
    """Graded families have nine members. Rewordings have five, and are in the frozen splits."""
    written = [f for f in _read("graded") if (f.row % _DEVELOPMENT_STEP == 0) == development]
    if development:
        return written
    in_training = {(pair.source, pair.row) for pair in splits.pairs("train", "rewordings")}
    return written + [f for f in _read("rewordings") if (f.source, f.row) in in_training]


def contrasts(*, development: bool = False) -> list[Family]:
    """A text and its rewordings same1 to same3. In differentN, sameN has a change that matters."""
    step = _CONTRAST_DEVELOPMENT_STEP
    return [family for family in _read("contrasts") if (family.row % step == 0) == development]


def contrast_pairs(family: Family) -> Iterator[SourcePair]:
    """Every two members of one of `contrasts`, labelled "same" or "different"."""
    for (first, a), (second, b) in combinations(family.members.items(), 2):
        label = "different" if "different" in first + second else "same"
        # Two changed members may have had the same change.
        is_sure = not (first.startswith("different") and second.startswith("different"))
        yield SourcePair(family.source, family.row, a, b, label if is_sure else "unscored")


def _read(folder: str) -> Iterator[Family]:
    for path in sorted((_FOLDER / folder).glob("*.tsv")):
        for row, record in enumerate(records(path, quoted=False)):
            members = {name: text for name, text in record.items() if name != "kind"}
            yield Family(f"{folder}/{path.stem}", row, members)
