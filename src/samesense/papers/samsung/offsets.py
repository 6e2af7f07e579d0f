"""Tracing tokens of a text whose values were rewritten back to the text as it was."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

Span = tuple[int, int]

_PIECE = re.compile(r"\w+|\S")


def source_tokens(
    source: str, rewritten: str, tokens: Sequence[Span]
) -> tuple[list[Span], list[int]]:
    """Spans in `source`, and which of them each token belongs to.

    The tokens of one rewritten stretch ("2", "kg") share one span ("two kilos").
    """
    if source == rewritten:
        return list(tokens), list(range(len(tokens)))
    origins = _origins(source, rewritten)
    spans: list[Span] = []
    owners = []
    for first, stop in tokens:
        start, end = origins[first][0], origins[stop - 1][1]
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
        owners.append(len(spans) - 1)
    return spans, owners


def _origins(source: str, rewritten: str) -> list[Span]:
    """For each character of `rewritten`, where it came from."""
    old, new = list(_PIECE.finditer(source)), list(_PIECE.finditer(rewritten))
    origins = [(0, 0)] * len(rewritten)
    done_old = done_new = 0
    for block in Indel.editops([p[0] for p in old], [p[0] for p in new]).as_matching_blocks():
        # What was added without replacing anything goes with the piece before it.
        replaced = old[done_old : block.a] or [old[max(done_old - 1, 0)]]
        for piece in new[done_new : block.b]:
            span = replaced[0].start(), replaced[-1].end()
            origins[piece.start() : piece.end()] = [span] * len(piece[0])
        done_old, done_new = block.a + block.size, block.b + block.size
        for was, piece in zip(old[block.a : done_old], new[block.b : done_new], strict=True):
            origins[piece.start() : piece.end()] = [(i, i + 1) for i in range(*was.span())]
    return origins
