"""A few counts of campaigns, cheap enough for a monitor to ask each minute."""

from sqlalchemy import Connection, func, select

from mteval.campaigns.catalog import find_campaign
from mteval.campaigns.judgments.counting import COUNTED, HAS_FREE_PLACE, LEASED
from mteval.store import tables as t


def campaign_totals(connection: Connection, now: float) -> dict[str, dict[str, int]]:
    """By campaign and figure."""
    theirs, at_work = t.annotator.c.campaign_id == t.campaign.c.id, t.annotator.c.lease_ends > now
    free = func.coalesce(func.sum(t.item.c.free), 0)
    judged = select(func.count()).select_from(t.judgment.join(t.annotator))
    leased = select(func.count()).select_from(t.place.join(t.annotator))
    counts = {
        "judgments": judged.where(theirs, COUNTED),
        "free_places": select(free).where(t.item.c.campaign_id == t.campaign.c.id, HAS_FREE_PLACE),
        "leased_places": leased.where(theirs, at_work, LEASED),
        "working_annotators": select(func.count()).select_from(t.annotator).where(theirs, at_work),
    }
    rows = connection.execute(select(t.campaign.c.name, *(each.label(name) for name, each in counts.items())))
    return {name: dict(zip(counts, figures, strict=True)) for name, *figures in rows}


def campaign_size(connection: Connection, name: str) -> int:
    """Its translations and judgments together."""
    ours = find_campaign(connection, name).id
    counts = (
        select(func.count()).join_from(t.output, t.system).where(t.system.c.campaign_id == ours),
        select(func.count()).join_from(t.judgment, t.item).where(t.item.c.campaign_id == ours),
    )
    return sum(connection.execute(count).scalar_one() for count in counts)
