"""Relations between clauses, whichever way round they are worded: cause, condition and order."""

from collections.abc import Iterator
from dataclasses import dataclass

from samesense.compare.alignment import Alignment, Clashes, Finding
from samesense.lexicon.confidence import PLAUSIBLE
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

# Each marker's family, and whether what precedes it is the cause, the condition or the earlier.
_MARKERS = {
    "because": ("cause", False),
    "so": ("cause", True),
    "if": ("condition", False),
    "unless": ("condition", False),
    "whenever": ("condition", False),
    "before": ("order", True),
    "then": ("order", True),
    "after": ("order", False),
}


@dataclass(frozen=True)
class Frame:
    family: str
    marker: Term
    first: tuple[Term, ...]
    second: tuple[Term, ...]


def read_frames(alignment: Alignment) -> tuple[Clashes, list[Frame]]:
    """The reversed frames, and each frame of a that has its like in b, reversed or not."""
    findings: list[Finding] = []
    cancelled: set[Term] = set()
    settled: list[Frame] = []
    frames_b = list(_frames(alignment.b))
    for x in _frames(alignment.a) if frames_b else ():
        y = next((frame for frame in frames_b if frame.family == x.family), None)
        if y is None:
            continue
        frames_b.remove(y)
        kept = _shared(alignment, x.first, y.first) + _shared(alignment, x.second, y.second)
        forth, back = _shared(alignment, x.first, y.second), _shared(alignment, x.second, y.first)
        match = alignment.match_of(x.marker)
        opposed = match is not None and match.is_opposite
        if forth and back and len(forth + back) > len(kept):
            settled.append(x)
            if not opposed:
                a = [*forth[:3], x.marker, *back[:3]]
                b = [
                    y.marker,
                    *(p for term in forth[:3] + back[:3] for p in alignment.partners(term)),
                ]
                findings.append(Finding("role", tuple(a), tuple(b), PLAUSIBLE if kept[1:] else 1))
        elif len(kept) > len(forth + back):
            settled.append(x)
            if match and opposed and len(kept) > 1:
                cancelled.update([*match.a, *match.b])
    return Clashes(findings, frozenset(cancelled)), settled


def _shared(alignment: Alignment, here: tuple[Term, ...], there: tuple[Term, ...]) -> list[Term]:
    return [t for t in here if alignment.agrees(t) and alignment.partners(t)[0] in there]


def _frames(sentence: Sentence) -> Iterator[Frame]:
    for term in sentence.terms:
        if not (found := _marker(sentence, term)):
            continue
        family, leads = found
        left, right = sentence.terms[: term.index], sentence.terms[term.index + 1 :]
        if not any(t.is_content for t in left) and term.kind != CONTENT:
            # "Because B, A" is "A because B".
            comma = next((i for i, t in enumerate(right) if t.text == ","), len(right))
            right, left = right[:comma], right[comma:]
        before, after = (tuple(t for t in part if t.is_content) for part in (left, right))
        if before and after:
            yield Frame(family, term, *((before, after) if leads else (after, before)))


def _marker(sentence: Sentence, term: Term) -> tuple[str, bool] | None:
    if term.kind != CONTENT:
        if term.key not in _MARKERS:
            return None
        before = sentence.at(term.index - 1)
        degree = term.word == "so" and before is not None and before.kind == "auxiliary"
        conditional = term.key == "then" and any(t.key == "if" for t in sentence.terms)
        return None if degree or conditional else _MARKERS[term.key]
    after = sentence.at(term.index + 1)
    if after is None or after.key == "of":
        return None
    entry, phrasal = term.lexeme, after.kind in ("preposition", "relation")
    if entry.is_in("causing") or (phrasal and entry.opens_one_in("causing", after.word)):
        return "cause", not sentence.is_passive(term)
    if entry.is_in("caused") or (phrasal and entry.opens_one_in("caused", after.word)):
        return "cause", False
    if order := entry.bases & {"precede", "follow"}:
        return "order", ("precede" in order) != sentence.is_passive(term)
    return None
