"""A saved index: one uncompressed zip file of JSON and plain bytes.

`samesense-index.json` has all that matters, texts included. The other members only save the time
of sketching the texts again, and are used only under the fingerprint that made them.
"""

import json
import zipfile
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from samesense.atomic import atomic_file
from samesense.errors import InputError, ModelError
from samesense.models.inputs import MAX_TEXT_CHARACTERS
from samesense.models.manifest import too_new
from samesense.retrieve.shortlist import Sketches

FORMAT = "samesense-index"
FORMAT_VERSION = 1

_MANIFEST = f"{FORMAT}.json"
_FIELDS = ("model", "ignore", "aliases", "next_id", "ids", "texts", "fingerprint")
_CODES, _KEYS, _KEY_SIZES = "vectors.i8", "keys.u32", "key-sizes.u32"
# Where a zip file names its first member.
_FIRST_NAME_AT = 30
_BLOCK_BYTES = 1 << 24


@dataclass(frozen=True)
class SavedIndex:
    model: str
    ignore: list[str]
    aliases: list[list[str]]
    next_id: int
    ids: list[str | int]
    texts: list[str]
    fingerprint: str
    #: One for each distinct text that isn't blank, in order.
    sketches: Sketches

    def write(self, path: Path) -> None:
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION}
        manifest |= {name: getattr(self, name) for name in _FIELDS}
        members = {
            _MANIFEST: json.dumps(manifest).encode(),
            _CODES: self.sketches.codes.tobytes(),
            _KEYS: b"".join(self.sketches.keys),
            _KEY_SIZES: np.array([*map(len, self.sketches.keys)], "<u4").tobytes(),
        }
        try:
            if path.is_dir() or (path.is_file() and path.stat().st_size and not _is_index(path)):
                raise InputError(f"{path} is there already, and isn't an index. Choose a new name.")
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
                for name, content in members.items():
                    archive.writestr(zipfile.ZipInfo(name), content)
        except OSError as error:
            raise InputError(f"Couldn't save the index as {path}: {error.strerror}.") from error

    @classmethod
    def read(cls, path: Path) -> "SavedIndex":
        try:
            if not _is_index(path):
                raise ModelError(f"{path} isn't a saved index, or its start is damaged.")
        except OSError as error:
            raise InputError(f"Couldn't read the index {path}: {error.strerror}.") from error
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = json.loads(_member(archive, _MANIFEST))
                version = manifest["format_version"]
                if manifest["format"] != FORMAT or type(version) is not int or version < 1:
                    raise ValueError("it has no valid format")
                if version > FORMAT_VERSION:
                    raise too_new(f"The index {path}", version, FORMAT_VERSION)
                _check_fields(manifest)
                return cls(
                    **{name: manifest[name] for name in _FIELDS}, sketches=_sketches(archive)
                )
        except (
            *(zipfile.BadZipFile, OSError, EOFError, RuntimeError),
            *(LookupError, TypeError, ValueError, OverflowError),
        ) as error:
            raise ModelError(
                f"The index {path} is damaged ({error}). Copy or build it again."
            ) from error


def _is_index(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(_FIRST_NAME_AT + len(_MANIFEST))[_FIRST_NAME_AT:] == _MANIFEST.encode()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Nothing is compressed, so nothing can unpack to more than the file's size.
    if archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
        raise ValueError(f"{name} is compressed")
    with archive.open(name) as stream:
        # In blocks, since the size that the listing declares would be set aside at once.
        return b"".join(iter(lambda: stream.read(_BLOCK_BYTES), b""))


def _check_fields(manifest: dict[str, Any]) -> None:
    def holds(items: object, *kinds: type) -> bool:
        return isinstance(items, list) and all(type(item) in kinds for item in items)

    ids, texts, aliases = manifest["ids"], manifest["texts"], manifest["aliases"]
    valid = {
        "model": holds([manifest["model"], manifest["fingerprint"]], str),
        "next_id": holds([manifest["next_id"]], int),
        "ignore": holds(manifest["ignore"], str),
        "aliases": holds(aliases, list) and all(group and holds(group, str) for group in aliases),
        "texts": holds(texts, str) and max(map(len, texts), default=0) <= MAX_TEXT_CHARACTERS,
        "ids": holds(ids, str, int) and len(set(ids)) == len(ids) == len(texts),
    }
    for name, is_valid in valid.items():
        if not is_valid:
            raise ValueError(f"it has no valid {name}")
    # The next text to be added would otherwise take the place of an entry.
    if any(type(each) is int and each >= manifest["next_id"] for each in ids):
        raise ValueError("it has no valid next_id")


def _sketches(archive: zipfile.ZipFile) -> Sketches:
    sizes = np.frombuffer(_member(archive, _KEY_SIZES), "<u4").tolist()
    keys, codes = _member(archive, _KEYS), np.frombuffer(_member(archive, _CODES), np.int8)
    if sum(sizes) != len(keys) or any(size % 4 for size in sizes):
        raise ValueError(f"{_KEYS} has the wrong size")
    return Sketches(
        codes.reshape(len(sizes), len(codes) // max(1, len(sizes))),
        [keys[start:end] for start, end in pairwise(accumulate(sizes, initial=0))],
    )
