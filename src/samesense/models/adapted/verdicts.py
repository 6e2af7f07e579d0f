"""The verdict's settings, as a user's model keeps them."""

from dataclasses import asdict
from typing import Any

from samesense.models.base import Model
from samesense.models.options import VerdictOptions

#: The setting in which `calibrate` records what it showed.
CALIBRATION = "calibration"


def stated_verdict(model: Model) -> dict[str, Any]:
    """Spelled out even for a model that borrows the package's, which a release may change."""
    return asdict(model._new_judge(VerdictOptions()).verdicts)
