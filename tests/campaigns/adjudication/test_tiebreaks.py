import pytest

from mteval.admin.invariants import find_faults, recount
from mteval.campaigns.lifecycle import set_state
from mteval.campaigns.people.exclusion import exclude, reinstate
from mteval.campaigns.people.roster import revoke
from mteval.data.options import Adjudication
from mteval.errors import ConflictError
from tests.support.adjudicators import ONE_FLAW, Adjudicator, voted_campaign
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import make_campaign
from tests.support.changes import change
from tests.support.judging import protocol_of
from tests.support.reports import report_of


def judge_all(person, **answers):
    return [item.translation for item in person.judge_all(lambda item: answers)]


def test_an_extra_judgment_breaks_the_tie_and_leaves_agreement_alone(database, tmp_path):
    voted_campaign(
        database, tmp_path, {"alpha 1": "10", "alpha 2": "11", "alpha 3": "00"}, judgments_per_item=2
    )
    before, judge = report_of(database).to_json(), Adjudicator(database)
    ann, cy, di = annotators(database, "ann", "cy", "di")
    dispute = judge.next().dispute
    judge.ask_for_extra(dispute)
    judge.ask_for_extra(dispute)
    assert (judge.next().status, judge.next().counts.waiting) == ("done", 1)
    assert [judge_all(person, fine=1) for person in (ann, cy, di)] == [[], ["alpha 1"], []]
    after = report_of(database).to_json()
    assert after["agreement"] == before["agreement"]
    assert [each["systems"]["alpha"]["score"]["value"] for each in (before, after)] == pytest.approx(
        [50, 200 / 3]
    )
    with pytest.raises(ConflictError, match="Only a tie"):
        judge.ask_for_extra(judge.next().dispute)


def test_a_tie_of_imports_past_the_target_still_gets_its_place(database, tmp_path):
    voted_campaign(database, tmp_path, {"alpha 1": "1100"}, judgments_per_item=2)
    judge = Adjudicator(database)
    judge.ask_for_extra(judge.next().dispute)
    assert [judge_all(person, fine=0) for person in annotators(database, "x", "y")] == [["alpha 1"], []]
    assert report_of(database).evaluation.annotations.extra.sum() == 1


def test_a_ruling_takes_back_an_extra_place_that_nobody_holds(database, tmp_path):
    voted_campaign(database, tmp_path, {"alpha 1": "10"}, judgments_per_item=2)
    judge = Adjudicator(database)
    dispute = judge.next().dispute
    judge.ask_for_extra(dispute)
    judge.rule(dispute, fine=0)
    assert judge_all(*annotators(database, "cy"), fine=1) == []
    assert find_faults(database) == []


@pytest.mark.parametrize(("automatic", "limit", "judged"), [(False, 2, 2), (True, 1, 3), (True, 2, 4)])
def test_ties_ask_by_themselves_up_to_the_limit(database, automatic, limit, judged):
    protocol = protocol_of({"id": "tone", "type": "choice", "options": list("abcde")})
    policy = Adjudication(automatic_extra=automatic, max_extra=limit)
    make_campaign(
        database, segments=1, systems=["x"], protocol=protocol, judgments_per_item=2, adjudication=policy
    )
    assert (
        sum(len(judge_all(person, tone=person.name)) for person in annotators(database, *"abcde")) == judged
    )
    assert Adjudicator(database).next().dispute.can_ask_for_extra == (not automatic)


def test_only_a_finished_tie_asks_by_itself(database):
    policy = Adjudication(automatic_extra=True)
    make_campaign(database, segments=1, systems=["x"], protocol=ONE_FLAW, adjudication=policy)
    people = annotators(database, *"abcd")
    assert [len(judge_all(person, fine=n % 2)) for n, person in enumerate(people)] == [1, 1, 1, 0]


def test_an_imported_tie_asks_by_itself(database, tmp_path):
    votes = {"alpha 1": "10", "alpha 2": "11"}
    voted_campaign(database, tmp_path, votes, judgments_per_item=2, adjudication={"automatic_extra": True})
    assert judge_all(*annotators(database, "cy"), fine=1) == ["alpha 1"]


def test_a_correction_that_ends_a_tie_takes_its_request_back(database):
    policy = Adjudication(automatic_extra=True)
    make_campaign(
        database, segments=1, systems=["x"], protocol=ONE_FLAW, judgments_per_item=2, adjudication=policy
    )
    ann, bo = annotators(database, "ann", "bo")
    judge_all(ann, fine=1)
    [item] = bo.judge_all(lambda item: {"fine": 0})
    assert status_of(database).judgments_missing == 1
    bo.submit(item, {"fine": 1})
    assert status_of(database).finished
    assert find_faults(database) == []


def test_an_excluded_judgment_is_replaced_though_the_extra_one_leaves_no_tie(sqlite, tmp_path):
    votes = {"alpha 1": "10"}
    voted_campaign(sqlite, tmp_path, votes, judgments_per_item=2, adjudication={"automatic_extra": True})
    cy, di = annotators(sqlite, "cy", "di")
    judge_all(cy, fine=1)
    exclude(sqlite, "news", "bo", "careless")
    assert judge_all(di, fine=1) == ["alpha 1"]
    assert report_of(sqlite).evaluation.annotations.extra.tolist() == [False, True, False]


def test_a_tie_made_by_a_late_answer_asks_when_the_campaign_resumes(sqlite, tmp_path):
    voted_campaign(
        sqlite, tmp_path, {"alpha 1": "1"}, judgments_per_item=2, adjudication={"automatic_extra": True}
    )
    bo, cy = annotators(sqlite, "bo", "cy")
    item = bo.next().item
    set_state(sqlite, "news", "closed")
    bo.submit(item, {"fine": 0})
    set_state(sqlite, "news", "open")
    assert judge_all(cy, fine=1) == ["alpha 1"]


@pytest.mark.parametrize("skips", [True, False])
def test_a_tie_made_by_a_late_answer_asks_once_its_assignment_is_given_up(sqlite, skips):
    asks = {"judgments_per_item": 2, "adjudication": {"automatic_extra": True}}
    make_campaign(sqlite, segments=1, systems=["alpha"], protocol=ONE_FLAW, **asks)
    late, punctual, holder = annotators(sqlite, "late", "punctual", "holder")
    item = late.next(now=1).item
    judge_all(punctual, fine=1)
    held = holder.next().item
    late.submit(item, {"fine": 0})
    holder.skip(held) if skips else revoke(sqlite, "news", ["holder"])
    assert (status_of(sqlite).judgments, status_of(sqlite).judgments_needed) == (2, 3)


def test_a_judgment_that_counts_again_takes_the_tie_break_where_its_own_place_is_filled(database):
    policy = Adjudication(automatic_extra=True)
    make_campaign(
        database, segments=1, systems=["x"], protocol=ONE_FLAW, judgments_per_item=2, adjudication=policy
    )
    ann, bo, cy = annotators(database, "ann", "bo", "cy")
    judge_all(ann, fine=1)
    judge_all(bo, fine=0)
    exclude(database, "news", "ann", "careless")
    judge_all(cy, fine=1)
    assert reinstate(database, "news", "ann") == 1
    assert report_of(database).evaluation.annotations.extra.tolist() == [True, False, False]
    assert (status_of(database).finished, find_faults(database)) == (True, [])

    with database.write() as connection:
        connection.exec_driver_sql("UPDATE judgment SET purpose = 'real'")
    [fault] = find_faults(database)
    assert "a standing does not follow from the facts" in str(fault)
    recount(database, "news")
    assert (report_of(database).evaluation.annotations.extra.sum(), find_faults(database)) == (1, [])


def test_judgments_past_a_lowered_target_are_no_tie_breaks(sqlite):
    policy = Adjudication(automatic_extra=True)
    make_campaign(
        sqlite, segments=1, systems=["x"], protocol=ONE_FLAW, judgments_per_item=4, adjudication=policy
    )
    assert [len(judge_all(each, fine=n % 2)) for n, each in enumerate(annotators(sqlite, *"abcde"))] == [
        1
    ] * 5
    change(sqlite, judgments_per_item=2)
    recount(sqlite, "news")
    assert report_of(sqlite).evaluation.annotations.extra.sum() == 1
