"""One person in several campaigns of a study.

They have an annotator row in each, and those rows have one pseudonym. So a campaign still owns all its rows,
and can be archived or deleted alone. What the rows share is copied between them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, insert, select, update

from mteval.campaigns.catalog import (
    Campaign,
    Study,
    changing_study,
    find_study,
    sharing_people,
    study_of,
    writing,
)
from mteval.campaigns.changes.log import journaled, log_change
from mteval.campaigns.people.background import take_over_background
from mteval.campaigns.people.tokens import Role, share_tokens, with_working_link
from mteval.errors import ConflictError, as_option, listed
from mteval.formats.text import nfc
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.crowd import member

_ROLES: tuple[Role, ...] = ("annotator", "adjudicator")


def people_of(
    connection: Connection, study: Study, *conditions: ColumnElement[bool]
) -> dict[str, list[t.AnyRow]]:
    """Each person's rows by their pseudonym, the oldest first."""
    c, people = t.annotator.c, dict[str, list[t.AnyRow]]()
    query = select(*c["id", "campaign_id", "name", "pseudonym"]).order_by(c.id)
    ours = (c.campaign_id.in_(study.ids), c.kind.not_in(["automatic", "model"]), c.merged_into.is_(None))
    for row in connection.execute(query.where(*ours, *conditions)):
        people.setdefault(row.pseudonym, []).append(row)
    return people


class Membership(NamedTuple):
    """A person's annotator row in one campaign."""

    campaign: Campaign
    row: t.AnyRow


def memberships(connection: Connection, study: Study, pseudonyms: Collection[str]) -> list[Membership]:
    """Of the people with these pseudonyms, the oldest first."""
    c, campaigns = t.annotator.c, {each.id: each for each in study.campaigns}
    theirs = (c.campaign_id.in_(campaigns), c.pseudonym.in_(pseudonyms), c.merged_into.is_(None))
    rows = connection.execute(select(t.annotator).where(*theirs).order_by(c.id))
    return [Membership(campaigns[row.campaign_id], row) for row in rows]


def same_people(connection: Connection, study: Study) -> dict[int, dict[int, Campaign]]:
    """For each person's annotator id, all of their ids in the study, each with its campaign."""
    campaigns = {each.id: each for each in study.campaigns}
    people = people_of(connection, study).values()
    return {
        row.id: {each.id: campaigns[each.campaign_id] for each in rows} for rows in people for row in rows
    }


def recognize(connection: Connection, campaign: Campaign, added: Mapping[str, int]) -> None:
    """Make each of a campaign's new names the person whom the study knows by it, if there is just one."""
    if campaign.settings.study is None:
        return
    study, named = study_of(connection, campaign), dict[str, list[str]]()
    for pseudonym, rows in people_of(connection, study).items():
        for name in {row.name for row in rows if campaign.id not in (each.campaign_id for each in rows)}:
            named.setdefault(name, []).append(pseudonym)
    for name, person in added.items():
        if len(known := named.get(name, [])) == 1:
            connection.execute(
                update(t.annotator).where(t.annotator.c.id == person).values(pseudonym=known[0])
            )
    take_over_answers(connection, campaign)


def pseudonyms_by_name(connection: Connection, study: Study) -> dict[str, list[str]]:
    """A name has several where campaigns had their own people before they joined the study."""
    found: dict[str, list[str]] = {}
    for pseudonym, rows in people_of(connection, study).items():
        for name in dict.fromkeys(row.name for row in rows):
            found.setdefault(name, []).append(pseudonym)
    return found


def namesakes(connection: Connection, study: Study) -> list[str]:
    return [name for name, pseudonyms in pseudonyms_by_name(connection, study).items() if pseudonyms[1:]]


def namesake_warnings(connection: Connection, study: Study) -> list[str]:
    if not (names := namesakes(connection, study)):
        return []
    return [
        f'These names stand in several campaigns of "{study.name}", and count as different people: '
        f"{listed(names, 20)}. Join each that is one person "
        + as_option("--join", of="invite", preposition="by inviting them to the study with")
        + ". They keep their links."
    ]


def join_people(database: Database, study_name: str, names: Iterable[str]) -> str:
    """Make one person of those who have each name. Returns a sentence that says so."""
    names = [nfc(name).strip() for name in names]
    with changing_study(database, study_name) as (connection, _):
        study = study_of(connection, find_study(connection, study_name).campaigns[0])
        apart = namesakes(connection, study)
        if others := [name for name in names if name not in apart]:
            left = f"These can be joined: {listed(apart, 20)}." if apart else "There is nobody to join."
            raise ConflictError(f"No two people of the study are called {listed(others)}. {left}")
        join_namesakes(connection, study, names)
    return f"Joined: {listed(names, 20)}. Each of their links now opens all their campaigns."


def join_namesakes(connection: Connection, study: Study, names: Iterable[str]) -> list[str]:
    """Returns the names that had several people. The oldest pseudonym stays."""
    known = pseudonyms_by_name(connection, study)
    if not (joined := [name for name in dict.fromkeys(names) if known.get(name, [])[1:]]):
        return []
    whole = sharing_people(connection, study.campaigns[0])
    with journaled(connection, *whole.campaigns):
        for name in joined:
            theirs = memberships(connection, whole, known[name])
            if len({campaign.id for campaign, _ in theirs}) < len(theirs):
                spellings = listed(dict.fromkeys(row.name for _, row in theirs))
                raise ConflictError(f"One campaign has two of {spellings}. Merge them first.")
            unite(connection, theirs, known[name][0])
            for campaign, row in theirs:
                about = [f"person {row.key}", f"links {row.key}"]
                log_change(
                    connection, campaign, f'Joined "{row.name}" across the study.', about, ["setting study"]
                )
        for campaign in whole.campaigns:
            take_over_answers(connection, campaign)
    return joined


def unite(connection: Connection, theirs: Sequence[Membership], pseudonym: str) -> None:
    """Make these rows one person's, with their links. `take_over_answers` must follow."""
    ids = [row.id for _, row in theirs]
    connection.execute(update(t.annotator).where(t.annotator.c.id.in_(ids)).values(pseudonym=pseudonym))
    for role in _ROLES:
        share_tokens(connection, role, with_working_link(connection, role, ids))


def take_over_answers(connection: Connection, campaign: Campaign) -> None:
    """Give the campaign's people their consent and background from where its study asked the same."""
    others = [each for each in study_of(connection, campaign).campaigns if each.id != campaign.id]
    take_over_background(connection, campaign, others)
    if not (text := campaign.settings.crowd.consent.strip()):
        return
    alike = [each.id for each in others if each.settings.crowd.consent.strip() == text]
    people = select(
        *t.annotator.c["id", "pseudonym"], member.c.consented_at, member.c.annotator_id.label("known")
    )
    people = people.outerjoin_from(t.annotator, member)
    elsewhere = people.where(t.annotator.c.campaign_id.in_(alike), member.c.consented_at.is_not(None))
    given = {row.pseudonym: row.consented_at for row in connection.execute(elsewhere)}
    here = people.where(t.annotator.c.campaign_id == campaign.id, member.c.consented_at.is_(None))
    for row in (row for row in connection.execute(here).all() if row.pseudonym in given):
        if row.known:
            change = update(member).where(member.c.annotator_id == row.id)
            connection.execute(change.values(consented_at=given[row.pseudonym]))
        else:
            new = {"annotator_id": row.id, "campaign_id": campaign.id, "consented_at": given[row.pseudonym]}
            connection.execute(insert(member), new)


def pass_on_answers(database: Database, campaign: Campaign) -> None:
    """`take_over_answers` in the study's other campaigns, under one lock at a time."""
    if campaign.settings.study is None:
        return
    with database.read() as connection:
        others = [each for each in study_of(connection, campaign).campaigns if each.id != campaign.id]
    for other in others:
        with writing(database, other) as (connection, now):
            take_over_answers(connection, now)
