"""Linking two documents' sentences, and judging those that were edited, split or merged."""

from collections.abc import Iterator, Sequence

from samesense import progress
from samesense.compare.pairing import SentencePairer
from samesense.compare.pairing.candidates import MOST_MERGED
from samesense.compare.pairing.copies import link_sure_copies
from samesense.compare.pairing.links import Runs
from samesense.compare.pairing.words import link_by_words
from samesense.compare.policy import Policy
from samesense.compare.scoring import fits_one_pass
from samesense.jobs.diff.structure import Outlines, link_cells
from samesense.model import Model
from samesense.models.inputs import Pair
from samesense.results import Explanation

# A neighbour belongs to a link if it raises the share of common words by this much.
_WIDENING_GAIN = 0.04
_BATCH_PAIRS = 128


class Edits:
    def __init__(self, outlines: Outlines, model: Model, policy: Policy) -> None:
        self._model, self._policy, self.outlines = model, policy, outlines
        self.documents = [outline.document for outline in outlines]
        a, b = (outline.sentences for outline in outlines)
        self._pairer = SentencePairer(
            a, b, self._scores, embed=model.retriever.embed, any_language=model.any_language
        )
        self.links = links = self._pairer.links
        sure = link_cells(links, outlines)
        link_sure_copies(links)
        sure += link_by_words(links)
        edited = [runs for runs in sure if len({*links.joined(runs)}) > 1]
        #: An exact copy has none.
        self.explanations = dict(zip(edited, self._explained(edited), strict=True))
        self._pairer.link(self._confirmed)
        self._widen()

    def _scores(self, pairs: Sequence[Pair]) -> Iterator[float]:
        for batch in progress.in_batches("Pairing sentences", pairs, _BATCH_PAIRS, "pairs"):
            yield from self._model.score_batch(batch).tolist()

    def _confirmed(self, chosen: Sequence[Runs]) -> list[Runs]:
        explained = zip(chosen, self._explained(chosen), strict=True)
        related = {runs: each for runs, each in explained if each.verdict != "unrelated"}
        self.explanations |= related
        return list(related)

    def _widen(self) -> None:
        """Where a pair falls short of the same, see whether a neighbour holds the rest."""
        links = self.links
        wider = [each for runs in self.explanations for each in self._widenings(runs)]
        for runs, explanation in zip(wider, self._explained(wider), strict=True):
            inside = {links.of[s][i] for s in (0, 1) for i in runs[s] if i in links.of[s]}
            # A half that contradicts lowers the score, so only its words show that it belongs.
            gain = self._pairer.common_words(runs) - max(map(self._pairer.common_words, inside))
            belongs = len(inside) == 1 and gain >= _WIDENING_GAIN
            better = explanation.verdict == "same" or (
                belongs and explanation.verdict != "unrelated"
            )
            contained = all(set(link[s]) <= set(runs[s]) for link in inside for s in (0, 1))
            if better and contained and all(map(self._falls_short, inside)):
                for link in inside:
                    links.remove(link)
                    del self.explanations[link]
                links.add(runs)
                self.explanations[runs] = explanation

    def _widenings(self, runs: Runs) -> Iterator[Runs]:
        if not self._falls_short(runs):
            return
        links, (a, b) = self.links, runs
        wider = [Runs(run, b) for run in self._grown(0, a)]
        wider += [Runs(a, run) for run in self._grown(1, b)]
        # A clause may have moved from one sentence into the next.
        after = links.of[0].get(a.stop)
        if after and after.b.start == b.stop and self._falls_short(after):
            wider.append(Runs(range(a.start, after.a.stop), range(b.start, after.b.stop)))
        for each in wider:
            if max(map(len, each)) <= MOST_MERGED and fits_one_pass(*links.joined(each)):
                yield each

    def _grown(self, side: int, run: range) -> Iterator[range]:
        if self.links.is_free(side, run.start - 1):
            yield range(run.start - 1, run.stop)
        if self.links.is_free(side, run.stop):
            yield range(run.start, run.stop + 1)

    def _falls_short(self, runs: Runs) -> bool:
        return runs in self.explanations and self.explanations[runs].verdict == "related"

    def _explained(self, chosen: Sequence[Runs]) -> list[Explanation]:
        """Their offsets count from the start of each run."""
        pairs = [
            (a.source[a.start : a.end], b.source[b.start : b.end])
            for a, b in map(self.links.passages, chosen)
        ]
        return self.explained(pairs)

    def explained(self, pairs: Sequence[Pair]) -> list[Explanation]:
        return [
            explanation
            for batch in progress.in_batches("Judging sentences", pairs, _BATCH_PAIRS, "pairs")
            for explanation in self._model.explain_batch(batch, self._policy)
        ]
