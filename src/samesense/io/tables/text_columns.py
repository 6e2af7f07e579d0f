"""Choosing the one or two columns of texts that a command works on."""

from collections import defaultdict

from samesense.errors import InputError
from samesense.io.tables.cells import cell_number, cell_text
from samesense.io.tables.columns import (
    NEVER_TEXTS,
    Profile,
    column_listing,
    named_column,
    profiles_of,
    sample_texts,
)
from samesense.io.tables.table import Table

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


def text_column(table: Table, wanted: str | None, flag: str) -> int:
    """The column that is named, and otherwise the clear choice. `flag` is what names one."""
    column = _clear_choice(table, flag) if wanted is None else named_column(table, wanted)
    _check_holds_texts(table, column)
    return column


def _clear_choice(table: Table, flag: str) -> int:
    profiles = profiles_of(table)
    texts = [profile for profile in profiles if profile.is_text]
    called_text = [profile for profile in profiles if profile.name == ["text"]]
    filled = [p for p in profiles if any(cell_text(row.cells[p.index]) for row in table.sample)]
    for choice in (called_text, _sentences(texts), texts, filled, profiles):
        if len(choice) == 1:
            return choice[0].index
    candidates = [profile.index for profile in texts] or range(len(table.columns))
    raise InputError(
        f"{table.name}: it isn't clear which column holds the texts. "
        f"Give {flag}, with a name or a number:{column_listing(table, candidates)}"
    )


def text_columns(table: Table, a: str | None = None, b: str | None = None) -> tuple[int, int]:
    """The two columns to compare: those that are named, and otherwise the clear choice."""
    pair = _chosen_pair(table, a, b)
    for column in pair:
        _check_holds_texts(table, column)
    return pair


def _check_holds_texts(table: Table, column: int) -> None:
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


def _sentences(profiles: list[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.length >= 3]


def _clear_pair(table: Table, profiles: list[Profile]) -> list[int]:
    """The two text columns, or nothing if there is doubt."""
    texts = [profile for profile in profiles if profile.is_text]
    sentences = _sentences(texts)
    plausible = [p for p in profiles if NEVER_TEXTS.isdisjoint(p.name) and (p.filled or p.name)]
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


def _paired_by_name(profiles: list[Profile]) -> list[Profile]:
    """Columns such as text_a and text_b, or premise and hypothesis."""
    families: dict[tuple[str, ...], list[tuple[str, Profile]]] = defaultdict(list)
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
