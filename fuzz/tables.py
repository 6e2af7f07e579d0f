"""Fuzz the table readers and writers. An input's first byte chooses what the rest stands for."""

import logging
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "tables"))

with atheris.instrument_imports(include=["samesense.io.tables"]):
    from properties import check_read_or_refused, sheet_from_bytes, workbook

    import samesense.io.tables.workbook  # noqa: F401

OPTIONS = [{}, {"lines": None}, {"header": True}, {"quoting": False}, {"encoding": "utf-16"}]
FOLDER = tempfile.TemporaryDirectory()


def check(data: bytes) -> None:
    choice, content = data[0] % 8 if data else 0, data[1:]
    path = Path(FOLDER.name, "table")
    if choice < len(OPTIONS):
        check_read_or_refused(path, content, **OPTIONS[choice])
    elif choice == len(OPTIONS):
        check_read_or_refused(path, workbook(content.decode(errors="replace"), ["000", "d-m-y"]))
    else:
        check_read_or_refused(path, sheet_from_bytes(content), [".xlsx"][: choice % 2])


if __name__ == "__main__":
    logging.disable()
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
