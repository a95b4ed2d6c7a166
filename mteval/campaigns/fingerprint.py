"""A short text that changes when anything changes that a campaign's report is drawn from."""

import hashlib
from typing import Any

from sqlalchemy import Connection, Select, func, select

from mteval.campaigns.catalog import Campaign
from mteval.store import tables as t
from mteval.store.tables.metrics import metric, metric_score, metric_system_score
from mteval.store.tables.rulings import ruling
from mteval.store.tables.suites import handling


def fingerprint(connection: Connection, campaign: Campaign) -> str:
    digest = hashlib.sha256()
    for query in _queries(campaign.id):
        digest.update(repr([tuple(row) for row in connection.execute(query)]).encode())
    return digest.hexdigest()[:20]


def _queries(campaign_id: int) -> list[Select[*tuple[Any, ...]]]:
    """Small tables are read whole. Large ones are summed: their texts and answers are never overwritten."""
    kinds = t.judgment.c["standing", "purpose"]
    people = t.annotator.c["id", "name", "excluded_at", "excluded_reason"]
    scored = (*metric.c["name", "lower_is_better"], metric_score.c.system_id)
    return [
        select(t.campaign).where(t.campaign.c.id == campaign_id),
        select(t.system).where(t.system.c.campaign_id == campaign_id).order_by(t.system.c.id),
        select(*people).where(t.annotator.c.campaign_id == campaign_id).order_by(t.annotator.c.id),
        select(handling).where(handling.c.campaign_id == campaign_id).order_by(handling.c.id),
        # Only a suite's segments can be revised.
        select(t.segment)
        .where(t.segment.c.campaign_id == campaign_id, t.segment.c.question.is_not(None))
        .order_by(t.segment.c.id),
        select(
            func.count(), func.sum(t.item.c.id), func.sum(t.item.c.target), func.sum(t.item.c.extra)
        ).where(t.item.c.campaign_id == campaign_id, t.item.c.kind == "output"),
        select(*kinds, func.count(), func.sum(t.judgment.c.id))
        .join_from(t.item, t.judgment)
        .where(t.item.c.campaign_id == campaign_id)
        .group_by(*kinds)
        .order_by(*kinds),
        select(func.count(), func.max(ruling.c.id)).where(ruling.c.campaign_id == campaign_id),
        # Weighted by segment, since a metric's scores can be replaced by the same ones in another order.
        select(*scored, func.count(), func.sum(metric_score.c.value * metric_score.c.segment_id))
        .join_from(metric, metric_score)
        .where(metric.c.campaign_id == campaign_id)
        .group_by(*scored)
        .order_by(*scored),
        select(metric, metric_system_score)
        .join_from(metric, metric_system_score)
        .where(metric.c.campaign_id == campaign_id)
        .order_by(*metric_system_score.primary_key),
    ]
