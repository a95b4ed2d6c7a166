import numpy as np
import pytest
from scipy import stats

from mteval.stats.means import mean_difference, mean_score


def test_interval_of_a_category_is_wilsons():
    found = mean_score(np.repeat([100.0, 0.0], [950, 50]))
    wilson = stats.binomtest(950, 1000).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx((100 * wilson.low, 100 * wilson.high), abs=0.01)


def test_a_flawless_sample_does_not_prove_a_flawless_system():
    found = mean_score(np.full(30, 100.0))
    assert (found.value, found.high) == (100, 100)
    assert 85 < found.low < 90


@pytest.mark.parametrize(("questions", "rate"), [(1, 0.02), (1, 0.5), (9, 0.02), (9, 0.3)])
def test_interval_covers_the_truth_from_thirty_segments(questions, rate):
    samples = 100 * np.random.default_rng(1).binomial(questions, 1 - rate, (500, 30)) / questions
    assert np.mean([each.low <= 100 * (1 - rate) <= each.high for each in map(mean_score, samples)]) >= 0.92


def test_interval_covers_the_truth_where_rare_flaws_cluster_on_hard_segments():
    rng = np.random.default_rng(1)
    samples = 100 - 100 * rng.binomial(9, rng.beta(0.04, 1.96, (1000, 50))) / 9
    assert np.mean([each.low <= 98 <= each.high for each in map(mean_score, samples)]) >= 0.93


def test_too_few_segments_give_a_reason():
    assert mean_score(np.array([np.nan])).value is None
    one = mean_score(np.array([np.nan, 50.0]))
    assert (one.value, one.low, one.reason) == (50, None, "An interval needs at least two segments.")


def test_difference_has_students_interval():
    differences = np.array([1.0, 4.0, -2.0, 6.0, 3.0])
    found = mean_difference(np.append(differences, np.nan))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval())


def test_a_differences_interval_stays_within_what_scores_allow():
    found = mean_difference(np.array([100.0, -100, 0, 0]))
    assert (found.low, found.high) == (-100, 100)
