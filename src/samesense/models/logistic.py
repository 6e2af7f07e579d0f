"""The logistic function."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def chance_of(log_odds: float | NDArray[Any]) -> Any:
    """Of a number or an array. Unlike 1 / (1 + exp(-x)), it can't overflow."""
    return (1 + np.tanh(log_odds / 2)) / 2
