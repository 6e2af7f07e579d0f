"""Writes that either finish or leave the target as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def _beside(target: Path, ending: str) -> Path:
    # A rename is atomic only within one file system, so work happens next to the target.
    return target.with_name(f".{target.name[:64]}.{secrets.token_hex(4)}.{ending}")


@contextmanager
def atomic_file(target: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `target` when the block ends without an error."""
    if target.exists() and not target.is_file():
        # A pipe or device can't be replaced, only written to.
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    partial = _beside(target, "partial")
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            if not stream.closed:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `target` when the block ends without an error."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial, previous = _beside(target, "partial"), _beside(target, "previous")
    partial.mkdir()
    try:
        yield partial
        if target.exists():
            target.rename(previous)
        partial.rename(target)
    finally:
        if previous.exists() and not target.exists():
            previous.rename(target)
        shutil.rmtree(partial, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)
