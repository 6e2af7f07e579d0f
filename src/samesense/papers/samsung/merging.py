"""Run EN2 (section 3): the autoencoder or the ensemble, whichever wins on reference sets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from samesense.papers.samsung.data import REFERENCE_SHARE
from samesense.papers.samsung.fitting import Fitter
from samesense.papers.samsung.pair_table import Rows


@dataclass(frozen=True)
class Contest:
    autoencoder: float
    ensemble: float

    @property
    def ensemble_wins(self) -> bool:
        return self.ensemble >= self.autoencoder


def split_reference(fit: Fitter, rows: Rows, names: Iterable[str]) -> tuple[Rows, Rows]:
    """The rows to train on, and a sample of each named set, which is the same in every call."""
    held_out = np.zeros(len(rows), dtype=bool)
    for name in names:
        members = np.flatnonzero(rows.sets == name)
        random = np.random.default_rng(fit.checkpoints.seed(f"reference {name}"))
        held_out[random.permutation(members)[: round(REFERENCE_SHARE * len(members))]] = True
    return rows[~held_out], rows[held_out]


def contest(fit: Fitter, rows: Rows, reference_sets: Iterable[str]) -> Contest:
    training, reference = split_reference(fit, rows, reference_sets)
    rivals = fit.autoencoder(training), fit.ensemble(training)
    return Contest(*(rival.pearsons(reference)[-1] for rival in rivals))
