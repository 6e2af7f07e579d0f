"""What training reads: the STS sets, whole as in the papers, and a user's corpus."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.errors import InputError
from samesense.evaluation.sts import LabelledSet, sts_year
from samesense.models.inputs import Pair
from samesense.text.normalise import normalise

FIRST_YEAR = 2012
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
# Bytes that aren't UTF-8, and the zeros of UTF-16.
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


def training_sets(*, before: int) -> list[LabelledSet]:
    """Every set of the earlier years, named like "sts14/images" or "sts12/MSRpar.train"."""
    return [
        LabelledSet(f"sts{year % 100}/{found.name}{ending}", found.rows)
        for year in range(FIRST_YEAR, before)
        for part, ending in (("train", ".train"), ("test", ""))
        for found in sts_year(year, part)
    ]


def normalised_pairs(sets: Iterable[LabelledSet]) -> list[Pair]:
    """The scored pairs, in the form in which a model is given them."""
    return [(normalise(a), normalise(b)) for labelled in sets for a, b in labelled.pairs]


def gold_scores(sets: Iterable[LabelledSet]) -> NDArray[np.float64]:
    return np.concatenate([labelled.gold for labelled in sets])


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, stripped. The file may be compressed with gzip or bzip2."""
    opener = _OPENERS.get(file.suffix.lower(), open)
    try:
        with opener(file, "rt", encoding="utf-8", errors="surrogateescape") as stream:
            for number, line in enumerate(stream, 1):
                if _NOT_UTF8.search(line):
                    raise InputError(f"{file}, line {number:,}: not UTF-8 text. Save it as UTF-8.")
                # Files joined end to end keep their byte-order marks.
                if text := line.removeprefix("\ufeff").strip():
                    yield number, text
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Couldn't read {file}: {error}.") from error
