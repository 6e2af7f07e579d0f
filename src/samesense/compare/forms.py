"""What rules out "same" by form alone, with no model and no alignment.

`decide` is given this for every pair. So a job may ask first, and skip the model.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from samesense.compare.policy import Policy
from samesense.compare.rewriting import as_policy_sees
from samesense.text.values import Agreement, Value, find_values

# Texts with more pairs of values are left to their sentences' verdicts.
_MOST_COMPARISONS = 2_500


@lru_cache(1 << 16)
def values_of(text: str) -> tuple[Value, ...]:
    return tuple(find_values(text))


def ruled_out(a: str, b: str, policy: Policy) -> bool:
    """Whether each text has a number, time or code that the other lacks, and the two disagree."""
    in_a, in_b = (values_of(as_policy_sees(text, policy)) for text in (a, b))
    if len(in_a) * len(in_b) > _MOST_COMPARISONS:
        return False
    pairs = product(_lacking(in_a, in_b), _lacking(in_b, in_a))
    return any(x.compare(y) == Agreement.DIFFERENT for x, y in pairs)


def _lacking(own: Sequence[Value], other: Sequence[Value]) -> list[Value]:
    firm = (value for value in own if not value.soft)
    return [x for x in firm if all(x.compare(y) < Agreement.COMPATIBLE for y in other)]
