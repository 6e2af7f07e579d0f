"""Finding texts by the rare words and values that they share with another.

Vectors can't tell apart thousands of texts that differ in one number or name. This can.
"""

import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.spelling import unaccented
from samesense.text.values import Moment, Quantity, Value, find_values
from samesense.text.values.numbers import OPENERS

#: The hashes of a text's words and values, as little-endian 32-bit numbers.
Keys = bytes

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_NUMBER_WORDS = OPENERS - {"a", "an"}
# A search reads this many entries, those of the rarest keys first.
_ENTRIES_READ = 8_192


def keys_of(text: str) -> Keys:
    pieces = _PIECE.findall(unaccented(text))
    words = {piece.removesuffix("s") for piece in pieces}
    # Reading values is slow, and those without a number are found by their words.
    if any(map(str.isdigit, pieces)) or not _NUMBER_WORDS.isdisjoint(pieces):
        words.update(key for value in find_values(text) for key in _value_keys(value))
    return np.array(sorted(zlib.crc32(word.encode()) for word in words), "<u4").tobytes()


def _value_keys(value: Value) -> Iterator[str]:
    """What stays the same when a value is spelled another way or converted."""
    yield f"={value.canonical}"
    if value.figure is not None:
        yield f"={value.figure:.12g}"
    if isinstance(value, Quantity):
        for amount, unit in value.measures:
            if unit.dimension:
                # Conversions are rounded.
                yield from (f"{unit.in_base(amount):.{n}g} {unit.dimension}" for n in (2, 12))
    elif isinstance(value, Moment):
        for reading in value.readings:
            yield from (f"{name}={sorted(map(str, held))}" for name, held in reading.items())


class RareWords:
    """Texts are known by their slots, in the order of adding."""

    def __init__(self) -> None:
        self.keys: list[Keys] = []
        self._holders: defaultdict[int, array[int]] = defaultdict(partial(array, "I"))

    def add(self, texts: Iterable[Keys]) -> None:
        for keys in texts:
            for key in _unpacked(keys):
                self._holders[key].append(len(self.keys))
            self.keys.append(keys)

    def sharing(self, keys: Keys, before: int | None = None) -> NDArray[np.int64]:
        """The slots that share a rare key, the best first, and of equals the latest."""
        # A template's own words all have the same holders, and together count as one key.
        held = filter(None, map(self._holders.get, _unpacked(keys)))
        distinct = {(len(holders), holders[0], holders[-1]): holders for holders in held}
        lists: list[array[int]] = []
        room = _ENTRIES_READ
        for holders in sorted(distinct.values(), key=len):
            if (room := room - len(holders)) < 0:
                break
            lists.append(holders)
        if not lists:
            return np.empty(0, np.int64)
        sizes = np.array([len(holders) for holders in lists])
        slots, places = np.unique(np.frombuffer(b"".join(lists), np.uintc), return_inverse=True)
        weights = np.bincount(places, np.repeat(1 / sizes, sizes))
        earlier = len(slots) if before is None else np.searchsorted(slots, before)
        return slots[np.argsort(weights[:earlier], kind="stable")[::-1]].astype(np.int64)


def _unpacked(keys: Keys) -> list[int]:
    unpacked: list[int] = np.frombuffer(keys, "<u4").tolist()
    return unpacked
