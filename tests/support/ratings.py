"""Labels and votes from small tables, for tests of agreement."""

import numpy as np

from mteval.campaigns.votes import Votes
from mteval.stats.agreement.labels import Labels


def labels_of(items_by_raters, per_segment=1):
    """None or NaN is no answer."""
    table = np.array(items_by_raters, dtype=float)
    item, annotator = np.indices(table.shape).reshape(2, -1)
    return Labels.answered(item // per_segment, item, annotator, table.ravel())


def copying_raters(generator, items, shares, alpha, raters=3):
    """(items, raters). Each rater copies the item's true value or draws afresh, so alpha is known."""
    truth = generator.choice(len(shares), (items, 1), p=shares)
    noise = generator.choice(len(shares), (items, raters), p=shares)
    return np.where(generator.random((items, raters)) < alpha**0.5, truth, noise).astype(float)


def votes_of(protocol, answers, **flags):
    """``answers`` is (items, raters, questions). Each item is a segment of one system."""
    answers = np.array(answers, dtype=float)
    items, raters, questions = answers.shape
    item, annotator = np.indices((items, raters)).reshape(2, -1)
    masks = {
        name: np.broadcast_to(flags.get(name, False), (items, raters)).ravel()
        for name in ("extra", "automatic", "simulated", "excluded")
    }
    return Votes(
        protocol=protocol,
        segments=tuple(str(n + 1) for n in range(items)),
        systems=("system",),
        annotators=tuple(f"rater{n}" for n in range(raters)),
        item_of=np.arange(items).reshape(-1, 1),
        item_ids=np.arange(items) + 1,
        item_segment=np.arange(items),
        item=item,
        annotator=annotator,
        answers=answers.reshape(-1, questions),
        seconds=np.full(len(item), flags.get("seconds", np.nan)),
        **masks,
    )
