"""Measuring whole STS sets, and growing forests on some of them to test on others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from samesense.evaluation.ablation import Ablation, ablate
from samesense.evaluation.metrics import Floats, pearson_by_set
from samesense.evaluation.sts import LabelledSet
from samesense.models.saved import SavedModel, pack_arrays
from samesense.papers.common.checkpoints import Checkpoints, digest
from samesense.papers.common.data import gold_scores, normalised_pairs
from samesense.papers.common.parsing import cached_parses
from samesense.papers.sopa.measures import (
    ALL_MEASURES,
    MEASURES_OF_2015,
    Knowledge,
    compare,
    measured,
)
from samesense.papers.sopa.model import FOREST, Forest
from samesense.progress import in_batches, log

_BATCH_PAIRS = 128
# Chosen on STS 2015. scikit-learn's defaults, which the authors kept, are slower and score less.
SHARE_OF_MEASURES_PER_SPLIT = 0.25
LEAST_PAIRS_PER_LEAF = 20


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
            forest=[SHARE_OF_MEASURES_PER_SPLIT, LEAST_PAIRS_PER_LEAF],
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
        return grow_forest(
            _columns(self._training_rows, run.measures),
            gold_scores(self.training),
            trees=run.trees,
            seed=self._checkpoints.seed("forests"),
        )


def _columns(rows: Floats, measures: Sequence[str]) -> Floats:
    return rows[:, [ALL_MEASURES.index(name) for name in measures]]


def grow_forest(
    rows: NDArray[np.float64],
    gold: NDArray[np.float64],
    *,
    trees: int,
    seed: int,
    leaf_pairs: int = LEAST_PAIRS_PER_LEAF,
) -> Forest:
    regressor = RandomForestRegressor(
        trees,
        max_features=SHARE_OF_MEASURES_PER_SPLIT,
        min_samples_leaf=leaf_pairs,
        random_state=seed,
        n_jobs=-1,
    )
    return as_arrays(regressor.fit(rows, gold))


def as_arrays(regressor: RandomForestRegressor) -> Forest:
    trees = [_nodes(estimator.tree_) for estimator in regressor.estimators_]
    arrays = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    roots = np.cumsum([0, *(len(tree["value"]) for tree in trees[:-1])], dtype=np.int64)
    return Forest({**arrays, "roots": roots}, regressor.n_features_in_)


def with_forest(
    base: SavedModel, forest: Forest, measures: Sequence[str], training_sets: Sequence[str]
) -> SavedModel:
    return replace(
        base,
        files={**base.files, FOREST: pack_arrays(forest.arrays)},
        settings={**base.settings, "measures": list(measures)},
        training_sets=tuple(training_sets),
    )


def _nodes(tree: Any) -> dict[str, NDArray[Any]]:
    leaf, places = tree.children_left < 0, np.arange(tree.node_count)
    # Rounded down, so that single-precision values fall on the same side as before.
    nearest = tree.threshold.astype(np.float32)
    threshold = np.where(nearest > tree.threshold, np.nextafter(nearest, -np.inf), nearest)
    return {
        "feature": np.where(leaf, 0, tree.feature).astype(np.uint8),
        "threshold": np.where(leaf, 0, threshold).astype(np.float32),
        "left": np.where(leaf, 0, tree.children_left - places).astype(np.int32),
        "right": np.where(leaf, 0, tree.children_right - places).astype(np.int32),
        "value": np.where(leaf, tree.value[:, 0, 0], 0).astype(np.float32),
    }
