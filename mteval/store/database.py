"""Opening a database: its connection, its schema and migrations, and its two kinds of transaction."""

import os
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect, make_url

from mteval.errors import InputError, NotFoundError, UnavailableError
from mteval.scratch import scratch_folder
from mteval.store.snapshot import copy_sqlite, is_read_only, read_only_uri, readable
from mteval.version import __version__

DEFAULT_LOCATION = "mteval.db"
#: The first with RETURNING.
_OLDEST_SQLITE = (3, 35)
_SEVERAL_HOSTS = re.compile(r"(postgres[\w+]*://(?:.*@)?)([^/?@]*,[^/?@]*)((?:[/?][^@]*)?)")

_PRAGMAS = (
    # macOS keeps a plain fsync in the drive's cache. Other systems ignore this.
    "fullfsync=ON",
    "foreign_keys=ON",
    # The log gives back the room that a large import took.
    f"journal_size_limit={16 * 2**20}",
)


def database_url(location: str | Path | None) -> URL:
    text = str(location or os.environ.get("MTEVAL_DB") or DEFAULT_LOCATION)
    if "://" not in text:
        return URL.create("sqlite", database=str(Path(text).expanduser()))
    try:
        url = _read_url(text)
    except (exc.ArgumentError, ValueError):
        raise InputError("The database URL cannot be read. Write postgresql://USER@HOST/NAME.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("The database must be a SQLite file or a postgresql:// URL.")
    return url


def _read_url(text: str) -> URL:
    """PostgreSQL lists several hosts before the name, and SQLAlchemy wants them after it."""
    if not (several := _SEVERAL_HOSTS.fullmatch(text)):
        return make_url(text)
    servers = [urlsplit(f"//{each}") for each in several[2].split(",")]
    hosts = ",".join(each.hostname or "" for each in servers)
    ports = ",".join(str(each.port or 5432) for each in servers)
    return make_url(several[1] + several[3]).update_query_dict({"host": hosts, "port": ports})


def sqlite_engines(url: URL, wait_seconds: float, durable: bool) -> tuple[Engine, Engine]:
    """For reading and for writing. A process's writers queue for one connection, and not for the file."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, wanted = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise InputError(
            f"This Python has SQLite {found}, and mteval needs {wanted} or later. "
            "Use a Python that brings its own, such as conda's or uv's."
        )

    read_only = is_read_only(path := Path(url.database or ""))

    def configure(connection: sqlite3.Connection, _: Any) -> None:
        for pragma in (
            "query_only=ON" if read_only else "journal_mode=WAL",
            *_PRAGMAS,
            f"synchronous={'FULL' if durable else 'NORMAL'}",
        ):
            connection.execute(f"PRAGMA {pragma}")
        # As in PostgreSQL, where it is built in.
        connection.create_function(
            "normalize", 1, lambda text: text and unicodedata.normalize("NFC", text), deterministic=True
        )

    options = {
        # This stops the driver from opening transactions late, after the reads that they rest on.
        "connect_args": {"isolation_level": None, "timeout": wait_seconds},
        "pool_timeout": wait_seconds,
        "hide_parameters": True,
    }
    if read_only:
        options["creator"] = lambda: sqlite3.connect(
            read_only_uri(path), wait_seconds, isolation_level=None, check_same_thread=False, uri=True
        )
    engines = (
        create_engine(url, max_overflow=-1, **options),
        create_engine(url, pool_size=1, max_overflow=0, **options),
    )
    for engine in engines:
        event.listen(engine, "connect", configure)
    return engines


def postgresql_engines(url: URL, wait_seconds: float) -> tuple[Engine, Engine]:
    """For reading and for writing. Connections carry no settings, which a pooler would lend to others."""
    options = {
        "connect_args": {
            "autocommit": True,
            "client_encoding": "utf8",
            "connect_timeout": url.query.get("connect_timeout", 10),
        },
        "pool_size": 4,
        "pool_timeout": wait_seconds,
        "pool_pre_ping": True,
        "hide_parameters": True,
    }
    try:
        engines = create_engine(url, **options), create_engine(url, max_overflow=0, **options)
    except ImportError:
        raise InputError(
            'PostgreSQL needs the "postgres" extra. In mteval\'s folder, run: pip install ".[postgres]"'
        ) from None
    for engine in engines:
        event.listen(engine, "connect", _prepare_only_if_direct)
    return engines


def _prepare_only_if_direct(connection: Any, _: Any) -> None:
    """A pooler makes up a process id, and may send the next transaction where nothing was prepared."""
    if connection.execute("SELECT pg_backend_pid()").fetchone() != (connection.info.backend_pid,):
        connection.prepare_threshold = None


MIGRATIONS = Path(__file__).parent / "migrations"


def known_revisions() -> list[str]:
    """Oldest first. A migration's file name starts with its revision, so this needs no Alembic import."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def migrate(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def stored_revision(connection: Connection, name: str) -> str | None:
    """None for an empty database. One that this release cannot read is an error."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if not {"alembic_version", "campaign"} <= set(tables):
        raise InputError(f"{name} holds another program's tables. Give mteval a database of its own.")
    revision = str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())
    if revision not in known_revisions():
        raise InputError(
            f"{name} was written by a newer release of mteval (schema {revision}). This is {__version__}, "
            f"which reads up to schema {known_revisions()[-1]}. Upgrade mteval; the data is untouched."
        )
    return revision


__all__ = ["Database", "database_url", "open_database", "scratch_database"]

#: How long a write waits for a connection, and then for a lock.
WAIT_SECONDS = 10
_MIGRATION_LOCK = 0x6D746576


class Database:
    """A SQLite or PostgreSQL database. Safe to share between threads.

    Writers have a pool of their own, so that those who wait for a lock take no connection from readers.
    Without ``durable``, which is for simulated work, a commit to SQLite does not wait for the disk.
    """

    def __init__(self, url: URL, wait_seconds: float = WAIT_SECONDS, *, durable: bool = True) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.read_only = self.is_sqlite and is_read_only(Path(url.database or ""))
        self.readers, self.writers = (
            sqlite_engines(url, wait_seconds, durable)
            if self.is_sqlite
            else postgresql_engines(url, wait_seconds)
        )
        self._begin_read, self._begin_write = _beginnings(self.is_sqlite, wait_seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        if self.is_sqlite:
            return str(self.url.database)
        where = {key: self.url.query[key] for key in ("host", "port") if key in self.url.query}
        return unquote(self.url.set(drivername="postgresql", query=where).render_as_string())

    def close(self) -> None:
        """Further use connects again."""
        self.readers.dispose()
        self.writers.dispose()

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent snapshot. It holds up no writer."""
        return _transaction(self.readers, self._begin_read)

    def glance(self) -> AbstractContextManager[Connection]:
        """For a single query, which needs no snapshot."""
        return _transaction(self.readers, None)

    def write(self) -> AbstractContextManager[Connection]:
        """All or nothing, and on disk when the block ends. Do not nest it, and keep it short.

        On PostgreSQL writers run side by side, so a write to a campaign must lock it first, as those of
        `mteval.campaigns.catalog` do.
        """
        if self.read_only:
            raise UnavailableError("The database or its folder is read-only. To change it, work on a copy.")
        return _transaction(self.writers, self._begin_write)


def _beginnings(is_sqlite: bool, wait_seconds: float) -> tuple[str, str]:
    """The statements that begin a read and a write. The drivers are set to begin none by themselves."""
    if is_sqlite:
        # A deferred write would fail halfway, when it must turn from reading to writing.
        return "BEGIN", "BEGIN IMMEDIATE"
    # Compiling a query takes far longer than running any of an annotator's, and a wrong estimate sets it off.
    settings = f"SET LOCAL jit = off; SET LOCAL lock_timeout = {int(wait_seconds * 1000)}"
    return (
        f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {settings}",
        # Whatever the server's defaults, a writer sees what was stored meanwhile, and waits for the disk.
        f"BEGIN ISOLATION LEVEL READ COMMITTED; {settings}; SET LOCAL synchronous_commit = on",
    )


@contextmanager
def _transaction(engine: Engine, begin: str | None) -> Iterator[Connection]:
    """Turns a locked, full or absent database into the error that says to try again."""
    try:
        with engine.begin() as connection:
            if begin:
                connection.exec_driver_sql(begin)
            yield connection
    except exc.TimeoutError as error:
        raise UnavailableError("The database is busy with other requests. Try again shortly.") from error
    except (exc.OperationalError, exc.InterfaceError) as error:
        cause = str(error.orig).partition("\n")[0]
        raise UnavailableError(f"The database cannot be used just now: {cause}.") from error


def open_database(
    location: str | Path | None = None,
    *,
    create: bool = False,
    wait_seconds: float = WAIT_SECONDS,
    durable: bool = True,
) -> Database:
    """Open a path or a SQLAlchemy URL (by default ``MTEVAL_DB``, else ./mteval.db) and migrate it."""
    with opened_as_it_is(location, create=create, wait_seconds=wait_seconds) as database:
        if database.read_only and (database.url != database_url(location) or not _is_up_to_date(database)):
            return _migrated_copy(database)
        _bring_up_to_date(database)
    # It holds no connection yet, so a server's workers can be forked from this process.
    return Database(database.url, wait_seconds, durable=durable)


@contextmanager
def scratch_database(name: str = "scratch") -> Iterator[Database]:
    """An empty database that is removed afterwards."""
    with (
        scratch_folder() as folder,
        open_database(folder / f"{name}.db", create=True, durable=False) as database,
    ):
        yield database


def _is_up_to_date(database: Database) -> bool:
    with database.read() as connection:
        return stored_revision(connection, str(database)) == known_revisions()[-1]


def _migrated_copy(database: Database) -> Database:
    """Of a read-only file that cannot serve as it is. It is read-only too, and lasts while it is in use."""
    with ExitStack() as stack:
        path = stack.enter_context(scratch_folder()) / Path(str(database)).name
        copy_sqlite(database.url, path)
        with Database(database_url(path), durable=False) as copy, copy.write() as connection:
            migrate(connection, "head")
        path.chmod(0o444)
        migrated = Database(copy.url)
        weakref.finalize(migrated, stack.pop_all().close)
    return migrated


def _bring_up_to_date(database: Database) -> None:
    """Migrate in one transaction, so that an interruption leaves the database as it was.

    A SQLite file is first copied, for going back to the release that wrote it.
    """
    if _is_up_to_date(database):
        return
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL lock_timeout = '10min'")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        # Another process may have migrated it during the wait.
        revision = stored_revision(connection, str(database))
        if database.is_sqlite and revision not in (None, known_revisions()[-1]):
            copy_sqlite(database.url, Path(f"{database.url.database}.schema-{revision}.bak"))
        if not database.is_sqlite and revision is None:
            _check_encoding(connection, database)
        migrate(connection, "head")


def _check_encoding(connection: Connection, database: Database) -> None:
    encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    if encoding != "UTF8":
        raise InputError(
            f"{database} has the encoding {encoding}, and texts in all languages need UTF8. "
            "Make a database with: createdb --encoding UTF8 --template template0 NAME"
        )


@contextmanager
def opened_as_it_is(
    location: str | Path | None, *, create: bool = False, wait_seconds: float = WAIT_SECONDS
) -> Iterator[Database]:
    """A database in whichever schema it has."""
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
    with ExitStack() as stack:
        database = stack.enter_context(Database(url, wait_seconds))
        try:
            if database.is_sqlite and (copy := stack.enter_context(readable(path))) != path:
                database = stack.enter_context(Database(database_url(copy)))
            yield database
        except (exc.DatabaseError, sqlite3.DatabaseError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise InputError(f"{database} cannot be opened as an mteval database: {cause}.") from None
