"""The saved form of every model: a folder of plain files and a JSON manifest."""

import hashlib
import io
import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.atomic import atomic_folder
from samesense.errors import ModelError

MANIFEST = "manifest.json"
FORMAT = "samesense-model"
FORMAT_VERSION = 1
MAX_ARRAY_BYTES = 4_000_000_000

_PARTS = "parts"
_FILE_NAME = re.compile(r"\w[\w.-]*")
_FIELD_TYPES: dict[str, type | tuple[type, ...]] = {
    "kind": str,
    "base_model": (str, type(None)),
    "training_sets": list,
    "settings": dict,
    "files": dict,
}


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
        content = io.BytesIO(self.files[name])
        try:
            with zipfile.ZipFile(content) as listing:
                if sum(member.file_size for member in listing.infolist()) > MAX_ARRAY_BYTES:
                    raise ValueError(f"{name} unpacks to more than {MAX_ARRAY_BYTES:,} bytes")
            content.seek(0)
            with np.load(content, allow_pickle=False) as archive:
                return dict(archive)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise ValueError(f"{name} isn't an archive of arrays") from error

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
    def read(cls, folder: Path) -> "SavedModel":
        manifest = _read_manifest(folder)
        saved = cls(
            kind=manifest["kind"],
            files={name: _read_file(folder, name) for name in manifest["files"]},
            settings=manifest["settings"],
            base_model=manifest.get("base_model"),
            training_sets=tuple(manifest["training_sets"]),
        )
        for name, checksum in saved.manifest["files"].items():
            if checksum != manifest["files"][name]:
                raise damaged(folder, f"{name} fails its checksum")
        return saved


def pack_arrays(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def check_can_save(folder: Path) -> None:
    """Raise what saving there would, without changing anything."""
    try:
        _refuse_to_replace_other_files(folder)
        above = next((path for path in folder.resolve().parents if path.exists()), folder)
        tempfile.TemporaryFile(dir=above).close()
    except OSError as error:
        raise _unsaved(folder, error) from error


def _unsaved(folder: Path, error: OSError) -> ModelError:
    return ModelError(f"Couldn't save the model in {folder}: {error.strerror}.")


def damaged(folder: Path, fault: str) -> ModelError:
    return ModelError(f"The model in {folder} is damaged: {fault}. Copy, save or install it again.")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _refuse_to_replace_other_files(folder: Path) -> None:
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    try:
        ours = {MANIFEST, *_read_manifest(folder)["files"]}
    except ModelError:
        ours = set()
    if others := sorted(present - ours):
        raise ModelError(
            f"{folder} holds {others[0]}, which saving would delete. Choose a new or empty folder."
        )


def _read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        fault = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise ModelError(f"{folder} isn't a saved model: {fault}.")
    try:
        manifest = json.loads(_read_file(folder, MANIFEST))
    except (ValueError, RecursionError) as error:
        raise damaged(folder, f"{MANIFEST} isn't valid JSON") from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError(f"{folder} isn't a saved model: its {MANIFEST} is another program's.")
    version = manifest.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise damaged(folder, f"{MANIFEST} has no valid format_version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"The model in {folder} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}. Upgrade samesense."
        )
    for name, expected in _FIELD_TYPES.items():
        if not isinstance(manifest.get(name), expected):
            raise damaged(folder, f"{MANIFEST} has no valid {name}")
    if not all(isinstance(name, str) for name in manifest["training_sets"]):
        raise damaged(folder, f"{MANIFEST} has no valid training_sets")
    return manifest


def _read_file(folder: Path, name: str) -> bytes:
    path = folder / name
    if _FILE_NAME.fullmatch(name) and not path.is_file():
        raise damaged(folder, f"{name} is missing")
    # Some installers and caches link every file, the manifest too, into one store.
    store = (folder / MANIFEST).resolve().parent
    if not _FILE_NAME.fullmatch(name) or path.resolve().parent not in (folder.resolve(), store):
        raise damaged(folder, f"{name!r} lies outside the folder")
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Couldn't read {path}: {error.strerror}.") from error
