"""How long a write waits for its turn."""

import os
import sqlite3
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import URL, Connection, Engine, bindparam, event, exc, func, select, text

from mteval.errors import UnavailableError
from mteval.store import tables as t
from mteval.store.engines import sqlite_engine
from mteval.store.prepared import driver_of

#: For a writer that holds the lock and does nothing.
WAIT_SECONDS = 10
#: For one that is still writing, as a large import is.
LONGEST_WAIT_SECONDS = 120
_DISCOURAGED_SECONDS = 2
_POLL_SECONDS = 0.005
_STEPS_BETWEEN_SIGNS = 100_000

_LOCK_NOT_AVAILABLE = "55P03"
# Plans are kept. One made while a table was nearly empty would read all of it for each later judgment.
_BY_INDEX = func.set_config("enable_seqscan", "off", True)
_LOCK_CAMPAIGN = (
    select(_BY_INDEX)
    .select_from(t.campaign)
    .where(t.campaign.c.id == bindparam("campaign"))
    .with_for_update(key_share=True)
)
_LONG_WRITER_IS_BUSY = text(
    """SELECT count(*) > 0 FROM pg_stat_activity, make_interval(secs => :seconds) AS lately
    WHERE datname = current_database() AND backend_xid IS NOT NULL AND xact_start < now() - lately
    AND CASE WHEN state = 'active' THEN coalesce(wait_event_type, '') NOT IN ('Lock', 'Timeout')
        ELSE state_change > now() - lately END"""
)


class Patience:
    """Once a write has waited in vain, those queued behind it only try. Else each would add a whole wait."""

    def __init__(self) -> None:
        self._none_until: dict[Hashable, float] = {}

    def is_left(self, queue: Hashable = None) -> bool:
        return time.monotonic() >= self._none_until.get(queue, 0)

    def lose(self, queue: Hashable = None) -> None:
        self._none_until[queue] = time.monotonic() + _DISCOURAGED_SECONDS

    def regain(self, queue: Hashable = None) -> None:
        self._none_until.pop(queue, None)


class SQLiteWriter:
    """The one connection through which a process writes. Its cache stays valid from write to write."""

    def __init__(self, url: URL, wait_seconds: float) -> None:
        self.engine = sqlite_engine(url, wait_seconds, "busy_timeout=0", "cache_size=-16000")
        self._log = f"{os.path.realpath(url.database or '')}-wal"
        self._wait_seconds = wait_seconds
        self._patience = Patience()
        # Waiting for SQLite's lock means polling, which starves some threads. This wakes the next at once.
        self._lock = threading.Lock()

        @event.listens_for(self.engine, "connect")
        def configure(connection: sqlite3.Connection, _: object) -> None:
            connection.set_progress_handler(lambda: self._show_progress(connection), _STEPS_BETWEEN_SIGNS)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        tries = self._tries()
        while not self._lock.acquire(timeout=_POLL_SECONDS if self._patience.is_left() else 0):
            next(tries)
        try:
            with self.engine.begin() as connection:
                while not _try_to_begin(connection):
                    next(tries)
                    time.sleep(_POLL_SECONDS)
                self._patience.regain()
                yield connection
        finally:
            self._lock.release()

    def _tries(self) -> Iterator[None]:
        """Yields while another try is worth it, and then raises."""
        began = progressed = time.monotonic()
        written = self._last_written()
        while self._patience.is_left():
            now = time.monotonic()
            if written != (written := self._last_written()):
                progressed = now
            if now > min(progressed + self._wait_seconds, began + LONGEST_WAIT_SECONDS):
                break
            yield
        self._patience.lose()
        raise UnavailableError("The database is locked by another writer. Try again shortly.")

    def _show_progress(self, connection: sqlite3.Connection) -> None:
        """Others tell a busy writer from a stuck one by the log's time, and its pages may all be in cache."""
        # Tries for the lock count as steps too, and must not prolong their own wait.
        if connection.in_transaction:
            with suppress(OSError):
                os.utime(self._log)

    def _last_written(self) -> int:
        try:
            return os.stat(self._log).st_mtime_ns
        except FileNotFoundError:
            return 0


def _try_to_begin(connection: Connection) -> bool:
    try:
        # A deferred BEGIN would fail halfway, when it must turn from reading to writing.
        driver_of(connection).execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


class PostgreSQLWriter:
    """Writes run side by side, but those of one campaign queue for its row."""

    def __init__(self, engine: Engine, wait_seconds: float) -> None:
        self.engine = engine
        self._wait_seconds = wait_seconds
        self._patience = Patience()

    @contextmanager
    def transaction(self, campaign_id: int | None) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                if campaign_id is not None:
                    self._lock(connection, campaign_id)
                yield connection
                connection.commit()
        except exc.OperationalError as error:
            if campaign_id is not None and _timed_out(error):
                self._patience.lose(campaign_id)
            raise
        self._patience.regain(campaign_id)

    def _lock(self, connection: Connection, campaign_id: int) -> None:
        """A statement of its own: rows joined to a lock are read before the wait, and would be stale."""
        ends = time.monotonic() + LONGEST_WAIT_SECONDS
        while True:
            if not (patient := self._patience.is_left(campaign_id)):
                connection.exec_driver_sql("SET LOCAL lock_timeout = '20ms'")
            try:
                connection.execute(_LOCK_CAMPAIGN, {"campaign": campaign_id})
                return
            except exc.OperationalError as error:
                if not (_timed_out(error) and patient and time.monotonic() < ends):
                    raise
                connection.rollback()
                if not connection.scalar(_LONG_WRITER_IS_BUSY, {"seconds": self._wait_seconds / 2}):
                    raise


def _timed_out(error: exc.OperationalError) -> bool:
    return getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE
