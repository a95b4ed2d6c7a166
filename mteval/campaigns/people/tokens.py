"""The secrets in links. Only their hashes are stored, so a copy of the database opens nothing."""

import hashlib
import secrets
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, bindparam, insert, select, update

from mteval.campaigns.catalog import Campaign, campaign_from_row
from mteval.store import tables as t

Role = Literal["annotator", "adjudicator", "researcher"]


@dataclass(frozen=True)
class Caller:
    """The holder of an annotator's or an adjudicator's token."""

    role: Role
    annotator_id: int
    name: str
    campaign: Campaign
    #: What their judgments and rulings record as `link` and `author`.
    link: float | None = None
    author: str | None = None


@dataclass(frozen=True)
class Researcher:
    """The holder of a researcher's token, which belongs to no campaign."""

    role: Role = "researcher"


_HOLDER = (
    select(*t.token.c["role", "annotator_id", "revoked_at"], t.annotator.c.name.label("holder"), t.campaign)
    .add_columns(t.token.c.created_at.label("link"), t.token.c.made_for)
    .select_from(t.token.outerjoin(t.annotator).outerjoin(t.campaign))
    .where(t.token.c.hash == bindparam("hash"))
    .order_by(t.token.c.id)
)


def new_token() -> str:
    return f"mt_{secrets.token_urlsafe(24)}"


def hash_token(token: str) -> str:
    """The hash that is stored. A fast one is enough, since a token has 192 random bits."""
    return hashlib.sha256(token.encode()).hexdigest()


def issue_token(connection: Connection, role: Role, *annotator_ids: int | None) -> str:
    """One link for all of a person's rows."""
    token = new_token()
    row = {"hash": hash_token(token), "role": role, "created_at": time.time()}
    connection.execute(insert(t.token), [row | {"annotator_id": each} for each in annotator_ids])
    return token


def share_tokens(connection: Connection, role: Role, annotator_ids: Collection[int]) -> None:
    """Let each working link of one person's rows open all of those rows."""
    live = (t.token.c.role == role, t.token.c.annotator_id.in_(annotator_ids), t.token.c.revoked_at.is_(None))
    rows = connection.execute(select(t.token).where(*live).order_by(t.token.c.id)).all()
    present = {(row.hash, row.annotator_id) for row in rows}
    # Judgments know a link by its time, which is the same in every campaign.
    for digest, made in {row.hash: row.created_at for row in rows}.items():
        for person in (each for each in annotator_ids if (digest, each) not in present):
            row = {"hash": digest, "role": role, "annotator_id": person, "created_at": made}
            connection.execute(insert(t.token), row)


def with_working_link(connection: Connection, role: Role, annotator_ids: Collection[int]) -> list[int]:
    live = (t.token.c.role == role, t.token.c.annotator_id.in_(annotator_ids), t.token.c.revoked_at.is_(None))
    return sorted(set(connection.scalars(select(t.token.c.annotator_id).where(*live))))


def revoke_tokens(connection: Connection, role: Role, annotator_id: int | None) -> bool:
    """End one holder's links of one role. Returns whether there was any."""
    live = (t.token.c.role == role, t.token.c.annotator_id == annotator_id, t.token.c.revoked_at.is_(None))
    return connection.execute(update(t.token).where(*live).values(revoked_at=time.time())).rowcount > 0


def has_researcher_token(connection: Connection) -> bool:
    live = (t.token.c.role == "researcher", t.token.c.revoked_at.is_(None))
    return connection.execute(select(t.token.c.id).where(*live)).first() is not None


def identify(
    connection: Connection, token: str, named: int | str | None = None
) -> Caller | Researcher | None:
    """A link of several campaigns acts in that of the annotator id ``named``, by default in its first."""
    rows = connection.execute(_HOLDER, {"hash": hash_token(token)}).all()
    if named and len({row.annotator_id for row in rows}) > 1:
        rows = [row for row in rows if str(row.annotator_id) == str(named)]
    row = next((row for row in rows if row.revoked_at is None), None)
    if row is None:
        return None
    return Researcher() if row.annotator_id is None else _caller(row)


def callers_of(connection: Connection, token: str) -> list[Caller]:
    """The link's holder in each campaign that it opens, the oldest campaign first."""
    rows = connection.execute(_HOLDER, {"hash": hash_token(token)})
    live = (_caller(row) for row in rows if row.annotator_id and row.revoked_at is None)
    return sorted(live, key=lambda caller: caller.campaign.id)


def _caller(row: t.AnyRow) -> Caller:
    return Caller(row.role, row.annotator_id, row.holder, campaign_from_row(row), row.link, row.made_for)
