"""What becomes of a batch while its annotator is away, and when they come back.

There are no timers. A lease is reclaimed when someone asks for work after its end, and until then its holder
can go on.
"""

from sqlalchemy import ColumnElement, and_, func, select, update

from mteval.campaigns.judgments.counting import DEALT_WITH, HAS_FREE_ASSIGNMENT, LEASED
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.vacancies import settle
from mteval.dispatch.batches import NEW_TO_ANNOTATOR, first_possible_return, has_open_items
from mteval.dispatch.messages import EarlyEnd
from mteval.dispatch.worker import Worker
from mteval.store import tables as t
from mteval.store.bulk import chunks

_EXPIRED = t.assignment.c.state == "expired"
_RETIRED = t.item.c.kind == "retired"
_STOPPED = t.item.c.planned.is_not(None)
_HAS_BEGUN = (
    select(t.assignment.c.id)
    .where(t.assignment.c.annotator_id == t.annotator.c.id, t.assignment.c.batch == t.annotator.c.batch)
    .where(DEALT_WITH)
    .exists()
)


def reclaim_leases(worker: Worker) -> None:
    """End the leases that have run out. A begun document is taken only if the worker has nothing else to do.

    The search for the winner cannot keep one, since it would hold up every later interim analysis.
    """
    settings, ended = worker.campaign.settings, t.annotator.c.lease_ends <= worker.now
    if settings.unit != "document" or settings.goal == "winner":
        _lapse(worker, ended)
        return
    _lapse(worker, ended & ~_HAS_BEGUN)
    while not has_open_items(worker) and (ends := first_possible_return(worker)) is not None:
        if ends > worker.now:
            break
        _lapse(worker, t.annotator.c.lease_ends == ends)


def _lapse(worker: Worker, whose: ColumnElement[bool]) -> None:
    holders = select(t.annotator.c.id).where(t.annotator.c.campaign_id == worker.campaign.id, whose)
    for ids in chunks(worker.connection.scalars(holders).all()):
        held = update(t.assignment).where(t.assignment.c.annotator_id.in_(ids), LEASED)
        worker.connection.execute(held.values(lapsed=True))
        release_leases(worker.connection, worker.campaign.id, t.annotator.c.id.in_(ids))


def _in_batch(worker: Worker) -> ColumnElement[bool]:
    theirs = (t.assignment.c.annotator_id == worker.id, t.assignment.c.batch == worker.batch)
    return and_(*theirs, t.assignment.c.item_id == t.item.c.id)


def resume_screens(worker: Worker) -> bool:
    """Give the worker back what is still free of a batch of screens that they have begun.

    Their assignments are taken up as they stood, so each screen keeps its columns and its answers.
    """
    connection = worker.connection
    if not worker.campaign.settings.has_screens or not 0 < (now := worker.progress()).done < now.size:
        return False
    is_check = t.assignment.c.showing > 0
    query = select(*t.assignment.c["id", "item_id", "showing"]).where(
        _in_batch(worker),
        _EXPIRED,
        ~_RETIRED,
        t.assignment.c.screen.is_not(None),
        is_check | and_(HAS_FREE_ASSIGNMENT, NEW_TO_ANNOTATOR),
    )
    rows = connection.execute(query, {"annotator": worker.id}).all()
    if not (items := [row.item_id for row in rows if row.showing == 0]):
        return False
    for ids in chunks(row.id for row in rows):
        connection.execute(
            update(t.assignment).where(t.assignment.c.id.in_(ids)).values(state="leased", lapsed=None)
        )
    settle(connection, worker.campaign.id, items)
    # `Worker.progress` takes off the items of stopped systems itself.
    left = select(func.count()).where(_in_batch(worker), ~_EXPIRED | _STOPPED)
    worker.batch_items = connection.execute(left).scalar_one()
    return True


def early_end(worker: Worker) -> EarlyEnd:
    """Why the worker's batch ended before they had finished it."""
    query = select(t.assignment.c.lapsed, _RETIRED).where(_in_batch(worker), _EXPIRED, ~_STOPPED)
    lost = worker.connection.execute(query).all()
    if lost and all(retired for _, retired in lost):
        return "removed"
    return "pause" if any(lapsed for lapsed, _ in lost) else "released"
