"""What training and calibrating give back."""

from dataclasses import dataclass
from typing import Any

from samesense.models.base import Model


@dataclass(frozen=True)
class Adaptation:
    """A new model, ready to use or to save, and how it measured on the caller's labels."""

    model: Model
    #: Plain data, as `--json` prints it.
    report: dict[str, Any]
