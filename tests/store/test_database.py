import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, select

from mteval.campaigns.people.roster import ensure_annotators
from mteval.dispatch import work
from mteval.errors import UnavailableError
from mteval.store import tables as t
from mteval.store.database import open_database
from tests.support.annotators import annotators
from tests.support.campaigns import make_campaign


def add(database, name):
    with database.write() as connection:
        ensure_annotators(connection, 1, [name])


def names_on_disk(database):
    with closing(sqlite3.connect(database.url.database)) as other:
        return [name[:9] for (name,) in other.execute("SELECT name FROM annotator ORDER BY id")]


def test_sqlite_writes_are_durable_and_check_foreign_keys(sqlite):
    with sqlite.write() as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas] == ["wal", 2, 1]


def test_writes_together_are_stored_at_the_end_and_each_is_all_or_nothing(sqlite):
    make_campaign(sqlite)

    def fail_halfway():
        with sqlite.write() as connection:
            ensure_annotators(connection, 1, ["bo"])
            raise KeyError

    with sqlite.together():
        add(sqlite, "ann")
        with pytest.raises(KeyError):
            fail_halfway()
        add(sqlite, "cy")
        with sqlite.read() as connection:
            assert set(connection.scalars(select(t.annotator.c.name))) == {"ann", "cy"}
        assert names_on_disk(sqlite) == []
    assert names_on_disk(sqlite) == ["ann", "cy"]


def test_full_disk_amid_writes_together_fails_them_all(sqlite):
    make_campaign(sqlite)
    with sqlite.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count=1").all()

    def group():
        with sqlite.together():
            add(sqlite, "ann")
            for name in ("long" * 50_000, "cy"):
                with pytest.raises(UnavailableError, match="full"):
                    add(sqlite, name)

    with pytest.raises(UnavailableError):
        group()
    assert names_on_disk(sqlite) == []
    add(sqlite, "di")
    assert names_on_disk(sqlite) == ["di"]


def test_write_behind_a_lock_gives_up_and_recovers(database, empty_location):
    make_campaign(database)
    with open_database(empty_location, wait_seconds=0.3) as server:
        caller = annotators(server, "ann")[0].caller

        def refused(_):
            with pytest.raises(UnavailableError):
                work.next_step(server, caller)

        with database.write(caller.campaign.id), ThreadPoolExecutor(4) as threads:
            list(threads.map(refused, range(4)))
        assert work.next_step(server, caller).status == "item"


def test_write_behind_a_lock_goes_on_when_it_is_released(database, empty_location):
    make_campaign(database)
    with open_database(empty_location) as server, ThreadPoolExecutor(1) as thread:
        caller = annotators(server, "ann")[0].caller
        with database.write(caller.campaign.id):
            step = thread.submit(work.next_step, server, caller)
            time.sleep(0.3)
            assert not step.done()
        assert step.result().status == "item"


def test_judgments_are_found_by_index_though_postgresql_counted_the_table_when_empty(postgresql):
    with open_database(postgresql.new_database()) as database:
        make_campaign(database)
        with database.write(1) as connection:
            connection.exec_driver_sql("ANALYZE judgment")
            assert (
                "Index" in connection.exec_driver_sql("EXPLAIN SELECT * FROM judgment WHERE id = 1").scalar()
            )


def test_judgment_and_batch_read_no_more_rows_for_the_work_that_a_person_has_done(postgresql):
    """PostgreSQL keeps the plans that it made while the campaign was young."""
    read = "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'judgment'"
    with open_database(postgresql.new_database(postgresql.migrated)) as database:
        make_campaign(database, segments=100, batch_size=4, judgments_per_item=1)
        [ann], counts = annotators(database, "ann"), []

        @event.listens_for(database.engine, "commit")
        def count(connection):
            counts.append(connection.exec_driver_sql(read).scalar())
            connection.exec_driver_sql("SELECT pg_stat_force_next_flush()")

        assert sum(len(ann.judge_batch()) for _ in range(20)) == 80
    assert max(counts) < 10
