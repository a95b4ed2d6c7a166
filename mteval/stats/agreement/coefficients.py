"""The agreement coefficients of one question, with their intervals."""

from dataclasses import dataclass

import krippendorff
import numpy as np

from mteval.stats.agreement.bootstrap import evaluate, interval, population, resample
from mteval.stats.agreement.labels import Floats, Labels, Level, Tally
from mteval.stats.agreement.sums import ExactMatches, OneValue, Statistic, alpha_statistic
from mteval.stats.estimate import Estimate

NO_LABELS = "There are no judgments yet."
NO_PAIRS = "No item has answers from two annotators."
NO_VARIATION = "Every answer is the same, so agreement cannot be told from chance."
NEVER_GIVEN = "Nobody gave this answer on an item that another annotator judged."
TOO_MANY_VALUES = "The answers take too many different values for exact matches to mean anything."

#: Past this many values, an ordinal or interval question gets alpha alone.
MOST_MATCHED_VALUES = 1000
#: The libraries take dense tables, and krippendorff makes several of (items, values, values).
#: Past this size the figure comes from the sums that the bootstrap uses, which give the same.
MOST_LIBRARY_CELLS = 1_000_000


@dataclass(frozen=True)
class Coefficients:
    level: Level
    labels: int
    #: The items with two labels or more, and the segments that they belong to.
    items: int
    segments: int
    observed: Estimate
    alpha: Estimate
    fleiss_kappa: Estimate
    ac1: Estimate
    #: The marked value's share of the labels, and how often a second annotator gives it when one has.
    marked_rate: Estimate | None = None
    marked_agreement: Estimate | None = None


def coefficients(labels: Labels, level: Level, *, seed: int, marked: float | None = None) -> Coefficients:
    """``level`` is alpha's. The other coefficients count exact matches, among the values that were seen.

    ``marked`` is a value of special interest, such as the one that means "flawed".
    """
    tally = labels.tally
    if reason := why_undefined(tally):
        observed = Estimate(1.0, reason=reason) if reason == NO_VARIATION else Estimate.undefined(reason)
        figures = [Estimate.undefined(reason), observed, *[Estimate.undefined(reason)] * 2]
        if marked is not None:
            figures += _marked_without_interval(labels, tally, marked, reason)
    else:
        figures = _estimates(tally, level, seed, marked)
    alpha, observed, *others = figures
    items = int(tally.paired.sum())
    return Coefficients(level, len(labels), items, tally.paired_segments, observed, alpha, *others)


def why_undefined(tally: Tally) -> str | None:
    if not len(tally.values):
        return NO_LABELS
    if not tally.paired.any():
        return NO_PAIRS
    return NO_VARIATION if np.count_nonzero(tally.paired_totals) < 2 else None


def sample_figures(tally: Tally, statistic: Statistic) -> Floats:
    """(figures,): the statistic on the sample as it is."""
    totals = np.asarray(statistic.columns(tally.patterns).T @ tally.frequencies)
    return evaluate(statistic, totals[np.newaxis]).ravel()


def _estimates(tally: Tally, level: Level, seed: int, marked: float | None) -> list[Estimate]:
    """Alpha, observed agreement, kappa and AC1, then the marked value's two figures."""
    matched = level == "nominal" or len(tally.values) <= MOST_MATCHED_VALUES
    statistics: list[Statistic] = [alpha_statistic(tally, level), *([ExactMatches()] if matched else [])]
    if matched and marked in tally.values:
        statistics.append(OneValue(int(np.flatnonzero(tally.values == marked)[0])))
    values = np.concatenate([sample_figures(tally, statistic) for statistic in statistics])
    if len(tally.item_pattern) * len(tally.values) ** 2 <= MOST_LIBRARY_CELLS:
        values[0], values[2] = _library_figures(tally, level, kappa=values[2])
    draws = resample(population(tally), statistics, seed)
    segments = tally.paired_segments
    figures = [
        interval(value, drawn, segments, floor) if np.isfinite(value) else Estimate.undefined(NEVER_GIVEN)
        for value, drawn, floor in zip(values, draws, (-1, 0, -1, -1, 0, 0), strict=False)
    ]
    if not matched:
        return figures + [Estimate.undefined(TOO_MANY_VALUES)] * 3
    if marked is not None and marked not in tally.values:
        figures += [Estimate(0.0, reason=NEVER_GIVEN), Estimate.undefined(NEVER_GIVEN)]
    return figures


def _library_figures(tally: Tally, level: Level, kappa: float) -> tuple[float, float]:
    """Alpha and Fleiss' kappa. statsmodels needs equal numbers of annotators; otherwise ``kappa`` stands."""
    counts = tally.patterns.toarray().astype(np.int64)[np.sort(tally.item_pattern)]
    alpha = krippendorff.alpha(value_counts=counts, value_domain=tally.values, level_of_measurement=level)
    if np.ptp(tally.sizes) == 0:
        # Imported here because it loads all of scipy.stats.
        from statsmodels.stats.inter_rater import fleiss_kappa

        kappa = fleiss_kappa(counts)
    return alpha, kappa


def _marked_without_interval(labels: Labels, tally: Tally, marked: float, reason: str) -> list[Estimate]:
    if not len(labels):
        return [Estimate.undefined(reason)] * 2
    rate = Estimate(float(np.mean(labels.value == marked)), reason=reason)
    if tally.paired_totals[tally.values == marked].any():
        return [rate, Estimate(1.0, reason=reason)]
    return [rate, Estimate.undefined(NEVER_GIVEN)]
