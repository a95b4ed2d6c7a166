"""Opening a database, and its two kinds of transaction."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from mteval.errors import InputError, NotFoundError, UnavailableError
from mteval.store.schema import bring_up_to_date

DEFAULT_LOCATION = "mteval.db"
#: How long a write waits for another one, such as the last step of a large import.
WAIT_SECONDS = 15


class Database:
    """A SQLite or PostgreSQL database. Safe to share between threads."""

    def __init__(self, url: URL, wait_seconds: float = WAIT_SECONDS) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = (_sqlite_engine if self.is_sqlite else _postgresql_engine)(url, wait_seconds)
        self._wait_seconds = wait_seconds
        # SQLite's own waiting polls, and starves some writers. A lock wakes the next one at once.
        self._writer = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        return str(self.url.database) if self.is_sqlite else self.url.render_as_string(hide_password=True)

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent snapshot. It holds up no writer."""
        snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
        return self._transaction("BEGIN" if self.is_sqlite else snapshot)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, and on disk when the block ends. Do not nest it, and keep it short.

        On PostgreSQL writers run side by side: one that changes a campaign first locks that campaign's row.
        """
        if not self.is_sqlite:
            with self._transaction(None) as connection:
                yield connection
            return
        if not self._writer.acquire(timeout=self._wait_seconds):
            raise UnavailableError("The database is busy. Try again shortly.")
        try:
            # A deferred BEGIN fails at once, whatever the timeout, when it must turn from reading to writing.
            with self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
        finally:
            self._writer.release()

    @contextmanager
    def _transaction(self, begin: str | None) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                if begin:
                    connection.exec_driver_sql(begin)
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise UnavailableError(f"The database cannot be used just now: {cause}.") from error


def open_database(
    location: str | Path | None = None, *, create: bool = False, wait_seconds: float = WAIT_SECONDS
) -> Database:
    """Open a path or a SQLAlchemy URL (by default ``MTEVAL_DB``, else ./mteval.db) and migrate it."""
    url = database_url(location)
    if url.get_backend_name() == "sqlite":
        path = Path(url.database or "")
        if not create and not path.exists():
            raise NotFoundError(
                f"There is no database at {path}. Start one with `mteval create CAMPAIGN.toml`, "
                "or name yours with --db or MTEVAL_DB."
            )
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{path} cannot be a database. Name a file in a folder that exists.")
    database = Database(url, wait_seconds)
    try:
        bring_up_to_date(database)
    except BaseException as error:
        database.close()
        if isinstance(error, exc.DatabaseError):
            raise InputError(f"{database} cannot be opened as an mteval database: {error.orig}.") from None
        raise
    return database


def database_url(location: str | Path | None) -> URL:
    text = str(location or os.environ.get("MTEVAL_DB") or DEFAULT_LOCATION)
    if "://" not in text:
        return URL.create("sqlite", database=str(Path(text).expanduser()))
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError("The database URL cannot be read. Write postgresql://USER@HOST/NAME.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("The database must be a SQLite file or a postgresql:// URL.")
    return url


def _sqlite_engine(url: URL, wait_seconds: float) -> Engine:
    # isolation_level=None stops the driver from opening transactions late, after the reads they rest on.
    engine = create_engine(
        url,
        connect_args={"timeout": wait_seconds, "isolation_level": None},
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL, wait_seconds: float) -> Engine:
    options = f"-c lock_timeout={int(wait_seconds * 1000)} -c synchronous_commit=on"
    try:
        return create_engine(
            url,
            connect_args={"options": f"{url.query.get('options', '')} {options}", "connect_timeout": 10},
            pool_pre_ping=True,
            pool_timeout=wait_seconds,
            hide_parameters=True,
        )
    except ImportError:
        raise InputError(
            'PostgreSQL needs the "postgres" extra. In mteval\'s folder, run: pip install ".[postgres]"'
        ) from None
