"""Pinned conda-forge packages, of which only the files in use are kept. Users need no conda."""

import json
import shutil
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from samesense.atomic import atomic_folder
from samesense.errors import ResourceError
from samesense.extras import require_extra
from samesense.progress import log, task
from samesense.resources.download import download, file_sha256, readable_size
from samesense.resources.locations import home, read_only_data

_CHECKSUMS = "checksums.json"


@dataclass(frozen=True)
class CondaPackage:
    """Keeps the files under `root` whose paths from there begin with one of `keep`."""

    name: str
    summary: str
    file_name: str
    size: int
    sha256: str
    root: str
    keep: tuple[str, ...] = ("",)

    @property
    def folder(self) -> Path:
        return home() / "resources" / self.name

    def installed(self) -> Path | None:
        """The user's own copy, which is used before ours and never written."""
        return None

    def location(self) -> Path | None:
        return self.installed() or (self.folder if (self.folder / _CHECKSUMS).is_file() else None)

    def path(self) -> Path:
        """The location, downloaded on first use. Unlike `fetch`, it skips the slow checksums."""
        return self.location() or self.fetch()

    def problems(self) -> list[str]:
        if self.location() != self.folder:
            return []
        remedy = f"Run: samesense data download {self.name}"
        try:
            checksums = dict(json.loads((self.folder / _CHECKSUMS).read_bytes()))
        except (ValueError, TypeError):
            return [f"{self.folder / _CHECKSUMS} is damaged. {remedy}"]
        paths = {self.folder / name: checksum for name, checksum in checksums.items()}
        return [
            f"{path} fails its checksum. {remedy}"
            for path, checksum in paths.items()
            if not path.is_file() or file_sha256(path) != checksum
        ]

    def fetch(self) -> Path:
        if sound := self._sound_location():
            return sound
        require_extra("papers", f"Fetching {self.name}")
        from filelock import FileLock

        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            # Workers that start together would otherwise each fetch hundreds of megabytes.
            with FileLock(self.folder.with_name(f".{self.name}.lock")):
                if not self._sound_location():
                    self._unpack(self._archive())
                    self._download_path.unlink(missing_ok=True)
        except OSError as error:
            raise ResourceError(
                f"Couldn't put {self.name} in {self.folder}: {error.strerror or error}. "
                "Set SAMESENSE_HOME to a writable folder with room to spare."
            ) from error
        return self.folder

    def unreadable(self, error: Exception) -> ResourceError:
        """What to raise when a reader can't make sense of the files."""
        return ResourceError(
            f"{self.name} in {self.location()} is damaged ({error}). "
            "Delete that folder, and it will be fetched again."
        )

    @property
    def _download_path(self) -> Path:
        return home() / "downloads" / self.file_name

    def _sound_location(self) -> Path | None:
        return None if self.problems() else self.location()

    def _archive(self) -> Path:
        own = read_only_data()
        for path in [*([own / self.file_name] if own else []), self._download_path]:
            if path.is_file() and file_sha256(path) == self.sha256:
                return path
        log.warning(
            "Downloading %s (%s) from conda-forge, once, into %s",
            self.name,
            readable_size(self.size),
            self.folder,
        )
        url = f"{_channel_url()}/noarch/{self.file_name}"
        download(url, self._download_path, size=self.size, sha256=self.sha256)
        return self._download_path

    def _unpack(self, archive: Path) -> None:
        log.info("Unpacking %s", self.name)
        with atomic_folder(self.folder) as partial:
            checksums = {}
            for member, source in _members(archive, partial):
                name = member.removeprefix(self.root)
                if member.startswith(self.root) and name.startswith(self.keep):
                    if not (partial / name).resolve().is_relative_to(partial):
                        raise ResourceError(f"{archive} holds {member!r}, which leaves its folder.")
                    (partial / name).parent.mkdir(parents=True, exist_ok=True)
                    with (partial / name).open("wb") as target:
                        shutil.copyfileobj(source, target)
                    checksums[name] = file_sha256(partial / name)
            (partial / _CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")


def _channel_url() -> str:
    from rattler import Channel

    return str(Channel("conda-forge").base_url).rstrip("/")


def _members(archive: Path, scratch: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The name and content of each file. Links are left out."""
    if archive.suffix == ".conda":
        from rattler.package_streaming import extract

        with TemporaryDirectory(dir=scratch) as folder:
            try:
                extract(archive, Path(folder))
            except Exception as error:  # rattler's errors share no base of their own.
                raise OSError(str(error)) from error
            for path in sorted(Path(folder).rglob("*")):
                if path.is_file() and not path.is_symlink():
                    with path.open("rb") as stream:
                        yield path.relative_to(folder).as_posix(), stream
        return
    # Streamed, since all of NLTK's data would take 3 GB of disk.
    with (
        archive.open("rb") as raw,
        tarfile.open(fileobj=raw, mode="r:bz2") as tar,
        task(f"Unpacking {archive.name}", archive.stat().st_size, "B") as advance,
    ):
        done = 0
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content
            advance(raw.tell() - done)
            done = raw.tell()
