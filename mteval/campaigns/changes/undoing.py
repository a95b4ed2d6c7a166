"""Undoing a change: putting back the rows of its journal, and working out anew what counts.

If nothing has happened since, every row goes back, leases and stops too. Otherwise only the settings do, and
the items, leases and stops follow from those and from the work that has been done.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, exc, func, select

from mteval.campaigns.adjudication.tiebreaks import break_ties, restore_requests
from mteval.campaigns.catalog import (
    Campaign,
    Study,
    campaign_by_id,
    changing_study,
    check_names,
    find_campaign,
    find_study,
)
from mteval.campaigns.changes.applying import compare, follow_wording, outdate_consents, replan, stored_draft
from mteval.campaigns.changes.log import (
    Change,
    campaigns_reached,
    dependent_change,
    journaled,
    load_changes,
    load_journal,
    log_change,
)
from mteval.campaigns.changes.people_after_undo import PeopleBefore
from mteval.campaigns.changes.putting_back import put_back, what_holds
from mteval.campaigns.judgments.counting import FILLS_AN_ASSIGNMENT, IN_THE_FIGURES
from mteval.campaigns.judgments.reassessing import all_items, reattribute
from mteval.campaigns.judgments.vacancies import settle
from mteval.campaigns.lifecycle import follow_state
from mteval.campaigns.winner.analyses import follow_update, load_sequential_test, tell_news
from mteval.errors import ConflictError, Message, NotFoundError, listed, plural
from mteval.formats.text import nfc
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.journal import Journal, digest_of


class _Part(NamedTuple):
    """A change as one campaign has logged it."""

    campaign: Campaign
    log: Sequence[Change]
    line: Change


def undo(database: Database, name: str, number: int | None = None) -> str:
    """Undo the change with this line of the log, by default the latest that stands. Returns what was done.

    A joint change is undone in all of its campaigns, or in none.
    """
    with changing_study(database, name) as (connection, study):
        named = _named_part(connection, name, number)
        parts = [named, *_other_parts(connection, named)]
        before = sum(counted(connection, part.campaign) for part in parts)
        news = _undo(connection, parts, "an undo", study)
        more = sum(counted(connection, part.campaign) for part in parts) - before
    line = named.line
    told = (each.text for each in named.log if each.head == line.number and each.about)
    whose = "" if named.campaign.name == nfc(name).strip() else f' of "{named.campaign.name}"'
    done = [f"Undid change {line.number}{whose}: {' '.join(told)}"]
    if others := [part.campaign.name for part in parts[1:]]:
        done.append(f"It is undone in {listed(others, len(others))} too.")
    if more:
        done.append(f"The figures have {plural(abs(more), 'judgment')} {'more' if more > 0 else 'fewer'}.")
    if any(subject.startswith("links") for subject in line.about):
        done.append("The links are as they were before it.")
    return Message("\n").join([*done, *news])


def undo_latest(connection: Connection, campaign: Campaign, subject: str, cause: str) -> list[str] | None:
    """Undo the last change of ``subject``. Returns news of the winner, or None if it has no journal."""
    log = load_changes(connection, campaign)
    lines = [line for line in log if subject in line.about and not line.undone_by and not _is_redo(log, line)]
    if not lines or not lines[-1].has_journal:
        return None
    return _undo(connection, [_Part(campaign, log, log[lines[-1].head - 1])], cause)


def _is_redo(log: Sequence[Change], line: Change) -> bool:
    return bool(line.undoes and log[line.undoes - 1].undoes)


def counted(connection: Connection, campaign: Campaign) -> int:
    ours = (t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, FILLS_AN_ASSIGNMENT)
    return connection.execute(select(func.count()).join_from(t.judgment, t.item).where(*ours)).scalar_one()


def _named_part(connection: Connection, name: str, number: int | None) -> _Part:
    """A study's name can only stand for its latest change, since each campaign numbers its own."""
    if number is not None:
        campaign = find_campaign(connection, name)
        log = load_changes(connection, campaign)
        return _Part(campaign, log, _find_change(log, number))
    latest = []
    for campaign in find_study(connection, name).campaigns:
        log = load_changes(connection, campaign)
        standing = [line for line in log if line.about and not line.undone_by and not line.undoes]
        latest += [_Part(campaign, log, line) for line in standing[-1:]]
    if not latest:
        raise ConflictError(f'"{name}" has no change that could be undone.')
    part = max(latest, key=lambda each: each.line.created_at)
    return part._replace(line=_find_change(part.log, part.line.number))


def _other_parts(connection: Connection, named: _Part) -> Iterator[_Part]:
    """Even in a campaign that has left the study since."""
    for name in campaigns_reached(connection, named.line):
        if (campaign := find_campaign(connection, name, lock=True)).id != named.campaign.id:
            log = load_changes(connection, campaign)
            standing = (line for line in log if line.joint == named.line.joint and line.can_be_undone)
            yield from (_Part(campaign, log, line) for line in standing)


def _find_change(log: Sequence[Change], number: int) -> Change:
    if not 0 < number <= len(log):
        raise NotFoundError(f"There is no change {number}: the log has {plural(len(log), 'line')}.")
    line = log[log[number - 1].head - 1]
    if line.undone_by:
        raise ConflictError(f"Change {number} is undone already, by change {line.undone_by}.")
    if not line.has_journal:
        reason = (
            "An erasure is final, and so are the earlier changes to that person's name and links."
            if line.about
            else "It followed from people's work, or is from an earlier release."
        )
        raise ConflictError(f"Change {number} cannot be undone. {reason}")
    # Undoing an undo lets the first change stand again, so that one is meant.
    first = line.undoes and log[line.undoes - 1].undoes
    return _find_change(log, first) if first else line


def _undo(
    connection: Connection, parts: Sequence[_Part], cause: str, study: Study | None = None
) -> list[str]:
    """The people of ``study`` may have the links and names that it changes."""
    for at, (campaign, log, line) in enumerate(parts):
        if later := dependent_change(log, line):
            where = f' of "{campaign.name}"' if at else ""
            raise ConflictError(
                f"Nothing was undone, since change {later.number}{where} depends on change {line.number}: "
                f"{later.text} Undo that one first."
            )
    journals, news = [load_journal(connection, part.line) for part in parts], []
    people = PeopleBefore(connection, study) if study else None
    with journaled(connection, *(part.campaign for part in parts), scope=journals[0].scope) as snapshots:
        for (campaign, _, line), journal, snapshot in zip(parts, journals, snapshots, strict=True):
            exact = digest_of(snapshot) == journal.digest
            news += _undo_part(connection, campaign, line, journal, cause, exact=exact)
        news += people.carry_through(parts[0].line, [part.campaign.id for part in parts]) if people else []
    return news


def _undo_part(
    connection: Connection, old: Campaign, line: Change, journal: Journal, cause: str, *, exact: bool
) -> list[str]:
    """It is ``exact`` if nothing has happened in the campaign since."""
    about = (subject for subject in line.about if subject != line.joint)
    log_change(connection, old, f"Undid change {line.number}.", about, line.needs, line.number)
    stops = load_sequential_test(connection, old)
    was = compare(connection, old, stored_draft(connection, old)) if journal.scope == "texts" else None
    if "consent" in line.about and not exact:
        outdate_consents(connection, old)
    try:
        put_back(connection, old, journal if exact else what_holds(connection, old, journal, line))
    except exc.IntegrityError:
        raise ConflictError(
            f"Nothing was undone, since the name that change {line.number} gave up is in use again."
        ) from None
    new = campaign_by_id(connection, old.id)
    check_names(connection)
    resized = False
    if was:
        difference = replace(was, new=stored_draft(connection, new))
        difference.check_meaning()
        follow_wording(connection, difference)
        resized = not exact and replan(connection, new, was) != len(was.old_queue_positions)
    reattribute(connection, new)
    follow_state(connection, old.state, new)
    settle(connection, new.id, items := all_items(connection, new))
    if exact:
        return tell_news(connection, new, stops)
    requests = {row["id"]: row["extra"] for row in journal.of(t.item).changed if "extra" in row}
    restore_requests(connection, new, requests)
    break_ties(connection, new, items)
    return follow_update(connection, old, new, cause, resized=resized)
