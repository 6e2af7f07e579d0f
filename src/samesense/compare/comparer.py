"""Comparing two texts of any length: read them, weigh the evidence, and ask for the verdict."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from samesense.compare.alignment import Finding
from samesense.compare.decide import Parts, Ruling, Sentences, changes_words, decide
from samesense.compare.evidence import Evidence, VerdictModel, evidence_of, exchanged, judged
from samesense.compare.forms import barring_in_texts, same_data
from samesense.compare.policy import Aliases, Policy
from samesense.compare.rewriting import harmonised
from samesense.compare.scoring import (
    clipped,
    fits_one_pass,
    in_order,
    paired,
    passes_of,
    score_texts,
)
from samesense.compare.wording import Change, change_between
from samesense.lexicon.confidence import VERY_LIKELY
from samesense.models.compute import Compute
from samesense.models.inputs import Pair, pair_warning
from samesense.models.protocols import (
    TOP_SCORE,
    Aligner,
    DeferringAligner,
    Entailer,
    Glosser,
    Judge,
    Reading,
    Scorer,
)
from samesense.results import DETAIL, Verdict
from samesense.text.normalise import normalise
from samesense.text.passages import Passage, whole
from samesense.text.sentences import sentence_spans

# In full words' worth: a sentence with less content, such as "Thanks!", says nothing of its own.
_TRIVIAL = 0.7
# And a sentence of which this much has no counterpart was left out, not merged into another.
_LEFT_OUT = 2
# The rules are nearly half of a pair's time, so more threads would only queue for the lock.
_MOST_THREADS = 4

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Part:
    """Sentences of each text that were read as one pair."""

    a: Passage
    b: Passage
    evidence: Evidence
    ruling: Ruling

    @property
    def has_firm_conflict(self) -> bool:
        return any(finding.strength >= VERY_LIKELY for finding in self.ruling.conflicts)


@dataclass(frozen=True)
class Outcome:
    score: float
    verdict: Verdict
    parts: Sequence[Part] = ()
    # Sentences with no counterpart.
    only_a: Sequence[Passage] = ()
    only_b: Sequence[Passage] = ()


class Comparer:
    """Serves one batch of pairs. It keeps each reading, so a score's also serves the verdict."""

    def __init__(
        self, scorer: Scorer, verdicts: VerdictModel, policy: Policy, symmetric: bool, judge: Judge
    ) -> None:
        self._scorer, self._info, self._judge = scorer, scorer.info, judge
        self.verdicts, self._symmetric = verdicts, symmetric
        self.policy = replace(policy, vouched=frozenset(verdicts.vouched))
        self._readings: dict[Pair, Reading] = {}
        self._deferred: dict[Pair, Callable[[], Reading]] = {}
        self._evidence: dict[tuple[str, str, Aliases], Evidence] = {}

    def under(self, policy: Policy, verdicts: VerdictModel | None = None) -> "Comparer":
        """Another that shares this one's readings."""
        other = copy.copy(self)
        other.verdicts = verdicts or self.verdicts
        other.policy = replace(
            policy,
            vouched=frozenset(other.verdicts.vouched),
            languages=self.policy.languages,
            neutral=self.policy.neutral,
        )
        return other

    def in_order(self, a: str, b: str) -> Pair:
        """The pair as `outcome` should be given it."""
        return in_order(a, b, self._symmetric)

    def scores(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The scorer's own scores."""
        return score_texts(pairs, self._sentence_scores, self._scorer)

    def signals(self, pairs: Sequence[Pair]) -> dict[str, NDArray[np.float64]]:
        """Each signal's values for non-blank pairs; of long texts, the mean over sentences."""
        columns: dict[str, NDArray[np.float64]] = {}
        for index, given in enumerate(pairs):
            pair = in_order(*given, self._info.symmetric)
            passes = passes_of(*pair, self._sentence_scores, self._scorer)
            rows = [self.evidence(*each).signals for each in passes]
            mean = {name: fmean(row.get(name, 0.0) for row in rows) for name in rows[0]}
            for name, value in (mean if pair == given else exchanged(mean)).items():
                if name not in columns:
                    columns[name] = np.zeros(len(pairs))
                columns[name][index] = value
        return columns

    def each(
        self, work: Callable[[Pair], _Result], pairs: Sequence[Pair], compute: Compute
    ) -> list[_Result]:
        """Do work that needs each pair's `outcome`, keeping the cores as busy as the scorer lets.

        The rules hold the interpreter's lock, so they run beside the reading of other pairs if the
        scorer can put that off. Otherwise it gets the short pairs first, as one batch.
        """
        clean = ((normalise(a), normalise(b)) for a, b in pairs)
        short = [p for p in clean if all(p) and fits_one_pass(*p, self._info.max_characters)]
        threads = min(compute.thread_count(), _MOST_THREADS)
        if threads > 1 and len(pairs) > 2 and isinstance(self._scorer, DeferringAligner):
            self._deferred.update(zip(short, self._scorer.align_later(short), strict=True))
            # The first goes alone, or every thread would load the word lists for itself.
            return [work(pairs[0]), *Compute(threads).map(work, pairs[1:])]
        self._read(short)
        if self.policy.neutral:
            self._weigh_neutrally([p for p in short if all(len(sentence_spans(t)) == 1 for t in p)])
        return [work(pair) for pair in pairs]

    def outcome(self, a: str, b: str) -> Outcome:
        whole_a, whole_b = whole(a), whole(b)
        texts = whole_a.text, whole_b.text
        every_word = self.policy.every_word
        if same_data(*texts) or (
            self.policy.by_english_wording
            and change_between(*texts, self.policy.aliases) == Change.FORM
        ):
            return Outcome(
                float(self.scores([(a, b)])[0]), decide(Parts(["same"]), self.policy).verdict
            )
        doubt = pair_warning(a, b, any_language=bool(self.policy.languages))
        if doubt and not (all(texts) and texts[0] == texts[1]):
            ruling = decide(Parts([], unreadable=True), self.policy)
            return Outcome(float(self.scores([(a, b)])[0]), ruling.verdict)
        if not fits_one_pass(*texts, self._info.max_characters):
            return self._by_sentences(a, b)
        (score,) = self._sentence_scores([texts])
        if not fits_one_pass(*texts):
            return replace(self._by_sentences(a, b), score=score)
        counts = len(sentence_spans(a)), len(sentence_spans(b))
        if counts == (1, 1) or every_word or texts[0] == texts[1]:
            return self._outcome(a, b, score, [self._part(whole_a, whole_b)])

        by_sentences = replace(self._by_sentences(a, b), score=score)
        if counts[0] == counts[1] == len(by_sentences.parts) or by_sentences.verdict == "same":
            return by_sentences
        # The texts are cut into sentences differently, so reading them whole may settle it.
        at_once = self._outcome(a, b, score, [self._part(whole_a, whole_b)])
        return at_once if _settles(at_once, by_sentences) else by_sentences

    def evidence(self, a: str, b: str) -> Evidence:
        """For normalised texts that fit one pass."""
        if self.policy.neutral:
            self._weigh_neutrally([(a, b)])
        if (key := (a, b, self.policy.aliases)) not in self._evidence:
            self._read([(a, b)])
            found = evidence_of(a, b, self._readings[a, b], self.policy.aliases)
            self._evidence[key] = judged(found, self.verdicts, self._judge)
        return self._evidence[key]

    def evidence_for(self, pairs: Sequence[Pair]) -> list[Evidence]:
        """As `evidence`, but the model gets them as one batch."""
        self._read(pairs)
        if self.policy.neutral:
            self._weigh_neutrally(pairs)
        return [self.evidence(*pair) for pair in pairs]

    def _weigh_neutrally(self, pairs: Sequence[Pair]) -> None:
        # Imported here, since it needs the multilingual extra.
        from samesense.compare.neutral.evidence import judged_neutrally, neutral_evidence

        aliases = self.policy.aliases
        new = [pair for pair in pairs if (*pair, aliases) not in self._evidence]
        if new and isinstance(self._scorer, Glosser):
            self._read(new)
            readings = {pair: self._readings[pair] for pair in new}
            found = neutral_evidence(self._scorer, readings, self.policy)
            found = judged_neutrally(self._scorer, found)
            self._evidence.update(zip(((*p, aliases) for p in readings), found, strict=True))

    def contradiction(self, a: str, b: str) -> float:
        """The scorer's own chance of one, if it has judged these two texts whole; else 0."""
        reading = self._readings.get(self.in_order(normalise(a), normalise(b)))
        return reading.judgements.get("contradiction", 0) if reading else 0

    def _sentence_scores(self, pairs: Sequence[Pair]) -> list[float]:
        self._read(pairs)
        return [clipped(self._readings[pair].score) for pair in pairs]

    def _read(self, pairs: Sequence[Pair]) -> None:
        unread = []
        for a, b in dict.fromkeys(pair for pair in pairs if pair not in self._readings):
            if a == b and self._info.identical_is_five:
                self._readings[a, b] = _reading_of_itself(a)
            elif read := self._deferred.get((a, b)):
                self._readings[a, b] = read()
            else:
                unread.append((a, b))
        if unread:
            self._readings.update(zip(unread, readings_of(self._scorer, unread), strict=True))

    def _part(self, a: Passage, b: Passage, extra_side: int | None = None) -> Part:
        evidence = self.evidence(a.text, b.text)
        subject = Sentences(evidence, self.verdicts, extra_side=extra_side)
        ruling = decide(subject, self.policy)
        if ruling.verdict != "same" and (waived := self._waived(evidence, ruling)):
            # The model's judgements would count these against the pair, so it reads it again.
            texts = harmonised(evidence.alignment, waived)
            if all(texts):
                found = ruling.conflicts or evidence.findings
                standing = [f for f in found if f not in waived and f.kind != DETAIL]
                subject = replace(subject, harmonised=self.evidence(*texts), standing=standing)
                ruling = decide(subject, self.policy)
        return Part(a, b, evidence, ruling)

    def _waived(self, evidence: Evidence, ruling: Ruling) -> list[Finding]:
        """The differences that the policy overlooks."""
        ignore = self.policy.ignore - {DETAIL}
        if not (ignore or self.policy.aliases):
            return []
        relations = {"alias", "ambiguous value"} if "time" in ignore else {"alias"}
        matches = (m for m in evidence.alignment.matches if m.relation.name in relations)
        waived = [f for f in [*evidence.findings, *ruling.conflicts] if f.kind in ignore]
        return waived + [Finding("", match.a, match.b, 1) for match in matches]

    def _by_sentences(self, a: str, b: str) -> Outcome:
        pairer = paired(a, b, self._sentence_scores, self._scorer)
        parts: list[Part] = []
        used_a: set[int] = set()
        used_b: set[int] = set()
        for runs in pairer.counterparts():
            if used_a.issuperset(runs.a) and used_b.issuperset(runs.b):
                continue
            is_first = used_a.isdisjoint(runs.a) and used_b.isdisjoint(runs.b)
            extra_side = None if is_first else int(used_a.issuperset(runs.a))
            part = self._part(*pairer.links.passages(runs), extra_side)
            if part.ruling.verdict != "unrelated":
                parts.append(part)
                used_a.update(runs.a)
                used_b.update(runs.b)
        only_a, only_b = (
            [
                s
                for i, s in enumerate(side)
                if i not in used and (s.content >= _TRIVIAL or not parts)
            ]
            for side, used in zip(pairer.links.sentences, (used_a, used_b), strict=True)
        )
        parts.sort(key=lambda part: (part.a.start, part.b.start))
        return self._outcome(a, b, pairer.overall_score(), parts, only_a, only_b)

    def _outcome(
        self,
        a: str,
        b: str,
        score: float,
        parts: Sequence[Part],
        only_a: Sequence[Passage] = (),
        only_b: Sequence[Passage] = (),
    ) -> Outcome:
        verdicts = [part.ruling.verdict for part in parts]
        barred = False
        # A sentence's own strays were counted with it, and only "same" is at stake.
        if {*verdicts} == {"same"}:
            texts = normalise(a), normalise(b)
            barred = same_data(*texts) is False or (
                (parts[0].a.text, parts[0].b.text) != texts
                and bool(
                    barring_in_texts(*texts, self.policy) or changes_words(*texts, self.policy)
                )
            )
        subject = Parts(verdicts, bool(only_a), bool(only_b), ruled_out=barred, score=score)
        return Outcome(score, decide(subject, self.policy).verdict, parts, only_a, only_b)


def readings_of(scorer: Scorer, pairs: Sequence[Pair]) -> list[Reading]:
    """As much as the scorer can tell of each pair."""
    if isinstance(scorer, Aligner):
        readings = list(scorer.align(pairs))
    else:
        no_links = np.zeros((0, 0), dtype=np.float32)
        readings = [Reading(each, [], [], no_links, linked=True) for each in scorer.score(pairs)]
    if isinstance(scorer, Entailer) and not readings[0].judgements:
        judged = zip(readings, scorer.entail(pairs), strict=True)
        return [replace(reading, judgements=judgements) for reading, judgements in judged]
    return readings


def _reading_of_itself(text: str) -> Reading:
    words = [word.span() for word in re.finditer(r"\w+|\S", text)]
    return Reading(TOP_SCORE, words, words, np.eye(len(words), dtype=np.float32))


def _settles(at_once: Outcome, by_sentences: Outcome) -> bool:
    """Whether the reading of the whole texts is to be preferred."""
    if by_sentences.verdict == "conflict":
        firm = any(part.has_firm_conflict for part in by_sentences.parts)
        return at_once.verdict == "same" and not firm
    alone = at_once.parts[0].evidence.signals["most_alone"]
    left_out = (by_sentences.only_a or by_sentences.only_b) and alone >= _LEFT_OUT
    return at_once.verdict == "conflict" or (at_once.verdict == "same" and not left_out)
