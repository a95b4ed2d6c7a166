"""Turning systems' output into items."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, insert, select

from mteval.campaigns.catalog import Campaign
from mteval.protocols.languages import primary_language
from mteval.store import tables as t
from mteval.store.bulk import insert_many, insert_with_ids


def item_key(campaign: Campaign, source: str, translation: str, question: str | None = None) -> str:
    """Equal for any two items, in any campaigns, that ask the same of the same texts."""
    languages = map(primary_language, (campaign.settings.source_language, campaign.settings.target_language))
    wording = [(each.type, each.text, each.criterion, each.values) for each in campaign.protocol.questions]
    parts = [*languages, source.strip(), translation.strip(), question, wording]
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def store_outputs(
    connection: Connection, campaign: Campaign, outputs: Mapping[str, Sequence[str]]
) -> list[int]:
    """Store new systems, each with a line for every segment of the test set. Returns the new items' ids."""
    columns = t.segment.c
    segments = connection.execute(
        select(columns.id, columns.turn, columns.source, columns.question)
        .where(columns.campaign_id == campaign.id, columns.position.is_not(None))
        .order_by(columns.position)
    ).all()
    stored = select(t.item.c.id, t.item.c.segment_id, t.item.c.translation).where(
        t.item.c.campaign_id == campaign.id, t.item.c.kind == "output"
    )
    merge, target = campaign.settings.merge_identical, campaign.settings.judgments_per_item

    def identity(segment_id: int, system: str, text: str) -> tuple[int, str]:
        return segment_id, text.strip() if merge else system

    ids = {(row.segment_id, row.translation.strip()): row.id for row in connection.execute(stored) if merge}
    new: dict[tuple[int, str], dict[str, Any]] = {}
    for segment, *texts in zip(segments, *outputs.values(), strict=True):
        for system, text in zip(outputs, texts, strict=True):
            same = identity(segment.id, system, text)
            if segment.turn is not None and same not in ids and same not in new:
                new[same] = {
                    "campaign_id": campaign.id,
                    "segment_id": segment.id,
                    "translation": text,
                    "key": item_key(campaign, segment.source, text, segment.question),
                    "target": target,
                    "free": target,
                    "turn": segment.turn,
                }
    new_ids = insert_with_ids(connection, t.item, list(new.values()))
    ids.update(zip(new, new_ids, strict=True))

    for system, lines in outputs.items():
        added = insert(t.system).values(campaign_id=campaign.id, name=system).returning(t.system.c.id)
        system_id = connection.execute(added).scalar_one()
        rows = (
            {
                "system_id": system_id,
                "segment_id": segment.id,
                "text": text,
                "item_id": ids.get(identity(segment.id, system, text)),
            }
            for segment, text in zip(segments, lines, strict=True)
        )
        insert_many(connection, t.output, rows)
    return new_ids
