"""What checks, adjudication, models and workbooks have to get right about a pair: above all, its order."""

import json
import time
import tomllib
from dataclasses import replace
from itertools import combinations

import openpyxl
import pandas as pd
import pytest
from sqlalchemy import select

import mteval
from mteval.admin.items import Search, find_items, item_records
from mteval.admin.rehearsal import MANNERS, rehearse
from mteval.campaigns.catalog import reading
from mteval.campaigns.judgments.counting import LEASED
from mteval.campaigns.judgments.releasing import release_leases
from mteval.data.corpus import Corpus
from mteval.data.options import Adjudication
from mteval.dispatch import work
from mteval.dispatch.messages import Submission
from mteval.dispatch.offline import hand_out_sheet
from mteval.dispatch.screens import screen_with
from mteval.dispatch.showing import ASSIGNMENTS, shown_item
from mteval.dispatch.worker import working
from mteval.errors import InputError
from mteval.protocols.model import Protocol
from mteval.store import tables as t
from tests.support.adjudicators import Adjudicator
from tests.support.annotators import annotators, status_of
from tests.support.campaigns import make_campaign, numbered_corpus
from tests.support.crowd import KNOWN, crowd_campaign, draft_of
from tests.support.model_server import completion, model_server
from tests.support.preferences import (
    import_choices,
    order,
    order_all,
    preference_campaign,
    records_of,
    row_with,
)

GOLD = "source,translation,other_translation,preference\n"


def wordy(segments, systems):
    """Long enough to be damaged. In every third segment the first two systems agree."""
    plain = numbered_corpus(segments, systems)
    outputs = {
        name: [
            f"{systems[0] if n % 3 == 0 and at == 1 else name} renders this whole line {n}"
            for n in range(segments)
        ]
        for at, name in enumerate(systems)
    }
    return Corpus(plain.segments, outputs)


@pytest.mark.parametrize(("systems", "unit"), [("ab", "segment"), ("abcde", "segment"), ("abc", "document")])
def test_checks_come_on_whole_screens_and_catch_whoever_goes_by_position(database, tmp_path, systems, unit):
    corpus = wordy(36, systems)
    rows = (f"source {n + 1},{text},worse {n},first\n" for n, text in enumerate(corpus.outputs["a"]))
    (tmp_path / "known.csv").write_text(GOLD + "".join(rows))
    (tmp_path / "documents.txt").write_text("".join(f"doc{n // 2}\n" for n in range(36)))
    tail = f"{KNOWN}check_rate = 0.25\nplanted_rate = 0.25\nrepeat_rate = 0.2"
    crowd_campaign(
        database, tmp_path, tail, corpus=corpus, protocol="preference", unit=unit, documents="documents.txt"
    )
    real = {text for texts in corpus.outputs.values() for text in texts}
    ann, bo = annotators(database, "ann", "bo")

    rows = order_all(ann, lambda cell: ord(cell.translation[0]) if cell.translation in real else 999)
    for row in rows:
        keys = {cell.key for cell in row.cells}
        compared = [frozenset(row.cells[at].key for at in (pair.first, pair.second)) for pair in row.pairs]
        assert len(compared) == len(set(compared))
        if any(cell.translation not in real for cell in row.cells):
            assert set(compared) == set(map(frozenset, combinations(keys, 2)))
    unreal = [
        (at, cell.translation)
        for row in rows
        for at, cell in enumerate(row.cells)
        if cell.translation not in real
    ]
    assert {text.startswith("worse") for _, text in unreal} == {True, False}
    assert len({at for at, _ in unreal}) > 1
    assert all(losses == 0 for _, _, losses in records_of(database).values())

    while (step := bo.next()).status == "item":
        row = row_with(bo, step.item)
        order(bo, row, lambda cell, row=row: [each.key for each in row.cells].index(cell.key))
    careful, careless = status_of(database).annotators.values()
    assert (careful.flags, careful.checks_passed, careful.self_agreement) == ([], careful.checks_seen, 1)
    assert careless.checks_passed < careless.checks_seen
    assert careless.self_agreement < 1


def test_rehearsed_crowd_is_flagged_and_stopped_by_its_choices(sqlite, tmp_path):
    tail = "[quality]\ncheck_rate = 0\nplanted_rate = 0.3\nstop_flagged = true"
    draft = draft_of(tmp_path, tail, corpus=wordy(60, "ab"), protocol="preference", judgments_per_item=4)
    crowd = [*[replace(MANNERS["careful"], misses=0.05)] * 3, MANNERS["lazy"]]
    people = rehearse(sqlite, draft, crowd).status.annotators
    assert [(name, each.judgments < 60) for name, each in people.items() if each.flags] == [("lazy-1", True)]


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("source 1,x,,first", "line 2.*compares two translations"),
        ("source 1,x,x,tie", "line 2.*are the same"),
        ("source 1,x,y,first\nsource 1,y,x,first", "line 3.*repeats an earlier row"),
    ],
)
def test_known_choice_needs_two_translations_and_one_answer(tmp_path, rows, fault):
    (tmp_path / "known.csv").write_text(GOLD + rows)
    with pytest.raises(InputError, match=fault):
        draft_of(tmp_path, KNOWN, protocol="preference")


def test_adjudicator_sees_pairs_in_either_order_with_their_votes(database, tmp_path):
    preference_campaign(database, segments=12)
    votes = {"ann": "alpha", "bo": "alpha", "cy": "beta"}
    import_choices(
        database,
        tmp_path,
        *(f"{n},alpha,beta,{who},{won}" for n in range(1, 13) for who, won in votes.items()),
    )
    ada, sides = Adjudicator(database), {}
    while (step := ada.next()).status == "dispute":
        dispute = step.dispute
        beta = sides[dispute.id] = "first" if dispute.translation.startswith("beta") else "second"
        assert {vote.answer == beta: vote.count for vote in dispute.questions[0].votes} == {True: 1, False: 2}
        ada.rule(dispute, preference=beta)
        assert ada.look(dispute).questions[0].ruling.answer == beta
    assert set(sides.values()) == {"first", "second"}
    assert {each.item: each.answer for each in ada.rulings().rulings} == sides
    assert records_of(database) == {("alpha", "beta"): (0, 0, 36)}
    with reading(database, "news") as (connection, campaign):
        [record] = item_records(
            connection, campaign, find_items(connection, campaign, Search("beta 7", "beta"))
        )
    assert (record.whose, record.rulings) == ("alpha against beta", {"preference": "second"})


def test_disputes_between_close_systems_come_first(sqlite, tmp_path):
    preference_campaign(sqlite, segments=4, systems=("alpha", "beta", "gamma"))
    rows = [
        f"{n},{a},gamma,{who},{a}" for n in range(1, 5) for a in ("alpha", "beta") for who in ("ann", "bo")
    ]
    rows += [f"{n},alpha,beta,{who},tie" for n in range(1, 5) for who in ("ann", "bo")]
    import_choices(
        sqlite, tmp_path, *rows, *(f"{n},beta,gamma,cy,tie" for n in range(1, 5)), "2,alpha,beta,cy,beta"
    )
    dispute = Adjudicator(sqlite).next().dispute
    assert {dispute.translation, dispute.other} == {"alpha 2", "beta 2"}


def test_even_split_asks_for_one_more_choice(database):
    preference_campaign(
        database, segments=1, judgments_per_item=2, adjudication=Adjudication(automatic_extra=True)
    )
    ann, bo, cy, di = annotators(database, "ann", "bo", "cy", "di")
    order_all(ann)
    order_all(bo, lambda cell: -ord(cell.translation[0]))
    assert [len(order_all(each)) for each in (cy, di)] == [1, 0]
    assert records_of(database) == {("alpha", "beta"): (2, 0, 1)}


def test_model_is_asked_in_both_orders_and_a_split_is_a_tie(sqlite, cli):
    outputs = {"alpha": ["a 1", "a 2", "same", "a 4"], "beta": ["b 1", "b 2", "same ", "b 4"]}
    preference_campaign(sqlite, corpus=Corpus(numbered_corpus(4).segments, outputs))
    replies = {
        "a 1": "second",
        "b 1": "first",
        "a 2": "first",
        "b 2": "first",
        "a 4": "first",
        "b 4": "no idea",
    }
    assert "6 requests" in cli("judge", "news", "--model", "m", "--dry-run").stdout
    with model_server() as server:
        server.answer = lambda texts: completion({"preference": replies[texts["first_translation"]]})
        assert "1 item got no answer" in cli("judge", "news", "--model", "m", "--base-url", server.url).stderr
    assert sorted(each["texts"]["first_translation"] for each in server.requests) == sorted(replies)
    items = json.loads(cli("items", "news", "--json").stdout)["items"]
    answers = [[each["answers"]["preference"] for each in item["judgments"]] for item in items]
    assert answers == [["second"], ["tie"], ["tie"], []]


def test_workbook_shows_pairs_in_either_order_and_notices_swapped_texts(sqlite, cli):
    preference_campaign(sqlite, segments=12)
    cli("sheet", "write", "news", "ann", "-o", "ann.xlsx")
    book = openpyxl.load_workbook("ann.xlsx")
    rows = list(book["Judgments"].iter_rows(min_row=2, min_col=3, max_col=5))
    for first, _, answer in rows:
        answer.value = "First" if first.value.startswith("beta") else "second"
    assert len({answer.value for *_, answer in rows}) == 2
    book.save("ann.xlsx")
    cli("sheet", "read", "news", "ann.xlsx")
    assert records_of(sqlite) == {("alpha", "beta"): (0, 0, 12)}
    rows[0][1].value = rows[1][1].value
    book.save("ann.xlsx")
    assert "not those of this row code" in cli("sheet", "read", "news", "ann.xlsx", fails=True).stderr


def test_pair_that_is_handed_out_again_keeps_its_sides(sqlite, tmp_path):
    preference_campaign(sqlite, segments=12)
    [ann], shown = annotators(sqlite, "ann"), []
    for name in ("old.xlsx", "new.xlsx"):
        hand_out_sheet(sqlite, "news", "ann", tmp_path / name, 12, 1)
        step, sides = ann.next(), {}
        screen = screen_with(sqlite, ann.caller, step.item.id)
        while screen:
            sides[screen.rows[0].source] = [cell.translation for cell in screen.rows[0].cells]
            screen = screen.next and screen_with(sqlite, ann.caller, screen.next)
        shown.append(sides)
    assert (len(shown[0]), shown[0]) == (12, shown[1])


@pytest.mark.parametrize(
    "tail", [f"{KNOWN}check_rate = 0.5", '[training]\npractice = "known.csv"'], ids=["check", "practice"]
)
def test_an_old_tabs_answer_goes_by_the_sides_that_it_showed(sqlite, tmp_path, tail):
    rows = (f"source {n + 1},a good {n},worse {n},first\n" for n in range(12))
    (tmp_path / "known.csv").write_text(GOLD + "".join(rows))
    crowd_campaign(sqlite, tmp_path, tail, corpus=wordy(12, "ab"), protocol="preference", batch_size=24)
    [ann] = annotators(sqlite, "ann")

    def gold_items():
        ann.next()
        with sqlite.read() as connection:
            held = connection.execute(ASSIGNMENTS.where(LEASED), {"annotator": ann.caller.annotator_id})
            return {row.item: shown_item(ann.caller.campaign, row) for row in held if "worse" in row.other}

    old = gold_items()
    for _ in range(20):
        with working(sqlite, ann.caller, time.time()) as worker:
            release_leases(worker.connection, worker.campaign.id, t.annotator.c.id == worker.id)
        new = gold_items()
        if moved := [old[item] for item in old.keys() & new.keys() if old[item].other != new[item].other]:
            break
    item = moved[0]
    better = {"preference": "second" if "worse" in item.translation else "first"}
    receipt = work.submit(sqlite, ann.caller, Submission(item=item.id, answers=better))
    with sqlite.read() as connection:
        stored = connection.execute(select(t.judgment).filter_by(annotator_id=ann.caller.annotator_id)).one()
    assert (json.loads(stored.answers), stored.shown_first) == (
        {"preference": "first"},
        "worse" in item.translation,
    )
    if "practice" in tail:
        assert (receipt.feedback.answers, receipt.feedback.wrong) == (better, [])
    assert screen_with(sqlite, ann.caller, item.id).rows[0].source == item.source


def test_two_preferences_stay_apart_in_imports_exports_and_reports(sqlite, cli, tmp_path):
    questions = (
        f'[[questions]]\nid = "{name}"\ntype = "preference"\ntext = "{name}?"' for name in ("true", "fluent")
    )
    (tmp_path / "two.toml").write_text(text := "\n".join(['name = "two"', *questions]))
    make_campaign(sqlite, protocol=Protocol(**tomllib.loads(text)), layout="side-by-side")
    with pytest.raises(InputError, match="one winner a row"):
        import_choices(sqlite, tmp_path, "1,alpha,beta,ann,alpha")
    rows = ["1,alpha,beta,ann,first,second", "2,beta,alpha,ann,second,first", "3,alpha,beta,ann,,tie"]
    import_choices(sqlite, tmp_path, *rows, header="segment,system,other_system,annotator,true,fluent")
    cli("export", "news", "-o", "out.csv")
    reports = [
        json.loads(cli("report", "news", "--json").stdout),
        mteval.analyze(pd.read_csv("out.csv"), "two.toml").to_dict(),
    ]
    for report in reports:
        pairs = [*report["pairs"], *report["preferences"]["fluent"]["pairs"]]
        records = [tuple(pair[key] for key in ("a", "wins", "ties", "losses")) for pair in pairs]
        assert records == [("alpha", 2, 0, 0), ("beta", 2, 1, 0)]


def test_a_workbook_keeps_its_own_sides_after_a_merge_with_someone_who_saw_them_turned(sqlite, tmp_path, cli):
    preference_campaign(sqlite, segments=16, judgments_per_item=2)
    for name in ("ann", "Berta"):
        hand_out_sheet(sqlite, "news", name, tmp_path / f"{name}.xlsx", 16, 1)
    book = openpyxl.load_workbook(tmp_path / "ann.xlsx")
    for row in book["Judgments"].iter_rows(min_row=2):
        row[4].value = "first" if "alpha" in row[2].value else "second"
    book.save(tmp_path / "ann.xlsx")
    cli("sheet", "release", "news", "ann")
    cli("rename", "ann", "Berta", "--person-of", "news", "--merge")
    for count in (16, 0):
        assert f"Stored {count} new" in cli("sheet", "read", "news", tmp_path / "ann.xlsx").stdout
    cli("export", "news", "-o", tmp_path / "choices.csv")
    assert pd.read_csv(tmp_path / "choices.csv").winner.tolist() == ["alpha"] * 16
