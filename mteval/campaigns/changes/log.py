"""The change log: what the researcher did to a campaign, when, and what it takes to undo it.

A line says what its change is *about*, as subjects such as ``system tuned`` or ``sample``, and which
subjects it *needs* as they are. A need that is a subject's first word covers all of that kind.

A *joint* change reaches several campaigns of a study. Each logs its own part, under one subject ``joint ID``.
"""

import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, String, cast, func, insert, select, update

from mteval.campaigns.catalog import Campaign, Study, changing, changing_study
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.journal import Journal, Scope, Snapshot, take_snapshot
from mteval.store.tables.changes import change


@dataclass(frozen=True)
class Change:
    """A line of the log."""

    id: int
    #: From 1.
    number: int
    created_at: float
    text: str
    about: list[str]
    needs: list[str]
    #: The number of the line that holds its change's journal. One change can have several lines.
    head: int
    has_journal: bool
    #: The line that it undoes, and the line by which it is undone now.
    undoes: int | None
    undone_by: int | None

    @property
    def can_be_undone(self) -> bool:
        return self.has_journal and not self.undone_by

    @property
    def joint(self) -> str | None:
        return next((subject for subject in self.about if subject.startswith("joint ")), None)


def log_change(
    connection: Connection,
    campaign: Campaign,
    text: str,
    about: Iterable[str] = (),
    needs: Iterable[str] = (),
    undoes: int | None = None,
) -> None:
    """``text`` is a sentence, with people's names in double quotes. It is stored with the change, or not."""
    row = {"campaign_id": campaign.id, "text": text, "created_at": time.time(), "undoes": undoes}
    connection.execute(insert(change), row | {"about": sorted(set(about)), "needs": sorted(set(needs))})


def load_changes(connection: Connection, campaign: Campaign) -> list[Change]:
    """The campaign's change log, the oldest line first."""
    columns = change.c["id", "created_at", "text", "about", "needs", "head", "undoes"]
    ours = select(*columns, change.c.journal.is_not(None).label("kept")).order_by(change.c.id)
    rows = dict(enumerate(connection.execute(ours.where(change.c.campaign_id == campaign.id)), 1))
    undone: dict[int, int] = {}
    for number, row in reversed(rows.items()):
        if row.undoes and number not in undone:
            undone[row.undoes] = number
    lines = []
    for number, row in rows.items():
        head = row.head or number
        said = (row.id, number, row.created_at, row.text, row.about, row.needs)
        lines.append(Change(*said, head, rows[head].kept, row.undoes, undone.get(head)))
    return lines


def load_journal(connection: Connection, line: Change) -> Journal:
    return Journal.unpack(
        connection.execute(select(change.c.journal).where(change.c.id == line.id)).scalar_one()
    )


def campaigns_reached(connection: Connection, line: Change) -> Sequence[str]:
    """The names of those that have a part of a joint change, the oldest first."""
    if line.joint is None:
        return []
    parts = select(change.c.campaign_id).where(cast(change.c.about, String).contains(f'"{line.joint}"'))
    return connection.scalars(
        select(t.campaign.c.name).where(t.campaign.c.id.in_(parts)).order_by(t.campaign.c.id)
    ).all()


def dependent_change(log: Sequence[Change], line: Change) -> Change | None:
    """The latest change that must be undone before ``line`` can be."""
    subjects = {*line.about, *(subject.partition(" ")[0] for subject in line.about)}
    for later in reversed(log[line.number :]):
        # An undo cancels out with a change that came after this one, and with this one's own undoing.
        stands = not later.undone_by and (later.undoes or 0) < line.number != later.head
        if stands and (subjects.intersection(later.needs) or set(line.about).intersection(later.about)):
            return log[later.head - 1]
    return None


@contextmanager
def undoable(
    database: Database, name: str, scope: Scope = "settings"
) -> Iterator[tuple[Connection, Campaign]]:
    """The transaction for a change that can be undone. It must log a line that is about something."""
    with changing(database, name) as (connection, campaign), journaled(connection, campaign, scope=scope):
        yield connection, campaign


@contextmanager
def undoable_in_study(
    database: Database, name: str, scope: Scope = "settings"
) -> Iterator[tuple[Connection, Study]]:
    """The same for a change that may be joint. It must log a line in each campaign that it alters."""
    with (
        changing_study(database, name) as (connection, study),
        journaled(connection, *study.campaigns, scope=scope),
    ):
        yield connection, study


@contextmanager
def journaled(
    connection: Connection, *campaigns: Campaign, scope: Scope = "settings"
) -> Iterator[list[Snapshot]]:
    """Make the lines logged meanwhile one change, and keep its journal. Yields the earlier rows."""
    count = select(func.count()).select_from(change)
    earlier = [connection.scalar(count.filter_by(campaign_id=each.id)) for each in campaigns]
    yield (snapshots := [take_snapshot(connection, each.id, scope) for each in campaigns])
    # A dry run has taken everything back.
    if not connection.in_transaction():
        return
    logged = [load_changes(connection, each)[start:] for each, start in zip(campaigns, earlier, strict=True)]
    heads = [next((line for line in lines if line.about), None) for lines in logged]
    joint = [f"joint {secrets.token_hex(8)}"] if sum(map(bool, heads)) > 1 else []
    for campaign, before, lines, head in zip(campaigns, snapshots, logged, heads, strict=True):
        if head is None:
            continue
        journal = Journal.between(before, take_snapshot(connection, campaign.id, scope), scope)
        journal.keep_ids(connection, campaign.id)
        whole = {
            "about": sorted({subject for line in lines for subject in (*line.about, *joint)}),
            "needs": sorted({subject for line in lines for subject in line.needs}),
            "journal": journal.pack(),
        }
        connection.execute(update(change).where(change.c.id == head.id).values(whole))
        ours = (change.c.campaign_id == campaign.id, change.c.id >= lines[0].id)
        connection.execute(update(change).where(*ours).values(head=head.number))


def count_merges(connection: Connection, campaign: Campaign) -> int:
    """Those that deleted an annotator, as merges did before they could be undone."""
    log = load_changes(connection, campaign)
    return sum(line.text.startswith('Merged the person "') and not line.about for line in log)
