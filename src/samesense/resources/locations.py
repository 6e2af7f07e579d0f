"""Where resources are looked for and kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for downloads and trained models. Asking for it doesn't create it."""
    chosen = os.environ.get("SAMESENSE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("samesense", appauthor=False)


def read_only_data() -> Path | None:
    """The user's own copy of the data sets, searched before any download."""
    chosen = os.environ.get("SAMESENSE_DATA")
    return Path(chosen).expanduser() if chosen else None
