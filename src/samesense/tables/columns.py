"""Finding the columns that a command needs. Columns are given as indexes, from 0."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from samesense.errors import InputError
from samesense.tables.cells import JsonNumber, cell_number, cell_text
from samesense.tables.header import name_words, same_name
from samesense.tables.table import DEFAULT_PREFIX, Table

_SIDES = [{"1", "2"}, {"0", "1"}, {"a", "b"}, {"x", "y"}, {"left", "right"}, {"first", "second"}]
_SIDE_WORDS = {"3", "c", "third"}.union(*_SIDES)
_COUNTERPARTS = [
    {"premise", "hypothesis"},
    {"source", "target"},
    {"expected", "actual"},
    {"expected", "output"},
    {"reference", "candidate"},
    {"reference", "hypothesis"},
    {"reference", "prediction"},
    {"reference", "answer"},
    {"original", "paraphrase"},
    {"before", "after"},
    {"old", "new"},
]
_REFERENCES = frozenset(["expected", "reference"])
_ANSWER_WORDS = _REFERENCES.union(
    ["text", "response"], *(pair for pair in _COUNTERPARTS if pair & _REFERENCES)
)
_NEVER_TEXTS = frozenset(["id", "qid", "uuid", "index", "url", "label", "score", "date"])
_COLUMNS_LISTED = 20


@dataclass(frozen=True)
class _Profile:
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


def text_columns(table: Table, a: str | None = None, b: str | None = None) -> tuple[int, int]:
    """The two columns to compare: those that are named, and otherwise the clear choice."""
    pair = _chosen_pair(table, a, b)
    for column in pair:
        check_holds_texts(table, column)
    return pair


def check_holds_texts(table: Table, column: int) -> None:
    nested = [row for row in table.sample if isinstance(row.cells[column], list | tuple | dict)]
    if len(nested) > len(sample_texts(table, column)) / 2:
        raise InputError(
            f"{table.where(nested[0])}: {table.label(column)} holds lists or objects, not "
            "texts. Give each text a cell of its own."
        )


def _chosen_pair(table: Table, a: str | None, b: str | None) -> tuple[int, int]:
    first, second = (None if name is None else named_column(table, name) for name in (a, b))
    if first is not None and second is not None:
        return first, second
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has only one column, and two texts are needed. "
            "If its cells aren't parted by commas, semicolons, tabs or pipes, give --delimiter."
        )
    profiles = profiles_of(table)
    pair = _clear_pair(table, profiles)
    given = first if second is None else second
    if given is None and pair:
        return pair[0], pair[1]
    texts = [profile for profile in profiles if profile.is_text and profile.index != given]
    if given is not None:
        others = [index for index in pair if index != given] if given in pair else []
        others = others or [profile.index for profile in _sentences(texts) or texts]
        if len(others) == 1:
            return (given, others[0]) if second is None else (others[0], given)
    candidates = [p.index for p in texts] if len(texts) > 1 else range(len(table.columns))
    raise InputError(
        f"{table.name}: it isn't clear which two columns hold the texts. "
        f"Give --a and --b, each a name or a number:{column_listing(table, candidates)}"
    )


def profiles_of(table: Table) -> list[_Profile]:
    return [_profile(table, index) for index in own_columns(table)]


def own_columns(table: Table) -> list[int]:
    """Every column but those that samesense added, and those that only stray cells make."""
    return [
        index
        for index, name in enumerate(table.columns)
        if not name.strip().casefold().startswith(DEFAULT_PREFIX) and not _is_overflow(table, index)
    ]


def _is_overflow(table: Table, column: int) -> bool:
    """Whether it lies past the header, where an unquoted delimiter pushed some rows' last cells."""
    if not table.has_header or any(table.columns[column:]):
        return False
    last_named = max((index for index, name in enumerate(table.columns) if name), default=column)
    return len(sample_texts(table, column)) < len(sample_texts(table, last_named))


def sample_texts(table: Table, column: int) -> list[str]:
    texts = (cell_text(row.cells[column]).strip() for row in table.sample)
    return [text[:1000] for text in texts if text]


def _profile(table: Table, index: int) -> _Profile:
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
    is_other = length < 3 and not _NEVER_TEXTS.isdisjoint(name)
    links = sum("://" in text for text in texts)
    is_note = links > len(texts) / 2 or len(set(texts)) <= max(1, len(texts) / 10)
    is_text = wordy > 0 and wordy >= len(texts) / 3 and not is_other
    return _Profile(index, name, len(texts), length, is_text, is_note)


def _is_wordy(text: str) -> bool:
    """Whether it is more than numbers, dates, codes and links."""
    return any(
        not re.search(r"\d|://", word) and (not word.isascii() or re.search("[A-Za-z]", word))
        for word in text.split()
    )


def _length(text: str) -> float:
    # Some scripts have no spaces.
    return len(text.split()) + sum(map("\u2e80".__lt__, "" if text.isascii() else text)) / 2


def _sentences(profiles: list[_Profile]) -> list[_Profile]:
    return [profile for profile in profiles if profile.length >= 3]


def _clear_pair(table: Table, profiles: list[_Profile]) -> list[int]:
    """The two text columns, or nothing if there is doubt."""
    texts = [profile for profile in profiles if profile.is_text]
    sentences = _sentences(texts)
    plausible = [p for p in profiles if _NEVER_TEXTS.isdisjoint(p.name) and (p.filled or p.name)]
    wordless = [p for p in plausible if not _mostly_numbers(table, p.index)]
    choices = [_paired_by_name(sentences)]
    # An expected answer may be a word or a number, beside a question that is a sentence.
    answers = [p for p in plausible if p.filled and _ANSWER_WORDS.issuperset(p.name) and p.name]
    if any(p.is_text for p in answers):
        choices.append(_paired_by_name(answers))
    # Other short texts under paired names lose only to two columns of sentences.
    if not any(p.is_text and p not in sentences and _REFERENCES & set(p.name) for p in answers):
        choices.append(sentences)
    if len(sentences) > 2 and not table.has_header:
        first, second, *later = sentences
        if all(p.is_source_note or p.filled < min(first.filled, second.filled) for p in later):
            choices.append([first, second])
    if len(sentences) < 2:
        choices += [_paired_by_name(pool) for pool in (texts, wordless, plausible)]
        if len(texts) == 2 and max(p.length for p in texts) <= 3 * min(p.length for p in texts):
            choices.append(texts)
        if len(profiles) == 2 and len({p.is_text for p in plausible if p.filled}) < 2:
            choices.append(plausible)
    return next(([p.index for p in choice] for choice in choices if len(choice) == 2), [])


def _paired_by_name(profiles: list[_Profile]) -> list[_Profile]:
    """Columns such as text_a and text_b, or premise and hypothesis."""
    families: dict[tuple[str, ...], list[tuple[str, _Profile]]] = defaultdict(list)
    for profile in profiles:
        for place, word in enumerate(profile.name):
            if word in _SIDE_WORDS or any(word in pair for pair in _COUNTERPARTS):
                stem = (*profile.name[:place], "", *profile.name[place + 1 :])
                families[stem].append((word, profile))
    pairs = []
    for stem, members in families.items():
        if sum(word in _SIDE_WORDS for word, _ in members) > 2:
            return []
        for sides in _SIDES + _COUNTERPARTS:
            pair = [(word, profile) for word, profile in members if word in sides]
            if len(pair) == 2 and pair[0][0] != pair[1][0]:
                # The papers' models aren't symmetric, so text 1 goes first wherever it stands.
                pair.sort(key=lambda member: member[0] if sides in _SIDES else "")
                pairs.append((stem, [profile for _, profile in pair]))
    # sentence1_parse is derived from sentence1.
    plain = [
        pair
        for stem, pair in pairs
        if not any(other != stem and stem[: len(other)] == other != ("",) for other, _ in pairs)
    ]
    return plain[0] if len(plain) == 1 else []


def _mostly_numbers(table: Table, column: int) -> bool:
    texts = sample_texts(table, column)
    return sum(cell_number(text) is not None for text in texts) > len(texts) / 2


def column_listing(table: Table, columns: Sequence[int]) -> str:
    lines = []
    for index in columns[:_COLUMNS_LISTED]:
        example = next(iter(sample_texts(table, index)), "")
        lines.append(f"\n  {table.label(index)}: {example[:50]!r}{'...' * (len(example) > 50)}")
    more = len(columns) - len(lines)
    return "".join(lines) + (f"\n  and {more:,} more" if more else "")
