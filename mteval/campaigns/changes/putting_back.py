"""Putting back the rows of a journal: all of them, or those that people's later work leaves room for."""

import json
import secrets
import time
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, Table, bindparam, case, delete, exists, select, update

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.changes.items import take_back
from mteval.campaigns.changes.log import Change
from mteval.campaigns.judgments.counting import ITS_ASSIGNMENT, RETIRED_MARK
from mteval.store import tables as t
from mteval.store.bulk import chunks, insert_many
from mteval.store.journal import Journal, Row, Rows, key_of
from mteval.store.ownership import belongs, columns_referring_to, delete_rows
from mteval.store.tables.crowd import ended_link, gold_answer, member, open_link


def what_holds(connection: Connection, campaign: Campaign, journal: Journal, line: Change) -> Journal:
    """The part of a journal that can go back whatever has happened since."""
    tables = {}
    for table, rows in journal.tables.items():
        if table is t.campaign:
            tables[table] = rows._replace(changed=[_own_settings(campaign, line, *rows.changed)])
        elif table is t.annotator:
            tables[table] = rows._replace(changed=[_without(row, _BATCH) for row in rows.changed])
        elif table is member:
            tables[table] = _members(connection, campaign, rows)
        elif table is t.assignment and journal.scope == "assignments":
            tables[table] = _assignments(connection, campaign, rows, line.created_at)
        elif table is t.item and journal.scope == "texts":
            tables[table] = _items(connection, campaign, rows)
        elif table.name not in _WORKED_OUT:
            tables[table] = rows
    return Journal(journal.scope, journal.digest, tables)


#: These follow from the settings and people's work.
_WORKED_OUT = {"item", "place", "look", "stop", "countdown", "hearing", "judgment"}
_BATCH = {"batch", "batch_items", "lease_ends"}
_PROGRESS = {"stage", "attempts", "batches", "counted_to", "ending"}


def _without(row: Row, columns: Collection[str]) -> Row:
    return {name: value for name, value in row.items() if name not in columns}


def _own_settings(campaign: Campaign, line: Change, row: Row) -> Row:
    """Other settings may have changed since."""
    if "settings" in row:
        now, then = campaign.settings.model_dump(mode="json"), json.loads(row["settings"])
        own = {key: value for key, value in then.items() if f"setting {key}" in line.about}
        row = row | {"settings": type(campaign.settings).model_validate(now | own).model_dump_json()}
    return _without(row, {"work"})


def _members(connection: Connection, campaign: Campaign, rows: Rows) -> Rows:
    """What people have answered since stays, and so does the progress of those who have begun again.

    So a new row stays too, unless a merge has only moved it.
    """
    ours = connection.execute(select(member).where(member.c.campaign_id == campaign.id))
    now, changed = {row.annotator_id: row for row in ours}, []
    left = {row["annotator_id"]: row["background"] or {} for row in rows.left}
    for row in (row for row in rows.changed if row["annotator_id"] in now):
        person = now[row["annotator_id"]]
        changed.append(_without(row, _PROGRESS if person.stage else ()))
        if person.annotator_id in left:
            since = (person.background or {}).items() - left[person.annotator_id].items()
            changed[-1]["background"] = (row["background"] or {}) | dict(since) or None
    return Rows(rows.added if rows.removed else [], changed, rows.removed)


def _assignments(connection: Connection, campaign: Campaign, rows: Rows, since: float) -> Rows:
    """Those that a merge or a link's setting aside has moved, unless they have been worked on ``since``.

    No lease comes back, since its item may have gone to someone else.
    """
    a, key = t.assignment.c, key_of(t.assignment)
    answered = exists().where(
        ITS_ASSIGNMENT, t.judgment.c.import_id.is_(None), t.judgment.c.created_at > since
    )
    touched = select(*a[key]).where(belongs(t.assignment, campaign.id), (a.changed_at > since) | answered)
    later = set(map(tuple, connection.execute(touched)))

    def untouched(these: Iterable[Row]) -> list[Row]:
        return [row for row in these if tuple(row[name] for name in key) not in later]

    def ended(these: Iterable[Row]) -> list[Row]:
        return [row | {"state": "expired"} if row["state"] == "leased" else row for row in these]

    changed = ended(untouched(row for row in rows.changed if "state" in row))
    return Rows(untouched(rows.added), changed, ended(rows.removed))


def _items(connection: Connection, campaign: Campaign, rows: Rows) -> Rows:
    """Checks, rechecks and retired items come back. `replan` makes and retires the rest."""
    rechecks = set(
        connection.scalars(select(t.item.c.id).where(t.item.c.campaign_id == campaign.id, t.item.c.recheck))
    )
    changed = [
        row
        for row in rows.changed
        if row.get("kind") == "output" or (row["id"] in rechecks and row.get("target"))
    ]
    return Rows([], changed, [row for row in rows.removed if row["kind"] in ("check", "training")])


def put_back(connection: Connection, campaign: Campaign, journal: Journal) -> None:
    for table, rows in reversed(journal.tables.items()):
        if rows.added:
            _take_out(connection, campaign, table, rows.added)
    # Two rows of one segment may be about to exchange their keys.
    for ids in chunks(row["id"] for row in journal.of(t.segment).changed if "key" in row):
        _retire_segments(connection, ids, {})
    for table, rows in journal.tables.items():
        recounted = {"free": 0} if table is t.item else {}
        for _, alike in groupby(_with_parents(connection, campaign, table, rows.changed), tuple):
            _update(connection, table, [row | recounted for row in alike])
        keys = select(*(table.c[name] for name in key_of(table))).where(belongs(table, campaign.id))
        present = set(map(tuple, connection.execute(keys))) if rows.removed else set()
        absent = [row for row in rows.removed if tuple(row[name] for name in key_of(table)) not in present]
        insert_many(
            connection, table, (row | recounted for row in _with_parents(connection, campaign, table, absent))
        )
    take_back(connection, campaign, [row["item_id"] for row in journal.of(gold_answer).added])
    for table in (t.item, t.segment):
        unused = [~exists().where(column == table.c.id) for column in columns_referring_to(table)]
        for ids in chunks(row["id"] for row in journal.of(table).added if journal.scope == "texts"):
            connection.execute(delete(table).where(table.c.id.in_(ids), *unused))


def _take_out(connection: Connection, campaign: Campaign, table: Table, keys: list[Row]) -> None:
    """A row that people's work may rest on is only ended."""
    a = t.annotator.c
    endings: dict[Table, Row] = {
        t.token: {"revoked_at": time.time()},
        t.judgment_import: {"withdrawn": True},
        # Only one who stood for a link's user has anyone to go back to.
        t.annotator: {
            "merged_into": a.link_of,
            "link": None,
            "name": case((a.link_of.is_(None), a.name), else_="merged-" + a.key),
        },
    }
    rows = [{f"its_{name}": value for name, value in key.items()} for key in keys]
    if table in endings:
        connection.execute(update(table).where(*_keyed(table)).values(endings[table]), rows)
    elif table is t.segment:
        for ids in chunks(key["id"] for key in keys):
            _retire_segments(connection, ids, {"position": None, "turn": None})
    elif table is open_link:
        # It still leads those who have joined to their work.
        its = (
            delete(table).where(table.c.campaign_id == campaign.id).returning(*table.c["hash", "campaign_id"])
        )
        insert_many(connection, ended_link, [row._asdict() for row in connection.execute(its)])
    elif table is gold_answer:
        # A check keeps its row, so that an answer to it can still be told from real work.
        is_check = (gold_answer.c.kind == "file") | (gold_answer.c.kind == "ruling")
        connection.execute(update(table).where(*_keyed(table), is_check).values(answers="{}"), rows)
        connection.execute(delete(table).where(*_keyed(table), ~is_check), rows)
    elif table is not t.item:
        if columns_referring_to(table):
            delete_rows(connection, table, [key["id"] for key in keys])
        else:
            connection.execute(delete(table).where(*_keyed(table)), rows)


def _retire_segments(connection: Connection, ids: list[int], columns: Row) -> None:
    key = t.segment.c.key + f"{RETIRED_MARK}{secrets.token_hex(4)})"
    connection.execute(update(t.segment).where(t.segment.c.id.in_(ids)).values({"key": key, **columns}))


def _keyed(table: Table) -> list[ColumnElement[bool]]:
    columns = [(table.c[name], bindparam(f"its_{name}", type_=table.c[name].type)) for name in key_of(table)]
    return [each.is_not_distinct_from(value) if each.nullable else each == value for each, value in columns]


def _update(connection: Connection, table: Table, rows: list[Row]) -> None:
    """All of ``rows`` have the same columns."""
    key = key_of(table)
    for some in chunks(row for row in rows if len(row) > len(key)):
        named = [
            {f"its_{name}" if name in key else name: value for name, value in row.items()} for row in some
        ]
        connection.execute(update(table).where(*_keyed(table)), named)


def _with_parents(connection: Connection, campaign: Campaign, table: Table, rows: list[Row]) -> Iterator[Row]:
    """A row whose parent has been removed since goes without it, or is left out."""
    parents = {
        key.parent: set(connection.scalars(select(key.column).where(belongs(key.column.table, campaign.id))))
        for key in table.foreign_keys
        if any(key.parent.name in row for row in rows)
    }
    for row in rows:
        lost = [each for each, ids in parents.items() if row.get(each.name) and row[each.name] not in ids]
        if all(column.nullable for column in lost):
            yield row | {column.name: None for column in lost}
