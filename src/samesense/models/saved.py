"""The saved form of every model: a folder of plain files and a JSON manifest."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from samesense.atomic import atomic_folder
from samesense.errors import ModelError
from samesense.models.array_files import pack_arrays as pack_arrays
from samesense.models.array_files import unpack_arrays
from samesense.models.manifest import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST,
    damaged,
    read_files,
    read_manifest,
)

_PARTS = "parts"


@dataclass(frozen=True)
class SavedModel:
    """All that a model is made from, so saving, pickling and fingerprints are written once."""

    kind: str
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    settings: Mapping[str, Any] = field(default_factory=dict)
    base_model: str | None = None
    training_sets: tuple[str, ...] = ()

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "base_model": self.base_model,
            "training_sets": list(self.training_sets),
            "settings": dict(self.settings),
            "files": {name: _sha256(self.files[name]) for name in sorted(self.files)},
        }

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays of a file made by `pack_arrays`."""
        try:
            return unpack_arrays(self.files[name])
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error

    def lacking_parts(self) -> list[str]:
        """The models that it is to include and doesn't yet: shipped ones, which ship only once."""
        parts = dict(self.settings.get(_PARTS, {}))
        return [name for name, included in parts.items() if included is None]

    def including(self, name: str, other: "SavedModel") -> "SavedModel":
        """With a whole copy of another model inside, which `part` gives back."""
        stated = {"kind": other.kind, "settings": dict(other.settings)}
        parts = {**self.settings.get(_PARTS, {}), name: stated}
        files = {f"{name}-{file}": content for file, content in other.files.items()}
        return replace(
            self, files={**self.files, **files}, settings={**self.settings, _PARTS: parts}
        )

    def part(self, name: str) -> "SavedModel":
        stated, prefix = self.settings[_PARTS][name], f"{name}-"
        files = {f.removeprefix(prefix): self.files[f] for f in self.files if f.startswith(prefix)}
        return SavedModel(stated["kind"], files, stated["settings"])

    def find_part(self, name: str) -> "SavedModel | None":
        """The part of that name, however deep it is included."""
        names = self.settings.get(_PARTS, {})
        found = (self.part(n) if n == name else self.part(n).find_part(name) for n in names)
        return next(filter(None, found), None)

    def write(self, folder: Path) -> None:
        check_can_save(folder)
        try:
            with atomic_folder(folder) as partial:
                for name, content in self.files.items():
                    (partial / name).write_bytes(content)
                (partial / MANIFEST).write_bytes(
                    f"{json.dumps(self.manifest, indent=2)}\n".encode()
                )
        except OSError as error:
            raise _unsaved(folder, error) from error

    @classmethod
    def read(cls, folder: Path, *, shipped: bool = False) -> "SavedModel":
        """Only a model that is `shipped` in the package may have links that leave its folder."""
        manifest = read_manifest(folder, shipped=shipped)
        saved = cls(
            kind=manifest["kind"],
            files=read_files(folder, manifest["files"], shipped=shipped),
            settings=manifest["settings"],
            base_model=manifest.get("base_model"),
            training_sets=tuple(manifest["training_sets"]),
        )
        for name, checksum in saved.manifest["files"].items():
            if checksum != manifest["files"][name]:
                raise damaged(folder, f"{name} fails its checksum")
        return saved


def check_can_save(folder: Path) -> None:
    """Raise what saving there would, without changing anything."""
    try:
        _refuse_to_replace_other_files(folder)
        above = next((path for path in folder.resolve().parents if path.exists()), folder)
        # Not with tempfile, which on Windows tries name after name in a folder that refuses it.
        (probe := above / f".{secrets.token_hex(8)}").touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise _unsaved(folder, error) from error


def _unsaved(folder: Path, error: OSError) -> ModelError:
    return ModelError(f"Couldn't save the model in {folder}: {error.strerror}.")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _refuse_to_replace_other_files(folder: Path) -> None:
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    try:
        ours = {MANIFEST, *read_manifest(folder)["files"]}
    except ModelError:
        ours = set()
    if others := sorted(present - ours):
        raise ModelError(
            f"{folder} holds {others[0]}, which saving would delete. Choose a new or empty folder."
        )
