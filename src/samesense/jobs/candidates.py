"""Which of a record's shortlisted candidates the model reads, by the retriever's quick score."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from samesense.compare.forms import ruled_out
from samesense.compare.policy import Policy
from samesense.compare.rewriting import as_policy_sees
from samesense.jobs.inputs import Record
from samesense.model import Model
from samesense.models.inputs import Pair
from samesense.models.protocols import TOP_SCORE
from samesense.retrieve.cutoffs import DOUBTFUL_READ, LIKELY_SCORE, Cutoffs, cutoffs_for
from samesense.retrieve.neighbours import encoded
from samesense.retrieve.rare_words import keys_of
from samesense.retrieve.shortlist import Candidates, Sketches
from samesense.text.values import find_values
from samesense.version import __version__

# For a ranking, the model doesn't read what scores this far below the last place needed.
_OUT_OF_THE_RUNNING = 0.6
# Dense neighbours are no template's if none of this many least likely ones is ruled out.
_SAMPLED = 3
# The rest were chosen on other sets than hwu64: see "Ranking" in docs/jobs.md.
# The model gives a 2 to about one in a thousand of the pairs with a quick score below this.
_PLAINLY_UNRELATED = 1.0
# A close call is settled among this many candidates, whose quick scores may be this much too low.
_RESERVES, _UNDERRATED = 10, 1.0
# In points of score: what an entry loses for being near to everything.
_HUB_POINTS = 2.0
# And what a sure contradiction gets back, in full from a point below this quick score.
_CONTRADICTION_POINTS, _LOOK_ALIKE_SCORE = 1.2, 3.5


class Query(NamedTuple):
    record: Record
    candidates: Sequence[Record]
    #: Whether it has too many look-alikes for the model to read.
    dense: bool
    #: The places of the candidates that stand out from its other neighbours.
    leading: Container[int]
    #: And of those that lead or are alike outright.
    close: Sequence[int]
    #: Each candidate's, if they are to be ranked.
    hubness: Sequence[float] = ()

    def relevance(self, place: int, score: float) -> float:
        """A candidate's score, discounted by how little it takes to come near that candidate."""
        return score - _HUB_POINTS * self.hubness[place]


class Contenders(NamedTuple):
    #: The places of the candidates to read, the likeliest first.
    places: list[int]
    #: Those to read if the call is close, each with the most relevance that it is likely to have.
    reserves: list[tuple[int, float]]
    #: Every candidate's quick score, by its place.
    quick: dict[int, float]

    def refund(self, place: int, contradiction: float) -> float:
        """What the score took off for a contradiction that is no near-miss.

        Between texts in unlike words, the model calls it a contradiction when the particulars
        differ, as in two requests for an alarm. The one is still the other's best answer.
        """
        unlike = min(max(_LOOK_ALIKE_SCORE - self.quick[place], 0), 1)
        return _CONTRADICTION_POINTS * contradiction * unlike


def query_of(record: Record, candidates: Candidates, records: Sequence[Record]) -> Query:
    """`records` are the shortlist's, by slot."""
    slots, dense, *kinds = candidates
    leading, close = ([p for p, slot in enumerate(slots) if slot in kind] for kind in kinds)
    return Query(record, [records[slot] for slot in slots], dense, leading, close)


class Prefilter:
    def __init__(self, model: Model, policy: Policy) -> None:
        self.retriever, self._policy = model.retriever, policy

    def sketches(self, records: Sequence[Record]) -> Sketches:
        texts = [" ; ".join(self._columns(record)) for record in records]
        codes = encoded(self.retriever.embed(texts))
        return Sketches(codes, [keys_of(text) for text in texts])

    @property
    def fingerprint(self) -> str:
        """Changes whenever sketches may."""
        return "-".join([self.retriever.fingerprint, __version__, *sorted(self._policy.ignore)])

    def values(self, record: Record) -> tuple[str, ...]:
        """Its numbers, times and codes, but for those that are ignored."""
        return tuple(
            value.canonical for text in self._columns(record) for value in find_values(text)
        )

    def could_have_made(self, sketches: Sketches, records: Sequence[Record]) -> bool:
        """Whether there is one sketch for each record, and the first is as it would be now."""
        if len(sketches.keys) != len(records):
            return False
        return not records or np.array_equal(self.sketches(records[:1]).codes, sketches.codes[:1])

    def cutoffs(self, rows: int) -> Cutoffs:
        return cutoffs_for(rows, self._policy.min_score, ignoring=bool(self._policy.ignore))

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
            standing = list(self._possible(query, passed))
            likely = sum(passed[place] >= LIKELY_SCORE for place in standing)
            chosen.append(standing[: likely + DOUBTFUL_READ])
        return chosen

    def _without_template(self, query: Query) -> Query:
        """If most of many look-alikes are ruled out, they are a template's: the rest stand out."""
        size = len(query.candidates)
        last = range(size)[-_SAMPLED:]
        if not query.dense or len(list(self._possible(query, last))) == len(last):
            return query
        left = list(islice(self._possible(query, range(size)), (size + 1) // 2))
        return query._replace(leading=left, close=left) if 2 * len(left) < size else query

    def contenders(self, queries: Sequence[Query], count: int) -> list[Contenders]:
        """For each query, the candidates that may be among its best `count`."""
        chosen = []
        everything = self._by_score(queries, [range(len(query.candidates)) for query in queries])
        for query, ranked in zip(queries, everything, strict=True):
            # A look-alike with another number may well be among the best, but can't be the same.
            possible = set(self._possible(query, range(len(query.candidates))))
            hopeful = [each for each in ranked if each[1] in possible]
            spare = count + DOUBTFUL_READ + sum(score >= LIKELY_SCORE for score, _ in hopeful)
            least = ranked[:count][-1][0] - _OUT_OF_THE_RUNNING if ranked else 0
            close = [each for each in hopeful[:spare] if each[0] >= max(least, _PLAINLY_UNRELATED)]
            copy = [each for each in hopeful if query.candidates[each[1]] == query.record]
            quick = {place: score for score, place in ranked}
            promise = {place: query.relevance(place, score) for score, place in ranked}
            promising = sorted(promise, key=promise.__getitem__, reverse=True)
            likeliest_first = copy + ranked[:count] + hopeful[:1] + close
            places = [*dict.fromkeys([place for _, place in likeliest_first] + promising[:1])]
            reserves = [
                (place, promise[place] + _UNDERRATED)
                for place in promising[:_RESERVES]
                if place not in places and quick[place] >= _PLAINLY_UNRELATED
            ]
            chosen.append(Contenders(places, reserves, quick))
        return chosen

    def _by_score(
        self, queries: Sequence[Query], places: Sequence[Sequence[int]]
    ) -> list[list[tuple[float, int]]]:
        """These candidates' quick scores (the worst column's) and places, the best first."""
        columns = [
            [self._differing(query.record, query.candidates[place]) for place in own]
            for query, own in zip(queries, places, strict=True)
        ]
        pairs = [pair for query in columns for candidate in query for pair in candidate]
        found = iter(self.retriever.score_batch(pairs).tolist())
        scores = ([min([next(found) for _ in c], default=TOP_SCORE) for c in q] for q in columns)
        return [
            sorted(zip(own_scores, own, strict=True), key=lambda each: -each[0])
            for own_scores, own in zip(scores, places, strict=True)
        ]

    def _possible(self, query: Query, places: Iterable[int]) -> Iterator[int]:
        """Those that the verdict may yet accept."""
        for place in places:
            columns = differing_columns(query.record, query.candidates[place])
            if all(a and b and not ruled_out(a, b, self._policy) for a, b in columns):
                yield place

    def _columns(self, record: Record) -> list[str]:
        return [as_policy_sees(text, self._policy) for text in record.split("\t")]

    def _differing(self, a: Record, b: Record) -> list[Pair]:
        return [(x, y) for x, y in zip(self._columns(a), self._columns(b), strict=True) if x != y]


def differing_columns(a: Record, b: Record) -> list[Pair]:
    return [(x, y) for x, y in zip(a.split("\t"), b.split("\t"), strict=True) if x != y]
