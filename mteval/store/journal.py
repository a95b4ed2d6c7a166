"""What a change did to a campaign's rows, found by comparing them before and after it.

A journal leaves out people's judgments and rulings, which no change alters, and whatever is recounted.
"""

import base64
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from sqlalchemy import Connection, LargeBinary, Table, select, update

from mteval.store import tables as t
from mteval.store.bulk import spend_id
from mteval.store.ownership import belongs, campaign_tables, insert_campaign

#: How far a change reaches. Each scope takes in "settings", which is quick to read at any size.
Scope = Literal["settings", "assignments", "texts"]
Row = dict[str, Any]
#: By table and key, the values of `_columns`.
Snapshot = dict[Table, dict[tuple[Any, ...], tuple[Any, ...]]]

_MOST_BYTES = 2**30
_SETTINGS = {
    *("campaign", "system", "metric", "item", "judgment_import", "place", "look", "stop", "countdown"),
    *("annotator", "member", "token", "open_link", "ended_link", "hearing", "sighting"),
    *("model_setup", "model_fault"),
}
_NEVER = {
    "change",
    "spent_id",
    "ruling",
    "wording",
    "former_name",
    "earlier_consent",
    "metric_statistics",
    "media",
}
_UNWATCHED = {
    "campaign": {"version", "closings", "paused_at"},
    "annotator": {"cursor", "judged"},
    "item": {"free"},
}
#: SQLite gives these rows' ids away again, and nothing refers to them.
_OWN_KEYS = {
    "place": ("item_id", "annotator_id", "showing"),
    "stop": ("system_id", "look_id", "created_at"),
    "handling": ("campaign_id", "system_id", "phenomenon"),
    "judgment": ("item_id", "annotator_id", "created_at"),
}


def key_of(table: Table) -> tuple[str, ...]:
    return _OWN_KEYS.get(table.name) or tuple(column.name for column in table.primary_key)


def _columns(table: Table, scope: Scope) -> list[str]:
    """The key's come first."""
    if table is t.item and scope != "texts":
        return ["id", "target", "extra", "planned"]
    rest = {"id", *key_of(table), *_UNWATCHED.get(table.name, ())}
    return [*key_of(table), *(column.name for column in table.c if column.name not in rest)]


def take_snapshot(connection: Connection, campaign_id: int, scope: Scope) -> Snapshot:
    only = {t.judgment: [t.judgment.c.origin == "automatic", t.judgment.c.import_id.is_(None)]}
    if scope != "assignments":
        only[t.assignment] = [t.assignment.c.state.in_(["leased", "expired"])]
    theirs, snapshot = set(campaign_tables()), {}
    for table in t.metadata.sorted_tables:
        if table.name in _SETTINGS or (scope == "texts" and table in theirs and table.name not in _NEVER):
            query = select(*(table.c[name] for name in _columns(table, scope))).order_by(*table.primary_key)
            rows = connection.execute(query.where(belongs(table, campaign_id), *only.get(table, ())))
            size = len(key_of(table))
            snapshot[table] = {row[:size]: row for row in map(tuple, rows)}
    return snapshot


def digest_of(snapshot: Snapshot) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for rows in snapshot.values():
        digest.update("".join(sorted(map(repr, rows.values()))).encode())
    return digest.hexdigest()


class Rows(NamedTuple):
    #: Their keys.
    added: list[Row]
    #: Their keys, and the earlier values of the columns that changed.
    changed: list[Row]
    removed: list[Row]
    #: Of a changed background, what the change left. People may add answers of their own to that.
    left: Sequence[Row] = ()


def _with_given_answers(members: Rows, now: dict[int, Row]) -> Rows:
    """A member's new row may have to stay, without the consent and background that the change put into it."""
    blank = [
        key | {name: None for name in ("consented_at", "background") if now[key["annotator_id"]][name]}
        for key in members.added
    ]
    people = (row["annotator_id"] for row in (*members.changed, *blank) if "background" in row)
    left = [{"annotator_id": each, "background": now[each]["background"]} for each in people]
    return members._replace(changed=[*members.changed, *blank], left=left)


@dataclass(frozen=True)
class Journal:
    scope: Scope
    #: Of the rows as the change left them. It holds until anyone works, or changes anything else.
    digest: str
    #: Parents before children.
    tables: dict[Table, Rows]

    @classmethod
    def between(cls, before: Snapshot, after: Snapshot, scope: Scope) -> Self:
        tables = {}
        for table, was in before.items():
            now, names, key = after[table], _columns(table, scope), key_of(table)
            rows = Rows([dict(zip(key, each, strict=True)) for each in now if each not in was], [], [])
            for each, old in was.items():
                if (new := now.get(each)) is None:
                    rows.removed.append(dict(zip(names, old, strict=True)))
                elif new != old:
                    cells = zip(names, old, new, strict=True)
                    rows.changed.append({name: a for name, a, b in cells if name in key or a != b})
            if table is t.crowd.member:
                rows = _with_given_answers(
                    rows, {each[0]: dict(zip(names, now[each], strict=True)) for each in now}
                )
            if any(rows):
                tables[table] = rows
        return cls(scope, digest_of(after), tables)

    def of(self, table: Table) -> Rows:
        return self.tables.get(table, Rows([], [], []))

    def rows(self) -> Iterator[tuple[Table, Row]]:
        return ((table, row) for table, rows in self.tables.items() for some in rows for row in some)

    def pack(self) -> bytes:
        content = [self.scope, self.digest, {table.name: rows for table, rows in self.tables.items()}]
        return zlib.compress(json.dumps(content, default=lambda raw: base64.b64encode(raw).decode()).encode())

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        scope, digest, tables = json.loads(zlib.decompressobj().decompress(packed, _MOST_BYTES))
        journal = cls(scope, digest, {t.metadata.tables[name]: Rows(*rows) for name, rows in tables.items()})
        for table, rows in journal.tables.items():
            for name in (column.name for column in table.c if isinstance(column.type, LargeBinary)):
                for row in (row for some in rows for row in some if row.get(name) is not None):
                    row[name] = base64.b64decode(row[name])
        return journal

    def keep_ids(self, connection: Connection, campaign_id: int) -> None:
        """See that no other row takes the id of one that was removed."""
        for table, rows in self.tables.items():
            if rows.removed and key_of(table) == ("id",):
                spend_id(connection, table, campaign_id, max(row["id"] for row in rows.removed))


def copy_campaign(connection: Connection, rows: Callable[[Table], Iterable[Row]]) -> None:
    """Store a campaign under new ids, in its journals too. What those say of links is dropped."""
    change = t.changes.change
    journals = [row["journal"] and Journal.unpack(row["journal"]) for row in rows(change)]
    cells, named = [], defaultdict[Table, set[int]](set)
    for journal in filter(None, journals):
        for table in journal.tables.keys() - set(campaign_tables()):
            del journal.tables[table]
        for row in journal.of(t.item).removed:
            # Nobody had judged it, and it may come back in the original too.
            row.pop("code", None)
        for table, row in journal.rows():
            parents = {key.parent.name: key.column.table for key in table.foreign_keys} | {"id": table}
            cells += [(row, name, each) for name, each in parents.items() if row.get(name) is not None]
    for row, name, parent in cells:
        named[parent].add(row[name])
    new_ids = insert_campaign(connection, rows, named)
    for row, name, parent in (cell for cell in cells if cell[2] in new_ids):
        row[name] = new_ids[parent][row[name]]
    lines = (
        select(change.c.id)
        .where(change.c.campaign_id.in_(new_ids[t.campaign].values()))
        .order_by(change.c.id)
    )
    for line, journal in zip(connection.scalars(lines).all(), journals, strict=True):
        if journal:
            connection.execute(update(change).where(change.c.id == line).values(journal=journal.pack()))
