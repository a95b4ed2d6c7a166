"""An annotator's state, read under a lock."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection, bindparam, exists, func, select, update

from mteval.campaigns.catalog import Campaign, campaign_by_id
from mteval.campaigns.judgments.counting import DEALT_WITH
from mteval.campaigns.people.tokens import Caller, OutdatedCallerError
from mteval.dispatch.messages import Progress
from mteval.errors import DeadlockError, NotFoundError, UnavailableError
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.frequent import Call, Frequent, first_of_each, run_together
from mteval.store.locks import lock_queue, lock_segment

Result = TypeVar("Result")

_KEPT = ("batch", "batch_items", "lease_ends", "judged")
_HAS_TOKEN = exists().where(
    t.token.c.hash == bindparam("token"),
    t.token.c.annotator_id == t.annotator.c.id,
    t.token.c.revoked_at.is_(None),
)
_STATE = Frequent(
    select(*t.campaign.c["state", "salt", "version"], *t.annotator.c["excluded_at", *_KEPT])
    .add_columns(_HAS_TOKEN.label("has_token"))
    .join_from(t.annotator, t.campaign)
    .where(t.annotator.c.id == bindparam("annotator"))
)
_IN_BATCH = select(func.count()).where(
    t.place.c.annotator_id == bindparam("annotator"), t.place.c.batch == bindparam("batch")
)
_DONE = _IN_BATCH.where(DEALT_WITH)
_HALTED = _IN_BATCH.where(
    t.place.c.state == "expired", t.item.c.id == t.place.c.item_id, t.item.c.planned.is_not(None)
)
_THEIRS = update(t.annotator).where(t.annotator.c.id == bindparam("annotator"))
_SAVE = Frequent(_THEIRS)
_SAVE_WORK = Frequent(_THEIRS.values(version=t.annotator.c.version + 1))


class _CampaignNeededError(Exception):
    """The work reaches past the annotator's own rows. It must start again, with the whole campaign."""


@dataclass
class Worker:
    """One annotator during one transaction. Changes to the fields of `_KEPT` are stored when it ends."""

    connection: Connection
    id: int
    campaign: Campaign
    now: float
    campaign_state: str
    excluded: bool
    #: Other people work meanwhile, so only the annotator's own rows may change without a further lock.
    shares_campaign: bool
    batch: int
    batch_items: int
    lease_ends: float | None
    judged: int
    #: Rows of theirs that were read together with their state, each for one use.
    ahead: dict[Frequent, t.AnyRow | None]
    #: The segment that they have locked.
    segment: int | None = None
    #: What `save` last stored.
    saved: dict[str, Any] | None = None

    @property
    def kept(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _KEPT}

    def first(self, call: Call) -> t.AnyRow | None:
        """The row that was read ahead, or else the query's row for this annotator."""
        query, values = call
        if query in self.ahead:
            return self.ahead.pop(query)
        return query.first(self.connection, {"annotator": self.id, **values})

    def save(self, *writes: Call) -> None:
        """Store their fields and raise their version. ``writes`` go along, which spares round trips."""
        self.saved = self.kept
        run_together(self.connection, *writes, (_SAVE_WORK, {"annotator": self.id, **self.saved}))

    def needs_campaign(self) -> None:
        """Call this before opening a place, or changing anyone else's rows."""
        if self.shares_campaign:
            raise _CampaignNeededError
        self.ahead.clear()

    def needs_queue(self) -> None:
        """Call this before looking for free places."""
        if self.shares_campaign:
            lock_queue(self.connection, self.campaign.id)

    def needs_segment(self, segment_id: int) -> None:
        """Call this before acting on other people's judgments of a segment."""
        if self.shares_campaign and self.segment is None:
            lock_segment(self.connection, segment_id)
            self.segment = segment_id
        elif self.segment != segment_id:
            # Two people could lock two segments in opposite orders.
            self.needs_campaign()

    def renew_lease(self) -> None:
        """A lease is never shortened. Within a hundredth of its length it is left alone, to spare a write."""
        length = self.campaign.settings.lease_minutes * 60
        if self.lease_ends is None or self.lease_ends < self.now + 0.99 * length:
            self.lease_ends = self.now + length

    def progress(self, done: int | None = None) -> Progress:
        """``done`` spares the count, where the caller knows it."""
        size, theirs = self.batch_items, {"annotator": self.id, "batch": self.batch}
        if self.campaign.settings.goal == "winner":
            # A batch shrinks by the items of a system that is stopped, so that it can still be finished.
            size, done = size - self.connection.execute(_HALTED, theirs).scalar_one(), None
        if done is None:
            done = self.connection.execute(_DONE, theirs).scalar_one()
        return Progress(batch=self.batch, done=done, size=size, judged=self.judged)


def beside_others(
    database: Database,
    caller: Caller,
    now: float,
    job: Callable[[Worker], Result],
    *,
    only_asks: bool = False,
    ahead: Sequence[Call] = (),
) -> Result:
    """Run ``job`` with a share of the campaign. If that is not enough, undo it and run it with the whole."""
    if not database.is_sqlite:
        # An import stores its rows before it locks the campaign, and one of them may be this very judgment.
        with (
            suppress(_CampaignNeededError, DeadlockError),
            database.write(caller.campaign.id, caller.annotator_id) as connection,
            working_in(connection, caller, now, only_asks=only_asks, ahead=ahead, shared=True) as worker,
        ):
            return job(worker)
    with working(database, caller, now, only_asks=only_asks, ahead=ahead) as worker:
        return job(worker)


@contextmanager
def working(
    database: Database, caller: Caller, now: float, *, only_asks: bool = False, ahead: Sequence[Call] = ()
) -> Iterator[Worker]:
    """A write transaction in which nobody else changes the caller's campaign.

    It raises the caller's version, unless they only ask for work, which changes no figure.
    """
    with (
        database.write(caller.campaign.id) as connection,
        working_in(connection, caller, now, only_asks=only_asks, ahead=ahead) as worker,
    ):
        yield worker


@contextmanager
def working_in(
    connection: Connection,
    caller: Caller,
    now: float,
    *,
    only_asks: bool = False,
    ahead: Sequence[Call] = (),
    shared: bool = False,
) -> Iterator[Worker]:
    """For a write transaction that holds the campaign's lock already."""
    rows = first_of_each(
        connection, (_STATE, {"annotator": caller.annotator_id, "token": caller.unconfirmed}), *ahead
    )
    row = rows.pop(_STATE)
    is_current = row and (row.salt, row.version) == (caller.campaign.salt, caller.campaign.version)
    if caller.unconfirmed and not (row and row.has_token and is_current):
        raise OutdatedCallerError
    # The caller was looked up before the lock, and SQLite gives a deleted row's id to the next.
    if row is None or row.salt != caller.campaign.salt:
        if connection.scalar(select(t.campaign.c.id).where(t.campaign.c.salt == caller.campaign.salt)):
            raise UnavailableError("Your work was moved to another name just now. Try again.")
        raise NotFoundError("The campaign has been deleted.")
    campaign = caller.campaign if is_current else campaign_by_id(connection, caller.campaign.id)
    before = {name: getattr(row, name) for name in _KEPT}
    excluded = row.excluded_at is not None
    worker = Worker(
        connection, caller.annotator_id, campaign, now, row.state, excluded, shared, **before, ahead=rows
    )
    yield worker
    if not only_asks and worker.kept != worker.saved:
        worker.save()
    elif only_asks and worker.kept != before:
        _SAVE.run(connection, {"annotator": worker.id, **worker.kept})
