import numpy as np
import pytest
from scipy import stats

from mteval.stats.power import IndependentFlaws, ObservedDifferences, PairedDesign


def design(differences, pairs=1):
    return PairedDesign(differences, pairs, power=0.8, seed=1)


def test_normal_differences_need_the_textbook_number_of_segments():
    # Cohen's medium effect of half a standard deviation needs 34 pairs.
    residuals = 10 * stats.norm.ppf(np.linspace(0.001, 0.999, 999))
    assert 33 <= design(ObservedDifferences(residuals)).segments_for(5).segments <= 37


@pytest.mark.parametrize("pairs", [1, 6])
def test_planned_size_has_its_power_in_an_independent_simulation(pairs):
    segments = design(IndependentFlaws(0.2, 9), pairs).segments_for(3).segments
    generator = np.random.default_rng(7)
    worse, better = (generator.binomial(9, rate, (segments, 3000)) for rate in (0.215, 0.185))
    assert 0.78 <= (stats.ttest_rel(worse, better).pvalue < 0.05 / pairs).mean() <= 0.86


def test_coarse_scores_get_more_segments_than_the_formula_gives():
    planned = design(IndependentFlaws(0.2, 1))
    found = planned.segments_for(35)
    # The formula's answer is 23.
    assert planned.simulate(23, 35) < 0.8
    assert found.segments > 23
    assert found.simulated_power >= 0.8


def test_too_few_segments_for_any_permutation_detect_nothing():
    assert design(IndependentFlaws(0.2, 9)).detectable(5) is None
    assert design(IndependentFlaws(0.2, 9)).segments_for(100).segments == 6


def test_a_huge_study_is_left_to_the_formula():
    found = design(IndependentFlaws(0.2, 9)).segments_for(0.1)
    assert found.segments == pytest.approx((2.8016 * 18.856 / 0.1) ** 2, rel=0.001)
    assert found.simulated_power is None
