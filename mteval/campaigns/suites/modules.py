"""The module check list: storing its rows, and the form on which a system's developer fills it in.

Each row of a form carries a stamp of what it held when it was handed out. So only the rows that the developer
changed are stored, and never over an answer that came from another form since.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy import Connection, delete, select

from mteval.campaigns.catalog import Campaign, reading
from mteval.campaigns.changes.log import log_change, undoable
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.records import CheckList
from mteval.campaigns.settings import find_system
from mteval.errors import ConflictError, InputError, listed, plural
from mteval.formats.suites.modules import (
    FORM_COLUMNS,
    FilledRow,
    Handling,
    filled_rows,
    read_check_list,
    stamp,
)
from mteval.formats.suites.phenomena import tree
from mteval.formats.tables.writing import write_table
from mteval.formats.text import InputFile, nfc
from mteval.store import tables as t
from mteval.store.bulk import insert_many
from mteval.store.database import Database
from mteval.store.tables.suites import handling


def load_check_list(connection: Connection, campaign: Campaign) -> CheckList:
    query = (
        select(handling, t.system.c.name)
        .outerjoin(t.system, t.system.c.id == handling.c.system_id)
        .where(handling.c.campaign_id == campaign.id)
        .order_by(handling.c.id)
    )
    return CheckList(
        {
            (row.name, row.phenomenon): Handling(
                row.phenomenon,
                tuple(row.modules),
                row.question,
                tuple(row.options),
                row.answer,
                row.other,
                row.form,
            )
            for row in connection.execute(query)
        }
    )


def store_handling(
    connection: Connection, campaign: Campaign, system_id: int | None, rows: Iterable[Handling]
) -> None:
    """The rows take the place of all that the system, or the suite, had."""
    connection.execute(
        delete(handling).where(handling.c.campaign_id == campaign.id, handling.c.system_id == system_id)
    )
    insert_many(
        connection,
        handling,
        ({**asdict(row), "campaign_id": campaign.id, "system_id": system_id} for row in rows),
    )


@dataclass(frozen=True)
class DeveloperForm:
    system: str
    #: One for every level of the tree, with what is stored so far.
    rows: list[Handling]
    stamps: list[str]

    def write(self, path: Path) -> None:
        cells = ([*row.cells(), self.system, mark] for row, mark in zip(self.rows, self.stamps, strict=True))
        write_table(path, FORM_COLUMNS, cells)


@dataclass(frozen=True)
class StoredForm:
    changed: list[Handling]
    warnings: list[str]

    def summary(self) -> str:
        if not self.changed:
            return "The form changes nothing."
        mapped = sum(bool(row.modules) for row in self.changed)
        answered = sum(bool(row.answer) for row in self.changed)
        cleared = sum(not (row.modules or row.answer) for row in self.changed)
        more = f" Left {plural(cleared, 'row')} empty." if cleared else ""
        return f"Stored {plural(mapped, 'row')} with modules and {plural(answered, 'answer')}.{more}"


class OvertakenError(ConflictError):
    """The form changes rows that another form has changed since it was handed out."""

    def __init__(self, stored: list[Handling]) -> None:
        self.phenomena = [row.phenomenon for row in stored]
        now = "".join(f"\n{row.phenomenon}: {_in_words(row)}" for row in stored[:20])
        super().__init__(
            f"Nothing was stored: {plural(len(stored), 'row')} that you changed also changed elsewhere "
            "after this form was made. To replace what is stored, give your answers on a new form. "
            f"Stored now:{now}"
        )


def developer_form(database: Database, campaign_name: str, system: str) -> DeveloperForm:
    with reading(database, campaign_name) as (connection, campaign):
        system = find_system(system, system_ids(connection, campaign))
        rows = _rows(connection, campaign, load_check_list(connection, campaign), system)
    # It starts with a letter, so that no spreadsheet takes a stamp for a number or a date.
    form = f"f{secrets.token_hex(4)}"
    return DeveloperForm(system, rows, [stamp(form, row) for row in rows])


def load_developer_form(database: Database, campaign_name: str, system: str, file: InputFile) -> StoredForm:
    """Store a filled form. Rows that the file leaves out stay as they were."""
    return _store(database, campaign_name, system, lambda form: read_check_list(file, form))


def answer_developer_form(
    database: Database, campaign_name: str, system: str, typed: Iterable[Mapping[str, str]]
) -> StoredForm:
    """The same for rows that were typed, with their cells by column."""
    rows = [{name: nfc(cell).strip() for name, cell in row.items()} for row in typed]
    if any("\0" in cell for row in rows for cell in row.values()):
        raise InputError("An answer holds a NUL character. Type it again.")
    records = ((row["phenomenon"][:200], row) for row in rows)
    return _store(database, campaign_name, system, lambda form: filled_rows(records, form))


def _rows(connection: Connection, campaign: Campaign, stored: CheckList, system: str) -> list[Handling]:
    ours = (t.segment.c.campaign_id == campaign.id, t.segment.c.position.is_not(None))
    paths = tree(
        connection.scalars(select(t.segment.c.phenomenon).where(*ours).order_by(t.segment.c.position))
    )
    if not paths:
        raise InputError(f'"{campaign.name}" has no suite, and so no phenomena.')
    return [stored.rows.get((system, path)) or _unanswered(stored, path) for path in paths]


def _unanswered(stored: CheckList, path: str) -> Handling:
    return stored.rows.get((None, path)) or Handling(path)


def _store(
    database: Database, campaign_name: str, system: str, read: Callable[[list[Handling]], list[FilledRow]]
) -> StoredForm:
    filled = read(developer_form(database, campaign_name, system).rows)
    with undoable(database, campaign_name, "texts") as (connection, campaign):
        ids = system_ids(connection, campaign)
        system = find_system(system, ids)
        if other := next((row.system for row in filled if row.system not in ("", system)), None):
            raise InputError(
                f'This form was made for the system "{other[:200]}", not for "{system}". To use its answers '
                'all the same, delete its columns "system" and "stamp".'
            )
        stored = load_check_list(connection, campaign)
        outcome = _compare(filled, stored, system)
        rows = {path: row for (whose, path), row in stored.rows.items() if whose == system}
        rows |= {row.phenomenon: row for row in outcome.changed}
        store_handling(connection, campaign, ids[system], rows.values())
        if outcome.changed:
            done = f'Stored {plural(len(outcome.changed), "answer")} from the developer of "{system}".'
            log_change(connection, campaign, done, [f"form {system}"], [f"system {system}"])
    return outcome


def _compare(filled: list[FilledRow], stored: CheckList, system: str) -> StoredForm:
    """A row without a stamp is taken to have been handed out unanswered, and may replace any answer."""
    changed, newer, overtaken = [], [], []
    for row in filled:
        given, unanswered = row.handling, _unanswered(stored, row.handling.phenomenon)
        now = stored.rows.get((system, given.phenomenon), unanswered)
        if given.digest == now.digest:
            continue
        if given.digest == (row.seen or unanswered.digest):
            newer.append(given.phenomenon)
        elif row.seen in ("", now.digest) or given.form == now.form:
            changed.append(given)
        else:
            overtaken.append(now)
    if overtaken:
        raise OvertakenError(overtaken)
    kept = f"These were answered after this form was made, and keep their answers: {listed(newer)}."
    return StoredForm(changed, [kept] if newer else [])


def _in_words(row: Handling) -> str:
    modules = f" (modules: {listed(row.modules)})" if row.modules else ""
    return f"{row.other or row.answer or 'no answer'}{modules}"
