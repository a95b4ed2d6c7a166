import json

import pytest

from mteval.admin.listing import summarize_campaigns
from mteval.campaigns.lifecycle import set_state
from mteval.campaigns.people.roster import invite, revoke
from mteval.errors import ConflictError, InputError, NotFoundError
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import make_campaign
from tests.support.programs import location_of


def test_pause_keeps_a_batch_for_the_resumption(database):
    make_campaign(database)
    [ann] = annotators(database, "ann")
    item = ann.next().item
    set_state(database, "news", "paused")
    assert ann.next().paused
    set_state(database, "news", "open")
    assert ann.next().item == item


def test_closing_releases_leases_and_reopening_counts_late_answers(database):
    make_campaign(database, segments=1, systems=["alpha"], judgments_per_item=1)
    ann, bob = annotators(database, "ann", "bob")
    item = ann.next().item
    set_state(database, "news", "closed")
    assert (status_of(database).annotators["ann"].holding, ann.next().status) == (0, "done")
    ann.submit(item)
    assert (status_of(database).judgments, status_of(database).annotators["ann"].surplus) == (0, 1)
    set_state(database, "news", "paused")
    set_state(database, "news", "open")
    assert (status_of(database).judgments, bob.next().status) == (1, "done")


def test_revoked_link_keeps_its_work_and_frees_its_batch(database):
    make_campaign(database, segments=1, judgments_per_item=1)
    ann, bob = annotators(database, "ann", "bob")
    ann.submit(ann.next().item)
    revoke(database, "news", ["ann"])
    assert (ann.caller, len(bob.judge_all()), status_of(database).judgments) == (None, 1, 2)


def test_revoking_or_inviting_several_is_all_or_nothing(sqlite):
    make_campaign(sqlite)
    [ann] = annotators(sqlite, "ann")
    with pytest.raises(NotFoundError, match='Did you mean "ann"'):
        revoke(sqlite, "news", ["ann", "anne"])
    with pytest.raises(ConflictError, match="no working adjudicator link"):
        revoke(sqlite, "news", ["ann"], "adjudicator")
    with pytest.raises(ConflictError, match="working link already: ann"):
        invite(sqlite, "news", ["bob", "ann"], replace=False)
    with pytest.raises(InputError, match="kept for automatic answers"):
        invite(sqlite, "news", ["bob", "(automatic)"])
    assert (ann.caller.name, list(status_of(sqlite).annotators)) == ("ann", ["ann"])


def test_status_and_list_are_json_while_too_few_people_are_invited(database, cli):
    make_campaign(database, goal="winner")
    annotators(database, "ann")[0].judge_batch()
    where = ("--json", "--db", location_of(database))
    assert json.loads(cli("status", "news", *where).stdout)["forecast"]["stranded"] == 16
    assert json.loads(cli("list", *where).stdout)[0]["judgments_missing"] == 16


def test_list_of_campaigns_agrees_with_status(database):
    make_campaign(database, batch_size=4)
    ann, bob = annotators(database, "ann", "bob")
    ann.judge_batch(), bob.next()
    with database.read() as connection:
        [summary] = summarize_campaigns(connection).values()
    assert (summary.judgments_needed, summary.judgments_missing) == (24, 20)
    assert status_of(database).judgments_missing == 20


def test_commands_run_a_campaign(sqlite, cli):
    make_campaign(sqlite)
    for command, state in (("pause", "paused"), ("resume", "open"), ("close", "closed")):
        assert f"news is {state}." in cli(command, "news").stdout
        assert json.loads(cli("list", "--json").stdout)[0]["state"] == state
    assert "closed already" in cli("close", "news").stdout
    assert "en to de" in cli("list").stdout
    cli("invite", "news", "judge", "--role", "adjudicator")
    cli("revoke", "news", "judge", "--role", "annotator", fails=True)
    cli("revoke", "news", "judge", "--role", "adjudicator")
    assert not cli("researcher-link").stderr
    assert "no longer works" in cli("researcher-link", "--json").stderr
