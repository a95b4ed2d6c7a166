import sqlite3
import zlib
from contextlib import closing

import pytest

from mteval.campaigns.changes.naming import merge_people, rename_person
from mteval.campaigns.changes.undoing import undo
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.people import former_names
from mteval.campaigns.people.erasure import erase
from mteval.campaigns.people.exclusion import exclude, reinstate
from mteval.errors import ConflictError
from mteval.formats.text import InputFile
from mteval.store.database import open_database
from tests.support.adjudicators import ONE_FLAW
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import make_campaign
from tests.support.changes import log_of
from tests.support.databases import contents
from tests.support.releases import RELEASED


def load(database, path, *names):
    path.write_text("\n".join(["segment,system,annotator,fine", *(f"1,alpha,{name},1" for name in names)]))
    return import_judgments(database, "news", InputFile.at(path))


def test_no_name_is_left_and_nobody_elses_is_touched(database, tmp_path):
    make_campaign(database, protocol=ONE_FLAW)
    load(database, tmp_path / "zoltan-1.csv", "Zoltan", "Zolti")
    load(database, tmp_path / "kovacs_eva.csv", "Kovacs Eva")
    merge_people(database, "news", "Zolti", "Zoltan")
    rename_person(database, "news", "Zoltan", "Kovacs")
    exclude(database, "news", "Kovacs", "Z. K. copied")
    exclude(database, "news", "Kovacs Eva", "Copied from Zoltan")
    reinstate(database, "news", "Kovacs Eva")
    erased = erase(database, "news", "Kovacs")

    stored = contents(database)
    journals = [zlib.decompress(row["journal"]) for row in stored["change"] if row["journal"]]
    left = repr([stored, journals]).lower().replace("kovacs eva", "").replace("kovacs_eva", "")
    assert [name for name in ("zolt", "kovacs", "z. k.") if name in left] == []
    assert [row["file"] for row in stored["judgment_import"]] == [f"{erased}.csv", "kovacs_eva.csv"]
    assert 'Excluded "Kovacs Eva".' in log_of(database)
    for number in (None, 3, 4):
        with pytest.raises(ConflictError, match="An erasure is final"):
            undo(database, "news", number)
    assert reinstate(database, "news", erased) == 1
    assert load(database, tmp_path / "again.csv", "Zoltan", "Zolti").stored == 0


def test_the_copy_from_before_a_migration_loses_the_name_too(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript((RELEASED / "0006.sql").read_text("utf-8"))
        old.executescript("UPDATE annotator SET name = 'Zebulon' WHERE id = 1")
    with open_database(tmp_path / "old.db") as database:
        assert b"Zebulon" in (tmp_path / "old.db.schema-0006.bak").read_bytes()
        erase(database, "news", "Zebulon")
        assert not any(b"Zebulon" in path.read_bytes() for path in tmp_path.glob("old.db*"))


def test_a_rename_costs_an_import_no_digest(sqlite, tmp_path, monkeypatch):
    make_campaign(sqlite, protocol=ONE_FLAW)
    annotators(sqlite, "ana")
    rename_person(sqlite, "news", "ana", "Ana")
    monkeypatch.delattr(former_names, "_digest")
    load(sqlite, tmp_path / "in.csv", "ana", "bo")
    assert list(status_of(sqlite).annotators) == ["Ana", "bo"]


def test_an_erasure_costs_few_other_names_a_digest(sqlite, tmp_path, monkeypatch):
    make_campaign(sqlite, protocol=ONE_FLAW)
    for person in annotators(sqlite, *(f"gone{number}" for number in range(20))):
        erase(sqlite, "news", person.name)
    digested = []
    monkeypatch.setattr(former_names, "_digest", lambda name, salt: digested.append(name))
    load(sqlite, tmp_path / "in.csv", *(f"worker{number}" for number in range(1_000)))
    assert len(digested) < 40


def test_a_name_that_has_passed_to_someone_else_stays_in_their_file(sqlite, tmp_path):
    make_campaign(sqlite, protocol=ONE_FLAW)
    annotators(sqlite, "Kim")
    rename_person(sqlite, "news", "Kim", "Zoltan")
    annotators(sqlite, "Kim")
    load(sqlite, tmp_path / "Kim.csv", "Kim")
    erase(sqlite, "news", "Zoltan")
    assert (contents(sqlite)["judgment_import"][0]["file"], "Kim" in log_of(sqlite)[0]) == ("Kim.csv", False)


def test_a_name_is_found_wherever_a_word_or_number_ends(sqlite, tmp_path):
    make_campaign(sqlite, protocol=ONE_FLAW)
    load(sqlite, tmp_path / "hers.csv", "Ann")
    load(sqlite, tmp_path / "Ann Lee.csv", "Ann Lee")
    rename_person(sqlite, "news", "Ann Lee", "Lee")
    for at, name in enumerate(("AnnRatings", "round2ANN", "평가ann", "annotated", "JOANN")):
        load(sqlite, tmp_path / f"{name}.csv", f"other {at}")
    erased = erase(sqlite, "news", "Ann")
    files = [
        row["file"].removesuffix(".csv").replace(erased, "*") for row in contents(sqlite)["judgment_import"]
    ]
    assert files == ["*", "Ann Lee", "*Ratings", "round2*", "평가*", "annotated", "JOANN"]
