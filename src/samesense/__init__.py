"""How close two English texts are in meaning, from 0 to 5, and what exactly differs.

The names in `__all__` are the public interface. The submodules are internal.
"""

from samesense.errors import (
    InputError,
    MissingExtraError,
    ModelError,
    ResourceError,
    SamesenseError,
    SamesenseWarning,
)
from samesense.models.base import Model
from samesense.models.registry import default_model as _default_model
from samesense.models.registry import load
from samesense.version import __version__

__all__ = [
    "InputError",
    "MissingExtraError",
    "Model",
    "ModelError",
    "ResourceError",
    "SamesenseError",
    "SamesenseWarning",
    "__version__",
    "load",
    "score",
]


def score(a: str, b: str) -> float:
    """From 0 (unrelated) to 5 (the same meaning), by the default model."""
    return _default_model().score(a, b)
