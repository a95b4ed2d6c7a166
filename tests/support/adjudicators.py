"""A simulated adjudicator: one that calls the dispatch code, and one at the page."""

from playwright.sync_api import expect

from mteval.campaigns.people import invite
from mteval.campaigns.tokens import identify
from mteval.dispatch.adjudication import queue, ruling, showing
from mteval.dispatch.adjudication.messages import Action, Reference, RulingRequest
from tests.support.judging import Desk


class Adjudicator:
    def __init__(self, database, name="judge", campaign="news"):
        [link] = invite(database, campaign, [name], role="adjudicator")
        self.database, self.token = database, link.token

    @property
    def caller(self):
        with self.database.read() as connection:
            return identify(connection, self.token)

    def next(self, **options):
        return queue.next_dispute(self.database, self.caller, **options)

    def look(self, dispute):
        return showing.show_dispute(self.database, self.caller, dispute.id)

    def rule(self, dispute, reason=None, **answers):
        request = RulingRequest(item=dispute.id, version=dispute.version, answers=answers, reason=reason)
        ruling.rule(self.database, self.caller, request)

    def withdraw(self, dispute):
        ruling.withdraw(self.database, self.caller, Action(item=dispute.id, version=dispute.version))

    def ask_for_extra(self, dispute):
        ruling.ask_for_extra(self.database, self.caller, Action(item=dispute.id, version=dispute.version))

    def postpone(self, dispute):
        queue.postpone(self.database, self.caller, Reference(item=dispute.id))

    def rulings(self, page=1):
        return showing.past_rulings(self.database, self.caller, page)

    def rule_all(self, answer=0):
        """Give every open question one answer, and return the translations in the order heard."""
        heard = []
        while (step := self.next()).status == "dispute":
            heard.append(step.dispute.translation)
            self.rule(step.dispute, **{each.id: answer for each in step.dispute.questions if each.open})
        return heard


class Bench(Desk):
    """An adjudicator's page, opened from their link. Key 1 is flawed, 2 is not flawed, and Enter saves."""

    def __init__(self, page, link):
        self.page = page
        page.goto(link)
        expect(page.locator("#dispute, #rest").filter(visible=True)).to_have_count(1)
        self.settle()

    @property
    def translation(self):
        expect(self.page.locator("#dispute")).to_be_visible()
        return self.page.locator("#translation").text_content()
