import json
import zipfile

import pytest

from mteval.campaigns import archive
from mteval.campaigns.archive import load_archive, write_archive
from mteval.campaigns.catalog import list_campaigns
from mteval.campaigns.tokens import hash_token
from mteval.errors import ConflictError, InputError
from mteval.formats.text import InputFile
from mteval.store.database import open_database
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import CLEAN, flawed, make_campaign


@pytest.fixture
def written(tmp_path):
    """An archive of a campaign in mid-course, and the database that it came from."""
    with open_database(tmp_path / "origin.db", create=True) as origin:
        make_campaign(origin, "other")
        make_campaign(origin, segments=6)
        ann, bo, cy = annotators(origin, "ann", "보", "cy")
        items = ann.judge_all(lambda item: flawed("tense") if "alpha" in item.translation else CLEAN)
        ann.submit(items[0], flawed("order"), comment="second thoughts")
        bo.judge_all()
        cy.next()
        write_archive(origin, "news", tmp_path / "news.zip")
    return InputFile.at(tmp_path / "news.zip"), ann.token


def rewrite(file, change):
    with zipfile.ZipFile(file.path) as zipped:
        members = {name: zipped.read(name).decode() for name in zipped.namelist()}
    change(members)
    with zipfile.ZipFile(file.path, "w") as zipped:
        for name, text in members.items():
            zipped.writestr(name, text)


def test_loaded_campaign_gives_the_same_report_and_can_be_finished(written, database, empty_location, cli):
    make_campaign(database, "takes the first ids")
    cli("archive", "load", "news.zip", "--db", empty_location)
    there, here = (cli("report", "news", "--json", "--db", db).stdout for db in ("origin.db", empty_location))
    assert json.loads(here) == json.loads(there)
    assert len(annotators(database, "di")[0].judge_all()) == 12
    assert status_of(database).finished


def test_archive_holds_every_revision_but_no_token_and_no_other_campaign(written):
    file, token = written
    with zipfile.ZipFile(file.path) as zipped:
        text = "".join(zipped.read(name).decode() for name in zipped.namelist())
    assert '"replaced"' in text
    assert not any(secret in text for secret in (token, hash_token(token), '"name": "other"'))


def test_name_that_is_taken_needs_another(written, sqlite):
    load_archive(sqlite, written[0])
    with pytest.raises(ConflictError):
        load_archive(sqlite, written[0])
    assert status_of(sqlite, load_archive(sqlite, written[0], "copy")).judgments == 24


def test_archive_of_an_earlier_schema_is_migrated(written, sqlite):
    def first_schema(members):
        manifest = json.loads(members["manifest.json"])
        tables = ["campaign", "system", "segment", "item", "output", "annotator", "place", "judgment"]
        rows = {name: manifest["rows"][name] for name in tables}
        members["manifest.json"] = json.dumps(manifest | {"revision": "0001", "rows": rows})

    rewrite(written[0], first_schema)
    assert status_of(sqlite, load_archive(sqlite, written[0])).judgments == 24


@pytest.mark.parametrize(
    ("member", "edit", "message"),
    [
        ("manifest.json", lambda text: text.replace('"revision": "0', '"revision": "9'), "newer release"),
        ("manifest.json", lambda text: "[]", "damaged"),
        ("judgment.jsonl", lambda text: text.partition("\n")[2], "has 24 rows, not 25"),
        ("judgment.jsonl", lambda text: text.replace('"item_id": ', '"item_id": 99'), "FOREIGN KEY"),
        ("segment.jsonl", lambda text: "[" * 100_000, "damaged"),
    ],
)
def test_damaged_archive_is_refused_and_stores_nothing(written, sqlite, member, edit, message):
    rewrite(written[0], lambda members: members.update({member: edit(members[member])}))
    with pytest.raises(InputError, match=message):
        load_archive(sqlite, written[0])
    with sqlite.read() as connection:
        assert list_campaigns(connection) == []


def test_member_paths_reach_nothing(written, sqlite, tmp_path):
    rewrite(written[0], lambda members: members.update({str(tmp_path / "escaped"): "text"}))
    load_archive(sqlite, written[0])
    assert not (tmp_path / "escaped").exists()


def test_archive_that_unpacks_past_the_limit_is_refused(written, sqlite, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        load_archive(sqlite, written[0])
