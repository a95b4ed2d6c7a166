"""Which schema a database has, and migrating it to this release's."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from mteval.errors import InputError
from mteval.store.snapshot import copy_sqlite
from mteval.version import __version__

if TYPE_CHECKING:
    from mteval.store.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = 0x6D746576


def known_revisions() -> list[str]:
    """Oldest first. A migration's file name starts with its revision, so this needs no Alembic import."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def bring_up_to_date(database: "Database") -> None:
    """Migrate in one transaction, so that an interruption leaves the database as it was.

    A SQLite file is first copied, for going back to the release that wrote it.
    """
    with database.read() as connection:
        if stored_revision(connection, str(database)) == known_revisions()[-1]:
            return
    with database.write() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql("SET LOCAL lock_timeout = '10min'")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        # Another process may have migrated it during the wait.
        revision = stored_revision(connection, str(database))
        if database.is_sqlite and revision not in (None, known_revisions()[-1]):
            copy_sqlite(database.url, Path(f"{database.url.database}.schema-{revision}.bak"))
        migrate(connection, "head")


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
