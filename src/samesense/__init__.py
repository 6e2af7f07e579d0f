"""How close two English texts are in meaning, from 0 to 5, and what exactly differs.

The names in `__all__` are the public interface. The other submodules are internal.
"""

from samesense import testing
from samesense.adapt import train
from samesense.errors import (
    InputError,
    MissingExtraError,
    ModelError,
    ResourceError,
    SamesenseError,
    SamesenseWarning,
)
from samesense.jobs.calibrate import calibrate
from samesense.jobs.dedupe import Membership, dedupe
from samesense.jobs.diff import Diff, Segment, diff
from samesense.jobs.index import Hit, Index
from samesense.jobs.match import Match, match
from samesense.models.adapted.result import Adaptation
from samesense.models.base import Model
from samesense.models.options import AliasTable as _AliasTable
from samesense.models.options import Ignore as _Ignore
from samesense.models.registry import default_model as _default_model
from samesense.models.registry import load
from samesense.results import Difference, Explanation, Link, Span
from samesense.version import __version__

__all__ = [
    "Adaptation",
    "Diff",
    "Difference",
    "Explanation",
    "Hit",
    "Index",
    "InputError",
    "Link",
    "Match",
    "Membership",
    "MissingExtraError",
    "Model",
    "ModelError",
    "ResourceError",
    "SamesenseError",
    "SamesenseWarning",
    "Segment",
    "Span",
    "__version__",
    "calibrate",
    "dedupe",
    "diff",
    "explain",
    "load",
    "match",
    "same",
    "score",
    "testing",
    "train",
]


def score(a: str, b: str) -> float:
    """From 0 (unrelated) to 5 (the same meaning), by the default model."""
    return _default_model().score(a, b)


def explain(a: str, b: str, *, ignore: _Ignore = (), aliases: _AliasTable = None) -> Explanation:
    """The score, a verdict and what differs, by the default model. See `Model.explain`."""
    return _default_model().explain(a, b, ignore=ignore, aliases=aliases)


def same(a: str, b: str, *, ignore: _Ignore = (), aliases: _AliasTable = None) -> bool:
    """Whether one text can stand in for the other, by the default model."""
    return _default_model().same(a, b, ignore=ignore, aliases=aliases)
