"""The stored form of the compiled WordNet. Each table is unpacked when it is first used.

scripts/compile_wordnet.py writes the file. Synsets are numbered in the order of WordNet's data
files: nouns, verbs, adjectives, adverbs.
"""

import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.lexicon.string_arrays import unpacked

ARCHIVE = Path(__file__).with_name("wordnet.npz")


def pack_numbers(values: Sequence[int]) -> NDArray[np.uint8]:
    """All lowest bytes, then all second bytes and so on, which compresses far better."""
    planes = np.asarray(values, dtype="<u4").view(np.uint8).reshape(-1, 4).T
    return np.ascontiguousarray(planes[: max(1, (max(values).bit_length() + 7) // 8)])


@cache
def lines(name: str) -> Sequence[str]:
    return tuple(unpacked(_array(name)))


@cache
def numbers(name: str) -> Sequence[int]:
    # A memory view gives plain ints, several times faster than indexing the array would.
    return _numbers_of(name).data


@cache
def small_numbers(name: str) -> bytes:
    """A table of numbers under 256, in a form that can be searched without a loop."""
    return _numbers_of(name).astype(np.uint8).tobytes()


def rows(name: str, owner: int) -> range:
    """Which rows of a table belong to one word or synset."""
    starts = first_rows(name)
    return range(starts[owner], starts[owner + 1])


@cache
def first_rows(name: str) -> Sequence[int]:
    """Where each owner's rows begin, and then where the last one's end."""
    return np.concatenate([[0], np.cumsum(_numbers_of(f"{name}_per_owner"), dtype=np.int64)]).data


def _numbers_of(name: str) -> NDArray[np.uint32]:
    planes = _array(name)
    values: NDArray[np.uint32] = planes[0].astype(np.uint32)
    for place, plane in enumerate(planes[1:], 1):
        values |= plane.astype(np.uint32) << np.uint32(8 * place)
    return values


def _array(name: str) -> NDArray[Any]:
    # No open file is kept, since threads and forked workers would share its position.
    with np.load(io.BytesIO(_archive()), allow_pickle=False) as archive:
        array: NDArray[Any] = archive[name]
        return array


@cache
def _archive() -> bytes:
    return ARCHIVE.read_bytes()
