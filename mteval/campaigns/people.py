"""A campaign's people, and their links."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from mteval.campaigns.catalog import find_campaign
from mteval.campaigns.settings import clean_name
from mteval.campaigns.tokens import Role, issue_token, revoke_tokens
from mteval.errors import InputError, listed
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.database import Database


@dataclass(frozen=True)
class Link:
    """Shown once: the token cannot be read back."""

    name: str
    token: str
    #: An earlier link of this person's has stopped working.
    replaces: bool = False

    @property
    def path(self) -> str:
        return f"/j/{self.token}"

    def url(self, base: str) -> str:
        return base.rstrip("/") + self.path


def annotator_ids(connection: Connection, campaign_id: int) -> dict[str, int]:
    people = select(t.annotator.c.name, t.annotator.c.id).where(t.annotator.c.campaign_id == campaign_id)
    return {row.name: row.id for row in connection.execute(people)}


def ensure_annotators(connection: Connection, campaign_id: int, names: Iterable[str]) -> dict[str, int]:
    """The ids of all the campaign's annotators, after adding those of ``names`` who are new."""
    ids = annotator_ids(connection, campaign_id)
    new = [name for name in dict.fromkeys(names) if name not in ids]
    rows = [{"campaign_id": campaign_id, "name": name, "created_at": time.time()} for name in new]
    return ids | dict(zip(new, insert_with_ids(connection, t.annotator, rows), strict=True))


def invite(
    database: Database, campaign_name: str, names: Sequence[str], role: Role = "annotator"
) -> list[Link]:
    """A link for each name. Someone who had one keeps their work, and the old link stops working."""
    names = [clean_name(name, "a person") for name in names]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Each person needs a name of their own, but these stand twice: {listed(repeated)}.")
    links = []
    with database.write() as connection:
        campaign = find_campaign(connection, campaign_name, lock=True)
        ids = ensure_annotators(connection, campaign.id, names)
        for name in names:
            replaces = revoke_tokens(connection, role, ids[name])
            links.append(Link(name, issue_token(connection, role, ids[name]), replaces))
    return links
