"""A campaign's counted judgments, as arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, count
from operator import add
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, case, select

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.counting import IN_THE_FIGURES, LATEST, decode_answers
from mteval.campaigns.judgments.screens import with_screens
from mteval.protocols.model import Answer, Protocol
from mteval.protocols.scoring import sentence_scores
from mteval.stats.arrays import Floats, Ints, Mask
from mteval.store import tables as t

_FLAGS = {
    "extra": t.judgment.c.purpose == "extra",
    "automatic": t.judgment.c.origin == "automatic",
    "simulated": t.judgment.c.origin == "simulated",
    "excluded": t.judgment.c.standing == "excluded",
}
_PER_JUDGMENT = ("item", "annotator", "pattern", "seconds", "screen", "position", *_FLAGS)


@dataclass(frozen=True)
class Votes:
    """Arrays refer to segments, systems, items and annotators by their position here, not by database id.

    Segments are the sampled ones, in the test set's order. Annotators are those with a judgment, by name.
    Judgments are ordered by item and annotator, so the order in which they arrived changes no figure.
    """

    protocol: Protocol
    segments: tuple[str, ...]
    systems: tuple[str, ...]
    annotators: tuple[str, ...]
    #: (segments, systems): the item that holds each system's translation, or -1 where there is none.
    item_of: Ints
    #: (items,)
    item_ids: Ints
    item_segment: Ints
    #: (judgments,)
    item: Ints
    annotator: Ints
    #: (judgments,): its row in ``numbers`` and ``stored``. Judgments with the same answers share one.
    pattern: Ints
    #: (patterns, questions): `Question.number` of each answer, NaN where there is none.
    numbers: Floats
    #: (patterns,): the answers as they are stored, for what a number cannot hold. See `given`.
    stored: Sequence[str]
    #: (judgments,)
    seconds: Floats
    #: (judgments,): a number shared by the judgments that one person gave on one screen, and the column
    #: there, from 0 at the start of the line. Both are -1 for an item that was shown alone or imported.
    screen: Ints
    position: Ints
    extra: Mask
    automatic: Mask
    simulated: Mask
    excluded: Mask

    def answers(self, column: int, judgments: slice = slice(None)) -> Floats:
        """(judgments,): the ``numbers`` for one question."""
        return self.numbers[:, column][self.pattern[judgments]]

    def given(self, question: str) -> list[Answer | None]:
        """Each judgment's whole answer to one question."""
        patterns = self.pattern.tolist()
        decoded = {at: decode_answers(self.stored[at]).get(question) for at in set(patterns)}
        return [decoded[at] for at in patterns]

    @property
    def scores(self) -> Floats:
        """(judgments,): each one's sentence score."""
        return sentence_scores(self.protocol, self.numbers)[self.pattern]

    def where(self, keep: Mask | Ints) -> Self:
        """Only some of the judgments. Items and annotators keep their positions."""
        if keep.dtype == bool and keep.all():
            return self
        return replace(self, **{name: getattr(self, name)[keep] for name in _PER_JUDGMENT})

    def independent(self) -> Self:
        """What agreement is measured on: people's judgments that were planned for every item."""
        return self.where(~self.extra & ~self.automatic)

    def deciding(self) -> Self:
        """What consensus is drawn from: an automatic answer gives way wherever a person has judged."""
        judged = np.bincount(self.item[~self.automatic], minlength=len(self.item_ids)) > 0
        return self.where(~self.automatic | ~judged[self.item])


def load_votes(
    connection: Connection, campaign: Campaign, *, standings: Sequence[str] = ("counted",)
) -> Votes:
    segments = connection.execute(
        select(t.segment.c.id, t.segment.c.key)
        .where(t.segment.c.campaign_id == campaign.id, t.segment.c.turn.is_not(None))
        .order_by(t.segment.c.position)
    ).all()
    systems = system_ids(connection, campaign)
    segment_ids = pd.Index([row.id for row in segments], dtype=np.int64)
    stored_items = np.full((len(segments), len(systems)), -1)
    for column, system_id in enumerate(systems.values()):
        outputs = select(t.output.c.segment_id, t.output.c.item_id).where(
            t.output.c.system_id == system_id, t.output.c.item_id.is_not(None)
        )
        pairs = _whole_numbers(connection, outputs)
        stored_items[segment_ids.get_indexer(pd.Index(pairs[:, 0])), column] = pairs[:, 1]
    item_ids = pd.Index(pd.unique(stored_items[stored_items >= 0]))
    item_of = (
        item_ids.get_indexer(pd.Index(stored_items.ravel())).reshape(stored_items.shape).astype(np.int64)
    )
    item_segment = np.zeros(len(item_ids), dtype=np.int64)
    item_segment[item_of[item_of >= 0]] = np.nonzero(item_of >= 0)[0]

    rows, patterns = _read_judgments(connection, campaign, standings)
    people = select(t.annotator.c.name, t.annotator.c.id).where(t.annotator.c.campaign_id == campaign.id)
    active = set(np.unique(rows["annotator"]).tolist())
    annotators = sorted((name, number) for name, number in connection.execute(people) if number in active)
    item = item_ids.get_indexer(pd.Index(rows["item"])).astype(np.int64)
    annotator = pd.Index([number for _, number in annotators]).get_indexer(pd.Index(rows["annotator"]))
    order = np.lexsort((annotator, item))
    rows = rows[order]
    screen, position = _places_on_screens(connection, campaign, rows)
    return Votes(
        protocol=campaign.protocol,
        segments=tuple(row.key for row in segments),
        systems=tuple(systems),
        annotators=tuple(name for name, _ in annotators),
        item_of=item_of,
        item_ids=item_ids.to_numpy(np.int64),
        item_segment=item_segment,
        item=item[order],
        annotator=annotator[order].astype(np.int64),
        pattern=rows["pattern"].copy(),
        numbers=answer_numbers(campaign.protocol, patterns),
        stored=patterns,
        seconds=rows["seconds"].copy(),
        screen=screen,
        position=position,
        **{name: rows["flags"] & 2**bit > 0 for bit, name in enumerate(_FLAGS)},
    )


def answer_numbers(protocol: Protocol, stored: list[str]) -> Floats:
    """Stored answers as an array (len(stored), questions)."""
    numbers = [
        [
            question.number(answers[question.id]) if question.id in answers else np.nan
            for question in protocol.questions
        ]
        for answers in map(decode_answers, stored)
    ]
    return np.array(numbers, dtype=float).reshape(len(stored), len(protocol.questions))


def _whole_numbers(connection: Connection, query: t.AnySelect) -> Ints:
    """(rows, columns)"""
    cells = chain.from_iterable(connection.execute(query).all())
    return np.fromiter(cells, np.int64).reshape(-1, len(query.selected_columns))


def _places_on_screens(
    connection: Connection, campaign: Campaign, rows: NDArray[np.void]
) -> tuple[Ints, Ints]:
    """`Votes.screen` and `Votes.position` for the judgments in ``rows``."""
    nowhere = np.broadcast_to(np.int64(-1), len(rows))
    if not campaign.settings.has_screens:
        return nowhere, nowhere
    screen, position = nowhere.copy(), nowhere.copy()
    c = t.judgment.c
    query = with_screens(select(c.item_id, c.annotator_id).join_from(t.judgment, t.annotator)).where(
        t.annotator.c.campaign_id == campaign.id, c.showing == 0, LATEST
    )
    query = query.where(query.selected_columns.screen.is_not(None))
    item, annotator, batch, number, slot = _whole_numbers(connection, query).T
    judgments = pd.MultiIndex.from_arrays([rows["item"], rows["annotator"]])
    at = pd.MultiIndex.from_arrays([item, annotator]).get_indexer(judgments)
    shown = at[at >= 0]
    screens = np.column_stack([annotator, batch, number])[shown]
    screen[at >= 0] = np.unique(screens, axis=0, return_inverse=True)[1].ravel()
    position[at >= 0] = slot[shown]
    return screen, position


def _read_judgments(
    connection: Connection, campaign: Campaign, standings: Sequence[str]
) -> tuple[NDArray[np.void], list[str]]:
    """A record for each judgment, and the distinct answers, so that each of those is parsed once."""
    c = t.judgment.c
    # One number is fetched far faster than three words.
    flags = reduce(add, (case((each, 2**bit), else_=0) for bit, each in enumerate(_FLAGS.values())))
    query = (
        select(c.item_id, c.annotator_id, c.answers, c.seconds, flags)
        .join(t.item)
        .where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, c.showing == 0)
        .where(c.standing.in_(standings))
    )
    patterns = defaultdict[str, int](count().__next__)
    parts = connection.execute(query, execution_options={"yield_per": 2_000}).partitions()
    records = (
        (item, who, patterns[answers], seconds, bits)
        for part in parts
        for item, who, answers, seconds, bits in part
    )
    layout = [("item", "i8"), ("annotator", "i8"), ("pattern", "i8"), ("seconds", "f8"), ("flags", "u1")]
    return np.fromiter(records, dtype=layout), list(patterns)
