"""Finding stored campaigns and studies, and the transactions on one.

Every write to a campaign first locks the campaign's row, so its writers take turns on any database.
"""

import hashlib
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import monotonic
from typing import Generic, TypeVar

from cachetools import FIFOCache
from sqlalchemy import URL, Connection, bindparam, false, select, update

from mteval.campaigns.settings import Settings
from mteval.errors import ConflictError, NotFoundError, listed, suggest
from mteval.formats.text import nfc
from mteval.protocols.model import Protocol
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.texts import CampaignKind

# SQLite gives a deleted campaign's id to the next, which has another salt.
_LOCK = (
    update(t.campaign)
    .where(t.campaign.c.id == bindparam("campaign"), t.campaign.c.salt == bindparam("its_salt"))
    .values(work=t.campaign.c.work + bindparam("step"))
    .returning(t.campaign)
)


@dataclass(frozen=True)
class Campaign:
    id: int
    name: str
    state: str
    protocol: Protocol
    settings: Settings
    salt: str
    kind: CampaignKind
    #: A digest of the protocol, by which a judgment names the wording that it answered.
    wording: str
    #: A digest of the protocol and the settings. A page that was made from another is out of date.
    edition: str


@lru_cache(maxsize=256)
def _parse(protocol: str, settings: str) -> tuple[Protocol, Settings, str]:
    return (
        Protocol.model_validate_json(protocol),
        Settings.model_validate_json(settings),
        _digest(protocol + settings),
    )


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def protocol_columns(protocol: Protocol) -> dict[str, str]:
    """What a campaign's row stores of a new protocol, or of one in new words."""
    stored = protocol.model_dump_json()
    return {"protocol": stored, "wording": _digest(stored)}


def campaign_from_row(row: t.AnyRow) -> Campaign:
    protocol, settings, edition = _parse(row.protocol, row.settings)
    return Campaign(row.id, row.name, row.state, protocol, settings, row.salt, row.kind, row.wording, edition)


def list_campaigns(connection: Connection) -> list[Campaign]:
    return [*map(campaign_from_row, connection.execute(select(t.campaign).order_by(t.campaign.c.id)))]


def find_campaign(connection: Connection, name: str, *, lock: bool = False) -> Campaign:
    """The campaign of that name. Each change by the researcher takes ``lock``, which raises its version."""
    named = t.campaign.c.name == nfc(name).strip() if "\0" not in name else false()
    if lock:
        connection.execute(update(t.campaign).where(named).values(version=t.campaign.c.version + 1))
    row = connection.execute(select(t.campaign).where(named)).first()
    if row is None:
        studies = list_studies(connection)
        if study := studies.get(nfc(name).strip()):
            raise NotFoundError(f'"{name}" is a study. Name one of its campaigns: {listed(study.names, 30)}.')
        names = [*connection.scalars(select(t.campaign.c.name)), *studies]
        raise NotFoundError(f'There is no campaign "{name}". {suggest(name, names)}')
    return campaign_from_row(row)


@dataclass(frozen=True)
class Study:
    """The campaigns that name it, oldest first. A single campaign can stand as a study without a name."""

    name: str | None
    campaigns: tuple[Campaign, ...]

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.campaigns]

    @property
    def ids(self) -> list[int]:
        return [each.id for each in self.campaigns]


def list_studies(connection: Connection) -> dict[str, Study]:
    members: dict[str, list[Campaign]] = {}
    for campaign in list_campaigns(connection):
        if campaign.settings.study:
            members.setdefault(campaign.settings.study, []).append(campaign)
    return {name: Study(name, tuple(campaigns)) for name, campaigns in members.items()}


def find_study(connection: Connection, name: str) -> Study:
    """The study of that name, or else that campaign alone."""
    return list_studies(connection).get(nfc(name).strip()) or Study(None, (find_campaign(connection, name),))


def study_of(connection: Connection, campaign: Campaign) -> Study:
    named = campaign.settings.study
    return (list_studies(connection).get(named) if named else None) or Study(None, (campaign,))


def sharing_people(connection: Connection, campaign: Campaign) -> Study:
    """Its study, and the campaigns that have had a link in common with that. One may have left it since."""
    study = study_of(connection, campaign)
    links = select(t.token.c.hash).join(t.annotator).where(t.annotator.c.campaign_id.in_(study.ids))
    opened = select(t.annotator.c.campaign_id).join(t.token).where(t.token.c.hash.in_(links.correlate(None)))
    query = select(t.campaign).where(t.campaign.c.id.in_(study.ids) | t.campaign.c.id.in_(opened))
    rows = connection.execute(query.order_by(t.campaign.c.id))
    return Study(study.name, tuple(map(campaign_from_row, rows)))


def check_names(connection: Connection) -> None:
    """Studies and campaigns share one set of names. Call this after storing either."""
    if both := list_studies(connection).keys() & set(connection.scalars(select(t.campaign.c.name))):
        raise ConflictError(f'"{min(both)}" cannot name both a study and a campaign. Choose another name.')


@contextmanager
def reading(database: Database, name: str) -> Iterator[tuple[Connection, Campaign]]:
    with database.read() as connection:
        yield connection, find_campaign(connection, name)


@contextmanager
def changing(database: Database, name: str) -> Iterator[tuple[Connection, Campaign]]:
    """The transaction for a change by the researcher."""
    with database.write() as connection:
        yield connection, find_campaign(connection, name, lock=True)


@contextmanager
def changing_study(database: Database, name: str) -> Iterator[tuple[Connection, Study]]:
    """`changing` for all that share people with a campaign or a study. Locks are taken oldest first."""
    with database.write() as connection:
        study = sharing_people(connection, find_study(connection, name).campaigns[0])
        locked = tuple(find_campaign(connection, each, lock=True) for each in study.names)
        yield connection, Study(study.name, locked)


@contextmanager
def writing(
    database: Database, campaign: Campaign, *, only_asks: bool = False
) -> Iterator[tuple[Connection, Campaign]]:
    """The transaction for an annotator's, adjudicator's or model's work, with the campaign as it is now.

    It raises the version of the work, unless they only ask for some, which changes no figure.
    """
    named = {"campaign": campaign.id, "its_salt": campaign.salt, "step": 0 if only_asks else 1}
    with database.write() as connection:
        row = connection.execute(_LOCK, named).first()
        if row is None:
            raise NotFoundError("The campaign has been deleted.")
        yield connection, campaign_from_row(row)


def campaign_by_id(connection: Connection, campaign_id: int) -> Campaign:
    row = connection.execute(select(t.campaign).where(t.campaign.c.id == campaign_id)).first()
    if row is None:
        raise NotFoundError("There is no such campaign.")
    return campaign_from_row(row)


T = TypeVar("T")

#: How far behind the work a large campaign's figures may be, where computing them takes seconds.
LAG_SECONDS = 120


@dataclass(frozen=True)
class Version:
    #: SQLite reuses ids, and a copy of a database keeps its salts, so these two name the campaign.
    database: URL
    salt: str
    #: Rises with each change that the researcher makes, in `find_campaign`.
    changes: int
    #: Rises with each newcomer, judgment, skip, ruling and released lease, in `writing`.
    work: int


def version_of(connection: Connection, campaign: Campaign) -> Version:
    row = connection.execute(
        select(*t.campaign.c["version", "work"]).where(t.campaign.c.id == campaign.id)
    ).one()
    return Version(connection.engine.url, campaign.salt, row.version, row.work)


def version_of_study(connection: Connection, study: Study) -> Version:
    versions = [version_of(connection, campaign) for campaign in study.campaigns]
    salts = " ".join([study.name or "", *(each.salt for each in versions)]).strip()
    changes, work = sum(each.changes for each in versions), sum(each.work for each in versions)
    return Version(connection.engine.url, salts, changes, work)


@dataclass(frozen=True)
class _Entry(Generic[T]):
    value: T
    work: int
    stored_at: float = field(default_factory=monotonic)


class Cache(Generic[T]):
    """The ``size`` values that were stored last. Safe to share between threads.

    A value never outlives a change by the researcher: it would look as if the change had failed, and could
    hold a name that has been erased.
    """

    def __init__(self, size: int) -> None:
        self._entries: FIFOCache[tuple[Version, Hashable], _Entry[T]] = FIFOCache(size)
        self._lock = threading.Lock()

    def get(self, version: Version, key: Hashable = None, *, lag: float = 0) -> T | None:
        """The value of this version, or one that lacks only work and is under ``lag`` seconds old."""
        with self._lock:
            entry = self._entries.get((_without_work(version), key))
        if entry and (entry.work == version.work or monotonic() < entry.stored_at + lag):
            return entry.value
        return None

    def put(self, version: Version, value: T, key: Hashable = None) -> T:
        with self._lock:
            self._entries[_without_work(version), key] = _Entry(value, version.work)
        return value

    def values(self, version: Version) -> list[T]:
        """All of the campaign's, however much work they lack, the newest first."""
        with self._lock:
            entries = [self._entries[each] for each in self._entries if each[0] == _without_work(version)]
        return [each.value for each in sorted(entries, key=lambda each: each.stored_at, reverse=True)]


def _without_work(version: Version) -> Version:
    return replace(version, work=0)
