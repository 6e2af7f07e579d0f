"""Writes that either finish or leave the target as it was."""

import errno
import glob
import os
import platform
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

#: A full disk, a full quota, and a file past the largest size allowed.
NO_ROOM = frozenset([errno.ENOSPC, errno.EDQUOT, errno.EFBIG])

# The lock is a living process's or another user's, or the file system has no locks.
_NO_LOCK = (OSError, NotImplementedError)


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
def _replacement(target: Path) -> Iterator[BinaryIO]:
    # Writing may take hours, and even a kill leaves nothing of a temporary file.
    with tempfile.TemporaryFile(dir=target.parent) as draft:
        # Some writers close the stream that they are given.
        with os.fdopen(draft.fileno(), "wb", closefd=False) as stream:
            yield stream
        draft.seek(0)
        with scratch_folder(target) as folder:
            with (whole := folder / "whole").open("wb") as file:
                if target.exists():
                    shutil.copymode(target, whole)
                shutil.copyfileobj(draft, file)
                file.flush()
                os.fsync(file.fileno())
            whole.replace(target)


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
    with scratch_folder(target) as partial:
        previous = partial.with_name("previous")
        yield partial
        try:
            if target.exists():
                target.rename(previous)
            partial.rename(target)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """Yield a hidden folder beside `target`. It goes at the end, or after a kill, next time."""
    from filelock import FileLock  # It imports asyncio, which comparing a pair shouldn't pay for.

    # One machine may not see another's locks, so each tidies only its own folders.
    stem = f".{target.name[:48]}.{zlib.crc32(os.fsencode(platform.node())):08x}"
    # A maker locks its folder before it puts anything else there.
    for other in target.parent.glob(f"{glob.escape(stem)}*.partial"):
        with suppress(*_NO_LOCK):
            if any(each.name != "lock" for each in other.iterdir()):
                with FileLock(other / "lock", timeout=0):
                    pass
                shutil.rmtree(other)
    # A rename is atomic only within one file system, so work happens next to the target.
    folder = target.with_name(f"{stem}{secrets.token_hex(4)}.partial")
    folder.mkdir()
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(*_NO_LOCK):
            stack.enter_context(FileLock(folder / "lock", timeout=0))
        (folder / "work").mkdir()
        yield folder / "work"
