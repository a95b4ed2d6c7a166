"""Running a campaign with simulated annotators, on their own clock, through the real dispatch code."""

import heapq
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import select, update

from mteval.admin.status import Status, campaign_status
from mteval.campaigns.catalog import reading
from mteval.campaigns.creation.create import create_campaign
from mteval.campaigns.creation.draft import Draft
from mteval.campaigns.crowd.joining import Visitor, close_link, join, open_link
from mteval.campaigns.judgments.counting import decode_answers
from mteval.campaigns.people.tokens import Caller, identify
from mteval.dispatch import work
from mteval.dispatch.messages import BatchDone, ItemStep, NextStep, ShownItem, Submission, Wait
from mteval.dispatch.showing import as_shown
from mteval.protocols.model import Answer, Answers, ItemText, Protocol, Question
from mteval.protocols.question_types.base import Slips
from mteval.store import tables as t
from mteval.store.database import Database
from mteval.store.tables.crowd import gold_answer

#: Flaws in real translations are harder to see than those of gold items. With this many times the misses,
#: careful people agree on GAE about as professionals do on a checklist, at a kappa near 0.3.
_SUBTLETY = 3
#: The spread of error rates between people of one manner, on a log scale.
_SPREAD = 0.3


@dataclass(frozen=True)
class Manner:
    """How a simulated annotator works."""

    name: str
    answers: Literal["reads", "passes", "guesses"] = "reads"
    #: For one who reads: the chance of overlooking a clear flaw, and of seeing one where there is none.
    misses: float = 0.15
    false_alarms: float = 0.04
    #: The usual time on an item.
    seconds: float = 20
    #: The chance of leaving for good after any one item.
    quits: float = 0

    def individual(self, chance: random.Random) -> "Manner":
        """One person of this manner, with error rates of their own."""
        return replace(
            self,
            misses=self.misses * chance.lognormvariate(0, _SPREAD),
            false_alarms=self.false_alarms * chance.lognormvariate(0, _SPREAD),
        )

    def judge(
        self, protocol: Protocol, text: ItemText, truth: Answers, known: Answers, chance: random.Random
    ) -> Answers:
        """``known`` overrides ``truth`` with the answers that are clear."""
        return {
            each.id: self._answer(each, text, known.get(each.id, truth[each.id]), each.id in known, chance)
            for each in protocol.questions
        }

    def rank(self, text: str, occasion: str) -> int:
        """Where the person puts a text among others, the lowest being best. One occasion gives one rank."""
        true, slip = (random.Random(seed).gauss(0, 1) for seed in (text, f"{occasion}:{text}"))
        felt = {"reads": true + _SUBTLETY * self.misses * slip, "guesses": slip, "passes": 0}
        return round(2 * felt[self.answers])

    def _answer(
        self, question: Question, text: ItemText, true: Answer, clear: bool, chance: random.Random
    ) -> Answer:
        if self.answers != "reads":
            return (
                question.on(text.translation).flawless
                if self.answers == "passes"
                else question.guessed(chance, text)
            )
        misses = self.misses * (_SUBTLETY if (question.names_flaw or question.has_spans) and not clear else 1)
        return question.misjudged(true, Slips(misses, self.false_alarms, chance), text)


MANNERS = {
    manner.name: manner
    for manner in (
        Manner("careful"),
        Manner("strict", misses=0.05, false_alarms=0.1, seconds=25),
        Manner("lazy", "passes", seconds=4),
        Manner("random", "guesses", seconds=6),
        Manner("quitting", quits=0.05),
    )
}


def made_up_truth(protocol: Protocol, text: ItemText, chance: random.Random) -> Answers:
    return {each.id: each.invented(chance, text) for each in protocol.questions}


_ARRIVING_SECONDS = 600


@dataclass(frozen=True)
class Rehearsal:
    status: Status
    #: On the simulated clock, until the last person stopped.
    seconds: float
    #: Every item judged, checks and training included: what would be paid for.
    judged: int


def rehearse(
    database: Database, draft: Draft, crowd: Sequence[Manner], *, batches: int | None = None, seed: int = 1
) -> Rehearsal:
    """``database`` is a scratch one. People are named after their manner: ``lazy-1``."""
    create_campaign(database, draft)
    with database.write() as connection:
        connection.execute(
            update(t.campaign).where(t.campaign.c.name == draft.name).values(salt=f"seed {seed}")
        )
    link = open_link(database, draft.name, len(crowd), batches)
    assert link.path is not None
    token, numbers = link.path.removeprefix("/join/").partition("?")[0], Counter[str]()
    start = now = time.time()
    chance, people = random.Random(seed), []
    arrivals = [start + chance.uniform(0, _ARRIVING_SECONDS) for _ in crowd]
    for manner, arrival in zip(crowd, arrivals, strict=True):
        numbers[manner.name] += 1
        caller = _join(database, token, f"{manner.name}-{numbers[manner.name]}")
        people.append(_work(database, caller, manner, seed, arrival))
    close_link(database, draft.name)

    queue = sorted((arrival, at) for at, arrival in enumerate(arrivals))
    while queue:
        now, at = heapq.heappop(queue)
        if (again := next(people[at], None)) is not None:
            heapq.heappush(queue, (again, at))
    with reading(database, draft.name) as (connection, campaign):
        judged = connection.scalars(
            select(t.annotator.c.judged).where(t.annotator.c.campaign_id == campaign.id)
        )
        paid, status = sum(judged), campaign_status(connection, campaign)
    return Rehearsal(status, now - start, paid)


def _join(database: Database, token: str, name: str) -> Caller:
    own = join(database, token, Visitor(), consents=True)
    with database.write() as connection:
        caller = identify(connection, own)
        assert isinstance(caller, Caller)
        connection.execute(
            update(t.annotator)
            .where(t.annotator.c.id == caller.annotator_id)
            .values(name=name, kind="simulated")
        )
    return replace(caller, name=name)


def _work(database: Database, caller: Caller, manner: Manner, seed: int, now: float) -> Iterator[float]:
    """Yields the time at which the person next acts."""
    chance = random.Random(f"{seed}:{caller.name}")
    manner = manner.individual(chance)
    if caller.campaign.settings.background:
        work.answer_background(database, caller, {})
    step: NextStep | BatchDone = work.next_step(database, caller, now=now)
    while isinstance(step, ItemStep | Wait | BatchDone):
        if isinstance(step, ItemStep):
            seconds = round(manner.seconds * chance.lognormvariate(0, 0.4), 1)
            yield (now := now + seconds)
            answers = _answers(database, caller, step, manner, seed, chance)
            submission = Submission(item=step.item.id, answers=answers, seconds=seconds)
            step = work.submit(database, caller, submission, origin="simulated", now=now).next
            if chance.random() < manner.quits:
                return
            continue
        if isinstance(step, Wait):
            # Asking less often than the page does keeps a long lease from taking thousands of rounds.
            yield (now := now + max(step.retry_after, caller.campaign.settings.lease_minutes * 6))
        step = work.next_step(database, caller, now=now)


def _answers(
    database: Database, caller: Caller, step: ItemStep, manner: Manner, seed: int, chance: random.Random
) -> Answers:
    protocol, item, known = caller.campaign.protocol, step.item, _known(database, caller, step.item)
    if item.other is not None and not known:
        sides = (f"{seed}:{item.source}:{text.strip()}" for text in (item.translation, item.other))
        first, second = (manner.rank(side, f"{caller.name}:{step.progress.batch}") for side in sides)
        answer = "first" if first < second else "second" if second < first else "tie"
        return {question.id: answer for question in protocol.about(2)}
    protocol = protocol.model_copy(update={"questions": protocol.asked_of(item.other)})
    text = ItemText(item.source, item.translation)
    texts = f"{seed}:{item.source}:{item.question}:{item.translation}"
    truth = made_up_truth(protocol, text, random.Random(texts))
    return manner.judge(protocol, text, truth, known, chance)


def _known(database: Database, caller: Caller, item: ShownItem) -> Answers:
    known = (
        select(gold_answer.c.answers, *t.assignment.c["handle", "slot", "other_slot"])
        .join_from(gold_answer, t.assignment, t.assignment.c.item_id == gold_answer.c.item_id)
        .where(t.assignment.c.annotator_id == caller.annotator_id, t.assignment.c.handle == item.id)
    )
    with database.read() as connection:
        row = connection.execute(known).first()
    return as_shown(caller.campaign, row, decode_answers(row.answers)) if row else {}
