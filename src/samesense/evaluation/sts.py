"""The SemEval STS sets, 2012 to 2016."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samesense.resources.datasets import data_file, files_under

YEARS = {"sts12": 2012, "sts13": 2013, "sts14": 2014, "sts15": 2015, "sts16": 2016}


@dataclass(frozen=True)
class LabelledSet:
    """Every row of a set, in file order. An unscored row's gold is None, never 0."""

    name: str
    rows: tuple[tuple[float | None, str, str], ...]

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """The scored pairs."""
        return [(a, b) for gold, a, b in self.rows if gold is not None]

    @cached_property
    def gold(self) -> NDArray[np.float64]:
        return np.array([gold for gold, _, _ in self.rows if gold is not None], dtype=np.float64)

    @property
    def checksum(self) -> str:
        return hashlib.sha256(ascii(self.rows).encode()).hexdigest()


def sts_set(year: int, name: str, part: str = "test") -> LabelledSet:
    """One set, such as (2015, "headlines"). Only 2012 has sets with the part "train"."""
    text = data_file(f"sts/{year}/{name}.{part}.tsv").read_bytes().decode("utf-8")
    # The files have no quoting, so a CSV reader would let a stray quote swallow rows.
    fields = (line.rstrip("\r").split("\t") for line in text.removesuffix("\n").split("\n"))
    return LabelledSet(name, tuple((float(g) if g.strip() else None, a, b) for g, a, b in fields))


def sts_year(year: int, part: str = "test") -> list[LabelledSet]:
    ending = f".{part}.tsv"
    names = [file.name.rpartition("/")[2] for file in files_under(f"sts/{year}")]
    return [sts_set(year, n.removesuffix(ending), part) for n in names if n.endswith(ending)]
