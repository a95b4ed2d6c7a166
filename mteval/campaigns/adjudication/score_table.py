"""From a campaign's votes to the table that its scores and tests are taken from."""

import numpy as np

from mteval.campaigns.adjudication.consensus import Consensus, decide
from mteval.protocols.scoring import sentence_scores
from mteval.stats.arrays import Ints
from mteval.stats.ranking.ratings import Ratings
from mteval.stats.ranking.table import ScoreTable


def score_table(
    consensus: Consensus, units: Ints, *, adjust: bool, is_suite: bool, question: str | None = None
) -> ScoreTable:
    """The table of sentence scores, or of one ``question``'s.

    An annotator's part can be taken off a judgment but not off a majority, so adjusting takes the mean.
    """
    if adjust and consensus.method != "mean":
        consensus = decide(consensus.votes, "mean", consensus.rulings)
    votes = consensus.votes
    protocol = votes.protocol.model_copy(update={"score": question}) if question else votes.protocol
    given, items = sentence_scores(protocol, votes.numbers)[votes.pattern], len(votes.item_ids)
    # A suite's automatic answer is a matching rule's: it has no leniency, and raises no false alarms.
    opinions = np.flatnonzero(~np.isnan(given) & ~(votes.automatic & is_suite))
    count = np.bincount(votes.item[opinions], minlength=items)
    planned = np.bincount(votes.item[opinions[~votes.extra[opinions]]], minlength=items)
    answered = np.maximum((~np.isnan(consensus.labels[:, protocol.scoring])).sum(axis=1), 1)
    ruled = consensus.ruled[:, protocol.scoring].sum(axis=1) / answered
    voted = consensus.method != "mean" and not all(protocol.questions[at].averaged for at in protocol.scoring)

    system, segment = np.nonzero(votes.item_of.T >= 0)
    held = votes.item_of[segment, system]
    sizes = count[held]
    judgment = opinions[np.repeat(count.cumsum()[held] - sizes.cumsum(), sizes) + np.arange(sizes.sum())]
    ratings = Ratings(
        system=np.repeat(system, sizes),
        segment=np.repeat(segment, sizes),
        annotator=votes.annotator[judgment],
        item=votes.item[judgment],
        judgment=judgment,
        score=given[judgment],
        unruled=1 - ruled[votes.item[judgment]] if ruled.any() else np.broadcast_to(1.0, len(judgment)),
    )
    # The -1 of a missing item picks the added entry.
    table = ScoreTable(
        scores=np.append(sentence_scores(protocol, consensus.labels), np.nan)[votes.item_of],
        item_of=votes.item_of,
        depth=np.append(np.where(planned, planned, count), 0)[votes.item_of],
        decided=np.append((ruled > 0) | voted, False)[votes.item_of],
        ratings=ratings,
        units=units,
    )
    return table.adjusted() if adjust else table
