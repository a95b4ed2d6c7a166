"""Work that is held for days, as a workbook's is: asking before a stranger gets it, and ending the hold."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from mteval.campaigns.catalog import Campaign, reading
from mteval.campaigns.changes.log import log_change, undoable
from mteval.campaigns.judgments.counting import HOLDS_AN_ASSIGNMENT
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.people.roster import NOT_AUTOMATIC, annotator_ids, find_person, person_name
from mteval.errors import ConflictError, plural, suggest
from mteval.store import tables as t
from mteval.store.database import Database

_HELD = (
    select(func.count())
    .where(t.assignment.c.annotator_id == t.annotator.c.id, HOLDS_AN_ASSIGNMENT)
    .scalar_subquery()
)


@dataclass(frozen=True)
class Lease:
    name: str
    items: int
    #: Seconds since 1970.
    ends: float


def doubt_about_name(database: Database, campaign_name: str, name: str) -> str | None:
    """What to tell the researcher before work is held under ``name``. None if it is someone's."""
    name = person_name(name)
    with reading(database, campaign_name) as (connection, campaign):
        known = annotator_ids(connection, campaign.id, NOT_AUTOMATIC)
    if name in known:
        return None
    return f'The campaign has nobody called "{name}" yet. {suggest(name, known) if known else ""}'.strip()


def long_leases(connection: Connection, campaign: Campaign) -> list[Lease]:
    """The leases that last longer than a batch on the page does, in the order in which they end."""
    batch_ends = time.time() + 60 * campaign.settings.lease_minutes
    query = select(t.annotator.c.name, _HELD, t.annotator.c.lease_ends).where(
        t.annotator.c.campaign_id == campaign.id, t.annotator.c.lease_ends > batch_ends, _HELD > 0
    )
    return [Lease(*row) for row in connection.execute(query.order_by(t.annotator.c.lease_ends))]


def release_lease(database: Database, campaign_name: str, name: str) -> str:
    """Give all that a person holds to others. Returns what was done, in words."""
    with undoable(database, campaign_name) as (connection, campaign):
        theirs = t.annotator.c.id == find_person(connection, campaign.id, name)
        name, key, held = connection.execute(
            select(t.annotator.c.name, t.annotator.c.key, _HELD).where(theirs)
        ).one()
        if not held:
            raise ConflictError(f'"{name}" holds no item, so nothing was released.')
        release_leases(connection, campaign.id, theirs)
        done = f'Released the {plural(held, "item")} that "{name}" held.'
        log_change(connection, campaign, done, [f"lease {key}"])
    return f"{done} An answer that still comes counts wherever nobody has taken its place."
