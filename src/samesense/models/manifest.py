"""Reading a saved model's folder, which may be a stranger's: its manifest, and what that lists."""

import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from samesense.errors import ModelError

MANIFEST = "manifest.json"
FORMAT = "samesense-model"
FORMAT_VERSION = 1

MAX_MANIFEST_BYTES = 10 << 20
MAX_MODEL_BYTES = 4 << 30
MAX_NESTING = 100

_FILE_NAME = re.compile(r"\w[\w.-]{0,199}", re.ASCII)
_FIELD_TYPES: dict[str, type | tuple[type, ...]] = {
    "kind": str,
    "base_model": (str, type(None)),
    "training_sets": list,
    "settings": dict,
    "files": dict,
}


def damaged(folder: Path, fault: str) -> ModelError:
    return ModelError(f"The model in {folder} is damaged: {fault}. Copy, save or install it again.")


def read_manifest(folder: Path, *, shipped: bool = False) -> dict[str, Any]:
    if not os.path.lexists(folder / MANIFEST):
        is_folder = os.path.isdir(folder)  # noqa: PTH112 - pathlib raises on too long a name.
        fault = f"it has no {MANIFEST}" if is_folder else "there is no such folder"
        raise ModelError(f"{folder} isn't a saved model: {fault}.")
    content = read_files(folder, [MANIFEST], MAX_MANIFEST_BYTES, shipped=shipped)[MANIFEST]
    return parsed_manifest(content, folder)


def parsed_manifest(content: bytes, folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise damaged(folder, f"{MANIFEST} isn't valid JSON") from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError(f"{folder} isn't a saved model: its {MANIFEST} is another program's.")
    version = manifest.get("format_version")
    if type(version) is not int or version < 1:
        raise damaged(folder, f"{MANIFEST} has no valid format_version")
    if version > FORMAT_VERSION:
        raise too_new(f"The model in {folder}", version, FORMAT_VERSION)
    for name, expected in _FIELD_TYPES.items():
        if not isinstance(manifest.get(name), expected):
            raise damaged(folder, f"{MANIFEST} has no valid {name}")
    if not all(isinstance(name, str) for name in manifest["training_sets"]):
        raise damaged(folder, f"{MANIFEST} has no valid training_sets")
    if fault := _unusable(manifest["settings"], MAX_NESTING):
        raise damaged(folder, f"its settings {fault}")
    return manifest


def too_new(subject: str, version: int, known: int) -> ModelError:
    return ModelError(
        f"{subject} has format version {version}, and this release reads up to {known}. "
        "Upgrade samesense."
    )


def _unusable(value: object, levels: int) -> str | None:
    if isinstance(value, dict | list):
        if not levels:
            return f"are nested over {MAX_NESTING} deep"
        inner = value.values() if isinstance(value, dict) else value
        return next(filter(None, (_unusable(each, levels - 1) for each in inner)), None)
    if isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        return "hold a number that isn't finite"
    return None


def read_files(
    folder: Path, names: Iterable[str], limit: int = MAX_MODEL_BYTES, *, shipped: bool = False
) -> dict[str, bytes]:
    """Some installers link each file of a package into a store, so `shipped` ones may be links."""
    try:
        paths = {name: _inside(folder, name, shipped) for name in names}
        if sum(path.stat().st_size for path in paths.values()) > limit:
            largest = max(paths, key=lambda name: paths[name].stat().st_size)
            raise ModelError(f"{folder / largest} takes the model past its {limit:,} bytes.")
        return {name: path.read_bytes() for name, path in paths.items()}
    except OSError as error:
        raise ModelError(f"Couldn't read {error.filename or folder}: {error.strerror}.") from error


def _inside(folder: Path, name: str, shipped: bool) -> Path:
    if not _FILE_NAME.fullmatch(name):
        raise damaged(folder, f"{name[:200]!r} lies outside the folder")
    path = Path(os.path.realpath(folder / name))
    if not (shipped or path.is_relative_to(os.path.realpath(folder))):
        raise ModelError(
            f"{folder / name} is a link to something outside the folder, and isn't followed. "
            "If you trust it, put a copy of the file in its place."
        )
    # Nor is a pipe or a device a file, and reading one might never end.
    if not path.is_file():
        raise damaged(folder, f"{name} is missing")
    return path
