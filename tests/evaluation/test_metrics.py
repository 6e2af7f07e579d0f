import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from samesense.evaluation import metrics

RNG = np.random.default_rng(0)
GOLD = RNG.integers(6, size=200).astype(float)
PREDICTED = (GOLD + RNG.normal(size=200)).round(1)


def test_metrics_agree_with_scipy_and_scikit_learn_on_tied_values():
    assert metrics.pearson(PREDICTED, GOLD) == pytest.approx(stats.pearsonr(PREDICTED, GOLD)[0])
    assert metrics.spearman(PREDICTED, GOLD) == pytest.approx(stats.spearmanr(PREDICTED, GOLD)[0])
    assert metrics.area_under_roc(PREDICTED, GOLD > 3) == pytest.approx(
        roc_auc_score(GOLD > 3, PREDICTED)
    )


def test_sets_are_weighted_by_size_and_never_pooled():
    rising, falling = np.arange(6.0), np.array([1.0, 0.0])
    assert metrics.weighted_pearson([rising, falling], [rising, falling[::-1]]) == pytest.approx(
        0.5
    )
