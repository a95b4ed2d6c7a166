import numpy as np
import pytest
from scipy import stats

from mteval.stats.correlation import correlate


def test_four_systems_in_order_are_not_significant():
    found = correlate(np.arange(4.0), np.arange(4.0) ** 2, seed=1)
    assert (found.spearman.value, found.spearman.p_value) == pytest.approx((1, 2 / 24))
    assert found.pairwise_accuracy == 1


def test_park_2021_four_models():
    found = correlate(np.array([80.67, 80.89, 83.56, 78.22]), np.array([30.93, 13.35, 30.73, 24.63]), seed=1)
    assert (found.pearson.value, found.pearson.p_value) == pytest.approx((0.277, 0.75), abs=1e-3)
    assert found.kendall.value == 0


def test_scores_equal_on_paper_tie():
    found = correlate(np.array([0.1 + 0.2, 0.3, 1, 2]), np.array([1.0, 2, 4, 3]), seed=1)
    assert found.kendall.value == pytest.approx(stats.kendalltau([0, 0, 1, 2], [1, 2, 4, 3]).statistic)
    assert found.spearman.value == pytest.approx(stats.spearmanr([0, 0, 1, 2], [1, 2, 4, 3]).statistic)
    assert found.pairwise_accuracy == 4 / 6


@pytest.mark.parametrize(("systems", "tolerance"), [(7, 1e-12), (12, 0.01)])
def test_kendalls_p_value_is_scipys_exact_one(systems, tolerance):
    x, y = np.random.default_rng(5).normal(size=(2, systems))
    peer = stats.kendalltau(x, y, method="exact").pvalue
    assert correlate(x, y, seed=1).kendall.p_value == pytest.approx(peer, abs=tolerance)


@pytest.mark.parametrize(("x", "reason"), [([], "three"), ([1, 2], "three"), ([1, 1, 1], "the same")])
def test_undefined_correlation_says_why(x, reason):
    found = correlate(np.array(x, dtype=float), np.arange(len(x), dtype=float), seed=1).pearson
    assert found.value is None
    assert reason in found.reason
