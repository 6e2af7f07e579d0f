"""What training and calibrating give back."""

from dataclasses import dataclass
from typing import Any

from samesense.model import Model


@dataclass(frozen=True)
class Adaptation:
    """A new model, and how it measured on the caller's labels.

    Attributes:
        model: Ready to use or to save.
        report: Plain data, as `--json` prints it.
    """

    model: Model
    report: dict[str, Any]
