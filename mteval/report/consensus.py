"""One answer for each item and question, from several people's."""

import numpy as np

from mteval.campaigns.votes import Floats, Votes

METHOD = "The consensus is the majority answer, with a tie counted as one half; for a scale it is the mean."


def consensus_labels(votes: Votes) -> Floats:
    """The consensus (items, questions), in the numbers of `Votes.answers`. NaN where nobody answered.

    A tie is unresolved: one half for a flaw or yes/no question, NaN for a choice. A scale takes the mean.
    """
    votes = votes.deciding()
    items = len(votes.item_ids)
    labels = np.full((items, len(votes.protocol.questions)), np.nan)
    for column, question in enumerate(votes.protocol.questions):
        answered = ~np.isnan(votes.answers[:, column])
        item, answers = votes.item[answered], votes.answers[answered, column]
        if question.type == "choice":
            options = len(question.options)
            tally = np.bincount(item * options + answers.astype(int), minlength=items * options)
            tally = tally.reshape(items, options)
            alone = (tally == tally.max(axis=1, keepdims=True)).sum(axis=1) == 1
            labels[:, column] = np.where(alone, tally.argmax(axis=1), np.nan)
            continue
        counts = np.bincount(item, minlength=items)
        means = np.bincount(item, answers, minlength=items) / np.where(counts, counts, np.nan)
        labels[:, column] = means if question.type == "scale" else (np.sign(means - 0.5) + 1) / 2
    return labels
