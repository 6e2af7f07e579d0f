"""The file that a user names for a command to write: checked first, and replaced whole."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from samesense.atomic import atomic_file
from samesense.errors import InputError


@contextmanager
def replacing_file(path: str, inputs: Sequence[str]) -> Iterator[BinaryIO]:
    """A file that appears whole when the block ends without an error, or not at all.

    Open it first, so that a bad path is refused before any long work.
    """
    check_destination(path, inputs)
    with atomic_file(Path(path)) as stream:
        yield stream


def check_destination(path: str, inputs: Sequence[str]) -> None:
    """Refuse a path that can't be written, or that leads to one of the inputs."""
    check_is_no_folder(path)
    target = Path(path)
    if is_device(target):
        return
    if target.exists():
        _check_may_replace(target, inputs)
    folder = real_path(target).parent
    # Not with tempfile, which on Windows tries name after name in a folder that refuses it.
    probe = folder / f".{secrets.token_hex(8)}"
    try:
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise unwritable(path, folder, error) from None


def unwritable(path: object, folder: Path, error: OSError) -> InputError:
    cause = error.strerror if folder.is_dir() else "its folder doesn't exist"
    return InputError(f"Can't write {path}: {cause}.")


def real_path(path: str | Path) -> Path:
    """Where its links lead."""
    real = Path(os.path.realpath(path))
    if any(map(Path.is_symlink, (real, *real.parents))):
        raise InputError(f"{path} is a link that leads back to itself. Give another name.")
    return real


def is_device(path: Path) -> bool:
    """Whether it is a pipe, a terminal or the like."""
    return path.exists() and not (path.is_file() or path.is_dir())


def check_is_no_folder(path: str) -> None:
    if Path(path).is_dir() or path.endswith(("/", os.sep)):
        raise InputError(f"Can't write {path}: it is a folder. Name a file in it.")


def _check_may_replace(target: Path, inputs: Sequence[str]) -> None:
    if any(is_same_file(target.stat(), source) for source in inputs):
        raise InputError(
            f"{target} is the input, and won't be replaced. Give the output another name."
        )
    try:
        # Renaming over a file would succeed even though it is read-only.
        target.open("ab").close()
    except OSError as error:
        raise InputError(
            f"Can't write {target}: {error.strerror}. It may be read-only, or open in a program."
        ) from None


def is_same_file(output: os.stat_result, source: str) -> bool:
    """Whether an output is this input, which is a path, or "-" for stdin."""
    try:
        status = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except (OSError, ValueError, AttributeError):
        return False
    return stat.S_ISREG(status.st_mode) and os.path.samestat(output, status)
