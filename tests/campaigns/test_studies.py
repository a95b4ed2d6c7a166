import csv
import json
import re

import pytest

from mteval.admin.invariants import find_faults
from mteval.campaigns.people.roster import invite, revoke
from mteval.errors import ConflictError, NotFoundError
from mteval.web.app import create_app
from tests.support.campaigns import CLEAN, flawed, make_campaign, write_campaign
from tests.support.studies import PAIRS, Person, make_study, opened


def test_one_link_opens_the_campaigns_that_a_person_is_invited_to(database):
    make_study(database)
    [ann], [bo] = invite(database, "lab", ["ann"]), invite(database, "lab", ["bo"], only=["en-ko"])
    assert (opened(database, ann.token), opened(database, bo.token)) == (list(PAIRS), ["en-ko"])
    browser = create_app(database).test_client()
    assert re.fullmatch(r"/judge/\d+", browser.get(bo.path).location)
    [more] = invite(database, "en-ja", ["bo"])
    assert (more.token, opened(database, bo.token)) == ("", ["en-ko", "en-ja"])
    Person(database, bo.token).judge("en-ja")
    page = browser.get(bo.path, follow_redirects=True).text
    assert "en-de" not in page
    assert re.findall(r"Done: (\d)", page) == ["0", "4"]
    pages = re.findall(r'href="(/judge/\d+)"', page)
    assert [browser.get(each).status_code for each in pages] == [200, 200]
    assert find_faults(database) == []


def test_new_link_ends_the_old_one_everywhere_and_revoking_ends_one_campaign(database):
    make_study(database)
    [old], [new] = invite(database, "lab", ["ann"]), invite(database, "en-ko", ["ann"])
    assert (opened(database, old.token), opened(database, new.token)) == ([], list(PAIRS))
    ann = Person(database, new.token)
    named = {
        "Authorization": f"Bearer {new.token}",
        "X-Mteval-Annotator": str(ann.work()["en-de"]["annotator_id"]),
    }
    revoke(database, "en-de", ["ann"])
    assert opened(database, new.token) == ["en-ko", "en-ja"]
    assert ann.client.post("/api/v1/next", headers=named).status_code == 401
    revoke(database, "lab", ["ann"])
    assert opened(database, new.token) == []


def test_consent_is_asked_once_for_each_text(database):
    make_study(database, crowd={"consent": "May we?"})
    make_campaign(database, "other", study="lab", crowd={"consent": "May we publish it?"})
    ann = Person(database, invite(database, "lab", ["ann"], only=["en-de", "en-ko", "other"])[0].token)
    assert ann.post("en-ko", "next")["status"] == "consent"
    ann.post("en-ko", "consent")
    invite(database, "en-ja", ["ann"])
    assert [ann.post(name, "next")["status"] for name in (*PAIRS, "other")] == [*["item"] * 3, "consent"]


def test_study_that_is_set_later_offers_namesakes_for_joining_and_keeps_their_links(sqlite, cli, tmp_path):
    tokens = []
    for name in ("news", "talks"):
        cli("create", write_campaign(tmp_path, name=name))
        tokens.append(invite(sqlite, name, ["ann"])[0].token)
    updates = [cli("update", write_campaign(tmp_path, name=name, study="lab")) for name in ("news", "talks")]
    assert "different people: ann" in updates[1].stderr
    assert opened(sqlite, tokens[0]) == ["news"]
    assert len(json.loads(cli("status", "lab", "--json").stdout)["people"]) == 2
    cli("invite", "lab", "ann", "--join")
    assert [opened(sqlite, token) for token in tokens] == [["news", "talks"]] * 2
    assert len(json.loads(cli("status", "lab", "--json").stdout)["people"]) == 1


def test_studies_and_campaigns_share_one_set_of_names(sqlite):
    make_study(sqlite)
    for name, study in (("lab", None), ("new", "en-de"), ("new", "new")):
        with pytest.raises(ConflictError, match="both a study and a campaign"):
            make_campaign(sqlite, name, study=study)
    with pytest.raises(NotFoundError, match='Did you mean "en-ko"'):
        invite(sqlite, "lab", ["ann"], only=["en-kor"])


def test_commands_take_a_study(sqlite, cli, tmp_path):
    make_study(sqlite, judgments_per_item=2)
    for link, answers in zip(invite(sqlite, "lab", ["ann", "bo"]), (CLEAN, flawed("tense")), strict=True):
        for name in ("en-de", "en-ko"):
            Person(sqlite, link.token).judge(name, answers)
    assert "16 of 24 judgments" in cli("status", "lab").stdout

    def table(*words):
        cli(*words, "-o", tmp_path / "table.csv")
        return [*csv.DictReader((tmp_path / "table.csv").read_text("utf-8").splitlines())]

    pay = table("pay", "lab", "--per-judgment", "1", "--per-batch", "10", "--pseudonyms")
    assert [row["amount"] for row in pay] == ["28.0", "28.0"]
    rows = table("export", "lab", "--pseudonyms")
    assert {row["annotator"] for row in rows} == {row["annotator"] for row in pay}
    assert len({(row["campaign"], row["item"]) for row in rows}) == len({row["item"] for row in rows}) == 8
    assert "several campaigns" in cli("import", "en-ja", tmp_path / "table.csv", fails=True).stderr
    assert cli("close", "lab").stdout.count("is closed") == 3

    cli("archive", "write", "lab", "-o", tmp_path / "lab.zip")
    cli("archive", "load", tmp_path / "lab.zip", "--name", "copy")
    copied = table("export", "copy", "--pseudonyms")
    assert {row.pop("item") for row in copied}.isdisjoint([row.pop("item") for row in rows])
    assert [row | {"campaign": row["campaign"][5:]} for row in copied] == rows
