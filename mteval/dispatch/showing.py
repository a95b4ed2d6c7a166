"""What an annotator is shown of the items in their batch."""

from typing import Any

from sqlalchemy import Connection, ScalarSelect, and_, bindparam, select

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import DEALT_WITH, ITS_ASSIGNMENT, LATEST, LEASED, decode_answers
from mteval.campaigns.people.tokens import Caller
from mteval.data.corpus import Term
from mteval.dispatch.handles import HAS_HANDLE, is_turned, looking_for, was_turned
from mteval.dispatch.messages import Context, ItemStep, PastItem, PastItems, ShownItem, ShownTerm, SuiteNotes
from mteval.dispatch.prefill import suggestions
from mteval.dispatch.worker import Worker
from mteval.formats.corpora.glossary import Glossary
from mteval.protocols.model import Answers
from mteval.store import tables as t
from mteval.store.database import Database


def _neighbour(step: int) -> ScalarSelect[str]:
    other, own = t.segment.alias().c, t.segment.c
    same_document = (other.campaign_id == own.campaign_id, other.document == own.document)
    return select(other.source).where(*same_document, other.position == own.position + step).scalar_subquery()


ASSIGNMENTS = (
    select(
        *t.assignment.c["handle", "position", "slot", "other_slot"],
        *t.item.c["translation", "other"],
        t.item.c.id.label("item"),
        *t.segment.c["source", "references", "question", "details", "note", "media", "terms"],
        _neighbour(-1).label("before"),
        _neighbour(1).label("after"),
    )
    .select_from(t.assignment.join(t.item).join(t.segment))
    .where(t.assignment.c.annotator_id == bindparam("annotator"))
    .order_by(t.assignment.c.position)
)
_CURRENT = ASSIGNMENTS.where(LEASED).limit(1)
#: Joins an assignment to the latest revision of its judgment.
ITS_JUDGMENT = and_(LATEST, ITS_ASSIGNMENT)
WITH_JUDGMENTS = ASSIGNMENTS.add_columns(
    t.assignment.c.skip_reason, *t.judgment.c["answers", "comment", "unclear", "revision"]
).outerjoin(t.judgment, ITS_JUDGMENT)
_PAST = WITH_JUDGMENTS.where(
    DEALT_WITH,
    t.assignment.c.batch
    == select(t.annotator.c.batch).where(t.annotator.c.id == bindparam("annotator")).scalar_subquery(),
)


def current_item(worker: Worker) -> ItemStep | None:
    """The first item that the worker holds. Being at work on it renews the lease."""
    row = worker.connection.execute(_CURRENT, {"annotator": worker.id}).first()
    if row is None:
        worker.lease_ends = None
        return None
    worker.renew_lease()
    # A screen's items can be judged in any order, so there the position does not tell how many are done.
    done = None if worker.campaign.settings.has_screens else row.position
    return ItemStep(
        item=_on_the_page(worker.connection, worker.campaign, row), progress=worker.progress(done)
    )


def past_items(database: Database, caller: Caller) -> PastItems:
    """What the caller has judged or skipped in their latest batch, for going back."""
    with database.read() as connection:
        rows = connection.execute(_PAST, {"annotator": caller.annotator_id}).all()
        asked = (row for row in rows if caller.campaign.protocol.about(1 if row.other is None else 2))
        return PastItems(items=[_past_item(connection, caller.campaign, row) for row in asked])


def judged_item(worker: Worker, handle: str) -> PastItem | None:
    """The worker's stored judgment of an item of any batch."""
    query = WITH_JUDGMENTS.where(HAS_HANDLE, t.judgment.c.id.is_not(None))
    row = worker.connection.execute(query, looking_for(worker.id, handle)).first()
    return _past_item(worker.connection, worker.campaign, row) if row else None


def _past_item(connection: Connection, campaign: Campaign, row: t.AnyRow) -> PastItem:
    return PastItem(
        item=_on_the_page(connection, campaign, row),
        state="judged" if row.answers else "skipped",
        answers=as_shown(campaign, row, decode_answers(row.answers)) if row.answers else None,
        comment=row.comment if row.answers else row.skip_reason,
        unclear=bool(row.unclear),
        revision=row.revision or 0,
    )


def as_shown(
    campaign: Campaign, assignment: t.AnyRow, answers: Answers, handle: str | None = None
) -> Answers:
    """From the item's own order to the one that is shown, or back. An old page has its own ``handle``."""
    turned = was_turned(assignment, handle or assignment.handle)
    return campaign.protocol.mirrored(answers) if turned else answers


def shown_prefill(connection: Connection, campaign: Campaign, row: t.AnyRow) -> Answers | None:
    found = suggestions(connection, campaign, row.item)
    return as_shown(campaign, row, found) if found else None


def _on_the_page(connection: Connection, campaign: Campaign, row: t.AnyRow) -> ShownItem:
    """A workbook has no suggestions, since a row that nobody read would then look answered."""
    return shown_item(campaign, row).model_copy(update={"prefill": shown_prefill(connection, campaign, row)})


def shown_references(campaign: Campaign, references: list[str]) -> list[str]:
    return [text for text in references if text.strip()] if campaign.settings.show_references else []


def context_of(segment: t.AnyRow) -> dict[str, Any]:
    """The fields of `WithContext`. A term is listed even if the source has only another form of it."""
    terms = [Term(*each) for each in segment.terms]
    spans = Glossary(terms).spans_in(segment.source) if terms else {}
    shown = [ShownTerm(**each._asdict(), spans=spans.get(each, [])) for each in terms]
    return {"note": segment.note, "media": segment.media, "terms": shown or None}


def shown_item(campaign: Campaign, row: t.AnyRow) -> ShownItem:
    first, second = (row.other, row.translation) if is_turned(row) else (row.translation, row.other)
    return ShownItem(
        id=row.handle,
        source=row.source,
        translation=first,
        other=second,
        references=shown_references(campaign, row.references),
        question=row.question,
        context=Context(before=row.before or None, after=row.after or None),
        suite=SuiteNotes.of(row.details) if row.question else None,
        **context_of(row),
    )
