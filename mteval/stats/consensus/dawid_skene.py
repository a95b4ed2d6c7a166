"""Dawid and Skene's model (1979, doi:10.2307/2346806), fitted by expectation maximisation.

Each item has one true class. Each annotator has a confusion matrix: the chance of each label, given the
true class. The fit starts from the shares of the votes, so it involves no chance.

With priors, each row of a confusion matrix gains four right answers and one wrong one, the mean of
Beta(4, 1) on accuracy, and each class gains one item. That keeps a person with few labels from looking
perfect or useless.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mteval.errors import InputError
from mteval.stats.consensus.decision import UNRESOLVED, Decision, Floats, Ints

PRIOR_RIGHT, PRIOR_WRONG = 4.0, 1.0
#: The fit ends when no probability moves by more than this in a round.
TOLERANCE = 1e-5
MAX_ROUNDS = 1_000
#: The most probabilities held at once: one for each item, or each annotator's label, and class.
MAX_CELLS = 30_000_000
#: Below this many labels from the median annotator, majority vote tends to do better.
THIN_LABELS = 20
_TIE = 1e-9
_TINY = 1e-300


@dataclass(frozen=True)
class Fit(Decision):
    """The confidence is the posterior probability of the label."""

    #: (classes,) the estimated share of each true class.
    shares: Floats
    #: (annotators, classes) how many items of each true class they are expected to have labelled,
    #: and how many of those rightly. Items with a single label test nobody, and are left out.
    seen: Floats
    right: Floats
    converged: bool


def dawid_skene(
    item: Ints, annotator: Ints, label: Ints, shape: tuple[int, int, int], *, priors: bool = True
) -> Fit:
    """The arrays (labels,) count from 0; ``shape`` is the number of items, annotators and classes.

    A person may label an item more than once.
    """
    items, annotators, classes = shape
    # A column is one annotator giving one label. Those that never occur need no parameters.
    columns, column = np.unique(annotator * classes + label, return_inverse=True)
    who, said = np.divmod(columns, classes)
    if max(items, annotators, len(columns)) * classes > MAX_CELLS:
        raise InputError(
            f"{classes:,} classes are too many for Dawid-Skene on this many items and annotators "
            f"(at most {MAX_CELLS:,} probabilities). Use majority vote."
        )
    votes, pattern, weight = _distinct_rows(item, column, (items, len(columns)))
    totals = votes.sum(axis=1)
    weight = weight * (totals > 0)
    is_right = (said[:, None] == np.arange(classes)).astype(float)
    by_annotator = csr_array((np.ones(len(who)), (who, np.arange(len(who)))), shape=(annotators, len(who)))
    by_column = csr_array(votes.T.multiply(weight))
    right, wrong = (PRIOR_RIGHT, PRIOR_WRONG) if priors and classes > 1 else (0.0, 0.0)
    prior = np.where(is_right, right, wrong / max(classes - 1, 1))

    posterior = votes @ is_right / np.maximum(totals, 1)[:, None]
    converged = False
    for _ in range(MAX_ROUNDS):
        counts = by_column @ posterior
        confusion = (counts + prior) / np.maximum((by_annotator @ counts)[who] + right + wrong, _TINY)
        shares = weight @ posterior + priors
        shares /= max(shares.sum(), _TINY)
        before, posterior = posterior, _posterior(votes, confusion, shares)
        if converged := bool(np.abs(posterior - before).max(initial=0) < TOLERANCE):
            break

    best = posterior.max(axis=1)
    alone = (posterior > best[:, None] - _TIE).sum(axis=1) == 1
    tested = by_column @ (posterior * (totals > 1)[:, None])
    return Fit(
        label=np.where(alone & (totals > 0), posterior.argmax(axis=1), UNRESOLVED)[pattern],
        confidence=np.where(totals > 0, best, np.nan)[pattern],
        shares=shares,
        seen=by_annotator @ tested,
        right=by_annotator @ (tested * is_right),
        converged=converged,
    )


def thin_data(item: Ints, annotator: Ints) -> str | None:
    """Why these labels say too little about their annotators for the model, if they do."""
    given = np.bincount(annotator[np.bincount(item)[item] > 1])
    if (given > 0).sum() < 3:
        return "fewer than three annotators share items, so the model cannot tell who is wrong"
    if (median := np.median(given[given > 0])) < THIN_LABELS:
        return f"the median annotator gave only {median:g} labels on shared items (fewer than {THIN_LABELS})"
    return None


def _posterior(votes: csr_array, confusion: Floats, shares: Floats) -> Floats:
    # Classes run down the first axis, where NumPy reduces many times faster than along a short last one.
    logs = np.ascontiguousarray((votes @ np.log(np.maximum(confusion, _TINY))).T)
    logs += np.log(np.maximum(shares, _TINY))[:, None]
    logs -= logs.max(axis=0)
    odds = np.exp(logs, out=logs)
    odds /= odds.sum(axis=0)
    return np.ascontiguousarray(odds.T)


def _distinct_rows(item: Ints, column: Ints, shape: tuple[int, int]) -> tuple[csr_array, Ints, Floats]:
    """Items with the same labels from the same people are fitted once.

    Returns the distinct rows of the matrix of votes, each item's row, and each row's number of items.
    """
    # A sum of random 64-bit numbers names a row. Two of a million rows collide once in 30 million fits.
    marks = np.random.default_rng(0).integers(2**64, size=shape[1], dtype=np.uint64)
    names = np.zeros(shape[0], dtype=np.uint64)
    np.add.at(names, item, marks[column])
    _, first, pattern, weight = np.unique(names, return_index=True, return_inverse=True, return_counts=True)
    votes = csr_array((np.ones(len(item)), (item, column)), shape=shape)
    return votes[first], pattern, weight.astype(float)
