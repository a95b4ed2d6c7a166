"""Storing a workbook's answers, unless the stored ones are newer.

People keep several copies of a workbook, and saving an old one again gives it a new time. So its content must
tell too. A *reading* is the revisions that one copy has stored, which have one `created_at`.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import exists, update

from mteval.campaigns.judgments.counting import ITS_ASSIGNMENT, NOT_WITHDRAWN, encode_answers
from mteval.dispatch.handles import opposite
from mteval.dispatch.messages import Submission
from mteval.dispatch.recording import record_judgment, tidy_comment
from mteval.dispatch.showing import ASSIGNMENTS, ITS_JUDGMENT, as_shown
from mteval.dispatch.worker import Worker
from mteval.protocols.model import ItemText
from mteval.store import tables as t
from mteval.store.bulk import chunks

_REVISIONS = (
    ASSIGNMENTS.add_columns(
        *t.judgment.c["answers", "comment", "unclear", "import_id", "saved_at", "created_at"]
    )
    .join(t.judgment, ITS_ASSIGNMENT & NOT_WITHDRAWN)
    .order_by(t.judgment.c.revision)
)


def store_copy(
    worker: Worker, rows: Mapping[int, Submission], empty: Collection[str], saved: float, *, replace: bool
) -> list[int]:
    """``rows`` are the complete ones by line, and ``empty`` the handles of those that are not begun.

    Returns the lines that are passed over as older than the stored answers. With ``replace`` none is.
    """
    history = defaultdict[str, list[t.AnyRow]](list)
    for revision in worker.connection.execute(_REVISIONS, {"annotator": worker.id}):
        for handle in (revision.handle, opposite(revision.handle)):
            history[handle].append(revision)
    older = [] if replace else _older_rows(worker, history, rows, empty, saved)
    dated = []
    for row in (row for line, row in rows.items() if line not in older):
        latest = history[row.item][-1] if history[row.item] else None
        # A workbook has no column for it.
        unclear = bool(latest and latest.unclear)
        record_judgment(worker, row.model_copy(update={"unclear": unclear}), "person", offline=True)
        if not latest or not _repeats(worker, row, latest) or (not older and _given_at(latest) < saved):
            dated += [row.item, opposite(row.item)]
    for handles in chunks(dated):
        answered = exists().where(ITS_JUDGMENT, t.assignment.c.handle.in_(handles))
        theirs = update(t.judgment).where(t.judgment.c.annotator_id == worker.id, answered)
        worker.connection.execute(theirs.values(saved_at=saved))
    return older


def _older_rows(
    worker: Worker,
    history: Mapping[str, list[t.AnyRow]],
    rows: Mapping[int, Submission],
    empty: Collection[str],
    saved: float,
) -> list[int]:
    """A row that differs from its stored answers is older in three cases.

    - The copy was saved before those were given.
    - The copy has no new row, and lacks one that was read with them.
    - It has answers that were replaced since, and the copy has nothing that first came with the new ones.
      If it has, the annotator has changed their mind again.
    """
    repeated = {
        line: [each for each in history[row.item] if _repeats(worker, row, each)]
        for line, row in rows.items()
    }
    known = {each.created_at for revisions in repeated.values() for each in revisions[:1] if each.saved_at}
    lacking = {each.created_at for handle in empty for each in history[handle] if each.saved_at}
    has_new_rows = not all(history[row.item] for row in rows.values())
    latest = {line: history[row.item][-1] for line, row in rows.items() if history[row.item]}
    return [
        line
        for line, stored in latest.items()
        if stored not in repeated[line]
        and (
            _given_at(stored) > saved
            or (stored.created_at in lacking and not has_new_rows)
            or (repeated[line] and stored.created_at not in known)
        )
    ]


def _given_at(revision: t.AnyRow) -> float:
    """Or when a later copy confirmed it. An imported row's time may be any."""
    return 0 if revision.import_id else float(revision.saved_at or revision.created_at)


def _repeats(worker: Worker, row: Submission, revision: t.AnyRow) -> bool:
    protocol = worker.campaign.protocol
    given = protocol.check_answers(
        row.answers, ItemText(revision.source, revision.translation, revision.other)
    )
    same_comment = tidy_comment(row.comment) == (revision.comment or None)
    return (
        same_comment
        and encode_answers(protocol, as_shown(worker.campaign, revision, given, row.item)) == revision.answers
    )
