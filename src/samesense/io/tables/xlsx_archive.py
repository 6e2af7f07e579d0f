"""The XML parts of a workbook's archive, read an element at a time in bounded memory.

openpyxl's reader isn't used. It holds every text and style in memory, refuses a workbook over a
style or a property that no table needs, and reads Excel's Strict format as empty.
"""

import errno
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from samesense.errors import InputError, SamesenseError

MAX_UNPACKED_BYTES = 4 << 30
# Real sheets pack about tenfold; a zip bomb packs a thousandfold.
_MAX_PACKING, _SMALL_BYTES = 200, 32 << 20
# For one row or one text. Excel's widest row has 16,384 cells of two or three elements.
_MAX_ITEM_BYTES, _MAX_ITEM_ELEMENTS = 32 << 20, 200_000
# Excel allows 65,490 styles.
_MAX_LISTED = 200_000
_CHUNK_BYTES = 1 << 16
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, RuntimeError, ArithmeticError)


class Archive:
    """Elements and attributes lose their namespaces, which differ between writers."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name, self._zip = name, zipfile.ZipFile(file)
        parts = self._zip.infolist()
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in parts}
        unpacked = sum(part.file_size for part in parts)
        packed = min(sum(part.compress_size for part in parts), file.seek(0, 2))
        if unpacked > min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, packed * _MAX_PACKING)):
            raise InputError(
                f"{name} unpacks to {unpacked:,} bytes. The limit is {MAX_UNPACKED_BYTES >> 30} "
                f"GiB, and {_MAX_PACKING} times the file's size. Save the sheet as CSV."
            )

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kinds and names of the parts that this one links to, by their ids."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            link["Id"]: (
                _last_word(link["Type"], "/"),
                posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/"),
            )
            for link in self.listed(listing, "Relationships/Relationship")
        }

    def find(self, usual: str, *content_types: str) -> str | None:
        """The part whose stated type ends in one of these, or else the one of the usual name."""
        stated = self.listed("[Content_Types].xml", "Types/Override")
        names = [each["PartName"] for each in stated if each["ContentType"].endswith(content_types)]
        return next(
            (name.lstrip("/") for name in (*names, usual) if name.lstrip("/") in self), None
        )

    def listed(self, part: str, path: str) -> list[dict[str, str]]:
        """The attributes of each such element, and nothing if the part is absent."""
        found: list[dict[str, str]] = []
        for element in self.elements(part, path) if part in self else ():
            found.append({_last_word(key, "}"): value for key, value in element.items()})
            if len(found) > _MAX_LISTED:
                raise ValueError(f"{part} lists over {_MAX_LISTED:,} items")
        return found

    def elements(self, part: str, *paths: str) -> Iterator[Element]:
        """Each element at one of these paths, which are written "parent/child"."""
        collector = _Collector(paths)
        parser, waiting = XMLParser(target=collector), 0
        info = self._parts[part.lower()]
        # Other methods unpack without a bound, and no spreadsheet program writes them.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{part} is packed by an unusual method")
        with self._zip.open(info) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                collector.has_advanced = False
                parser.feed(chunk)
                waiting = 0 if collector.has_advanced else waiting + len(chunk)
                if waiting > _MAX_ITEM_BYTES or collector.held > _MAX_ITEM_ELEMENTS:
                    raise InputError(
                        f"{self.name} has a row or a text of over {_MAX_ITEM_BYTES >> 20} MiB or "
                        f"{_MAX_ITEM_ELEMENTS:,} parts, which is the limit. Save the sheet as CSV."
                    )
                yield from collector.finished
                collector.finished.clear()
        parser.close()
        yield from collector.finished


class _Collector:
    """Builds the wanted elements and nothing else."""

    def __init__(self, paths: tuple[str, ...]) -> None:
        self._paths = {tuple(path.split("/")) for path in paths}
        self._open = [""]
        self._builder: TreeBuilder | None = None
        self._depth = 0
        self.finished: list[Element] = []
        #: How many elements are open, or part of an unfinished one that is wanted.
        self.held = 0
        self.has_advanced = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = _last_word(tag, "}")
        if not self._builder and (self._open[-1], tag) in self._paths:
            self._builder, self._depth = TreeBuilder(), len(self._open)
        self._open.append(tag)
        self.held += 1
        if self._builder:
            self._builder.start(tag, attributes)

    def data(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def end(self, _: str) -> None:
        tag = self._open.pop()
        if self._builder:
            element = self._builder.end(tag)
            if len(self._open) > self._depth:
                return
            self.finished.append(element)
        self._builder, self.held, self.has_advanced = None, len(self._open), True

    def doctype(self, *_: object) -> None:
        raise ValueError("it declares XML entities")


def _last_word(text: str, separator: str) -> str:
    return text.rpartition(separator)[2]


@contextmanager
def explaining_damage(name: str) -> Iterator[None]:
    try:
        yield
    except SamesenseError:
        raise
    except (*_DAMAGE, LookupError, ValueError, TypeError, OSError) as error:
        # A seek to a damaged offset is an invalid argument. Other errors are the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(
            f"{name} isn't an xlsx workbook, or is damaged ({error}). Save it again as .xlsx."
        ) from error
