"""How writers to one campaign keep out of each other's way on PostgreSQL. SQLite has one writer at a time.

A writer holds either the whole campaign, or a share of it together with one annotator. A sharer may go on to
lock the campaign's queue or one segment. Locks are taken in that order, and end with the transaction.
They are advisory locks, since those are granted in the order asked for: a stream of shared row locks would
keep the researcher waiting for ever.
"""

from sqlalchemy import Connection, text

_CAMPAIGN, _ANNOTATOR, _QUEUE, _SEGMENT = range(0x6D746501, 0x6D746505)
_LOCK_SEGMENT = text(f"SELECT pg_advisory_xact_lock({_SEGMENT}, :segment)")


def holding(campaign_id: int | None, annotator_id: int | None) -> list[str]:
    """The statements that open a write to the campaign, or to one of its annotators."""
    if campaign_id is None:
        return []
    # Plans are kept. One made while a table was nearly empty would read all of it for each judgment.
    by_index = "SET LOCAL enable_seqscan = off"
    if annotator_id is None:
        return [by_index, _whole(campaign_id)]
    return [
        by_index,
        "SET LOCAL plan_cache_mode = force_generic_plan",
        f"SELECT pg_advisory_xact_lock({_ANNOTATOR}, {annotator_id:d}) "
        f"FROM pg_advisory_xact_lock_shared({_CAMPAIGN}, {campaign_id:d})",
    ]


def lock_campaign(connection: Connection, campaign_id: int) -> None:
    """Wait for the judgments in flight, and keep out all other writers. Never call it with a share."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_whole(campaign_id))


def lock_queue(connection: Connection, campaign_id: int) -> None:
    """For a sharer who takes free places. Judgments go on meanwhile."""
    # The best plan for finding work depends on how much is asked for.
    connection.exec_driver_sql(
        f"SET LOCAL plan_cache_mode = auto; SELECT pg_advisory_xact_lock({_QUEUE}, {campaign_id:d})"
    )


def lock_segment(connection: Connection, segment_id: int) -> None:
    """For a sharer who acts on other people's judgments of the segment."""
    connection.execute(_LOCK_SEGMENT, {"segment": segment_id})


def _whole(campaign_id: int) -> str:
    # The row comes first, since a researcher's change has written it before it knows the id.
    return (
        f"SELECT FROM campaign WHERE id = {campaign_id:d} FOR NO KEY UPDATE; "
        f"SELECT pg_advisory_xact_lock({_CAMPAIGN}, {campaign_id:d})"
    )
