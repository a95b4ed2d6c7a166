"""Every campaign of a database in a line each, and counts that are cheap enough for a monitor."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from mteval.campaigns.catalog import Campaign, list_campaigns
from mteval.campaigns.judgments.counting import (
    COUNTED,
    HAS_FREE_ASSIGNMENT,
    HOLDS_AN_ASSIGNMENT,
    LEASED,
    REAL_WORK,
    WANTED,
)
from mteval.store import tables as t


@dataclass(frozen=True)
class Summary:
    name: str
    state: str
    protocol: str
    source_language: str
    target_language: str
    systems: int
    items: int
    judgments_needed: int
    judgments_missing: int
    study: str | None


def summarize(connection: Connection, campaign: Campaign) -> Summary:
    """Read from the counts of free assignments, so its cost does not grow with the judgments."""
    items, needed, free = connection.execute(
        select(
            func.count(),
            func.coalesce(func.sum(t.item.c.target + t.item.c.extra), 0),
            func.coalesce(func.sum(t.item.c.free), 0),
        ).where(t.item.c.campaign_id == campaign.id, REAL_WORK, WANTED)
    ).one()
    held = (
        select(func.count())
        .join_from(t.annotator, t.assignment)
        .where(t.annotator.c.campaign_id == campaign.id, HOLDS_AN_ASSIGNMENT)
    )
    systems = select(func.count()).where(t.system.c.campaign_id == campaign.id)
    return Summary(
        name=campaign.name,
        state=campaign.state,
        protocol=campaign.protocol.name,
        source_language=campaign.settings.source_language,
        target_language=campaign.settings.target_language,
        systems=connection.execute(systems).scalar_one(),
        items=items,
        judgments_needed=needed,
        judgments_missing=free + connection.execute(held).scalar_one(),
        study=campaign.settings.study,
    )


def summarize_campaigns(connection: Connection) -> dict[int, Summary]:
    """By campaign id, oldest first."""
    return {campaign.id: summarize(connection, campaign) for campaign in list_campaigns(connection)}


def campaign_totals(connection: Connection, now: float) -> dict[str, dict[str, int]]:
    """By campaign and figure."""
    theirs, at_work = t.annotator.c.campaign_id == t.campaign.c.id, t.annotator.c.lease_ends > now
    free = func.coalesce(func.sum(t.item.c.free), 0)
    judged = select(func.count()).select_from(t.judgment.join(t.annotator))
    leased = select(func.count()).select_from(t.assignment.join(t.annotator))
    counts = {
        "judgments": judged.where(theirs, COUNTED),
        "free_places": select(free).where(t.item.c.campaign_id == t.campaign.c.id, HAS_FREE_ASSIGNMENT),
        "leased_places": leased.where(theirs, at_work, LEASED),
        "working_annotators": select(func.count()).select_from(t.annotator).where(theirs, at_work),
    }
    rows = connection.execute(select(t.campaign.c.name, *(each.label(name) for name, each in counts.items())))
    return {name: dict(zip(counts, figures, strict=True)) for name, *figures in rows}
