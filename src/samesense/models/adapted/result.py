"""What training and calibrating give back."""

from dataclasses import dataclass
from typing import Any

from samesense.models.base import Model
from samesense.models.registry import build
from samesense.models.saved import SavedModel


@dataclass(frozen=True)
class Adaptation:
    """A new model, ready to use or to save, and how it measured on the caller's labels."""

    model: Model
    #: Plain data, as `--json` prints it.
    report: dict[str, Any]


def rebuilt(model: Model, saved: SavedModel, name: str) -> Model:
    """A changed form of a model, on the same threads and device."""
    changed = build(saved, name)
    changed._run_on(model._compute)
    return changed
