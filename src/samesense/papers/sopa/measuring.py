"""The 23 measures of whole sets, kept as checkpoints."""

import numpy as np
from numpy.typing import NDArray

from samesense.evaluation.sts import LabelledSet
from samesense.models.saved import SavedModel
from samesense.papers.common.checkpoints import Checkpoints, digest
from samesense.papers.common.parse_cache import cached_parses
from samesense.papers.common.sts_sets import normalised_pairs
from samesense.papers.sopa.knowledge import Knowledge
from samesense.papers.sopa.measures import ALL_MEASURES, compare, measured
from samesense.progress import in_batches, log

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
        with cached_parses():
            for batch in in_batches(labelled.name, pairs, _BATCH_PAIRS, "pairs"):
                parts.append(measured(compare(batch, self._knowledge), ALL_MEASURES))
        return np.concatenate(parts)
