"""Choosing an annotator's next batch and leasing it.

The cost is the same at any size. A partial index holds the items with a free assignment in queue order, and
each annotator has a cursor into it, which moves back when an assignment opens behind it.

Batches come from the front of the queue. Once more people have started than an item needs, each draws at
random from the first two batches' worth. So teams mix, and few segments are unfinished at any time.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Connection, and_, bindparam, delete, func, insert, literal_column, select, update

from mteval.campaigns.judgments.counting import HAS_FREE_ASSIGNMENT, HOLDS_AN_ASSIGNMENT, LATEST
from mteval.dispatch.handles import is_turned, make_handle
from mteval.dispatch.worker import Worker
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.rulings import dispute_view

_PAST_THE_END = 2**31 - 1

_mine = t.assignment.alias("mine")
_MEETINGS = (
    select(_mine.c.id).where(
        _mine.c.item_id == t.item.c.id,
        _mine.c.annotator_id == bindparam("annotator"),
        _mine.c.state != "expired",
    ),
    select(t.judgment.c.id).where(
        t.judgment.c.item_id == t.item.c.id, t.judgment.c.annotator_id == bindparam("annotator"), LATEST
    ),
    select(dispute_view.c.item_id).where(
        dispute_view.c.item_id == t.item.c.id, dispute_view.c.annotator_id == bindparam("annotator")
    ),
)
#: The annotator has not judged, skipped or been leased the item, nor seen its votes as an adjudicator.
#: The offset makes PostgreSQL look each item up. It might otherwise hold it against all of the person's work.
NEW_TO_ANNOTATOR = and_(*(~each.offset(literal_column("0")).exists() for each in _MEETINGS))
_THE_ANNOTATOR = t.annotator.c.id == bindparam("annotator")
_OPEN_ITEMS = (
    select(t.item.c.turn, t.item.c.id)
    .where(t.item.c.campaign_id == bindparam("campaign"), HAS_FREE_ASSIGNMENT, NEW_TO_ANNOTATOR)
    .where(t.item.c.turn >= select(t.annotator.c.cursor).where(_THE_ANNOTATOR).scalar_subquery())
    .order_by(t.item.c.turn, t.item.c.id)
    .limit(bindparam("most"))
)
_SYSTEMS = select(func.count()).where(t.system.c.campaign_id == bindparam("campaign"))
_STARTED = select(func.count()).where(
    t.annotator.c.campaign_id == bindparam("campaign"), t.annotator.c.batch > 0
)
_COUNTS = select(_SYSTEMS.scalar_subquery(), _STARTED.scalar_subquery())
_TAKE_ASSIGNMENTS = (
    update(t.item).where(t.item.c.id.in_(bindparam("items", expanding=True))).values(free=t.item.c.free - 1)
)
_FORGET_EXPIRED = delete(t.assignment).where(
    t.assignment.c.item_id.in_(bindparam("items", expanding=True)),
    t.assignment.c.annotator_id == bindparam("annotator"),
    t.assignment.c.showing == bindparam("of_showing"),
    t.assignment.c.state == "expired",
)
_FIRST_RETURN = (
    select(t.annotator.c.lease_ends)
    .select_from(t.annotator.join(t.assignment).join(t.item, t.item.c.id == t.assignment.c.item_id))
    .where(t.annotator.c.campaign_id == bindparam("campaign"), t.annotator.c.lease_ends.is_not(None))
    .where(HOLDS_AN_ASSIGNMENT, NEW_TO_ANNOTATOR)
    .order_by(t.annotator.c.lease_ends)
    .limit(1)
)


@dataclass(frozen=True)
class Entry:
    """An item in a batch. See `mteval.store.tables.work.Assignment`."""

    item_id: int
    showing: int = 0
    purpose: str = "real"
    slot: int = 0
    screen: int | None = None
    other_slot: int | None = None


def batch_random(worker: Worker) -> random.Random:
    """The random generator for the worker's next batch. Only the campaign's secret salt predicts it."""
    return random.Random(f"{worker.campaign.salt}:{worker.id}:{worker.batch}")


def room_left(worker: Worker) -> int:
    """How many more real items `max_items_per_annotator` allows them, when they hold none."""
    return items_allowed(worker.connection, worker.id, worker.campaign.settings.max_items_per_annotator)


def items_allowed(connection: Connection, person: int, limit: int | None) -> int:
    if limit is None:
        return _PAST_THE_END
    done = select(func.count()).where(t.judgment.c.annotator_id == person, t.judgment.c.showing == 0, LATEST)
    return max(limit - connection.execute(done).scalar_one(), 0)


def choose_segments(worker: Worker, size: int, chance: random.Random) -> list[list[Entry]]:
    """Whole segments of at most ``size`` items in all, but at least one segment, each shuffled.

    They come from the front of the queue, so that segments are finished before new ones are opened.
    Where documents are judged, a run of segments shares a queue position, and is taken whole in the same way.
    Only a person's limit cuts a segment short.
    The caller must lease them all, since the worker's cursor moves past them.
    """
    ours = {"campaign": worker.campaign.id, "annotator": worker.id}
    systems, started = worker.connection.execute(_COUNTS, ours).one()
    pairs = math.comb(systems, 2) if worker.campaign.protocol.about(2) else 0
    largest_queue_position = (systems + pairs) * worker.campaign.settings.rows
    most = 2 * (size + largest_queue_position) + 1
    rows = worker.connection.execute(_OPEN_ITEMS, {**ours, "most": most}).all()
    queue = {
        queue_position: [Entry(row.id) for row in group]
        for queue_position, group in groupby(rows, lambda row: row.turn)
    }
    # The last segment of a full page may be cut short.
    whole = list(queue)[:-1] if len(rows) == most else list(queue)
    chosen = _fill(whole, queue, size)
    # People who work at one pace would stay in the same teams for good. Once there are enough of them for
    # a second team, each draws from the first two batches' worth instead.
    if worker.batch and started > worker.campaign.settings.judgments_per_item:
        window = whole[: 2 * len(chosen)]
        chosen = _fill(chance.sample(window, len(window)), queue, size)
    room, runs = room_left(worker), []
    for queue_position in chosen:
        if run := queue[queue_position][:room]:
            runs.append(chance.sample(run, len(run)))
            room -= len(run)
            queue[queue_position] = queue[queue_position][len(run) :]
    cursor = min((queue_position for queue_position, left in queue.items() if left), default=_PAST_THE_END)
    worker.connection.execute(update(t.annotator).where(t.annotator.c.id == worker.id).values(cursor=cursor))
    return runs


def _fill(queue_positions: list[int], queue: dict[int, list[Entry]], size: int) -> list[int]:
    items = 0
    for taken, queue_position in enumerate(queue_positions):
        items += len(queue[queue_position])
        if taken and items > size:
            return queue_positions[:taken]
    return queue_positions


def lease(worker: Worker, entries: Sequence[Entry]) -> None:
    """Make ``entries`` the worker's batch, in that order."""
    for items in chunks(entry.item_id for entry in entries if entry.showing == 0):
        worker.connection.execute(_TAKE_ASSIGNMENTS, {"items": items})
    for showing in {entry.showing for entry in entries}:
        for items in chunks(entry.item_id for entry in entries if entry.showing == showing):
            theirs = {"items": items, "annotator": worker.id, "of_showing": showing}
            worker.connection.execute(_FORGET_EXPIRED, theirs)
    worker.batch += 1
    worker.batch_items = len(entries)
    worker.renew_lease()
    assignments = [
        {
            "item_id": entry.item_id,
            "annotator_id": worker.id,
            "showing": entry.showing,
            "purpose": entry.purpose,
            "handle": make_handle(
                worker.campaign.salt, entry.item_id, entry.showing, turned=is_turned(entry)
            ),
            "batch": worker.batch,
            "position": position,
            "screen": entry.screen,
            "slot": entry.slot,
            "other_slot": entry.other_slot,
            "changed_at": worker.now,
        }
        for position, entry in enumerate(entries)
    ]
    worker.connection.execute(insert(t.assignment), assignments)


def has_open_items(worker: Worker) -> bool:
    ours = {"campaign": worker.campaign.id, "annotator": worker.id, "most": 1}
    return room_left(worker) > 0 and worker.connection.execute(_OPEN_ITEMS, ours).first() is not None


def first_possible_return(worker: Worker) -> float | None:
    """When the first lease ends that holds an item which this worker could take over."""
    ours = {"campaign": worker.campaign.id, "annotator": worker.id}
    ends: float | None = worker.connection.scalar(_FIRST_RETURN, ours)
    return ends if room_left(worker) else None
