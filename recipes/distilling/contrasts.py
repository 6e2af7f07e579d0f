"""The second stage's examples, which drill what the broad stage leaves weak.

After it, swapped roles score as high as rewordings, equal values in other spellings score low, and
any fluent text on the same topic tends to pass for a rewording.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby

from recipes import splits
from recipes.distilling.edits import neighbours, substitutions
from recipes.distilling.examples import Example, Teacher, labelled
from recipes.distilling.frames import role_pairs, value_pairs
from recipes.sources import SourcePair

_SUBSTITUTIONS = 1300
# This much of the broad stage is seen again, so that the rest isn't forgotten.
_REHEARSED_SHARE = 0.33


def contrast_examples(broad: Sequence[Example], teacher: Teacher, seed: int) -> list[Example]:
    rng = random.Random(seed)
    # Roles are the slowest to learn, so they are seen twice.
    pairs = [*role_pairs(), *role_pairs(), *value_pairs(rng), *_false_rewordings(rng)]
    return labelled(pairs, teacher) + rng.sample(broad, round(_REHEARSED_SHARE * len(broad)))


def _false_rewordings(rng: random.Random) -> Iterator[SourcePair]:
    originals, free_rewordings = [], []
    families = groupby(splits.pairs("train", "rewordings"), lambda pair: (pair.source, pair.row))
    for (source, row), members in families:
        pairs = list(members)
        # The last pair of each label ends in the free rewording, the conflict or the related text.
        last = {pair.label: pair.b for pair in pairs}
        if "same" in last:
            originals.append(pairs[0].a)
            free_rewordings.append(free := last.pop("same"))
            yield from (SourcePair(source, row, free, text, label) for label, text in last.items())
    for row, (a, b) in enumerate(neighbours(free_rewordings)):
        yield SourcePair("generated/neighbours", row, a, b, "unscored")
    for row, (a, b) in enumerate(substitutions(originals + free_rewordings, _SUBSTITUTIONS, rng)):
        yield SourcePair("generated/substitutions", row, a, b, "different")
