"""Distinct records to search among, as `match` and `Index` keep them."""

from collections.abc import Sequence

from samesense import progress
from samesense.jobs.candidates import Prefilter, Query, query_of
from samesense.jobs.inputs import Record
from samesense.models.compute import Compute
from samesense.retrieve.cutoffs import NO_CUTOFFS, Cutoffs
from samesense.retrieve.shortlist import NEAREST, Shortlist, Sketches

#: Records are added this many at a time, which bounds both memory and other threads' waits.
ADDED_AT_ONCE = 1_024


class Pool:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._clear()

    def _clear(self) -> None:
        self._shortlist = Shortlist(self._compute)
        self._records: list[Record] = []
        self._slots: dict[Record, int] = {}

    def add(self, records: Sequence[Record], sketches: Sketches) -> None:
        """Those that are here already are passed over."""
        new = {record: i for i, record in enumerate(records) if record not in self._slots}
        places = list(new.values())
        for start in range(0, len(places), ADDED_AT_ONCE):
            self._shortlist.add(sketches.at(places[start : start + ADDED_AT_ONCE]))
        self._slots.update((record, slot) for slot, record in enumerate(new, len(self._records)))
        self._records += new

    def fill(self, records: Sequence[Record], prefilter: Prefilter) -> None:
        for batch in progress.in_batches("Indexing", records, ADDED_AT_ONCE, "texts"):
            self.add(batch, prefilter.sketches(batch))

    def remove(self, record: Record) -> None:
        self._shortlist.remove(self._slots.pop(record))
        if len(self._records) > 2 * len(self._slots) + NEAREST:
            records = list(self._slots)
            sketches = self.sketches(records)
            self._clear()
            self.add(records, sketches)

    def sketches(self, records: Sequence[Record]) -> Sketches:
        return self._shortlist.sketches().at([self._slots[record] for record in records])

    def queries(
        self, records: Sequence[Record], sketches: Sketches, count: int, cutoffs: Cutoffs
    ) -> list[Query]:
        """Each record with its candidates, in the order of adding: enough to pick `count` from."""
        found = self._shortlist.candidates(sketches, cutoffs, count=max(NEAREST, 2 * count))
        queries = []
        for record, own in zip(records, found, strict=True):
            # The index is approximate, and mustn't miss a copy.
            copy = [self._slots[record]] if record in self._slots else []
            in_order = own._replace(slots=sorted({*own.slots, *copy}), close=own.close + copy)
            queries.append(query_of(record, in_order, self._records))
        return queries

    def to_rank(self, records: Sequence[Record], sketches: Sketches, count: int) -> list[Query]:
        """The same with no cut-offs, and with each candidate's hubness."""
        queries = self.queries(records, sketches, count, NO_CUTOFFS)
        slots = [[self._slots[each] for each in query.candidates] for query in queries]
        found = zip(queries, self._shortlist.hubness(sketches, slots), strict=True)
        return [query._replace(hubness=hubness) for query, hubness in found]
