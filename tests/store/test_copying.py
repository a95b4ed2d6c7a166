from pathlib import Path

import pytest

from mteval.store.database import open_database
from tests.support.annotators import Annotator, annotators
from tests.support.campaigns import CLEAN, flawed, make_campaign
from tests.support.databases import contents
from tests.support.traffic import Traffic


def judged(database):
    make_campaign(database, segments=6)
    ann, bo = annotators(database, "ann", "bo")
    ann.judge_all(lambda item: flawed("tense") if "beta" in item.translation else CLEAN)
    bo.judge_all(lambda item: flawed("tense", "order") if item.translation > "beta 2" else CLEAN)


def test_backup_while_serving_is_sound_and_holds_all_that_was_acknowledged(
    database, empty_location, serve, cli
):
    make_campaign(database, segments=3000)
    with Traffic(database, [serve(database).url], people=3, pause=0.01) as traffic:
        traffic.wait_for_more(20)
        before = dict(traffic.acknowledged)
        cli("backup", "copy.db", "--db", empty_location)
        cli("check", "--db", empty_location)
        traffic.wait_for_more(5)
    assert set(traffic.statuses) == {200}
    assert [path.name for path in Path().glob("*copy*")] == ["copy.db"]
    cli("check", "--db", "copy.db")
    with open_database("copy.db") as copy:
        traffic.assert_stored_once(copy, before)


def test_restore_gives_the_same_rows_and_report(database, empty_location, cli):
    judged(database)
    cli("backup", "copy.db", "--db", empty_location)
    cli("restore", "copy.db", "--db", "new.db")
    with open_database("new.db") as restored:
        assert contents(restored) == contents(database)
    old, new = (cli("report", "news", "--json", "--db", each).stdout for each in (empty_location, "new.db"))
    assert old == new


def test_move_keeps_links_and_held_items_and_work_goes_on(sqlite, postgresql, cli):
    judged(sqlite)
    [cy] = annotators(sqlite, "cy")
    held, url = cy.next().item, postgresql.new_database()
    moved = cli("move", url)
    assert "Moved 1 campaign." in moved.stdout
    assert "Another program has mteval.db open" in moved.stderr
    assert cli("report", "news", "--json").stdout == cli("report", "news", "--json", "--db", url).stdout
    with open_database(url) as target:
        assert contents(target) == contents(sqlite)
        there = Annotator(target, cy)
        assert there.next().item == held
        assert len(there.judge_all()) == 12
        # New rows get new ids in every table.
        make_campaign(target, "second")
        assert annotators(target, "di", campaign="second")[0].judge_all()
    cli("check", "--db", url)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["backup", "mteval.db"], "exists already"),
        (["backup", "absent/copy.db"], "a folder that exists"),
        (["backup", "copy.db", "--db", "typo.db"], "There is no database"),
        (["restore", "other.db"], "holds campaigns already"),
        (["restore", "notes.txt", "--db", "new.db"], "cannot be opened as an mteval database"),
        (["move", "elsewhere"], "postgresql://"),
    ],
)
def test_nothing_is_overwritten_or_left_behind_by_a_mistake(sqlite, cli, words, message):
    make_campaign(sqlite)
    cli("backup", "other.db")
    Path("notes.txt").write_text("no database " * 50)
    before, files = contents(sqlite), set(Path().iterdir())
    assert message in cli(*words, fails=True).stderr
    assert (contents(sqlite), set(Path().iterdir())) == (before, files)
