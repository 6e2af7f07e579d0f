"""Reading CSV, TSV and their kin, and plain files with one text on each line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from samesense.errors import InputError
from samesense.io.source import MAX_ROW_CHARACTERS, Source
from samesense.io.tables.header import grid_table, is_header_word
from samesense.io.tables.table import (
    DELIMITED_SUFFIXES,
    Dialect,
    Row,
    Table,
    TableOptions,
    first_rows,
)
from samesense.progress import log

# Of two that fit equally well, the earlier is the less likely to be part of a text.
_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\r?\n?', re.IGNORECASE)
_STS_LINE = re.compile(r"([0-5](?:\.\d+)?|)\t[^\t]*\t[^\t]*")
# A column's name: a few words, with no space before them and no sentence's end after.
_NAME = re.compile(r"[^\W\d][\w#%()/.-]*(?: [\w#%()/.-]+){0,3}(?<!\.)|#|")
_MAX_TITLE_LINES = 5
_STRAY_QUOTE = "a quote isn't closed where its cell ends, so it was read as text."
_TOO_LONG = f"a quote is still open after {MAX_ROW_CHARACTERS:,} characters, the limit for a row."
_MAY_BE_ROWS = "a quoted cell runs over lines that may be rows. If they are, give --no-quoting."


def read_text(source: Source, options: TableOptions) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    start = [str(row.cells[0]) for row in first_rows(Row(0, [line]) for line in source.lines())]
    first = "".join(start[:1])
    declared = _DECLARATION.fullmatch(first)
    newline = "\r\n" if first.endswith("\r\n") else "\n"
    base = Dialect(",", options.quoting is not False, False, newline, bool(declared))
    if options.lines or (
        options.lines is None and not declared and _is_list(source, start, options)
    ):
        return replace(_read_lines(source, start, options), dialect=Dialect(newline=newline))
    delimiters = options.delimiter or (declared[1] if declared else _DELIMITERS)
    dialects = (
        replace(base, delimiter=each, padded=_is_padded(start, each)) for each in delimiters
    )
    dialect = max(dialects, key=partial(_fit, start))
    plain = [row for row in _split(start, dialect) if row.original and not row.doubt]
    widths = Counter(len(row.cells) for row in plain if "\n" not in row.original[0])
    usual = max(widths, key=lambda width: (width > 1, widths[width], width), default=0)
    if options.quoting is None and dialect.delimiter == "\t":
        dialect = replace(dialect, quoting=_is_quoted(source, dialect, usual))

    def scan() -> Iterator[Row]:
        for row in _split(source.lines(), dialect, usual):
            if row.doubt == _TOO_LONG:
                raise InputError(f"{source.name}, line {row.line}: {_TOO_LONG} Close it.")
            if row.doubt == _STRAY_QUOTE and 1 < usual != len(row.cells):
                if source.is_preview:
                    return
                raise InputError(
                    f"{source.name}, line {row.line}: a quote isn't closed where its cell ends, so "
                    "the cells can't be told apart. Put the cell in quotes, and double those "
                    "inside it. If the file has no quoting, give --no-quoting."
                )
            yield row

    table = replace(grid_table(source, "delimited", scan, options), dialect=dialect)
    if dialect.padded and dialect.delimiter == "," and not (table.has_header or options.delimiter):
        log.warning(
            f"warning: {source.name} has no header, and a space after every comma. The commas are "
            "read as parting cells. If they are punctuation, put a tab between each pair's texts."
        )
    return table


def _split(lines: Iterable[str], dialect: Dialect, usual: int = 0) -> Iterator[Row]:
    """A row's `original` is its text and width. `usual` is the width of most rows, if known.

    Left alone, `csv` lets a stray quote swallow the rows below it. Here they are handed back.
    """
    rest, delimiter = iter(lines), dialect.delimiter
    taken: list[str] = []
    returned: deque[str] = deque()
    size = 0
    doubt: str | None

    def feed() -> str | None:
        nonlocal size
        # Lines that were handed back stand alone, or each might run on to the same dead end.
        if taken and (returned or size > MAX_ROW_CHARACTERS):
            return None
        if (line := returned.popleft() if returned else next(rest, None)) is not None:
            taken.append(line)
            size += len(line)
        # `copy` ends a file with Ctrl-Z.
        return "" if line == "\x1a" else line

    spelling = partial(csv.reader, delimiter=delimiter, skipinitialspace=dialect.padded)
    quoting: Any = csv.QUOTE_MINIMAL if dialect.quoting else csv.QUOTE_NONE
    number = 1
    if dialect.declared:
        number, _ = 2, next(rest, None)
    while True:
        taken.clear()
        size = 0
        try:
            cells = next(spelling(iter(feed, None), quoting=quoting, strict=True))
        except StopIteration:
            return
        except csv.Error:
            cells = None
        is_odd = cells is not None and len(cells) != usual > 0
        # Two stray quotes may have paired up around what are rows, or cells, of their own.
        hides_rows = (len(taken) > 1 or (is_odd and delimiter == "\t")) and all(
            line.count(delimiter) + 1 == usual > 1 for line in taken if line.strip()
        )
        if cells is None or (hides_rows and (is_odd or delimiter == "\t")):
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            doubt = _TOO_LONG if size > MAX_ROW_CHARACTERS and delimiter != "\t" else _STRAY_QUOTE
            yield Row(number, [*next(spelling(taken, quoting=csv.QUOTE_NONE))], None, doubt)
        else:
            doubt = _MAY_BE_ROWS if len(taken) > 1 and (hides_rows or is_odd) else None
            yield Row(number, [*cells], ("".join(taken).rstrip("\r\n"), len(cells) or 1), doubt)
        number += len(taken)


def _is_padded(lines: list[str], delimiter: str) -> bool:
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines))
    tight = re.search(rf"{re.escape(delimiter)}[^ \r\n]", unquoted)
    return delimiter not in "\t " and delimiter in unquoted and not tight


def _fit(lines: list[str], dialect: Dialect) -> float:
    """From 0 to 2: how well the dialect cuts the lines into rows of one width."""
    rows = [row for row in _split(lines, dialect) if row.cells]
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    strays = sum(row.doubt == _STRAY_QUOTE for row in rows)
    fit = (widths.total() + max(widths.values()) - strays) / len(rows) if widths else 0
    if dialect.delimiter == "\t" and dialect.quoting:
        # A stray quote is no evidence against tabs.
        return max(fit, _fit(lines, replace(dialect, quoting=False)))
    # A comma followed by a space is punctuation, unless most lines have as many.
    return fit * 0.6 * (fit > 1.2) if dialect.padded else fit


def _is_quoted(source: Source, dialect: Dialect, usual: int) -> bool:
    """Whether a tab file follows CSV's rules, as Excel's do, or has quotes only as text."""
    # SemEval's `gold TAB a TAB b` has no quoting, even where a text looks quoted.
    golds = (_STS_LINE.fullmatch(line) for line in source.lines() if line.strip())
    kinds = {gold and gold[1].isdecimal() for gold in golds}
    if False in kinds and None not in kinds:
        return False
    needed = bare = 0
    for row in _split(source.lines(), dialect, usual):
        for cell in map(str, row.cells):
            if re.search('["\t\r\n]', cell):
                is_enclosed = row.original and '"' + cell.replace('"', '""') in row.original[0]
                needed, bare = needed + bool(is_enclosed), bare + (not is_enclosed)
    return needed > bare or not bare


def _is_list(source: Source, start: list[str], options: TableOptions) -> bool:
    """Whether a text file shows no sign of being a table. Commas in prose are no such sign."""
    is_told = options.wanted or options.header or options.header_row or options.delimiter
    if is_told or options.quoting or source.name.lower().endswith(DELIMITED_SUFFIXES):
        return False
    lines = [line for line in start if line.strip()]
    for delimiter in ",;|":
        rows = list(csv.reader(lines, delimiter=delimiter))
        for titles, header in enumerate(rows[: _MAX_TITLE_LINES + 1]):
            alike = [len(row) == len(header) for row in rows[titles + 1 :]]
            is_named = len(header) > 1 and all(map(_NAME.fullmatch, header))
            if is_named and sum(alike) >= max(len(alike) / 2, 2 * bool(titles)):
                return False
    return sum("\t" in line.strip() for line in lines) <= len(lines) / 2


def _read_lines(source: Source, start: list[str], options: TableOptions) -> Table:
    def scan() -> Iterator[Row]:
        return (Row(n, [line.rstrip("\r\n")]) for n, line in enumerate(source.lines(), 1))

    if not options.lines:
        log.info(
            f"{source.name}: each line is read as one text. If it is a table, give --no-lines."
        )
    if not options.lines and options.header is None and start:
        # A list of words, or of `Item 1`, `Item 2`, may well start with such a word.
        has_phrases = any(" " in line.strip() and not is_header_word(line) for line in start[1:])
        options = replace(options, header=is_header_word(start[0]) and has_phrases)
    table = grid_table(source, "lines", scan, replace(options, header=bool(options.header)))
    names = table.columns if table.has_header else ["text"]
    return replace(table, columns=names, has_header=True, original=table.has_header)
