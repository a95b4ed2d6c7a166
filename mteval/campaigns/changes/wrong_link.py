"""Setting aside what was done through a link that reached the wrong person.

In each campaign that the link opened, a new, excluded annotator stands for whoever used it. So that work
leaves the figures and the pay, and is not lost.
"""

import math
import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, select, update

from mteval.campaigns.changes.log import log_change, undoable_in_study
from mteval.campaigns.judgments.reassessing import reassess
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.people.roster import SET_ASIDE, Link, find_everywhere
from mteval.campaigns.people.studies import Membership
from mteval.campaigns.people.tokens import Role, issue_token, revoke_tokens
from mteval.campaigns.winner.analyses import review
from mteval.errors import ConflictError, Message, NotFoundError, listed, plural, with_option
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.database import Database
from mteval.store.tables.crowd import member
from mteval.store.tables.rulings import dispute_view, open_dispute, ruling


@dataclass(frozen=True)
class _Use:
    """A link in one campaign."""

    annotator_id: int
    #: The key of the annotator that it was made for.
    author: str
    #: None once an archive has left its secret behind.
    hash: str | None
    #: When it was made, and when their next one was.
    made: float
    until: float
    #: The items that were judged or ruled on through it, and are not set aside.
    work: int


@dataclass(frozen=True)
class PastLink:
    #: From 1, among the person's links of one role.
    number: int
    uses: list[_Use]

    @property
    def work(self) -> int:
        return sum(use.work for use in self.uses)

    def during(self, moment: ColumnElement[float]) -> ColumnElement[bool]:
        since = self.uses[0].made if self.number > 1 else 0
        return and_(moment >= since, moment < max(use.until for use in self.uses))


def past_links(connection: Connection, theirs: Sequence[Membership], role: Role) -> list[PastLink]:
    """Every link that a person has had in a role, the oldest first."""
    links = defaultdict[str | float, list[_Use]](list)
    uses = [use for _, row in theirs for use in _uses(connection, row, role)]
    hashes = {use.made: use.hash for use in uses if use.hash}
    for use in sorted(uses, key=lambda use: (use.made, use.author)):
        links[use.hash or hashes.get(use.made) or use.made].append(use)
    return [PastLink(number, uses) for number, uses in enumerate(links.values(), 1)]


def _uses(connection: Connection, person: t.AnyRow, role: Role) -> Iterator[_Use]:
    j, r, token = t.judgment.c, ruling.c, t.token.c
    if role == "annotator":
        done = select(func.coalesce(j.author, person.key), j.link, j.item_id, j.showing)
        done = done.where(j.annotator_id == person.id, j.link.is_not(None))
    else:
        done = select(func.coalesce(r.author, person.key), r.link, r.item_id, r.question)
        done = done.where(r.author_id == person.id, r.link.is_not(None))
    work = Counter((author, made) for author, made, *_ in set(map(tuple, connection.execute(done))))
    tokens = select(func.coalesce(token.made_for, person.key), token.created_at, token.hash)
    issued = connection.execute(tokens.where(token.annotator_id == person.id, token.role == role))
    links = dict.fromkeys(work) | {(author, made): digest for author, made, digest in issued}
    for (author, made), digest in links.items():
        until = min((later for whose, later in links if whose == author and later > made), default=math.inf)
        yield _Use(person.id, author, digest, made, until, work[author, made])


def replace_and_set_aside(
    database: Database, within: str, name: str, role: Role = "annotator", number: int | None = None
) -> tuple[Link, str]:
    """A new link, and a sentence on what was set aside, in all the campaigns that the old one opened.

    ``number`` is that of one of `past_links`, by default the latest through which anything was done.
    """
    with undoable_in_study(database, within, "assignments") as (connection, study):
        theirs = find_everywhere(connection, study, within, name, one=True)
        name = theirs[0].row.name
        if not (links := past_links(connection, theirs, role)):
            raise ConflictError(f'"{name}" never had a link as {role}, so nothing was done through one.')
        if number is not None and not 0 < number <= len(links):
            raise NotFoundError(f'There is no link {number}: "{name}" has had {len(links)} as {role}.')
        used = [each for each in links if any(_was_used(connection, each, use, role) for use in each.uses)]
        link = links[number - 1] if number else (used or links)[-1]
        what, stranger = "judgment" if role == "annotator" else "ruling", f"set-aside-{secrets.token_hex(3)}"
        if link in used:
            work = plural(link.work, what) + (f" of link {link.number}" if links[1:] else "")
            worked = {use.annotator_id for use in link.uses if use.work}
            where = listed((campaign.name for campaign, row in theirs if row.id in worked), 30)
            work += f" in {where}" if theirs[1:] and worked else ""
            done = f'Replaced the link of "{name}", and set aside {work} as "{stranger}".'
        else:
            done = f'Replaced the link of "{name}". There was no {what} to set aside.'
        said, strangers = [done], dict[int, t.AnyRow]()
        for campaign, row in theirs:
            _take_back_work(connection, row, role, only_link=len(links) == 1)
            if added := _add_strangers(connection, row, link, role, stranger):
                strangers[row.id] = added[0]
            about = [f"links {row.key}", *(f"set-aside {each.key}" for each in added)]
            log_change(connection, campaign, done, about, [f"person {row.key}"])
            reassess(connection, campaign)
            said += review(connection, campaign, "setting work aside")
        if strangers:
            first, *same = strangers.values()
            one_person = update(t.annotator).where(t.annotator.c.id.in_([each.id for each in same]))
            connection.execute(one_person.values(pseudonym=first.pseudonym))
        if role == "annotator":
            _start_again(connection, [row.id for _, row in theirs], list(strangers), link)
        if others := [f"link {each.number} ({plural(each.work, what)})" for each in used if each != link]:
            said.append(
                f"The work through {', '.join(others)} stays. Choose a link " + with_option("--link") + "."
            )
        opened = [row.id for _, row in theirs if revoke_tokens(connection, role, row.id)]
        token = issue_token(
            connection, role, *(opened or dict.fromkeys(use.annotator_id for use in link.uses))
        )
        return Link(name, token, bool(opened)), Message(" ").join(said)


def _take_back_work(connection: Connection, person: t.AnyRow, role: Role, *, only_link: bool) -> None:
    if role == "annotator":
        release_leases(connection, person.campaign_id, t.annotator.c.id == person.id)
        return
    connection.execute(delete(open_dispute).where(open_dispute.c.adjudicator_id == person.id))
    if only_link:
        connection.execute(delete(dispute_view).where(dispute_view.c.annotator_id == person.id))


def _skipped_through(link: PastLink, person: int) -> ColumnElement[bool]:
    """A skip does not name its link, so its time must tell, and the links of its batch's judgments."""
    a, beside, j = t.assignment.c, t.assignment.alias().c, t.judgment.c
    judged = (beside[name] == j[name] for name in ("item_id", "annotator_id", "showing"))
    links = (
        exists()
        .where(beside.annotator_id == person, beside.batch == a.batch, *judged)
        .correlate(t.assignment)
    )
    made = [use.made for use in link.uses]
    its_batch = links.where(j.link.in_(made)) | ~links.where(j.link.not_in(made))
    return and_(a.annotator_id == person, a.state == "skipped", link.during(a.changed_at), its_batch)


def _was_used(connection: Connection, link: PastLink, use: _Use, role: Role) -> bool:
    skips = select(func.count()).where(_skipped_through(link, use.annotator_id))
    return bool(use.work or (role == "annotator" and connection.scalar(skips)))


def _add_strangers(
    connection: Connection, person: t.AnyRow, link: PastLink, role: Role, name: str
) -> list[t.AnyRow]:
    """There are several only if the link was given to two people who are merged now."""
    added: list[t.AnyRow] = []
    for use in link.uses:
        if use.annotator_id != person.id or not _was_used(connection, link, use, role):
            continue
        row = {
            "campaign_id": person.campaign_id,
            "name": f"{name}-{len(added)}" if added else name,
            "kind": person.kind,
            "link_of": use.author,
            "link": use.made,
            **dict.fromkeys(("created_at", "excluded_at"), time.time()),
            "excluded_reason": SET_ASIDE,
        }
        [stranger] = insert_with_ids(connection, t.annotator, [row])
        if role == "annotator":
            skips = update(t.assignment).where(_skipped_through(link, person.id))
            connection.execute(skips.values(annotator_id=stranger))
        added += connection.execute(select(t.annotator).where(t.annotator.c.id == stranger))
    return added


def _start_again(connection: Connection, people: list[int], reached: list[int], link: PastLink) -> None:
    """A stranger cannot consent, qualify or give a background for them. They worked as those ``reached``."""
    a, theirs = t.assignment.c, update(member).where(member.c.annotator_id.in_(people))
    connection.execute(theirs.where(link.during(member.c.consented_at)).values(consented_at=None))
    real = select(a.annotator_id).where(a.annotator_id.in_(people), a.state == "judged", a.showing == 0)
    worked = set(connection.scalars(real.distinct()))
    afresh = theirs.where(member.c.annotator_id.in_(set(reached) - worked))
    connection.execute(afresh.values(stage=None, attempts=0, batches=0, ending=None))
    if not worked:
        connection.execute(theirs.values(background=None))
