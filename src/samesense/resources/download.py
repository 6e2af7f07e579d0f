"""One checked, atomic download, tried again if it fails."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from samesense.atomic import scratch_folder
from samesense.errors import ResourceError
from samesense.progress import task

# pooch waits a second longer each time, so these outlast six seconds of trouble.
_RETRIES = 3
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


def readable_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 100_000 else f"{size / 1e3:.0f} kB"


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def download(url: str, target: Path, *, size: int, sha256: str) -> None:
    """Fetch `url` to `target`, which appears only if its checksum is right."""
    import pooch  # Scoring shouldn't pay for this import.

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # By itself, pooch would leave a file behind for each download that is killed.
        with scratch_folder(target) as folder, _silenced(pooch.get_logger()):
            source = pooch.create(
                folder,
                base_url="",
                registry={target.name: f"sha256:{sha256}"},
                urls={target.name: url},
                retry_if_failed=_RETRIES,
            )
            attempt = partial(_attempt, label=target.name, size=size)
            Path(source.fetch(target.name, downloader=attempt)).replace(target)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"Couldn't download {url}: {str(error).removesuffix('.')}. "
            f"Try again, or fetch it by hand and save it as {target}"
        ) from error


def _attempt(url: str, path: str, source: object, *, label: str, size: int) -> None:
    """pooch's own downloader, with our progress and a bound on what may arrive."""
    import ssl

    from pooch import HTTPDownloader
    from tqdm.utils import CallbackIOWrapper

    # A company's own certificates are among the system's, which `requests` would pass over.
    trusted = ssl.get_default_verify_paths().cafile or True
    fetch = HTTPDownloader(chunk_size=_BLOCK_BYTES, timeout=_TIMEOUT_SECONDS, verify=trusted)
    Path(path).unlink()  # pooch made it readable by this user alone.
    with Path(path).open("xb") as file, task(label, size, "B") as advance:

        def arrived(count: int) -> None:
            if file.tell() > size:
                raise ValueError(f"more than its {size:,} bytes arrived")
            advance(count)

        fetch(url, CallbackIOWrapper(arrived, file, "write"), source)


@contextmanager
def _silenced(logger: logging.Logger) -> Iterator[None]:
    """pooch's logger prints to the terminal."""

    def refuse(record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)
