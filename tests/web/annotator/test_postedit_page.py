"""Post-editing in Chromium."""

from playwright.sync_api import expect

from mteval.campaigns.people.roster import invite
from mteval.protocols.builtin import builtin_protocol
from tests.support.judging import Desk, Keyboard
from tests.support.spans import corpus_of

POSTEDIT = builtin_protocol("postedit")
KOREAN = "나는 어제 학교에"


def test_a_korean_composition_is_neither_a_shortcut_nor_submitted(sit):
    desk = sit(
        protocol=POSTEDIT, corpus=corpus_of("I went to school yesterday", KOREAN, 2), target_language="ko"
    )
    field, method = desk.page.locator(".written"), desk.page.context.new_cdp_session(desk.page)
    expect(field).to_be_focused()
    expect(field).to_have_value(KOREAN)
    desk.press("End", "Space")
    for syllable, steps in (("갔", ("ㄱ", "가", "갔")), ("다", ("ㄷ", "다"))):
        for text in steps:
            method.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        for key, code in (("Process", "KeyS"), ("Enter", "Enter")):
            press = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
            method.send("Input.dispatchKeyEvent", press)
        method.send("Input.insertText", {"text": syllable})
    expect(desk.page.locator(".changes ins")).to_have_text("갔다")
    assert (desk.answers(), desk.overflow()) == ([], (0, 0))
    expect(desk.reload().page.locator(".written")).to_have_value(f"{KOREAN} 갔다")
    assert desk.press("Enter", "Enter").answers() == [{"edit": f"{KOREAN} 갔다"}, {"edit": KOREAN}]


def test_edits_by_touch_become_a_dispute_that_is_ruled_on(sit, site, new_page):
    phone = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}
    corpus = corpus_of("Die Bank ist nass", "The <b>bank is wet")
    desk = sit(new_page(**phone), protocol=POSTEDIT, corpus=corpus, judgments_per_item=2)
    field = desk.page.locator(".written")
    expect(field).not_to_be_focused()
    field.fill("")
    desk.page.locator("#submit").tap()
    desk.sees("Write the translation as it should be.")
    field.fill("The <b>bank is dry")
    expect(desk.page.locator(".changes")).to_contain_text("bank is wet dry")
    field.fill("A bench is wet")
    expect(desk.page.locator(".changes del")).to_have_text("The <b>bank")
    assert (desk.press("Enter").answers(), desk.overflow()[0]) == ([], 0)
    desk.page.locator("#submit").tap()
    assert desk.settle().answers() == [{"edit": "A bench is wet"}]

    Desk(new_page(), *site, desk.campaign, "ben").press("Enter", "Enter")
    [link] = invite(site[1], desk.campaign.name, ["ada"], role="adjudicator")
    judge = Keyboard(new_page())
    judge.page.goto(site[0] + link.path)
    expect(judge.page.locator(".edits button")).to_have_count(2)
    judge.press("Enter").sees("Choose an edit, or write your own.")
    expect(judge.press("1").page.locator(".written")).to_have_value("A bench is wet")
    judge.press("Enter").sees("No disputes left")
