"""Telling a header from a title and from a first row of data."""

import re
from collections.abc import Sequence
from statistics import median

from samesense.io.tables.cells import NO_NUMBER_WORDS, cell_number, cell_text
from samesense.io.tables.table import Row, TableOptions
from samesense.progress import log

_MAX_TITLE_ROWS = 20
_ROWS_COMPARED = 50
_HEADER_WORDS = frozenset(
    """a b id ids index idx key number row pair text texts sentence sent s q t question answer
    query title name description comment note notes premise hypothesis reference ref candidate
    expected actual output input prompt response source src target tgt left right first second old
    new original paraphrase rewrite before after gold score label similarity rating date category
    type word term phrase string col column""".split()
)
_ID_WORDS = frozenset("id ids index idx key number no nr n row pair item".split())
_NOT_GIVEN = NO_NUMBER_WORDS | {"inf", "?"}
# How much each sign counts towards a row being the header.
_ASKED_FOR, _ABOVE_NUMBERS, _HEADER_WORD, _SHORT = 100, 4, 2, 1
_ENOUGH = 2


def name_words(name: str) -> list[str]:
    """The words and numbers of a column's name: "textA_1" gives text, a, 1."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def name_key(name: str) -> str:
    """What is left of a name without its case and spacing."""
    return " ".join(name.casefold().split())


def same_name(a: str, b: str) -> bool:
    return name_key(a) == name_key(b)


def find_header(name: str, rows: Sequence[Row], options: TableOptions) -> int | None:
    """The index of the header among a file's first rows, or None if they are all data."""
    if options.header is False:
        return None
    texts = [
        [cell_text(cell).strip()[:500] for cell in row.cells]
        for row in rows[: _MAX_TITLE_ROWS + _ROWS_COMPARED]
    ]
    wanted = [column for column in options.wanted if not column.strip().isdecimal()]
    evidence = {
        index: _evidence(texts[index], texts[index + 1 :], wanted)
        for index in _candidates(texts, wanted)
    }
    if not evidence:
        return 0 if options.header else None
    best = max(evidence, key=evidence.__getitem__)
    if options.header:
        return best if evidence[best] > 0 else next(iter(evidence))
    line = rows[best].line
    is_short = not any(map(_is_sentence, texts[best]))
    if evidence[best] < _ENOUGH:
        if evidence[best] >= 0 and is_short:
            log.info(f"{name}: line {line} is read as data. If it is a header, give --header.")
        return None
    if evidence[best] < _ABOVE_NUMBERS and not all(map(_is_header_word, filter(None, texts[best]))):
        log.info(f"{name}: line {line} is read as a header. If it is data, give --no-header.")
    return best


def lacks_first_name(names: list[str], rows: Sequence[Row]) -> bool:
    """Whether the header skips a first column of row numbers, as R's `write.table` does."""
    filled = [row.cells for row in rows if len(row.cells) > 1]
    if len(names) < 2 or not filled or any(len(cells) != len(names) + 1 for cells in filled):
        return False
    first, second, last = ([cell_text(cells[place]) for cells in filled] for place in (0, 1, -1))
    if not (all(map(str.isdecimal, first)) and len(set(first)) == len(first) and any(last)):
        return False
    # Otherwise the numbers may be the named ids, and the last column the nameless one.
    if _ID_WORDS.isdisjoint(name_words(names[0]) or ["id"]):
        return True
    return all(len(text.split()) < 2 for text in second) and any(map(_is_code, second))


def _candidates(texts: list[list[str]], wanted: list[str]) -> list[int]:
    """The first row, and later ones that only a title could precede."""
    filled = [sum(map(bool, row)) for row in texts]
    least = min(2, max(filled, default=1)) or 1
    found: list[int] = []
    for index, row in enumerate(texts[:_MAX_TITLE_ROWS]):
        if filled[index] < least:
            continue
        wider = filled[index] > max(filled[:index], default=0)
        set_apart = index and not filled[index - 1] and sum(map(_is_header_word, row)) > 1
        named = len(wanted) > 1 and all(any(same_name(w, cell) for cell in row) for w in wanted)
        if wider or set_apart or named:
            found.append(index)
        # Two sentences are data, unless an empty row sets them apart as a title.
        if sum(map(_is_sentence, row)) > 1 and filled[index + 1 : index + 2] != [0]:
            break
    return found


def _evidence(row: list[str], below: list[list[str]], wanted: list[str]) -> int:
    total = 0
    for index, cell in enumerate(row):
        if any(same_name(cell, name) for name in wanted):
            total += _ASKED_FOR
        elif cell and cell.casefold() not in _NOT_GIVEN:
            column = [other[index] for other in below if other != row and index < len(other)]
            total += _cell_evidence(cell, [text for text in column if text])
    return total


def _cell_evidence(cell: str, column: list[str]) -> int:
    if cell_number(cell) is not None or re.fullmatch(r"[\d\W]*\d[\d\W]*", cell):
        # Columns of amounts are often headed by years or dates.
        is_heading = column and _is_dated(cell) and not any(map(_is_dated, column))
        return 0 if is_heading else -_HEADER_WORD
    if cell in column:
        return -1
    known = _HEADER_WORD * _is_header_word(cell)
    codes = [_shape(text) for text in column if _is_code(text)]
    if column and len(codes) >= 0.8 * len(column):
        if _is_code(cell) and not known and all(cell_number(text) is not None for text in column):
            # Such as rater1. It counts for little, as it may be the one id with a letter.
            return _SHORT
        is_alike = _shape(cell) in codes or (_is_code(cell) and not known)
        return -_HEADER_WORD if is_alike else _ABOVE_NUMBERS + known
    if known:
        return known
    if _is_sentence(cell):
        # A survey's header holds questions, but seldom statements.
        return -2 if cell.endswith(".") else -1
    words = len(cell.split())
    is_short = column and median(len(text.split()) for text in column) >= max(3, 2 * words)
    return _SHORT if is_short or re.fullmatch(r"[a-z]+(_[a-z\d]+)+", cell) else 0


def _is_header_word(cell: str) -> bool:
    words = [word for word in name_words(cell) if not word.isdecimal()]
    return bool(words) and _HEADER_WORDS.issuperset(words) and not _is_sentence(cell)


def _is_sentence(cell: str) -> bool:
    words = len(cell.split())
    return words >= 5 or cell.endswith(("!", "?", "。")) or (words > 1 and cell.endswith("."))


def _is_code(text: str) -> bool:
    """A number, a date or an id."""
    return re.search(r"\d", text) is not None and not re.search(r"\s[^\W\d]", text)


def _is_dated(text: str) -> bool:
    return re.search(r"(?<![\d.,])(?:19|20)\d\d(?![\d.,])", text) is not None


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)
