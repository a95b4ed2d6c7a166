import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.annotators import annotators
from tests.support.campaigns import make_campaign
from tests.support.releases import RELEASED


@pytest.mark.parametrize("file", ["mteval.db", "backup.db", "old.db"])
def test_a_read_only_file_is_listed_reported_on_and_exported(sqlite, cli, tmp_path, file):
    make_campaign(sqlite)
    annotators(sqlite, "ana")[0].judge_all()
    cli("backup", "backup.db")
    sqlite.close()
    if file == "old.db":
        with closing(sqlite3.connect(file)) as old:
            old.executescript((RELEASED / "0006.sql").read_text("utf-8"))
    (tmp_path / file).chmod(0o444)
    before = (tmp_path / file).read_bytes()
    assert "news" in cli("list", "--db", file).stdout
    assert '"systems"' in cli("report", "news", "--json", "--db", file).stdout
    cli("export", "news", "-o", "out.csv", "--db", file)
    assert "read-only" in cli("pause", "news", "--db", file, fails=True).stderr
    assert [path.read_bytes() for path in tmp_path.glob(f"{file}*")] == [before]


def test_a_read_only_copy_with_its_log_has_the_judgments_in_that(sqlite, cli, tmp_path):
    make_campaign(sqlite)
    annotators(sqlite, "ana")[0].judge_all()
    for ending in ("", "-wal"):
        Path(shutil.copy(f"mteval.db{ending}", f"copy.db{ending}")).chmod(0o444)
    cli("backup", "backup.db", "--db", "copy.db")
    Path("linked.db").symlink_to("copy.db")
    for file in ("copy.db", "backup.db", "linked.db"):
        assert json.loads(cli("status", "news", "--json", "--db", file).stdout)["judgments"] == 8
    assert sorted(path.name for path in tmp_path.glob("copy.db*")) == ["copy.db", "copy.db-wal"]
