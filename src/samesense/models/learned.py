"""What `samesense train` and `calibrate` put on top of a model, and how that is saved.

An adapted model's files and settings are its base's, copied whole, so new weights in a later
release change nothing. The setting "adapted" holds the base's kind and what was learned.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samesense.errors import ModelError
from samesense.models.protocols import TOP_SCORE
from samesense.models.saved import SavedModel
from samesense.results import KINDS

Floats = NDArray[np.float64]

KIND = "adapted"
#: The setting in which `calibrate` records what it showed.
CALIBRATION = "calibration"
#: The scores at which a step's curve is stated.
KNOTS = np.arange(TOP_SCORE + 1)
# Signals fade out below this score, so that unrelated texts stay low though no label shows any.
_FULL_EFFECT_FROM = 1.5
_HUGE = 1e12


@dataclass(frozen=True)
class Term:
    """One signal's pull on the score. It is held within the range that the labels covered."""

    weight: float
    mean: float
    low: float
    high: float

    def deviation(self, values: Floats, scores: Floats) -> Floats:
        effect = np.minimum(scores / _FULL_EFFECT_FROM, 1)
        return np.asarray((np.clip(values, self.low, self.high) - self.mean) * effect)


@dataclass(frozen=True)
class Step:
    """One training's change to the score: a rising curve, plus a term for each signal."""

    curve: tuple[float, ...]
    terms: Mapping[str, Term]

    def apply(self, scores: Floats, signals: Mapping[str, Floats]) -> Floats:
        changed = np.interp(scores, KNOTS, self.curve)
        for name, term in self.terms.items():
            # A signal that a later release no longer has is taken to be at its mean.
            if name in signals:
                changed += term.weight * term.deviation(signals[name], scores)
        return np.clip(changed, 0, TOP_SCORE)


@dataclass(frozen=True)
class Learned:
    base_kind: str
    #: Applied in turn, since an adapted model may be trained again.
    steps: tuple[Step, ...] = ()
    #: Kinds of difference that the labels overlook.
    ignore: tuple[str, ...] = ()
    #: Whether the two texts have different roles, as a reference and an answer do.
    ordered: bool = False

    @classmethod
    def of(cls, saved: SavedModel) -> "Learned":
        """What a model has learned from users' labels so far, which is nothing for other kinds."""
        if saved.kind != KIND:
            return cls(saved.kind)
        stated = saved.settings[KIND]
        steps, ignore = tuple(map(_step, stated["steps"])), tuple(stated["ignore"])
        if stated["base_kind"] == KIND or not set(ignore) <= set(KINDS):
            raise ValueError("base_kind or ignore is wrong")
        return cls(stated["base_kind"], steps, ignore, bool(stated["ordered"]))

    @cached_property
    def signals(self) -> list[str]:
        """The finders' signals that its steps read."""
        return sorted({signal for step in self.steps for signal in step.terms})

    def apply(self, scores: Floats, signals: Mapping[str, Floats]) -> Floats:
        for step in self.steps:
            scores = step.apply(scores, signals)
        return scores

    def upon(self, saved: SavedModel) -> SavedModel:
        return replace(saved, kind=KIND, settings={**saved.settings, KIND: asdict(self)})


def base_of(saved: SavedModel) -> SavedModel:
    """The model beneath, with the user's verdict but its own score."""
    if saved.kind != KIND:
        return saved
    settings = {name: value for name, value in saved.settings.items() if name != KIND}
    return replace(saved, kind=Learned.of(saved).base_kind, settings=settings)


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


def _step(stated: Mapping[str, Any]) -> Step:
    curve = tuple(map(_finite, stated["curve"]))
    if len(curve) != len(KNOTS):
        raise ValueError(f"a curve has {len(curve)} points, not {len(KNOTS)}")
    terms = {
        name: Term(**{field: _finite(value) for field, value in dict(term).items()})
        for name, term in dict(stated["terms"]).items()
    }
    return Step(curve, terms)


def _finite(value: Any) -> float:
    if not (isinstance(value, int | float) and abs(value) < _HUGE):
        raise ValueError(f"{repr(value)[:40]} isn't a usable number")
    return float(value)
