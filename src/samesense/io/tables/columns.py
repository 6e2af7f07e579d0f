"""Choosing the columns that a command works on. They are given as indexes, from 0."""

import calendar
import re
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from samesense.errors import InputError
from samesense.io.tables.cells import JsonNumber, Shown, cell_number, cell_text
from samesense.io.tables.header import name_key, name_words
from samesense.io.tables.table import DEFAULT_PREFIX, Table
from samesense.progress import log

_NEVER_TEXTS = frozenset("id qid uuid index url label score date".split())
_CALENDAR = {name.lower() for name in (*calendar.month_name, *calendar.day_name, "sept")}
_SIDES = [pair.split("/") for pair in "1/2 0/1 a/b x/y left/right first/second".split()]
_SIDE_WORDS = {"3", "c", "third"}.union(*_SIDES)
_COUNTERPARTS = """premise/hypothesis source/target expected/actual expected/output
    reference/candidate reference/hypothesis reference/prediction reference/answer
    original/paraphrase before/after old/new""".split()
_PAIRED_WORDS = _SIDE_WORDS.union("/".join(_COUNTERPARTS).split("/"))
_REFERENCES = frozenset(["expected", "reference"])
_ANSWER_WORDS = _REFERENCES.union(
    "text response actual output candidate hypothesis prediction answer".split()
)
_SENTENCE_WORDS, _COLUMNS_LISTED = 3, 20


class _Profile(NamedTuple):
    """What the first rows say about a column."""

    column: int
    name: list[str]
    texts: list[str]
    #: Mean words in a filled cell.
    length: float
    is_text: bool


def named_column(table: Table, wanted: str) -> int:
    """The column called `wanted`, or else of that number, counting from 1."""
    names = list(enumerate(table.columns))
    numbered = [index for index, _ in names if str(index + 1) == wanted.strip()]
    found = (
        [index for index, name in names if name == wanted]
        or [index for index, name in names if name_key(name) == name_key(wanted)]
        or numbered
        or [index for index, name in names if name and name_words(name) == name_words(wanted)]
    )
    if len(found) != 1:
        fault = "several columns called" if found else "no column"
        raise asking(table, f"it has {fault} {wanted!r}. Give one's name or number", found)
    if numbered and numbered != found:
        log.warning(f"warning: {wanted} is taken for the name {table.label(found[0])}.")
    return found[0]


def text_column(table: Table, wanted: str | None, flag: str) -> int:
    """The column called `wanted`, or else the clear choice. `flag` is what names one."""
    if wanted is not None:
        return _checked(table, named_column(table, wanted))
    # Without rows, any column gives the same result.
    profiles = _profiles(table)[: None if table.sample else 1]
    texts = [each for each in profiles if each.is_text]
    called_text = [each for each in profiles if each.name == ["text"]]
    for choice in called_text, _sentences(texts), texts, [p for p in profiles if p.texts], profiles:
        if len(choice) == 1:
            return _checked(table, choice[0].column)
    question = f"it isn't clear which column holds the texts. Give {flag}, with a name or a number"
    raise asking(table, question, [each.column for each in texts])


def text_columns(
    table: Table, a: str | None = None, b: str | None = None, *, lists: bool = False
) -> tuple[int, int]:
    """The two columns to compare: those called `a` and `b`, or else the clear choice.

    With `lists`, their cells may be lists of texts.
    """
    pair = [named_column(table, name) for name in (a, b) if name is not None]
    if len(pair) < 2 and len(table.columns) < 2:
        raise InputError(
            f"{table.name} has only one column, and two texts are needed. "
            "If its cells aren't parted by commas, semicolons, tabs or pipes, give --delimiter."
        )
    profiles = _profiles(table)
    texts = [each for each in profiles if each.is_text and each.column not in pair]
    if len(pair) < 2:
        clear = _clear_pair(table, profiles)
        if not set(pair) <= set(clear):
            clear = [each.column for each in _sentences(texts) or texts]
        others = [column for column in clear if column not in pair]
        pair = others + pair if a is None else pair + others
    if len(pair) != 2:
        question = "it isn't clear which two columns hold the texts. Give --a and --b"
        raise asking(table, question, [each.column for each in texts if len(texts) > 1])
    return (pair[0], pair[1]) if lists else (_checked(table, pair[0]), _checked(table, pair[1]))


def own_columns(table: Table) -> dict[int, list[str]]:
    """The first texts of each column, but for those that samesense added or stray cells made."""
    texts = [_sample(table, column) for column in range(len(table.columns))]
    last = max((index for index, name in enumerate(table.columns) if name), default=len(texts))
    return {
        index: texts[index]
        for index, name in enumerate(table.columns)
        if not name_key(name).startswith(DEFAULT_PREFIX)
        # An unquoted delimiter pushes some rows' last cells past the header.
        and (index <= last or len(texts[index]) >= len(texts[last]))
    }


def asking(table: Table, question: str, columns: Sequence[int]) -> InputError:
    """An error that lists these columns to choose from, or all if there are none."""
    lines, columns = [], columns or range(len(table.columns))
    for index in columns[:_COLUMNS_LISTED]:
        example = next(iter(_sample(table, index)), "")
        lines.append(f"\n  {table.label(index)}: {example[:50]!r}{'...' * (len(example) > 50)}")
    more = f"\n  and {len(columns) - len(lines):,} more" * (len(columns) > len(lines))
    return InputError(f"{table.name}: {question}:{''.join(lines)}{more}")


def _sample(table: Table, column: int) -> list[str]:
    texts = (cell_text(row.cells[column]).strip() for row in table.sample)
    return [text[:1000] for text in texts if text]


def _checked(table: Table, column: int) -> int:
    nested = [row for row in table.sample if isinstance(row.cells[column], list | tuple | dict)]
    if len(nested) > len(_sample(table, column)) / 2:
        raise InputError(
            f"{table.where(nested[0])}: {table.label(column)} holds lists or objects, not "
            "texts. Give each text a cell of its own."
        )
    return column


def _profiles(table: Table) -> list[_Profile]:
    profiles = []
    for column, texts in own_columns(table).items():
        name = name_words(table.columns[column])
        wordy = sum(_is_wordy(row.cells[column]) for row in table.sample)
        # Chinese and Japanese have no spaces, and about two characters to a word.
        lengths = [len(text.split()) + len(re.findall("[^\0-\u2e80]", text)) / 2 for text in texts]
        length = fmean(lengths or [0])
        is_value = length < _SENTENCE_WORDS or all(re.search(r"\d", text) for text in texts)
        is_other = is_value and not _NEVER_TEXTS.isdisjoint(name)
        is_text = wordy >= max(1, len(texts) / 3) and not is_other
        profiles.append(_Profile(column, name, texts, length, is_text))
    return profiles


def _is_wordy(cell: object) -> bool:
    """Whether it is more than numbers, dates, amounts, codes and links."""
    if not isinstance(cell, str | bytes) or isinstance(cell, JsonNumber | Shown):
        return False
    text = cell_text(cell)[:1000].lower()
    words = [word.strip(".,") for word in text.split() if not re.search(r"\d|://", word)]
    if re.search(r"\d", text):
        # Beside a number, a word as short as Mar, EUR, kg or PM is part of the value.
        words = [word for word in words if len(word) > 3 and word not in _CALENDAR]
    return any(not word.isascii() or re.search("[a-z]", word) for word in words)


def _sentences(profiles: list[_Profile]) -> list[_Profile]:
    return [each for each in profiles if each.length >= _SENTENCE_WORDS]


def _clear_pair(table: Table, profiles: list[_Profile]) -> list[int]:
    """The two text columns, or nothing if there is doubt."""
    texts = [each for each in profiles if each.is_text]
    sentences = _sentences(texts)
    plausible = [p for p in profiles if _NEVER_TEXTS.isdisjoint(p.name) and (p.texts or p.name)]
    choices = [_paired_by_name(sentences)]
    # An expected answer may be a word or a number, beside a question that is a sentence.
    answers = [p for p in plausible if p.texts and p.name and _ANSWER_WORDS.issuperset(p.name)]
    if any(p.is_text for p in answers):
        choices.append(_paired_by_name(answers))
    # Other short texts under paired names lose only to two columns of sentences.
    if not any(p.is_text and p not in sentences and _REFERENCES & set(p.name) for p in answers):
        choices.append(sentences)
    if not table.has_header and all(_is_source_note(p, sentences[:2]) for p in sentences[2:]):
        choices.append(sentences[:2])
    if len(sentences) < 2:
        wordless = [
            p for p in plausible if [*map(cell_number, p.texts)].count(None) * 2 >= len(p.texts)
        ]
        choices += map(_paired_by_name, (texts, wordless, plausible))
        if len(texts) == 2 and max(p.length for p in texts) <= 3 * min(p.length for p in texts):
            choices.append(texts)
        if len(profiles) == 2 and len({p.is_text for p in plausible if p.texts}) < 2:
            choices.append(plausible)
    return next(([p.column for p in choice] for choice in choices if len(choice) == 2), [])


def _is_source_note(note: _Profile, pair: list[_Profile]) -> bool:
    """Whether it has gaps, links or few values, as SemEval's notes of where a row came from do."""
    count, links = len(note.texts), sum("://" in text for text in note.texts)
    has_gaps = count < min(len(each.texts) for each in pair)
    return has_gaps or links > count / 2 or len(set(note.texts)) <= max(1, count / 10)


def _paired_by_name(profiles: list[_Profile]) -> list[_Profile]:
    """Columns such as text_a and text_b, or premise and hypothesis."""
    families: dict[tuple[str, ...], list[tuple[str, _Profile]]] = {}
    for profile in profiles:
        for at, word in enumerate(profile.name):
            stem = (*profile.name[:at], "", *profile.name[at + 1 :])
            families.setdefault(stem, []).append((word, profile))
    pairs = []
    for stem, members in families.items():
        if sum(word in _SIDE_WORDS for word, _ in members) > 2:
            return []
        for (x, first), (y, second) in combinations(
            [each for each in members if each[0] in _PAIRED_WORDS], 2
        ):
            # The papers' models aren't symmetric, so text 1 goes first wherever it stands.
            if [y, x] in _SIDES:
                pairs.append((stem, [second, first]))
            elif [x, y] in _SIDES or f"{x}/{y}" in _COUNTERPARTS or f"{y}/{x}" in _COUNTERPARTS:
                pairs.append((stem, [first, second]))
    # sentence1_parse is derived from sentence1.
    stems = {stem for stem, _ in pairs} - {("",)}
    plain = [pair for stem, pair in pairs if stems.isdisjoint(stem[:n] for n in range(len(stem)))]
    return plain[0] if len(plain) == 1 else []
