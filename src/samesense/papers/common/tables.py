"""What reproducing a paper gives: its tables, with each published figure beside ours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Figures = Mapping[str, Sequence[float | None]]


@dataclass(frozen=True)
class PaperTable:
    """`ours` and `published` map a row's name to one figure per column, or None for a gap."""

    title: str
    row_heading: str
    columns: Sequence[str]
    ours: Figures
    published: Figures
    note: str = ""
    decimals: int = 4

    def cells(self) -> list[tuple[str, list[tuple[float | None, float | None]]]]:
        """Each row's name, and its (ours, published) for each column."""
        gaps = [None] * len(self.columns)
        return [
            (name, list(zip(map(_figure, ours), map(_figure, published), strict=True)))
            for name in {**self.ours, **self.published}
            for ours, published in [(self.ours.get(name, gaps), self.published.get(name, gaps))]
        ]

    def to_dict(self) -> dict[str, Any]:
        rows = {
            name: {
                column: {"ours": ours, "published": published}
                for column, (ours, published) in zip(self.columns, cells, strict=True)
            }
            for name, cells in self.cells()
        }
        return {"title": self.title, "note": self.note, "rows": rows}


def _figure(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else float(value)


@dataclass(frozen=True)
class Reproduction:
    tables: Sequence[PaperTable]
    # Each trained model's folder, by name.
    models: Mapping[str, Path]
    figures: Sequence[Path] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "tables": [table.to_dict() for table in self.tables],
            "figures": [str(path) for path in self.figures],
            "models": {name: str(path) for name, path in self.models.items()},
        }
