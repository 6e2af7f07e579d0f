"""Turning linked sentences into segments, with offsets into the caller's own documents."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from samesense.errors import SamesenseWarning
from samesense.jobs.diff.links import Links, Runs
from samesense.jobs.diff.result import Diff, Segment, Status
from samesense.models.inputs import Pair
from samesense.models.long_texts import TOP_SCORE
from samesense.results import DETAIL, Explanation, Span, Verdict, difference
from samesense.text.language import looks_english

_STATUSES: dict[str, Status] = {"same": "reworded", "conflict": "conflict"}
# Scores are repeatable to this many places.
_DECIMALS = 4
_SAMPLED_SENTENCES = 100


def assemble(links: Links, documents: Pair, ignore: frozenset[str], fingerprint: str) -> Diff:
    segments = tuple(_segments(links, documents))
    warnings = _warnings(links)
    verdict = _verdict(segments, {each.code for each in warnings}, ignore)
    covered = _covered(links, 0), _covered(links, 1)
    return Diff(verdict, segments, *covered, warnings, *documents, fingerprint)


def _segments(links: Links, documents: Pair) -> Iterator[Segment]:
    """In b's order. A removed sentence stays after the one that it followed."""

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
            yield _linked(links, runs, documents, moved=runs.a.start not in in_order)
            yield from removed_from(runs.a.stop)


def _in_order(links: Links) -> set[int]:
    """Where in a they start: the most links that keep their order."""
    by_b = [runs.a.start for runs in sorted(links.explanations, key=lambda runs: runs.b.start)]
    blocks = LCSseq.editops(by_b, sorted(by_b)).as_matching_blocks()
    return {start for block in blocks for start in by_b[block.a : block.a + block.size]}


def _linked(links: Links, runs: Runs, documents: Pair, *, moved: bool) -> Segment:
    passages = links.passages(runs)
    a, b = (_span(text, p.start, p.end) for text, p in zip(documents, passages, strict=True))
    explanation = links.explanations[runs]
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
    return Segment(status, a, b, round(explanation.score, _DECIMALS), moved, differences)


def _span(document: str, start: int, end: int) -> Span:
    return Span(start, end, document[start:end])


def _covered(links: Links, side: int) -> float:
    in_other = set(links.texts[1 - side])
    found = total = 0.0
    for index, text in enumerate(links.texts[side]):
        runs = links.of[side].get(index)
        share = _share(links.explanations[runs], side) if runs else float(text in in_other)
        words = len(text.split())
        found, total = found + share * words, total + words
    # Rounding mustn't turn nearly all into all.
    return min(round(found / total, 4), 1.0 if found == total else 0.9999) if total else 0.0


def _share(told: Explanation | None, side: int) -> float:
    if told is None or told.verdict == "same":
        return 1.0
    return (told.a_covered, told.b_covered)[side]


def _warnings(links: Links) -> tuple[SamesenseWarning, ...]:
    if not all(links.texts):
        return (SamesenseWarning("A document is blank, so nothing was compared.", "blank"),)
    explained = [told for told in links.explanations.values() if told is not None]
    raised = [each for told in explained for each in told.warnings]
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


def _verdict(segments: Sequence[Segment], doubts: set[str], ignore: frozenset[str]) -> Verdict:
    statuses = {segment.status for segment in segments}
    if "conflict" in statuses:
        return "conflict"
    if doubts & {"blank", "not_english"}:
        return "unknown"
    one_sided = {"added", "removed"}
    if statuses <= one_sided:
        return "unrelated"
    says_more = statuses & one_sided and DETAIL not in ignore
    return "related" if says_more or "related" in statuses else "same"
