"""Finding each sentence's counterpart in another text, through moves, splits and merges."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from samesense.compare.pairing.candidates import Embed, candidates, stems_of
from samesense.compare.pairing.copies import (
    is_bare,
    link_copies_in_place,
    link_remaining_copies,
    link_sure_copies,
)
from samesense.compare.pairing.links import Links, Runs
from samesense.models.inputs import Pair, pair_warning
from samesense.models.protocols import TOP_SCORE
from samesense.text.passages import Passage
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS

# A pair's fit is its score over 5, plus its share of common words, plus this for each neighbouring
# link that it has on both sides. Words count since a contradiction scores low but shares most.
_PLACE_BONUS = 0.25
_LEAST_FIT = 0.8
# "Yes." and "No." have no topic to share, so one neighbouring link is enough for them.
_BARE_MEANING = 0.6
# Each round can use the places that the last one revealed, and the counterparts that it left.
_ROUNDS = 6


class SentencePairer:
    """Links copies first, then edited sentences, the best first. Each is in one link at most.

    Scoring every pair would be quadratic, so each sentence meets only a few: by shared words, by
    place, and with `embed`, by vector. A merge has no more than `longest` characters.
    """

    def __init__(
        self,
        a: Sequence[Passage],
        b: Sequence[Passage],
        score: Callable[[Sequence[Pair]], Iterable[float]],
        longest: int = MAX_SENTENCE_CHARACTERS,
        embed: Embed | None = None,
        *,
        any_language: bool = False,
    ) -> None:
        self._any_language = any_language
        self.links = Links(a, b)
        self._score, self._longest, self._embed = score, longest, embed
        self._stems = [[stems_of(text) for text in side] for side in self.links.texts]
        holders = Counter(stem for side in self._stems for stems in side for stem in stems)
        total = sum(map(len, self._stems))
        self._rarity = {stem: math.log(2 + total / count) for stem, count in holders.items()}
        self._scores: dict[Pair, float] = {}

    def link(self, confirm: Callable[[list[Runs]], Iterable[Runs]] = list) -> None:
        """`confirm` gives those of a round's choices that stand. The others look again."""
        link_sure_copies(self.links)
        tried: set[Runs] = set()
        for _ in range(_ROUNDS):
            chosen = self._chosen(tried)
            tried.update(chosen)
            for runs in confirm(chosen):
                self.links.add(runs)
            link_copies_in_place(self.links)
            if not chosen:
                break
        link_remaining_copies(self.links)

    def counterparts(self) -> list[Runs]:
        """The links, then each unlinked sentence with its nearest, the best first."""
        nearest = dict.fromkeys(runs for side in self._nearest for runs in side.values())
        scores = self._scored(nearest)
        return [*sorted(self.links, key=_nearness), *sorted(nearest, key=lambda r: -scores[r])]

    def overall_score(self) -> float:
        """By a root mean square, so that one changed sentence isn't lost among unchanged ones."""
        scores, shortfall = self._scored(self.counterparts()), 0.0
        for texts, linked, nearest in zip(
            self.links.texts, self.links.of, self._nearest, strict=True
        ):
            squares = (
                len(texts[index]) * (TOP_SCORE - scores[runs]) ** 2
                for index, runs in (linked | nearest).items()
            )
            shortfall += math.fsum(squares) / sum(map(len, texts))
        return TOP_SCORE - math.sqrt(shortfall / 2)

    def common_words(self, runs: Runs) -> float:
        """From 0 to 1, with rare words counting most."""
        a, b = ({s for i in runs[side] for s in self._stems[side][i]} for side in (0, 1))
        common, *sizes = (math.fsum(self._rarity[s] for s in stems) for stems in (a & b, a, b))
        return 2 * common / sum(sizes) if common else 0.0

    def _chosen(self, tried: set[Runs]) -> list[Runs]:
        places = self.links.free_places()
        fits = self._fits(self._proposed(places) - tried, places)
        chosen: list[Runs] = []
        taken_a: set[int] = set()
        taken_b: set[int] = set()
        for runs in sorted(fits, key=lambda runs: (-round(fits[runs], 3), *_nearness(runs))):
            is_free = taken_a.isdisjoint(runs.a) and taken_b.isdisjoint(runs.b)
            if is_free and fits[runs] >= _LEAST_FIT:
                chosen.append(runs)
                taken_a.update(runs.a)
                taken_b.update(runs.b)
        return chosen

    def _proposed(self, places: Counter[Runs]) -> set[Runs]:
        """A repeated sentence whose copy waits elsewhere yields only to an edit in its place."""
        texts, free = self.links.texts, (self.links.free(0), self.links.free(1))
        waiting = {texts[0][i] for i in free[0]} & {texts[1][j] for j in free[1]}
        wanted = [[i for i in free[side] if texts[side][i] not in waiting] for side in (0, 1)]
        proposed = {
            runs
            for side in (0, 1)
            for runs in candidates(
                texts, side, wanted[side], wanted[1 - side], self._longest, self._embed
            )
        }
        for runs in places:
            pair = self.links.joined(runs)
            if not waiting.issuperset(pair) or all(map(is_bare, pair)):
                proposed.add(runs)
        return proposed

    def _fits(self, proposed: set[Runs], places: Counter[Runs]) -> dict[Runs, float]:
        fits = {}
        for runs, score in self._scored(proposed).items():
            pair, words = self.links.joined(runs), self.common_words(runs)
            is_doubted = pair_warning(*pair, any_language=self._any_language)
            meaning = words if is_doubted else score / TOP_SCORE
            if all(map(is_bare, pair)):
                meaning = max(meaning, _BARE_MEANING)
            first, last = Runs.single(runs.a[0], runs.b[0]), Runs.single(runs.a[-1], runs.b[-1])
            neighbours = places[first] if first == last else (first in places) + (last in places)
            fits[runs] = meaning + words + _PLACE_BONUS * neighbours
        return fits

    @cached_property
    def _nearest(self) -> list[dict[int, Runs]]:
        """For each side's unlinked sentences, the best counterpart, whether that is free or not."""
        texts, nearest = self.links.texts, []
        for side in (0, 1):
            free, others = self.links.free(side), range(len(texts[1 - side]))
            copies = {text: index for index, text in enumerate(texts[1 - side])}
            lone = [index for index in free if texts[side][index] not in copies]
            proposed = list(candidates(texts, side, lone, others, self._longest, self._embed))
            for index in free:
                # A free rewording may share no word, but it usually keeps its place.
                in_place = (2 * index + 1) * len(others) // (2 * len(texts[side]))
                other = copies.get(texts[side][index], in_place)
                proposed.append(Runs.single(other, index) if side else Runs.single(index, other))
            scores = self._scored(proposed)
            worst_first = sorted(
                sorted(scores, key=_nearness, reverse=True), key=scores.__getitem__
            )
            nearest.append({runs[side].start: runs for runs in worst_first})
        return nearest

    def _scored(self, proposed: Iterable[Runs]) -> dict[Runs, float]:
        pairs = {runs: self.links.joined(runs) for runs in proposed}
        wanted = sorted(set(pairs.values()) - self._scores.keys())
        self._scores.update(zip(wanted, self._score(wanted), strict=True))
        return {runs: self._scores[pair] for runs, pair in pairs.items()}


def _nearness(runs: Runs) -> tuple[int, ...]:
    a, b = runs
    return len(a) + len(b), abs(a.start - b.start), a.start, b.start, len(a)
