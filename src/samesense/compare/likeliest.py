"""Naming a conflict that the model is sure of and no rule saw."""

from samesense.compare.alignment import Alignment, Finding
from samesense.lexicon.confidence import EVEN
from samesense.text.analysis import LIGHT_WEIGHT, Sentence
from samesense.text.terms import Term


def likeliest_conflict(alignment: Alignment) -> Finding | None:
    """The kind that best fits the words that differ; None if no words can be blamed."""
    a, b = alignment.a, alignment.b
    loose = [m for m in alignment.substitutions if a.weight(m.a[0]) and b.weight(m.b[0])]
    if loose:
        match = max(loose, key=lambda m: a.weight(m.a[0]) + alignment.placing(m) - m.relation.trust)
        return Finding(_kind(alignment, match.a[0], match.b[0]), match.a, match.b, 0)
    left_a, left_b = (_left_over(alignment, sentence) for sentence in (a, b))
    if left_a and left_b:
        x, y = max(
            ((x, y) for x in left_a for y in left_b),
            key=lambda pair: alignment.similarity[pair[0].index][pair[1].index],
        )
        return Finding(_kind(alignment, x, y), (x,), (y,), 0)
    anchors = [m for m in alignment.matches if m.agrees and m.a[0].is_content]
    crossed = [
        (x, y)
        for i, x in enumerate(anchors)
        for y in anchors[i + 1 :]
        if y.b[0].index < x.b[0].index
    ]
    if crossed:
        first, second = max(crossed, key=lambda pair: pair[0].b[0].index - pair[1].b[0].index)
        return Finding("role", first.a + second.a, second.b + first.b, 0)
    return None


def _left_over(alignment: Alignment, sentence: Sentence) -> list[Term]:
    unmatched = alignment.unmatched(sentence)
    return [
        t for t in unmatched if sentence.weight(t) >= LIGHT_WEIGHT and t not in alignment.cancelled
    ]


def _kind(alignment: Alignment, x: Term, y: Term) -> str:
    if value := x.value or y.value:
        return value.kind
    if "negator" in (x.kind, y.kind):
        return "negation"
    if min(alignment.a.name_evidence(x), alignment.b.name_evidence(y)) >= EVEN:
        return "name"
    classes = {alignment.a.part_of_speech(x), alignment.b.part_of_speech(y)}
    return "category" if "n" in classes and x.is_content and y.is_content else "antonym"
