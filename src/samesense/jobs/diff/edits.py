"""Linking the sentences that were edited, split or merged, best first."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from samesense import progress
from samesense.jobs.diff.candidates import by_content, in_place
from samesense.jobs.diff.copies import is_bare, link_copies_in_place, link_remaining_copies
from samesense.jobs.diff.links import Links, Runs
from samesense.models.base import Model
from samesense.models.inputs import Pair, pair_warning
from samesense.models.long_texts import TOP_SCORE, fits_one_pass
from samesense.models.options import VerdictOptions
from samesense.results import Explanation
from samesense.retrieve.sentence_pairing import MOST_MERGED, joined, stems_of

# A pair's fit is its score over 5, plus its share of common words, plus this for each neighbouring
# link that it has on both sides. Words count since a contradiction scores low but shares most.
_PLACE_BONUS = 0.25
_LEAST_FIT = 0.8
# "Yes." and "No." have no topic to share, so one neighbouring link is enough for them.
_BARE_MEANING = 0.6
_WIDENING_GAIN = 0.04
# Each round can use the places that the last one revealed, and the counterparts that it left.
_ROUNDS = 6
_BATCH_PAIRS = 128


class EditLinker:
    def __init__(self, links: Links, model: Model, options: VerdictOptions) -> None:
        self._links, self._model, self._options = links, model, options
        self._stems = [[stems_of(text) for text in side] for side in links.texts]
        holders = Counter(stem for side in self._stems for stems in side for stem in stems)
        total = sum(map(len, self._stems))
        self._rarity = {stem: math.log(2 + total / count) for stem, count in holders.items()}
        self._scores: dict[Pair, float] = {}
        self._refused: set[Runs] = set()

    def link(self) -> None:
        links = self._links
        for _ in range(_ROUNDS):
            chosen = self._chosen()
            for runs, explanation in zip(chosen, self._explained(chosen), strict=True):
                if explanation.verdict == "unrelated":
                    self._refused.add(runs)
                else:
                    links.add(runs, explanation)
            link_copies_in_place(links)
            if not chosen:
                break
        link_remaining_copies(links)
        self._widen()

    def _chosen(self) -> list[Runs]:
        places = in_place(self._links)
        candidates = [runs for runs in self._candidates(places) if runs not in self._refused]
        fits = self._fits(candidates, places)
        chosen: list[Runs] = []
        taken_a: set[int] = set()
        taken_b: set[int] = set()
        for runs in sorted(candidates, key=lambda runs: (-round(fits[runs], 3), *_nearness(runs))):
            if (
                fits[runs] >= _LEAST_FIT
                and taken_a.isdisjoint(runs.a)
                and taken_b.isdisjoint(runs.b)
            ):
                chosen.append(runs)
                taken_a.update(runs.a)
                taken_b.update(runs.b)
        return chosen

    def _candidates(self, places: Counter[Runs]) -> set[Runs]:
        """A repeated sentence whose copy waits elsewhere yields only to an edit in its place."""
        links = self._links
        a, b = links.texts
        free = links.free(0), links.free(1)
        waiting = {a[i] for i in free[0]} & {b[j] for j in free[1]}
        wanted = [[i for i in free[s] if links.texts[s][i] not in waiting] for s in (0, 1)]
        candidates = set(by_content(links, wanted, self._model._compute.threads))
        for runs in places:
            pair = self._texts(runs)
            if not waiting.issuperset(pair) or all(map(is_bare, pair)):
                candidates.add(runs)
        return candidates

    def _fits(self, candidates: Sequence[Runs], places: Counter[Runs]) -> dict[Runs, float]:
        pairs = {runs: self._texts(runs) for runs in candidates}
        wanted = sorted(set(pairs.values()) - self._scores.keys())
        with progress.task("Pairing sentences", len(wanted), "pairs") as advance:
            for start in range(0, len(wanted), _BATCH_PAIRS):
                batch = wanted[start : start + _BATCH_PAIRS]
                self._scores.update(zip(batch, self._model._score_batch(batch), strict=True))
                advance(len(batch))
        fits = {}
        for runs, pair in pairs.items():
            words = self._common_words(runs)
            meaning = words if pair_warning(*pair) else self._scores[pair] / TOP_SCORE
            if all(map(is_bare, pair)):
                meaning = max(meaning, _BARE_MEANING)
            first, last = Runs.single(runs.a[0], runs.b[0]), Runs.single(runs.a[-1], runs.b[-1])
            neighbours = places[first] if first == last else (first in places) + (last in places)
            fits[runs] = meaning + words + _PLACE_BONUS * neighbours
        return fits

    def _common_words(self, runs: Runs) -> float:
        """From 0 to 1, with rare words counting most."""
        a, b = ({s for i in runs[side] for s in self._stems[side][i]} for side in (0, 1))
        common, *sizes = (math.fsum(self._rarity[s] for s in stems) for stems in (a & b, a, b))
        return 2 * common / sum(sizes) if common else 0.0

    def _widen(self) -> None:
        """Where a pair falls short of the same, see whether a neighbour holds the rest."""
        links = self._links
        wider = [each for runs in links.explanations for each in self._widenings(runs)]
        for runs, explanation in zip(wider, self._explained(wider), strict=True):
            inside = {links.of[s][i] for s in (0, 1) for i in runs[s] if i in links.of[s]}
            # A half that contradicts lowers the score, so only its words show that it belongs.
            gain = self._common_words(runs) - max(map(self._common_words, inside))
            belongs = len(inside) == 1 and gain >= _WIDENING_GAIN
            better = explanation.verdict == "same" or (
                belongs and explanation.verdict != "unrelated"
            )
            contained = all(set(link[s]) <= set(runs[s]) for link in inside for s in (0, 1))
            if better and contained and all(map(self._falls_short, inside)):
                for link in inside:
                    links.remove(link)
                links.add(runs, explanation)

    def _widenings(self, runs: Runs) -> Iterator[Runs]:
        if not self._falls_short(runs):
            return
        links, (a, b) = self._links, runs
        wider = [Runs(run, b) for run in self._grown(0, a)]
        wider += [Runs(a, run) for run in self._grown(1, b)]
        # A clause may have moved from one sentence into the next.
        after = links.of[0].get(a.stop)
        if after and after.b.start == b.stop and self._falls_short(after):
            wider.append(Runs(range(a.start, after.a.stop), range(b.start, after.b.stop)))
        for each in wider:
            if max(map(len, each)) <= MOST_MERGED and fits_one_pass(*self._texts(each)):
                yield each

    def _grown(self, side: int, run: range) -> Iterator[range]:
        if self._links.is_free(side, run.start - 1):
            yield range(run.start - 1, run.stop)
        if self._links.is_free(side, run.stop):
            yield range(run.start, run.stop + 1)

    def _falls_short(self, runs: Runs) -> bool:
        explanation = self._links.explanations[runs]
        return explanation is not None and explanation.verdict == "related"

    def _texts(self, runs: Runs) -> Pair:
        return joined(self._links.texts[0], runs.a), joined(self._links.texts[1], runs.b)

    def _explained(self, chosen: Sequence[Runs]) -> list[Explanation]:
        """Their offsets count from the start of each run."""
        pairs = [
            (a.source[a.start : a.end], b.source[b.start : b.end])
            for a, b in map(self._links.passages, chosen)
        ]
        explanations: list[Explanation] = []
        with progress.task("Judging sentences", len(pairs), "pairs") as advance:
            for start in range(0, len(pairs), _BATCH_PAIRS):
                batch = pairs[start : start + _BATCH_PAIRS]
                explanations += self._model._explain_batch(batch, self._options)
                advance(len(batch))
        return explanations


def _nearness(runs: Runs) -> tuple[int, ...]:
    a, b = runs
    return len(a) + len(b), abs(a.start - b.start), a.start, b.start, len(a)
