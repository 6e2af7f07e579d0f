"""The cheap look at each shortlisted pair that decides whether the model reads it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, starmap
from typing import NamedTuple, cast

import numpy as np

from samesense.jobs.cutoffs import DOUBTFUL_READ, LIKELY_SCORE, Cutoffs, cutoffs_for
from samesense.jobs.inputs import Record
from samesense.jobs.shortlist import Candidates, Sketches
from samesense.jobs.vetoes import slots_clash, values_clash, values_of, words_clash
from samesense.jobs.views import Views
from samesense.models.base import Model
from samesense.models.long_texts import TOP_SCORE
from samesense.models.options import VerdictOptions
from samesense.models.registry import load
from samesense.models.static.model import StaticVectors
from samesense.retrieve.neighbours import encoded
from samesense.retrieve.rare_words import keys_of
from samesense.version import __version__

# For a ranking, the model doesn't read what `fast` puts this far below the last place needed.
_OUT_OF_THE_RUNNING = 0.6
# A crowd is no template's if the vetoes pass this many of its least likely candidates.
_SAMPLED = 3


class Query(NamedTuple):
    record: Record
    candidates: Sequence[Record]
    #: Whether it has too many look-alikes for the model to read.
    crowded: bool
    #: The places of the candidates that stand out from its other neighbours.
    leading: Container[int]
    #: And of those that lead or are alike outright.
    close: Sequence[int]


def query_of(record: Record, candidates: Candidates, records: Sequence[Record]) -> Query:
    """`records` are the shortlist's, by slot."""
    slots, crowded, *kinds = candidates
    leading, close = ([p for p, slot in enumerate(slots) if slot in kind] for kind in kinds)
    return Query(record, [records[slot] for slot in slots], crowded, leading, close)


@cache
def fast_model(threads: int | None) -> StaticVectors:
    return cast(StaticVectors, load("fast", threads=threads))


class Screen:
    def __init__(self, model: Model, options: VerdictOptions, min_score: float | None) -> None:
        self.fast = fast_model(model._compute.threads)
        self._options = replace(options, ignore=options.ignore | model._overlooked)
        self._min_score = min_score
        self._views = Views(self._options)

    def sketches(self, records: Sequence[Record]) -> Sketches:
        texts = [" ; ".join(self._views.of(record)) for record in records]
        return Sketches(encoded(self.fast.embed(texts)), [keys_of(t, values_of) for t in texts])

    @property
    def fingerprint(self) -> str:
        """Changes whenever sketches may."""
        return "-".join([self.fast.fingerprint, __version__, *sorted(self._options.ignore)])

    def values(self, record: Record) -> tuple[str, ...]:
        """Its numbers, times and codes, but for those that are ignored."""
        texts = self._views.of(record)
        return tuple(value.canonical for text in texts for value in values_of(text))

    def could_have_made(self, sketches: Sketches, records: Sequence[Record]) -> bool:
        """Whether there is one sketch for each record, and the first is as it would be now."""
        if len(sketches.keys) != len(records):
            return False
        return not records or np.array_equal(self.sketches(records[:1]).codes, sketches.codes[:1])

    def cutoffs(self, rows: int) -> Cutoffs:
        return cutoffs_for(rows, self._min_score, ignoring=bool(self._options.ignore))

    def worth_reading(self, queries: Sequence[Query], cutoffs: Cutoffs) -> list[list[int]]:
        """The places of each query's candidates that may be the same, the likeliest first."""
        queries = [self._without_template(query) for query in queries]
        chosen = []
        everything = self._by_score(queries, [query.close for query in queries])
        for query, ranked in zip(queries, everything, strict=True):
            passed = {
                place: score
                for score, place in ranked
                if score >= (cutoffs.score_with_lead if place in query.leading else cutoffs.score)
            }
            standing = list(self._unvetoed(query, passed))
            likely = sum(passed[place] >= LIKELY_SCORE for place in standing)
            chosen.append(standing[: likely + DOUBTFUL_READ])
        return chosen

    def _without_template(self, query: Query) -> Query:
        """If vetoes refuse most of a crowd, it is a template's, and whatever is left stands out."""
        size = len(query.candidates)
        last = range(size)[-_SAMPLED:]
        if not query.crowded or len(list(self._unvetoed(query, last))) == len(last):
            return query
        left = list(islice(self._unvetoed(query, range(size)), (size + 1) // 2))
        return query._replace(leading=left, close=left) if 2 * len(left) < size else query

    def contenders(self, queries: Sequence[Query], count: int) -> list[list[int]]:
        """For each query, the places of the candidates that may be among its best `count`."""
        chosen = []
        everything = self._by_score(queries, [range(len(query.candidates)) for query in queries])
        for query, ranked in zip(queries, everything, strict=True):
            # A look-alike with another number may well be among the best, but can't be the same.
            unvetoed = set(self._unvetoed(query, range(len(query.candidates))))
            hopeful = [each for each in ranked if each[1] in unvetoed]
            spare = count + DOUBTFUL_READ + sum(score >= LIKELY_SCORE for score, _ in hopeful)
            least = ranked[:count][-1][0] - _OUT_OF_THE_RUNNING if ranked else 0
            close = [each for each in hopeful[:spare] if each[0] >= least]
            chosen.append(sorted({place for _, place in ranked[:count] + hopeful[:1] + close}))
        return chosen

    def _by_score(
        self, queries: Sequence[Query], places: Sequence[Sequence[int]]
    ) -> list[list[tuple[float, int]]]:
        """These candidates' `fast` scores (the worst column's) and places, the best first."""
        columns = [
            [self._views.differing(query.record, query.candidates[place]) for place in own]
            for query, own in zip(queries, places, strict=True)
        ]
        pairs = [pair for query in columns for candidate in query for pair in candidate]
        found = iter(self.fast._score_batch(pairs).tolist())
        scores = ([min([next(found) for _ in c], default=TOP_SCORE) for c in q] for q in columns)
        return [
            sorted(zip(own_scores, own, strict=True), key=lambda each: -each[0])
            for own_scores, own in zip(scores, places, strict=True)
        ]

    def _unvetoed(self, query: Query, places: Iterable[int]) -> Iterator[int]:
        in_crowd = query.crowded and not self._options.ignore & {"category", "antonym"}

        def clash(a: str, b: str) -> bool:
            if not (a and b) or values_clash(a, b) or (query.crowded and slots_clash(a, b)):
                return True
            return words_clash(a, b, in_crowd=in_crowd)

        for place in places:
            pairs = self._views.differing(query.record, query.candidates[place])
            if not any(starmap(clash, pairs)):
                yield place
