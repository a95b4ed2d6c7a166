"""Real databases. A test that takes ``database`` runs on SQLite and on PostgreSQL."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from sqlalchemy import MetaData, create_engine, select

from mteval.store.database import database_url, open_database
from tests.support.programs import free_port


class PostgreSQL:
    """A private server on loopback."""

    def __init__(self, programs):
        self.programs = programs
        self.folder = Path(tempfile.mkdtemp(prefix="mteval-postgresql-"))
        self.port = free_port()
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run(
            "initdb", "-D", "data", "-U", "mteval", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def start(self, durable=False):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={'on' if durable else 'off'}"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "fast")

    def new_database(self):
        """The URL of an empty database."""
        name, server = f"test{next(self._numbers)}", f"postgresql://mteval@127.0.0.1:{self.port}"
        engine = create_engine(database_url(f"{server}/postgres"), isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        engine.dispose()
        return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgresql():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip(
            "PostgreSQL is absent. Install it (apt-get install postgresql), or put its initdb on PATH."
        )
    server = PostgreSQL(Path(found).resolve().parent)
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_location(request, tmp_path):
    """What ``--db`` takes, for a database that has no tables yet."""
    if request.param == "sqlite":
        return str(tmp_path / "mteval.db")
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def database(empty_location):
    with open_database(empty_location, create=True) as opened:
        yield opened


@pytest.fixture
def sqlite(tmp_path):
    """For tests of what does not depend on the database. It is the one that the ``cli`` fixture finds."""
    with open_database(tmp_path / "mteval.db", create=True) as opened:
        yield opened


def contents(database):
    """Every row of every table, whichever schema the database has."""
    with database.read() as connection:
        schema = MetaData()
        schema.reflect(connection)
        return {
            name: [row._asdict() for row in connection.execute(select(table).order_by(*table.primary_key))]
            for name, table in schema.tables.items()
        }
