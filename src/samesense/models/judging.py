"""Judging pairs of sentences with a model, under the caller's options."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from samesense.compare.alignment import Finding
from samesense.compare.spans import stretches
from samesense.models.edits import Edit, edited
from samesense.models.inputs import Pair
from samesense.models.long_texts import TOP_SCORE, fits_one_pass
from samesense.models.options import VerdictOptions
from samesense.models.reading import Reading
from samesense.models.verdict import Evidence, Ruling, VerdictModel, evidence_of, rules_out_same
from samesense.results import DETAIL
from samesense.text.normalise import normalise

_SAME = Ruling("same", [], 1, (1, 1))
# With details ignored, texts that share this much and substitute nothing are the same.
_MOSTLY_SHARED = 0.6


@dataclass(frozen=True)
class Judged:
    evidence: Evidence
    ruling: Ruling


class Judge:
    """Keeps each reading, so that one made for a score also serves the verdict."""

    def __init__(
        self,
        read: Callable[[Sequence[Pair]], Iterable[Reading]],
        verdicts: VerdictModel,
        options: VerdictOptions,
        *,
        identical_is_five: bool,
    ) -> None:
        self._read, self._identical_is_five = read, identical_is_five
        self.verdicts, self.options = verdicts, options
        self._readings: dict[Pair, Reading] = {}

    def scores(self, pairs: Sequence[Pair]) -> list[float]:
        """As `Model.score` gives them, for normalised texts that fit one pass."""
        if unread := self._unread(pairs):
            self._readings.update(zip(unread, self._read(list(unread)), strict=True))
        return [min(max(float(self._readings[p].score), 0.0), TOP_SCORE) for p in pairs]

    def read_ahead(self, pairs: Sequence[Pair]) -> Iterator[Pair]:
        """Yield each pair once it is read. The model gets them as one batch, for all its cores."""
        clean = [(normalise(a), normalise(b)) for a, b in pairs]
        unread = self._unread([(a, b) for a, b in clean if a and b and fits_one_pass(a, b)])
        readings = iter(self._read(list(unread)) if unread else ())
        for pair, key in zip(pairs, clean, strict=True):
            if key in unread:
                del unread[key]
                self._readings[key] = next(readings)
            yield pair

    def _unread(self, pairs: Sequence[Pair]) -> dict[Pair, None]:
        """Those that the model must read, in order. A text against itself is settled here."""
        unread = dict.fromkeys(pair for pair in pairs if pair not in self._readings)
        for a, b in list(unread):
            if a == b and self._identical_is_five:
                self._readings[a, b] = _of_itself(a)
                del unread[a, b]
        return unread

    def judge(self, a: str, b: str) -> Judged:
        evidence = self._evidence(a, b)
        ruling = _SAME if _same_words(evidence) else self.verdicts.rule(evidence)
        if ruling.verdict != "same" and (self.options.ignore or self.options.aliases):
            ruling = self._overlooking(evidence, ruling)
        if ruling.verdict == "related" and self._extra_is_allowed(evidence, ruling):
            ruling = replace(ruling, verdict="same", same=1)
        return Judged(evidence, ruling)

    def _evidence(self, a: str, b: str) -> Evidence:
        self.scores([(a, b)])
        return evidence_of(a, b, self._readings[a, b], self.options.aliases)

    def _overlooking(self, evidence: Evidence, ruling: Ruling) -> Ruling:
        """Rule again on texts that are made to agree in all that the caller has waved through.

        The model's judgements would otherwise still count those differences against the pair.
        """
        ignore, alignment = self.options.ignore, evidence.alignment
        waived = [f for f in [*evidence.findings, *ruling.conflicts] if f.kind in ignore - {DETAIL}]
        waived += [
            Finding("", m.a, m.b, 1) for m in alignment.matches if m.relation.name == "alias"
        ]
        if "time" in ignore:
            unsure = (m for m in alignment.matches if m.relation.name == "ambiguous value")
            waived += [Finding("time", match.a, match.b, 1) for match in unsure]
        if not waived:
            return ruling
        a, b = _harmonised(evidence, waived)
        if not (a and b):
            return ruling
        again = self._evidence(a, b)
        second = _SAME if _same_words(again) else self.verdicts.rule(again)
        if second.verdict != "conflict":
            return second
        standing = [f for f in ruling.conflicts or evidence.findings if f not in waived]
        standing = [finding for finding in standing if finding.kind != DETAIL]
        return replace(second, verdict="conflict" if standing else "related", conflicts=standing)

    def _extra_is_allowed(self, evidence: Evidence, ruling: Ruling) -> bool:
        if DETAIL not in self.options.ignore:
            # "Allegedly" adds a word, and takes away the claim.
            harmless = self.options.allow_extra and not evidence.signals["firm"]
            return harmless and ruling.contains[0] >= self.verdicts.threshold
        signals = evidence.signals
        plain = not (rules_out_same(signals) or evidence.findings or signals["substitutions"])
        return max(ruling.contains) >= 0.5 or (plain and signals["least_covered"] >= _MOSTLY_SHARED)


def _of_itself(text: str) -> Reading:
    words = [word.span() for word in re.finditer(r"\w+|\S", text)]
    return Reading(TOP_SCORE, words, words, np.eye(len(words), dtype=np.float32))


def _same_words(evidence: Evidence) -> bool:
    """Whether only spacing, case or a closing full stop differs."""
    a, b = (
        [term.value.canonical if term.value else term.word for term in sentence.terms]
        for sentence in (evidence.alignment.a, evidence.alignment.b)
    )
    a, b = (words[:-1] if words[-1:] in (["."], ["!"]) else words for words in (a, b))
    texts = evidence.alignment.a.text, evidence.alignment.b.text
    return texts[0] == texts[1] or (bool(a) and a == b and not evidence.findings)


def _harmonised(evidence: Evidence, waived: Sequence[Finding]) -> Pair:
    """The two texts with b's side of each difference reworded as a has it."""
    a, b = evidence.alignment.a, evidence.alignment.b
    edits_a: list[Edit] = []
    edits_b: list[Edit] = []
    for finding in waived:
        in_a, in_b = stretches(a, finding.a), stretches(b, finding.b)
        if not (in_a and in_b):
            # A lone "not" is simply dropped.
            for edits, terms in ((edits_a, finding.a), (edits_b, finding.b)):
                edits += [(term.start, term.end, "") for term in terms]
            continue
        if len(in_a) != len(in_b):
            in_a, in_b = [(in_a[0][0], in_a[-1][1])], [(in_b[0][0], in_b[-1][1])]
        edits_b += [(*old, a.text[slice(*new)]) for old, new in zip(in_b, in_a, strict=True)]
    return normalise(edited(a.text, edits_a)), normalise(edited(b.text, edits_b))
