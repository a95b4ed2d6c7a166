"""Intervals for mean scores, with the segment as the unit."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from mteval.stats.estimate import Estimate

#: Added to the sum of squares: one imagined segment 25 points from the mean. Flaws cluster on a few hard
#: segments, and a small sample that has missed those would otherwise look steadier than it is.
_PRIOR = 0.25**2
_NO_INTERVAL = "An interval needs at least two segments."


def mean_score(scores: NDArray[np.float64]) -> Estimate:
    """The mean of ``scores`` (segments,), each from 0 to 100 or NaN for none.

    The interval is Wilson's, at the effective sample size that the scores' spread implies (after Korn and
    Graubard 1998), with Student's quantile. Unlike a bootstrap it keeps its width where flaws are so rare
    that the sample holds few or none.
    """
    shares = scores[~np.isnan(scores)] / 100
    n = len(shares)
    if n == 0:
        return Estimate.undefined("No segment has a score yet.")
    value = float(np.nanmean(scores))
    if n == 1:
        return Estimate(value, reason=_NO_INTERVAL)
    p = value / 100
    greatest = p * (1 - p)
    dispersion = min(1, (shares.var() + _PRIOR / n) / greatest) if greatest > 1e-12 else 1.0
    k = special.stdtrit(n - 1, 0.975) ** 2 * dispersion / n
    centre, half = (p + k / 2) / (1 + k), np.sqrt(k * greatest + k * k / 4) / (1 + k)
    return Estimate.within(value, max(0.0, 100 * (centre - half)), min(100.0, 100 * (centre + half)))


def mean_difference(differences: NDArray[np.float64]) -> Estimate:
    """The mean of paired ``differences`` (segments,) of scores, NaN for none, with Student's interval."""
    known = differences[~np.isnan(differences)]
    if len(known) == 0:
        return Estimate.undefined("The two systems share no judged segment.")
    value = round(float(known.mean()), 9) + 0.0
    if len(known) == 1:
        return Estimate(value, reason=_NO_INTERVAL)
    error = known.std(ddof=1) / np.sqrt(len(known))
    if error < 1e-9:
        return Estimate(value, reason="The difference is the same on every segment.")
    half = special.stdtrit(len(known) - 1, 0.975) * error
    return Estimate.within(value, max(value - half, -100), min(value + half, 100))
