"""Judging texts of any length: whole, or sentence by sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from samesense.models.judging import Judge, Judged
from samesense.models.long_texts import combined_score, fits_one_pass
from samesense.models.passages import Passage, chosen_pairings, passages_of, run_of, whole
from samesense.results import DETAIL, Verdict
from samesense.retrieve.sentence_pairing import pair_sentences

# Among sentences that are the same on average, one may reach only this share of the threshold.
_LENIENCE = 0.4
_RELATED_SCORE = 1.5
_FIRM = 0.9
# A sentence with less content than this, such as "Thanks!", says nothing of its own.
_TRIVIAL = 0.7


@dataclass(frozen=True)
class Part:
    """Sentences of each text that were judged as one pair."""

    a: Passage
    b: Passage
    judged: Judged

    @property
    def verdict(self) -> Verdict:
        return self.judged.ruling.verdict

    @property
    def has_firm_conflict(self) -> bool:
        return any(finding.strength >= _FIRM for finding in self.judged.ruling.conflicts)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    parts: Sequence[Part]
    # Sentences with no counterpart.
    only_a: Sequence[Passage] = ()
    only_b: Sequence[Passage] = ()


def judge_texts(judge: Judge, a: str, b: str) -> tuple[float, Outcome]:
    """The score, and how the verdict came about, for two texts that aren't blank."""
    whole_a, whole_b = whole(a), whole(b)
    in_a, in_b = passages_of(a), passages_of(b)
    if not fits_one_pass(whole_a.text, whole_b.text):
        return _by_sentences(judge, in_a, in_b)
    (score,) = judge.scores([(whole_a.text, whole_b.text)])
    if len(in_a) == len(in_b) == 1 or whole_a.text == whole_b.text:
        return score, _at_once(judge, whole_a, whole_b)

    _, by_sentences = _by_sentences(judge, in_a, in_b)
    cut_alike = len(in_a) == len(in_b) == len(by_sentences.parts)
    if cut_alike or by_sentences.verdict == "same":
        return score, by_sentences
    # The texts are cut into sentences differently, so reading them whole may settle it.
    at_once = _at_once(judge, whole_a, whole_b)
    if by_sentences.verdict == "conflict":
        overruled = at_once.verdict == "same"
        overruled &= not any(part.has_firm_conflict for part in by_sentences.parts)
        return score, at_once if overruled else by_sentences
    signals = at_once.parts[0].judged.evidence.signals
    left_out = (by_sentences.only_a or by_sentences.only_b) and signals["most_alone"] >= 2
    settles = at_once.verdict == "conflict" or (at_once.verdict == "same" and not left_out)
    return score, at_once if settles else by_sentences


def _at_once(judge: Judge, a: Passage, b: Passage) -> Outcome:
    part = Part(a, b, judge.judge(a.text, b.text))
    return Outcome(part.verdict, [part])


def _by_sentences(
    judge: Judge, a: Sequence[Passage], b: Sequence[Passage]
) -> tuple[float, Outcome]:
    texts_a, texts_b = [each.text for each in a], [each.text for each in b]
    best_a, best_b = pair_sentences(texts_a, texts_b, judge.scores)
    score = combined_score(texts_a, best_a, texts_b, best_b)
    parts: list[Part] = []
    used_a: set[int] = set()
    used_b: set[int] = set()
    for pairing in chosen_pairings(best_a, best_b):
        (part,) = _at_once(judge, run_of(a, pairing.a), run_of(b, pairing.b)).parts
        is_first = used_a.isdisjoint(pairing.a) and used_b.isdisjoint(pairing.b)
        if part.verdict != "unrelated" if is_first else _repeats_or_contradicts(part):
            parts.append(part)
            used_a.update(pairing.a)
            used_b.update(pairing.b)
    only_a, only_b = (
        [each for i, each in enumerate(side) if i not in used and each.content >= _TRIVIAL]
        for side, used in ((a, used_a), (b, used_b))
    )
    parts.sort(key=lambda part: (part.a.start, part.b.start))
    if not parts:
        return score, Outcome("related" if score >= _RELATED_SCORE else "unrelated", [], a, b)
    says_more = bool(only_b or (only_a and not judge.options.allow_extra))
    return score, Outcome(_overall(judge, parts, says_more), parts, only_a, only_b)


def _repeats_or_contradicts(part: Part) -> bool:
    """For a sentence whose counterpart is taken by a better one. Otherwise it stands alone."""
    alike = part.judged.evidence.signals["most_unexplained"] < 1
    return alike and (part.verdict == "same" or part.has_firm_conflict)


def _overall(judge: Judge, parts: Sequence[Part], says_more: bool) -> Verdict:
    if any(part.verdict == "conflict" for part in parts):
        return "conflict"
    if says_more and DETAIL not in judge.options.ignore:
        return "related"
    threshold = judge.verdicts.threshold
    chances = [part.judged.ruling.same for part in parts]
    agree = min(chances) >= _LENIENCE * threshold and sum(chances) / len(chances) >= threshold
    return "same" if agree else "related"
