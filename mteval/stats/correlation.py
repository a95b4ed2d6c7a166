"""How alike two sets of system scores are."""

import itertools
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from mteval.stats.ranks import PLACES

Floats = NDArray[np.float64]

#: Up to this many systems, a p-value counts every order of them. Past it, `RANDOM_ORDERS` are drawn.
EXACT_UP_TO = 8
RANDOM_ORDERS = 50_000


@dataclass(frozen=True)
class Coefficient:
    """Where it is undefined, ``reason`` says why."""

    value: float | None
    p_value: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Correlation:
    systems: int
    pearson: Coefficient
    spearman: Coefficient
    #: Tau-b.
    kendall: Coefficient
    #: The share of pairs that both order the same way. A tie agrees only with a tie.
    pairwise_accuracy: float | None


def correlate(first: Floats, second: Floats, seed: int) -> Correlation:
    """Correlate two arrays (systems,). The p-values are of permutation tests on the absolute coefficient."""
    x, y, n = np.round(first, PLACES), np.round(second, PLACES), len(first)
    a, b = np.triu_indices(n, 1)
    accuracy = float((np.sign(x[a] - x[b]) == np.sign(y[a] - y[b])).mean()) if n > 1 else None
    if n < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        reason = (
            "A correlation needs at least three judged systems."
            if n < 3
            else "The systems all score the same."
        )
        undefined = Coefficient(None, reason=reason)
        return Correlation(n, undefined, undefined, undefined, accuracy)
    orders, x_ranks, y_ranks = _orders(n, seed), stats.rankdata(x), stats.rankdata(y)
    return Correlation(
        n,
        _tested(stats.pearsonr(_standard(x), _standard(y)).statistic, _standard(y)[orders] @ _standard(x)),
        _tested(stats.pearsonr(x_ranks, y_ranks).statistic, _standard(y_ranks)[orders] @ _standard(x_ranks)),
        _tested(stats.kendalltau(x, y).statistic, _concordance(x, y[orders])),
        accuracy,
    )


@lru_cache(maxsize=1)
def _orders(n: int, seed: int) -> NDArray[np.int64]:
    """Orders of the systems (orders, n). The first is the observed one."""
    if n <= EXACT_UP_TO:
        return np.array(list(itertools.permutations(range(n))))
    orders = np.tile(np.arange(n), (RANDOM_ORDERS + 1, 1))
    orders[1:] = np.random.default_rng(seed).permuted(orders[1:], axis=1)
    return orders


def _standard(values: Floats) -> Floats:
    centred = values - values.mean()
    standard: Floats = centred / np.linalg.norm(centred)
    return standard


def _concordance(x: Floats, ys: Floats) -> Floats:
    """Concordant less discordant pairs, for each row of ``ys``. Tau-b's divisor is the same for all rows."""
    total = np.zeros(len(ys))
    for at in range(1, len(x)):
        total += np.sign(ys[:, :at] - ys[:, at, None]) @ np.sign(x[:at] - x[at])
    return total


def _tested(value: float, permuted: Floats) -> Coefficient:
    return Coefficient(round(float(value), 12), float((np.abs(permuted) >= abs(permuted[0]) - 1e-9).mean()))
