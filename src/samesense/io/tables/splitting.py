"""Splitting delimited text into rows.

Well-formed CSV splits as Python's `csv` module would split it. That module isn't used, because it
can't back out of a quote that turns out to be stray: it swallows the following rows, or stops.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from samesense.errors import InputError
from samesense.io.tables.cells import Cell
from samesense.io.tables.table import MAX_ROW_CHARACTERS, Dialect, Row, check_width

_INSIDE = r'(?:[^"]++|"")*+'
_STAYS_OPEN = re.compile(_INSIDE)

STRAY_QUOTE = "a quote isn't closed where its cell ends, so it was read as text."
_MAY_BE_ROWS = "a quoted cell runs over lines that may be rows. If they are, give --no-quoting."


class Spelling(NamedTuple):
    """A row as the file spells it, without its line ending."""

    text: str
    width: int


class Splitter:
    """One pass over the lines.

    `usual` are the widths of the file's plain rows. Until they are known, quotes that pair up
    are believed.
    """

    def __init__(
        self, name: str, lines: Iterable[str], dialect: Dialect, usual: Set[int] | None = None
    ) -> None:
        self._name, self._dialect, self._usual = name, dialect, usual
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        space = " *" if dialect.padded else ""
        self._opens = re.compile(f'{space}"')
        self._quoted = re.compile(
            rf'{space}"({_INSIDE})"(?:| +)(?={re.escape(dialect.delimiter)}|\r?\n?\Z)'
        )
        #: Cells by their quotes: `needed`, `needless` or `text` (also `stray`, if it opens them).
        self.quotes: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Row]:
        number = 1
        if self._dialect.declared:
            self._next_line()
            number += 1
        while (line := self._next_line()) is not None:
            # Files joined end to end keep their byte-order marks, and `copy` adds a Ctrl-Z.
            line = "" if line == "\x1a" else line.lstrip("\ufeff")
            check_width(self._name, number, 1 + self._certain_delimiters(line))
            if self._dialect.quoting and '"' in line:
                row, line_count = self._quoted_row(number, line)
                check_width(self._name, number, len(row.cells))
            else:
                row, line_count = self._plain_row(number, line), 1
            yield row
            number += line_count

    def _next_line(self) -> str | None:
        return self._returned.popleft() if self._returned else next(self._lines, None)

    def _certain_delimiters(self, line: str) -> int:
        return 0 if self._dialect.quoting and '"' in line else line.count(self._dialect.delimiter)

    def _plain_row(self, number: int, line: str) -> Row:
        text = line.rstrip("\r\n")
        cells = text.split(self._dialect.delimiter)
        if self._dialect.padded:
            cells = [cell.lstrip(" ") for cell in cells]
        return Row(number, list(cells), Spelling(text, len(cells)))

    def _quoted_row(self, number: int, line: str) -> tuple[Row, int]:
        lines = [line]
        cells, quotes = self._cells(number, lines)
        doubt = STRAY_QUOTE if quotes["stray"] else None
        usual = self._usual
        if usual is not None and self._hides_rows(lines, len(cells), usual):
            # Texts hold commas all the time, so there a row of the right width is believed.
            if self._dialect.delimiter == "\t" or (usual and len(cells) not in usual):
                self._returned.extendleft(reversed(lines[1:]))
                self.quotes["text"] += 1
                return self._plain_row(number, line)._replace(original=None, doubt=STRAY_QUOTE), 1
            doubt = doubt or _MAY_BE_ROWS
        elif usual and len(lines) > 1 and len(cells) not in usual:
            doubt = doubt or _MAY_BE_ROWS
        self.quotes.update(quotes)
        spelling = None if quotes["stray"] else Spelling("".join(lines).rstrip("\r\n"), len(cells))
        return Row(number, cells, spelling, doubt), len(lines)

    def _hides_rows(self, lines: list[str], width: int, usual: Set[int]) -> bool:
        """Whether two stray quotes may have paired up around delimiters."""
        delimiter = self._dialect.delimiter
        if len(lines) == 1 and (delimiter != "\t" or width in usual or not usual):
            return False
        widths = [line.count(delimiter) + 1 for line in lines if line.strip("\r\n")]
        if sum(widths) - len(widths) + 1 == width:
            return False
        return set(widths) <= usual if usual else len(set(widths)) == 1

    def _cells(self, number: int, lines: list[str]) -> tuple[list[Cell], Counter[str]]:
        """Split the row that starts on `lines[0]`, adding the other lines that it takes."""
        delimiter = self._dialect.delimiter
        cells: list[Cell] = []
        quotes: Counter[str] = Counter()
        text, at, size = lines[0], 0, len(lines[0])
        while True:
            opening = self._opens.match(text, at)
            match = opening and self._quoted.match(text, at)
            if opening and not match and _STAYS_OPEN.fullmatch(text, opening.end()):
                more = self._lines_to_next_quote(number, size)
                if match := self._quoted.match(text[at:] + "".join(more)):
                    text = match.string
                    lines += more
                    size += sum(map(len, more))
                else:
                    self._returned.extendleft(reversed(more))
            if match:
                cell, end = match[1].replace('""', '"'), match.end()
                needed = any(mark in cell for mark in ('"', delimiter, "\n", "\r"))
                quotes["needed" if needed else "needless"] += 1
            else:
                end = text.find(delimiter, at)
                end = len(text.rstrip("\r\n")) if end < 0 else end
                cell = text[at:end].lstrip(" " if self._dialect.padded else "")
                quotes["text"] += '"' in cell
                quotes["stray"] += opening is not None
            cells.append(cell)
            if not text.startswith(delimiter, end):
                return cells, quotes
            check_width(self._name, number, len(cells))
            at = end + 1

    def _lines_to_next_quote(self, number: int, size: int) -> list[str]:
        more = []
        while (line := self._next_line()) is not None:
            more.append(line)
            size += len(line)
            if not _STAYS_OPEN.fullmatch(line):
                break
            if size > MAX_ROW_CHARACTERS:
                if self._dialect.delimiter == "\t":
                    break
                raise InputError(
                    f"{self._name}, line {number}: a quote is still open after "
                    f"{MAX_ROW_CHARACTERS:,} characters. Close it, or give --no-quoting."
                )
        return more
