"""Finding the one column of texts that a job works on."""

from samesense.errors import InputError
from samesense.tables.cells import cell_text
from samesense.tables.columns import check_holds_texts, column_listing, named_column, profiles_of
from samesense.tables.table import Table


def text_column(table: Table, wanted: str | None, flag: str) -> int:
    """The column that is named, and otherwise the clear choice. `flag` is what names one."""
    column = _clear_choice(table, flag) if wanted is None else named_column(table, wanted)
    check_holds_texts(table, column)
    return column


def _clear_choice(table: Table, flag: str) -> int:
    profiles = profiles_of(table)
    texts = [profile for profile in profiles if profile.is_text]
    sentences = [profile for profile in texts if profile.length >= 3]
    called_text = [profile for profile in profiles if profile.name == ["text"]]
    filled = [p for p in profiles if any(cell_text(row.cells[p.index]) for row in table.sample)]
    for choice in (called_text, sentences, texts, filled, profiles):
        if len(choice) == 1:
            return choice[0].index
    candidates = [profile.index for profile in texts] or range(len(table.columns))
    raise InputError(
        f"{table.name}: it isn't clear which column holds the texts. "
        f"Give {flag}, with a name or a number:{column_listing(table, candidates)}"
    )
