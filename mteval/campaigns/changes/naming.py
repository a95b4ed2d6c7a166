"""Renaming a campaign, a system or a person, and merging two spellings of one person.

Links, batches and judgments refer to ids, so a new name does not touch them.
"""

import time

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.exc import IntegrityError

from mteval.campaigns.catalog import Campaign, check_names
from mteval.campaigns.changes.log import log_change, undoable, undoable_in_study
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.counting import LATEST
from mteval.campaigns.judgments.reassessing import reassess
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.vacancies import settle
from mteval.campaigns.people.former_names import remember_name
from mteval.campaigns.people.roster import annotator_ids, find_everywhere, merged_columns, person_name
from mteval.campaigns.people.studies import pseudonyms_by_name, take_over_answers, unite
from mteval.campaigns.settings import clean_name, find_system
from mteval.campaigns.winner.analyses import review
from mteval.errors import ConflictError, as_option, plural, with_command
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.ownership import columns_referring_to
from mteval.store.tables.crowd import member
from mteval.store.tables.rulings import dispute_view, open_dispute


def rename_campaign(database: Database, old: str, new: str) -> str:
    """Rename a campaign. Like the other functions here, it returns a sentence that says what it did."""
    new = clean_name(new, "a campaign")
    taken = ConflictError(f'A campaign named "{new}" already exists. Choose another name.')
    with undoable(database, old) as (connection, campaign):
        if campaign.name == new:
            raise taken
        try:
            connection.execute(update(t.campaign).where(t.campaign.c.id == campaign.id).values(name=new))
        except IntegrityError:
            raise taken from None
        check_names(connection)
        log_change(
            connection, campaign, done := f'Renamed the campaign "{campaign.name}" to "{new}".', ["campaign"]
        )
    return done


def rename_system(database: Database, campaign_name: str, old: str, new: str) -> str:
    new = clean_name(new, "a system")
    with undoable(database, campaign_name) as (connection, campaign):
        ids = system_ids(connection, campaign)
        old = find_system(old, ids)
        if new in ids:
            raise ConflictError(f'"{campaign.name}" has a system named "{new}". Choose another name.')
        connection.execute(update(t.system).where(t.system.c.id == ids[old]).values(name=new))
        done = f'Renamed the system "{old}" to "{new}".'
        log_change(connection, campaign, done, [f"label {old}", f"label {new}"])
        review(connection, campaign, "renaming a system")
    return done


def rename_person(database: Database, within: str, old: str, new: str) -> str:
    """In all of their campaigns. ``within`` is one of those, or their study."""
    new = person_name(new)
    with undoable_in_study(database, within) as (connection, study):
        theirs = find_everywhere(connection, study, within, old)
        renamed = [each for each in theirs if each.row.name != new]
        others = set(pseudonyms_by_name(connection, study).get(new, [])) - {
            row.pseudonym for _, row in theirs
        }
        if others or not renamed:
            raise _name_taken(new, "study" if study.name else "campaign")
        for campaign, row in renamed:
            about = _rename(connection, row, new)
            log_change(connection, campaign, f'Renamed the person "{row.name}" to "{new}".', about)
    return f'Renamed the person "{renamed[0].row.name}" to "{new}".'


def _name_taken(name: str, whole: str) -> ConflictError:
    return ConflictError(
        f'The {whole} has someone called "{name}". Choose another name or, if they are one person, '
        "merge the two (" + as_option("--merge") + ")."
    )


def _rename(connection: Connection, person: t.AnyRow, new: str) -> list[str]:
    """Returns what the change is about."""
    if new in annotator_ids(connection, person.campaign_id):
        raise _name_taken(new, "campaign")
    connection.execute(update(t.annotator).where(t.annotator.c.id == person.id).values(name=new))
    remember_name(connection, person.id, person.name)
    return [f"renamed {person.key}", f"name {person.name}", f"name {new}"]


#: Of two assignments for one item, the further one stays.
_PROGRESS = ("expired", "leased", "skipped", "judged")
#: These say who did or was something, which a merge does not change.
_FACTS = {"judgment", "ruling", "former_name", "earlier_consent"}


def merge_people(database: Database, within: str, name: str, into: str) -> str:
    """All the work and links of ``name`` pass to ``into``, throughout their study. Returns what was done.

    Two answers of one person to an item are not independent, so the later becomes a correction.
    """
    with undoable_in_study(database, within, "assignments") as (connection, study):
        both = (find_everywhere(connection, study, within, each, one=True) for each in (name, into))
        gone, kept = ({each.campaign.id: each for each in theirs} for theirs in both)
        first, heir = next(iter(gone.values())).row, next(iter(kept.values())).row
        if first.pseudonym == heir.pseudonym:
            raise ConflictError(f'"{first.name}" is named twice. Name the two spellings.')
        _check_kinds(first, heir)
        done, twice, news = f'Merged the person "{first.name}" into "{heir.name}".', 0, []
        for key, (campaign, row) in (gone | kept).items():
            rows = [each[key].row for each in (gone, kept) if key in each]
            about = [f"name {first.name}", *(f"person {each.key}" for each in rows)]
            if key not in kept and row.name != heir.name:
                about += _rename(connection, row, heir.name)
            needs = [f"set-aside {each.key}" for each in rows] + ["setting study"] * (len(gone | kept) > 1)
            log_change(connection, campaign, done, about, needs)
            if len(rows) > 1:
                twice += len(_judged(connection, rows[0].id) & _judged(connection, row.id))
                _merge_rows(connection, campaign, *rows)
                news += review(connection, campaign, "merging two people")
        unite(connection, list((gone | kept).values()), heir.pseudonym)
        for campaign, _ in (gone | kept).values():
            take_over_answers(connection, campaign)
    doubled = [f"Both had judged {plural(twice, 'item')}, where only the later answer counts now."]
    return " ".join([done, *news, *(doubled if twice else [])])


def _merge_rows(connection: Connection, campaign: Campaign, gone: t.AnyRow, kept: t.AnyRow) -> None:
    if (gone.excluded_at is None) != (kept.excluded_at is None):
        excluded = kept if gone.excluded_at is None else gone
        raise ConflictError(
            f'Only "{excluded.name}" is excluded from "{campaign.name}". First undo that, or exclude both.'
        )
    if (gone.lease_ends or 0) > time.time() + campaign.settings.lease_minutes * 60:
        raise ConflictError(
            f'"{gone.name}" holds a workbook of "{campaign.name}", whose items a merge would give to others. '
            "First read it " + with_command("sheet read --release") + ", or release what they hold."
        )
    release_leases(connection, campaign.id, t.annotator.c.id == gone.id)
    _join_members(connection, gone, kept)
    freed = _join_assignments(connection, gone, kept)
    _drop_doubles(connection, gone.id, kept.id)
    links = update(t.token).where(t.token.c.annotator_id == gone.id)
    connection.execute(links.values(made_for=func.coalesce(t.token.c.made_for, gone.key)))
    for column in (each for each in columns_referring_to(t.annotator) if each.table.name not in _FACTS):
        connection.execute(update(column.table).where(column == gone.id).values({column: kept.id}))
    connection.execute(update(t.annotator).where(t.annotator.c.id == gone.id).values(merged_columns(kept)))
    remember_name(connection, gone.id, gone.name)
    reassess(connection, campaign)
    settle(connection, campaign.id, freed)


def _judged(connection: Connection, person: int) -> set[int]:
    theirs = select(t.judgment.c.item_id).filter_by(annotator_id=person, showing=0)
    return set(connection.scalars(theirs.where(LATEST)))


def _check_kinds(gone: t.AnyRow, kept: t.AnyRow) -> None:
    if gone.kind != kept.kind:
        raise ConflictError(
            f'"{gone.name}" ({gone.kind}) and "{kept.name}" ({kept.kind}) cannot be one annotator.'
        )


def _join_members(connection: Connection, gone: t.AnyRow, kept: t.AnyRow) -> None:
    """One way through consent and training stays: the one by which a platform pays them, if there is one."""
    theirs = select(member).where(member.c.annotator_id.in_([gone.id, kept.id]))
    rows = connection.execute(theirs).all()
    if sum(row.platform_id is not None for row in rows) > 1:
        raise ConflictError(
            f'"{gone.name}" and "{kept.name}" joined under different participant ids, each of which is paid. '
            "If they are one person, exclude one of the two."
        )
    if len(rows) > 1:
        lesser = min(rows, key=lambda row: (row.joined, row.stage == "work", row.annotator_id == kept.id))
        connection.execute(delete(member).where(member.c.annotator_id == lesser.annotator_id))
        if lesser.background:
            [other] = (row for row in rows if row is not lesser)
            both = update(member).where(member.c.annotator_id == other.annotator_id)
            connection.execute(both.values(background=lesser.background | (other.background or {})))
    renumbered = update(member).where(member.c.annotator_id == kept.id)
    connection.execute(renumbered.values(counted_to=member.c.counted_to + gone.batch))


def _join_assignments(connection: Connection, gone: t.AnyRow, kept: t.AnyRow) -> list[int]:
    """The batches of the name that goes come first. Returns the items that both were handed."""
    later = update(t.assignment).where(t.assignment.c.annotator_id == kept.id)
    connection.execute(later.values(batch=t.assignment.c.batch + gone.batch))
    batches = {"batch": gone.batch + kept.batch, "batch_items": (kept if kept.batch else gone).batch_items}
    connection.execute(update(t.annotator).where(t.annotator.c.id == kept.id).values(batches))
    furthest, doubles = dict[tuple[int, int], t.AnyRow](), []
    theirs = select(t.assignment).where(t.assignment.c.annotator_id.in_([gone.id, kept.id]))
    rows = connection.execute(theirs).all()
    for row in sorted(rows, key=lambda row: (-_PROGRESS.index(row.state), row.annotator_id == gone.id)):
        if furthest.setdefault((row.item_id, row.showing), row) is not row:
            connection.execute(delete(t.assignment).where(t.assignment.c.id == row.id))
            doubles.append(row.item_id)
    return doubles


def _drop_doubles(connection: Connection, gone: int, kept: int) -> None:
    connection.execute(delete(open_dispute).where(open_dispute.c.adjudicator_id == gone))
    seen = select(dispute_view.c.item_id).where(dispute_view.c.annotator_id == kept)
    connection.execute(
        delete(dispute_view).where(dispute_view.c.annotator_id == gone, dispute_view.c.item_id.in_(seen))
    )
