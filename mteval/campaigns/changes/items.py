"""Which items a campaign should have, and bringing the stored items and outputs in line with that.

An item that anyone has been handed is never deleted. It is retired, so that an answer on its way is still
kept, and no open page holds an id that has passed to another text.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import eq
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, exists, func, select, update

from mteval.campaigns.adjudication.tiebreaks import recount
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.changes.difference import Difference, version_of
from mteval.campaigns.changes.pairs import PairPlanner, pair_of
from mteval.campaigns.changes.rechecks import follow_originals
from mteval.campaigns.corpus import item_key
from mteval.campaigns.creation.draft import Draft
from mteval.campaigns.creation.sampling import targets_by_queue_position
from mteval.campaigns.judgments.counting import (
    FILLED,
    FILLS_AN_ASSIGNMENT,
    HELD,
    LEASED,
    NOT_WITHDRAWN,
    PLANNED,
)
from mteval.campaigns.judgments.vacancies import rewind_cursors, settle
from mteval.campaigns.people.roster import SET_ASIDE
from mteval.campaigns.suites.automatic import store_automatic
from mteval.store import tables as t
from mteval.store.bulk import chunks, insert_many, insert_with_ids
from mteval.store.ownership import delete_rows
from mteval.store.tables.rulings import open_dispute, ruling

_SET_ITEM = update(t.item).where(t.item.c.id == bindparam("item"))


class StoredItem(NamedTuple):
    id: int
    kind: str
    translation: str
    other: str | None
    target: int
    extra: int
    turn: int
    segment: str
    #: Its target, or the one that it had before it was stopped.
    planned: int
    #: The judgments that fill its assignments, and how many of those break a tie.
    filled: int
    tie_breaks: int
    #: How many of the others came late, and count only as long as there is room.
    late: int


#: The item of each stored output, by system and segment id. None outside the sample.
Links = dict[str, dict[str, int | None]]
#: Stored items that a system may take, by segment id and version.
Offer = dict[tuple[str, Hashable], StoredItem]


@dataclass(eq=False, slots=True)
class Item:
    """An item that a segment should have."""

    segment: str
    translation: str
    #: The stored item that serves as this one. None if it must be made.
    row: StoredItem | None
    systems: list[str] = field(default_factory=list)
    target: int = 0
    #: What a suite's samples answer, if anything.
    automatic: int | None = None
    #: The second translation of a pair, which lists no systems.
    other: str | None = None

    @property
    def is_new(self) -> bool:
        """Whether it is made, or comes back from being retired."""
        return self.row is None or self.row.kind == "retired"


def judged_items(campaign: Campaign) -> Select[int]:
    """The ids of the items whose texts a judgment rests on, even one that does not count now.

    An automatic answer is no such judgment, since the rule can give it again.
    """
    judged = exists().where(t.judgment.c.item_id == t.item.c.id, t.judgment.c.origin != "automatic")
    return select(t.item.c.id).where(t.item.c.campaign_id == campaign.id, judged)


def is_judged(connection: Connection, campaign: Campaign) -> bool:
    return connection.scalar(judged_items(campaign).limit(1)) is not None


def has_own_judgments(connection: Connection, campaign: Campaign) -> bool:
    """Whether any judgment is neither automatic, withdrawn nor set aside."""
    ours = (
        t.annotator.c.campaign_id == campaign.id,
        t.annotator.c.excluded_reason.is_distinct_from(SET_ASIDE),
    )
    own = (
        select(t.judgment.c.id)
        .join(t.annotator)
        .where(*ours, NOT_WITHDRAWN, t.judgment.c.origin != "automatic")
    )
    return connection.scalar(own.limit(1)) is not None


def judgments_due(connection: Connection, campaign: Campaign) -> Counter[int]:
    """How many judgments each item still needs, those on lease included."""
    due = select(t.item.c.id, t.item.c.free + HELD).where(t.item.c.campaign_id == campaign.id)
    return Counter({item: number for item, number in connection.execute(due) if number})


def plan_items(difference: Difference, rows: Mapping[int, StoredItem], links: Links) -> Iterator[Item]:
    """The items that each sampled segment should have. ``rows`` are the stored ones, by id."""
    draft, offers = difference.new, _offers(difference, rows, links)
    for at, key in enumerate(difference.after):
        if key not in difference.queue_positions:
            continue
        items: dict[Hashable, Item] = {}
        for system, texts in draft.corpus.outputs.items():
            version = key, difference.versions[system][key]
            row = next((offer[version] for offer in offers[system] if version in offer), None)
            merges = draft.settings.merge_identical and system not in draft.judge_again
            identity = row.id if row else version if merges else system
            items.setdefault(identity, Item(key, texts[at], row)).systems.append(system)
        yield from items.values()


def plan_pairs(difference: Difference, rows: Iterable[StoredItem]) -> Iterator[Item]:
    """The pairs that the sample should have, with their targets. ``rows`` are the stored pairs.

    From the first judgment on, the plan only grows. A pair outside it, as an import may bring, has no target.
    """
    planner, targets = PairPlanner(difference), _targets(difference.new, difference.queue_positions)
    before = _targets(*difference.planned_for or (difference.old, difference.old_queue_positions))
    stored = {pair_of(row.segment, row.translation, row.other or ""): row for row in rows}
    kept = {pair: row for pair, row in stored.items() if difference.judged and planner.is_possible(pair)}
    planned = [pair for pair, row in kept.items() if row.planned]
    missing = dict.fromkeys(planner.missing(planned))
    for pair in missing:
        segment, (translation, other) = pair[0], planner.translations(pair)
        yield Item(segment, translation, stored.get(pair), target=targets[segment], other=other)
    compared = {(key, text) for key, texts in (*planned, *missing) if len(texts) == 2 for text in texts}
    for pair, row in kept.items():
        if pair not in missing:
            follows = row.planned and targets[row.segment] != before.get(row.segment)
            target = targets[row.segment] if follows else row.planned
            if len(pair[1]) == 1 and (row.segment, *pair[1]) in compared:
                # Its systems now tie for whoever compares their text with another.
                target = 0
            yield Item(row.segment, row.translation, row, target=target, other=row.other)


def _offers(difference: Difference, rows: Mapping[int, StoredItem], links: Links) -> dict[str, list[Offer]]:
    """Where each system looks for an item: among its own, then other systems', then the retired ones."""
    draft, settings, outputs = difference.new, difference.new.settings, difference.new.corpus.outputs
    returning = {name: difference.versions[name] for name in difference.added_systems if links[name]}
    held: dict[str, Offer] = {
        system: {(key, versions[key]): rows[item] for key, item in links[system].items() if item}
        for system, versions in (returning | difference.old_versions).items()
        if "merge_identical" not in difference.settings
    }
    retired: Offer = {
        (row.segment, version_of(draft, row.segment, row.translation)): row
        for row in sorted(rows.values(), key=lambda row: (row.filled, row.id))
        # A retired item does not remember its document or its system.
        if row.kind == "retired" and settings.unit == "segment" and settings.merge_identical
    }
    lent = held if settings.merge_identical else {system: _begun(offer) for system, offer in held.items()}
    offers = {}
    for system, texts in outputs.items():
        offers[system] = [held.get(system, {})]
        if system not in draft.judge_again and (
            settings.merge_identical or system in difference.added_systems
        ):
            # The most similar system goes first, since it is probably the previous version.
            likeness = {other: sum(map(eq, texts, outputs[other])) for other in lent}
            offers[system] += [
                *(lent[other] for other in sorted(lent, key=likeness.__getitem__)[::-1]),
                retired,
            ]
    return offers


def _begun(offer: Offer) -> Offer:
    """The items that have a counted judgment, with the rest of their documents."""
    versions = {version for (_, version), row in offer.items() if row.filled}
    return {(key, version): row for (key, version), row in offer.items() if version in versions}


def store_items(
    connection: Connection,
    campaign: Campaign,
    difference: Difference,
    systems: Mapping[str, int],
    segments: Mapping[str, int],
) -> list[Item]:
    """Store the outputs, items, targets and automatic answers, and return the items, if any may change.

    ``systems`` and ``segments`` are stored already, and give the rows' ids.
    """
    if not difference.changes_items:
        return []
    for name, keys in difference.retranslated.items():
        _delete_outputs(connection, systems[name], (segments[key] for key in keys))
    rows, links = _stored_items(connection, campaign), _links(connection, systems)
    singles = {number: row for number, row in rows.items() if row.other is None}
    items = list(plan_items(difference, singles, links)) if campaign.protocol.about(1) else []
    _set_targets(difference, items)
    if campaign.protocol.about(2):
        items += plan_pairs(difference, (row for row in rows.values() if row.other is not None))
    ids = {item: item.row.id for item in items if item.row}
    made = [item for item in items if item.row is None]
    columns = [_new_row(campaign, difference, item) | {"segment_id": segments[item.segment]} for item in made]
    ids.update(zip(made, insert_with_ids(connection, t.item, columns), strict=True))

    wanted = {(system, item.segment): ids[item] for item in items for system in item.systems}
    _store_outputs(connection, difference, systems, segments, links, wanted)
    used = set(ids.values())
    _retire(
        connection, campaign, [row.id for row in rows.values() if row.kind == "output" and row.id not in used]
    )
    changed = [
        change
        for item in items
        if item.row
        and (change := _retargeted(item.row, item.target, difference.queue_positions[item.segment]))
    ]
    for some_rows in chunks(changed):
        connection.execute(_SET_ITEM, some_rows)
    if campaign.settings.automatic_answers:
        store_automatic(connection, campaign, {ids[item]: item.automatic for item in items})
    recount(connection, campaign, [change["item"] for change in changed])
    follow_originals(connection, campaign)
    rewind_cursors(connection, campaign.id)
    return items


def _store_outputs(
    connection: Connection,
    difference: Difference,
    systems: Mapping[str, int],
    segments: Mapping[str, int],
    links: Links,
    items: Mapping[tuple[str, str], int],
) -> None:
    """``items`` has the item that each output should have, by system and segment id."""
    for name, system in systems.items():
        kept = {key for key, item in links[name].items() if item == items.get((name, key))}
        _delete_outputs(connection, system, (segments[key] for key in links[name].keys() - kept))
        rows = (
            {
                "system_id": system,
                "segment_id": segments[key],
                "text": text,
                "item_id": items.get((name, key)),
            }
            for key, text in zip(difference.after, difference.new.corpus.outputs[name], strict=True)
            if key not in kept
        )
        insert_many(connection, t.output, rows)


def _stored_items(connection: Connection, campaign: Campaign) -> dict[int, StoredItem]:
    c = t.judgment.c
    filling = select(func.count()).where(c.item_id == t.item.c.id, FILLS_AN_ASSIGNMENT)
    tie_breaks = filling.where(c.purpose == "extra").scalar_subquery()
    late = filling.where(c.purpose != "extra", c.seat.is_(None)).scalar_subquery()
    columns = t.item.c["id", "kind", "translation", "other", "target", "extra", "turn"]
    query = select(*columns, t.segment.c.key, PLANNED, FILLED, tie_breaks, late).join(t.segment)
    ours = (t.item.c.campaign_id == campaign.id, t.item.c.kind.in_(["output", "retired"]))
    return {item.id: item for item in map(StoredItem._make, connection.execute(query.where(*ours)))}


def _links(connection: Connection, systems: Mapping[str, int]) -> Links:
    query = select(t.segment.c.key, t.output.c.item_id).join_from(t.output, t.segment)
    return {
        name: dict(connection.execute(query.where(t.output.c.system_id == system)).all())
        for name, system in systems.items()
    }


def _delete_outputs(connection: Connection, system: int, segment_ids: Iterable[int]) -> None:
    for ids in chunks(segment_ids):
        connection.execute(
            delete(t.output).where(t.output.c.system_id == system, t.output.c.segment_id.in_(ids))
        )


def _targets(draft: Draft, queue_positions: Mapping[str, int]) -> dict[str, int]:
    """The judgments that each sampled segment's items get."""
    documents = {record.id: record.document for record in draft.corpus.segments}
    targets = targets_by_queue_position(
        draft.settings, ((queue_position, documents[key]) for key, queue_position in queue_positions.items())
    )
    return {key: targets[queue_position] for key, queue_position in queue_positions.items()}


def _set_targets(difference: Difference, items: list[Item]) -> None:
    """An item that is answered automatically needs no judgment, except for a seeded share that is audited."""
    settings, targets = difference.new.settings, _targets(difference.new, difference.queue_positions)
    for item in items:
        item.target = targets[item.segment]
        item.automatic = difference.new.matches.of(item.segment, item.translation)

    def lot(item: Item) -> bytes:
        return hashlib.sha256(f"{settings.seed}:{item.segment}:{item.translation.strip()}".encode()).digest()

    # Audits that people have begun stay, and count towards the share, so that a change costs little.
    matched = [item for item in items if item.automatic is not None]
    others = [item for item in matched if not (item.row and item.row.target and item.row.filled)]
    lacking = math.ceil(round(settings.audit_rate * len(matched), 9)) - (len(matched) - len(others))
    for item in sorted(others, key=lot)[max(lacking, 0) :]:
        item.target = 0


def _new_row(campaign: Campaign, difference: Difference, item: Item) -> dict[str, Any]:
    record = difference.after[item.segment]
    return {
        "campaign_id": campaign.id,
        "translation": item.translation,
        "other": item.other,
        "key": item_key(campaign, record.source, item.translation, record.question, item.other),
        "target": item.target,
        "free": item.target,
        "turn": difference.queue_positions[item.segment],
    }


def _retargeted(row: StoredItem, target: int, queue_position: int) -> dict[str, Any] | None:
    """The columns that give a stored item its target and queue position, or None if it has them.

    A target never falls below the judgments given in time. A stopped item is opened, so a review must follow.
    """
    target, extra = max(target, min(row.target, row.filled - row.tie_breaks - row.late)), row.tie_breaks
    if row.kind == "retired":
        extra = 0
    elif (target, queue_position) == (row.planned, row.turn):
        return None
    elif row.extra > row.tie_breaks and row.filled < row.target + row.extra:
        # A tie still waits for one more judgment. A higher target brings that anyway.
        extra = max(extra, row.filled + 1 - target)
    assignments = {"target": target, "planned": None, "extra": extra, "free": 0}
    return {"item": row.id, "kind": "output", "turn": queue_position, **assignments}


def _retire(connection: Connection, campaign: Campaign, item_ids: list[int]) -> None:
    retired = update(t.item).values(kind="retired", planned=None, target=0, extra=0, free=0)
    for ids in chunks(item_ids):
        connection.execute(retired.where(t.item.c.id.in_(ids)))
    take_back(connection, campaign, item_ids)
    settle(connection, campaign.id, item_ids)


def take_back(connection: Connection, campaign: Campaign, item_ids: Iterable[int]) -> None:
    """End the items' leases, and delete those of them that nobody has been handed, judged or ruled on."""
    unmet = [~exists().where(table.c.item_id == t.item.c.id) for table in (t.assignment, ruling)]
    for ids in chunks(item_ids):
        connection.execute(
            update(t.assignment).where(t.assignment.c.item_id.in_(ids), LEASED).values(state="expired")
        )
        connection.execute(delete(open_dispute).where(open_dispute.c.item_id.in_(ids)))
        unused = set(connection.scalars(select(t.item.c.id).where(t.item.c.id.in_(ids), *unmet)))
        judged = connection.scalars(judged_items(campaign).where(t.item.c.id.in_(ids)))
        delete_rows(connection, t.item, unused.difference(judged))


def rekey(connection: Connection, campaign: Campaign) -> None:
    """After a change of wording or language, which an item's key covers. Checks find items by that key."""
    texts = select(*t.item.c["id", "translation", "other"], *t.segment.c["source", "question"]).join(
        t.segment
    )
    for rows in chunks(connection.execute(texts.where(t.item.c.campaign_id == campaign.id)).all()):
        keys = [
            {"item": row.id, "key": item_key(campaign, row.source, row.translation, row.question, row.other)}
            for row in rows
        ]
        connection.execute(_SET_ITEM, keys)
