"""Checking that what is stored keeps its rules, and that its counters are true."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, and_, case, exc, exists, select, update

from mteval.campaigns.catalog import Campaign, changing, list_campaigns
from mteval.campaigns.judgments.counting import (
    HAS_FREE_ASSIGNMENT,
    HELD,
    IN_THE_FIGURES,
    IS_PAIR,
    LATEST,
    LEASED,
    decode_answers,
    has_text,
)
from mteval.campaigns.judgments.reassessing import all_items
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.standing import misstated, misstated_rulings, restate_rulings
from mteval.campaigns.judgments.vacancies import ROOM, rewind_cursors, settle
from mteval.campaigns.people.roster import JUDGED_ASSIGNMENTS, recount_judged
from mteval.campaigns.winner.analyses import review
from mteval.campaigns.winner.stopping import follow_stops, wrongly_open, wrongly_stopped
from mteval.dispatch.batches import NEW_TO_ANNOTATOR
from mteval.dispatch.showing import ITS_JUDGMENT
from mteval.errors import listed
from mteval.protocols.model import ItemText
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.rulings import ruling


@dataclass(frozen=True)
class Fault:
    campaign: str | None
    rule: str
    #: The table whose rows break it, and their ids.
    table: str = ""
    ids: tuple[int, ...] = ()
    #: It is in a counter, which `recount` can work out again.
    repairable: bool = False

    def __str__(self) -> str:
        where = f'Campaign "{self.campaign}": ' if self.campaign else ""
        rows = f" ({self.table} {listed(map(str, self.ids))})" if self.ids else ""
        return f"{where}{self.rule}{rows}."


_THEIR_ASSIGNMENTS = t.assignment.c.annotator_id == t.annotator.c.id
_LEASE_WITHOUT_END = and_(
    t.annotator.c.lease_ends.is_(None), select(t.assignment.c.id).where(_THEIR_ASSIGNMENTS, LEASED).exists()
)
_WRONG_FREE = t.item.c.free != case((ROOM > 0, ROOM), else_=0)
_TEXTS = (t.segment.c.source, t.item.c.translation)
_OVERBOOKED = and_(ROOM < 0, HELD > 0)


def find_faults(database: Database) -> list[Fault]:
    """On one snapshot, so it can run beside a server."""
    try:
        with database.read() as connection:
            if database.is_sqlite and (damage := list(_damage(connection))):
                return damage
            return [fault for each in list_campaigns(connection) for fault in _faults(connection, each)]
    except exc.DatabaseError as error:
        return [Fault(None, f"The database is damaged: {error.orig}")]


def recount(database: Database, campaign_name: str) -> None:
    """Work a campaign's counters out again from its assignments and judgments. No answer changes."""
    with changing(database, campaign_name) as (connection, campaign):
        ours = t.annotator.c.campaign_id == campaign.id
        recount_judged(connection, ours)
        connection.execute(update(t.annotator).where(ours, _LEASE_WITHOUT_END).values(lease_ends=0))
        release_leases(connection, campaign.id, t.annotator.c.lease_ends == 0)
        wrong = select(t.item.c.id).where(t.item.c.campaign_id == campaign.id, _WRONG_FREE | _OVERBOOKED)
        misjudged = (row.item_id for row in _wrong_standings(connection, campaign))
        settle(connection, campaign.id, [*connection.scalars(wrong), *misjudged])
        restate_rulings(connection, campaign.id)
        rewind_cursors(connection, campaign.id)
        review(connection, campaign, "a repair")
        follow_stops(connection, campaign)


def _damage(connection: Connection) -> Iterator[Fault]:
    """What PostgreSQL enforces at all times, but another program can break in a SQLite file."""
    for (finding,) in connection.exec_driver_sql("PRAGMA integrity_check(10)").all():
        if finding != "ok":
            yield Fault(None, f"The database is damaged: {finding}")
    orphans: dict[tuple[str, str], list[int]] = {}
    for table, row, parent, _ in connection.exec_driver_sql("PRAGMA foreign_key_check"):
        orphans.setdefault((table, parent), []).append(row)
    for (table, parent), rows in orphans.items():
        yield Fault(None, f"Rows refer to a missing {parent}", table, tuple(rows))


def _faults(connection: Connection, campaign: Campaign) -> Iterator[Fault]:
    for repairable, rules in ((True, _counters(campaign)), (False, _records(campaign))):
        for rule, query in rules.items():
            if ids := sorted(set(connection.scalars(query))):
                yield Fault(campaign.name, rule, query.selected_columns[0].table.name, tuple(ids), repairable)
    if ids := [row.id for row in _wrong_standings(connection, campaign)]:
        yield Fault(campaign.name, "a standing does not follow from the facts", "judgment", tuple(ids), True)
    if ids := [row.id for row, *_ in misstated_rulings(connection, campaign.id)]:
        yield Fault(campaign.name, "the wrong ruling is in force", "ruling", tuple(ids), True)
    if ids := _passed_over(connection, campaign):
        yield Fault(campaign.name, "a search for work starts past free work", "annotator", tuple(ids), True)
    if ids := _bad_answers(connection, campaign):
        yield Fault(campaign.name, "answers do not fit the protocol", "judgment", tuple(ids))
    if ids := _bad_rulings(connection, campaign):
        yield Fault(campaign.name, "a ruling does not fit the protocol", "ruling", tuple(ids))


def _wrong_standings(connection: Connection, campaign: Campaign) -> list[t.AnyRow]:
    """Without those that only lack an earlier revision, since numbering them anew would hide the loss."""
    if connection.scalar(_of_strangers(campaign).limit(1)):
        return []
    wrong = misstated(connection, campaign.id, all_items(connection, campaign))
    return [
        row
        for row, now in wrong
        if now._replace(revision=row.revision) != (row.annotator_id, row.revision, row.standing, row.purpose)
    ]


def _of_strangers(campaign: Campaign) -> t.AnySelect:
    judgments = select(t.judgment.c.id).select_from(t.judgment.join(t.item).join(t.annotator))
    return judgments.where(t.item.c.campaign_id == campaign.id, t.annotator.c.campaign_id != campaign.id)


def _counters(campaign: Campaign) -> dict[str, t.AnySelect]:
    items = select(t.item.c.id).where(t.item.c.campaign_id == campaign.id)
    people = select(t.annotator.c.id).where(t.annotator.c.campaign_id == campaign.id)
    return {
        "the count of free places is wrong": items.where(_WRONG_FREE),
        "more places are leased than there is room for": items.where(_OVERBOOKED),
        "the count of judged items is wrong": people.where(t.annotator.c.judged != JUDGED_ASSIGNMENTS),
        "an item's places do not follow the stopped systems": items.where(
            wrongly_open(campaign) | wrongly_stopped(campaign)
        ),
        "a lease has no end": people.where(_LEASE_WITHOUT_END),
    }


def _records(campaign: Campaign) -> dict[str, t.AnySelect]:
    ours = t.item.c.campaign_id == campaign.id
    assignments = select(t.assignment.c.id).join_from(t.assignment, t.item).where(ours)
    judgments = select(t.judgment.c.id).join_from(t.judgment, t.item).where(ours)
    other = t.judgment.alias()
    same = [other.c[name] == t.judgment.c[name] for name in ("item_id", "annotator_id", "showing")]

    def has_revision(step: int) -> Any:
        return select(other.c.id).where(*same, other.c.revision == t.judgment.c.revision + step).exists()

    answered = select(t.judgment.c.id).where(ITS_JUDGMENT).exists()
    withdrawn = t.judgment.c.standing == "withdrawn"
    by_person = judgments.where(t.judgment.c.origin == "person", LATEST)
    return {
        "an item was acknowledged, but its judgment is missing": assignments.where(
            t.assignment.c.state == "judged", ~answered
        ),
        "an item is judged, but still on lease": by_person.join(t.assignment, and_(ITS_JUDGMENT, LEASED)),
        "an item is in the figures without being a system's translation, or the other way round": select(
            t.item.c.id
        ).where(
            ours,
            select(t.output.c.item_id).where(t.output.c.item_id == t.item.c.id).exists()
            != (IN_THE_FIGURES & ~IS_PAIR),
        ),
        "a pair is in the figures, but no system has one of its texts": select(t.item.c.id).where(
            ours,
            IN_THE_FIGURES,
            IS_PAIR,
            ~and_(*(exists().where(has_text(side)) for side in t.item.c["translation", "other"])),
        ),
        "an item's place in the queue is not its segment's": select(t.item.c.id)
        .join(t.segment)
        .where(ours, IN_THE_FIGURES, t.item.c.turn.is_distinct_from(t.segment.c.turn)),
        "an earlier revision is missing": judgments.where(t.judgment.c.revision > 1, ~has_revision(-1)),
        "the revision in force is not the latest": judgments.where(~withdrawn, has_revision(1) == LATEST),
        "a revision's number does not fit its standing": judgments.where(
            withdrawn != t.judgment.c.revision.is_(None)
        ),
        "a judgment's annotator is in another campaign": _of_strangers(campaign),
    }


def _passed_over(connection: Connection, campaign: Campaign) -> list[int]:
    """Annotators who would never be handed some item that they could take."""
    free = select(t.item.c.id).where(
        t.item.c.campaign_id == campaign.id, HAS_FREE_ASSIGNMENT, NEW_TO_ANNOTATOR
    )
    people = select(t.annotator.c.id, t.annotator.c.cursor).where(
        t.annotator.c.campaign_id == campaign.id, t.annotator.c.cursor > 0
    )
    return [
        person
        for person, cursor in connection.execute(people).all()
        if connection.scalar(free.where(t.item.c.turn < cursor).limit(1), {"annotator": person})
    ]


def _bad_answers(connection: Connection, campaign: Campaign) -> list[int]:
    questions = {question.id: question for question in campaign.protocol.questions}

    def fits(stored: str, text: ItemText | None = None) -> bool:
        try:
            return not any(questions[name].fault(each, text) for name, each in decode_answers(stored).items())
        except (ValueError, KeyError, AttributeError):
            return False

    ours = select(t.judgment.c.answers).join(t.item).where(t.item.c.campaign_id == campaign.id)
    if any(question.has_spans for question in questions.values()):
        texts = select(*t.judgment.c["id", "answers"], *_TEXTS).select_from(
            t.judgment.join(t.item).join(t.segment)
        )
        rows = connection.execute(texts.where(t.item.c.campaign_id == campaign.id))
        return sorted(row.id for row in rows if not fits(row.answers, ItemText(row.source, row.translation)))
    bad = [stored for stored in connection.scalars(ours.distinct()) if not fits(stored)]
    ids = ours.with_only_columns(t.judgment.c.id).where(t.judgment.c.answers.in_(bad[:1000]))
    return sorted(connection.scalars(ids)) if bad else []


def _bad_rulings(connection: Connection, campaign: Campaign) -> list[int]:
    questions = {question.id: question for question in campaign.protocol.questions}

    def fits(question: str, answer: str, text: ItemText) -> bool:
        try:
            return questions[question].fault(json.loads(answer), text) is None
        except (KeyError, ValueError):
            return False

    made = select(ruling, *_TEXTS).select_from(ruling.join(t.item).join(t.segment))
    rows = connection.execute(made.where(ruling.c.campaign_id == campaign.id, ruling.c.answer.is_not(None)))
    return [
        row.id for row in rows if not fits(row.question, row.answer, ItemText(row.source, row.translation))
    ]
