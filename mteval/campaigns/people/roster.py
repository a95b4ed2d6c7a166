"""A campaign's people and their links."""

import secrets
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, exists, func, select, update

from mteval.campaigns.catalog import Campaign, Study, campaign_by_id, changing_study, find_study
from mteval.campaigns.changes.log import journaled, log_change, undoable_in_study
from mteval.campaigns.judgments.counting import NOT_WITHDRAWN
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.people.studies import Membership, join_namesakes, memberships, recognize, same_people
from mteval.campaigns.people.tokens import (
    Role,
    has_researcher_token,
    issue_token,
    revoke_tokens,
    share_tokens,
    with_working_link,
)
from mteval.campaigns.settings import clean_name
from mteval.errors import ConflictError, InputError, NotFoundError, listed, suggest
from mteval.formats.judgments.layout import AUTOMATIC, without_slips
from mteval.formats.text import nfc
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.database import Database
from mteval.store.tables.people import AnnotatorKind

MAX_INVITED = 10_000
#: The reason for excluding an annotator who stands for whoever used someone else's link. They are not paid.
SET_ASIDE = "Done through a link that reached the wrong person."
JUDGED_ASSIGNMENTS = (
    select(func.count())
    .where(t.assignment.c.annotator_id == t.annotator.c.id, t.assignment.c.state == "judged")
    .scalar_subquery()
)
NOT_MERGED = t.annotator.c.merged_into.is_(None)
NOT_AUTOMATIC = NOT_MERGED & (t.annotator.c.kind != "automatic")
A_PERSON = NOT_MERGED & t.annotator.c.kind.not_in(["automatic", "model"])
_THEIRS = t.judgment.c.annotator_id == t.annotator.c.id
#: The campaign knows of them only through imports that are withdrawn.
ONLY_WITHDRAWN = and_(
    exists().where(_THEIRS),
    ~exists().where(_THEIRS, NOT_WITHDRAWN),
    *(~exists().where(each.c.annotator_id == t.annotator.c.id) for each in (t.token, t.assignment)),
)


@dataclass(frozen=True)
class Link:
    """Shown once: the token cannot be read back."""

    name: str
    #: Empty for someone who keeps the link that they have.
    token: str
    #: An earlier link of this person's has stopped working.
    replaces: bool = False
    #: What else the researcher should know.
    note: str = ""

    @property
    def path(self) -> str:
        return f"/j/{self.token}"

    def url(self, base: str) -> str:
        return base.rstrip("/") + self.path


@dataclass(frozen=True)
class Person:
    name: str
    #: None unless they are excluded.
    excluded_reason: str | None


def person_name(typed: str) -> str:
    if (name := clean_name(typed, "a person")) == AUTOMATIC:
        raise InputError(f'The name "{AUTOMATIC}" is kept for automatic answers. Choose another.')
    return name


def check_told_apart(names: Iterable[str], known: Collection[str]) -> None:
    """Refuse a new name that differs from another only in case, spacing or a stray mark."""
    spellings = {without_slips(name): name for name in known}
    for name in names:
        if name not in known and (other := spellings.setdefault(without_slips(name), name)) != name:
            raise ConflictError(
                f'"{name}" looks like "{other}". Spell it alike for the same person, '
                "or add a surname for another."
            )


def annotator_ids(
    connection: Connection, campaign_id: int, *conditions: ColumnElement[bool]
) -> dict[str, int]:
    people = select(t.annotator.c.name, t.annotator.c.id).where(t.annotator.c.campaign_id == campaign_id)
    return {row.name: row.id for row in connection.execute(people.where(NOT_MERGED, *conditions))}


def ensure_annotators(
    connection: Connection, campaign_id: int, names: Iterable[str], kinds: Mapping[str, AnnotatorKind] = {}
) -> dict[str, int]:
    """The ids of all the campaign's annotators, after adding new ``names``: as people, or by ``kinds``."""
    ids = annotator_ids(connection, campaign_id)
    new = [name for name in dict.fromkeys(names) if name not in ids]
    rows = [
        {
            "campaign_id": campaign_id,
            "name": name,
            "kind": kinds.get(name, "person"),
            "created_at": time.time(),
        }
        for name in new
    ]
    added = dict(zip(new, insert_with_ids(connection, t.annotator, rows), strict=True))
    if added:
        recognize(connection, campaign_by_id(connection, campaign_id), added)
    return ids | added


def merged_columns(heir: t.AnyRow) -> dict[str, str]:
    """Of a row whose work is the ``heir``'s. It gives up its name, which may be used again."""
    return {"merged_into": heir.key, "name": f"merged-{secrets.token_hex(5)}"}


def recount_judged(connection: Connection, whose: ColumnElement[bool]) -> None:
    connection.execute(update(t.annotator).where(whose).values(judged=JUDGED_ASSIGNMENTS))


def find_person(connection: Connection, campaign_id: int, name: str) -> int:
    ids = annotator_ids(connection, campaign_id, NOT_AUTOMATIC)
    if (found := ids.get(nfc(name).strip())) is None:
        raise NotFoundError(f'The campaign has nobody called "{name}". {suggest(name, ids)}')
    return found


def person_row(connection: Connection, campaign_id: int, name: str) -> t.AnyRow:
    named = t.annotator.c.id == find_person(connection, campaign_id, name)
    return connection.execute(select(t.annotator).where(named)).one()


def person_by_id(connection: Connection, campaign_id: int, person_id: int) -> Person:
    query = select(*t.annotator.c["name", "excluded_reason"]).where(
        t.annotator.c.campaign_id == campaign_id,
        t.annotator.c.id == person_id,
        NOT_AUTOMATIC,
    )
    if (row := connection.execute(query).first()) is None:
        raise NotFoundError("The campaign has no such person.")
    return Person(**row._asdict())


def link_holders(connection: Connection, campaign_id: int, role: Role) -> dict[str, bool]:
    """Everyone who was ever given a link of this role, and whether they have one that works."""
    query = (
        select(t.annotator.c.name, t.token.c.revoked_at)
        .join(t.token)
        .where(t.annotator.c.campaign_id == campaign_id, t.token.c.role == role)
        .order_by(t.annotator.c.id, t.token.c.id)
    )
    links = connection.execute(query).all()
    working = {name for name, revoked_at in links if revoked_at is None}
    return {name: name in working for name, _ in links}


def invite(
    database: Database,
    campaign_name: str,
    names: Sequence[str],
    role: Role = "annotator",
    *,
    replace: bool = True,
    kind: AnnotatorKind = "person",
    only: Sequence[str] = (),
) -> list[Link]:
    """A link for each name, to a campaign or to a study's campaigns, or ``only`` some of those.

    Someone whose link lacks one of the campaigns keeps the link, which then opens that too. Someone whose
    link opens them all keeps their work and gets a new link; without ``replace`` they are refused instead.
    """
    if not 0 < len(names) <= MAX_INVITED:
        raise InputError(f"Give at least one name, and at most {MAX_INVITED:,} at a time.")
    names = [person_name(name) for name in names]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Each person needs a name of their own, but these stand twice: {listed(repeated)}.")
    with changing_study(database, campaign_name) as (connection, study):
        named, ids = find_study(connection, campaign_name), []
        check_told_apart(names, {name for each in study.ids for name in annotator_ids(connection, each)})
        joined = join_namesakes(connection, named, names) if named.name else []
        for campaign in _chosen(named, only):
            if models := annotator_ids(connection, campaign.id, t.annotator.c.kind == "model").keys() & names:
                raise ConflictError(
                    f'"{min(models)}" is a language model in this campaign. Choose another name.'
                )
            ids.append(ensure_annotators(connection, campaign.id, names, dict.fromkeys(names, kind)))
        same = same_people(connection, study)
        theirs = {name: same[ids[0][name]] for name in names}
        links = {
            name: _let_in(connection, role, name, [each[name] for each in ids], theirs[name])
            for name in names
        }
        if (linked := [name for name in names if links[name] is None]) and not replace:
            raise ConflictError(
                f"Nobody was invited, since these have a working link already: {listed(linked)}. "
                "Leave them out, or replace their link."
            )
        # Only a replacement is a change. Undoing it must not shut out those who were invited beside it.
        with journaled(connection, *study.campaigns) if linked else nullcontext():
            made = [links[name] or _replace_link(connection, role, name, theirs[name]) for name in names]
    notes = {name: f"The campaigns' people called {name} are one person now. " for name in joined}
    return [
        Link(each.name, each.token, each.replaces, (notes.get(each.name, "") + each.note).strip())
        for each in made
    ]


def _chosen(study: Study, only: Sequence[str]) -> list[Campaign]:
    wanted = [nfc(name).strip() for name in only]
    if unknown := [name for name in wanted if name not in study.names]:
        whole = study.name or study.names[0]
        raise NotFoundError(f'"{whole}" has no campaign "{unknown[0]}". {suggest(unknown[0], study.names)}')
    return [each for each in study.campaigns if not wanted or each.name in wanted]


def _let_in(
    connection: Connection, role: Role, name: str, wanted: list[int], theirs: Mapping[int, Campaign]
) -> Link | None:
    """None if their link opens all of ``wanted`` already. ``theirs`` are all their ids in the study."""
    linked = with_working_link(connection, role, theirs)
    opened = [each for each in theirs if each in linked or each in wanted]
    if not linked:
        return Link(name, issue_token(connection, role, *opened))
    if len(linked) == len(opened):
        return None
    share_tokens(connection, role, opened)
    campaigns = listed((theirs[each].name for each in opened), 30)
    return Link(name, "", note=f"{name} needs no new link. Theirs now opens: {campaigns}.")


def _replace_link(connection: Connection, role: Role, name: str, theirs: Mapping[int, Campaign]) -> Link:
    linked = with_working_link(connection, role, theirs)
    # Even where it was revoked, since undoing that must not bring it back now.
    for each in theirs:
        revoke_tokens(connection, role, each)
        _log_link(connection, theirs[each], each, f'Replaced the {role} link of "{name}".')
    return Link(name, issue_token(connection, role, *linked), replaces=True)


def revoke(database: Database, campaign_name: str, names: Sequence[str], role: Role | None = None) -> None:
    """End these people's links to a campaign or a study, of one role or of both.

    Their work stays, and what they hold is released.
    """
    roles: list[Role] = [role] if role else ["annotator", "adjudicator"]
    with undoable_in_study(database, campaign_name) as (connection, _):
        study = find_study(connection, campaign_name)
        for name in dict.fromkeys(nfc(name).strip() for name in names):
            theirs = find_in_study(connection, study, name)
            if not any(with_working_link(connection, each, theirs) for each in roles):
                raise ConflictError(f"{name} has no working {' or '.join(roles)} link, so none was revoked.")
            for person, campaign in theirs.items():
                if ended := [each for each in roles if revoke_tokens(connection, each, person)]:
                    _log_link(connection, campaign, person, f'Revoked the link of "{name}".')
                if "annotator" in ended:
                    release_leases(connection, campaign.id, t.annotator.c.id == person)


def _log_link(connection: Connection, campaign: Campaign, person: int, text: str) -> None:
    key = connection.scalar(select(t.annotator.c.key).where(t.annotator.c.id == person))
    log_change(connection, campaign, text, [f"links {key}"], [f"person {key}"])


def find_in_study(connection: Connection, study: Study, name: str) -> dict[int, Campaign]:
    """The annotator id of that name in each campaign that has it."""
    ids = {each.id: annotator_ids(connection, each.id, NOT_AUTOMATIC) for each in study.campaigns}
    if not (found := {ids[each.id][name]: each for each in study.campaigns if name in ids[each.id]}):
        whole, known = "study" if study.name else "campaign", (name for own in ids.values() for name in own)
        raise NotFoundError(f'The {whole} has nobody called "{name}". {suggest(name, known)}')
    return found


def find_everywhere(
    connection: Connection, study: Study, within: str, name: str, *, one: bool = False
) -> list[Membership]:
    """Whoever the campaign or study ``within`` calls ``name``: there first, then in the rest of ``study``.

    With ``one``, namesakes who have not been joined are refused.
    """
    named = find_in_study(connection, find_study(connection, within), nfc(name).strip())
    pseudonyms = set(connection.scalars(select(t.annotator.c.pseudonym).where(t.annotator.c.id.in_(named))))
    if one and len(pseudonyms) > 1:
        raise ConflictError(f'The study has several people called "{name}". Name the campaign instead.')
    return sorted(memberships(connection, study, pseudonyms), key=lambda each: each.row.id not in named)


def researcher_link(database: Database) -> Link:
    """A link to the console, for every campaign of the database. It replaces the earlier one."""
    with database.write() as connection:
        replaces = revoke_tokens(connection, "researcher", None)
        return Link("researcher", issue_token(connection, "researcher", None), replaces)


def first_researcher_link(database: Database) -> Link | None:
    """A link to the console, unless one works already."""
    with database.write() as connection:
        if has_researcher_token(connection):
            return None
        return Link("researcher", issue_token(connection, "researcher", None))
