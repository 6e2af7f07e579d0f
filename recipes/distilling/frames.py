"""Pairs made by filling model-labelled sentence frames with two parties, or with a value.

Each frame gives agreeing and conflicting pairs from the same words, so word overlap can't tell
them apart.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from recipes.distilling.spellings import CONTRASTS
from recipes.sources import SourcePair, records

_FRAMES = Path(__file__).parents[1] / "data" / "frames"
_VALUES_PER_FRAME = 5


def role_pairs() -> Iterator[SourcePair]:
    for row, frame in enumerate(records(_FRAMES / "roles.tsv", quoted=False)):
        first, second, first_swapped, second_swapped = (
            _filled(frame[form], x=frame[x], y=frame[y])
            for x, y in ("xy", "yx")
            for form in ("first", "second")
        )
        swap = "contradiction" if frame["order"] == "matters" else "same"
        for a, b, label in (
            (first, second, "same"),
            (first_swapped, second_swapped, "same"),
            (first, first_swapped, swap),
            (second, second_swapped, swap),
            (first, second_swapped, swap) if row % 2 else (first_swapped, second, swap),
        ):
            yield SourcePair("generated/roles", row, a, b, label)


def value_pairs(rng: random.Random) -> Iterator[SourcePair]:
    for row, frame in enumerate(records(_FRAMES / "values.tsv", quoted=False)):
        for _ in range(_VALUES_PER_FRAME):
            contrast = CONTRASTS[frame["slot"]](rng)
            style, other_style = rng.sample(range(len(contrast.value)), 2)
            miss = contrast.near_miss[rng.choice([style, other_style]) % len(contrast.near_miss)]
            a, same, different = (
                _filled(frame["sentence"], x=value)
                for value in (contrast.value[style], contrast.value[other_style], miss)
            )
            if a != same:
                yield SourcePair("generated/values", row, a, same, "same")
            yield SourcePair("generated/values", row, a, different, "contradiction")


def _filled(frame: str, **slots: str) -> str:
    text = frame.format(**slots)
    return text[0].upper() + text[1:]
