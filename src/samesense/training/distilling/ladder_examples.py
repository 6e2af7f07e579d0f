"""The last stage's examples: every level of the scale, in questions, answers and prose.

The public labels are mostly for headlines, captions and definitions, and leave a model that
overrates any two texts on one topic.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samesense.text.normalise import normalise
from samesense.training import splits
from samesense.training.distilling.edits import edited
from samesense.training.distilling.examples import Example, Teacher
from samesense.training.distilling.families import ALIKE, LABELS, Family, families
from samesense.training.distilling.labels import stated_judgements, stated_score
from samesense.training.distilling.word_edits import MEANT_CONFLICTING, MEANT_HARMLESS

# A writer's idea of these levels varies, so the teacher has a say.
_VAGUE = ("nearly", "partly", "details", "topic")
_TEACHER_SHARE = 0.5
# More of the harmless edits fail their check, so more are made.
_EDITS = {"same": 1800, "contradiction": 1200}
_SURE = 0.8
# Of the earlier stages' examples with each prefix, this many are seen again in a round.
_REHEARSED = {
    "sts": 6500,
    "paws": 2400,
    "generated/roles": 1700,
    "generated/values": 700,
    "generated/": 1200,
    "rewordings": 2000,
    "inference": 1500,
    "cannot": 500,
}


def ladder_examples(teacher: Teacher | None, round_number: int) -> list[Example]:
    """The first round sets each rung against the original, and later ones against a rewording."""
    rng = random.Random(round_number)
    ladders = _ladders()
    asked = [(f.members["original"], f.members[rung]) for f in ladders for rung in _VAGUE]
    opinions = dict(zip(asked, teacher(asked), strict=True)) if teacher else {}
    examples = []
    for ladder in ladders:
        for first, rung in _rungs(ladder, round_number, rng):
            label, texts = LABELS[rung], ladder.members
            score = stated_score(label)
            if opinions and rung in _VAGUE:
                score += _TEACHER_SHARE * (opinions[texts["original"], texts[rung]] - score)
            judgements = stated_judgements(label)
            examples.append(Example(ladder.source, texts[first], texts[rung], score, judgements))
    return examples


def _rungs(ladder: Family, round_number: int, rng: random.Random) -> Iterator[tuple[str, str]]:
    for rung in list(ladder.members)[1:]:
        others = [first for first in ALIKE if first != rung]
        first = rng.choice(others[1:]) if round_number else "original"
        yield ("original" if rung in ("close", "lookalike") else first), rung


def rehearsed(earlier: Sequence[Example], round_number: int) -> list[Example]:
    """A fresh sample, so that what the earlier stages taught isn't forgotten."""
    rng, room = random.Random(round_number), dict(_REHEARSED)
    distinct = list({(example.a, example.b): example for example in earlier}.values())
    rng.shuffle(distinct)
    chosen = []
    # Those that annotators scored come first.
    for example in sorted(distinct, key=lambda example: -example.weight):
        prefix = next(prefix for prefix in room if example.source.startswith(prefix))
        room[prefix] -= 1
        if room[prefix] >= 0:
            chosen.append(example)
    return chosen


def retaught(earlier: Sequence[Example], teacher: Teacher) -> list[Example]:
    """The STS pairs that no annotator scored, with a better teacher's score."""
    unscored = {
        (normalise(p.a), normalise(p.b)) for p in splits.pairs("train") if p.label == "unscored"
    }
    pairs = list(dict.fromkeys((e.a, e.b) for e in earlier if (e.a, e.b) in unscored))
    better = dict(zip(pairs, teacher(pairs), strict=True))
    return [replace(e, score=better.get((e.a, e.b), e.score)) for e in earlier]


def checked_edits(agreement: Teacher) -> list[Example]:
    """One-word edits, half harmless and half traps, kept if they do what they were meant to."""
    rng = random.Random(0)
    sentences = [family.members[name] for family in _ladders() for name in ("original", "nearly")]
    examples = []
    for label, edits, way in (
        ("same", MEANT_HARMLESS, 1),
        ("contradiction", MEANT_CONFLICTING, -1),
    ):
        pairs = list(edited(sentences, edits, _EDITS[label] // len(edits), rng))
        examples += [
            Example("generated/word-edits", *pair, stated_score(label), stated_judgements(label))
            for pair, answer in zip(pairs, agreement(pairs), strict=True)
            if way * answer >= _SURE
        ]
    return examples


def _ladders() -> list[Family]:
    return [family for family in families() if family.source.startswith("ladders")]
