"""Votes and judged campaigns from arrays of answers."""

import numpy as np
import pandas as pd

from mteval.campaigns.judgments.votes import Votes
from tests.support.campaigns import write_campaign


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
        pattern=np.arange(len(item)),
        numbers=answers.reshape(-1, questions),
        stored=["{}"] * len(item),
        seconds=np.full(len(item), flags.get("seconds", np.nan)),
        screen=np.full(len(item), -1),
        position=np.full(len(item), -1),
        **masks,
    )


def import_answers(cli, folder, name, answers, ids, systems=("alpha", "beta"), **keys):
    """Create a campaign, and import ``answers`` (segments, systems, raters, questions)."""
    cli("create", write_campaign(folder, len(answers), systems, name=name, **keys))
    rows = [
        [segment + 1, systems[system], f"rater{rater}", *answers[segment, system, rater]]
        for segment, system, rater in np.ndindex(answers.shape[:3])
    ]
    pd.DataFrame(rows, columns=["segment", "system", "annotator", *ids]).to_csv(folder / "j.csv", index=False)
    cli("import", name, folder / "j.csv")
