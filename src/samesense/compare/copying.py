"""How a claim was cut from its source, if it was: a summary's faults lie at its seams."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from samesense.compare.one_way import BREAKS, PERSONS
from samesense.text.analysis import Sentence
from samesense.text.terms import MARK

# So many words in a row are copied, not chance.
_COPIED_RUN = 3
# With this share of a claim copied from a second place, it is surely in two pieces.
_SECOND_PLACE = 0.25
_MOSTLY_COPIED = 0.75
# In words.
_SHORT_TO_LONG = 8, 24


class _Piece(NamedTuple):
    """A run of a claim's terms, and where a sentence of the source has it."""

    start: int
    end: int
    sentence: Sentence
    at: int


def copying_signals(claim: Sentence, sentences: Sequence[Sentence]) -> dict[str, float]:
    """A claim that is copied word for word, but from no one place, was spliced together."""
    said, *source = ([t.key for t in s.terms if t.kind != MARK] for s in (claim, *sentences))
    pieces, size = [*_pieces(claim, sentences)], max(1, len(said))
    words = (sum(t.kind != MARK for t in claim.terms[p.start : p.end]) for p in pieces)
    copied = sum(count for count in words if count >= min(_COPIED_RUN, size)) / size
    in_order = max(LCSseq.similarity(said, keys) for keys in source) / size
    has_seam = any(_is_seam(claim, *pair) for pair in pairwise(pieces))
    return {
        "copied": copied,
        "in_order": in_order,
        "length": float(np.interp(size, _SHORT_TO_LONG, (0, 1))),
        "spliced": copied**2 * min(1, max(0, copied - in_order) / _SECOND_PLACE),
        "seam": copied**2 * has_seam,
    }


def _pieces(claim: Sentence, sentences: Sequence[Sentence]) -> Iterator[_Piece]:
    """From the left, the longest runs of its terms that the source has too."""
    places = [(sentence, term.index) for sentence in sentences for term in sentence.terms]

    def piece(start: int, sentence: Sentence, at: int) -> _Piece:
        pairs = zip(claim.terms[start:], sentence.terms[at:], strict=False)
        size = sum(1 for _ in takewhile(lambda pair: pair[0].key == pair[1].key, pairs))
        return _Piece(start, start + size, sentence, at)

    start = 0
    while start < len(claim.terms):
        key = claim.terms[start].key
        found = (piece(start, each, at) for each, at in places if each.terms[at].key == key)
        longest = max(found, key=lambda each: each.end, default=None)
        if longest and (longest.end > start + 1 or claim.terms[start].is_content):
            yield longest
        start = longest.end if longest else start + 1


def _is_seam(claim: Sentence, first: _Piece, second: _Piece) -> bool:
    """Whether the claim jumps, within a clause, to another sentence or back in the same one."""
    if second.start - first.end > 1 or second.end - first.start <= _COPIED_RUN:
        return False
    joint = claim.terms[first.end - 1 : second.start + 1]
    before = second.sentence.at(second.at - 1)
    # A name may rightly stand in for a pronoun.
    if any(term.kind in BREAKS for term in joint) or (before and before.key in PERSONS):
        return False
    return first.sentence is not second.sentence or second.at < first.at + first.end - first.start


def claim_kind(signals: Mapping[str, float]) -> str:
    """Which head weighs its signals. Judges trust a copy too much, and a rewording too little."""
    return "copied" if signals["copied"] >= _MOSTLY_COPIED else "reworded"
