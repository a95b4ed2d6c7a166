"""Ending people's leases. A late judgment may then come to count, and may leave its item tied."""

from sqlalchemy import ColumnElement, Connection, select, update

from mteval.campaigns.adjudication.tiebreaks import recount
from mteval.campaigns.catalog import campaign_by_id
from mteval.campaigns.judgments.counting import LEASED
from mteval.store import tables as t
from mteval.store.bulk import chunks


def release_leases(connection: Connection, campaign_id: int, whose: ColumnElement[bool]) -> None:
    """Return to the pool all that the annotators who match ``whose`` hold."""
    holding = (t.annotator.c.campaign_id == campaign_id, t.annotator.c.lease_ends.is_not(None), whose)
    for holders in chunks(connection.scalars(select(t.annotator.c.id).where(*holding)).all()):
        connection.execute(
            update(t.campaign).where(t.campaign.c.id == campaign_id).values(work=t.campaign.c.work + 1)
        )
        connection.execute(update(t.annotator).where(t.annotator.c.id.in_(holders)).values(lease_ends=None))
        ended = (
            update(t.assignment)
            .where(t.assignment.c.annotator_id.in_(holders), LEASED)
            .values(state="expired")
        )
        items = connection.scalars(ended.returning(t.assignment.c.item_id)).all()
        recount(connection, campaign_by_id(connection, campaign_id), items)
