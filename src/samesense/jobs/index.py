"""Texts to look others up in: a semantic cache, or an FAQ."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import asdict, dataclass
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from samesense import progress
from samesense.compare.policy import AliasTable, Ignore, checked_policy
from samesense.errors import InputError, InputTypeError, warn
from samesense.jobs.inputs import (
    Record,
    checked_top,
    items_of,
    record_of,
    texts_of,
    warn_of_doubts,
)
from samesense.model import Model, ModelChoice, as_model
from samesense.models.inputs import checked_text
from samesense.models.locks import fork_safe_lock
from samesense.models.registry import ENTRIES
from samesense.results import Verdict
from samesense.retrieve.cutoffs import Cutoffs

# The rest is imported on use, so that `import samesense` doesn't wait for the word lists.
if TYPE_CHECKING:
    from samesense.jobs.candidates import Query
    from samesense.jobs.index_file import SavedIndex
    from samesense.jobs.verifier import Check

Id = str | int

# One lookup costs little, so it is filtered as leniently as a table of this many rows.
_FILTERED_AS_ROWS = 1_000


@dataclass(frozen=True, slots=True)
class Hit:
    """An entry, and how it compares with the text that was looked for."""

    id: Id
    text: str
    score: float
    verdict: Verdict
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Index:
    """Texts under your own ids. Threads may add, remove and query at the same time.

    Args:
        model: A model, a name or a folder. The default model if left out.
        ignore, aliases: As for `explain`.
    """

    def __init__(
        self,
        *,
        model: ModelChoice = None,
        ignore: Ignore = (),
        aliases: AliasTable = None,
    ) -> None:
        from samesense.jobs.pool import Pool
        from samesense.jobs.verifier import Verifier

        self._policy = checked_policy(ignore, aliases)
        self._verifier = Verifier(as_model(model), self._policy)
        self._pool = Pool(self._verifier.model.compute)
        self._texts: dict[Id, str] = {}
        #: The ids of each record, the oldest first.
        self._ids: dict[Record, dict[Id, None]] = {}
        self._next_id = 0
        self._lock = fork_safe_lock()

    def __len__(self) -> int:
        return len(self._texts)

    def __contains__(self, entry_id: object) -> bool:
        return entry_id in self._texts

    def __repr__(self) -> str:
        return f"<samesense.Index of {len(self):,} texts, by {self._verifier.model.name!r}>"

    def add(self, texts: Iterable[Any], ids: Iterable[Id] | None = None) -> list[Id]:
        """Add texts, each replacing any that has its id, and give their ids.

        Args:
            texts: A list or a column.
            ids: A string or an integer for each text. Left out, they are numbered.
        """
        from samesense.jobs.pool import ADDED_AT_ONCE

        written = texts_of(texts, "texts")
        records = [record_of([text]) for text in written]
        given = None if ids is None else _new_ids(ids, len(written))
        warn_of_doubts(records, "texts", any_language=self._verifier.model.any_language)
        with self._lock:
            first = self._next_id
            named = list(range(first, first + len(written))) if given is None else given
            self._next_id = max([first, *(each + 1 for each in named if isinstance(each, int))])
        with progress.task("Indexing", len(written), "texts") as advance:
            for start in range(0, len(written), ADDED_AT_ONCE):
                part = slice(start, start + ADDED_AT_ONCE)
                filled = [record for record in records[part] if record]
                sketches = self._verifier.prefilter.sketches(filled)
                with self._lock:
                    self._forget(named[part])
                    self._pool.add(filled, sketches)
                    self._note(named[part], written[part], records[part])
                advance(len(named[part]))
        return list(named)

    def remove(self, ids: Iterable[Id]) -> int:
        """Remove the entries with these ids, and say how many there were."""
        checked = _checked_ids(ids)
        with self._lock:
            before = len(self)
            self._forget(checked)
            return before - len(self)

    def lookup(self, text: str) -> Hit | None:
        """An entry that the model judges "same" as the text, or None."""
        cutoffs = self._verifier.prefilter.cutoffs(min(len(self), _FILTERED_AS_ROWS))
        record = _checked_query(text, self._verifier.model)
        while query := self._query(record, cutoffs):
            if record in query.candidates:
                query = query._replace(candidates=[record], close=[0])
            (found,) = self._verifier.first_accepted([query], cutoffs)
            if not found:
                break
            # If the entry went while it was verified, another may serve.
            if hits := self._hits(query, [found], 1):
                return hits[0]
        return None

    def search(self, text: str, top: int = 5) -> list[Hit]:
        """The nearest entries, whatever their verdicts: those judged "same", then by relevance.

        Args:
            text: What to look for.
            top: How many entries to give, at most.
        """
        top = checked_top(top)
        if not (record := _checked_query(text, self._verifier.model)):
            return []
        sketches = self._verifier.prefilter.sketches([record])
        with self._lock:
            (query,) = self._pool.to_rank([record], sketches, top)
        return self._hits(query, self._verifier.ranked([query], top)[0], top)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file, which replaces an earlier index whole or not at all."""
        self._saved().write(Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, model: ModelChoice = None) -> Self:
        """Open a saved index.

        Args:
            path: The file that `save` wrote.
            model: Another model to judge by. It is needed if the index's own had no name.
        """
        from samesense.jobs.index_file import SavedIndex

        saved = SavedIndex.read(Path(path))
        if model is None and saved.model not in ENTRIES:
            raise InputError(
                f"{path} was made with the model {saved.model!r}, which isn't loaded by itself. "
                "Give it, or another, as model=."
            )
        return cls._restored(saved, saved.model if model is None else model)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._restored, (self._saved(), self._verifier.model)

    def _saved(self) -> "SavedIndex":
        from samesense.jobs.index_file import SavedIndex

        with self._lock:
            return SavedIndex(
                model=self._verifier.model.name,
                ignore=sorted(self._policy.ignore),
                aliases=[[" ".join(words) for words in group] for group in self._policy.aliases],
                next_id=self._next_id,
                ids=list(self._texts),
                texts=list(self._texts.values()),
                fingerprint=self._verifier.prefilter.fingerprint,
                sketches=self._pool.sketches(self._distinct_records()),
            )

    @classmethod
    def _restored(cls, saved: "SavedIndex", model: ModelChoice) -> Self:
        aliases = {first: others for first, *others in saved.aliases}
        index = cls(model=model, ignore=saved.ignore, aliases=aliases)
        index._next_id = saved.next_id
        records = [record_of([text]) for text in saved.texts]
        distinct = list(dict.fromkeys(filter(None, records)))
        prefilter, sketches = index._verifier.prefilter, saved.sketches
        if saved.fingerprint == prefilter.fingerprint and prefilter.could_have_made(
            sketches, distinct
        ):
            index._pool.add(distinct, sketches)
        else:
            progress.log.info("Rebuilding an index of %d texts for newer vectors.", len(records))
            index._pool.fill(distinct, prefilter)
        index._note(saved.ids, saved.texts, records)
        return index

    def _distinct_records(self) -> list[Record]:
        """In the order of their oldest entries, which a saved index's texts give again."""
        record_by_id = {each: record for record, ids in self._ids.items() for each in ids}
        return list(dict.fromkeys(filter(None, map(record_by_id.get, self._texts))))

    def _note(self, ids: Sequence[Id], texts: Sequence[str], records: Sequence[Record]) -> None:
        self._texts.update(zip(ids, texts, strict=True))
        for entry_id, record in zip(ids, records, strict=True):
            if record:
                self._ids.setdefault(record, {})[entry_id] = None

    def _forget(self, ids: Iterable[Id]) -> None:
        for entry_id in ids:
            if record := record_of([self._texts.pop(entry_id, "")]):
                del self._ids[record][entry_id]
                if not self._ids[record]:
                    del self._ids[record]
                    self._pool.remove(record)

    def _query(self, record: Record, cutoffs: Cutoffs) -> "Query | None":
        if not record:
            return None
        sketches = self._verifier.prefilter.sketches([record])
        with self._lock:
            return self._pool.queries([record], sketches, 1, cutoffs)[0]

    def _hits(self, query: "Query", found: Sequence[tuple[int, "Check"]], top: int) -> list[Hit]:
        """The entries that are still here."""
        with self._lock:
            hits = (
                Hit(entry_id, self._texts[entry_id], check.score, check.verdict, check.reason)
                for place, check in found
                for entry_id in self._ids.get(query.candidates[place], ())
            )
            return list(islice(hits, top))


def _checked_query(text: object, model: Model) -> Record:
    record = record_of([checked_text(text, "text")])
    if warning := model.warning(record, "."):
        warn(warning)
    return record


def _checked_ids(ids: object) -> list[Id]:
    items = list(ids) if isinstance(ids, Set) else items_of(ids, "ids")
    for place, each in enumerate(items):
        if isinstance(each, bool) or not isinstance(each, str | Integral):
            raise InputTypeError(
                f"ids[{place}] must be a str or an int, not {type(each).__name__}. Convert it."
            )
    return [str(each) if isinstance(each, str) else int(each) for each in items]


def _new_ids(ids: object, count: int) -> list[Id]:
    checked = _checked_ids(items_of(ids, "ids"))
    if len(checked) != count:
        raise InputError(f"There are {len(checked):,} ids for {count:,} texts. Give one for each.")
    if repeated := [each for each, times in Counter(checked).items() if times > 1]:
        raise InputError(f"The id {repeated[0]!r} is given twice. Give each text its own.")
    return checked
