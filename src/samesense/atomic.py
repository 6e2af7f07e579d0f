"""Writes that either finish or leave the target as it was."""

import errno
import glob
import os
import platform
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

#: A full disk, a full quota, and a file past the largest size allowed.
NO_ROOM = frozenset([errno.ENOSPC, errno.EDQUOT, errno.EFBIG])

_OPEN_FILES = Path("/proc/self/fd")
_SECONDS_TO_LOCK = 60


@contextmanager
def atomic_file(target: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `target` when the block ends without an error."""
    # A pipe or device can't be replaced, only written to.
    is_device = target.exists() and not target.is_file()
    with (
        naming_full_disk(str(target)),
        target.open("wb") if is_device else _replacement(target.resolve()) as stream,
    ):
        yield stream


@contextmanager
def naming_full_disk(name: str) -> Iterator[None]:
    """The system's error doesn't say which file was being written."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM and error.filename is None:
            error.filename = name
        raise


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `target` when the block ends without an error."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    previous = _beside(target, "previous")
    with scratch_folder(target) as partial:
        try:
            yield partial
            if target.exists():
                target.rename(previous)
            partial.rename(target)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)
            shutil.rmtree(previous, ignore_errors=True)


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """Yield a hidden folder beside `target`. It goes at the end, or after a kill, next time."""
    for other in target.parent.glob(f"{glob.escape(_stem(target))}*.partial"):
        with suppress(OSError):
            # Its maker locks it at once, and before putting anything in it.
            is_new = time.time() - other.stat().st_mtime < _SECONDS_TO_LOCK
            if any(other.iterdir()) or not is_new:
                with _locked(other):
                    shutil.rmtree(other)
    folder = _beside(target, "partial")
    folder.mkdir()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(OSError):
            stack.enter_context(_locked(folder))
        yield folder


def _stem(target: Path) -> str:
    # One machine may not see another's locks, so each tidies only its own folders.
    machine = zlib.crc32(os.fsencode(platform.node()))
    return f".{target.name[:48]}.{machine:08x}"


def _beside(target: Path, ending: str) -> Path:
    # A rename is atomic only within one file system, so work happens next to the target.
    return target.with_name(f"{_stem(target)}{secrets.token_hex(4)}.{ending}")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises OSError if a living process holds the folder, or if the system can't tell."""
    if sys.platform == "win32":
        raise OSError("Windows has no locks on folders.")
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    partial = _beside(target, "partial")
    try:
        nameless = _nameless_file(target.parent)
        with nameless or partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, _OPEN_FILES / str(file.fileno()) if nameless else partial)
            # Some writers close the stream that they are given.
            with os.fdopen(file.fileno(), "wb", closefd=False) as stream:
                yield stream
            os.fsync(file.fileno())
            if nameless:
                _give_name(nameless, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _nameless_file(folder: Path) -> BinaryIO | None:
    """Where the system offers one, a file of which even a kill leaves nothing."""
    if (flag := getattr(os, "O_TMPFILE", 0)) and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, flag | os.O_RDWR, 0o666), "r+b")
    return None


def _give_name(file: BinaryIO, path: Path) -> None:
    link = _OPEN_FILES / str(file.fileno())
    try:
        # Before Python 3.13, the link is followed only if a folder's descriptor is given too.
        os.link(link, path, src_dir_fd=file.fileno(), follow_symlinks=True)
    except OSError:
        shutil.copy(link, path)
