"""Reading CSV, TSV and their kin."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial

from samesense.errors import InputError
from samesense.io.tables.grid import grid_table
from samesense.io.tables.source import Source
from samesense.io.tables.splitting import STRAY_QUOTE, Splitter
from samesense.io.tables.table import Dialect, Row, Table, TableOptions, first_rows
from samesense.progress import log

# Of two that fit equally well, the earlier is the less likely to be part of a text.
_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_STS_LINE = re.compile(r"([0-5](?:\.\d+)?|)\t[^\t]*\t[^\t]*")
_SAMPLE_LINES = 300


def read_delimited(source: Source, options: TableOptions) -> Table:
    dialect = _dialect(source, options)
    usual = _usual_widths(source, dialect)
    if options.quoting is None and dialect.delimiter == "\t":
        dialect = replace(dialect, quoting=_is_quoted(source, dialect, usual))
    scan = partial(_rows, source, dialect, usual)
    stream = partial(scan, to_the_end=True) if source.rest else None
    table = grid_table(source.name, "delimited", scan, options, stream)
    table.dialect = replace(dialect, needs_bom=not source.is_plain_utf8)
    if dialect.padded and dialect.delimiter == "," and not (table.has_header or options.delimiter):
        log.warning(
            f"warning: {source.name} has no header, and a space after every comma. The commas are "
            "read as parting cells. If they are punctuation, put a tab between each pair's texts."
        )
    return table


def _rows(
    source: Source, dialect: Dialect, usual: Set[int], to_the_end: bool = False
) -> Iterator[Row]:
    cut_short = source.rest is not None and not to_the_end
    for row in Splitter(source.name, source.lines(to_the_end=to_the_end), dialect, usual):
        if row.doubt == STRAY_QUOTE and usual and len(row.cells) not in usual:
            if cut_short:
                return
            raise InputError(
                f"{source.name}, line {row.line}: a quote isn't closed where its cell ends, so the "
                "cells can't be told apart. Put the cell in quotes, and double those inside it. "
                "If the file has no quoting, give --no-quoting."
            )
        yield row


def _dialect(source: Source, options: TableOptions) -> Dialect:
    whole_lines = (Row(0, [line]) for line in source.lines())
    lines = [str(row.cells[0]) for row in first_rows(whole_lines)[:_SAMPLE_LINES]]
    first = lines[0] if lines else ""
    declared = _DECLARATION.fullmatch(first.rstrip("\r\n"))
    base = Dialect(
        quoting=options.quoting is not False,
        newline="\r\n" if first.endswith("\r\n") else "\n",
        declared=declared is not None,
    )
    given = options.delimiter or (declared[1] if declared else None)
    candidates = [
        replace(base, delimiter=delimiter, padded=_is_padded(lines, delimiter))
        for delimiter in given or _DELIMITERS
    ]
    return max(candidates, key=partial(_fit, source.name, lines))


def _is_padded(lines: list[str], delimiter: str) -> bool:
    unquoted = re.sub(r'"[^"]*"', "x", "".join(lines))
    tight = re.search(rf"{re.escape(delimiter)}[^ \r\n]", unquoted)
    return delimiter not in "\t " and delimiter in unquoted and not tight


def _fit(name: str, lines: list[str], dialect: Dialect) -> float:
    """From 0 to 2: how well the dialect cuts the lines into rows of one width."""
    if dialect.delimiter == "\t":
        # A stray quote is no evidence against tabs.
        bare = _evenness(name, lines, replace(dialect, quoting=False))
        return max(bare, _evenness(name, lines, dialect))
    evenness = _evenness(name, lines, dialect)
    # A comma followed by a space is punctuation, unless most lines have as many.
    return evenness * 0.6 * (evenness > 1.2) if dialect.padded else evenness


def _evenness(name: str, lines: list[str], dialect: Dialect) -> float:
    try:
        rows = [row for row in Splitter(name, lines, dialect) if row.cells != [""]]
    except InputError:
        # Too many columns. Should nothing else fit, the real pass says so.
        return 0.01
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 0
    strays = sum(row.doubt == STRAY_QUOTE for row in rows)
    return (widths.total() + max(widths.values()) - strays) / len(rows)


def _usual_widths(source: Source, dialect: Dialect) -> set[int]:
    """The widths of the first rows whose splitting doesn't hang on a doubtful quote."""
    rows = first_rows(Splitter(source.name, source.lines(), dialect))
    sure = [row for row in rows if len(row.cells) > 1 and not row.doubt]
    if dialect.delimiter == "\t":
        sure = [row for row in sure if not any("\t" in str(cell) for cell in row.cells)]
    else:
        sure = [row for row in sure if not any("\n" in str(cell) for cell in row.cells)]
    return {len(row.cells) for row in sure}


def _is_quoted(source: Source, dialect: Dialect, usual: Set[int]) -> bool:
    """Whether a tab file follows CSV's rules, as Excel's do, or has quotes only as text."""
    if _has_sts_layout(source):
        return False
    splitter = Splitter(source.name, source.lines(), dialect, usual)
    rows = sum(row.cells != [""] for row in splitter)
    quotes = splitter.quotes
    # Some programs quote every text, needed or not.
    always = quotes["needless"] if quotes["needless"] + quotes["needed"] >= rows else 0
    return quotes["needed"] + always > quotes["text"] or not quotes["text"]


def _has_sts_layout(source: Source) -> bool:
    """SemEval's `gold TAB a TAB b` has no quoting, even where a text looks quoted."""
    not_ids = False
    for line in source.lines():
        match = _STS_LINE.fullmatch(line)
        if not match and line.strip():
            return False
        not_ids = not_ids or bool(match and not match[1].isdecimal())
    return not_ids
