"""Forests trained on some STS sets and tested on others, each grown once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesense.evaluation.ablation import Ablation, ablate
from samesense.evaluation.metrics import Floats, pearson_by_set
from samesense.evaluation.sts import LabelledSet
from samesense.papers.common.sts_sets import gold_scores
from samesense.papers.sopa import forests
from samesense.papers.sopa.forest import Forest
from samesense.papers.sopa.measures import ALL_MEASURES, MEASURES_OF_2015
from samesense.papers.sopa.measuring import SetMeasurer


@dataclass(frozen=True)
class Run:
    measures: Sequence[str]
    trees: int

    def __str__(self) -> str:
        return f"{self.trees} trees {' '.join(self.measures)}"


FEW_TREES, MANY_TREES = 100, 1000
RUNS = {
    "sopa": Run(MEASURES_OF_2015, FEW_TREES),
    "sopa-100": Run(ALL_MEASURES, FEW_TREES),
    "sopa-1000": Run(ALL_MEASURES, MANY_TREES),
}


class Experiment:
    def __init__(
        self,
        training: Sequence[LabelledSet],
        test: Sequence[LabelledSet],
        measurer: SetMeasurer,
        seed: int,
    ) -> None:
        self.training, self.test = training, test
        self.test_gold = [each.gold for each in test]
        self._training_rows = np.concatenate([measurer.rows(each) for each in training])
        self.test_rows = np.concatenate([measurer.rows(each) for each in test])
        self._checkpoints = measurer.checkpoints.depending_on(
            seed=seed,
            sets=[[each.checksum for each in sets] for sets in (training, test)],
            forest=[forests.SHARE_OF_MEASURES_PER_SPLIT, forests.LEAST_PAIRS_PER_LEAF],
        )

    def forest(self, run: Run) -> Forest:
        """Kept on disk, unlike the forests that are grown only for their predictions."""
        arrays = self._checkpoints.arrays(f"forest {run}", lambda: self._grow(run).arrays)
        return Forest(arrays, len(run.measures))

    def predictions(self, run: Run) -> Floats:
        """For the test sets, end to end."""

        def predict() -> Floats:
            kept = self._checkpoints.read(f"forest {run}")
            forest = Forest(kept, len(run.measures)) if kept else self._grow(run)
            return forest.predict(_columns(self.test_rows, run.measures))

        return self._checkpoints.array(f"predictions {run}", predict)

    def pearsons(self, run: Run) -> list[float]:
        """For each test set, then overall."""
        return pearson_by_set(self.predictions(run), self.test_gold)

    def ablation(self) -> Ablation:
        return ablate(
            ALL_MEASURES,
            lambda measures: self.predictions(Run(measures, FEW_TREES)),
            self.test_gold,
        )

    def _grow(self, run: Run) -> Forest:
        # One seed for all forests: the same bootstrap samples steady the ablation's differences.
        return forests.grow_forest(
            _columns(self._training_rows, run.measures),
            gold_scores(self.training),
            trees=run.trees,
            seed=self._checkpoints.seed("forests"),
        )


def _columns(rows: Floats, measures: Sequence[str]) -> Floats:
    return rows[:, [ALL_MEASURES.index(name) for name in measures]]
