"""How close two texts are in meaning, from 0 to 5, and what exactly differs.

The names in `__all__` are the public interface. The other submodules are internal.
"""

from samesense import testing
from samesense.adapt import calibrate, train
from samesense.adapt.result import Adaptation
from samesense.compare.policy import AliasTable as _AliasTable
from samesense.compare.policy import Ignore as _Ignore
from samesense.errors import (
    InputError,
    MissingExtraError,
    ModelError,
    ResourceError,
    SamesenseError,
    SamesenseWarning,
)
from samesense.io.documents import Block, Document, read_document
from samesense.jobs.dedupe import Membership, dedupe
from samesense.jobs.diff import Diff, Segment, diff
from samesense.jobs.index import Hit, Index
from samesense.jobs.match import Match, match
from samesense.jobs.oneway import grade, support
from samesense.jobs.oneway.results import Citation, Claim, Grade, Support
from samesense.model import Model, load
from samesense.model import ModelChoice as _ModelChoice
from samesense.model import as_model as _as_model
from samesense.models.protocols import (
    Aligner,
    Embedder,
    Entailer,
    Inference,
    Judge,
    ModelInfo,
    Reading,
    Scorer,
)
from samesense.results import Difference, Explanation, Link, Span
from samesense.version import __version__

__all__ = [
    "Adaptation",
    "Aligner",
    "Block",
    "Citation",
    "Claim",
    "Diff",
    "Difference",
    "Document",
    "Embedder",
    "Entailer",
    "Explanation",
    "Grade",
    "Hit",
    "Index",
    "Inference",
    "InputError",
    "Judge",
    "Link",
    "Match",
    "Membership",
    "MissingExtraError",
    "Model",
    "ModelError",
    "ModelInfo",
    "Reading",
    "ResourceError",
    "SamesenseError",
    "SamesenseWarning",
    "Scorer",
    "Segment",
    "Span",
    "Support",
    "__version__",
    "calibrate",
    "dedupe",
    "diff",
    "explain",
    "grade",
    "load",
    "match",
    "read_document",
    "same",
    "score",
    "support",
    "testing",
    "train",
]


def score(a: str, b: str, *, model: _ModelChoice = None) -> float:
    """How close two texts are in meaning.

    Args:
        a, b: The texts.
        model: A model, a name or a folder. The default model if left out.

    Returns:
        From 0 (unrelated) to 5 (the same meaning).
    """
    return _as_model(model).score(a, b)


def explain(
    a: str, b: str, *, model: _ModelChoice = None, ignore: _Ignore = (), aliases: _AliasTable = None
) -> Explanation:
    """The score, a verdict and what differs.

    Args:
        a, b: The texts.
        model: A model, a name or a folder. The default model if left out.
        ignore: Kinds of difference to overlook, such as "quantity".
        aliases: Your own equivalents, as in {"PO": "purchase order"}.
    """
    return _as_model(model).explain(a, b, ignore=ignore, aliases=aliases)


def same(
    a: str, b: str, *, model: _ModelChoice = None, ignore: _Ignore = (), aliases: _AliasTable = None
) -> bool:
    """Whether one text can stand in for the other.

    Args:
        a, b: The texts.
        model, ignore, aliases: As for `explain`.
    """
    return _as_model(model).same(a, b, ignore=ignore, aliases=aliases)
