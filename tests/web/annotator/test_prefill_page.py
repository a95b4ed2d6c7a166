"""A model's first draft in Chromium."""

import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from mteval.campaigns.changes.editing import Edits, edited_draft
from mteval.campaigns.changes.updating import update_campaign
from mteval.protocols.builtin import builtin_protocol
from tests.support.files import rows_of
from tests.support.programs import location_of
from tests.support.spans import ESA, corpus_of


def suggest(cli, site, desk, **columns):
    pd.DataFrame({"annotator": "llm", "origin": "model", **columns}).to_csv("model.csv", index=False)
    cli("import", desk.campaign.name, "model.csv", "--db", location_of(site[1]))
    return desk.press("Enter")


def test_suggested_spans_and_scores_are_marked_until_they_are_changed(sit, site, cli):
    corpus, errors = (
        corpus_of("Die Bank", "The bank is wet", 2),
        [{"start": 4, "end": 8, "severity": "major"}],
    )
    desk = sit(begin=False, protocol=ESA, corpus=corpus, prefill="llm", prefill_blank=0)
    suggest(
        cli, site, desk, segment=[1, 2], system=[*corpus.outputs] * 2, errors=json.dumps(errors), score=40
    )
    desk.sees("A model suggested")
    expect(desk.page.locator(".translation mark")).to_have_text("bank")
    expect(desk.page.locator(".suggested")).to_have_count(2)
    desk.page.locator(".numeric").fill("55")
    expect(desk.page.locator(".suggested")).to_have_count(1)
    assert desk.overflow() == (0, 0)
    desk.page.locator("#submit").click()
    assert desk.settle().answers() == [{"errors": errors, "score": 55}]


@pytest.mark.parametrize("drafted", [True, False])
def test_a_judgment_is_drafted_if_its_item_opened_so_whatever_changes_meanwhile(sit, site, cli, drafted):
    corpus, where = corpus_of("Die Bank", "The bank is wet", 1), ("--db", location_of(site[1]))
    keys = {"prefill": "llm" if drafted else None, "prefill_blank": 0}
    desk = sit(begin=False, protocol=ESA, corpus=corpus, **keys)
    suggest(cli, site, desk, segment=[1], system=[*corpus.outputs], errors="[]", score=40)
    desk.page.locator(".numeric").fill("55")
    edits = Edits(settings={"prefill": None if drafted else "llm"})
    update_campaign(site[1], edited_draft(site[1], desk.campaign.name, edits))
    desk.reload()
    expect(desk.page.locator(".numeric")).to_have_value("55")
    expect(desk.page.locator(".prefilled")).to_be_hidden()
    desk.page.locator("#submit").click()
    desk.settle()
    cli("export", desk.campaign.name, "-o", "out.csv", *where)
    [row] = [row for row in rows_of("out.csv") if row["annotator"] == "ana"]
    assert bool(row.get("prefilled")) == drafted


def test_a_suggested_preference_is_shown_in_the_order_of_the_screen_and_kept_by_touch(
    sit, site, cli, new_page
):
    phone = new_page(width=390, height=800, has_touch=True, is_mobile=True)
    keys = {"protocol": builtin_protocol("preference"), "layout": "side-by-side", "prefill_blank": 0}
    desk = sit(phone, begin=False, segments=1, prefill="llm", **keys)
    suggest(cli, site, desk, segment=[1], system_a="alpha", system_b="beta", winner="beta")
    desk.sees("A model suggested")
    desk.page.locator(".pair [aria-pressed=true]").tap()
    desk.sees("Batch finished")
    cli("export", desk.campaign.name, "-o", "out.csv", "--db", location_of(site[1]))
    [row] = [row for row in rows_of("out.csv") if row["annotator"] == "ana"]
    assert (row["winner"], row["prefilled"]) == ("beta", "1")
