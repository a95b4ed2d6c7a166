"""One answer for each item and question: the ruling where there is one, else the method's."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mteval.campaigns.adjudication.outcome import VoteOutcome, count_votes
from mteval.campaigns.adjudication.rulings import NO_RULINGS, Rulings
from mteval.campaigns.adjudication.settings import Adjudication, Method
from mteval.campaigns.judgments.votes import Votes
from mteval.stats.arrays import Floats, Ints, Mask
from mteval.stats.consensus.dawid_skene import Model, fit_shared_items

#: ``mean`` is for votes that differ and are averaged.
DECIDED_BY = ("unanimous", "majority", "model", "mean", "ruling", "unresolved")


@dataclass(frozen=True)
class Consensus:
    """Arrays are (items, questions), and labels are in the numbers of `Votes.numbers`.

    A label is NaN where nobody answered. An unresolved one is one half for a flaw or yes/no question,
    and NaN for a choice. A scale takes the mean under every method. Under ``mean`` a flaw or yes/no
    question does too, and a choice still goes by majority.
    """

    #: The judgments that decide.
    votes: Votes
    method: Method
    #: For each question, its Dawid-Skene fit if that decided it.
    fits: tuple[Model | None, ...]
    outcome: VoteOutcome
    vote_count: NDArray[np.int32]
    rulings: Rulings = NO_RULINGS

    @property
    def before_rulings(self) -> Floats:
        return self.outcome.label

    @property
    def confidence(self) -> Floats:
        return self.outcome.confidence

    @property
    def tied(self) -> Mask:
        return self.outcome.tied

    @property
    def contested(self) -> Mask:
        return self.outcome.contested

    @cached_property
    def _first_votes(self) -> Ints:
        return np.searchsorted(self.votes.item, np.arange(len(self.vote_count) + 1))

    def votes_text(self, row: int, column: int) -> str:
        """The votes on one item and question, as a ruling remembers them."""
        numbers = self.votes.answers(column, slice(*self._first_votes[row : row + 2])).tolist()
        return self.votes.protocol.questions[column].votes_text(filterfalse(math.isnan, numbers))

    @cached_property
    def _ruled_cells(self) -> tuple[Ints, Ints, Ints]:
        """Which rulings are on items in the figures, and their rows and columns.

        Where exclusions leave an item no vote, its disputed questions alone must not make its score.
        """
        row = pd.Index(self.votes.item_ids).get_indexer(pd.Index(self.rulings.item_ids)).astype(np.int64)
        kept = np.flatnonzero(row >= 0)
        if len(self.fits) > 1:
            kept = kept[self.vote_count[row[kept]].any(axis=1)]
        return kept, row[kept], self.rulings.column[kept]

    @cached_property
    def labels(self) -> Floats:
        kept, row, column = self._ruled_cells
        if not len(kept):
            return self.before_rulings
        labels = self.before_rulings.copy()
        labels[row, column] = self.rulings.answer[kept]
        return labels

    @cached_property
    def verdicts(self) -> Floats:
        """The labels, with each share of 0s and 1s put on its side of one half."""
        binary = [question.binary for question in self.votes.protocol.questions]
        return np.where(binary, (np.sign(self.labels - 0.5) + 1) / 2, self.labels)

    @cached_property
    def ruled(self) -> Mask:
        _, row, column = self._ruled_cells
        ruled = np.zeros_like(self.tied)
        ruled[row, column] = True
        return ruled

    @cached_property
    def outdated(self) -> Mask:
        """Rulings whose votes have changed since. They hold until somebody looks again."""
        kept, row, column = self._ruled_cells
        now = map(self.votes_text, row.tolist(), column.tolist())
        outdated = np.zeros_like(self.tied)
        outdated[row, column] = [text != self.rulings.votes[at] for at, text in zip(kept, now, strict=True)]
        return outdated

    @cached_property
    def origins(self) -> NDArray[np.int8]:
        """Positions in `DECIDED_BY`, or -1 where there is neither a vote nor a ruling."""
        scale = np.array([question.averaged for question in self.votes.protocol.questions])
        mean = scale | [self.method == "mean" and each.binary for each in self.votes.protocol.questions]
        undecided = ~mean & (np.isnan(self.before_rulings) | (self.before_rulings == 0.5))
        cases = {
            DECIDED_BY.index("ruling"): self.ruled,
            -1: self.vote_count == 0,
            DECIDED_BY.index("unresolved"): undecided,
            DECIDED_BY.index("unanimous"): ~self.contested & ~(scale & (self.confidence < 1)),
            DECIDED_BY.index("mean"): mean,
        }
        outvoted = DECIDED_BY.index("model" if self.method == "dawid-skene" else "majority")
        return np.select(list(cases.values()), [*map(np.int8, cases)], np.int8(outvoted))

    def disputed(self, policy: Adjudication) -> Mask:
        """The answers that the campaign wants ruled on, whether or not they are yet."""
        return self.outcome.disputed(policy)

    def open(self, policy: Adjudication) -> Mask:
        """The answers that need an adjudicator."""
        return (self.disputed(policy) & ~self.ruled) | self.outdated


def decide(votes: Votes, method: Method = "majority", rulings: Rulings | None = None) -> Consensus:
    """Each question is decided apart from the others."""
    votes = votes.deciding()
    items = len(votes.item_ids)
    shape, fits = (items, len(votes.protocol.questions)), []
    outcome = VoteOutcome(*(np.empty(shape, kind, order="F") for kind in (float, float, bool, bool)))
    counts = np.empty(shape, np.int32, order="F")
    for at, question in enumerate(votes.protocol.questions):
        numbers = votes.answers(at)
        answered = ~np.isnan(numbers)
        fit = None
        if method == "dawid-skene" and not question.averaged:
            # An automatic answer is nobody's opinion: it stands as it is, and teaches the model nothing.
            human = answered & ~votes.automatic
            sizes = (items, len(votes.annotators), len(question.values))
            fit = fit_shared_items(
                votes.item[human], votes.annotator[human], numbers[human].astype(np.int64), sizes
            )
        item = votes.item[answered]
        counted = count_votes(question, item, numbers[answered], items, fit, as_share=method == "mean")
        for name, column in vars(counted).items():
            getattr(outcome, name)[:, at] = column
        counts[:, at] = np.bincount(item, minlength=items)
        fits.append(fit.without_items() if fit else None)
    return Consensus(votes, method, tuple(fits), outcome, counts, rulings or NO_RULINGS)
