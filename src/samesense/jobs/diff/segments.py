"""Turning linked sentences into segments, with offsets into the documents' texts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from samesense.compare.decide import Parts, decide
from samesense.compare.pairing.links import Runs
from samesense.compare.policy import Policy
from samesense.errors import SamesenseWarning
from samesense.io.documents import Document
from samesense.jobs.diff.edits import Edits
from samesense.jobs.diff.marks import (
    BETWEEN_SPACES,
    changed_links,
    changed_words,
    changes_code,
    span_of,
)
from samesense.jobs.diff.result import Diff, Segment, Status
from samesense.jobs.diff.structure import Shift, Structure
from samesense.models.inputs import language_remedy
from samesense.models.protocols import DECIMALS, TOP_SCORE
from samesense.results import DETAIL, Difference, Explanation, Verdict, difference, relocated
from samesense.text.language import in_two_languages, looks_english

_SAMPLED_SENTENCES = 100
#: Headings that differ in one of these ways say the opposite of each other.
_OPPOSING = ("negation", "antonym")


class _Judged(NamedTuple):
    segment: Segment
    verdict: Verdict
    told: Explanation | None


def assemble(edits: Edits, policy: Policy, fingerprint: str) -> Diff:
    links, documents = edits.links, edits.documents
    structure = Structure(links, edits.outlines)
    shifts = structure.shifts()
    headings = list(dict.fromkeys(each.headings for each in shifts.values() if each.headings))
    opposed = {
        pair
        for pair, told in zip(headings, edits.explained(headings), strict=True)
        if any(each.kind in _OPPOSING for each in told.differences)
    }
    judged = {
        runs: _judged(edits, structure, runs, shifts.get(runs), opposed, policy) for runs in links
    }
    warnings = _warnings(edits, policy)
    parts = Parts(
        [each.verdict for each in judged.values()],
        only_a=bool(links.free(0)),
        only_b=bool(links.free(1)),
        unreadable=any(each.code in ("blank", "not_english", "unread_pages") for each in warnings),
    )
    return Diff(
        decide(parts, policy).verdict,
        tuple(_segments(edits, judged)),
        _covered(edits, judged, 0),
        _covered(edits, judged, 1),
        warnings,
        documents[0].text,
        documents[1].text,
        fingerprint,
    )


def _segments(edits: Edits, judged: dict[Runs, _Judged]) -> Iterator[Segment]:
    """In b's order. A removed sentence stays after the one that it followed."""
    links = edits.links

    def alone(side: int, index: int) -> Segment:
        document, sentence = edits.documents[side], links.sentences[side][index]
        span = span_of(document.text, sentence.start, sentence.end)
        place = document.place(span.start)
        if side:
            return Segment("added", None, span, None, False, (), None, place)
        return Segment("removed", span, None, None, False, (), place, None)

    def removed_from(index: int) -> Iterator[Segment]:
        while links.is_free(0, index):
            yield alone(0, index)
            index += 1

    yield from removed_from(0)
    for index in range(len(links.sentences[1])):
        runs = links.of[1].get(index)
        if runs is None:
            yield alone(1, index)
        elif index == runs.b.start:
            yield judged[runs].segment
            yield from removed_from(runs.a.stop)


def _judged(
    edits: Edits,
    structure: Structure,
    runs: Runs,
    shift: Shift | None,
    opposed: set[tuple[str, str]],
    policy: Policy,
) -> _Judged:
    documents, passages = edits.documents, edits.links.passages(runs)
    a, b = (span_of(d.text, p.start, p.end) for d, p in zip(documents, passages, strict=True))
    is_copy = passages[0].text == passages[1].text
    told = None if is_copy or structure.only_follows_numbers(runs) else edits.explanations.get(runs)
    # A translation changes every word, so the model says which matter.
    texts = passages[0].text, passages[1].text
    is_translated = policy.neutral and in_two_languages(*texts, policy.languages)
    named = [
        relocated(
            each,
            [span_of(documents[0].text, a.start + s.start, a.start + s.end) for s in each.a],
            [span_of(documents[1].text, b.start + s.start, b.start + s.end) for s in each.b],
        )
        for each in (() if told is None else told.differences)
        if each.kind != DETAIL or is_translated
    ]
    words = [] if is_copy or is_translated else changed_words(passages, documents, named)
    if told is not None and told.verdict != "same" and not (named or words):
        words = changed_words(passages, documents, named, BETWEEN_SPACES)

    around = [*_changed_signs(edits, runs), *changed_links(passages, documents)]
    if shift:
        kind = "role" if shift.is_exchange or shift.headings in opposed else DETAIL
        around.append(Difference(kind, (a,), (b,), shift.message))
    counting = {each.kind for each in around}
    counting |= {DETAIL} if words and changes_code(passages, documents) else set()
    counting -= policy.ignore
    # Counterparts by their place or their words are related, whatever the model finds.
    verdicts: list[Verdict] = ["same" if told is None else told.verdict]
    verdicts = ["related"] if verdicts == ["unrelated"] else verdicts
    verdicts += ["related" if kind == DETAIL else "conflict" for kind in counting]
    verdict = decide(Parts(verdicts), policy).verdict

    differences = sorted([*named, *words, *around], key=lambda each: each.kind == DETAIL)
    status: Status = "conflict" if verdict == "conflict" else "related"
    if verdict == "same":
        status = "reworded" if differences or is_translated else "same"
    score = TOP_SCORE if told is None else round(told.score, DECIMALS)
    places = documents[0].place(a.start), documents[1].place(b.start)
    segment = Segment(status, a, b, score, runs in structure.moved, tuple(differences), *places)
    return _Judged(segment, verdict, told)


def _changed_signs(edits: Edits, runs: Runs) -> Iterator[Difference]:
    """Before an amount, a typed "-", "+" or ">" may be a sign as well as a bullet or a quote."""
    passages, labels, spans = edits.links.passages(runs), [], []
    for side, (outline, passage) in enumerate(zip(edits.outlines, passages, strict=True)):
        block = outline.block(runs[side].start)
        if not passage.text.lstrip("$€£¥.")[:1].isdigit() or passage.start != block.start:
            return
        labels.append(block.label.replace("–", "-"))
        end = block.start + len(block.label) * block.text.startswith(block.label)
        spans.append([span_of(outline.document.text, block.start, end)] * (end > block.start))
    changed = {*labels}
    if len(changed) > 1 and (">" in changed or changed <= {"-", "+", ""}):
        yield difference("quantity" if changed == {"-", "+"} else DETAIL, *spans)


def _covered(edits: Edits, judged: dict[Runs, _Judged], side: int) -> float:
    links = edits.links
    in_other = set(links.texts[1 - side])
    found = total = 0.0
    for index, text in enumerate(links.texts[side]):
        runs, words = links.of[side].get(index), len(text.split())
        found += _found(judged[runs], side, words) if runs else words * (text in in_other)
        total += words
    # Rounding mustn't turn nearly all into all.
    return min(round(found / total, 4), 1.0 if found == total else 0.9999) if total else 0.0


def _found(judged: _Judged, side: int, words: int) -> float:
    """How many of a sentence's words have their meaning in its counterpart."""
    segment, verdict, told = judged
    if verdict == "same":
        return words
    share = 1 if told is None else (told.a_covered, told.b_covered)[side]
    # A word that counts as changed isn't found, though the model may take it for a synonym.
    is_marked = any((each.a, each.b)[side] for each in segment.differences)
    return min(share * words, words - is_marked)


def _warnings(edits: Edits, policy: Policy) -> tuple[SamesenseWarning, ...]:
    links = edits.links
    read = [each for document in edits.documents for each in document.warnings]
    if not all(links.texts):
        return (SamesenseWarning("A document is blank, so nothing was compared.", "blank"), *read)
    raised = [each for told in edits.explanations.values() for each in told.warnings]
    found = {str(each): each for each in [*read, *raised] if each.code != "not_english"}
    if unjudged := sum(each.code == "not_english" for each in raised):
        message = (
            f"Changed sentences that don't look like English ({unjudged:,}) weren't judged, "
            f"and are listed as related. {language_remedy()}"
        )
        found[message] = SamesenseWarning(message, "not_english")
    elif (
        not policy.languages
        and links.texts[0] != links.texts[1]
        and any(map(_is_foreign, links.texts))
    ):
        message = "A document doesn't look like English, so rewordings in it may be missed."
        message += f" {language_remedy()}"
        found[message] = SamesenseWarning(message, "not_english")
    return (*found.values(), *_changed_heads(*edits.documents))


def _changed_heads(a: Document, b: Document) -> Iterator[SamesenseWarning]:
    if a.format == b.format and set(a.running_heads) != set(b.running_heads):
        old, new = (
            " | ".join(head for head in own.running_heads if head not in other.running_heads)
            for own, other in ((a, b), (b, a))
        )
        message = f'The running heads, which are left out, differ: "{old}" vs "{new}".'
        yield SamesenseWarning(message, "running_heads")


def _is_foreign(sentences: Sequence[str]) -> bool:
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    return not looks_english(" ".join(sample))
