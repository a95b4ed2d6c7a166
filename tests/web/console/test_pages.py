import pytest
from sqlalchemy import update

from mteval.campaigns.judgments.exports import export_judgments
from mteval.data.corpus import Corpus, SegmentRecord
from mteval.dispatch import work
from mteval.dispatch.messages import Submission
from mteval.store import tables as t
from mteval.web.console import snapshots
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import CLEAN, flawed, make_campaign
from tests.support.console import Console, links_in, upload, words


@pytest.fixture
def console(sqlite):
    make_campaign(sqlite, segments=30)
    return Console(sqlite)


def opens(console, link):
    return console.client.application.test_client().get(link).status_code == 303


def test_link_is_shown_once_and_can_be_replaced_and_revoked(console):
    links = links_in(console.post("people", names="ann\r\n\r\n Bo Li "))
    assert list(links) == ["ann", "Bo Li"]
    assert not links_in(console.get("people"))
    assert "working link already" in words(console.post("people", 409, names="cy\nann"))
    assert opens(console, links["ann"])
    [new] = links_in(console.post("people/1/link")).values()
    assert (opens(console, links["ann"]), opens(console, new)) == (False, True)
    console.post("people/1/revoke")
    assert (opens(console, new), opens(console, links["Bo Li"])) == (False, True)
    console.post("people", 422, names="eve", role="researcher")


def test_person_or_item_of_another_campaign_is_not_found(console, sqlite):
    make_campaign(sqlite, "other")
    annotators(sqlite, "ann")
    for path in ("2/people/1", "2/items/1", "3/", f"{2**70}/", f"1/items/{2**70}"):
        console.get(f"/console/campaigns/{path}", 404)


def test_buttons_change_the_state(console, sqlite):
    for action, state in (("pause", "paused"), ("resume", "open"), ("close", "closed")):
        assert f"news is {state}." in words(console.post(action))
        assert status_of(sqlite).state == state


def test_overview_shows_progress_comments_and_skips(console, sqlite):
    ann, *_ = annotators(sqlite, "ann", "bo", "cy")
    ann.submit(ann.next().item, comment="Odd wording")
    ann.skip(ann.next().item, "Not German")
    ann.judge_batch()
    page = words(console.get())
    for text in ("19 of 180 judgments", "to go, at the recent rate", "Odd wording", "Not German"):
        assert text in page
    assert "simulated" not in page + words(console.get("items"))


def test_simulated_work_is_called_so_and_sets_no_pace(console, sqlite, cli):
    robot, *_ = annotators(sqlite, "robot", "bo", "cy")
    for _ in range(6):
        work.submit(
            sqlite, robot.caller, Submission(item=robot.next().item.id, answers=CLEAN), origin="simulated"
        )
    page = words(console.get())
    assert ("1 simulated annotator." in page, "No finish estimate" in page) == (True, True)
    assert sum(words(console.get("items", page=number)).count("simulated") for number in (1, 2)) == 6
    assert cli("items", "news", "--limit", 0).stdout.count("1 judgment (simulated)") == 6


def test_items_come_in_pages(console):
    first, second = (words(console.get("items", page=number)) for number in (1, 99))
    assert ("60 items, page 1 of 2" in first, "beta 25" in first, "alpha 26" in first) == (True, True, False)
    assert "alpha 26" in second
    assert 'Did you mean "beta"' in words(console.get("items", 422, system="betta"))


def test_users_text_stays_text_on_every_page(database):
    markup = '<img src=x onerror="1">{{7*7}}'
    corpus = Corpus([SegmentRecord("1", markup, (markup,))], {markup: [markup], "b": ["other"]})
    make_campaign(database, markup, corpus=corpus)
    [person] = annotators(database, markup, campaign=markup)
    person.submit(person.next().item, flawed("tense"), comment=markup)
    person.skip(person.next().item, markup)
    console = Console(database)
    for path in ("/console/", "", "people", "people/1", "items", "items/1", "data"):
        page = console.get(path, text=markup)
        assert ("<img src=x" in page.text, markup in words(page)) == (False, True), path
    assert "<" not in console.get("data/export").headers["Content-Disposition"]


def test_judgments_and_systems_go_in_and_out(console, sqlite, tmp_path):
    layout = {"values": "yes=0, no=1", "columns": "annotator=worker", "questions": "tense"}
    table = "segment,system,worker,tense\n1,alpha,ann,yes\n"
    console.post("data/judgments", file=upload("a.csv", table), dry_run="on", **layout)
    assert not status_of(sqlite).judgments
    assert "Imported 1 judgment" in words(
        console.post("data/judgments", file=upload("a.csv", table), **layout)
    )
    assert "Tense 1 of 1" in words(console.get("items", category="tense"))
    export_judgments(sqlite, "news", tmp_path / "out.csv")
    assert console.get("data/export").data == (tmp_path / "out.csv").read_bytes()
    assert "Scores are adjusted as in the report: wherever" in words(console.get("data"))
    assert "only with the judgments" in words(console.get("data/export", 422, what="consensus", texts="on"))
    assert "new.txt has 1 line" in words(
        console.post("data/systems", 422, name="new", file=upload("new.txt", "x"))
    )
    assert "30 new items" in words(
        console.post("data/systems", name="new", file=upload("new.txt", "x\n" * 30))
    )


def test_large_campaigns_count_is_kept_until_the_researcher_changes_something(console, sqlite, monkeypatch):
    monkeypatch.setattr(snapshots, "SMALL", 0)
    monkeypatch.setattr(snapshots, "_REST", 1e9)
    [ann] = annotators(sqlite, "ann")
    assert "; 0 with a batch" in words(console.get())
    ann.judge_batch()
    ann.next()
    page = words(console.get())
    assert all(each in page for each in ("20 of 180 judgments", "; 0 with a batch", "were counted at"))
    assert "; 1 with a batch" in words(console.post("pause"))


def test_workbook_goes_out_and_back_and_a_metric_comes_in(console, sqlite):
    workbook = console.post("data/sheets", annotator="ann", new_person="ann", items="4").data
    assert status_of(sqlite).annotators["ann"].holding == 4
    console.post("data/sheets/returned", file=upload("ann.xlsx", workbook), release="on")
    assert status_of(sqlite).annotators["ann"].holding == 0
    scores = upload("comet.csv", "segment,system,COMET\n1,alpha,0.5\n")
    assert "Stored 1 score of COMET" in words(console.post("data/metrics", file=scores))


def test_names_on_one_line_are_several_people_and_a_look_alike_is_refused(console):
    links = links_in(console.post("people", names='Ann, Bo;Ola\r\n"Kim, Minji", "Cy" Li、民'))
    assert list(links) == ["Ann", "Bo", "Ola", "Kim, Minji", "&#34;Cy&#34; Li", "民"]
    assert '"ola" looks like "Ola"' in words(console.post("people", 409, names="Di\nola"))
    assert '"ED" looks like "Ed"' in words(console.post("people", 409, names="Ed\nED"))


def test_an_excluded_persons_work_and_a_stopped_item_are_called_so(console, sqlite):
    annotators(sqlite, "ann")[0].judge_batch()
    console.post("people/1/exclude", reason="Too fast")
    assert all("20 left out" in words(console.get(path)) for path in ("people", "people/1"))
    assert "None of its judgments counts" in words(console.get("items"))
    with sqlite.write() as connection:
        connection.execute(update(t.item).values(planned=3, target=0, free=0))
    page = words(console.get("items"))
    assert ("stopped its system" in page, "Not judged yet" in page) == (True, False)
