"""Storing items whose right answers are known. They have no places, and so enter no figure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from mteval.campaigns.catalog import Campaign, find_campaign
from mteval.campaigns.counting import IN_THE_FIGURES, encode_answers
from mteval.campaigns.crowd.drafting import KnownItem
from mteval.campaigns.crowd.marking import has_flaw
from mteval.campaigns.items import item_key
from mteval.campaigns.rulings import IN_FORCE
from mteval.errors import ConflictError
from mteval.protocols.model import Answers
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.database import Database
from mteval.store.tables.crowd import known_answer
from mteval.store.tables.rulings import ruling


def store_known_items(connection: Connection, campaign: Campaign, items: Sequence[KnownItem]) -> None:
    if not items:
        return
    ours = select(t.segment.c.key, t.segment.c.id).where(t.segment.c.campaign_id == campaign.id)
    segment_ids = {key: number for key, number in connection.execute(ours)}
    for item in items:
        record = item.segment
        key = record.id or f"(known) {item_key(campaign, record.source, '', record.question)}"
        if key not in segment_ids:
            texts = {"source": record.source, "references": list(record.references), "question": record.question}
            row = {**texts, "campaign_id": campaign.id, "key": key, "details": {}}
            [segment_ids[key]] = insert_with_ids(connection, t.segment, [row])
        identity = item_key(campaign, record.source, item.translation, record.question)
        add_known_item(
            connection, campaign, item.kind, segment_ids[key], item.translation, identity, item.answers, item.reason
        )


def add_known_item(
    connection: Connection,
    campaign: Campaign,
    kind: str,
    segment_id: int,
    translation: str,
    key: str,
    answers: Answers,
    reason: str | None = None,
) -> int:
    """Returns the new item's id."""
    texts = {"campaign_id": campaign.id, "segment_id": segment_id, "translation": translation, "key": key}
    item_kind = "training" if kind in ("practice", "qualification") else "check"
    [item_id] = insert_with_ids(connection, t.item, [{**texts, "kind": item_kind, "target": 0, "free": 0}])
    known = {"item_id": item_id, "campaign_id": campaign.id, "kind": kind, "reason": reason}
    connection.execute(insert(known_answer), {**known, **_answer_columns(campaign, answers)})
    return item_id


def _answer_columns(campaign: Campaign, answers: Answers) -> dict[str, Any]:
    return {"answers": encode_answers(campaign.protocol, answers), "flawed": has_flaw(campaign.protocol, answers)}


def promote_rulings(database: Database, campaign_name: str) -> int:
    """Make a hidden check of each item with a ruling, and return how many there are.

    A check covers the questions ruled on. Calling this again follows rulings changed or withdrawn since.
    """
    with database.write() as connection:
        campaign = find_campaign(connection, campaign_name, lock=True)
        items, answers = _rulings(connection, campaign)
        checks = select(t.item.c.key, t.item.c.id, known_answer.c.kind).join(known_answer)
        checks = checks.where(known_answer.c.campaign_id == campaign.id)
        stored = connection.execute(checks.where(known_answer.c.kind.in_(["file", "ruling"]))).all()
        promoted = [row for row in stored if row.kind == "ruling"]
        if not items and not promoted:
            raise ConflictError("The campaign has no rulings yet. Invite someone with --role adjudicator.")
        for row in promoted:
            changed = update(known_answer).where(known_answer.c.item_id == row.id)
            connection.execute(changed.values(_answer_columns(campaign, answers[row.key])))
        taken = {row.key for row in stored}
        new = [item for key, item in items.items() if key not in taken]
        for item in new:
            add_known_item(
                connection, campaign, "ruling", item.segment_id, item.translation, item.key, answers[item.key]
            )
        return len(new) + sum(row.key in items for row in promoted)


def _rulings(
    connection: Connection, campaign: Campaign
) -> tuple[dict[str, Row[*tuple[Any, ...]]], dict[str, Answers]]:
    """The items that have rulings in force, and those rulings, by item key."""
    query = (
        select(*t.item.c["key", "segment_id", "translation"], *ruling.c["question", "answer"])
        .join_from(ruling, t.item)
        .where(ruling.c.campaign_id == campaign.id, IN_FORCE, IN_THE_FIGURES)
        .order_by(ruling.c.id)
    )
    questions = {question.id: question for question in campaign.protocol.questions}
    rows = connection.execute(query).all()
    answers: dict[str, Answers] = defaultdict(dict)
    for row in rows:
        answers[row.key][row.question] = questions[row.question].answer(row.answer)
    return {row.key: row for row in rows}, answers
