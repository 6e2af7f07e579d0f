"""`grade`: reading an answer as the source, and each reference as a claim upon it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from samesense.compare.decide import OneWay, decide
from samesense.compare.objections import alternative
from samesense.compare.one_way import (
    Floats,
    Head,
    chance,
    found_shares,
    judge_signals,
    lacking_signals,
    likeness,
    log_odds,
    same_by_form,
)
from samesense.errors import ModelError, SamesenseWarning
from samesense.jobs.oneway import Case
from samesense.jobs.oneway.checker import (
    Checker,
    Examined,
    lacking_spans,
    says_no_more,
    spans_of,
    stance,
)
from samesense.jobs.oneway.results import Grade, GradeVerdict
from samesense.lexicon.confidence import EVEN, FIRM, LIKELY, VERY_LIKELY
from samesense.model import Model
from samesense.models.inputs import Pair, language_remedy
from samesense.models.logistic import chance_of
from samesense.models.protocols import DECIMALS, answer_pair
from samesense.results import DETAIL, Difference, difference
from samesense.text.analysis import Sentence, analysed
from samesense.text.passages import Passage, passages_of
from samesense.text.terms import MARK, Term

#: The setting in which `calibrate` keeps a teacher's standard: these heads, of these signals.
MARKING = "marking"
STANDARD = ("correct", "partial", "credit")
STANDARD_SIGNALS = ("bias", "correct", "partial", "covered")

_NAMES = "the answer", "the reference"
# A longer reference is read in parts, each with the sentences of the answer that bear on it.
_PART_CHARACTERS = 360
# A reference of up to so many words is a fact to be found, and a longer one an explanation.
_FACT_WORDS = 6
# What is longer is a clause, and not an item of a list.
_ITEM_WORDS = 2
_DENYING = ("not", "never", "neither", "nor", "instead of", "no longer")
_PARTIAL_CREDIT = 0.5
_BLANK = SamesenseWarning("The answer or its reference is blank, so it has no grade.", "blank")
_FOREIGN = SamesenseWarning(
    f"A text doesn't look like English, so it has no grade. {language_remedy()}", "not_english"
)


@dataclass
class Attempt:
    """An answer set against one reference."""

    case: Case
    reference: str
    question: Sentence
    parts: list[Examined]
    #: For each part, its text and what the answer says on it.
    pairs: list[Pair]
    signals: dict[str, float]
    is_english: bool
    #: Whether it is right, where form alone says so, and what is wrong if it is not.
    settled: bool | None = None
    fault: Difference | None = None

    @property
    def kind(self) -> str:
        """Which head weighs its signals."""
        return "fact" if len(self.reference.split()) <= _FACT_WORDS else "explanation"


def grades(checker: Checker, cases: Sequence[Case]) -> list[Grade]:
    """For checked cases, without warnings."""
    standard = _standard_of(checker.model)
    return [
        _grade(checker, best_of(checker, attempts), standard)
        if attempts
        else _unknown(checker, case)
        for case, attempts in zip(cases, read_attempts(checker, cases), strict=True)
    ]


def read_attempts(checker: Checker, cases: Sequence[Case]) -> list[list[Attempt]]:
    """For each case, one for each reference that can be read, with all of its signals."""
    attempts = [list(_attempts(checker, case)) for case in cases]
    attempts = [[one for one in each if one.settled][:1] or each for each in attempts]
    unsettled = [one for each in attempts for one in each if one.settled is None]
    if not (read := [(one.question.text, *pair) for one in unsettled for pair in one.pairs]):
        return attempts
    for_judge = [answer_pair(*each) for each in read]
    # With the question, "it" has a meaning. Without it, repeating it earns nothing.
    bare = [(wanted, answer) for _, wanted, answer in read]
    led = [(f"{asked} {a}".strip(), f"{asked} {b}".strip()) for asked, a, b in read]
    scores = (checker.usual.score_batch(bare) + checker.usual.score_batch(led)) / 2
    inferences = list(checker.judge.judge(for_judge))
    is_taught = all(each.correct is not None for each in inferences)
    marks = inferences if is_taught else checker.small_judge.judge(for_judge)
    rows = (
        judge_signals(inference) | {"correct": log_odds(mark.correct or 0), "score": float(score)}
        for inference, mark, score in zip(inferences, marks, scores, strict=True)
    )
    for attempt in unsettled:
        attempt.signals |= _mean([*islice(rows, len(attempt.parts))], attempt.parts)
    return attempts


def best_of(checker: Checker, attempts: Sequence[Attempt]) -> Attempt:
    return max(attempts, key=lambda each: (chances(checker, each)[0], each.signals["covered"]))


def chances(checker: Checker, attempt: Attempt) -> tuple[float, float]:
    """That it is right; and that, if it isn't, a part of it is."""
    if attempt.settled is not None:
        return float(attempt.settled), 0
    if attempt.is_english:
        heads = checker.heads[attempt.kind], checker.heads["partial"]
        right, partly = (chance(head, attempt.signals) for head in heads)
    else:
        right, partly = _chances_in_any_language(attempt.signals)
    if lacks_an_item(attempt):
        right = min(right, attempt.signals["covered"] * EVEN)
    # One word or figure has no parts.
    return right, partly * (sum(t.is_content for t in attempt.parts[0].sentence.terms) > 1)


def _chances_in_any_language(signals: Mapping[str, float]) -> tuple[float, float]:
    """With no head, since those weigh English words. An answer is right if the judge says so, or if
    it has the reference's words and the judge finds nothing against them."""
    follows, clashes = (float(chance_of(signals[name])) for name in ("entailment", "contradiction"))
    # A quarter of the reference is then a part of it.
    partly = math.sqrt(signals["covered"]) * (1 - clashes)
    return max(follows, signals["contained"] * (1 - clashes)), partly


def lacks_an_item(attempt: Attempt) -> bool:
    """Whether it has some of a list, "heat, fuel and oxygen", and nothing in place of the rest."""
    part, *others = attempt.parts
    keys = {term.key for term in part.sentence.terms}
    if others or not {",", "and"} <= keys or attempt.signals["to_the_point"] < VERY_LIKELY:
        return False
    shares = {t: n for (t, _), n in zip(part.sentence.weighted, part.found.anywhere, strict=True)}
    runs = groupby(part.sentence.terms, lambda term: term.key in (",", "and"))
    items = ([shares[t] for t in run if t.is_content and t in shares] for _, run in runs)
    return any(max(item) < EVEN for item in items if 0 < len(item) <= _ITEM_WORDS)


def credit_of(right: float, partly: float) -> float:
    return right + (1 - right) * partly * _PARTIAL_CREDIT


def marking_signals(checker: Checker, attempt: Attempt) -> dict[str, float]:
    """What a teacher's own standard is learned from."""
    values = [1, *map(log_odds, chances(checker, attempt)), attempt.signals["covered"] - EVEN]
    return dict(zip(STANDARD_SIGNALS, values, strict=True))


def _standard_of(model: Model) -> Mapping[str, Head] | None:
    if not (stated := model.saved.settings.get(MARKING) if model.can_be_saved else None):
        return None
    try:
        return {head: {n: float(stated[head][n]) for n in STANDARD_SIGNALS} for head in STANDARD}
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(f"The model {model.name} has a damaged marking: {error!r}.") from error


def _attempts(checker: Checker, case: Case) -> Iterator[Attempt]:
    source, asked = checker.source((case.text,)), checker.asked(case.question)
    for reference in dict.fromkeys(case.against) if source.lines else ():
        places = _parts(reference)
        if not (parts := [checker.examine(p, checker.seen(p.text), source) for p in places]):
            continue
        question, pairs, rows = checker.analysed(asked), [], []
        for part in parts:
            answer = part.source.read_with(part.cited)
            pairs.append((part.sentence.text, answer))
            rows.append(_word_signals(checker, part, checker.analysed(answer), question))
        # A few words, such as a name or a motto, are in the language of their question.
        texts = [
            asked if asked and len(t.split()) <= _FACT_WORDS else t for t in (case.text, reference)
        ]
        is_english = checker.is_english(*texts)
        attempt = Attempt(case, reference, question, parts, pairs, _mean(rows, parts), is_english)
        given, wanted = checker.seen(case.text), checker.seen(reference)
        # By the English rules, 1.000 is 1.
        is_short = len(parts) == len(source.lines) == 1 and not checker.policy.neutral
        is_equal = is_short and same_by_form(analysed(given), analysed(wanted))
        if is_equal or _bare(given) == _bare(wanted):
            attempt.settled = True
        elif is_english:
            _settle(checker, attempt)
        elif not all(map(checker.can_read, texts)):
            continue
        yield attempt


def _parts(reference: str) -> list[Passage]:
    parts: list[Passage] = []
    for place in (place for place in passages_of(reference) if place.text):
        if parts and place.end - parts[-1].start <= _PART_CHARACTERS:
            place = Passage(reference, parts.pop().start, place.end)
        parts.append(place)
    return parts


def _mean(rows: Sequence[Mapping[str, float]], parts: Sequence[Examined]) -> dict[str, float]:
    sizes = [len(part.sentence.text) for part in parts]
    return {name: float(np.average([row[name] for row in rows], weights=sizes)) for name in rows[0]}


def _bare(text: str) -> str:
    return text.casefold().removesuffix(".").removesuffix("?")


def _is_asked(term: Term, question: Sentence) -> bool:
    # Of "How many inches make a foot?", "12 inches" is the question's value, but not its words.
    if term.value:
        return any(term.word == each.word for each in question.terms)
    return any(likeness(term, each) == 1 for each in question.terms)


def _own_weights(sentence: Sentence, question: Sentence) -> Floats:
    """The weights of a text's terms, with none for those that the question has."""
    return np.array([weight * (not _is_asked(t, question)) for t, weight in sentence.weighted])


def _word_signals(
    checker: Checker, part: Examined, answer: Sentence, question: Sentence
) -> dict[str, float]:
    reference = part.sentence
    own, said = _own_weights(reference, question), _own_weights(answer, question)
    # Of "Which is larger, Earth or Mars?", a right answer has only the question's words.
    is_choice = not own.any()
    signals = lacking_signals(reference, part.found.anywhere, None if is_choice else own)
    back = found_shares(answer, [reference], checker.embed)[0]
    return signals | {
        "contained": float(signals["covered"] >= LIKELY and not is_choice),
        "to_the_point": lacking_signals(answer, back, said)["covered"] * bool(said.any()),
        "finding": part.signals["finding"],
    }


def _settle(checker: Checker, attempt: Attempt) -> None:
    """Rule on what is right or wrong by its form, however much of the reference it holds."""
    (part, *others), question = attempt.parts, attempt.question
    lines, ignore = part.source.lines, checker.policy.ignore
    wanted, given = stance(part.sentence), stance(lines[0].sentence)
    offers_choice = wanted is not None or any(term.key == "or" for term in question.terms)
    is_open = _own_weights(part.sentence, question).any() and not offers_choice
    adds = any(_own_weights(line.sentence, question).any() for line in lines)
    if _bare(question.text) == _bare(checker.seen(attempt.case.text)) or (is_open and not adds):
        attempt.fault = Difference(DETAIL, (), (), "the answer has only the question's words")
    elif wanted is not None and given == wanted:
        is_plain = not any(term.key == "or" for term in lines[0].sentence.terms[:3])
        attempt.settled = (is_plain and says_no_more(part.sentence)) or None
    elif wanted is not None and given is not None and "negation" not in ignore:
        places = lines[0].place, part.place
        attempt.fault = difference(
            "negation", *(spans_of(p, analysed(p.text).terms[:1]) for p in places)
        )
    elif attempt.kind == "fact" and wanted is None:
        faults = [each for line in lines for each in _mentions(line.place, attempt)]
        if all(each and each.kind not in ignore for each in faults):
            attempt.fault = next(iter(faults), None)
    if attempt.fault or (part.objection is not None and not others):
        attempt.settled = False


def _mentions(place: Passage, attempt: Attempt) -> Iterator[Difference | None]:
    """For each run of the reference's words in a sentence, how it is denied or hedged, if it is."""
    sentence, reference = analysed(place.text), analysed(attempt.parts[0].place.text)
    words = [term for term in reference.terms if term.is_content]
    words = [term for term in words if not _is_asked(term, attempt.question)] or words
    is_negative = any(term.kind == "negator" for term in reference.terms)
    runs = groupby(sentence.terms, lambda term: any(likeness(word, term) == 1 for word in words))
    for run in ([*run] for is_hit, run in runs if is_hit):
        denial = None if is_negative else _denial(sentence, run[0])
        if blamed := denial or alternative(sentence, run[0], run[-1], reference):
            span = place.span(min(blamed.start, run[0].start), max(blamed.end, run[-1].end))
            kind = "negation" if denial else blamed.value.kind if blamed.value else "name"
            message = f"the answer {'denies it' if denial else 'hedges'}: {span.text}"
            yield Difference(kind, (span,), (), message)
        else:
            yield None


def _denial(sentence: Sentence, term: Term) -> Term | None:
    """The "not" of "It is in Lyon, not in Paris"."""
    for before in sentence.leftwards(term):
        if before.key in _DENYING:
            return before
        if before.is_content or before.kind in (MARK, "coordinator", "connective", "relation"):
            break
    return None


def _unknown(checker: Checker, case: Case) -> Grade:
    reference = next(filter(checker.seen, case.against), case.against[0])
    doubt = _FOREIGN if checker.seen(case.text) and checker.seen(reference) else _BLANK
    return Grade("unknown", 0.0, (), (), (doubt,), case.text, reference, checker.model.fingerprint)


def _grade(checker: Checker, attempt: Attempt, standard: Mapping[str, Head] | None) -> Grade:
    signals, (right, partly) = attempt.signals, chances(checker, attempt)
    credit, clashes = credit_of(right, partly), 1.0
    if attempt.settled is None:
        clashes = max(float(chance_of(signals["contradiction"])), signals["finding"] >= FIRM)
        if standard:
            taught = marking_signals(checker, attempt)
            right, partly, credit = (chance(standard[head], taught) for head in STANDARD)
    ruling = decide(OneWay(right, clashes, signals["covered"]), checker.policy)
    verdict: GradeVerdict = "partial" if partly >= EVEN else "incorrect"
    differences, missing = [attempt.fault] if attempt.fault else [], []
    if ruling.verdict == "same":
        verdict, credit = "correct", credit if right >= EVEN else max(credit, ruling.same)
    for part in attempt.parts if verdict != "correct" else ():
        if not attempt.fault and (ruling.verdict == "conflict" or part.objection is not None):
            _, conflicts = checker.conflicts(part)
            differences += [
                difference(c.kind, c.in_source, c.in_claim, names=_NAMES, guessed=c.guessed)
                for c in conflicts
            ]
        lacking = [t for t in checker.lacking(part) if not _is_asked(t, attempt.question)]
        missing += lacking_spans(part.place, checker.analysed(part.place.text), lacking)
    return Grade(
        verdict=verdict,
        credit=round(credit, DECIMALS),
        missing=tuple(missing),
        differences=tuple(differences),
        warnings=(),
        answer=attempt.case.text,
        reference=attempt.reference,
        fingerprint=checker.model.fingerprint,
    )
