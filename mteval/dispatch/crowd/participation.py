"""A person's way through a campaign: consent, practice, the qualification, batches and the end."""

from dataclasses import dataclass, fields

from sqlalchemy import Connection, and_, bindparam, func, insert, select, update

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.crowd.grading import grade
from mteval.campaigns.judgments.counting import DEALT_WITH, LATEST, SKIPPED, decode_answers
from mteval.campaigns.settings import BUILTIN, Ending
from mteval.dispatch.batches import Entry, batch_random
from mteval.dispatch.handles import HAS_HANDLE, looking_for
from mteval.dispatch.messages import Done, Feedback, Finish, Stage, Submission
from mteval.dispatch.showing import ITS_JUDGMENT, as_shown
from mteval.dispatch.worker import Worker
from mteval.store import tables as t
from mteval.store.tables.crowd import gold_answer, member


@dataclass
class Participation:
    """The part of `mteval.store.tables.crowd.Member` that dispatch needs."""

    joined: bool = False
    consented_at: float | None = None
    stage: Stage | None = None
    attempts: int = 0
    max_batches: int | None = None
    batches: int = 0
    counted_to: int = 0
    ending: Ending | None = None


_THEIRS = member.c.annotator_id == bindparam("annotator")
_STORED = select(*member.c[tuple(field.name for field in fields(Participation))]).where(_THEIRS)


def find_participation(connection: Connection, annotator_id: int) -> Participation:
    row = connection.execute(_STORED, {"annotator": annotator_id}).first()
    return Participation(**row._asdict()) if row else Participation()


def save_participation(worker: Worker, participation: Participation) -> None:
    if not worker.connection.execute(
        update(member).where(_THEIRS), {"annotator": worker.id, **vars(participation)}
    ).rowcount:
        ours = {"annotator_id": worker.id, "campaign_id": worker.campaign.id}
        worker.connection.execute(insert(member), {**ours, **vars(participation)})


def must_consent(campaign: Campaign, participation: Participation) -> bool:
    """Whether they have yet to accept the consent text.

    Someone who has finished need not accept a new one.
    """
    return (
        bool(campaign.settings.crowd.consent)
        and participation.consented_at is None
        and not participation.ending
    )


def has_done_enough(worker: Worker, participation: Participation) -> bool:
    """Whether they have reached their cap. A batch that they left unfinished does not count towards it."""
    if participation.max_batches is None:
        return False
    if participation.stage == "work" and participation.counted_to < worker.batch:
        progress = worker.progress()
        participation.batches += 0 < progress.size <= progress.done
        participation.counted_to = worker.batch
    return participation.batches >= participation.max_batches


def is_paid(campaign: Campaign, participation: Participation) -> bool:
    """Whether they came from a platform to which they take a code."""
    return participation.joined and campaign.settings.crowd.completion_code is not None


def finish(worker: Worker, participation: Participation) -> Done:
    """End a person's work. It is completed if they judged any real item, however well they did."""
    done = _done(worker)
    if not participation.ending and not is_paid(worker.campaign, participation):
        return done
    if not participation.ending:
        real = select(t.judgment.c.id).where(
            t.judgment.c.annotator_id == worker.id, t.judgment.c.showing == 0
        )
        participation.ending = "completed" if worker.connection.execute(real.limit(1)).first() else "no_work"
    crowd, paid = worker.campaign.settings.crowd, is_paid(worker.campaign, participation)
    return Finish(
        **dict(done),
        ending=participation.ending,
        code=crowd.code(participation.ending) if paid else None,
        return_url=crowd.url(participation.ending) if paid else None,
        qualified=participation.attempts > 0 and participation.stage == "work",
    )


def _done(worker: Worker) -> Done:
    skipped = (t.assignment.c.annotator_id == worker.id, SKIPPED, t.assignment.c.purpose != "training")
    surplus = (t.judgment.c.annotator_id == worker.id, LATEST, t.judgment.c.standing == "surplus")
    return Done(
        progress=worker.progress(),
        closed=worker.campaign.state == "closed",
        skipped=worker.connection.execute(select(func.count()).where(*skipped)).scalar_one(),
        surplus=worker.connection.execute(select(func.count()).where(*surplus)).scalar_one(),
    )


_ITS_ASSIGNMENT = t.assignment.c.item_id == gold_answer.c.item_id


def training_entries(worker: Worker, participation: Participation) -> list[Entry]:
    """Their next batch of training. It is empty once they are through, or screened out."""
    if entries := _left(worker, "practice", 1):
        participation.stage = "practice"
        return entries
    training = worker.campaign.settings.training
    while training.qualification and not _left(worker, "qualification", participation.attempts + 1):
        participation.attempts += 1
        if _share_passed(worker, participation.attempts) >= training.pass_mark:
            participation.stage, participation.counted_to = "work", worker.batch
            return []
        if participation.attempts >= training.attempts:
            participation.ending = "screened_out"
            return []
    entries = _left(worker, "qualification", participation.attempts + 1)
    participation.stage, participation.counted_to = "qualification" if entries else "work", worker.batch
    return batch_random(worker).sample(entries, len(entries))


def _left(worker: Worker, kind: str, attempt: int) -> list[Entry]:
    done = select(t.assignment.c.id).where(
        _ITS_ASSIGNMENT,
        t.assignment.c.annotator_id == worker.id,
        t.assignment.c.showing == attempt,
        DEALT_WITH,
    )
    query = (
        select(*t.item.c["id", "other"])
        .join_from(gold_answer, t.item)
        .where(gold_answer.c.campaign_id == worker.campaign.id, gold_answer.c.kind == kind, ~done.exists())
        .order_by(gold_answer.c.item_id)
    )
    chance, entries = batch_random(worker), []
    for item_id, other in worker.connection.execute(query):
        # A file may well list the better translation first throughout.
        slot, other_slot = (0, None) if other is None else chance.choice([(0, 1), (1, 0)])
        entries.append(Entry(item_id, attempt, "training", slot, other_slot=other_slot))
    return entries


def _share_passed(worker: Worker, attempt: int) -> float:
    """A skipped item is not passed."""
    theirs = and_(
        _ITS_ASSIGNMENT, t.assignment.c.annotator_id == worker.id, t.assignment.c.showing == attempt
    )
    rows = worker.connection.execute(
        select(t.item.c.translation, gold_answer.c.answers, t.judgment.c.answers)
        .select_from(gold_answer.join(t.assignment, theirs).outerjoin(t.judgment, ITS_JUDGMENT))
        .join(t.item, t.item.c.id == gold_answer.c.item_id)
        .where(gold_answer.c.kind == "qualification")
    ).all()
    protocol = worker.campaign.protocol
    passed = [
        grade(protocol.on(translation), decode_answers(gold), decode_answers(given)).passed
        for translation, gold, given in rows
        if given
    ]
    return sum(passed) / len(rows)


def feedback(worker: Worker, submission: Submission) -> Feedback | None:
    """The right answers, if the item was one for practice."""
    row = worker.connection.execute(
        select(
            *gold_answer.c["answers", "reason"],
            *t.assignment.c["handle", "slot", "other_slot"],
            t.item.c.translation,
        )
        .join_from(t.assignment, gold_answer, _ITS_ASSIGNMENT)
        .join(t.item, t.item.c.id == gold_answer.c.item_id)
        .where(HAS_HANDLE, gold_answer.c.kind == "practice"),
        looking_for(worker.id, submission.item),
    ).first()
    if row is None:
        return None
    protocol = worker.campaign.protocol
    gold = as_shown(worker.campaign, row, decode_answers(row.answers), submission.item)
    given = protocol.check_answers(submission.answers)
    covered = [question for question in protocol.on(row.translation).questions if question.id in gold]
    return Feedback(
        answers=gold,
        wrong=[each.id for each in covered if not each.is_right(gold[each.id], given[each.id])],
        reason=row.reason,
        model_written=worker.campaign.settings.training.practice == BUILTIN,
    )
