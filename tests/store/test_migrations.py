import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from mteval.errors import InputError
from mteval.store.database import open_database
from mteval.store.tables import metadata


def test_migrations_build_the_tables_that_the_code_declares(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_database_from_a_newer_release_is_refused(database, empty_location):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer release of mteval"):
        open_database(empty_location)


def test_database_of_another_program_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    with pytest.raises(InputError, match="another program's tables"):
        open_database(tmp_path / "other.db")


def test_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("some notes, long enough to fill a header " * 9)
    with pytest.raises(InputError, match="cannot be opened as an mteval database"):
        open_database(tmp_path / "notes.txt")
