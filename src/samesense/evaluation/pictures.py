"""Saving a plot where the user asked."""

from pathlib import Path
from typing import TYPE_CHECKING

from samesense.atomic import atomic_file
from samesense.errors import InputError
from samesense.extras import require_extra

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg", ".pdf")


def check_picture_path(path: Path) -> None:
    """Refuse what would fail, before the long work that the picture shows."""
    require_extra("plot", "Drawing")
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Can't draw {path}. End its name with one of {', '.join(_SUFFIXES)}.")
    if not path.parent.is_dir():
        raise InputError(f"Can't draw {path}: there is no folder {path.parent}. Create it first.")


def save_picture(figure: "Figure", path: Path) -> None:
    with atomic_file(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=120)
