"""Examples at every level of the scale, in questions, answers and prose.

The public labels are mostly for headlines, captions and definitions, and leave a model that
overrates any two texts on one topic.
"""

from collections.abc import Sequence
from dataclasses import replace

from recipes import splits
from recipes.distilling.examples import Example, Teacher
from recipes.distilling.labels import stated_judgements, stated_score
from recipes.families import LABELS, families
from samesense.text.normalise import normalise

# A writer's idea of these levels varies, so the teacher has most of the say.
_VAGUE = ("nearly", "partly", "details", "topic")
_TEACHER_SHARE = 0.7
# The free rewordings are left out. With them, a network learns that any two texts on one topic in
# unlike words mean the same, which is seldom so of texts that people wrote.
_CLEAR = {"close": 4.8, "conflict": 2.3, "lookalike": 0.5}


def graded_examples(teacher: Teacher) -> list[Example]:
    written = [family for family in families() if family.source.startswith("graded")]
    asked = [(f.members["original"], f.members[level]) for f in written for level in _VAGUE]
    opinions = dict(zip(asked, teacher(asked), strict=True))
    examples = []
    for family in written:
        for level in (*_VAGUE, *_CLEAR):
            pair, label = (family.members["original"], family.members[level]), LABELS[level]
            score = _CLEAR.get(level) or stated_score(label)
            score += _TEACHER_SHARE * (opinions.get(pair, score) - score)
            examples.append(Example(family.source, *pair, score, stated_judgements(label)))
    return examples


def retaught(earlier: Sequence[Example], teacher: Teacher) -> list[Example]:
    """The STS pairs that no annotator scored, with a better teacher's score."""
    unscored = {
        (normalise(p.a), normalise(p.b)) for p in splits.pairs("train") if p.label == "unscored"
    }
    pairs = list(dict.fromkeys((e.a, e.b) for e in earlier if (e.a, e.b) in unscored))
    better = dict(zip(pairs, teacher(pairs), strict=True))
    return [replace(e, score=better.get((e.a, e.b), e.score)) for e in earlier]
