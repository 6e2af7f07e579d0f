"""The last stage's examples: varied pairs that `accurate` scores, and everyday edits.

Large models get many small edits wrong too, so those keep their own labels.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from recipes import splits, written
from recipes.distilling.corpora import corpus_pairs, within
from recipes.distilling.examples import Example, Teacher, labelled, training_examples
from recipes.distilling.frames import role_pairs, value_pairs
from recipes.distilling.mining import close_pairs, mined_pairs, unsure
from recipes.distilling.swaps import swap_examples
from recipes.families import contrast_pairs, contrasts
from recipes.sources import SourcePair
from recipes.verdict.examples import small_edits

_MINED, _NEAR_CONTRASTS, _AMONG_SCORED = 9000, 4000, 3000
# Of the score of a pair that its writer scored too.
_WRITER_SHARE = 0.6
_CONTRASTS_PER_FAMILY = 5


def varied_examples(accurate: Teacher, earlier: Teacher) -> list[Example]:
    """Where a label says most, it corrects the `earlier` model's score, which costs far less."""
    rng = random.Random(1)
    taught = [unsure(example) for example in labelled(_unlabelled(rng), accurate)]
    known = labelled([*_everyday_edits(rng), *role_pairs(), *value_pairs(rng)], earlier)
    # The unscored STS pairs are among the taught ones.
    asked = {(example.a, example.b) for example in taught}
    rehearsed = [e for e in training_examples(earlier, seed=1) if (e.a, e.b) not in asked]
    return [*taught, *_scored(accurate), *known, *rehearsed, *swap_examples(seed=2)[::2]]


def _unlabelled(rng: random.Random) -> Iterator[SourcePair]:
    yield from (pair for pair in splits.pairs("train", "sts15") if pair.label == "unscored")
    yield from mined_pairs(rng)[:_MINED]
    made = corpus_pairs(rng)
    families = [list(family.members.values()) for family in contrasts()]
    made["near-contrasts"] = close_pairs(families, _NEAR_CONTRASTS, rng)
    made["among-scored"] = within(map(list, written.scored()), _AMONG_SCORED, rng)
    for name, pairs in made.items():
        for row, (a, b) in enumerate(pairs):
            yield SourcePair(f"mined/{name}", row, a, b, "unscored")


def _scored(accurate: Teacher) -> Iterator[Example]:
    pairs = [
        SourcePair("scored", row, text, other, "graded", score)
        for row, ((text, _), *others) in enumerate(each.items() for each in written.scored())
        for other, score in others
    ]
    examples = labelled(pairs, accurate)
    for example, opinion in zip(examples, accurate([(e.a, e.b) for e in examples]), strict=True):
        score = opinion + _WRITER_SHARE * (example.score - opinion)
        yield unsure(replace(example, source="mined/scored", score=score))


def _everyday_edits(rng: random.Random) -> Iterator[SourcePair]:
    for family in contrasts():
        pairs = list(contrast_pairs(family))
        for label in ("same", "different"):
            count = (_CONTRASTS_PER_FAMILY + (label == "different")) // 2
            yield from rng.sample([pair for pair in pairs if pair.label == label], count)
    for row, (_, a, b, same) in enumerate(small_edits(development=False)):
        yield SourcePair("small-edits", row, a, b, "same" if same else "different")
