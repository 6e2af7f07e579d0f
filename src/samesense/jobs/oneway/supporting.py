"""`support`: cutting a text into claims, and ruling on each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samesense.compare.copying import claim_kind
from samesense.compare.decide import OneWay, decide
from samesense.compare.one_way import chance, claim_signals, same_by_form
from samesense.errors import SamesenseWarning
from samesense.jobs.oneway import Case
from samesense.jobs.oneway.checker import (
    Checker,
    Examined,
    lacking_spans,
    says_no_more,
    spans_of,
    stance,
)
from samesense.jobs.oneway.results import Citation, Claim, Support, SupportVerdict
from samesense.jobs.oneway.source import opens_with_pronoun
from samesense.lexicon.confidence import EVEN
from samesense.models.inputs import Pair, language_remedy
from samesense.models.protocols import DECIMALS, Inference, answer_pair
from samesense.results import DETAIL, Span, difference
from samesense.text.analysis import Sentence, analysed
from samesense.text.passages import Passage, passages_of

_NAMES = "the claim", "the source"
_WORST_FIRST: tuple[SupportVerdict, ...] = ("contradicted", "unsupported", "unknown", "supported")
_VERDICTS: dict[str, SupportVerdict] = {"same": "supported", "conflict": "contradicted"}
_LIST_MARKER = re.compile(r"(?:[-*+•]|#+|\d{1,2}[.)])\s+(?=\S)")
# As in "Pro is $20 [1][2]." and "It is free.[^3] Ask us.": where a clause ends.
_NUMBERS = r"(?: ?\[\^?\d{1,2}(?:[,-] ?\d{1,2}){0,9}\]){1,9}"
_CITATIONS = re.compile(rf"(?<=[.!?]){_NUMBERS}|(?<=\S){_NUMBERS}(?=[.,;!?]|\r?$)", re.MULTILINE)
# A sentence with less than this of its words in the source has no evidence worth showing.
_LEAST_COVERED = 0.1
# In full words' worth: an answer of no more than this, with no verb, needs its question.
_FRAGMENT = 5
_BLANK = SamesenseWarning("The claim or its source is blank, so nothing was checked.", "blank")
_FOREIGN = SamesenseWarning(
    f"A text doesn't look like English, so it wasn't checked. {language_remedy()}", "not_english"
)


def supports(
    checker: Checker, cases: Sequence[Case], *, every_sentence: bool = False
) -> list[Support]:
    """For checked cases, without warnings. With `every_sentence`, questions are claims too."""
    examined = [list(examine_claims(checker, case, every_sentence)) for case in cases]
    pairs = [*dict.fromkeys(pair for each in examined for _, pair in each if pair)]
    # As one batch, for all the judge's cores.
    inferences = dict(zip(pairs, checker.judge.judge(pairs) if pairs else (), strict=True))
    results = []
    for case, each in zip(cases, examined, strict=True):
        claims = [_claim(checker, one, inferences[pair] if pair else None) for one, pair in each]
        verdicts = {claim.verdict for claim in claims} or {"unknown"}
        doubt = _FOREIGN if claims and checker.source(case.against).lines else _BLANK
        results.append(
            Support(
                verdict=min(verdicts, key=_WORST_FIRST.index),
                probability=min((claim.probability for claim in claims), default=0.0),
                claims=tuple(_as_written(claim, case.text) for claim in claims),
                warnings=(doubt,) * ("unknown" in verdicts),
                claim=case.text,
                fingerprint=checker.model.fingerprint,
            )
        )
    return results


def examine_claims(
    checker: Checker, case: Case, every_sentence: bool = False
) -> Iterator[tuple[Examined | Passage, Pair | None]]:
    """Each claim, examined if it can be, with the pair for the judge if that is needed."""
    source, question = checker.source(case.against), checker.asked(case.question)
    sentences = [place for place in map(_unmarked, passages_of(_uncited(case))) if place.text]
    claims = [_without_yes(p) for p in sentences if _claims_something(analysed(p.text))]
    subject = ""
    for place in sentences if every_sentence else claims or sentences:
        text, context = checker.seen(place.text), ""
        if question and _is_fragment(checker.analysed(text)):
            text, context = _as_statement(question, analysed(text)), question
        elif opens_with_pronoun(analysed(text)):
            context = subject or question
        else:
            subject = _subject(analysed(text))
        if not source.lines:
            yield place, None
            continue
        examined = checker.examine(place, text, source, context)
        premise, claim = source.premise(examined.found.chosen), examined.sentence.text
        cited = (source.lines[at].sentence for at in examined.cited)
        is_copy = not context and any(same_by_form(each, examined.sentence) for each in cited)
        if is_copy or examined.objection is not None:
            yield examined, None
        elif not (checker.can_read(claim) and checker.can_read(premise)):
            yield place, None
        else:
            is_bare = context == question and question and claim == checker.seen(place.text)
            yield examined, answer_pair(question, claim, premise) if is_bare else (premise, claim)


def _uncited(case: Case) -> str:
    """The text with spaces for its citations' numbers, so that its offsets hold."""
    # Where the source has such brackets too, they may be data, as in "It returns [1]."
    if not _CITATIONS.search(case.text) or any(map(_CITATIONS.search, case.against)):
        return case.text
    return _CITATIONS.sub(lambda found: " " * len(found[0]), case.text)


def _as_written(claim: Claim, text: str) -> Claim:
    """With any citations back in its spans."""

    def written(span: Span) -> Span:
        return _whole(Passage(text, span.start, span.end))

    differences = tuple(replace(d, a=tuple(map(written, d.a))) for d in claim.differences)
    return replace(claim, span=written(claim.span), differences=differences)


def _unmarked(place: Passage) -> Passage:
    marker = _LIST_MARKER.match(place.source, place.start, place.end)
    return Passage(place.source, marker.end(), place.end) if marker else place


def _without_yes(place: Passage) -> Passage:
    """Of "Yes, Pro is free.", the source need only bear out the rest."""
    sentence = analysed(place.text)
    if stance(sentence) is None or says_no_more(sentence) or sentence.terms[1].text != ",":
        return place
    return Passage(place.source, spans_of(place, sentence.terms[2:3])[0].start, place.end)


def _claims_something(sentence: Sentence) -> bool:
    """Questions don't, nor do courtesies and openings such as "Here is what I found:"."""
    said = [
        term
        for term in sentence.terms
        if term.kind == "negator" or (term.is_content and not term.lexeme.is_in("courteous"))
        if term.word != "free" or "feel" not in sentence.words
    ]
    if sentence.text.endswith(":"):
        return any(term.value and not term.value.soft for term in said)
    return bool(said) and not sentence.text.endswith("?")


def _is_fragment(sentence: Sentence) -> bool:
    size = sum(weight for _, weight in sentence.weighted)
    verb = sentence.finite_verb
    # A surname may be a verb too: "Tom Cook".
    return says_no_more(sentence) or (size <= _FRAGMENT and (not verb or verb.text[0].isupper()))


def _as_statement(question: str, answer: Sentence) -> str:
    """What a short answer asserts, where that is plain: "Ann won.", or "Pro is not free."."""
    assents, asked = stance(answer) if says_no_more(answer) else None, analysed(question)
    verb, *rest = asked.terms
    asks_for_subject = verb.word == "who" and rest and rest[0].key != "do"
    if asks_for_subject and assents is None:
        return f"{answer.text.rstrip('.')}{question[verb.end :].rstrip('?')}."
    if assents is None or verb.kind not in ("auxiliary", "modal") or not rest:
        return answer.text
    # The subject ends with its first word that is no determiner, or with a run of capitals.
    last = next((t for t in rest if t.kind not in ("determiner", "possessive")), rest[0])
    for term in asked.terms[last.index + 1 :]:
        is_noun = term.is_content and asked.part_of_speech(term) == "n" and last.is_content
        if not is_noun or not any(t.is_content for t in asked.terms[term.index + 1 :]):
            break
        last = term
    predicate = question[last.end :].rstrip("?")
    return f"{question[rest[0].start : last.end]} {verb.word}{' not' * (not assents)}{predicate}."


def _subject(sentence: Sentence) -> str:
    verb = sentence.finite_verb
    return sentence.text[: verb.start].strip() if verb else ""


def _claim(checker: Checker, examined: Examined | Passage, inference: Inference | None) -> Claim:
    if isinstance(examined, Passage):
        return Claim(_whole(examined), "unknown", 0.0, (), ())
    signals, objected = examined.signals, examined.objection is not None
    texts = examined.sentence.text, examined.source.premise(examined.cited)
    if inference is None:
        follows, clashes = float(not objected), float(objected)
    elif not checker.is_english(*texts):
        # The heads weigh English words, so a judge of many languages decides, but for values.
        follows = inference.entailment * (signals["lacking_value"] < 1)
        clashes = inference.contradiction
        signals = signals if checker.policy.neutral else signals | {"covered": EVEN}
    else:
        signals, heads = claim_signals(signals, inference), checker.heads
        follows, clashes = (
            chance(heads[claim_kind(signals)], signals),
            chance(heads["contradicted"], signals),
        )
    ruling = decide(OneWay(follows, clashes, signals["covered"]), checker.policy)
    verdict = _VERDICTS.get(ruling.verdict, "unsupported")

    cited, differences = examined.cited, []
    if verdict == "contradicted":
        first, conflicts = checker.conflicts(examined)
        cited = [*dict.fromkeys([first, *cited])]
        differences = [
            difference(c.kind, c.in_claim, c.in_source, names=_NAMES, guessed=c.guessed)
            for c in conflicts
        ]
    elif verdict == "unsupported":
        written = checker.analysed(examined.place.text)
        if lacking := lacking_spans(examined.place, written, checker.lacking(examined)):
            differences = [difference(DETAIL, lacking, (), names=_NAMES)]
        cited = cited if signals["covered"] >= _LEAST_COVERED else []
    lines = [examined.source.lines[at] for at in cited]
    evidence = tuple(Citation(line.passage, _whole(line.place)) for line in lines)
    probability = round(ruling.same, DECIMALS)
    return Claim(_whole(examined.place), verdict, probability, evidence, tuple(differences))


def _whole(place: Passage) -> Span:
    return Span(place.start, place.end, place.source[place.start : place.end])
