"""Bringing a campaign's items in line with its outputs and settings.

An item that anyone has been handed is never deleted. It is retired, so that an answer on its way is still
kept, and no open page holds an id that has passed to another text.
"""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, select, update

from mteval.campaigns.adjudication.tiebreaks import recount
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.creation.items import SharedItems, item_key, planned_targets
from mteval.campaigns.judgments.counting import FILLS_A_PLACE, IN_THE_FIGURES, LEASED
from mteval.campaigns.judgments.vacancies import FILLED, HELD, PLANNED
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.ownership import delete_rows
from mteval.store.tables.rulings import hearing, ruling

#: Any that a rule cannot give again. One that does not count now may come to count.
IS_JUDGED = exists().where(t.judgment.c.item_id == t.item.c.id, t.judgment.c.origin != "automatic")
_HAS_OUTPUT = exists().where(t.output.c.item_id == t.item.c.id)
_SET_ITEM = update(t.item).where(t.item.c.id == bindparam("item"))


def is_judged(connection: Connection, campaign: Campaign) -> bool:
    return bool(items_where(connection, campaign, IS_JUDGED, most=1))


def items_where(
    connection: Connection, campaign: Campaign, *conditions: ColumnElement[bool], most: int | None = None
) -> list[int]:
    ours = select(t.item.c.id).where(t.item.c.campaign_id == campaign.id, *conditions)
    return list(connection.scalars(ours.limit(most)))


def judgments_due(connection: Connection, campaign: Campaign) -> int:
    """Those on lease too."""
    return (
        connection.scalar(select(func.sum(t.item.c.free + HELD)).where(t.item.c.campaign_id == campaign.id))
        or 0
    )


def take_back(connection: Connection, item_ids: Iterable[int]) -> None:
    """End the items' leases, and delete those of them that nobody has met."""
    unmet = [~exists().where(table.c.item_id == t.item.c.id) for table in (t.place, ruling)]
    for ids in chunks(item_ids):
        connection.execute(update(t.place).where(t.place.c.item_id.in_(ids), LEASED).values(state="expired"))
        connection.execute(delete(hearing).where(hearing.c.item_id.in_(ids)))
        unused = select(t.item.c.id).where(t.item.c.id.in_(ids), ~IS_JUDGED, *unmet)
        delete_rows(connection, t.item, connection.scalars(unused).all())


def retire_unused(connection: Connection, campaign: Campaign) -> None:
    """Take the items that are no system's translation any more out of the queue and the figures."""
    unused = items_where(connection, campaign, IN_THE_FIGURES, ~_HAS_OUTPUT)
    for ids in chunks(unused):
        connection.execute(
            update(t.item)
            .where(t.item.c.id.in_(ids))
            .values(kind="retired", planned=None, target=0, extra=0, free=0)
        )
    take_back(connection, unused)


def retires_for_good(campaign: Campaign) -> bool:
    """A retired item does not remember its document's other lines, its system or a suite's samples."""
    settings = campaign.settings
    return settings.unit != "segment" or not settings.merge_identical or bool(settings.automatic_answers)


def retired_items(connection: Connection, campaign: Campaign) -> SharedItems:
    """Those that a translation takes over if it comes back, so that nobody is paid for it twice."""
    if retires_for_good(campaign):
        return {}
    retired = (t.item.c.campaign_id == campaign.id, t.item.c.kind == "retired", t.segment.c.turn.is_not(None))
    query = select(*t.item.c["id", "segment_id", "translation"]).join(t.segment).where(*retired)
    return {(row.segment_id, row.translation.strip()): row.id for row in connection.execute(query)}


def revive_used(connection: Connection, campaign: Campaign) -> list[int]:
    """Put back the retired items that an output has taken over, and return them."""
    used = (t.item.c.campaign_id == campaign.id, t.item.c.kind == "retired", _HAS_OUTPUT)
    rows = connection.execute(select(t.item.c.id, t.segment.c.turn).join(t.segment).where(*used)).all()
    if rows:
        targets = planned_targets(connection, campaign)
        revived = [
            {"item": item, "kind": "output", "turn": turn, "target": targets[turn]} for item, turn in rows
        ]
        connection.execute(_SET_ITEM, revived)
        recount(connection, campaign, [row.id for row in rows])
    return [row.id for row in rows]


def retarget(connection: Connection, campaign: Campaign) -> None:
    """Give each item its segment's turn and target. A target never falls below the judgments that fill it.

    Halted items get theirs too, so a review of the looks must follow.
    """
    targets = planned_targets(connection, campaign)
    tie_breaks = select(func.count()).where(
        t.judgment.c.item_id == t.item.c.id, FILLS_A_PLACE, t.judgment.c.purpose == "extra"
    )
    # An item that is answered automatically has no target.
    query = (
        select(*t.item.c["id", "target", "planned", "extra", "turn"], t.segment.c.turn.label("new_turn"))
        .add_columns(FILLED.label("filled"), tie_breaks.scalar_subquery().label("tie_breaks"))
        .join(t.segment)
        .where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, PLANNED > 0)
    )
    changed = []
    for row in connection.execute(query):
        target = max(targets[row.new_turn], min(row.target, row.filled - row.tie_breaks))
        extra = row.tie_breaks
        if (target, row.new_turn, None) == (row.target, row.turn, row.planned):
            continue
        if row.extra > row.tie_breaks and row.filled < row.target + row.extra:
            # A tie still waits for one more judgment. A higher target brings that anyway.
            extra = max(extra, row.filled + 1 - target)
        changed.append(
            {
                "item": row.id,
                "target": target,
                "planned": None,
                "extra": extra,
                "free": 0,
                "turn": row.new_turn,
            }
        )
    for rows in chunks(changed):
        connection.execute(_SET_ITEM, rows)
    recount(connection, campaign, [row["item"] for row in changed])


def rekey(connection: Connection, campaign: Campaign) -> None:
    """An item's key covers the wording, and must match that of a check which is made of it later."""
    texts = select(*t.item.c["id", "translation"], *t.segment.c["source", "question"]).join(t.segment)
    for rows in chunks(connection.execute(texts.where(t.item.c.campaign_id == campaign.id)).all()):
        keys = [
            {"item": row.id, "key": item_key(campaign, row.source, row.translation, row.question)}
            for row in rows
        ]
        connection.execute(_SET_ITEM, keys)
