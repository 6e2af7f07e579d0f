"""How a family of models tells the registry what it offers, without importing any of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from samesense.models.saved import SavedModel


@dataclass(frozen=True)
class Entry:
    """A named model. Exactly one of `shipped`, `untrained` and `train_command` says its source."""

    name: str
    summary: str
    shipped: Path | None = None
    untrained: SavedModel | None = None
    train_command: str | None = None


@dataclass(frozen=True)
class Family:
    entries: tuple[Entry, ...]
    # A manifest's kind -> "module:Class". Only this table names code; a manifest never does.
    kinds: Mapping[str, str]
    extra: str | None = None
