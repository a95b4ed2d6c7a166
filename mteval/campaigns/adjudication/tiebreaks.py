"""The votes on single items as they stand now, and asking for one more judgment of a tied item.

Whatever changes an item here runs in a write transaction that holds the campaign's lock.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection, bindparam, exists, func, select, true, update

from mteval.campaigns.adjudication.rulings import IN_FORCE
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import (
    COUNTED,
    HAS_FREE_ASSIGNMENT,
    IN_THE_FIGURES,
    LATEST,
    decode_answers,
)
from mteval.campaigns.judgments.vacancies import settle
from mteval.errors import plural
from mteval.protocols.model import Answers, Protocol, Question
from mteval.stats.consensus.deciding import VoteOutcome, count_votes
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.rulings import dispute_view, ruling

_JUDGMENTS = (
    select(
        *t.item.c["id", "target", "extra", "planned", "translation"],
        *t.judgment.c["answers", "comment", "unclear", "origin", "purpose"],
    )
    .outerjoin_from(t.item, t.judgment, (t.judgment.c.item_id == t.item.c.id) & COUNTED)
    .where(t.item.c.id.in_(bindparam("ids", expanding=True)), IN_THE_FIGURES)
)


@dataclass(frozen=True)
class Vote:
    answers: Answers
    comment: str | None
    unclear: bool
    extra: bool


@dataclass(frozen=True)
class ItemVotes:
    target: int
    #: Assignments asked for on top of the target.
    extra: int
    #: No contender has it.
    stopped: bool = False
    translation: str = ""
    by_people: list[Vote] = field(default_factory=list)
    automatic: list[Vote] = field(default_factory=list)

    @property
    def deciding(self) -> list[Vote]:
        """The votes that decide. An automatic answer is left out wherever a person has judged."""
        return self.by_people or self.automatic

    @property
    def due(self) -> int:
        """Judgments that the item still waits for."""
        return max(self.target + self.extra - len(self.by_people), 0)

    @property
    def tie_breaks(self) -> int:
        return sum(vote.extra for vote in self.by_people)

    def numbers(self, question: Question) -> list[float]:
        numbers = question.on(self.translation).numbers(
            [vote.answers.get(question.id) for vote in self.deciding]
        )
        return [number for number in numbers.tolist() if not np.isnan(number)]

    def outcome(self, question: Question) -> VoteOutcome:
        numbers = np.array(self.numbers(question), dtype=float)
        return count_votes(question, np.zeros(len(numbers), np.int64), numbers, 1)

    def ties(self, protocol: Protocol) -> set[str]:
        split = (each for each in protocol.questions if len(set(self.numbers(each))) > 1)
        return {each.id for each in split if self.outcome(each).tied[0]}


def item_votes(connection: Connection, item_ids: Collection[int]) -> dict[int, ItemVotes]:
    """By item id, for up to a chunk of items. One that is not in the figures is left out."""
    items: dict[int, ItemVotes] = {}
    for row in connection.execute(_JUDGMENTS, {"ids": list(item_ids)}):
        votes = items.setdefault(
            row.id, ItemVotes(row.target, row.extra, row.planned is not None, row.translation)
        )
        if row.answers is not None:
            vote = Vote(decode_answers(row.answers), row.comment, row.unclear, row.purpose == "extra")
            (votes.automatic if row.origin == "automatic" else votes.by_people).append(vote)
    return items


_SET_EXTRA = update(t.item).where(t.item.c.id == bindparam("item")).values(extra=bindparam("now_extra"))


def why_no_extra(campaign: Campaign, votes: ItemVotes, ruled: set[str]) -> str | None:
    """What keeps an item from one more judgment, if anything. ``ruled`` names its questions with a ruling."""
    limit = campaign.settings.adjudication.max_extra
    if not votes.ties(campaign.protocol) - ruled:
        return "Only a tie without a ruling can ask for one more judgment."
    if campaign.state == "closed":
        return "The campaign is closed, so it takes no more judgments."
    if votes.stopped:
        return "The search for the winner needs no more judgments of this item."
    if votes.due:
        return "This item is still waiting for a judgment."
    if votes.tie_breaks >= limit:
        return f"The campaign allows {plural(limit, 'extra judgment')} for an item, and no more."
    return None


def add_assignments(connection: Connection, campaign: Campaign, items: Mapping[int, ItemVotes]) -> None:
    """Open one assignment on each item, even where imported judgments have gone past its target."""
    rows = [
        {"item": item, "now_extra": len(each.by_people) + 1 - each.target} for item, each in items.items()
    ]
    if rows:
        connection.execute(_SET_EXTRA, rows)
        settle(connection, campaign.id, items)


def withdraw_assignment(connection: Connection, item_id: int, votes: ItemVotes) -> None:
    """Take back an extra assignment that nobody holds yet. One that an exclusion opened stays."""
    if votes.extra and len(votes.by_people) - votes.tie_breaks >= votes.target:
        unclaimed = update(t.item).where(t.item.c.id == item_id, t.item.c.free > 0)
        connection.execute(unclaimed.values(extra=t.item.c.extra - 1, free=t.item.c.free - 1))


def restore_requests(connection: Connection, campaign: Campaign, extra: Mapping[int, int]) -> None:
    """Bring these settled items back to their earlier ``extra``, as far as the work since allows.

    A request that someone has taken up stays, and an earlier one returns only while its tie does.
    """
    for ids in chunks(extra):
        items = item_votes(connection, ids)
        free = dict(connection.execute(select(t.item.c.id, t.item.c.free).where(t.item.c.id.in_(ids))).all())
        fewer = [
            {
                "item": item,
                "now_extra": max(extra[item], votes.extra - free[item], votes.tie_breaks),
                "free": 0,
            }
            for item, votes in items.items()
            if extra[item] < votes.extra
        ]
        if fewer:
            connection.execute(_SET_EXTRA, fewer)
        more = {item: votes for item, votes in items.items() if extra[item] > votes.extra}
        add_assignments(connection, campaign, _still_tied(connection, campaign, more))
        settle(connection, campaign.id, ids)


def stranded_disputes(connection: Connection, campaign: Campaign, available: Collection[int]) -> int:
    """How many disputes wait for a judgment, though everyone ``available`` has judged them or seen
    their votes.
    """
    new_to_them = (
        ~exists()
        .where(met.c.item_id == t.item.c.id, met.c.annotator_id == t.annotator.c.id, stands)
        .correlate_except(met)
        for met, stands in ((t.judgment, LATEST), (dispute_view, true()))
    )
    someone = exists().where(t.annotator.c.id.in_(available), *new_to_them)
    viewed = t.item.c.id.in_(select(dispute_view.c.item_id).where(dispute_view.c.annotator_id.in_(available)))
    waiting = (t.item.c.campaign_id == campaign.id, HAS_FREE_ASSIGNMENT, (t.item.c.extra > 0) | viewed)
    return connection.execute(select(func.count(t.item.c.id)).where(*waiting, ~someone)).scalar_one()


def _tie_has_ended(campaign: Campaign, votes: ItemVotes) -> bool:
    return bool(votes.extra and votes.due and not votes.ties(campaign.protocol))


def recount(connection: Connection, campaign: Campaign, item_ids: Collection[int]) -> None:
    """After a change to these items' targets or judgments: set their assignments right, then their
    tie-breaks.
    """
    settle(connection, campaign.id, item_ids)
    break_ties(connection, campaign, item_ids)


def break_ties(connection: Connection, campaign: Campaign, item_ids: Iterable[int]) -> None:
    """After a change to these items' judgments: if the campaign says so, their ties ask for one more.

    A tie that a correction has ended takes its request back.
    """
    if not campaign.settings.adjudication.automatic_extra:
        return
    for ids in chunks(set(item_ids)):
        tied = {}
        for item, votes in item_votes(connection, ids).items():
            if not why_no_extra(campaign, votes, set()):
                tied[item] = votes
            elif _tie_has_ended(campaign, votes):
                withdraw_assignment(connection, item, votes)
        add_assignments(connection, campaign, _still_tied(connection, campaign, tied))


def _still_tied(
    connection: Connection, campaign: Campaign, items: Mapping[int, ItemVotes]
) -> dict[int, ItemVotes]:
    """Those that may ask for one more judgment, given their rulings."""
    if not items:
        return {}
    ruled: dict[int, set[str]] = {item: set() for item in items}
    rulings = select(ruling.c.item_id, ruling.c.question).where(ruling.c.item_id.in_(items), IN_FORCE)
    for item, question in connection.execute(rulings):
        ruled[item].add(question)
    return {item: votes for item, votes in items.items() if not why_no_extra(campaign, votes, ruled[item])}
