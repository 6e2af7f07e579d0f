"""The verdict's settings, as a user's model keeps them."""

from dataclasses import asdict, replace
from typing import Any

from samesense.errors import ModelError
from samesense.models.base import Model
from samesense.models.options import VerdictOptions
from samesense.models.saved import SavedModel

#: The setting in which `calibrate` records what it showed.
CALIBRATION = "calibration"


def stated_verdict(model: Model) -> dict[str, Any]:
    """Spelled out even for a model that borrows the package's, which a release may change."""
    return asdict(model._new_judge(VerdictOptions()).verdicts)


def uncalibrated(saved: SavedModel) -> SavedModel:
    """With the threshold from before any calibration, which new weights put an end to."""
    settings = dict(saved.settings)
    if calibration := settings.pop(CALIBRATION, None):
        try:
            first = float(calibration["first_threshold"])
            settings["verdict"] = {**settings["verdict"], "threshold": first}
        except (LookupError, TypeError, ValueError) as error:
            raise ModelError(f"The model's calibration is damaged: {error!r}.") from error
    return replace(saved, settings=settings)
