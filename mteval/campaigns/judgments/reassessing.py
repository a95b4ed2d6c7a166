"""Bringing a campaign in line after a merge, an exclusion, a link set aside or a withdrawn import.

Each of those only changes a setting, and then calls this under the campaign's lock.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, exists, func, select, update

from mteval.campaigns.adjudication.tiebreaks import recount
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import ITS_ASSIGNMENT, LATEST
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.standing import restate, restate_rulings
from mteval.campaigns.judgments.vacancies import end_answered_leases, rewind_cursors
from mteval.campaigns.people.roster import recount_judged
from mteval.store import tables as t
from mteval.store.bulk import chunks


def all_items(connection: Connection, campaign: Campaign) -> list[int]:
    return list(connection.scalars(select(t.item.c.id).where(t.item.c.campaign_id == campaign.id)))


def reassess(connection: Connection, campaign: Campaign) -> None:
    recount(connection, campaign, reattribute(connection, campaign))


def reattribute(connection: Connection, campaign: Campaign) -> set[int]:
    """Give all work to its owners. Returns the items that changed, which are yet to be settled."""
    changed = restate(connection, campaign.id, all_items(connection, campaign))
    _move_assignments(connection, changed)
    end_answered_leases(connection, campaign.id)
    gone = t.annotator.c.excluded_at.is_not(None) | t.annotator.c.merged_into.is_not(None)
    release_leases(connection, campaign.id, gone)
    ours = t.annotator.c.campaign_id == campaign.id
    recount_judged(connection, ours)
    last = select(func.max(t.assignment.c.batch)).where(t.assignment.c.annotator_id == t.annotator.c.id)
    behind = update(t.annotator).where(ours, t.annotator.c.batch < last.scalar_subquery())
    connection.execute(behind.values(batch=last.scalar_subquery()))
    rewind_cursors(connection, campaign.id)
    return changed | restate_rulings(connection, campaign.id)


def _move_assignments(connection: Connection, item_ids: Collection[int]) -> None:
    """An assignment follows its judgment, so whoever no longer has the judgment can be handed the item."""
    a, j = t.assignment.c, t.judgment.c
    bereft = select(t.assignment).where(a.state == "judged", ~exists().where(LATEST, ITS_ASSIGNMENT))
    without = ~exists().where(a.state == "judged", ITS_ASSIGNMENT)
    heirs = select(j.annotator_id).where(LATEST, j.author.is_not(None), without).order_by(j.id.desc())
    for ids in chunks(item_ids):
        for row in connection.execute(bereft.where(a.item_id.in_(ids))).all():
            its = update(t.assignment).where(a.id == row.id)
            if heir := connection.scalar(heirs.where(j.item_id == row.item_id, j.showing == row.showing)):
                theirs = {"item_id": row.item_id, "showing": row.showing, "annotator_id": heir}
                connection.execute(delete(t.assignment).filter_by(**theirs))
                connection.execute(its.values(annotator_id=heir))
            else:
                connection.execute(its.values(state="expired"))
