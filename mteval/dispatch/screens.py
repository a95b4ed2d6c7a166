"""Screens that hold several items: dealing a batch onto them, and what an annotator is shown of one.

A screen has a row for each segment and a column for each version. Nothing that is shown names a system or
marks a check.

A batch is dealt after it is chosen, so assignments and leases are the same under every unit and layout.
"""

import hashlib
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Literal, NamedTuple

from pydantic import Field, computed_field
from sqlalchemy import Connection, bindparam, case, func, select

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.corpus import text_identity
from mteval.campaigns.creation.sampling import split_evenly
from mteval.campaigns.judgments.counting import JUDGED_ITEM, decode_answers
from mteval.campaigns.people.tokens import Caller
from mteval.dispatch.batches import Entry
from mteval.dispatch.handles import HAS_HANDLE, looking_for
from mteval.dispatch.messages import (
    Context,
    Identifier,
    Lateness,
    Message,
    Receipt,
    Skip,
    Submission,
    SuiteNotes,
    WithContext,
)
from mteval.dispatch.showing import WITH_JUDGMENTS, as_shown, context_of, shown_prefill, shown_references
from mteval.dispatch.worker import Worker
from mteval.errors import NotFoundError
from mteval.protocols.model import Answers
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.database import Database

#: How many segments on either side are read, so that the cost is bounded whatever a document's length.
REACH = 100

SEGMENTS = select(t.segment, t.segment.c.id.label("segment_id"))
#: A row of `SEGMENTS`.
SegmentRow = t.AnyRow


def surroundings(connection: Connection, campaign: Campaign, own: Sequence[SegmentRow]) -> list[SegmentRow]:
    """``own`` within their document, in order. Unless documents are judged, that is ``own`` alone."""
    first, last = own[0], own[-1]
    if campaign.settings.unit == "segment" or not first.document:
        return list(own)
    near = t.segment.c.position.between(first.position - REACH, last.position + REACH)
    query = SEGMENTS.where(
        t.segment.c.campaign_id == campaign.id, near, t.segment.c.document == first.document
    )
    ids = {segment.id for segment in own}
    rows = connection.execute(query.order_by(t.segment.c.position))
    return [row for row in rows if row.id in ids or row.source.strip()]


def outputs_of(
    connection: Connection, campaign: Campaign, segments: Sequence[SegmentRow]
) -> list[list[t.AnyRow]]:
    """For each system, its output of each of ``segments``."""
    systems = select(t.system.c.id).where(t.system.c.campaign_id == campaign.id)
    query = select(t.output).where(
        t.output.c.system_id.in_(systems), t.output.c.segment_id.in_([segment.id for segment in segments])
    )
    found: defaultdict[int, dict[int, t.AnyRow]] = defaultdict(dict)
    for row in connection.execute(query):
        found[row.system_id][row.segment_id] = row
    return [[found[system][segment.id] for segment in segments] for system in sorted(found)]


#: Its entries row by row, each with its slot.
Screen = list[Entry]

_FIRST_SYSTEM = (
    select(func.min(t.output.c.system_id))
    .where(t.output.c.item_id == JUDGED_ITEM)
    .correlate(t.item)
    .scalar_subquery()
)
#: Rechecks have columns of their own, since their originals may be open too.
_VERSION = case((t.item.c.recheck, -_FIRST_SYSTEM), else_=_FIRST_SYSTEM)
_WHEREABOUTS = (
    select(*t.item.c["id", "turn", "segment_id", "translation", "other"], t.segment.c.position)
    .add_columns(_VERSION.label("version"))
    .join_from(t.item, t.segment)
    .where(t.item.c.id.in_(bindparam("items", expanding=True)))
)
#: A version's `text_identity` of each segment, by the segment's id.
_Texts = dict[int, str]


def arrange(
    worker: Worker, turns: Sequence[Sequence[Entry]], columns: int, chance: random.Random
) -> dict[int, list[Screen]]:
    """For each queue position, the screens of what `choose_segments` gave, with the versions in a drawn
    order.
    """
    where = {
        row.id: row
        for ids in chunks(entry.item_id for entries in turns for entry in entries)
        for row in worker.connection.execute(_WHEREABOUTS, {"items": ids})
    }
    arranged = {}
    for entries in turns:
        items = [where[entry.item_id] for entry in entries]
        versions = sorted({item.version for item in items if item.other is None})
        arranged[items[0].turn] = [
            screen_of(
                (item.position, Entry(item.id, slot=together.index(item.version)))
                for item in items
                if item.version in together
            )
            for together in split_evenly(chance.sample(versions, len(versions)), columns)
            if together
        ]
        if pairs := [item for item in items if item.other is not None]:
            arranged[items[0].turn] += _pair_screens(worker, pairs, columns, chance)
    return arranged


def _versions(worker: Worker, pairs: Sequence[t.AnyRow]) -> list[_Texts]:
    """Every system's texts of all the segments that are shown with ``pairs``."""
    own = SEGMENTS.where(t.segment.c.id.in_({pair.segment_id for pair in pairs})).order_by(
        t.segment.c.position
    )
    segments = surroundings(worker.connection, worker.campaign, worker.connection.execute(own).all())
    systems = outputs_of(worker.connection, worker.campaign, segments)
    return [{output.segment_id: text_identity(output.text) for output in outputs} for outputs in systems]


def _pair_screens(
    worker: Worker, pairs: Sequence[t.AnyRow], columns: int, chance: random.Random
) -> Iterator[Screen]:
    """Each screen starts from one pair, and takes on the versions that bring it the most others.

    The columns' order is drawn for the person, not for the batch. So an old workbook still fits after the
    pair has been handed to them again.
    """
    versions = _versions(worker, pairs)
    chance.shuffle(versions)
    left = {pair: (text_identity(pair.translation), text_identity(pair.other)) for pair in pairs}

    def held(shown: Sequence[_Texts]) -> list[t.AnyRow]:
        return [pair for pair in left if {each[pair.segment_id] for each in shown}.issuperset(left[pair])]

    while left:
        start = next(iter(left))
        sides = [[each for each in versions if each[start.segment_id] == text] for text in left[start]]
        starts = ([a] if a is b else [a, b] for a, b in product(*sides))
        shown = max(starts, key=lambda each: (len(held(each)), -len(each)))
        while len(shown) < columns:
            wider = max(([*shown, each] for each in versions), key=lambda each: len(held(each)))
            if len(held(wider)) == len(held(shown)):
                break
            shown = wider
        shown.sort(key=lambda each: random.Random(f"{worker.campaign.salt}:{worker.id}:{each}").random())
        cells = []
        for pair in held(shown):
            slot, other_slot = map([each[pair.segment_id] for each in shown].index, left.pop(pair))
            cells.append((pair.position, Entry(pair.id, slot=slot, other_slot=other_slot)))
        yield screen_of(cells)


def screen_of(cells: Iterable[tuple[int, Entry]]) -> Screen:
    """``cells`` has each entry with its segment's position in the test set."""
    return [entry for _, entry in sorted(cells, key=lambda cell: (cell[0], _slots(cell[1])))]


def _slots(entry: Entry) -> list[int]:
    return sorted(slot for slot in (entry.slot, entry.other_slot) if slot is not None)


def numbered(screens: Iterable[Screen]) -> list[Entry]:
    """The batch that shows these screens in this order."""
    return [replace(entry, screen=number) for number, screen in enumerate(screens) for entry in screen]


#: The pairs among eight translations.
MOST_SAVED_TOGETHER = 28


class ScreenRequest(Message):
    item: Identifier = Field(description="Any item on the screen.")


class Together(Message):
    """What is stored in one transaction."""

    judgments: list[Submission] = Field(default=[], max_length=MOST_SAVED_TOGETHER)
    skips: list[Skip] = Field(default=[], max_length=MOST_SAVED_TOGETHER)


class TogetherReceipt(Receipt):
    surplus: bool = Field(description="The judgments are kept but none counts, since their places had gone.")
    late: Lateness | None = Field(default=None, description="Why they are surplus.")


class Work(Message):
    """What the caller has done with an item."""

    id: str | None = Field(default=None, description="The item's id. Null if it is only there to be read.")
    state: Literal["context", "open", "judged", "skipped"] = "context"
    answers: Answers | None = None
    comment: str | None = Field(default=None, description="For a skipped item, the reason for the skip.")
    unclear: bool = False
    revision: int = 0
    prefill: Answers | None = Field(default=None, description="Suggested answers, for it to open with.")


class Cell(Work):
    """A translation. It is an item only if it is judged by itself on this screen."""

    translation: str

    @computed_field(description="Equal for the cells of a row that say the same.")
    def key(self) -> str:
        return hashlib.blake2b(text_identity(self.translation).encode(), digest_size=6).hexdigest()


class ShownPair(Work):
    """An item that compares two cells of a row."""

    first: int = Field(description='The column, from 0, that the answer "first" prefers.')
    second: int = Field(description="A later column, or the same one where the systems only tie.")


class ScreenRow(WithContext):
    source: str
    references: list[str]
    question: str | None
    context: Context
    suite: SuiteNotes | None
    cells: list[Cell] = Field(description="One for each column, in the order drawn for the caller.")
    pairs: list[ShownPair]


class ShownScreen(Message):
    rows: list[ScreenRow]
    number: int = Field(description="Which of its batch's screens this is, from 1.")
    screens: int
    previous: str | None = Field(description="The last item of the screen before, in the same batch.")
    next: str | None = Field(description="The first item of the screen after.")


_Assignment = t.AnyRow


class _Text(NamedTuple):
    """One of an item's translations, where it stands."""

    assignment: _Assignment
    slot: int
    text: str


_THEIRS = t.assignment.c.annotator_id == bindparam("annotator")
_FOUND = select(*t.assignment.c["batch", "handle"]).where(HAS_HANDLE)
_BATCH = (
    select(*t.assignment.c["handle", "position", "screen", "state"])
    .where(_THEIRS, t.assignment.c.batch == bindparam("batch"))
    .order_by(t.assignment.c.position)
)
_ON_SCREEN = WITH_JUDGMENTS.add_columns(*t.assignment.c["item_id", "state"], t.item.c.segment_id).where(
    t.assignment.c.batch == bindparam("batch"),
    t.assignment.c.position.between(bindparam("first"), bindparam("last")),
)


def screen_with(database: Database, caller: Caller, handle: str) -> ShownScreen:
    """The screen that holds one of the caller's items. Reading it takes no work and renews no lease."""
    with database.read() as connection:
        if (found := connection.execute(_FOUND, looking_for(caller.annotator_id, handle)).first()) is None:
            raise NotFoundError("This item was never handed to you.")
        (batch, handle), theirs = found, {"annotator": caller.annotator_id}
        screens: dict[int | str, list[_Assignment]] = {}
        for assignment in connection.execute(_BATCH, {**theirs, "batch": batch}):
            screens.setdefault(
                assignment.handle if assignment.screen is None else assignment.screen, []
            ).append(assignment)
        ordered = list(screens.values())
        at = next(
            at for at, assignments in enumerate(ordered) if any(each.handle == handle for each in assignments)
        )
        span = {"batch": batch, "first": ordered[at][0].position, "last": ordered[at][-1].position}
        rows = _rows(connection, caller, connection.execute(_ON_SCREEN, {**theirs, **span}).all())
    earlier, later = (
        [
            assignment.handle
            for assignments in side
            for assignment in assignments
            if assignment.state != "expired"
        ]
        for side in (ordered[:at], ordered[at + 1 :])
    )
    return ShownScreen(
        rows=rows,
        number=at + 1,
        screens=len(ordered),
        previous=earlier[-1] if earlier else None,
        next=later[0] if later else None,
    )


def _rows(connection: Connection, caller: Caller, assignments: Sequence[_Assignment]) -> list[ScreenRow]:
    campaign, by_segment = caller.campaign, {assignment.segment_id: assignment for assignment in assignments}
    own = connection.execute(SEGMENTS.where(t.segment.c.id.in_(by_segment)).order_by(t.segment.c.position))
    segments = surroundings(connection, campaign, own.all())
    texts = [_Text(assignment, assignment.slot, assignment.translation) for assignment in assignments]
    texts += [
        _Text(assignment, _other_slot(assignment), assignment.other)
        for assignment in assignments
        if assignment.other is not None
    ]
    slots = sorted({each.slot for each in texts})
    columns = [{each.assignment.segment_id: each for each in texts if each.slot == slot} for slot in slots]
    has_gaps = any(len(column) < len(segments) for column in columns)
    outputs = outputs_of(connection, campaign, segments) if has_gaps else []
    cells = [_column(connection, campaign, column, segments, outputs) for column in columns]
    pairs: dict[int, list[ShownPair]] = {segment.id: [] for segment in segments}
    for assignment in assignments:
        if assignment.other is not None and (work := _work(connection, campaign, assignment)).id:
            first, second = sorted(map(slots.index, (assignment.slot, _other_slot(assignment))))
            pairs[assignment.segment_id].append(ShownPair(**dict(work), first=first, second=second))
    # A document shows its neighbouring sentences as rows.
    alone = assignments[0] if campaign.settings.unit == "segment" else None
    return [
        ScreenRow(
            source=segment.source,
            references=shown_references(campaign, segment.references),
            question=segment.question,
            context=Context(before=alone.before or None, after=alone.after or None) if alone else Context(),
            suite=SuiteNotes.of(segment.details) if segment.question else None,
            **context_of(segment),
            cells=row,
            pairs=pairs[segment.id],
        )
        for segment, *row in zip(segments, *cells, strict=True)
    ]


def _other_slot(assignment: _Assignment) -> int:
    return int(assignment.slot + 1 if assignment.other_slot is None else assignment.other_slot)


def _column(
    connection: Connection,
    campaign: Campaign,
    texts: dict[int, _Text],
    segments: Sequence[SegmentRow],
    outputs: list[list[t.AnyRow]],
) -> list[Cell]:
    """Where the caller has no item, the text comes from the system whose version this is.

    A check belongs to no system, and borrows from the one that it resembles most.
    """

    def likeness(system: list[t.AnyRow]) -> tuple[int, int]:
        pairs = [(output, texts[output.segment_id]) for output in system if output.segment_id in texts]
        return (
            sum(output.item_id == shown.assignment.item_id for output, shown in pairs),
            sum(output.text == shown.text for output, shown in pairs),
        )

    def cell(shown: _Text) -> Cell:
        work = _work(connection, campaign, shown.assignment) if shown.assignment.other is None else Work()
        return Cell(**dict(work), translation=shown.text)

    system = max(outputs, key=likeness, default=[])
    return [
        cell(texts[segment.id]) if segment.id in texts else Cell(translation=system[row].text)
        for row, segment in enumerate(segments)
    ]


def _work(connection: Connection, campaign: Campaign, assignment: _Assignment) -> Work:
    # The researcher may have withdrawn a judgment.
    if assignment.state == "expired" or (assignment.state == "judged" and not assignment.answers):
        return Work()
    return Work(
        id=assignment.handle,
        state="open" if assignment.state == "leased" else assignment.state,
        answers=as_shown(campaign, assignment, decode_answers(assignment.answers))
        if assignment.answers
        else None,
        comment=assignment.comment if assignment.answers else assignment.skip_reason,
        unclear=bool(assignment.unclear),
        revision=assignment.revision or 0,
        prefill=shown_prefill(connection, campaign, assignment),
    )
