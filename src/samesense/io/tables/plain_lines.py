"""Reading a plain file with one text on each line, as a table of one column."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from samesense.errors import InputError
from samesense.io.tables.source import Source
from samesense.io.tables.table import DELIMITED_SUFFIXES, Dialect, Row, Table, TableOptions

COLUMN = "text"

_SAMPLE_LINES, _MAX_TITLE_LINES = 50, 5
# A column's name: a few words, with no space before them and no sentence's end after.
_NAME = re.compile(r"[^\W\d][\w#%()/.-]*(?: [\w#%()/.-]+){0,3}(?<!\.)|#|")


def looks_like_lines(source: Source, suffix: str, options: TableOptions) -> bool:
    """Whether a text file shows no sign of being a table. Commas in prose are no such sign."""
    told = options.wanted or options.header or options.delimiter or options.quoting
    if told or suffix in DELIMITED_SUFFIXES:
        return False
    # Together they stay within the csv module's limit on a cell, should a quote never close.
    filled = (line.strip("\r\n")[:2_500] for line in source.lines() if line.strip())
    lines = list(islice(filled, _SAMPLE_LINES))
    if not lines or lines[0].lower().startswith("sep="):
        return False
    if sum("\t" in line.strip() for line in lines) > len(lines) / 2:
        return False
    return not any(_has_header(lines, delimiter) for delimiter in ",;|")


def _has_header(lines: list[str], delimiter: str) -> bool:
    table = list(csv.reader(lines, delimiter=delimiter))
    for title_lines, header in enumerate(table[: _MAX_TITLE_LINES + 1]):
        if len(header) > 1 and all(map(_NAME.fullmatch, header)):
            rows = table[title_lines + 1 :]
            as_wide = sum(len(row) == len(header) for row in rows)
            if as_wide >= len(rows) / 2 and as_wide >= 2 * bool(title_lines):
                return True
    return False


def read_lines(source: Source) -> Table:
    count, newline = 0, "\n"
    for number, line in enumerate(source.lines(), 1):
        count = number if line.strip() else count
        newline = "\r\n" if number == 1 and line.endswith("\r\n") else newline
    if not count:
        raise InputError(f"{source.name} is empty.")

    def scan() -> Iterator[Row]:
        for number, line in enumerate(islice(source.lines(), count), 1):
            yield Row(number, [line.rstrip("\r\n")])

    dialect = Dialect(newline=newline, needs_bom=not source.is_plain_utf8)
    return Table(source.name, "lines", [COLUMN], scan, count, dialect=dialect)
