"""Naming and describing a table's columns. They are given as indexes, from 0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from samesense.errors import InputError
from samesense.io.tables.cells import JsonNumber, cell_text
from samesense.io.tables.header import name_words, same_name
from samesense.io.tables.table import DEFAULT_PREFIX, Table

NEVER_TEXTS = frozenset(["id", "qid", "uuid", "index", "url", "label", "score", "date"])
_COLUMNS_LISTED = 20


@dataclass(frozen=True)
class Profile:
    """What the first rows say about a column."""

    index: int
    name: list[str]
    filled: int
    #: Mean words in a filled cell.
    length: float
    is_text: bool
    #: Whether it looks like a note of where each row came from.
    is_source_note: bool


def named_column(table: Table, wanted: str) -> int:
    """The column with this name, or else with this number, counting from 1."""
    names = list(enumerate(table.columns))
    found = (
        [index for index, name in names if name == wanted]
        or [index for index, name in names if same_name(name, wanted)]
        or [index for index, _ in names if str(index + 1) == wanted.strip()]
        or [index for index, name in names if name and name_words(name) == name_words(wanted)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{table.name} has several columns called {wanted!r}. "
            f"Give the number of one:{column_listing(table, found)}"
        )
    raise InputError(
        f"{table.name} has no column {wanted!r}. Give the name or number of one of these:"
        f"{column_listing(table, range(len(names)))}"
    )


def profiles_of(table: Table) -> list[Profile]:
    return [_profile(table, index) for index in own_columns(table)]


def own_columns(table: Table) -> list[int]:
    """Every column but those that samesense added, and those that only stray cells make."""
    last_named = max((index for index, name in enumerate(table.columns) if name), default=None)
    usual = 0 if last_named is None else len(sample_texts(table, last_named))
    return [
        index
        for index, name in enumerate(table.columns)
        if not name.strip().casefold().startswith(DEFAULT_PREFIX)
        # An unquoted delimiter pushes some rows' last cells past the header.
        and (index <= (last_named or 0) or len(sample_texts(table, index)) >= usual)
    ]


def sample_texts(table: Table, column: int) -> list[str]:
    texts = (cell_text(row.cells[column]).strip() for row in table.sample)
    return [text[:1000] for text in texts if text]


def _profile(table: Table, index: int) -> Profile:
    name = name_words(table.columns[index])
    texts = sample_texts(table, index)
    strings = (row.cells[index] for row in table.sample)
    wordy = sum(
        isinstance(cell, str | bytes)
        and not isinstance(cell, JsonNumber)
        and _is_wordy(cell_text(cell)[:1000])
        for cell in strings
    )
    length = fmean(map(_length, texts)) if texts else 0
    is_other = length < 3 and not NEVER_TEXTS.isdisjoint(name)
    links = sum("://" in text for text in texts)
    is_note = links > len(texts) / 2 or len(set(texts)) <= max(1, len(texts) / 10)
    is_text = wordy > 0 and wordy >= len(texts) / 3 and not is_other
    return Profile(index, name, len(texts), length, is_text, is_note)


def _is_wordy(text: str) -> bool:
    """Whether it is more than numbers, dates, codes and links."""
    return any(
        not re.search(r"\d|://", word) and (not word.isascii() or re.search("[A-Za-z]", word))
        for word in text.split()
    )


def _length(text: str) -> float:
    # Some scripts have no spaces.
    return len(text.split()) + sum(map("\u2e80".__lt__, "" if text.isascii() else text)) / 2


def column_listing(table: Table, columns: Sequence[int]) -> str:
    lines = []
    for index in columns[:_COLUMNS_LISTED]:
        example = next(iter(sample_texts(table, index)), "")
        lines.append(f"\n  {table.label(index)}: {example[:50]!r}{'...' * (len(example) > 50)}")
    more = len(columns) - len(lines)
    return "".join(lines) + (f"\n  and {more:,} more" if more else "")
