"""One campaign's rows in every table, found by following the foreign keys."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Table, delete, select

from mteval.store import tables as t
from mteval.store.bulk import chunks, insert_many, insert_with_ids, reserve_ids

Rows = Iterable[dict[str, Any]]
#: By table and old id.
NewIds = dict[Table, dict[int | None, int | None]]


def campaign_tables() -> list[Table]:
    """Parents before children. Tables of link secrets are left out: those belong to an installation."""
    return [table for table in t.metadata.sorted_tables if "hash" not in table.c]


def rows_of(connection: Connection, table: Table, campaign_id: int) -> Iterator[dict[str, Any]]:
    query = select(table).where(belongs(table, campaign_id)).order_by(*table.primary_key)
    return map(dict, connection.execute(query, execution_options={"yield_per": 10_000}).mappings())


def insert_campaign(
    connection: Connection, rows: Callable[[Table], Rows], named: Mapping[Table, set[int]]
) -> NewIds:
    """Insert one campaign's rows under new ids, which keep the order of the old.

    The ids that are ``named`` get new ones too, even where no row has them.
    """
    [campaign] = rows(t.campaign)
    old_id = campaign.pop("id")
    [campaign_id] = insert_with_ids(connection, t.campaign, [campaign])
    new_ids: NewIds = {t.campaign: {old_id: campaign_id}}
    for table in (each for each in campaign_tables() if each not in (t.campaign, t.changes.spent_id)):
        columns = {key.parent.name: new_ids[key.column.table] for key in table.foreign_keys}
        if columns_referring_to(table):
            old = sorted({row["id"] for row in rows(table)}.union(named.get(table, ())))
            new = reserve_ids(connection, table, campaign_id, len(old)) if old else []
            columns["id"] = new_ids[table] = {None: None, **dict(zip(old, new, strict=True))}
        kept = ({name: row[name] for name in row if name != "id" or "id" in columns} for row in rows(table))
        insert_many(
            connection, table, (row | {name: ids[row[name]] for name, ids in columns.items()} for row in kept)
        )
    return new_ids


def delete_campaign_rows(connection: Connection, campaign_id: int) -> None:
    """From every table, those of links too."""
    for table in reversed(t.metadata.sorted_tables):
        connection.execute(delete(table).where(belongs(table, campaign_id)))


def delete_rows(connection: Connection, table: Table, ids: Iterable[int]) -> None:
    """With the rows that refer to them. Nothing may refer to those in turn."""
    for some in chunks(ids):
        for column in columns_referring_to(table):
            connection.execute(delete(column.table).where(column.in_(some)))
        connection.execute(delete(table).where(table.c.id.in_(some)))


def columns_referring_to(table: Table) -> list[Column[Any]]:
    """Children before parents."""
    keys = (key for other in reversed(t.metadata.sorted_tables) for key in other.foreign_keys)
    return [key.parent for key in keys if key.column.table is table]


def belongs(table: Table, campaign_id: int) -> ColumnElement[bool]:
    if table is t.campaign:
        return table.c.id == campaign_id
    # A token's only key is optional, since a researcher's belongs to no campaign.
    required = [key for key in table.foreign_keys if not key.parent.nullable] or table.foreign_keys
    nearest = min(required, key=lambda key: t.metadata.sorted_tables.index(key.column.table))
    return nearest.parent.in_(select(nearest.column).where(belongs(nearest.column.table, campaign_id)))
