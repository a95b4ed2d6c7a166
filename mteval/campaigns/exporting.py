"""A campaign's judgments as a table."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, select

from mteval.campaigns.catalog import Campaign, find_campaign
from mteval.campaigns.counting import COUNTED, decode_answers
from mteval.formats.writing import Value, write_table
from mteval.protocols.model import KEY_COLUMNS
from mteval.store import tables as t
from mteval.store.database import Database


def export_judgments(database: Database, campaign_name: str, path: Path) -> None:
    with database.read() as connection:
        campaign = find_campaign(connection, campaign_name)
        header = [*KEY_COLUMNS, *campaign.protocol.ids, "item", "origin", "purpose"]
        write_table(path, header, _rows(connection, campaign))


def _rows(connection: Connection, campaign: Campaign) -> Iterator[list[Value]]:
    """The counted judgments, one row for each system that shares the item."""

    @cache
    def cells(stored: str) -> list[Value]:
        return [*map(decode_answers(stored).get, campaign.protocol.ids)]

    query = (
        select(
            t.segment.c.key,
            t.system.c.name,
            t.annotator.c.name,
            *t.judgment.c["answers", "item_id", "origin", "purpose"],
        )
        .select_from(t.output.join(t.system).join(t.segment, t.segment.c.id == t.output.c.segment_id))
        .join(t.judgment, t.judgment.c.item_id == t.output.c.item_id)
        .join(t.annotator, t.annotator.c.id == t.judgment.c.annotator_id)
        .where(t.system.c.campaign_id == campaign.id, COUNTED)
        .order_by(t.segment.c.position, t.system.c.id, t.annotator.c.name)
    )
    # Items are numbered as they appear, so that the same judgments give the same file in any database.
    numbers: dict[int, int] = {}
    for segment, system, annotator, answers, item_id, origin, purpose in connection.execute(
        query, execution_options={"yield_per": 10_000}
    ):
        yield [
            segment,
            system,
            annotator,
            *cells(answers),
            numbers.setdefault(item_id, len(numbers) + 1),
            origin,
            purpose,
        ]
