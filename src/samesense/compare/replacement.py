"""One word put for another in texts that are otherwise alike: install and learn.

An encoder rates such texts alike if the two words share a topic, so the verdict needs to know
whether anything else vouches for the change.
"""

from samesense.compare.alignment import Alignment, Match
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, Term

REPLACEMENT_SIGNALS = ("replaced", "replaced_by_near", "replaced_in_place", "replaced_verb")
# In a text of up to this many content words, one replaced word counts in full.
_SHORT = 4


def replacement_signals(alignment: Alignment) -> dict[str, float]:
    """All are 0 unless each text has just one full word that the other lacks."""
    signals = dict.fromkeys(REPLACEMENT_SIGNALS, 0.0)
    changed_a, changed_b = (_changed(alignment, own, other) for own, other in alignment.sides)
    if not len(changed_a) == len(changed_b) == 1:
        return signals
    x, y = changed_a[0], changed_b[0]
    match = alignment.match_of(x) if alignment.are_matched(x, y) else None
    if match and match.relation.name in ("similar", "broader", "narrower"):
        return signals | {"replaced_by_near": 1.0}
    signals["replaced"] = 1
    if match and _is_otherwise_copied(alignment, match):
        # A paraphrase seldom changes one word only. The fewer the others, the more it matters.
        weight = min(1, _SHORT / sum(m.a[0].is_content for m in alignment.matches))
        verbs = alignment.a.part_of_speech(x) == alignment.b.part_of_speech(y) == "v"
        signals |= {"replaced_in_place": weight, "replaced_verb": weight * verbs}
    return signals


def _is_otherwise_copied(alignment: Alignment, replaced: Match) -> bool:
    """Whether the other content words are the very same, and all in the same order."""
    a, b = (
        [t.word if alignment.match_of(t) is not replaced else "" for t in own.terms if t.is_content]
        for own, _ in alignment.sides
    )
    return a == b


def _changed(alignment: Alignment, own: Sentence, other: Sentence) -> list[Term]:
    return [
        term
        for term, weight in own.weighted
        if term.kind == CONTENT
        and weight == 1
        and not (alignment.agrees(term) or term in alignment.cancelled or term.key in other.keys)
    ]
