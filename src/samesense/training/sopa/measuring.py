"""The 23 measures of whole sets, kept as checkpoints."""

import numpy as np
from numpy.typing import NDArray

from samesense.evaluation.sts import LabelledSet
from samesense.models.saved import SavedModel
from samesense.models.sopa.knowledge import Knowledge
from samesense.models.sopa.measures import ALL_MEASURES, compare, measured
from samesense.progress import log, task
from samesense.training.papers.checkpoints import Checkpoints, digest
from samesense.training.papers.parse_cache import cached_parses
from samesense.training.papers.sts_sets import normalised_pairs

_BATCH_PAIRS = 128


class SetMeasurer:
    def __init__(self, base: SavedModel, checkpoints: Checkpoints) -> None:
        self._knowledge = Knowledge(base)
        self.checkpoints = checkpoints.depending_on(knowledge=digest(base.manifest))

    def rows(self, labelled: LabelledSet) -> NDArray[np.float64]:
        """One row of measures for each scored pair."""
        return self.checkpoints.array(f"measures {labelled.checksum}", lambda: self._rows(labelled))

    def _rows(self, labelled: LabelledSet) -> NDArray[np.float64]:
        log.info("Measuring %s", labelled.name)
        pairs, parts = normalised_pairs([labelled]), []
        with cached_parses(), task(labelled.name, len(pairs), "pairs") as advance:
            for start in range(0, len(pairs), _BATCH_PAIRS):
                comparisons = compare(pairs[start : start + _BATCH_PAIRS], self._knowledge)
                parts.append(measured(comparisons, ALL_MEASURES))
                advance(len(comparisons))
        return np.concatenate(parts)
