"""Growing forests with scikit-learn, and keeping them as plain arrays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from samesense.models.saved import SavedModel, pack_arrays
from samesense.papers.sopa.forest import Forest
from samesense.papers.sopa.model import FOREST

# Chosen on STS 2015. scikit-learn's defaults, which the authors kept, are slower and score less.
SHARE_OF_MEASURES_PER_SPLIT = 0.25
LEAST_PAIRS_PER_LEAF = 20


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
