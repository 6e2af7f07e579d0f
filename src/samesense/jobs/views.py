"""Records as the screen sees them: aliases agree, and what is ignored is gone."""

from functools import lru_cache

from samesense.compare.phrases import alias_runs
from samesense.jobs.inputs import Record
from samesense.models.edits import edited
from samesense.models.inputs import Pair
from samesense.models.options import VerdictOptions
from samesense.text.analysis import Sentence

_CACHED_TEXTS = 1 << 16


class Views:
    def __init__(self, options: VerdictOptions) -> None:
        self._options = options
        self._viewed = lru_cache(_CACHED_TEXTS)(self._rewritten)

    def of(self, record: Record) -> list[str]:
        """One text for each column."""
        texts = record.split("\t")
        if self._options.aliases or self._options.ignore:
            return [self._viewed(text) or text for text in texts]
        return texts

    def differing(self, a: Record, b: Record) -> list[Pair]:
        return [(x, y) for x, y in zip(self.of(a), self.of(b), strict=True) if x != y]

    def _rewritten(self, text: str) -> str:
        sentence, ignore = Sentence(text), self._options.ignore
        edits = [
            (run[0].start, run[-1].end, " ".join(group[0]))
            for group in self._options.aliases
            for run in alias_runs(sentence, group)
        ]
        edits += [
            (term.start, term.end, "")
            for term in sentence.terms
            if (term.value and term.value.kind in ignore)
            or ("name" in ignore and sentence.name_evidence(term) >= 0.8)
        ]
        return " ".join(edited(text, edits).split())
