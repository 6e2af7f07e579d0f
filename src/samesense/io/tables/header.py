"""Making a table of a bare grid of cells: telling its header from a title and from data."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from statistics import median

from samesense.errors import InputError
from samesense.io.source import Source
from samesense.io.tables.cells import NO_NUMBER_WORDS, cell_number, cell_text, is_empty, spelled
from samesense.io.tables.table import Format, Row, Table, TableOptions, check_width, first_rows
from samesense.progress import log

ID_WORDS = frozenset("id ids qid index idx key number no nr n row pair item unnamed".split())
_HEADER_WORDS = frozenset(
    """a b id ids index idx key number row pair text texts sentence sent s q t question answer
    query title name description comment note notes premise hypothesis reference ref candidate
    expected actual output input prompt response source src target tgt left right first second old
    new original paraphrase rewrite before after gold score label similarity rating date category
    type word term phrase string col column subject message body summary content ticket customer
    item product company address""".split()
)
_MAX_TITLE_ROWS, _ROWS_COMPARED = 20, 50
# How much each sign counts towards a row being the header, and how much is enough.
_ASKED_FOR, _ABOVE_NUMBERS, _HEADER_WORD, _SHORT, _ENOUGH = 100, 4, 2, 1, 2
_TOO_WIDE = (
    "it has more cells than the header. They are kept, but if a text holds the delimiter "
    "without quotes around it, only part of that text was read."
)
_HEADER_AGAIN = "it repeats the header, and is kept as a row. Remove it if it is none."


def name_words(name: str) -> list[str]:
    """The words and numbers of a column's name: "textA_1" gives text, a, 1."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def name_key(name: str) -> str:
    """What is left of a name without its case and spacing."""
    return " ".join(name.casefold().split())


def grid_table(
    source: Source, kind: Format, grid: Callable[[], Iterator[Row]], options: TableOptions
) -> Table:
    """Measure the whole grid first, so that a bad row is met before any long work."""
    width = length = 0
    for count, row in enumerate(grid(), 1):
        check_width(source.name, row.line, width := max(width, len(row.cells)))
        # Empty lines after the last row aren't rows, unlike rows of empty cells.
        length = count if row.cells[1:] or not all(map(is_empty, row.cells)) else length
    if not length:
        raise InputError(f"{source.name} is empty.")
    start = first_rows(grid())
    header = _find_header(source.name, start, options)
    skipped = 0 if header is None else header + 1
    names = [] if header is None else [str(spelled(cell)) for cell in start[header].cells]
    if kind == "sheet" and header is not None:
        # A header whose cells are merged downwards is in each of their rows.
        skipped += len([*takewhile(lambda row: row.cells == start[header].cells, start[skipped:])])
    if kind == "delimited" and _lacks_first_name(names, start[skipped:]):
        log.info(f"{source.name}: the header is one cell short, so column 1 is row numbers.")
        names.insert(0, "")

    def scan() -> Iterator[Row]:
        for row in islice(grid(), skipped, None if source.pipe else length):
            if len(row.cells) > width:
                raise InputError(
                    f"{source.name}, line {row.line} has {len(row.cells)} cells, and the rows "
                    f"already written had {width}. Name a file instead of piping it in, or give -o."
                )
            doubt = _HEADER_AGAIN if len(names) > 1 and row.cells == names else row.doubt
            if kind == "delimited" and names and not all(map(is_empty, row.cells[len(names) :])):
                doubt = doubt or _TOO_WIDE
            yield Row(row.line, row.cells + [None] * (width - len(row.cells)), row.original, doubt)

    columns, count = names + [""] * (width - len(names)), max(length - skipped, 0)
    titles = start[: header or 0]
    return Table(source, kind, columns, scan, count, header is not None, titles, skipped)


def _find_header(name: str, rows: Sequence[Row], options: TableOptions) -> int | None:
    """The index of the header among a file's first rows, or None if they are all data."""
    if options.header_row:
        lines = [row.line for row in rows]
        if options.header is False or options.header_row not in lines:
            raise InputError(f"{name}: row {options.header_row} can't be its --header-row.")
        return lines.index(options.header_row)
    if options.header is False:
        return None
    rows = rows[: _MAX_TITLE_ROWS + _ROWS_COMPARED]
    texts = [[cell_text(cell).strip()[:500] for cell in row.cells] for row in rows]
    wanted = {name_key(column) for column in options.wanted if not column.strip().isdecimal()}
    signs = {at: _signs(texts[at], texts[at + 1 :], wanted) for at in _candidates(texts, wanted)}
    best = max(signs, key=lambda at: sum(signs[at]), default=0)
    total, line = sum(signs.get(best, [-1])), rows[best].line
    if options.header and total <= 0:
        return next(iter(signs), 0)
    if total < _ENOUGH and not options.header:
        if total >= 0 and not any(map(_is_sentence, texts[best])):
            log.info(f"{name}: line {line} is read as data. If it is a header, give --header.")
        return None
    is_sure = min(signs[best]) >= _HEADER_WORD or total >= _ABOVE_NUMBERS + _HEADER_WORD
    if any(map(any, texts[:best])):
        is_set_apart = not any(texts[best - 1]) and sum(map(any, texts[:best])) == 1
        # Phrases in an unbroken run, from above the row to below it, may all be one column's.
        run = [row[0] if row else "" for row in texts[max(best - 2, 0) : best + 2]]
        is_run = best > 1 and all(" " in text for text in run) and signs[best][0] < _ABOVE_NUMBERS
        if is_run or not (is_sure or is_set_apart):
            raise InputError(
                f"{name}: line {line} may be a header below a title, or data like the lines above "
                f"it. Give --header-row {line} if it names the columns, and --no-header if none do."
            )
        log.info(f"{name}: the header is row {line}, below a title. If not, give --header-row.")
    elif not (is_sure or options.header or total >= _ABOVE_NUMBERS):
        log.info(f"{name}: line {line} is read as a header. If it is data, give --no-header.")
    return best


def _candidates(texts: list[list[str]], wanted: set[str]) -> Iterator[int]:
    """The first row, and later ones that only a title could precede."""
    filled = [sum(map(bool, row)) for row in texts]
    for at, row in enumerate(texts[:_MAX_TITLE_ROWS]):
        is_wider = filled[at] > max(filled[:at], default=0)
        names = sum(map(is_header_word, row))
        is_set_apart = at and not filled[at - 1] and names >= min(2, max(filled))
        is_named = len(wanted) > 1 and wanted.issubset(map(name_key, row))
        if filled[at] >= (min(2, max(filled)) or 1) and (is_wider or is_set_apart or is_named):
            yield at
        # Two sentences are data, unless an empty row sets them apart as a title.
        if sum(map(_is_sentence, row)) > 1 and filled[at + 1 : at + 2] != [0]:
            return


def _signs(row: list[str], below: list[list[str]], wanted: set[str]) -> list[int]:
    """For each filled cell, how much it looks like its column's name."""
    signs, others = [], [other for other in below if other != row]
    for at, cell in enumerate(row):
        column = [other[at] for other in others if other[at : at + 1] > [""]]
        if name_key(cell) in wanted:
            signs.append(_ASKED_FOR)
        elif cell and cell.casefold() not in NO_NUMBER_WORDS | {"inf", "?"}:
            signs.append(_sign(cell, column))
    # One column has no second sign to offer, so a lone word above phrases is enough, if not sure.
    if signs == [_SHORT] and " " not in "".join(row) and all(" " in text for text in column):
        return [_SHORT] * _ENOUGH
    return signs or [0]


def _sign(cell: str, column: list[str]) -> int:
    if cell_number(cell) is not None or re.fullmatch(r"[\d\W]*\d[\d\W]*", cell):
        # Columns of amounts are often headed by years or dates.
        is_dated = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d.,])").search
        return 0 if column and is_dated(cell) and not any(map(is_dated, column)) else -_HEADER_WORD
    if cell in column:
        return -_SHORT
    known = _HEADER_WORD * is_header_word(cell)
    codes = [re.sub(r"\d+", "0", text) for text in column if _is_code(text)]
    if column and len(codes) >= 0.8 * len(column):
        if _is_code(cell) and not known:
            # Such as rater1. It counts for little, as it may be the one id with a letter.
            return -_HEADER_WORD if None in map(cell_number, column) else _SHORT
        return -_HEADER_WORD if re.sub(r"\d+", "0", cell) in codes else _ABOVE_NUMBERS + known
    if _is_sentence(cell):
        # A survey's header holds questions, but seldom statements.
        return -_HEADER_WORD if cell.endswith(".") else -_SHORT
    usual = median(len(text.split()) for text in column) if column else 0
    is_short = usual >= max(3, 2 * len(cell.split())) or re.fullmatch(r"[a-z]+(_[a-z\d]+)+", cell)
    return known or _SHORT * bool(is_short)


def _lacks_first_name(names: list[str], rows: Sequence[Row]) -> bool:
    """Whether the header skips a first column of row numbers, as R's `write.table` does."""
    filled = [list(map(cell_text, row.cells)) for row in rows if len(row.cells) > 1]
    if len(names) < 2 or {len(cells) for cells in filled} != {len(names) + 1}:
        return False
    first, second, *_, last = zip(*filled, strict=True)
    counts = all(map(str.isdecimal, first)) and len(set(first)) == len(first) and any(last)
    # The numbers may instead be the named ids, and the last column the nameless one.
    names_ids = not ID_WORDS.isdisjoint(name_words(names[0]) or ["id"])
    ids_follow = " " not in "".join(second) and any(map(_is_code, second))
    return counts and (ids_follow or not names_ids)


def is_header_word(cell: str) -> bool:
    words = [word for word in name_words(cell) if not word.isdecimal()]
    return bool(words) and _HEADER_WORDS.issuperset(words) and not _is_sentence(cell.strip())


def _is_sentence(cell: str) -> bool:
    words = len(cell.split())
    return words >= 5 or cell.endswith(("!", "?", "。")) or (words > 1 and cell.endswith("."))


def _is_code(text: str) -> bool:
    """A number, a date or an id."""
    return re.search(r"\d", text) is not None and not re.search(r"\s[^\W\d]", text)
