"""A second reading for near copies with a negation, on which the encoder is no better than chance.

It takes "wasn't cheap" to be nearer "was cheap" than "was dear". The judge doesn't, but is
much slower, so it reads only these few.
"""

import re
from functools import cache

from rapidfuzz.distance import Levenshtein

from samesense.lexicon.word_lists import grammar
from samesense.models.protocols import Inference

# A negation, the verb that carries it, and the word that it is said of.
_MOST_CHANGED_WORDS = 3
# The middle of what annotators give to pairs that are equivalent, and to a text and its denial.
_EQUIVALENT_SCORE, _DENIED_SCORE = 4.8, 2.5


def turns_on_negation(a: str, b: str) -> bool:
    a, b = a.lower(), b.lower()
    if a == b or not (_negator().search(a) or _negator().search(b)):
        return False
    changed = Levenshtein.distance(a.split(), b.split(), score_cutoff=_MOST_CHANGED_WORDS)
    return changed <= _MOST_CHANGED_WORDS


def rescored(a: str, b: str, score: float, inference: Inference) -> float:
    equivalent = inference.equivalent or 0
    # Where both texts have the negation, the encoder doesn't underrate them.
    is_one_sided = len(_negator().findall(a.lower())) != len(_negator().findall(b.lower()))
    raised = is_one_sided * equivalent * max(0, _EQUIVALENT_SCORE - score)
    lowered = (1 - equivalent) * inference.contradiction * max(0, score - _DENIED_SCORE)
    return score + raised - lowered


@cache
def _negator() -> re.Pattern[str]:
    words = (word for word, (label, _) in grammar().items() if label == "negator")
    listed = "|".join(map(re.escape, words))
    return re.compile(rf"\b(?:{listed}|cannot|\w+n't|(?:ca|wo|is|are|was|did|do|does)nt)\b")
