"""Fuzz the readers of saved models and indexes. See README.md."""

import sys
import tempfile
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "tests"))
with atheris.instrument_imports(include=["samesense.models", "samesense.jobs.index_file"]):
    from parser_properties import SAVED_CHECKS

SCRATCH = tempfile.TemporaryDirectory()


def check(data: bytes) -> None:
    """The first byte picks a reader, and the others say how to change a sound input of it."""
    if data:
        SAVED_CHECKS[data[0] % len(SAVED_CHECKS)](data[1:], Path(SCRATCH.name))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
