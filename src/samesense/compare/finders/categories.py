"""The papers' disjoint similar concepts: two of a kind in one place, such as red and blue."""

from collections.abc import Iterator

from samesense.compare.alignment import IN_PLACE, Alignment, Finding
from samesense.compare.finders.names import name_clash
from samesense.lexicon.confidence import UNLIKELY
from samesense.lexicon.word_lists import operator_clashes
from samesense.text.terms import CONTENT


def find_categories(alignment: Alignment) -> Iterator[Finding]:
    for match in alignment.substitutions:
        x, y = match.a[0], match.b[0]
        if name_clash(alignment, match):
            continue
        placing = alignment.placing(match)
        # "How do I" and "how do you" ask the same.
        impersonal = alignment.a.is_question and {x.key, y.key} <= {"i", "you", "we", "my", "your"}
        if match.relation.name == "contrast" and x.kind != "question" and not impersonal:
            kind, _ = operator_clashes().get((x.key, y.key), ("category", 0))
            yield Finding(kind, match.a, match.b, match.relation.trust * placing)
        elif (
            match.relation.name == "related" and x.kind == y.kind == CONTENT and placing >= IN_PLACE
        ):
            nouns = alignment.a.part_of_speech(x) == alignment.b.part_of_speech(y) == "n"
            if nouns and alignment.a.weight(x) == alignment.b.weight(y) == 1:
                # If nothing joins them, they are more often alternatives than synonyms.
                yield Finding("category", match.a, match.b, UNLIKELY)


def find_other_question(alignment: Alignment) -> Iterator[Finding]:
    """When and where don't disagree, but neither do they ask the same."""
    x, y = alignment.a.question_word, alignment.b.question_word
    if x and y and (clash := operator_clashes().get((x.key, y.key))):
        yield Finding(clash[0], (x,), (y,), clash[1])
