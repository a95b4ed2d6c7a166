"""The three things that an annotator can do. Each is one transaction, on disk before it returns.

``now`` is for simulations and tests, which keep their own clock.
"""

import math
import time
from itertools import chain

from mteval.campaigns.places import release_leases
from mteval.campaigns.tokens import Caller
from mteval.dispatch.batches import batch_random, choose_segments, first_possible_return, lease
from mteval.dispatch.recording import record_judgment, record_skip
from mteval.dispatch.showing import current_item
from mteval.dispatch.steps import BatchDone, Done, Receipt, Skip, Step, Submission, Wait
from mteval.dispatch.worker import Worker, working
from mteval.store import tables as t
from mteval.store.database import Database

#: Leased work can also come back by a skip, or be finished, so nobody waits for a whole lease.
LONGEST_WAIT_SECONDS = 10


def next_step(database: Database, caller: Caller, *, now: float | None = None) -> Step:
    """The item that the caller is on, from a new batch if the last is finished."""
    with working(database, caller, now or time.time()) as worker:
        return _stopped(worker) or current_item(worker) or _start_batch(worker)


def submit(
    database: Database,
    caller: Caller,
    submission: Submission,
    *,
    origin: str = "person",
    now: float | None = None,
) -> Receipt:
    with working(database, caller, now or time.time()) as worker:
        record_judgment(worker, submission, origin)
        return _receipt(worker)


def skip(database: Database, caller: Caller, request: Skip, *, now: float | None = None) -> Receipt:
    """Give the place to someone else. The caller is not handed that item again."""
    with working(database, caller, now or time.time()) as worker:
        record_skip(worker, request)
        return _receipt(worker)


def _receipt(worker: Worker) -> Receipt:
    """A new batch starts only when asked for, so that someone who stops here holds nothing."""
    return Receipt(next=_stopped(worker) or current_item(worker) or BatchDone())


def _stopped(worker: Worker) -> Step | None:
    if worker.excluded or worker.campaign_state == "closed":
        return Done(progress=worker.progress())
    if worker.campaign_state == "paused":
        return Wait(retry_after=LONGEST_WAIT_SECONDS, paused=True, progress=worker.progress())
    return None


def _start_batch(worker: Worker) -> Step:
    # Leases end here, when somebody wants the work, so no timer has to run.
    release_leases(worker.connection, worker.campaign.id, t.annotator.c.lease_ends <= worker.now)
    segments = choose_segments(worker, worker.campaign.settings.batch_size, batch_random(worker))
    if segments:
        lease(worker, list(chain.from_iterable(segments)))
    if step := current_item(worker):
        return step
    if (returns := first_possible_return(worker)) is None:
        return Done(progress=worker.progress())
    seconds = min(max(math.ceil(returns - worker.now), 1), LONGEST_WAIT_SECONDS)
    return Wait(retry_after=seconds, progress=worker.progress())
