"""One item with its votes and rulings, and what an adjudicator can do with it.

Each action is one transaction, and repeating it changes nothing.
"""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import CompoundSelect, Connection, func, insert, select, union, update

from mteval.campaigns.adjudication.rulings import Ruling, ruling_history
from mteval.campaigns.adjudication.tiebreaks import (
    ItemVotes,
    add_assignments,
    break_ties,
    item_votes,
    why_no_extra,
    withdraw_assignment,
)
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import IN_THE_FIGURES, LATEST, LEASED
from mteval.campaigns.people.tokens import Caller
from mteval.campaigns.winner.analyses import analyze_if_due
from mteval.campaigns.winner.stopping import note_revision
from mteval.dispatch.adjudication.messages import Action, RulingRequest, Saved, Withdrawal
from mteval.dispatch.worker import working
from mteval.errors import ConflictError, InputError, NotFoundError, suggest
from mteval.formats.text import nfc
from mteval.locales import _
from mteval.protocols.model import Answer, Answers, ItemText, Protocol
from mteval.stats.consensus.deciding import remembered_votes
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.rulings import ruling


@dataclass(frozen=True)
class Case:
    item_id: int
    votes: ItemVotes
    #: By question id: the votes as a ruling remembers them.
    tallies: dict[str, str]
    #: By question id: the latest revision, which may be a withdrawal.
    latest: dict[str, Ruling]

    @property
    def rulings(self) -> dict[str, Ruling]:
        """The rulings that are in force."""
        return {question: ruling for question, ruling in self.latest.items() if ruling.answer is not None}

    @property
    def settled(self) -> set[str]:
        """The questions with a ruling on the votes as they stand."""
        return {name for name, ruling in self.rulings.items() if ruling.votes == self.tallies[name]}

    @property
    def version(self) -> str:
        revisions = sorted((question, ruling.revision) for question, ruling in self.latest.items())
        return hashlib.blake2b(repr((self.tallies, revisions)).encode(), digest_size=8).hexdigest()


def load_case(connection: Connection, campaign: Campaign, item_id: int, votes: ItemVotes) -> Case:
    history = ruling_history(connection, item_id)
    return Case(
        item_id,
        votes,
        {
            question.id: remembered_votes(
                question, votes.numbers(question), (vote.answers.get(question.id) for vote in votes.deciding)
            )
            for question in campaign.protocol.questions
        },
        {ruling.question: ruling for ruling in history if ruling.latest},
    )


def find_case(connection: Connection, caller: Caller, handle: str) -> Case:
    """The item behind an id that an adjudicator was given, if they may rule on it."""
    check_adjudicator(connection, caller)
    campaign = caller.campaign
    item_id = _item_behind(connection, campaign, handle)
    own = own_items(caller, item_id)
    if own is not None and connection.execute(own).first():
        raise ConflictError(_("You judged this item, or hold it to judge, so someone else must rule on it."))
    return load_case(connection, campaign, item_id, item_votes(connection, [item_id])[item_id])


def check_adjudicator(connection: Connection, caller: Caller) -> None:
    if connection.scalar(select(t.annotator.c.excluded_at).where(t.annotator.c.id == caller.annotator_id)):
        raise ConflictError(_("This link no longer works"))


def own_items(caller: Caller, only: int | None = None) -> "CompoundSelect[int] | None":
    """The ids of the items that are closed to the caller, or None if the campaign closes none."""
    if caller.campaign.settings.adjudication.allow_own_items:
        return None
    judged = select(t.judgment.c.item_id).where(t.judgment.c.annotator_id == caller.annotator_id, LATEST)
    # Seeing the votes on an item that they are about to judge would spoil that judgment.
    held = select(t.assignment.c.item_id).where(t.assignment.c.annotator_id == caller.annotator_id, LEASED)
    if only is not None:
        judged, held = judged.where(t.judgment.c.item_id == only), held.where(t.assignment.c.item_id == only)
    return union(judged, held)


def handle_of(campaign: Campaign, segment_id: int, item_id: int) -> str:
    """An item's own id would give its system away, so a keyed hash picks it out within its segment."""
    mark = hashlib.blake2b(f"dispute:{item_id}".encode(), key=campaign.salt.encode(), digest_size=10)
    return f"{segment_id}-{mark.hexdigest()}"


def _turned_for_adjudicators(campaign: Campaign, item_id: int) -> bool:
    """Whether adjudicators see a pair's second translation first. Its own order is that of the systems."""
    return hashlib.blake2b(f"order:{item_id}".encode(), key=campaign.salt.encode()).digest()[0] % 2 == 1


def as_heard(campaign: Campaign, item_id: int, answers: Answers) -> Answers:
    """From the item's own order to the adjudicators', or back."""
    return campaign.protocol.mirrored(answers) if _turned_for_adjudicators(campaign, item_id) else answers


def texts_as_heard(campaign: Campaign, item_id: int, row: t.AnyRow) -> dict[str, Any]:
    """The ``translation`` and ``other`` of an item's row, in the adjudicators' order."""
    if row.other is not None and _turned_for_adjudicators(campaign, item_id):
        return {"translation": row.other, "other": row.translation}
    return {"translation": row.translation, "other": row.other}


def _item_behind(connection: Connection, campaign: Campaign, handle: str) -> int:
    if (found := re.fullmatch(r"([0-9]{1,10})-[0-9a-f]+", handle)) and int(found[1]) < 2**31:
        siblings = select(t.item.c.id).where(t.item.c.segment_id == int(found[1]), IN_THE_FIGURES)
        for item_id in connection.scalars(siblings).all():
            if handle_of(campaign, int(found[1]), item_id) == handle:
                return int(item_id)
    raise NotFoundError(_("There is no such item in this campaign."))


def rule(database: Database, caller: Caller, request: RulingRequest) -> Saved:
    """Make or revise the rulings on some of an item's questions."""
    protocol = caller.campaign.protocol
    answers = _checked(protocol, request.answers)
    _check_questions(protocol, request.reasons)
    reasons = {name: nfc(request.reasons.get(name, request.reason) or "").strip() or None for name in answers}
    with _opened_case(database, caller, request) as (connection, caller, case):
        texts = select(t.segment.c.source, *t.item.c["translation", "other"]).join_from(t.item, t.segment)
        _checked(
            protocol, answers, ItemText(*connection.execute(texts.where(t.item.c.id == case.item_id)).one())
        )
        answers = as_heard(caller.campaign, case.item_id, answers)
        standing = {
            name: (made.answer, made.reason, made.author)
            for name, made in case.rulings.items()
            if name in case.settled
        }
        new = {
            name: each
            for name, each in answers.items()
            if standing.get(name) != (each, reasons[name], caller.name)
        }
        if new:
            _check_version(case, request)
            _revise(connection, caller, case, new, reasons)
            if not case.votes.ties(protocol) - case.settled - new.keys():
                withdraw_assignment(connection, case.item_id, case.votes)
    return Saved()


def withdraw(database: Database, caller: Caller, request: Withdrawal) -> Saved:
    """End rulings on an item, which returns to the queue if it is disputed."""
    _check_questions(caller.campaign.protocol, request.questions or ())
    with _opened_case(database, caller, request) as (connection, caller, case):
        if ended := [name for name in case.rulings if not request.questions or name in request.questions]:
            _check_version(case, request)
            _revise(connection, caller, case, dict.fromkeys(ended), {})
            break_ties(connection, caller.campaign, [case.item_id])
    return Saved()


def ask_for_extra(database: Database, caller: Caller, request: Action) -> Saved:
    """Send a tied item to one more annotator."""
    with _opened_case(database, caller, request) as (connection, caller, case):
        _check_version(case, request)
        asked_already = case.votes.due and len(case.votes.by_people) >= case.votes.target
        if not asked_already:
            if obstacle := why_no_extra(caller.campaign, case.votes, case.settled):
                raise ConflictError(obstacle)
            add_assignments(connection, caller.campaign, {case.item_id: case.votes})
    return Saved()


@contextmanager
def _opened_case(
    database: Database, caller: Caller, request: Action
) -> Iterator[tuple[Connection, Caller, Case]]:
    """A write transaction in which nobody else changes the item, and the caller's campaign as it now is."""
    with working(database, caller, time.time()) as worker:
        caller = replace(caller, campaign=worker.campaign)
        case = find_case(worker.connection, caller, request.item)
        yield worker.connection, caller, case
        note_revision(worker.connection, caller.campaign, case.item_id)
        analyze_if_due(worker.connection, caller.campaign, "a ruling")


def _check_questions(protocol: Protocol, names: Iterable[str]) -> None:
    if unknown := [name[:64] for name in names if name not in protocol.ids]:
        raise InputError(f'There is no question "{unknown[0]}". {suggest(unknown[0], protocol.ids)}')


def _checked(protocol: Protocol, given: Mapping[str, object], text: ItemText | None = None) -> Answers:
    _check_questions(protocol, given)
    answered = [question for question in protocol.questions if question.id in given]
    return protocol.model_copy(update={"questions": answered}).check_answers(given, text)


def _check_version(case: Case, request: Action) -> None:
    if request.version != case.version:
        raise ConflictError(
            _(
                "This item's votes or rulings have changed since you opened it, so nothing was saved. "
                "Look at it again."
            )
        )


def _revise(
    connection: Connection,
    caller: Caller,
    case: Case,
    answers: Mapping[str, Answer | None],
    reasons: Mapping[str, str | None],
) -> None:
    """Add a revision for each question. None withdraws."""
    earlier = (ruling.c.item_id == case.item_id, ruling.c.question.in_(list(answers)))
    connection.execute(update(ruling).where(*earlier).values(latest=False))
    revisions = select(ruling.c.question, func.max(ruling.c.revision)).where(*earlier)
    last = dict(connection.execute(revisions.group_by(ruling.c.question)).all())
    rows = [
        {
            "campaign_id": caller.campaign.id,
            "item_id": case.item_id,
            "question": name,
            "revision": last.get(name, 0) + 1,
            "answer": None if answer is None else json.dumps(answer, ensure_ascii=False),
            "votes": case.tallies[name],
            "author_id": caller.annotator_id,
            "author": caller.author,
            "link": caller.link,
            "reason": reasons.get(name),
            "created_at": time.time(),
        }
        for name, answer in answers.items()
    ]
    connection.execute(insert(ruling), rows)
