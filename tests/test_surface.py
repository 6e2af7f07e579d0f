"""surface.txt pins what the docs show. Run this file to list an addition there."""

import contextlib
import tempfile
import textwrap
from pathlib import Path

import pytest
from public_surface import documented, surface

LISTING = Path(__file__).resolve().with_name("surface.txt")
PREFACE = """\
# What the docs show, and programs may rely on. Nothing here may go or change: see test_surface.py.
# (a, b) are positional arguments, X is a flag's value, ... may be repeated, ? may be left out.
"""


def listed():
    blocks = LISTING.read_text("utf-8").removeprefix(PREFACE).strip().split("\n\n")
    lines = [block.splitlines() for block in blocks if block]
    return {
        first: [item for line in rest for item in line.strip().split(" | ")]
        for first, *rest in lines
    }


def present():
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        return surface(Path(scratch))


def lacking(wanted, found):
    return [
        f"{heading}: {item}"
        for heading, items in wanted.items()
        for item in items
        if item not in found.get(heading, ())
    ]


@pytest.fixture(scope="module")
def today():
    return present()


def test_nothing_public_has_gone_or_changed(today):
    assert not lacking(listed(), today), "This would break users' programs."


def test_what_the_docs_show_is_listed(today):
    assert not lacking(documented(today), listed()), "To list it, run: python tests/test_surface.py"


def test_the_docs_still_show_what_is_listed():
    assert not lacking(listed(), documented(listed()))


def add_to_listing():
    merged = listed()
    for heading, items in documented(present()).items():
        merged[heading] = list(dict.fromkeys([*merged.get(heading, ()), *items]))
    blocks = [f"{heading}\n{wrapped(items)}\n" for heading, items in merged.items()]
    LISTING.write_text("\n".join([PREFACE, *blocks]), "utf-8", newline="\n")


def wrapped(items):
    unbroken = " ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(unbroken, 84, break_long_words=False, break_on_hyphens=False)
    return "\n".join("    " + line.replace(" ", " | ").replace("\0", " ") for line in lines)


if __name__ == "__main__":
    add_to_listing()
