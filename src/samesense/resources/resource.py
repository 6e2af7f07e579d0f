"""What `samesense data` needs to know of anything that can be downloaded."""

from pathlib import Path
from typing import Protocol


class Resource(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def summary(self) -> str: ...

    @property
    def size(self) -> int:
        """Bytes to download."""

    def location(self) -> Path | None:
        """Where it is, or None if any of it is missing. Never downloads."""

    def fetch(self) -> Path:
        """Download whatever is missing or damaged, and return the location."""

    def problems(self) -> list[str]:
        """One message for each file that is present but fails its checksum."""
