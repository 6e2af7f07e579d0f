"""Stretches of a caller's text as a model reads them, and the way back to the caller's offsets."""

from collections.abc import Sequence
from dataclasses import dataclass

from samesense.lexicon.lazy import lazy
from samesense.results import Span
from samesense.text.analysis import analysed
from samesense.text.normalise import normalise, source_spans
from samesense.text.sentences import MAX_SENTENCE_CHARACTERS, sentence_spans
from samesense.text.terms import MARK


@dataclass(frozen=True)
class Passage:
    source: str
    start: int
    end: int

    @lazy
    def text(self) -> str:
        """Normalised."""
        return normalise(self.source[self.start : self.end])

    @lazy
    def _origins(self) -> list[tuple[int, int]] | None:
        written = self.source[self.start : self.end]
        return None if written == self.text else source_spans(written)

    def span(self, start: int, end: int) -> Span:
        """The caller's span for a stretch of `text`."""
        if self._origins:
            start, end = self._origins[start][0], self._origins[end - 1][1]
        start, end = self.start + start, self.start + end
        return Span(start, end, self.source[start:end])

    @property
    def content(self) -> float:
        """How many full words' worth it says."""
        sentence = analysed(self.text)
        return sum(sentence.weight(t) for t in sentence.terms if t.kind not in ("filler", MARK))


def whole(text: str) -> Passage:
    return Passage(text, 0, len(text))


def passages_of(text: str, longest: int = MAX_SENTENCE_CHARACTERS) -> list[Passage]:
    """One for each sentence."""
    return [Passage(text, start, end) for start, end in sentence_spans(text, longest)]


def run_of(sentences: Sequence[Passage], indexes: range) -> Passage:
    first, last = sentences[indexes[0]], sentences[indexes[-1]]
    return first if first is last else Passage(first.source, first.start, last.end)
