"""Fuzz the readers of numbers, measures, dates, times and codes. See README.md."""

import sys
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).parents[1] / "tests"))
with atheris.instrument_imports(include=["samesense.text"]):
    from parser_properties import VALUE_PIECES, check_values


def check(data: bytes) -> None:
    """Coverage can't see into a regular expression, so high bytes stand for whole words."""
    pieces = (chr(b) if b < 128 else VALUE_PIECES[(b - 128) % len(VALUE_PIECES)] for b in data)
    check_values("".join(pieces))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
