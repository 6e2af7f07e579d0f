"""Turning linked sentences into segments, with offsets into the caller's own documents."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from samesense.compare.decide import Parts, decide
from samesense.compare.pairing.links import Links, Runs
from samesense.compare.policy import Policy
from samesense.errors import SamesenseWarning
from samesense.jobs.diff.edits import Edits
from samesense.jobs.diff.result import Diff, Segment, Status
from samesense.models.inputs import Pair
from samesense.models.protocols import DECIMALS, TOP_SCORE
from samesense.results import Explanation, Span, difference
from samesense.text.language import looks_english

_STATUSES: dict[str, Status] = {"same": "reworded", "conflict": "conflict"}
_SAMPLED_SENTENCES = 100


def assemble(edits: Edits, documents: Pair, policy: Policy, fingerprint: str) -> Diff:
    links, told = edits.links, edits.explanations
    segments, warnings = tuple(_segments(edits, documents)), _warnings(edits)
    parts = Parts(
        [told[runs].verdict if runs in told else "same" for runs in links],
        only_a=bool(links.free(0)),
        only_b=bool(links.free(1)),
        unreadable=any(each.code in ("blank", "not_english") for each in warnings),
    )
    verdict = decide(parts, policy).verdict
    covered = _covered(edits, 0), _covered(edits, 1)
    return Diff(verdict, segments, *covered, warnings, *documents, fingerprint)


def _segments(edits: Edits, documents: Pair) -> Iterator[Segment]:
    """In b's order. A removed sentence stays after the one that it followed."""
    links = edits.links

    def alone(side: int, index: int) -> Span:
        sentence = links.sentences[side][index]
        return _span(documents[side], sentence.start, sentence.end)

    def removed_from(index: int) -> Iterator[Segment]:
        while links.is_free(0, index):
            yield Segment("removed", alone(0, index), None, None, False, ())
            index += 1

    in_order = _in_order(links)
    yield from removed_from(0)
    for index in range(len(links.sentences[1])):
        runs = links.of[1].get(index)
        if runs is None:
            yield Segment("added", None, alone(1, index), None, False, ())
        elif index == runs.b.start:
            yield _linked(edits, runs, documents, moved=runs.a.start not in in_order)
            yield from removed_from(runs.a.stop)


def _in_order(links: Links) -> set[int]:
    """Where in a they start: the most links that keep their order."""
    by_b = [runs.a.start for runs in sorted(links, key=lambda runs: runs.b.start)]
    blocks = LCSseq.editops(by_b, sorted(by_b)).as_matching_blocks()
    return {start for block in blocks for start in by_b[block.a : block.a + block.size]}


def _linked(edits: Edits, runs: Runs, documents: Pair, *, moved: bool) -> Segment:
    passages = edits.links.passages(runs)
    a, b = (_span(text, p.start, p.end) for text, p in zip(documents, passages, strict=True))
    explanation = edits.explanations.get(runs)
    if explanation is None or passages[0].text == passages[1].text:
        return Segment("same", a, b, TOP_SCORE, moved, ())
    differences = tuple(
        difference(
            each.kind,
            [_span(documents[0], a.start + s.start, a.start + s.end) for s in each.a],
            [_span(documents[1], b.start + s.start, b.start + s.end) for s in each.b],
        )
        for each in explanation.differences
    )
    status = _STATUSES.get(explanation.verdict, "related")
    return Segment(status, a, b, round(explanation.score, DECIMALS), moved, differences)


def _span(document: str, start: int, end: int) -> Span:
    return Span(start, end, document[start:end])


def _covered(edits: Edits, side: int) -> float:
    links = edits.links
    in_other = set(links.texts[1 - side])
    found = total = 0.0
    for index, text in enumerate(links.texts[side]):
        runs = links.of[side].get(index)
        share = _share(edits.explanations.get(runs), side) if runs else float(text in in_other)
        words = len(text.split())
        found, total = found + share * words, total + words
    # Rounding mustn't turn nearly all into all.
    return min(round(found / total, 4), 1.0 if found == total else 0.9999) if total else 0.0


def _share(told: Explanation | None, side: int) -> float:
    if told is None or told.verdict == "same":
        return 1.0
    return (told.a_covered, told.b_covered)[side]


def _warnings(edits: Edits) -> tuple[SamesenseWarning, ...]:
    links = edits.links
    if not all(links.texts):
        return (SamesenseWarning("A document is blank, so nothing was compared.", "blank"),)
    raised = [each for told in edits.explanations.values() for each in told.warnings]
    found = {str(each): each for each in raised if each.code != "not_english"}
    if unjudged := sum(each.code == "not_english" for each in raised):
        message = (
            f"Changed sentences that don't look like English ({unjudged:,}) weren't judged, "
            "and are listed as related."
        )
        found[message] = SamesenseWarning(message, "not_english")
    elif links.texts[0] != links.texts[1] and any(map(_is_foreign, links.texts)):
        message = "A document doesn't look like English, so rewordings in it may be missed."
        found[message] = SamesenseWarning(message, "not_english")
    return tuple(found.values())


def _is_foreign(sentences: Sequence[str]) -> bool:
    sample = sentences[:: len(sentences) // _SAMPLED_SENTENCES + 1]
    return not looks_english(" ".join(sample))
