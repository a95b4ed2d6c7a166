"""Carrying an undo through to the links and names that its journals do not know.

Inviting someone to a further campaign is no change, so it copies whatever links and name they have then.
"""

import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, exists, func, select, update

from mteval.campaigns.catalog import Campaign, Study, campaign_by_id
from mteval.campaigns.changes.log import Change
from mteval.campaigns.judgments.reassessing import reassess
from mteval.campaigns.people.former_names import remember_name
from mteval.campaigns.people.roster import annotator_ids, merged_columns
from mteval.campaigns.people.studies import memberships
from mteval.campaigns.people.tokens import share_tokens
from mteval.campaigns.winner.analyses import review
from mteval.errors import ConflictError, as_option
from mteval.store import tables as t
from mteval.store.bulk import insert_with_ids
from mteval.store.tables.rulings import ruling


class PeopleBefore:
    """The names and the working links, just before an undo."""

    def __init__(self, connection: Connection, study: Study) -> None:
        self._connection, self._study = connection, study
        self._people = self._load_people()
        self._working = {row.id for row in self._load_tokens() if row.revoked_at is None}

    def carry_through(self, line: Change, reached: Collection[int]) -> list[str]:
        """Once ``line`` is undone in the campaigns ``reached``. Says what work has changed hands."""
        people = self._load_people()
        if line.undoes:
            self._check_whole(people, reached)
        self._follow_names(people, line.created_at)
        self._follow_replaced_links()
        return self._part_links(people)

    def _load_people(self) -> dict[int, t.AnyRow]:
        ours = select(t.annotator).where(t.annotator.c.campaign_id.in_(self._study.ids))
        return {row.id: row for row in self._connection.execute(ours)}

    def _load_tokens(self) -> Sequence[t.AnyRow]:
        ours = select(t.token).join(t.annotator).where(t.annotator.c.campaign_id.in_(self._study.ids))
        return self._connection.execute(ours.order_by(t.token.c.id)).all()

    def _check_whole(self, people: Mapping[int, t.AnyRow], reached: Collection[int]) -> None:
        """Two people who are made one again must be one in every campaign."""
        before, now = (
            {row.pseudonym for row in each.values() if row.campaign_id in reached and not row.merged_into}
            for each in (self._people, people)
        )
        absorbed = before - now
        if left := [row for row in people.values() if row.pseudonym in absorbed and not row.merged_into]:
            row = left[0]
            where = campaign_by_id(self._connection, row.campaign_id).name
            raise ConflictError(
                f'Nothing was undone, since "{row.name}" has come into "{where}" meanwhile. Merge the two '
                "people instead (" + as_option("--merge") + ")."
            )

    def _follow_names(self, people: Mapping[int, t.AnyRow], since: float) -> None:
        """A name that is given up stays known if a file has brought judgments under it."""
        renamed = {
            (was.pseudonym, was.name): now.name
            for key, was in self._people.items()
            if (now := people[key]).pseudonym == was.pseudonym and not (was.merged_into or now.merged_into)
            if now.name != was.name
        }
        for row in people.values():
            if name := renamed.get((row.pseudonym, row.name)):
                if name in annotator_ids(self._connection, row.campaign_id):
                    raise ConflictError(f'Nothing was undone, since the name "{name}" is in use again.')
                self._connection.execute(update(t.annotator).filter_by(id=row.id).values(name=name))
        imported = (
            select(t.judgment.c.id).join(t.judgment_import).where(t.judgment_import.c.created_at > since)
        )
        for was in (was for was in self._people.values() if (was.pseudonym, was.name) in renamed):
            if self._connection.scalar(imported.where(t.judgment.c.annotator_id == was.id).limit(1)):
                remember_name(self._connection, was.id, was.name)

    def _follow_replaced_links(self) -> None:
        """Where one link has ended and another works again, that holds in every campaign."""
        tokens = self._load_tokens()
        working = [row for row in tokens if row.revoked_at is None]
        revived = {(row.annotator_id, row.role) for row in working if row.id not in self._working}
        ended = (row for row in tokens if row.id in self._working and row.revoked_at is not None)
        replaced = {row.hash: row.annotator_id for row in ended if (row.annotator_id, row.role) in revived}
        for row in (row for row in working if row.hash in replaced):
            self._end(row)
            share_tokens(self._connection, row.role, [replaced[row.hash], row.annotator_id])

    def _part_links(self, people: Mapping[int, t.AnyRow]) -> list[str]:
        """Once two people are parted again, each link and its work are theirs for whom it was made."""
        holders, news = dict[str, t.AnyRow](), defaultdict[int, list[str]](list)
        for row in self._load_tokens():
            opened = people[row.annotator_id]
            if opened.merged_into:
                self._end(row)
            elif (holder := holders.setdefault(row.hash, opened)).pseudonym != opened.pseudonym:
                self._end(row)
                if self._has_work(row):
                    campaign = campaign_by_id(self._connection, opened.campaign_id)
                    name = self._hand_over(campaign, row, opened, holder)
                    news[campaign.id].append(
                        f'In {campaign.name}, what came through the link of "{holder.name}" '
                        f'meanwhile is now that of "{name}".'
                    )
        for key, sentences in news.items():
            reassess(self._connection, campaign := campaign_by_id(self._connection, key))
            sentences += review(self._connection, campaign, "an undo")
        return [sentence for sentences in news.values() for sentence in sentences]

    def _end(self, token: t.AnyRow) -> None:
        ended = func.coalesce(t.token.c.revoked_at, time.time())
        self._connection.execute(update(t.token).filter_by(id=token.id).values(revoked_at=ended))

    def _has_work(self, token: t.AnyRow) -> bool:
        whose = t.judgment.c.annotator_id if token.role == "annotator" else ruling.c.author_id
        done = exists().where(whose == token.annotator_id, whose.table.c.link == token.created_at)
        return bool(self._connection.scalar(select(done)))

    def _hand_over(self, campaign: Campaign, token: t.AnyRow, opened: t.AnyRow, holder: t.AnyRow) -> str:
        """Add an annotator who stands for the link's user, as a set-aside does. Returns whose work it is."""
        row = {"campaign_id": campaign.id, "kind": holder.kind, "created_at": time.time()}
        row |= {"link_of": token.made_for or opened.key, "link": token.created_at}
        if own := memberships(self._connection, Study(None, (campaign,)), [holder.pseudonym]):
            name: str = own[0].row.name
            row |= merged_columns(own[0].row)
        else:
            taken = holder.name in annotator_ids(self._connection, campaign.id)
            name = f"{holder.name} {secrets.token_hex(2)}" if taken else holder.name
            row |= {"name": name, "pseudonym": holder.pseudonym}
        insert_with_ids(self._connection, t.annotator, [row])
        return name
