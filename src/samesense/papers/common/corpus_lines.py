"""Reading a user's corpus a line at a time, since one may run to gigabytes."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from samesense.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
# Bytes that aren't UTF-8, and the zeros of UTF-16.
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that aren't blank, stripped. The file may be compressed with gzip or bzip2."""
    opener = _OPENERS.get(file.suffix.lower(), open)
    try:
        with opener(file, "rt", encoding="utf-8", errors="surrogateescape") as stream:
            for number, line in enumerate(stream, 1):
                if _NOT_UTF8.search(line):
                    raise InputError(f"{file}, line {number:,}: not UTF-8 text. Save it as UTF-8.")
                # Files joined end to end keep their byte-order marks.
                if text := line.removeprefix("\ufeff").strip():
                    yield number, text
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Couldn't read {file}: {error}.") from error
