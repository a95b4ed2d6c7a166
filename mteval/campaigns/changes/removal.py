"""Taking a system out of a campaign."""

from sqlalchemy import Connection, func, select

from mteval.campaigns.catalog import Campaign, changing
from mteval.campaigns.changes.items import is_judged, judgments_due, retire_unused, retires_for_good
from mteval.campaigns.changes.log import log_change
from mteval.campaigns.corpus import find_system, system_ids
from mteval.campaigns.judgments.counting import FILLS_A_PLACE, IN_THE_FIGURES
from mteval.campaigns.winner.looks import review
from mteval.errors import ConflictError, plural
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.ownership import delete_rows


def removal_warning(connection: Connection, campaign: Campaign) -> str:
    """Empty where adding the system again would undo its removal."""
    if not (retires_for_good(campaign) and is_judged(connection, campaign)):
        return ""
    return "In this campaign that cannot be undone: a system that is added again must be judged again."


def remove_system(database: Database, campaign_name: str, name: str) -> str:
    """Its texts and metric scores go. Judgments that are its alone leave the figures, but are still paid."""
    with changing(database, campaign_name) as (connection, campaign):
        ids = system_ids(connection, campaign)
        name = find_system(name, ids)
        if len(ids) == 1:
            raise ConflictError(f'"{name}" is the only system. Add another first, or delete the campaign.')
        counted, due = _counted(connection, campaign), judgments_due(connection, campaign)
        delete_rows(connection, t.system, [ids[name]])
        retire_unused(connection, campaign)
        news = review(connection, campaign, "removing a system")
        left_out = plural(counted - _counted(connection, campaign), "judgment")
        done = (
            f'Removed the system "{name}". That takes {left_out} out of the figures, '
            f"and saves {max(due - judgments_due(connection, campaign), 0):,} to come."
        )
        log_change(connection, campaign, done)
    return " ".join([done, *news])


def _counted(connection: Connection, campaign: Campaign) -> int:
    ours = (t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, FILLS_A_PLACE)
    return connection.execute(select(func.count()).join_from(t.judgment, t.item).where(*ours)).scalar_one()
