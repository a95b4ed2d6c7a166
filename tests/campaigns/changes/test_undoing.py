"""Undoing the researcher's changes, and the ways back that have other names."""

import json
import time
from dataclasses import replace

import pytest

from mteval.admin.archive import load_archive, write_archive
from mteval.admin.invariants import find_faults
from mteval.campaigns.catalog import reading
from mteval.campaigns.changes.applying import apply, revising
from mteval.campaigns.changes.deletion import delete_campaign
from mteval.campaigns.changes.naming import merge_people, rename_person, rename_system
from mteval.campaigns.changes.undoing import undo
from mteval.campaigns.changes.updating import add_system, remove_system, update_campaign
from mteval.campaigns.changes.wrong_link import replace_and_set_aside
from mteval.campaigns.creation.create import create_campaign
from mteval.campaigns.creation.draft import read_campaign_file
from mteval.campaigns.crowd.joining import close_link
from mteval.campaigns.judgments.imports.importing import import_judgments
from mteval.campaigns.judgments.imports.storing import restore_import, withdraw_import
from mteval.campaigns.lifecycle import set_state
from mteval.campaigns.metrics.importing import import_metric
from mteval.campaigns.metrics.stored import load_metrics
from mteval.campaigns.people.exclusion import exclude, reinstate
from mteval.campaigns.suites.modules import answer_developer_form, developer_form
from mteval.dispatch.work import answer_background, consent
from mteval.errors import ConflictError, InputError
from mteval.formats.text import InputFile
from tests.support.adjudicators import ONE_FLAW, Adjudicator, voted_campaign
from tests.support.annotators import Annotator, annotators, status_of
from tests.support.campaigns import CLEAN, GAE, flawed, make_campaign, numbered_corpus, write_campaign
from tests.support.changes import change, judges, log_of, outcome, votes_of
from tests.support.console import Console, words
from tests.support.crowd import PROLIFIC, crowd_campaign, draft_of, joined, link_token, truth, write_gold
from tests.support.databases import contents
from tests.support.preferences import import_choices, order_all, preference_campaign
from tests.support.reports import import_rows
from tests.support.suites import write_suite_campaign


def file_of(folder, *lines, name="in.csv"):
    (folder / name).write_text("\n".join(lines))
    return InputFile.at(folder / name)


def with_late_judgment(database):
    make_campaign(database, segments=1, systems=["alpha"], judgments_per_item=1)
    late, punctual = annotators(database, "late", "punctual")
    item = late.next(now=1).item
    punctual.judge_all()
    late.submit(item, flawed("tense"))
    return late, punctual


def test_a_late_judgment_gives_its_assignment_back(database):
    with_late_judgment(database)
    exclude(database, "news", "punctual", "Hasty")
    assert judges(database) == ["late"]
    annotators(database, "someone else")
    reinstate(database, "news", "punctual")
    assert judges(database) == ["punctual"]
    change(database, judgments_per_item=2)
    assert judges(database) == ["late", "punctual"]
    change(database, judgments_per_item=1)
    assert (judges(database), status_of(database).judgments_needed) == (["punctual"], 1)


def test_a_late_judgment_gives_way_to_an_import_that_is_put_back(sqlite, tmp_path):
    make_campaign(sqlite, segments=1, systems=["alpha"], judgments_per_item=1)
    [late] = annotators(sqlite, "late")
    item = late.next().item
    import_rows(sqlite, tmp_path, [(1, "alpha", "guest", CLEAN)])
    late.submit(item)
    withdraw_import(sqlite, "news", 1)
    assert (judges(sqlite), list(status_of(sqlite).annotators)) == (["late"], ["late"])
    restore_import(sqlite, "news", 1)
    assert judges(sqlite) == ["guest"]


@pytest.mark.parametrize("at_once", [True, False])
def test_a_finished_search_for_the_winner_keeps_its_totals(sqlite, tmp_path, at_once):
    make_campaign(sqlite, segments=40, systems=["good", "fine", "bad"], judgments_per_item=1, goal="winner")
    ann, bo = annotators(sqlite, "ann", "bo")
    while sum(
        len(each.judge_batch(lambda item: flawed(*CLEAN) if "bad" in item.translation else CLEAN))
        for each in (ann, bo)
    ):
        pass
    before, status = outcome(sqlite, tmp_path), status_of(sqlite)
    assert status.winner.stopped
    exclude(sqlite, "news", "ann", "Hasty")
    if not at_once:
        annotators(sqlite, "cy")
    reinstate(sqlite, "news", "ann")
    after = status_of(sqlite)
    assert (after.judgments, after.judgments_needed, find_faults(sqlite)) == (
        status.judgments,
        status.judgments,
        [],
    )
    assert not at_once or outcome(sqlite, tmp_path) == before


def test_the_stops_and_their_gaps_come_back_after_other_changes(sqlite):
    def decided():
        test = status_of(sqlite).winner
        return test.looks, [(each.system, each.look, each.gap) for each in test.stopped]

    make_campaign(sqlite, segments=60, systems=["good", "bad", "worse"], judgments_per_item=2, goal="winner")
    people = annotators(sqlite, "ann", "bo")
    while sum(
        len(each.judge_batch(lambda item, at=at: flawed(*GAE.ids[: 0 if "good" in item.translation else at])))
        for at, each in enumerate(people, 4)
    ):
        pass
    before = decided()
    assert len(before[1]) == 2
    exclude(sqlite, "news", "ann", "Hasty")
    assert decided() != before
    annotators(sqlite, "cy")
    undo(sqlite, "news")
    assert decided() == before
    remove_system(sqlite, "news", "bad")
    undo(sqlite, "news")
    assert decided() == before


def test_an_excluded_adjudicator_has_no_rulings_and_makes_none(database, tmp_path):
    voted_campaign(database, tmp_path, {"alpha 1": "110"})
    first, second = Adjudicator(database, "first"), Adjudicator(database, "second")
    dispute = first.next().dispute
    first.rule(dispute, fine=1)
    second.rule(second.look(dispute), fine=0)
    exclude(database, "news", "second", "Hasty")
    assert votes_of(database).rulings.number.tolist() == [1]
    for action in (second.next, lambda: second.rule(dispute, fine=0)):
        with pytest.raises(ConflictError, match="no longer works"):
            action()
    undo(database, "news")
    assert votes_of(database).rulings.number.tolist() == [0]
    exclude(database, "news", "second", "Hasty")
    first.withdraw(first.look(dispute))
    assert (len(votes_of(database).rulings.task), find_faults(database)) == (0, [])


@pytest.mark.parametrize("again", [True, False])
def test_a_system_that_comes_back_has_its_own_judgments_and_scores(sqlite, tmp_path, again):
    make_campaign(sqlite, segments=2, judgments_per_item=1)
    [ana] = annotators(sqlite, "ana")
    ana.judge_all()
    twin = file_of(tmp_path, "alpha 1", "alpha 2", name="twin.txt")
    add_system(sqlite, "news", "twin", twin, judge_again=True)
    ana.judge_all(lambda item: flawed("tense"))
    import_metric(sqlite, "news", file_of(tmp_path, "segment,system,comet", "1,twin,0.25", "1,alpha,0.5"))
    before = outcome(sqlite, tmp_path)
    remove_system(sqlite, "news", "twin")
    assert add_system(sqlite, "news", "twin", twin, judge_again=again).judgments_needed == 0
    assert outcome(sqlite, tmp_path) == before


def test_a_removal_is_undone_after_an_archive_and_beside_a_newer_campaign(database, tmp_path):
    make_campaign(database, merge_identical=False, judgments_per_item=1, batch_size=2)
    annotators(database, "ana")[0].judge_batch()
    import_metric(database, "news", file_of(tmp_path, "segment,system,comet", "1,beta,0.25"))
    remove_system(database, "news", "beta")
    write_archive(database, "news", tmp_path / "news.zip")
    load_archive(database, InputFile.at(tmp_path / "news.zip"), "moved")
    make_campaign(database, "newer")
    for name in ("news", "moved"):
        assert "1 judgment more" in undo(database, name)
        with reading(database, name) as (connection, campaign):
            assert load_metrics(connection, campaign)[0].scores[0, 1] == 0.25
        assert (status_of(database, name).judgments, status_of(database, name).items) == (2, 8)
    assert find_faults(database) == []


def test_a_system_comes_back_in_its_place_after_an_archive(sqlite, tmp_path):
    make_campaign(sqlite)
    remove_system(sqlite, "news", "alpha")
    write_archive(sqlite, "news", tmp_path / "news.zip")
    undo(sqlite, load_archive(sqlite, InputFile.at(tmp_path / "news.zip"), "moved"))
    assert votes_of(sqlite, "moved").tasks.systems == ("alpha", "beta")


@pytest.mark.parametrize("target", [1, 3])
def test_pairs_get_their_target_back_after_more_work(sqlite, target):
    preference_campaign(sqlite, judgments_per_item=2)
    change(sqlite, judgments_per_item=target)
    order_all(annotators(sqlite, "ana")[0])
    undo(sqlite, "news")
    assert (status_of(sqlite).judgments, status_of(sqlite).judgments_needed) == (4, 8)


@pytest.mark.parametrize("taken_up", [True, False])
def test_a_tie_break_leaves_with_its_cause_unless_someone_holds_it(sqlite, tmp_path, taken_up):
    voted_campaign(sqlite, tmp_path, {"alpha 1": "10"}, judgments_per_item=2)
    needed = status_of(sqlite).judgments_needed
    change(sqlite, adjudication={"automatic_extra": True})
    [extra] = annotators(sqlite, "extra")
    taken_up and extra.next()
    undo(sqlite, "news")
    assert (status_of(sqlite).judgments_needed, find_faults(sqlite)) == (needed + taken_up, [])


@pytest.mark.parametrize("merged", [("ana", "bo"), ("bo", "ana")])
def test_a_skip_outlasts_a_merge_and_its_late_undoing(sqlite, merged):
    make_campaign(sqlite, segments=1, systems=["alpha"])
    ana, bo = annotators(sqlite, "ana", "bo")
    ana.judge_all()
    bo.skip(bo.next().item, "Broken text")
    merge_people(sqlite, "news", *merged)
    annotators(sqlite, "cy")[0].judge_all()
    undo(sqlite, "news")
    assert ([each.reasons for each in status_of(sqlite).skipped], bo.judge_all()) == ([["Broken text"]], [])
    assert (judges(sqlite), find_faults(sqlite)) == (["ana", "cy"], [])


def test_whoever_was_screened_out_is_so_again_when_their_work_comes_back(sqlite, tmp_path):
    write_gold(tmp_path, rows=4)
    crowd_campaign(sqlite, tmp_path, '[training]\nqualification = "known.csv"\nattempts = 1')
    annotators(sqlite, "ana")[0].judge_all()
    replace_and_set_aside(sqlite, "news", "ana")
    annotators(sqlite, "bo")
    undo(sqlite, "news")
    assert status_of(sqlite).annotators["ana"].stage == "screened out"


def test_a_strangers_link_gives_no_way_round_a_qualification_that_was_failed(sqlite, tmp_path):
    write_gold(tmp_path, rows=4)
    crowd_campaign(
        sqlite,
        tmp_path,
        '[training]\nqualification = "known.csv"\npractice = "builtin"',
        target_language="en",
    )
    [stranger] = annotators(sqlite, "ana")
    stranger.submit(stranger.next().item)
    annotators(sqlite, "ana")[0].judge_all()
    ana = Annotator(sqlite, replace_and_set_aside(sqlite, "news", "ana", number=1)[0])
    ana.judge_all()
    assert (ana.next().ending, judges(sqlite)) == ("screened_out", [])


def test_a_file_under_a_name_that_was_taken_back_counts_once(sqlite, tmp_path):
    make_campaign(sqlite, protocol=ONE_FLAW)
    annotators(sqlite, "Zelda")
    rename_person(sqlite, "news", "Zelda", "Quorra")
    table = file_of(tmp_path, "segment,system,annotator,fine", "1,alpha,Quorra,1")
    import_judgments(sqlite, "news", table)
    undo(sqlite, "news", 1)
    assert (import_judgments(sqlite, "news", table).stored, judges(sqlite)) == (0, ["Zelda"])


def test_two_people_are_parted_again_with_what_each_did_meanwhile(database):
    make_campaign(database, judgments_per_item=2, batch_size=2)
    ana, bo = annotators(database, "ana", "bo")
    ana.judge_batch(), bo.judge_batch()
    merge_people(database, "news", "bo", "ana")
    assert len(bo.judge_batch()) == 2
    undo(database, "news")
    assert (judges(database), bo.caller.name, find_faults(database)) == (["ana"] * 2 + ["bo"] * 4, "bo", [])
    assert (len(ana.judge_all()), len(bo.judge_all())) == (6, 4)


def test_of_two_merged_answers_the_one_that_was_given_later_counts(sqlite, tmp_path):
    make_campaign(sqlite, segments=1, systems=["alpha"], protocol=ONE_FLAW)
    for row in ("1,alpha,june,1,2026-06-01T00:00:00Z", "1,alpha,january,0,2026-01-01T00:00:00Z"):
        import_judgments(sqlite, "news", file_of(tmp_path, "segment,system,annotator,fine,time", row))
    merge_people(sqlite, "news", "june", "january")
    assert votes_of(sqlite).whole_answers(0) == [1]


def test_any_links_work_is_set_aside_in_any_order(sqlite, cli):
    make_campaign(sqlite, batch_size=2)
    for batches in (1, 2, 0):
        [holder] = annotators(sqlite, "ana")
        for _ in range(batches):
            holder.judge_batch()
    said = cli("invite", "news", "ana", "--set-aside").stderr
    assert "set aside 4 judgments of link 2" in said
    assert "link 1 (2 judgments) stays" in said
    undo(sqlite, "news")
    cli("invite", "news", "ana", "--set-aside", "--link", "1")
    assert "Link 2: 4 judgments" in Console(sqlite).get("people/1").text
    assert (judges(sqlite), find_faults(sqlite)) == (["ana"] * 4, [])


def test_after_a_merge_only_one_links_work_is_set_aside(sqlite):
    make_campaign(sqlite, batch_size=2)
    ana, stranger = annotators(sqlite, "ana", "Anna")
    stranger.judge_batch()
    ana.judge_all()
    merge_people(sqlite, "news", "Anna", "ana")
    assert "set aside 2 judgments" in replace_and_set_aside(sqlite, "news", "ana")[1]
    assert len(judges(sqlite)) == 8


def test_a_language_is_corrected_once_the_only_judgments_are_set_aside(sqlite):
    make_campaign(sqlite, target_language="ko")
    annotators(sqlite, "ana")[0].judge_batch()
    replace_and_set_aside(sqlite, "news", "ana")
    change(sqlite, target_language="en")
    assert votes_of(sqlite).protocol == GAE.for_target("en") != GAE.for_target("ko")
    with pytest.raises(ConflictError, match="change 2 depends on change 1"):
        undo(sqlite, "news", 1)


def test_a_dependent_change_is_named_and_nothing_is_stored(sqlite, tmp_path):
    make_campaign(sqlite)
    add_system(
        sqlite,
        "news",
        "gamma",
        file_of(tmp_path, *numbered_corpus(4, ["gamma"]).outputs["gamma"], name="g.txt"),
    )
    change(sqlite, batch_size=5)
    change(sqlite, lease_minutes=7)
    rename_system(sqlite, "news", "gamma", "delta")
    before = contents(sqlite)
    with pytest.raises(ConflictError, match='change 4 depends on change 1: Renamed the system "gamma"'):
        undo(sqlite, "news", 1)
    assert contents(sqlite) == before
    for number in (2, 4, 1):
        undo(sqlite, "news", number)
    with reading(sqlite, "news") as (_, campaign):
        assert (campaign.settings.batch_size, campaign.settings.lease_minutes) == (20, 7)
    assert (votes_of(sqlite).tasks.systems, find_faults(sqlite)) == (("alpha", "beta"), [])


def test_the_command_goes_back_through_the_log_and_an_undo_can_be_undone(sqlite, cli):
    make_campaign(sqlite)
    [ana] = annotators(sqlite, "ana")
    rename_person(sqlite, "news", "ana", "Ana")
    cli("rename", "news", "pilot")
    assert 'Undid change 2: Renamed the campaign "news"' in cli("undo", "pilot").stdout
    cli("undo", "news")
    assert "no change that could be undone" in cli("undo", "news", fails=True).stderr
    assert "undone already, by change 4" in cli("undo", "news", "1", fails=True).stderr
    assert "There is no change 9" in cli("undo", "news", "9", fails=True).stderr
    cli("undo", "news", "4")
    assert ana.caller.name == "Ana"
    assert [line["undone_by"] for line in json.loads(cli("log", "news", "--json").stdout)] == [
        None,
        3,
        None,
        5,
        None,
    ]


def test_the_console_undoes_a_line_of_its_log(sqlite):
    make_campaign(sqlite)
    remove_system(sqlite, "news", "beta")
    console = Console(sqlite)
    assert 'aria-label="Undo change 1"' in console.get("settings").text
    assert "Undone by change 2" in words(console.post("settings/undo", change=1))
    assert votes_of(sqlite).tasks.systems == ("alpha", "beta")


def test_a_pause_keeps_the_batches_however_long_it_lasts(sqlite, monkeypatch, tmp_path):
    crowd_campaign(sqlite, tmp_path, PROLIFIC, segments=1, judgments_per_item=1)
    ana, [bo] = joined(sqlite, link_token(sqlite), "5f" * 12), annotators(sqlite, "bo")
    item, later = ana.next().item, time.time() + 86_400
    set_state(sqlite, "news", "paused")
    monkeypatch.setattr(time, "time", lambda: later)
    assert ana.next().paused
    set_state(sqlite, "news", "open")
    assert (bo.next().status, ana.next().item) == ("wait", item)


def test_exported_ids_stay_and_no_two_campaigns_share_one(sqlite, tmp_path, cli):
    def ids(name):
        cli("export", name, "-o", "out.jsonl")
        rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
        return {(row["segment"], row["system"], row["item"]) for row in rows}

    for name in ("news", "other"):
        make_campaign(sqlite, name, sample=2)
        annotators(sqlite, "ana", campaign=name)[0].judge_all()
    before = ids("news")
    change(sqlite, sample=4)
    annotators(sqlite, "ana")[0].judge_all()
    assert before < ids("news")
    write_archive(sqlite, "news", tmp_path / "news.zip")
    load_archive(sqlite, InputFile.at(tmp_path / "news.zip"), "copy")
    assert (ids("news") & (ids("other") | ids("copy")), len(ids("copy"))) == (set(), 8)
    for name in ("news", "other"):
        delete_campaign(sqlite, name)
    load_archive(sqlite, InputFile.at(tmp_path / "news.zip"))
    assert before < ids("news")


def test_a_table_whose_systems_are_swapped_is_refused(sqlite, tmp_path):
    make_campaign(sqlite, protocol=ONE_FLAW)
    table = file_of(tmp_path, "segment,system,annotator,fine,translation", "1,alpha,ana,1,beta 1")
    with pytest.raises(InputError, match=r'line 2: .* that of "beta" .* swapped'):
        import_judgments(sqlite, "news", table)


def test_an_open_link_is_turned_on_again_and_then_taken_back(sqlite):
    make_campaign(sqlite)
    token = link_token(sqlite)
    close_link(sqlite, "news")
    undo(sqlite, "news")
    assert joined(sqlite, token).next().status == "item"
    undo(sqlite, "news")
    stored = contents(sqlite)
    assert (len(stored["open_link"]), len(stored["ended_link"])) == (0, 1)


@pytest.mark.parametrize("at_once", [True, False])
def test_a_revised_suite_gets_its_sentences_and_automatic_answers_back(database, tmp_path, at_once):
    def revise(*rows):
        def revised(stored):
            segments = [
                replace(stored.corpus.segments[0], id=key, question=question) for key, question in rows
            ]
            return replace(stored, corpus=replace(stored.corpus, segments=segments))

        with revising(database, "news", revised, may_retire="segments") as (connection, difference):
            apply(connection, difference, "a revision")

    rows = ("a,one,Right?,verb,alpha 1", "b,two,Right?,verb,alpha 2")
    file_of(tmp_path, "id,source,question,phenomenon,yes_examples", *rows, name="suite.csv")
    keys = {"protocol": "yesno", "suite": "suite.csv", "source": None, "references": None}
    file = write_campaign(tmp_path, 2, automatic_answers=True, audit_rate=0, judgments_per_item=1, **keys)
    create_campaign(database, read_campaign_file(InputFile.at(file)))
    [ana], yes = annotators(database, "ana"), dict.fromkeys(votes_of(database).protocol.ids, 1)
    ana.judge_all(lambda item: yes)
    before = outcome(database, tmp_path)
    assert judges(database) == ["(automatic)"] * 2 + ["ana"] * 2
    for rows in ([("a", "Correct?"), ("c", "New?")], [("a", "Right?"), ("c", "Newer?")]):
        revise(*rows)
        at_once or ana.judge_all(lambda item: yes)
    undo(database, "news"), undo(database, "news")
    assert (judges(database), find_faults(database)) == (["(automatic)"] * 2 + ["ana"] * 2, [])
    assert not at_once or outcome(database, tmp_path) == before


def test_hidden_checks_that_people_have_met_are_taken_back_and_return(sqlite, tmp_path):
    write_gold(tmp_path)
    crowd_campaign(sqlite, tmp_path, "", batch_size=4)
    update_campaign(
        sqlite, draft_of(tmp_path, '[quality]\nknown_answers = "known.csv"\ncheck_rate = 0.5', batch_size=4)
    )
    [ana] = annotators(sqlite, "ana")
    ana.judge_batch(truth)
    seen = status_of(sqlite).annotators["ana"].checks_seen
    assert seen
    for number, checks in ((1, 0), (len(log_of(sqlite)) + 1, seen)):
        undo(sqlite, "news", number)
        assert (status_of(sqlite).annotators["ana"].checks_seen, find_faults(sqlite)) == (checks, [])


def test_pairs_that_an_import_brought_leave_no_trace_in_the_report(sqlite, tmp_path, cli):
    systems = ["alpha", "beta", "gamma", "delta"]
    preference_campaign(sqlite, segments=2, systems=systems, translations_per_screen=2, judgments_per_item=1)
    order_all(annotators(sqlite, "ana")[0])
    commands = [("report", "news"), ("status", "news"), ("items", "news"), ("list",)]
    before = [cli(*words, "--json").stdout for words in commands]
    import_choices(sqlite, tmp_path, *(f"1,alpha,{name},guest,alpha" for name in systems[1:]))
    undo(sqlite, "news")
    assert [cli(*words, "--json").stdout for words in commands] == before


def test_an_import_of_drafted_answers_leaves_no_column_behind(sqlite, tmp_path):
    make_campaign(sqlite, protocol=ONE_FLAW)
    before = outcome(sqlite, tmp_path)
    import_judgments(
        sqlite, "news", file_of(tmp_path, "segment,system,annotator,fine,prefilled", "1,alpha,bo,1,1")
    )
    undo(sqlite, "news")
    assert outcome(sqlite, tmp_path) == before


def test_an_imported_background_goes_again_and_later_answers_stay(sqlite, tmp_path):
    asked = [{"id": key, "text": f"{key}?", "options": ["no", "yes"]} for key in ("expert", "native")]
    make_campaign(sqlite, protocol=ONE_FLAW, background=asked, crowd={"consent": "May we?"})
    [ana] = annotators(sqlite, "ana")
    for more in (("", ""), (",background_expert", ",yes")):
        table = file_of(tmp_path, f"segment,system,annotator,fine{more[0]}", f"1,alpha,ana,1{more[1]}")
        import_judgments(sqlite, "news", table)
    consent(sqlite, ana.caller)
    answer_background(sqlite, ana.caller, {"native": "no"})
    assert "Imported the background of 1 annotator" in undo(sqlite, "news")
    assert ([each.id for each in ana.next().questions], judges(sqlite)) == (["expert"], ["ana"])


def test_a_developers_answers_are_undone(sqlite, tmp_path):
    create_campaign(sqlite, read_campaign_file(InputFile.at(write_suite_campaign(tmp_path))))
    forms = []
    for answer in ("By a lexicon", "By rules"):
        forms.append(developer_form(sqlite, "probe", "old").rows)
        answer_developer_form(
            sqlite, "probe", "old", [{"phenomenon": "Words", "answer": "other", "other": answer}]
        )
    for form in reversed(forms):
        undo(sqlite, "probe")
        assert developer_form(sqlite, "probe", "old").rows == form
