"""Which columns `match` and `dedupe` compare, and what each holds."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from samesense.errors import InputError, SamesenseWarning, warn
from samesense.jobs.inputs import headings_of, rows_of
from samesense.models.inputs import language_remedy
from samesense.models.logistic import chance_of
from samesense.models.records import log_odds, shipped_scorer
from samesense.models.registry import ENTRIES
from samesense.text.fields import (
    FIELD_TYPES,
    TRAITS,
    FieldType,
    is_missing,
    traits_of,
    type_by_shape,
)
from samesense.text.language import looks_english
from samesense.text.normalise import normalise

_SAMPLED_ROWS = 300
#: A column's type shows in the start of each cell.
_READ_CHARACTERS = 400
#: Text is names below this chance of being sentences, and sentences above the next.
_NAMES, _SENTENCES = 0.35, 0.8
#: Names also need a number, a proper name or an unknown word in this share of their cells.
_LEAST_NAMED = 0.4
_MOSTLY_ENGLISH = 0.6


class Column(NamedTuple):
    name: str
    holds: FieldType

    @property
    def plural(self) -> str:
        return self.holds + ("es" if self.holds == "address" else "s")


def without_type(given: str, names: Collection[str]) -> tuple[str, FieldType | None]:
    """Parts "Phone:phone" into the column and its type. A column's own name may have a colon."""
    name, colon, ending = given.rpartition(":")
    if not colon or given.rpartition("=")[2] in names or given in names:
        return given, None
    return name, checked_type(ending, given)


def checked_type(given: object, label: str) -> FieldType:
    for holds in FIELD_TYPES:
        if given in (holds, f"{holds}s", f"{holds}es"):
            return holds
    raise InputError(f"{label}: {given!r} isn't a type. The types are: {', '.join(FIELD_TYPES)}.")


def paired_names(given: str, names: Collection[str]) -> tuple[str, str, FieldType | None]:
    """Reads "Description=Name:name" as a left column, a right column and their type."""
    given, holds = without_type(given, names)
    left, equals, right = given.partition("=")
    return (given, given, holds) if given in names or not equals else (left, right, holds)


def chosen_columns(
    tables: Mapping[str, Any], on: Any, types: Any
) -> tuple[list[list[tuple[str, ...]]], list[str], list[FieldType | None]]:
    """From a caller's tables, by their labels: each one's cells, the columns' names and types."""
    headings, labels = [headings_of(table) for table in tables.values()], [*tables]
    if on is None and len(headings[0]) > 1 and sorted(headings[0]) == sorted(headings[-1]):
        on = None if headings[0] == headings[-1] else headings[0]
    wanted = [on] if isinstance(on, str) else on.items() if isinstance(on, Mapping) else on or ()
    known = {name for own in headings for name in own}
    pairs = [
        paired_names(each, known)
        if isinstance(each, str)
        else (str(each[0]), *without_type(str(each[1]), known))
        for each in wanted
    ]
    sides = []
    for side, (label, table) in enumerate(tables.items()):
        if missing := [pair[side] for pair in pairs if pair[side] not in headings[side]]:
            raise InputError(
                f"{label} has no column {missing[0]!r}. "
                + (f"It has: {', '.join(headings[side])}." if headings[side] else "Give a frame.")
            )
        places = [headings[side].index(str(pair[side])) for pair in pairs]
        sides.append(rows_of(table, label, places=places))
    widths = [len(rows[0]) for rows in sides if rows] or [len(pairs or headings[0]) or 1]
    if widths[0] != widths[-1] or not widths[0]:
        raise InputError(
            f"{labels[0]} has {widths[0]} columns, and {labels[-1]} has {widths[-1]}. "
            "Give each the same ones, or name them with on=."
        )
    names = [pair[0] for pair in pairs] or headings[0] or [""] * widths[0]
    given = [pair[2] for pair in pairs] or [None] * widths[0]
    if types is not None:
        own = (
            [types] * len(names)
            if isinstance(types, str) or not isinstance(types, Iterable)
            else [*types]
        )
        if len(own) != len(names):
            raise InputError(
                f"types has {len(own)} values for {len(names)} columns. Give one each."
            )
        given = [
            b if a is None else checked_type(a, "types") for a, b in zip(own, given, strict=True)
        ]
    return sides, names, given


def recognised(
    sides: Sequence[Sequence[Sequence[str]]],
    names: Sequence[str],
    given: Sequence[FieldType | None],
    model: str = "default",
    *,
    any_language: bool = False,
) -> list[Column]:
    """The columns of these tables, each with the type that is given or that it shows.

    `model` is the name of the model that would judge sentences, perhaps in `any_language`.
    """
    rows = [row for side in sides for row in side[:: len(side) // _SAMPLED_ROWS + 1]]
    samples = [[normalise(row[at][:_READ_CHARACTERS]) for row in rows] for at in range(len(names))]
    types = [
        holds or _type_of(cells, name, any_language)
        for cells, name, holds in zip(samples, names, given, strict=True)
    ]
    # What a user has trained or calibrated knows their texts better than the scorer of records.
    if model not in ENTRIES and not any(given):
        types = ["sentence" for _ in types]
    # Records draw no warning row by row. With no other field, foreign "names" may be sentences.
    if not any_language and set(types) <= {"name", "sentence", None}:
        for cells, name, stated, holds in zip(samples, names, given, types, strict=True):
            if holds == "name" and not stated and _type_of(cells, name, True) is None:
                _warn_of_foreign_names(name)
    # Plain phrases are names beside other fields. Alone, they may be questions or subjects.
    plain: FieldType = "name" if set(types) - {None, "sentence"} else "sentence"
    return [Column(name, holds or plain) for name, holds in zip(names, types, strict=True)]


def _warn_of_foreign_names(heading: str) -> None:
    column = f"The column {heading!r}" if heading else "A column"
    message = (
        f"{column} doesn't look like English, and is compared as names, so rewordings are missed. "
        'If it holds names, say so with COLUMN:name (in Python, types="name"). '
        f"Does it hold sentences? {language_remedy()}"
    )
    warn(SamesenseWarning(message, "not_english"))


def _type_of(cells: Sequence[str], heading: str, any_language: bool) -> FieldType | None:
    """None stands for plain phrases, such as "Garden hose" and "Printer broken", and for blanks."""
    if not (cells := [cell for cell in cells if not is_missing(cell)]):
        return None
    traits = np.mean([traits_of(cell) for cell in cells], axis=0)
    chance = chance_of(log_odds(shipped_scorer().column, traits))
    holds = type_by_shape(cells, heading)
    if holds and not (holds == "address" and chance > _SENTENCES):
        return holds
    if chance < _NAMES and traits[[*TRAITS].index("has_name")] >= _LEAST_NAMED:
        # Every word of another language is unknown, and so passes for a name.
        is_foreign = any_language and np.mean([*map(looks_english, cells)]) < _MOSTLY_ENGLISH
        return None if is_foreign else "name"
    return "sentence" if chance > _SENTENCES else None


def are_records(columns: Sequence[Column], *, dropping: bool = False) -> bool:
    """Whether rows are to name the same thing, rather than say the same in each column.

    A match may lean on a description beside a name, or on one that has fields to back it up. A
    row is dropped only if each of its sentences is the same.
    """
    others = sum(column.holds != "sentence" for column in columns)
    if dropping:
        return others == len(columns)
    return columns[0].holds != "sentence" or others > 1
