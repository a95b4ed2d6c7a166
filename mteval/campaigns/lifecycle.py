"""Pausing, resuming and closing a campaign or a study."""

import time
from dataclasses import replace
from typing import Literal

from sqlalchemy import Connection, case, func, select, true, update

from mteval.campaigns.adjudication.tiebreaks import recount
from mteval.campaigns.catalog import Campaign, changing_study, find_study
from mteval.campaigns.changes.log import journaled, log_change
from mteval.campaigns.judgments.counting import LEASED
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.winner.analyses import analyze_if_due
from mteval.errors import listed, plural
from mteval.store import tables as t
from mteval.store.database import Database

State = Literal["open", "paused", "closed"]

_MEANING = {
    "open": "Annotators get work.",
    "paused": "Annotators keep their batches, and wait until you resume it.",
    "closed": "Annotators are told that it is over, and later answers do not count unless you resume it.",
}


def set_state(database: Database, campaign_name: str, state: State) -> str:
    """Put a campaign, or all of a study's, in ``state``. Returns a line on each, to tell the user."""
    with changing_study(database, campaign_name) as (connection, _):
        campaigns = find_study(connection, campaign_name).campaigns
        with journaled(connection, *campaigns):
            return "\n".join(_set_state(connection, each, state) for each in campaigns)


def _set_state(connection: Connection, campaign: Campaign, state: State) -> str:
    if campaign.state == state:
        return f"{campaign.name} is {state} already."
    released = _describe_leases(connection, campaign.id) if state == "closed" else ""
    log_change(connection, campaign, f"Changed the state from {campaign.state} to {state}.", ["state"])
    _store(connection, campaign, state=state, closings=t.campaign.c.closings + int(state == "closed"))
    follow_state(connection, campaign.state, now := replace(campaign, state=state))
    analyze_if_due(connection, now)
    return f"{campaign.name} is {state}. {_MEANING[state]}{released}"


def follow_state(connection: Connection, was: str, campaign: Campaign) -> None:
    """What it takes once the campaign's state is stored."""
    if campaign.state == was:
        return
    if was == "paused":
        _extend_leases(connection, campaign)
    if campaign.state == "paused":
        _store(connection, campaign, paused_at=time.time())
    elif campaign.state == "closed":
        release_leases(connection, campaign.id, true())
    if was == "closed":
        # Answers that came meanwhile take the assignments that are free.
        late = (t.item.c.campaign_id == campaign.id, t.judgment.c.standing == "surplus")
        recount(
            connection, campaign, connection.scalars(select(t.item.c.id).join(t.judgment).where(*late)).all()
        )


def _store(connection: Connection, campaign: Campaign, **columns: object) -> None:
    connection.execute(update(t.campaign).where(t.campaign.c.id == campaign.id).values(columns))


def _extend_leases(connection: Connection, campaign: Campaign) -> None:
    """No lease runs during a pause, and everyone has at least a whole one to come back in."""
    since = connection.scalar(select(t.campaign.c.paused_at).where(t.campaign.c.id == campaign.id))
    ends, now = t.annotator.c.lease_ends, time.time()
    later, least = ends + (now - since if since else 0), now + campaign.settings.lease_minutes * 60
    running = update(t.annotator).where(t.annotator.c.campaign_id == campaign.id, ends > (since or 0))
    connection.execute(running.values(lease_ends=case((later > least, later), else_=least)))


def _describe_leases(connection: Connection, campaign_id: int) -> str:
    """Who still holds work. The longest leases come first, since those are the offline sheets."""
    holders = connection.execute(
        select(t.annotator.c.name, func.count())
        .join_from(t.annotator, t.assignment)
        .where(t.annotator.c.campaign_id == campaign_id, t.annotator.c.lease_ends.is_not(None), LEASED)
        .group_by(t.annotator.c.name, t.annotator.c.lease_ends)
        .order_by(t.annotator.c.lease_ends.desc(), t.annotator.c.name)
    ).all()
    if not holders:
        return ""
    people = listed(f"{name} ({plural(items, 'item')})" for name, items in holders)
    return (
        f" That ended the leases of {people}. An offline sheet of theirs that comes back now is kept as "
        "surplus. To count it, resume the campaign, read the sheet, and close again."
    )
