"""Storing what an annotator did with an assignment: a judgment, a correction or a skip."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, insert, select, update

from mteval.campaigns.adjudication.tiebreaks import break_ties, recount
from mteval.campaigns.changes.wordings import wording_answered
from mteval.campaigns.judgments.counting import encode_answers
from mteval.campaigns.judgments.vacancies import next_seat, purpose_of_next, settle
from mteval.campaigns.winner.stopping import give_back_assignment, note_revision, note_work
from mteval.dispatch.handles import HAS_HANDLE, looking_for, was_turned
from mteval.dispatch.messages import Lateness, PastItem, Skip, Submission
from mteval.dispatch.prefill import suggestions
from mteval.dispatch.showing import ITS_JUDGMENT, as_shown, judged_item
from mteval.dispatch.worker import Worker
from mteval.errors import ConflictError, NotFoundError
from mteval.formats.text import nfc
from mteval.locales import _
from mteval.protocols.model import ItemText
from mteval.store import tables as t

_Assignment = t.AnyRow

_ASSIGNMENT = (
    select(
        *t.assignment.c["id", "item_id", "showing", "purpose", "state", "lapsed"],
        *t.assignment.c["handle", "slot", "other_slot"],
        *t.item.c["kind", "free", "extra", "planned", "translation", "other"],
        t.segment.c.source,
        select(t.judgment.c.id).where(ITS_JUDGMENT).scalar_subquery().label("judgment_id"),
    )
    .select_from(t.assignment.join(t.item).join(t.segment))
    .where(HAS_HANDLE)
)
_SET_ASSIGNMENT = update(t.assignment).where(t.assignment.c.id == bindparam("assignment"))


class StaleError(ConflictError):
    """The sender saw another revision than the stored one."""

    def __init__(self, stored: PastItem | None) -> None:
        found = f"revision {stored.revision} is stored" if stored else "it has no judgment of yours"
        super().__init__(f"Nothing was saved: this item is not as you last saw it, since {found}.")
        self.stored = stored


@dataclass(frozen=True)
class Recorded:
    """The judgment that is stored now."""

    revision: int
    #: Why it is surplus, if it is.
    late: Lateness | None


def record_judgment(
    worker: Worker, submission: Submission, origin: str, *, offline: bool = False
) -> Recorded:
    """What comes from an ``offline`` workbook began from no draft."""
    assignment = _find_assignment(worker, submission.item)
    wording = wording_answered(worker.connection, worker.campaign, submission.wording)
    protocol = worker.campaign.protocol
    given = protocol.check_answers(
        submission.answers, ItemText(assignment.source, assignment.translation, assignment.other)
    )
    has_order = assignment.other is not None and assignment.other_slot != assignment.slot
    row = {
        "answers": encode_answers(protocol, as_shown(worker.campaign, assignment, given, submission.item)),
        "shown_first": int(was_turned(assignment, submission.item)) if has_order else None,
        "prefill": None if offline else _draft_shown(worker, assignment, submission.prefilled),
        "comment": tidy_comment(submission.comment),
        "unclear": submission.unclear,
        "item_id": assignment.item_id,
        "annotator_id": worker.id,
        "showing": assignment.showing,
        "origin": origin,
        "seconds": submission.seconds,
        "request_id": submission.request_id,
        "wording": wording,
        "language": submission.language,
        "author": worker.author,
        "link": worker.link,
        "created_at": worker.now,
    }
    stored = _stored_judgment(worker, assignment)
    if stored is None:
        if submission.replaces:
            raise StaleError(None)
        revision, standing = 1, _store_first(worker, assignment, row)
    else:
        # Whoever confirms an imported row gets a revision of their own, which outlasts the import.
        confirms = stored.import_id and assignment.state != "judged" and worker.campaign.state != "closed"
        corrects = _corrects(worker, submission, stored, row) or bool(confirms)
        if corrects:
            _store_correction(worker, stored, row)
        revision, standing = stored.revision + corrects, stored.standing
        if assignment.state != "judged":
            _close_assignment(worker, assignment)
    if assignment.showing == 0:
        break_ties(worker.connection, worker.campaign, [assignment.item_id])
        if stored is None:
            note_work(worker.connection, worker.campaign, assignment.item_id)
        elif revision != stored.revision:
            note_revision(worker.connection, worker.campaign, assignment.item_id)
    return Recorded(revision, _lateness(worker, assignment) if standing == "surplus" else None)


def _draft_shown(worker: Worker, assignment: _Assignment, prefilled: bool | None) -> str | None:
    """The sender's word goes first, since drafts can come and go while an item is open."""
    if prefilled is False:
        return None
    draft = suggestions(worker.connection, worker.campaign, assignment.item_id)
    return encode_answers(worker.campaign.protocol, draft or {}) if draft or prefilled else None


def _lateness(worker: Worker, assignment: _Assignment) -> Lateness:
    if worker.campaign.state == "closed":
        return "closed"
    if assignment.kind == "retired":
        return "removed"
    given_up = assignment.lapsed or assignment.state == "skipped"
    return "taken" if given_up and assignment.planned is None else "unneeded"


def record_skip(worker: Worker, skip: Skip) -> None:
    assignment = _find_assignment(worker, skip.item)
    if assignment.judgment_id is not None:
        raise ConflictError(
            _("You have judged this item, so it cannot be skipped. You can correct your answers.")
        )
    if assignment.state != "skipped" or tidy_comment(skip.reason):
        skipped = {"state": "skipped", "skip_reason": tidy_comment(skip.reason), "changed_at": worker.now}
        worker.connection.execute(_SET_ASSIGNMENT, {"assignment": assignment.id, **skipped})
        recount(worker.connection, worker.campaign, [assignment.item_id])
        if assignment.showing == 0:
            note_work(worker.connection, worker.campaign, assignment.item_id)


def _find_assignment(worker: Worker, handle: str) -> _Assignment:
    assignment = worker.connection.execute(_ASSIGNMENT, looking_for(worker.id, handle)).first()
    if assignment is None:
        raise NotFoundError(_("This item was never handed to you."))
    return assignment


def _stored_judgment(worker: Worker, assignment: _Assignment) -> t.AnyRow | None:
    if assignment.judgment_id is None:
        return None
    return worker.connection.execute(
        select(t.judgment).where(t.judgment.c.id == assignment.judgment_id)
    ).one()


def tidy_comment(comment: str | None) -> str | None:
    return nfc(comment or "").strip() or None


def _store_first(worker: Worker, assignment: _Assignment, row: dict[str, Any]) -> str:
    """Returns its standing.

    A judgment is always kept, but a late one counts only if an assignment is free.
    """
    late = assignment.showing == 0 and assignment.state != "leased"
    facts = _admission(worker, assignment, late)
    added = insert(t.judgment).returning(t.judgment.c.id)
    judgment_id = worker.connection.scalar(added, {**row, **facts})
    _close_assignment(worker, assignment)
    if not late:
        return "counted"
    settle(worker.connection, worker.campaign.id, [assignment.item_id])
    return str(worker.connection.scalar(select(t.judgment.c.standing).where(t.judgment.c.id == judgment_id)))


def _admission(worker: Worker, assignment: _Assignment, late: bool) -> dict[str, Any]:
    """Which of its item's assignments a first judgment fills, in the judgment's columns."""
    if assignment.showing:
        return {"purpose": assignment.purpose}
    if late and (worker.excluded or not _has_room(worker, assignment)):
        closings = select(t.campaign.c.closings).filter_by(id=worker.campaign.id, state="closed")
        return {"seat": None, "standing": "surplus", "closing": worker.connection.scalar(closings)}
    purpose = purpose_of_next(worker.connection, assignment.item_id) if assignment.extra else "real"
    seat = next_seat(worker.connection, assignment.item_id)
    return {"seat": seat, "purpose": purpose, "tie_break": purpose == "extra"}


def _close_assignment(worker: Worker, assignment: _Assignment) -> None:
    worker.judged += assignment.state != "judged"
    if assignment.state == "leased":
        worker.renew_lease()
    worker.connection.execute(
        _SET_ASSIGNMENT, {"assignment": assignment.id, "state": "judged", "changed_at": worker.now}
    )


def _has_room(worker: Worker, assignment: _Assignment) -> bool:
    if worker.campaign.state == "closed":
        return False
    return assignment.free > 0 or (
        assignment.planned is not None and give_back_assignment(worker.connection, assignment.item_id)
    )


def _corrects(worker: Worker, submission: Submission, stored: t.AnyRow, row: dict[str, Any]) -> bool:
    """False for a request that is sent again."""
    unchanged = all(row[name] == getattr(stored, name) for name in ("answers", "comment", "unclear"))
    # A request that made the stored revision finds that revision when it comes again.
    if (unchanged and submission.replaces in (None, stored.revision, stored.revision - 1)) or _seen(
        worker, row
    ):
        return False
    if submission.replaces not in (None, stored.revision):
        raise StaleError(judged_item(worker, submission.item))
    return True


def _store_correction(worker: Worker, stored: t.AnyRow, row: dict[str, Any]) -> None:
    if worker.campaign.state == "closed":
        raise ConflictError(_("The campaign is closed, so its judgments can no longer be corrected."))
    worker.connection.execute(
        update(t.judgment).where(t.judgment.c.id == stored.id).values(standing="replaced")
    )
    # The time of a judgment is all that was spent on it, the first look included.
    spent = [seconds for seconds in (stored.seconds, row["seconds"]) if seconds is not None]
    inherited = {
        **{name: getattr(stored, name) for name in ("purpose", "standing", "seat", "tie_break", "closing")},
        "prefill": stored.prefill,
        "seconds": sum(spent) if spent else None,
    }
    if stored.author != row["author"]:
        # Merged people's answers go by their times, and an imported one may be any.
        inherited["created_at"] = max(row["created_at"], stored.created_at)
    worker.connection.execute(insert(t.judgment), {**row, **inherited, "revision": stored.revision + 1})


def _seen(worker: Worker, row: dict[str, Any]) -> bool:
    """Whether this very request was stored before. It may have been corrected since."""
    if row["request_id"] is None:
        return False
    same = (
        t.judgment.c[name] == row[name]
        for name in ("item_id", "annotator_id", "showing", "request_id", "answers")
    )
    return worker.connection.execute(select(t.judgment.c.id).where(*same)).first() is not None
