"""Stages of a long run that are kept on disk, so that a stopped run resumes where it was."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.atomic import atomic_file
from samesense.resources.locations import home
from samesense.version import __version__

Arrays = dict[str, NDArray[Any]]
#: Part of every stage's name and of the papers' fingerprints. Raise it when a measure changes.
REVISION = 2


def digest(value: object) -> str:
    """A short, stable name for any JSON value, such as a list of pairs."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Checkpoints:
    """A stage is reused only under the same settings (JSON values), release and revision."""

    folder: Path
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, paper: str, **settings: Any) -> "Checkpoints":
        return cls(home() / "cache" / paper, settings)

    def depending_on(self, **settings: Any) -> "Checkpoints":
        """For later stages, which have settings of their own on top of these."""
        return Checkpoints(self.folder, {**self.settings, **settings})

    def arrays(self, stage: str, compute: Callable[[], Mapping[str, NDArray[Any]]]) -> Arrays:
        kept = self.read(stage)
        if kept is None:
            kept = dict(compute())
            self.write(stage, kept)
        return kept

    def array(self, stage: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return self.arrays(stage, lambda: {"array": compute()})["array"]

    def read(self, stage: str) -> Arrays | None:
        """None if the stage hasn't finished, or if its file is damaged."""
        with (
            suppress(OSError, ValueError, EOFError, zipfile.BadZipFile),
            self._path(stage).open("rb") as stream,
        ):
            return dict(np.load(stream, allow_pickle=False))
        return None

    def write(self, stage: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(self._path(stage)) as stream:
            np.savez(stream, **dict[str, Any](arrays))

    def seed(self, stage: str) -> int:
        """A stage's own seed, from the setting `seed`, so that resuming changes no result."""
        return int(digest([self.settings["seed"], stage]), 16) % 2**31

    def _path(self, stage: str) -> Path:
        readable = "".join(c if c.isalnum() else "-" for c in stage)[:60]
        identity = digest([__version__, REVISION, stage, dict(self.settings)])
        return self.folder / f"{readable}.{identity}.npz"
