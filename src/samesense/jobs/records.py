"""`match` and `dedupe` on records: finding and judging the rows that may name the same thing."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from samesense import progress
from samesense.compare.decide import RECORDS_RELATED, Records, accepts, decide
from samesense.compare.policy import Policy
from samesense.compare.record_merging import has_rivals, is_accounted_for
from samesense.compare.records import Comparison, Features, RecordComparer
from samesense.jobs.columns import Column
from samesense.jobs.inputs import Decisions, Record
from samesense.jobs.verifier import EXACT_COPY, Check
from samesense.models.logistic import chance_of
from samesense.models.protocols import DECIMALS, TOP_SCORE
from samesense.models.records import (
    Floats,
    RecordScorer,
    Rows,
    Weights,
    correction,
    leads,
    log_odds,
    shipped_scorer,
)
from samesense.retrieve.ngrams import NgramIndex
from samesense.text.fields import Token, tokens_of

#: What the scorer reads of a pair. A larger table holds more namesakes.
INPUTS = ("cosine", *Features._fields, "rows")
RECORD_COPY = EXACT_COPY._replace(probability=1.0)

#: A row is compared with its two nearest, and with up to this many that are nearly as near:
_MOST_COMPARED = 10
#: within this cosine of the nearest.
_NEARLY = 0.25
#: A row whose nearest has less than this cosine has nothing near it.
_NEAR = 0.3
#: How often each column agrees is estimated from this many rows' nearest, if it has this lead.
_SAMPLED_ROWS, _CLEAR_LEAD = 500, 0.2
#: The scorer was fitted on tables of up to this many rows.
_LARGEST_FITTED = 5_000
#: A new member of a group is compared with this many earlier ones, besides the keeper.
_PEERS_READ = 16
#: The least probability of two records that differ only in form.
_EQUAL = 0.99
_BATCH_ROWS = 512
_IGNORED = {"quantity": ("number", "measure", "amount"), "time": ("date",), "name": ("code",)}

#: A person's answers: whether two records name one thing.
Answers = Mapping[tuple[Record, Record], bool]


class Pairs(NamedTuple):
    """Pairs of records, by their places in a `Linker`."""

    left: Rows
    right: Rows
    #: A row for each pair, in the order of INPUTS.
    features: Floats
    #: The conflicts, or else the other differences.
    notes: list[str]
    in_conflict: list[bool]


class Linker:
    """Finds and compares records, known by their places. Those from `start` on can be found."""

    def __init__(
        self, records: Sequence[Record], start: int, columns: Sequence[Column], policy: Policy
    ) -> None:
        self.records, self._start = records, start
        self._tokens = _tokenised(records, columns, policy)
        self.comparer = RecordComparer(self._tokens, *zip(*columns, strict=True))
        self.index = self.index_of(range(len(records)), start)
        self._size = math.log(min(len(records) + 1, _LARGEST_FITTED))
        sample = (self.nearest(row, 2) for row in range(0, start, start // _SAMPLED_ROWS + 1))
        self.comparer.learn_columns(
            (self._tokens[row], self._tokens[other])
            for (row, other, cosine), *rest in filter(None, sample)
            if cosine - max([_NEAR] + [each[2] for each in rest]) > _CLEAR_LEAD
        )

    def index_of(self, rows: Iterable[int], start: int) -> NgramIndex:
        # Two shops' prices differ, and their digits would only blur the search.
        texts = ([t.text for t in self._tokens[row] if t.kind != "amount"] for row in rows)
        return NgramIndex(texts, start)

    def nearest(self, row: int, count: int) -> list[tuple[int, int, float]]:
        """The row with each of its candidates and their cosine: `count`, and any as near."""
        return [(row, other, cosine) for other, cosine in _nearest(self.index, row, count)]

    def compare(self, a: int, b: int, cosine: float) -> tuple[list[float], Comparison]:
        comparison = self.comparer.compare(self._tokens[a], self._tokens[b])
        return [cosine, *comparison.features, self._size], comparison

    def are_equal(self, a: int, b: int) -> bool:
        """Whether only form differs, which makes them as good as copies however common they are."""
        x, y = self._tokens[a], self._tokens[b]
        return len(x) == len(y) > 0 and all(p.text == q.text for p, q in zip(x, y, strict=True))

    def note(self, comparison: Comparison) -> str:
        return "; ".join(comparison.conflicts or self.comparer.details(comparison))

    def pairs(self, candidates: Iterable[tuple[int, int, float]]) -> Pairs:
        rows, features, notes, in_conflict = array("i"), array("f"), [], []
        for a, b, cosine in candidates:
            own, comparison = self.compare(a, b, cosine)
            rows.extend((a, b))
            features.extend(own)
            notes.append(self.note(comparison))
            in_conflict.append(bool(comparison.conflicts))
        left, right = np.array(rows, int).reshape(-1, 2).T
        table = np.frombuffer(features, np.float32).reshape(-1, len(INPUTS))
        return Pairs(left, right, table, notes, in_conflict)

    def candidates(self, count: int) -> Iterator[tuple[int, int, float]]:
        """Those of each row before `start`."""
        for batch in progress.in_batches("Comparing", range(self._start), _BATCH_ROWS, "rows"):
            for row in batch:
                yield from self.nearest(row, count)

    def with_cosine(self, a: int, b: int) -> tuple[int, int, float]:
        return a, b, float(self.index.cosines(a, np.array([b]))[0])


def answers_of(decisions: Decisions, left: Sequence[Record], right: Sequence[Record]) -> Answers:
    return {(left[a], right[b]): yes for (a, b), yes in decisions.items() if left[a] and right[b]}


def _tokenised(
    records: Sequence[Record], columns: Sequence[Column], policy: Policy
) -> list[list[Token]]:
    aliases = [
        (re.compile(_any_phrase(group), re.IGNORECASE), " ".join(group[0]).replace("\\", ""))
        for group in policy.aliases
    ]
    ignored = {kind for name in policy.ignore for kind in _IGNORED.get(name, ())}
    found = []
    for batch in progress.in_batches("Reading", records, _BATCH_ROWS, "rows"):
        for record in batch:
            for pattern, phrase in aliases:
                record = pattern.sub(phrase, record)
            cells = enumerate(record.split("\t"))
            tokens = [t for at, cell in cells for t in tokens_of(cell, columns[at].holds, at)]
            if "category" in policy.ignore:
                tokens = [t for t in tokens if not (t.slot and t.kind == "word")]
            found.append([token for token in tokens if token.kind not in ignored])
    return found


def _any_phrase(phrases: Iterable[Sequence[str]]) -> str:
    spelled = (r"[^\w\t]*".join(map(re.escape, words)) for words in phrases)
    return rf"(?<!\w)(?:{'|'.join(sorted(spelled, key=len, reverse=True))})(?!\w)"


def _nearest(
    index: NgramIndex, row: int, count: int, before: int | None = None
) -> list[tuple[int, float]]:
    others = index.nearest(row, count, before)
    cosines = index.cosines(row, others)
    order = np.argsort(-cosines, kind="stable")[: max(count, _MOST_COMPARED)]
    ranked = list(zip(others[order].tolist(), cosines[order].tolist(), strict=True))
    best = ranked[0][1] if ranked else 0
    # A runner-up that is far behind decides nothing, unless the caller wants to see several.
    wanted = count if count > 2 else 1 + (len(ranked) > 1 and ranked[1][1] > best - 2 * _NEARLY)
    return [
        (other, cosine)
        for place, (other, cosine) in enumerate(ranked)
        if cosine > 0 and (place < wanted or cosine >= max(best - _NEARLY, _NEAR))
    ]


def _check(chance: float, note: str, subject: Records, policy: Policy) -> Check:
    verdict, score = decide(subject, policy).verdict, round(TOP_SCORE * chance, DECIMALS)
    headline = {"same": "same record", "conflict": ""}.get(verdict, verdict)
    reason = "; ".join(filter(None, [headline, note]))
    accepted = accepts(policy, verdict, score, ruled_out=False)
    return Check(score, verdict, reason, accepted, not note, round(chance, DECIMALS))


class RecordRanker:
    """Ranks the right records for each left one, weighing all the pairs against each other."""

    def __init__(
        self,
        sides: Sequence[Sequence[Record]],
        columns: Sequence[Column],
        policy: Policy,
        answers: Answers,
        count: int,
        scorer: RecordScorer | None = None,
    ) -> None:
        """Scores every left record's candidates at once: `count` at least."""
        (left, right), scorer = sides, scorer or shipped_scorer()
        self._linker = Linker([*left, *right], len(left), columns, policy)
        self._policy, self._scorer, self._answers = policy, scorer, answers
        self._left = {record: place for place, record in enumerate(left)}
        self._free = {record: place for place, record in enumerate(right, len(left))}
        self._found: dict[Record, list[tuple[Record, Check]]] = {}
        self._refit: Weights = dict.fromkeys(scorer.pair, 0.0)
        self._score(self._first_pairs(count))

    def rank(self, records: Sequence[Record], count: int) -> list[list[tuple[Record, Check]]]:
        for record in records:
            own = self._found.get(record, [])
            # Among many look-alikes, others may have taken all that it was compared with.
            are_taken = all(self.is_worth_a_look(c) and r not in self._free for r, c in own)
            if len(own) >= _MOST_COMPARED and are_taken:
                own.clear()
                self._score(self._linker.pairs(self._linker.nearest(self._left[record], count)))
        return [self._ranking(record) for record in records]

    def remove(self, record: Record) -> None:
        self._linker.index.remove(self._free.pop(record))

    def is_worth_a_look(self, check: Check) -> bool:
        return check.accepted or (check.probability or 0) >= RECORDS_RELATED

    def _first_pairs(self, count: int) -> Pairs:
        wanted = dict.fromkeys((self._left[a], self._free[b]) for a, b in self._answers)

        def candidates() -> Iterator[tuple[int, int, float]]:
            yield from (self._linker.with_cosine(a, b) for a, b in wanted)
            yield from (c for c in self._linker.candidates(count) if c[:2] not in wanted)

        pairs = self._linker.pairs(candidates())
        if wanted:
            answers, marked = np.array([*self._answers.values()], float), slice(len(wanted))
            odds = self._odds(pairs)[marked]
            self._refit = correction(self._scorer.pair, pairs.features[marked], odds, answers)
        return pairs

    def _odds(self, pairs: Pairs) -> Floats:
        context = leads(log_odds(self._scorer.pair, pairs.features), pairs.left, pairs.right)
        return log_odds(self._scorer.context, context) + log_odds(self._refit, pairs.features)

    def _score(self, pairs: Pairs) -> None:
        chances, records = chance_of(self._odds(pairs)).tolist(), self._linker.records
        cosines, variants = (pairs.features[:, INPUTS.index(x)] for x in ("cosine", "variant"))
        for at, (a, b) in enumerate(zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)):
            if self._linker.are_equal(a, b):
                chances[at] = max(chances[at], _EQUAL)
            subject = Records(chances[at], pairs.in_conflict[at], False if variants[at] else None)
            check = _check(chances[at], pairs.notes[at], subject, self._policy)
            if cosines[at] >= _NEAR or self.is_worth_a_look(check) or records[a] in self._found:
                self._found.setdefault(records[a], []).append((records[b], check))

    def _ranking(self, record: Record) -> list[tuple[Record, Check]]:
        own = dict(self._found.get(record, [])) | {record: RECORD_COPY}
        return [(other, check) for other, check in own.items() if other in self._free]


class RecordGrouper:
    """Puts each record with an earlier one that names the same thing, if nothing says otherwise."""

    def __init__(
        self,
        records: Sequence[Record],
        columns: Sequence[Column],
        policy: Policy,
        answers: Answers,
    ) -> None:
        scorer = shipped_scorer()
        self._linker = Linker(records, 0, columns, policy)
        self._places = {record: place for place, record in enumerate(records)}
        self._policy, self._weights = policy, scorer.pair
        if answers:
            places = ((self._places[a], self._places[b]) for a, b in answers)
            features = self._linker.pairs(self._linker.with_cosine(*p) for p in places).features
            marks = np.array([*answers.values()], float)
            change = correction(scorer.pair, features, log_odds(scorer.pair, features), marks)
            self._weights = {name: weight + change[name] for name, weight in scorer.pair.items()}

    def grouped(
        self, records: Sequence[Record], advance: progress.Advance
    ) -> dict[int, tuple[int, Check]]:
        """For each of these records that has one, its keeper or else its most doubtful pair.

        The check is accepted for a keeper. Records are distinct, and earlier ones are kept.
        """
        places = [self._places[record] for record in records]
        is_whole = len(places) == len(self._places) and places == sorted(places)
        index = self._linker.index if is_whole else self._linker.index_of(places, 0)
        found: dict[int, tuple[int, Check]] = {}
        keepers: dict[int, int] = {}
        members: dict[int, list[int]] = {}
        for row, place in enumerate(places):
            near = [other for other, cosine in _nearest(index, row, 2, row) if cosine >= _NEAR / 2]
            # A look-alike that is itself a duplicate stands for its keeper too.
            others = dict.fromkeys([*(keepers.get(other, other) for other in near), *near])
            checks = {other: self._check(place, places[other]) for other in others}
            fitting = [other for other in others if checks[other].accepted and other not in keepers]
            peers = islice(members.get(fitting[0], ()), _PEERS_READ) if fitting else ()
            # J. Smith can't join both John and Jane, nor can they both join J. Smith.
            if len(fitting) == 1 and not any(self._excludes(place, places[p]) for p in peers):
                keepers[row] = fitting[0]
                members.setdefault(fitting[0], []).append(row)
                found[row] = fitting[0], checks[fitting[0]]
            elif checks:
                best = max(checks, key=lambda other: checks[other].score)
                if (checks[best].probability or 0) >= RECORDS_RELATED:
                    found[row] = best, checks[best]._replace(accepted=False)
            advance(1)
        return found

    def _check(self, a: int, b: int) -> Check:
        features, comparison = self._linker.compare(*self._linker.with_cosine(a, b))
        chance = float(chance_of(log_odds(self._weights, np.array([features], float)))[0])
        chance = max(chance, _EQUAL * self._linker.are_equal(a, b))
        is_accounted = chance >= RECORDS_RELATED and is_accounted_for(
            self._linker.comparer, comparison
        )
        subject = Records(chance, bool(comparison.conflicts), is_accounted)
        return _check(chance, self._linker.note(comparison), subject, self._policy)

    def _excludes(self, a: int, b: int) -> bool:
        _, comparison = self._linker.compare(a, b, 0)
        return bool(comparison.conflicts) or has_rivals(comparison)
