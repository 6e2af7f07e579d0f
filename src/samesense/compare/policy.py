"""How strict a verdict is: what the caller overlooks, and their own equivalents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from samesense.errors import InputError, InputTypeError
from samesense.results import KINDS

Ignore = str | Iterable[str]
AliasTable = Mapping[str, str | Iterable[str]] | None
#: Groups of equivalent phrases, each phrase as its terms' words.
Aliases = tuple[tuple[tuple[str, ...], ...], ...]


@dataclass(frozen=True)
class Policy:
    ignore: frozenset[str] = frozenset()
    aliases: Aliases = ()
    #: The sorts of token in `forms` that the model may vouch for, as its user's labels taught it.
    vouched: frozenset[str] = frozenset()
    #: The score from which a job takes a pair that is neither the same nor in conflict.
    min_score: float | None = None
    #: For documents: whether only wording may differ, so that every other changed word counts.
    every_word: bool = False
    #: The languages that the texts may be in. With none, those that don't look English are unknown.
    languages: tuple[str, ...] = ()
    #: Whether they are read with no English rules, as a `Glosser`'s are.
    neutral: bool = False

    @property
    def by_english_wording(self) -> bool:
        """Whether `wording.py` says what may differ. In other languages, stray words do."""
        return self.every_word and not self.neutral


def checked_policy(ignore: Ignore, aliases: AliasTable) -> Policy:
    kinds = _strings(ignore, "ignore")
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"Can't ignore {unknown[0]!r}. The kinds are: {', '.join(KINDS)}.")
    if aliases is not None and not isinstance(aliases, Mapping):
        raise InputTypeError(
            f"aliases must be a dict, not {type(aliases).__name__}. "
            'Give one such as {"PO": "purchase order"}.'
        )
    groups: list[set[tuple[str, ...]]] = []
    for name, others in (aliases or {}).items():
        group = {_words(p) for p in (*_strings([name], "aliases"), *_strings(others, "aliases"))}
        # Equivalents of one phrase are equivalents of each other.
        linked = [earlier for earlier in groups if earlier & group]
        groups = [earlier for earlier in groups if not earlier & group] + [group.union(*linked)]
    return Policy(frozenset(kinds), tuple(tuple(sorted(g)) for g in groups))


def _strings(given: object, label: str) -> list[str]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for item in items:
        if not isinstance(item, str):
            raise InputTypeError(f"{label} takes strings, not {type(item).__name__}.")
    return [str(item) for item in items]


def _words(phrase: str) -> tuple[str, ...]:
    from samesense.text.normalise import normalise
    from samesense.text.terms import terms_of

    if not (words := tuple(term.word for term in terms_of(normalise(phrase)))):
        raise InputError("An alias can't be blank.")
    return words
