"""What reproducing a paper leaves behind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samesense.papers.common.tables import PaperTable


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
