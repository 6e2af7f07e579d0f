"""One checked, atomic download."""

import hashlib
from pathlib import Path

from samesense.atomic import atomic_file
from samesense.errors import ResourceError
from samesense.progress import task

_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


def readable_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 100_000 else f"{size / 1e3:.0f} kB"


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def download(url: str, target: Path, *, size: int, sha256: str) -> None:
    """Fetch `url` to `target`, which appears only if its size and checksum are right."""
    # These take 30 ms to import, which scoring shouldn't pay.
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
            atomic_file(target) as stream,
            task(target.name, size, "B") as advance,
        ):
            digest, received = hashlib.sha256(), 0
            while received <= size and (block := response.read(_BLOCK_BYTES)):
                stream.write(block)
                digest.update(block)
                received += len(block)
                advance(len(block))
            if received < size:
                raise OSError(f"only {received:,} of {size:,} bytes arrived")
            if digest.hexdigest() != sha256:
                raise OSError("what arrived has the wrong checksum")
    except (OSError, HTTPException) as error:
        raise ResourceError(
            f"Couldn't download {url}: {getattr(error, 'reason', error)}. "
            f"Try again, or fetch it by hand and save it as {target}"
        ) from error
