"""Keeping each item's count of free assignments true.

Whatever changes a row here runs in a write transaction that holds the campaign's lock.
"""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, func, select, update

from mteval.campaigns.judgments.counting import (
    FILLED,
    FILLS_AN_ASSIGNMENT,
    HELD,
    HOLDS_AN_ASSIGNMENT,
    ITS_ASSIGNMENT,
    LATEST,
    PLANNED,
)
from mteval.campaigns.judgments.standing import restate
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.winner import countdown

#: Negative where imported judgments go past the target.
ROOM = t.item.c.target + t.item.c.extra - FILLED - HELD

_ITEMS = select(*t.item.c["id", "turn", "free"], ROOM.label("room"), HELD.label("held")).where(
    t.item.c.id.in_(bindparam("ids", expanding=True))
)
_SET_FREE = update(t.item).where(t.item.c.id == bindparam("item")).values(free=bindparam("now_free"))


def settle(connection: Connection, campaign_id: int, item_ids: Iterable[int]) -> None:
    """Recount items after any change to their targets, leases or judgments.

    First the judgments get their standings. Then the leases that an item has no room for end, and what room
    is left goes to the pool.
    """
    reopened = []
    for ids in chunks(set(item_ids)):
        if restate(connection, campaign_id, ids):
            # That may complete the segments of an interim analysis.
            connection.execute(
                update(countdown).where(countdown.c.campaign_id == campaign_id).values(segments=0)
            )
        changes = []
        for item in connection.execute(_ITEMS, {"ids": ids}).all():
            if item.room < 0 and item.held:
                _end_newest_leases(connection, item.id, -item.room)
            if max(item.room, 0) != item.free:
                changes.append({"item": item.id, "now_free": max(item.room, 0)})
            if item.room > item.free:
                reopened.append(item.turn)
        if changes:
            connection.execute(_SET_FREE, changes)
    if reopened:
        rewind_cursors(connection, campaign_id, min(reopened))


def rewind_cursors(connection: Connection, campaign_id: int, queue_position: int = 0) -> None:
    """Move every annotator's cursor back to ``queue_position``.

    Whatever adds a free assignment calls this.
    """
    passed = (t.annotator.c.campaign_id == campaign_id, t.annotator.c.cursor > queue_position)
    connection.execute(update(t.annotator).where(*passed).values(cursor=queue_position))


def end_answered_leases(connection: Connection, campaign_id: int) -> None:
    """Someone whose answers have arrived from a file no longer needs their assignment.

    `settle` must follow.
    """
    holders = select(t.annotator.c.id).where(t.annotator.c.campaign_id == campaign_id)
    answered = select(t.judgment.c.id).where(LATEST, ITS_ASSIGNMENT).exists()
    held = update(t.assignment).where(t.assignment.c.annotator_id.in_(holders), HOLDS_AN_ASSIGNMENT, answered)
    connection.execute(held.values(state="expired"))


def purpose_of_next(connection: Connection, item_id: int) -> str:
    """``real`` until an item has the judgments planned for it, then ``extra``."""
    real = select(func.count()).where(
        t.judgment.c.item_id == t.item.c.id, FILLS_AN_ASSIGNMENT, t.judgment.c.purpose == "real"
    )
    short = connection.scalar(select(real.scalar_subquery() < PLANNED).where(t.item.c.id == item_id))
    return "real" if short else "extra"


_SEATS = select(t.judgment.c.seat).where(
    t.judgment.c.item_id == bindparam("item"), t.judgment.c.standing.in_(["counted", "surplus"])
)


def next_seat(connection: Connection, item_id: int) -> int:
    """The first of an item's assignments that nobody has filled, or only someone who is excluded."""
    taken = set(connection.scalars(_SEATS, {"item": item_id}))
    return min(set(range(1, len(taken) + 2)) - taken)


def _end_newest_leases(connection: Connection, item_id: int, most: int) -> None:
    newest = (
        select(t.assignment.c.id)
        .where(t.assignment.c.item_id == item_id, HOLDS_AN_ASSIGNMENT)
        .order_by(t.assignment.c.id.desc())
    )
    connection.execute(
        update(t.assignment).where(t.assignment.c.id.in_(newest.limit(most))).values(state="expired")
    )
