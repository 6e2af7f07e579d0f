"""The parts of NLTK's data collection that the papers' models use. NLTK itself isn't needed."""

import os
import sys
import zipfile
from importlib.resources.abc import Traversable
from pathlib import Path

from samesense.resources.conda_forge import CondaPackage

BROWN = "corpora/brown"
REUTERS = "corpora/reuters"
WEB_TEXT = "corpora/webtext"
INFORMATION_CONTENT = "corpora/wordnet_ic"
WORD2VEC = "models/word2vec_sample"
_ITEMS = (BROWN, REUTERS, WEB_TEXT, INFORMATION_CONTENT, WORD2VEC)


class NltkData(CondaPackage):
    def installed(self) -> Path | None:
        found = [_users_copy(item) for item in _ITEMS]
        return found[0].parents[1] if found[0] and all(found) else None


NLTK_DATA = NltkData(
    name="nltk-data",
    summary="Reuters, Brown, web text, information content and a word2vec sample",
    file_name="nltk_data-2019.07.04-0.tar.bz2",
    size=448_990_513,
    sha256="9342ff0a3de30dbb54591108ef26437fe9206f379875502b2400c505f49ca313",
    root="lib/nltk_data/",
    keep=(
        *(f"{item}/" for item in (BROWN, REUTERS, WEB_TEXT, WORD2VEC)),
        f"{INFORMATION_CONTENT}/ic-bnc-add1.dat",
        f"{INFORMATION_CONTENT}/README",
    ),
)


def nltk_item(item: str) -> Traversable:
    """The folder of an item such as REUTERS: the user's own, zipped or not, else a download."""
    own = _users_copy(item)
    if own is None:
        return NLTK_DATA.path() / item
    return own if own.is_dir() else zipfile.Path(own, f"{own.stem}/")


def _users_copy(item: str) -> Path | None:
    for folder in _nltk_folders():
        if os.path.isdir(folder / item):  # noqa: PTH112 - pathlib raises on a forbidden folder.
            return folder / item
        if zipfile.is_zipfile(folder / f"{item}.zip"):
            return folder / f"{item}.zip"
    return None


def _nltk_folders() -> list[Path]:
    """Where NLTK looks, in its order."""
    chosen = [path for path in os.environ.get("NLTK_DATA", "").split(os.pathsep) if path]
    parents = ["~", sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"]
    if sys.platform == "win32":
        parents += [os.environ.get("APPDATA", "C:/"), "C:/", "D:/", "E:/"]
    else:
        parents += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    paths = [*chosen, *(f"{parent}/nltk_data" for parent in parents)]
    return [Path(os.path.expanduser(path)) for path in paths]  # noqa: PTH111 - "~" may be unknown.
