"""Explaining two texts of any length, by judging them whole or sentence by sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from samesense.differences.alignment import Finding
from samesense.differences.details import covered, find_details
from samesense.differences.spans import stretches
from samesense.errors import SamesenseWarning
from samesense.models.inputs import pair_warning
from samesense.models.judging import Judge, Judged
from samesense.models.long_texts import combined_score, fits_one_pass
from samesense.models.passages import Passage, chosen_pairings, passages_of, whole
from samesense.results import DETAIL, Difference, Explanation, Link, Verdict, difference
from samesense.search.sentence_pairing import pair_sentences
from samesense.text.analysis import analysed
from samesense.text.terms import Term
from samesense.text.values import Moment

# In a paragraph of sentences that are the same, one may fall this far short of the threshold.
_LENIENCE = 0.4
_RELATED_SCORE = 1.5


@dataclass(frozen=True)
class _Part:
    """Sentences of each text that were judged as one pair."""

    a: Passage
    b: Passage
    judged: Judged


@dataclass(frozen=True)
class _Outcome:
    verdict: Verdict
    parts: Sequence[_Part]
    # Sentences with no counterpart.
    only_a: Sequence[Passage] = ()
    only_b: Sequence[Passage] = ()


def explain_pair(judge: Judge, a: str, b: str, fingerprint: str) -> Explanation:
    doubt = pair_warning(a, b)
    blank = Explanation(
        0.0, "unknown", (), (), 0.0, 0.0, (doubt,) if doubt else (), a, b, fingerprint
    )
    if doubt and doubt.code == "blank":
        return blank
    score, outcome = _judge_texts(judge, a, b)
    if doubt and whole(a).text != whole(b).text:
        return replace(blank, score=score)
    conflicts = [
        _difference(part, finding)
        for part in outcome.parts
        for finding in part.judged.ruling.conflicts
    ]
    details = [] if DETAIL in judge.options.ignore else list(_details(outcome))
    return replace(
        blank,
        score=score,
        verdict=outcome.verdict,
        links=tuple(sorted(_links(outcome), key=lambda link: (link.a.start, link.b.start))),
        differences=(*conflicts, *details),
        a_covered=_covered(outcome, 0),
        b_covered=_covered(outcome, 1),
        warnings=tuple(_ambiguous_dates(outcome)),
    )


def _judge_texts(judge: Judge, a: str, b: str) -> tuple[float, _Outcome]:
    whole_a, whole_b = whole(a), whole(b)
    in_a, in_b = passages_of(a), passages_of(b)
    if not fits_one_pass(whole_a.text, whole_b.text):
        return _by_sentences(judge, in_a, in_b)
    (score,) = judge.scores([(whole_a.text, whole_b.text)])
    by_sentences = None
    if len(in_a) + len(in_b) > 2 and whole_a.text != whole_b.text:
        _, by_sentences = _by_sentences(judge, in_a, in_b)
        one_to_one = len(by_sentences.parts) == len(in_a) == len(in_b)
        if by_sentences.verdict == "same" or (one_to_one and by_sentences.verdict == "conflict"):
            return score, by_sentences
    judged = judge.judge(whole_a.text, whole_b.text)
    at_once = _Outcome(judged.ruling.verdict, [_Part(whole_a, whole_b, judged)])
    if by_sentences is None:
        return score, at_once
    # Where the texts are cut into sentences differently, reading them whole may settle it.
    if at_once.verdict == "same" and len(in_a) != len(in_b) and not _is_firm(by_sentences):
        return score, at_once
    if by_sentences.verdict != "conflict" and at_once.verdict != "same":
        return score, at_once if at_once.verdict == "conflict" or len(in_a) != len(
            in_b
        ) else by_sentences
    return score, by_sentences


def _is_firm(outcome: _Outcome) -> bool:
    """Whether something stands against "same" that a fresh reading can't undo."""
    missing = any(_content(passage) >= 2 for passage in (*outcome.only_a, *outcome.only_b))
    return missing or any(
        finding.strength >= 0.9
        for part in outcome.parts
        for finding in part.judged.ruling.conflicts
    )


def _by_sentences(
    judge: Judge, a: Sequence[Passage], b: Sequence[Passage]
) -> tuple[float, _Outcome]:
    texts_a, texts_b = [each.text for each in a], [each.text for each in b]
    best_a, best_b = pair_sentences(texts_a, texts_b, judge.scores)
    score = combined_score(texts_a, best_a, texts_b, best_b)
    parts: list[_Part] = []
    used_a: set[int] = set()
    used_b: set[int] = set()
    for pairing in chosen_pairings(best_a, best_b):
        run_a, run_b = (
            a[pairing.a[0]].through(a[pairing.a[-1]]),
            b[pairing.b[0]].through(b[pairing.b[-1]]),
        )
        judged = judge.judge(run_a.text, run_b.text)
        # A sentence whose counterpart is taken may repeat or contradict it, or else stands alone.
        second = not (used_a.isdisjoint(pairing.a) and used_b.isdisjoint(pairing.b))
        firm = any(finding.strength >= 0.9 for finding in judged.ruling.conflicts)
        alike = judged.evidence.signals["most_unexplained"] < 1
        if judged.ruling.verdict == "same" or (
            firm and alike if second else judged.ruling.verdict != "unrelated"
        ):
            parts.append(_Part(run_a, run_b, judged))
            used_a.update(pairing.a)
            used_b.update(pairing.b)
    only_a = [each for index, each in enumerate(a) if index not in used_a and _content(each)]
    only_b = [each for index, each in enumerate(b) if index not in used_b and _content(each)]
    parts.sort(key=lambda part: (part.a.start, part.b.start))
    verdict = _overall(judge, parts, bool(only_a), bool(only_b), score)
    return score, _Outcome(verdict, parts, only_a, only_b)


def _overall(
    judge: Judge, parts: Sequence[_Part], more_in_a: bool, more_in_b: bool, score: float
) -> Verdict:
    rulings = [part.judged.ruling for part in parts]
    if any(ruling.verdict == "conflict" for ruling in rulings):
        return "conflict"
    if not rulings:
        return "related" if score >= _RELATED_SCORE else "unrelated"
    options, threshold = judge.options, judge.verdicts.threshold
    more = (more_in_a and not options.allow_extra) or more_in_b
    chances = [ruling.same for ruling in rulings]
    agree = min(chances) >= _LENIENCE * threshold and sum(chances) / len(chances) >= threshold
    return "same" if agree and (not more or DETAIL in options.ignore) else "related"


def _content(passage: Passage) -> float:
    sentence = analysed(passage.text)
    return sum(map(sentence.weight, sentence.terms))


def _difference(part: _Part, finding: Finding) -> Difference:
    alignment = part.judged.evidence.alignment
    return difference(
        finding.kind,
        [part.a.span(*stretch) for stretch in stretches(alignment.a, finding.a)],
        [part.b.span(*stretch) for stretch in stretches(alignment.b, finding.b)],
    )


def _details(outcome: _Outcome) -> Iterator[Difference]:
    for part in outcome.parts:
        ruling = part.judged.ruling
        claimed = {term for finding in ruling.conflicts for term in finding.a + finding.b}
        loose = ruling.verdict in ("related", "unrelated")
        for finding in find_details(part.judged.evidence.alignment, claimed, loose=loose):
            yield _difference(part, finding)
    yield from (difference(DETAIL, [each.span(0, len(each.text))], []) for each in outcome.only_a)
    yield from (difference(DETAIL, [], [each.span(0, len(each.text))]) for each in outcome.only_b)


def _links(outcome: _Outcome) -> Iterator[Link]:
    for part in outcome.parts:
        for match in part.judged.evidence.alignment.matches:
            for in_a in _runs(match.a):
                for in_b in _runs(match.b):
                    similarity = round(match.similarity, 4)
                    yield Link(
                        part.a.span(*in_a), part.b.span(*in_b), similarity, match.relation.name
                    )


def _runs(terms: Sequence[Term]) -> list[tuple[int, int]]:
    if terms[-1].index - terms[0].index < len(terms):
        return [(terms[0].start, terms[-1].end)]
    return [(term.start, term.end) for term in terms]


def _covered(outcome: _Outcome, side: int) -> float:
    # A sentence that is in two parts counts once, with its better counterpart.
    shares: dict[int, tuple[float, float]] = {}
    for part in outcome.parts:
        alignment = part.judged.evidence.alignment
        start = (part.a, part.b)[side].start
        shares[start] = max(shares.get(start, (0, 0)), covered(alignment, *alignment.sides[side]))
    total = sum(size for _, size in shares.values())
    total += sum(map(_content, (outcome.only_a, outcome.only_b)[side]))
    found = sum(found for found, _ in shares.values())
    return round(found / total, 4) if total else float(outcome.verdict == "same")


def _ambiguous_dates(outcome: _Outcome) -> Iterator[SamesenseWarning]:
    dates = {
        term.text
        for part in outcome.parts
        for match in part.judged.evidence.alignment.matches
        if match.relation.name in ("ambiguous value", "different value")
        for term in match.a + match.b
        if isinstance(term.value, Moment) and term.value.is_ambiguous
    }
    for date in sorted(dates):
        message = f"{date} may have the day or the month first, and wasn't taken to mean either."
        yield SamesenseWarning(message, "ambiguous_date")
