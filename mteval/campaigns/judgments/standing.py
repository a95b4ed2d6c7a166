"""What counts, as one function of the facts and the present settings.

The facts are who gave a judgment or ruling, through which link or import, when, and which of its item's
assignments it filled. The settings are merges, exclusions, links that are set aside, withdrawn imports and
targets. A judgment's annotator, revision, standing and purpose only cache what `_standings` makes of those,
as a ruling's author and `latest` do.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, update

from mteval.campaigns.judgments.counting import HELD, PLANNED
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.rulings import ruling

#: A judgment's row, with its item's `capacity`, `planned` and `held`.
_Revision = t.AnyRow


class People:
    """A campaign's annotators, and whose work is whose."""

    def __init__(self, connection: Connection, campaign_id: int) -> None:
        columns = t.annotator.c[
            "id", "key", "name", "pseudonym", "excluded_at", "merged_into", "link_of", "link"
        ]
        ours = select(*columns).where(t.annotator.c.campaign_id == campaign_id)
        rows = connection.execute(ours.order_by(t.annotator.c.id)).all()
        self.by_id, self._by_key = {row.id: row for row in rows}, {row.key: row for row in rows}
        self._strangers = {(row.link_of, row.link): row for row in rows if row.link is not None}

    def author(self, stored_id: int, author: str | None) -> str:
        """The key of whoever gave a judgment or ruling."""
        return str((self._by_key.get(author) or self.by_id[stored_id]).key)

    def owner(self, author: str, link: float | None = None) -> t.AnyRow:
        """Whose work it is now."""
        person = self._strangers.get((author, link)) or self._by_key[author]
        while person.merged_into:
            person = self._by_key[person.merged_into]
        return person

    def merged_into(self, person_id: int) -> list[t.AnyRow]:
        """The other rows whose work is this person's."""
        return [row for row in self.by_id.values() if row.merged_into and self.owner(row.key).id == person_id]


class Standing(NamedTuple):
    annotator_id: int
    revision: int | None
    standing: str
    purpose: str


def _standings(
    revisions: Sequence[_Revision], people: People, closing: int | None
) -> Iterator[tuple[_Revision, Standing]]:
    """Of every judgment of one item. ``closing`` numbers the campaign's closing, or is None while it runs."""
    stacks = defaultdict[tuple[int, int], list[_Revision]](list)
    for row in revisions:
        owner = people.owner(people.author(row.annotator_id, row.author), row.link).id
        if row.withdrawn:
            yield row, Standing(owner, None, "withdrawn", row.purpose)
        else:
            stacks[owner, row.showing].append(row)

    claims = []
    for (owner, showing), stack in stacks.items():
        *earlier, latest = _in_order(stack, people)
        for number, row in enumerate(earlier, 1):
            yield row, Standing(owner, number, "replaced", row.purpose)
        seats = [row.seat for row in (*earlier, latest) if row.seat is not None]
        seat = 0 if showing or 0 in seats else seats[-1] if seats else None
        purpose = latest.purpose if seat == 0 else "extra" if all(r.tie_break for r in stack) else "real"
        standing, person = Standing(owner, len(stack), "counted", purpose), people.by_id[owner]
        if latest.origin == "model":
            yield latest, standing._replace(standing="model")
        elif person.excluded_at is not None and not showing:
            yield latest, standing._replace(standing="excluded")
        elif showing or latest.origin == "automatic":
            yield latest, standing
        else:
            claims.append(_Claim(latest, standing, seat))
    yield from _admitted(claims, closing)


def _in_order(stack: list[_Revision], people: People) -> list[_Revision]:
    """One author's revisions as they were stored, and those of merged authors as they were given."""
    if len(stack) == 1:
        return stack
    reached, times = dict[str, float](), {}
    for row in stack:
        author = people.author(row.annotator_id, row.author)
        times[row.id] = reached[author] = max(row.created_at, reached.get(author, row.created_at))
    return sorted(stack, key=lambda row: times[row.id])


class _Claim(NamedTuple):
    """A person's answer that counts if the item has room for it."""

    row: _Revision
    standing: Standing
    seat: int | None


def _admitted(claims: list[_Claim], closing: int | None) -> Iterator[tuple[_Revision, Standing]]:
    """``claims`` are in the order of their first answers.

    An import counts, and so does the last judgment that filled each assignment. One whose assignment was
    filled again takes any room that is left. A late one takes only room that nobody holds.
    """
    holders = {claim.seat: claim.row.id for claim in claims if claim.seat}
    counted, waiting = list[Standing](), []
    for claim in claims:
        if claim.seat == 0 or claim.row.id in holders.values():
            counted.append(claim.standing)
            yield claim.row, claim.standing
        else:
            waiting.append(claim)
    for row, standing, seat in sorted(waiting, key=lambda claim: claim.seat is None):
        room = row.capacity - len(counted) - (row.held if seat is None else 0)
        if room > 0 and (closing is None or row.closing != closing):
            real = sum(each.purpose == "real" for each in counted)
            counted.append(standing._replace(purpose="real" if real < row.planned else "extra"))
            yield row, counted[-1]
        else:
            yield row, standing._replace(standing="surplus")


_j = t.judgment.c
# Without an import it is a fact, as of an automatic answer that its rule no longer gives.
_WITHDRAWN = func.coalesce(t.judgment_import.c.withdrawn, _j.standing == "withdrawn")
_REVISIONS = (
    select(
        *_j["id", "item_id", "showing", "author", "link", "origin", "seat", "tie_break", "closing"],
        *_j["created_at", *Standing._fields],
        _WITHDRAWN.label("withdrawn"),
        (t.item.c.target + t.item.c.extra).label("capacity"),
        PLANNED.label("planned"),
        HELD.label("held"),
    )
    .select_from(t.judgment.join(t.item).outerjoin(t.judgment_import))
    .where(_j.item_id.in_(bindparam("ids", expanding=True)))
    .order_by(_j.item_id, _j.id)
)
_CLOSING = select(t.campaign.c.closings).where(
    t.campaign.c.id == bindparam("campaign"), t.campaign.c.state == "closed"
)
_SET = update(t.judgment).where(_j.id == bindparam("judgment"))


def misstated(
    connection: Connection, campaign_id: int, item_ids: Iterable[int]
) -> Iterator[tuple[_Revision, Standing]]:
    """The judgments of these items that are stored with another standing than they have."""
    people, closing = None, None
    for ids in chunks(item_ids):
        rows = connection.execute(_REVISIONS, {"ids": ids}).all()
        for _, revisions in groupby(rows, lambda row: row.item_id):
            if people is None:
                people = People(connection, campaign_id)
                closing = connection.scalar(_CLOSING, {"campaign": campaign_id})
            for row, standing in _standings(list(revisions), people, closing):
                if standing != (row.annotator_id, row.revision, row.standing, row.purpose):
                    yield row, standing


def restate(connection: Connection, campaign_id: int, item_ids: Collection[int]) -> set[int]:
    """Store the standings of these items' judgments. Returns the items on which any has changed."""
    if not (wrong := list(misstated(connection, campaign_id, item_ids))):
        return set()
    people = People(connection, campaign_id)
    # No two revisions may share a number or be in force, even briefly.
    for ids in chunks(row.id for row, _ in wrong):
        connection.execute(
            update(t.judgment).where(_j.id.in_(ids)).values(revision=None, standing="withdrawn")
        )
    for some in chunks(wrong):
        rows = [
            {"judgment": row.id, "author": _kept_author(people, row, now.annotator_id), **now._asdict()}
            for row, now in some
        ]
        connection.execute(_SET, rows)
    return {row.item_id for row, _ in wrong}


def _kept_author(people: People, row: t.AnyRow, owner: int) -> str | None:
    """A row names its author from the moment when it passes to someone else."""
    author: str | None = row.author
    return author if owner == row.annotator_id else people.author(row.annotator_id, author)


def misstated_rulings(connection: Connection, campaign_id: int) -> list[tuple[t.AnyRow, int, bool]]:
    """With the owner of each, and whether it is the last word of anyone who is not excluded."""
    columns = ruling.c["id", "item_id", "question", "author", "link", "latest"]
    query = select(*columns, ruling.c.author_id.label("annotator_id")).where(
        ruling.c.campaign_id == campaign_id
    )
    rows, people = (
        connection.execute(query.order_by(ruling.c.revision)).all(),
        People(connection, campaign_id),
    )
    owners = {row.id: people.owner(people.author(row.annotator_id, row.author), row.link) for row in rows}
    last = {(row.item_id, row.question): row.id for row in rows if owners[row.id].excluded_at is None}
    found = ((row, owners[row.id].id, last.get((row.item_id, row.question)) == row.id) for row in rows)
    return [each for each in found if each[1:] != (each[0].annotator_id, each[0].latest)]


def restate_rulings(connection: Connection, campaign_id: int) -> set[int]:
    """As `restate`, for all of the campaign's rulings."""
    wrong, people = misstated_rulings(connection, campaign_id), People(connection, campaign_id)
    for row, owner, latest in sorted(wrong, key=lambda each: each[2]):
        columns = {"author_id": owner, "author": _kept_author(people, row, owner), "latest": latest}
        connection.execute(update(ruling).where(ruling.c.id == row.id).values(columns))
    return {row.item_id for row, *_ in wrong}
