"""The names that people once had, so that an old file neither brings one back nor makes a second person.

Of an erased name only a salted scrypt digest is kept. That can confirm a guess, but cannot be read.
"""

import hashlib
import math
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, insert, select, update

from mteval.campaigns.catalog import Campaign, Study, study_of
from mteval.campaigns.judgments.standing import People
from mteval.campaigns.people.studies import people_of, pseudonyms_by_name
from mteval.store import tables as t


def remember_name(connection: Connection, person: int, name: str) -> None:
    connection.execute(insert(t.former_name).values(annotator_id=person, name=name))


def forget_names(connection: Connection, campaign_id: int, people: Collection[int]) -> None:
    """Keep only a digest of each name that these people have had."""
    rows = _former_names(connection, [campaign_id])
    # One salt for the campaign, so that looking a name up costs one digest however many were erased.
    salt = next((row.salt for row in rows if row.salt), secrets.token_hex(16))
    theirs = [row for row in rows if row.name and row.annotator_id in people]
    # About one other name in a hundred fits any hint, however many there are.
    digits = 2 + math.ceil(math.log(max(len(theirs) + sum(bool(row.salt) for row in rows), 1), 16))
    for row in theirs:
        digest = {
            "name": None,
            "salt": salt,
            "digest": _digest(row.name, salt),
            "hint": _hint(row.name, salt)[:digits],
        }
        connection.execute(update(t.former_name).where(t.former_name.c.id == row.id).values(digest))


def present_names(connection: Connection, campaign: Campaign, names: Iterable[str]) -> dict[str, str]:
    """Map each former name in ``names`` to the present name of the person who had it last.

    They may have had it in another campaign of the study, unless someone there has it now.
    """
    study = study_of(connection, campaign)
    if not (rows := _former_names(connection, study.ids)):
        return {}
    people = {each: People(connection, each) for each in study.ids}
    in_use, salts = pseudonyms_by_name(connection, study), {row.salt for row in rows if row.salt}
    here = {key: own[0].name for key, own in people_of(connection, Study(None, (campaign,))).items()}
    hints, known, present = tuple({row.hint or "" for row in rows if row.salt}), defaultdict(list), {}
    for row in rows:
        known[row.name or row.digest].append(row)
    for name in names:
        forms = (name, *(_digest(name, salt) for salt in salts if _hint(name, salt).startswith(hints)))
        had = [
            row
            for form in forms
            for row in known[form]
            if row.campaign_id == campaign.id or name not in in_use
        ]
        if last := max(had, key=lambda row: (row.campaign_id == campaign.id, row.id), default=None):
            theirs = people[last.campaign_id]
            owner = theirs.owner(theirs.by_id[last.annotator_id].key)
            present[name] = here.get(owner.pseudonym, owner.name)
    return present


def _former_names(connection: Connection, campaign_ids: Collection[int]) -> Sequence[t.AnyRow]:
    query = select(t.former_name, t.annotator.c.campaign_id).join(t.annotator).order_by(t.former_name.c.id)
    return connection.execute(query.where(t.annotator.c.campaign_id.in_(campaign_ids))).all()


def _hint(name: str, salt: str) -> str:
    return hashlib.sha256(f"{salt}:{name}".encode()).hexdigest()


def _digest(name: str, salt: str) -> str:
    return hashlib.scrypt(name.encode(), salt=salt.encode(), n=2**12, r=8, p=1, dklen=16).hex()
