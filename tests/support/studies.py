"""A study of three language pairs, and people who work in it through one link."""

from mteval.campaigns.people.tokens import callers_of
from mteval.web.app import create_app
from tests.support.campaigns import CLEAN, make_campaign

PAIRS = {"en-de": "de", "en-ko": "ko", "en-ja": "ja"}


def make_study(database, **settings):
    for name, target in PAIRS.items():
        make_campaign(database, name, 2, study="lab", target_language=target, **settings)


def opened(database, token):
    with database.read() as connection:
        return [each.campaign.name for each in callers_of(connection, token)]


class Person:
    def __init__(self, database, token):
        self.client, self.token = create_app(database).test_client(), token

    def work(self):
        reply = self.client.get("/api/v1/work", headers={"Authorization": f"Bearer {self.token}"})
        return {each["campaign"]: each for each in reply.json}

    def post(self, campaign, route, body=None):
        named = str(self.work()[campaign]["annotator_id"])
        headers = {"Authorization": f"Bearer {self.token}", "X-Mteval-Annotator": named}
        return self.client.post(f"/api/v1/{route}", json=body, headers=headers).json

    def judge(self, campaign, answers=CLEAN):
        while (step := self.post(campaign, "next"))["status"] == "item":
            self.post(campaign, "judgments", {"item": step["item"]["id"], "answers": answers})
