"""Lists of one-line strings as plain arrays, without padding each to the longest."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def packed(strings: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode(), dtype=np.uint8)


def unpacked(array: NDArray[Any]) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]
