"""What metrics give, kept in the database under a digest of all that it was computed from."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, exc, insert, select

from mteval.campaigns.catalog import Campaign, find_campaign
from mteval.campaigns.corpus import system_ids
from mteval.errors import NotFoundError, UnavailableError
from mteval.stats.arrays import Floats
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.metrics import metric_statistics


@dataclass(frozen=True)
class StatisticsCache:
    #: Packed statistics by digest.
    stored: dict[str, bytes] = field(default_factory=dict)
    #: The digests of those computed since loading, by system and name. Each replaces the last one so named.
    fresh: dict[tuple[str, str], str] = field(default_factory=dict)

    def get(self, digest: str, shape: tuple[int, int]) -> Floats | None:
        try:
            data = zlib.decompressobj().decompress(self.stored[digest], 8 * shape[0] * shape[1])
            return np.frombuffer(data, "<f8").reshape(shape)
        except (KeyError, ValueError, zlib.error):
            return None

    def put(self, system: str, metric: str, digest: str, statistics: Floats) -> None:
        self.stored[digest] = zlib.compress(statistics.astype("<f8").tobytes(), 1)
        self.fresh[system, metric] = digest


def digest_of(*parts: str | Sequence[str] | Sequence[Sequence[str]] | NDArray[np.generic]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(str(part.shape).encode())
            digest.update(np.ascontiguousarray(part).ravel().data)
        else:
            digest.update(json.dumps(part).encode())
    return digest.hexdigest()


def load_cache(connection: Connection, campaign: Campaign) -> StatisticsCache:
    rows = select(metric_statistics).join(t.system).where(t.system.c.campaign_id == campaign.id)
    return StatisticsCache({row.digest: bytes(row.packed) for row in connection.execute(rows)})


def save_cache(database: Database, campaign_name: str, cache: StatisticsCache) -> None:
    """A database that is busy or read-only only costs the next report its head start."""
    if not cache.fresh:
        return
    c = metric_statistics.c
    with suppress(UnavailableError, NotFoundError, exc.DBAPIError), database.write() as connection:
        ids = system_ids(connection, find_campaign(connection, campaign_name))
        for (system, metric), digest in cache.fresh.items():
            if system in ids:
                connection.execute(
                    delete(metric_statistics).where(c.system_id == ids[system], c.metric == metric)
                )
                row = {
                    "system_id": ids[system],
                    "metric": metric,
                    "digest": digest,
                    "packed": cache.stored[digest],
                }
                connection.execute(insert(metric_statistics), row)
