"""Pairs of new texts that share a subject or many words, for the teacher to score.

A shortlist hands the model just such pairs, and they are the ones that it overrates.
"""

import random
from collections.abc import Sequence
from itertools import combinations, islice, product
from pathlib import Path

from recipes.distilling.examples import Example, Teacher, labelled
from recipes.distilling.lists import continued
from recipes.distilling.mining import close_pairs, is_short, unsure
from recipes.families import Family, families
from recipes.sources import SourcePair
from samesense.models.inputs import Pair

# For each kind of family and heading of a list, the levels that start one.
_STARTS = {
    ("questions", "Related questions"): ("original", "details", "topic", "lookalike"),
    ("questions", "Other ways to ask the same question"): ("free",),
    ("answers", "Advice from the forum"): ("original", "details"),
    ("answers", "Other ways to say the same thing"): ("free",),
    ("prose", "Key points"): ("original",),
}
_WITHIN_A_LIST = 3
# For each list.
_ACROSS_LISTS, _SPLICED = 2, 2


def look_alike_examples(teacher: Teacher, work: Path) -> list[Example]:
    pairs = look_alike_pairs(sampled_lists(families(), work), random.Random(0))
    return [unsure(example) for example in labelled(pairs, teacher)]


def look_alike_pairs(lists: dict[str, list[list[str]]], rng: random.Random) -> list[SourcePair]:
    pairs = []
    for kind, own in lists.items():
        choices = (list(combinations(texts, 2)) for texts in own)
        within = [p for each in choices for p in rng.sample(each, min(_WITHIN_A_LIST, len(each)))]
        across = close_pairs(own, _ACROSS_LISTS * len(own), rng)
        mixed = (spliced(pair, rng) for pair in rng.sample(within + across, len(within + across)))
        found = [*within, *across, *islice(filter(None, mixed), _SPLICED * len(own))]
        pairs += [
            SourcePair(f"mined/listed-{kind}", row, a, b, "unscored")
            for row, (a, b) in enumerate(found)
            if is_short(a, b)
        ]
    return pairs


def spliced(pair: Pair, rng: random.Random) -> Pair | None:
    """One of the texts, and a mix of both that changes over at a word that they share."""
    first, second = (text.split() for text in rng.sample(pair, 2))
    mixes = [
        first[:i] + second[j:]
        for i, j in product(range(1, len(first)), range(1, len(second)))
        if first[i] == second[j]
    ]
    mixes = [mix for mix in mixes if mix not in (first, second)]
    return (rng.choice(pair), " ".join(rng.choice(mixes))) if mixes else None


def sampled_lists(written: Sequence[Family], work: Path) -> dict[str, list[list[str]]]:
    """For each kind of family, lists that start with one of its texts."""
    lists: dict[str, list[list[str]]] = {}
    for (kind, heading), levels in _STARTS.items():
        own = [family for family in written if family.source == f"graded/{kind}"]
        # Those of like length share a batch, to waste little on padding.
        starts = sorted((family.members[level] for family in own for level in levels), key=len)
        for start, rest in zip(starts, continued(heading, starts, work), strict=True):
            lists.setdefault(kind, []).append(list(dict.fromkeys([start, *rest])))
    return lists
