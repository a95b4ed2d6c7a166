"""Items as a researcher sees them: with their systems, and with who said what."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from mteval.admin.item_search import REMARKED
from mteval.campaigns.adjudication.rulings import IN_FORCE
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import IN_THE_FIGURES, LATEST, SKIPPED, decode_answers
from mteval.errors import plural
from mteval.protocols.model import Answer, Answers, Question
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.rulings import ruling


@dataclass(frozen=True)
class JudgmentRecord:
    annotator: str
    answers: Answers
    origin: str
    purpose: str
    standing: str
    comment: str | None
    unclear: bool
    seconds: float | None

    @property
    def marks(self) -> list[str]:
        """Whatever sets it apart from a person's counted judgment."""
        if self.origin == "model":
            return ["model-labelled"]
        words = (self.standing, self.origin, self.purpose)
        return [word for word in words if word not in ("counted", "person", "real")]


@dataclass(frozen=True)
class Skipped:
    annotator: str
    reason: str | None


@dataclass(frozen=True)
class ItemRecord:
    id: int
    segment: str
    systems: list[str]
    source: str
    translation: str
    references: list[str]
    question: str | None
    phenomenon: str | None
    judgments_needed: int
    #: Each person's latest revision, whether it counts or not.
    judgments: list[JudgmentRecord]
    skips: list[Skipped]
    #: Those in force, by question.
    rulings: Answers

    @property
    def counted(self) -> list[JudgmentRecord]:
        """An automatic answer gives way wherever a person has judged."""
        counted = [each for each in self.judgments if each.standing == "counted"]
        return [each for each in counted if each.origin != "automatic"] or counted

    @property
    def not_by_people(self) -> str:
        """The mark for counted judgments that no person made: automatic or simulated. Else empty."""
        return next((each.origin for each in self.counted if each.origin in ("automatic", "simulated")), "")

    def votes(self, question: Question) -> list[Answer]:
        return [each.answers[question.id] for each in self.counted if question.id in each.answers]

    def differ(self, question: Question) -> bool:
        votes = sorted(self.votes(question), key=question.number)
        return bool(votes) and not question.alike(votes[0], votes[-1])

    def tally(self, question: Question, title: str) -> str:
        """The votes in a few words. Empty where nobody answered, or nobody found the flaw."""
        words = question.summary(self.votes(question))
        return f"{title} {words}" if words and question.id != "answer" else words

    def nothing_found(self, questions: Sequence[Question]) -> str:
        """What to say where no question has a `tally`. An imported row may have left most of them blank."""
        if not self.counted:
            return "Not judged yet"
        found = f"No flaw found in {plural(len(self.counted), 'judgment')}"
        answered = sum(any(question.id in each.answers for each in self.counted) for question in questions)
        if answered < len(questions):
            return f"Only {answered} of {len(questions)} questions answered. {found}"
        return found

    def ruling(self, question: Question, title: str) -> str:
        ruled = f"ruled {question.word(self.rulings[question.id])}"
        return ruled if question.id == "answer" else f"{title} {ruled}"

    def mostly_low(self, question: Question) -> bool:
        votes = self.votes(question)
        return 2 * sum(map(question.is_low, votes)) > len(votes)


@dataclass(frozen=True)
class RemarkRecord:
    item_id: int
    segment: str
    annotator: str
    comment: str | None
    unclear: bool


def item_records(connection: Connection, campaign: Campaign, ids: Sequence[int]) -> list[ItemRecord]:
    """In the order of ``ids``. An id that is no item of this campaign is left out."""
    return [record for chunk in chunks(ids) for record in _records(connection, campaign, chunk)]


def latest_remarks(connection: Connection, campaign: Campaign, most: int) -> list[RemarkRecord]:
    query = (
        select(t.segment.c.key.label("segment"), t.annotator.c.name.label("annotator"))
        .add_columns(*t.judgment.c["item_id", "comment", "unclear"])
        .select_from(t.judgment.join(t.item).join(t.segment))
        .join(t.annotator, t.annotator.c.id == t.judgment.c.annotator_id)
        .where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, REMARKED)
        .order_by(t.judgment.c.id.desc())
    )
    return [RemarkRecord(**row._asdict()) for row in connection.execute(query.limit(most))]


def _records(connection: Connection, campaign: Campaign, ids: list[int]) -> list[ItemRecord]:
    systems, judgments, skips = defaultdict(list), defaultdict(list), defaultdict(list)
    outputs = select(t.output.c.item_id, t.system.c.name).join(t.system).where(t.output.c.item_id.in_(ids))
    for item, name in connection.execute(outputs.order_by(t.system.c.id)):
        systems[item].append(name)
    details = t.judgment.c["origin", "purpose", "standing", "comment", "unclear", "seconds"]
    judged = (
        select(t.judgment.c.item_id, t.annotator.c.name, t.judgment.c.answers, *details)
        .join(t.annotator)
        .where(t.judgment.c.item_id.in_(ids), LATEST, t.judgment.c.showing == 0)
    )
    for item, name, answers, *rest in connection.execute(judged.order_by(t.annotator.c.name)):
        judgments[item].append(JudgmentRecord(name, decode_answers(answers), *rest))
    skipped = (
        select(t.place.c.item_id, t.annotator.c.name, t.place.c.skip_reason)
        .join(t.annotator)
        .where(t.place.c.item_id.in_(ids), SKIPPED)
    )
    for item, name, reason in connection.execute(skipped.order_by(t.place.c.id)):
        skips[item].append(Skipped(name, reason))
    rulings = _rulings(connection, campaign, ids)
    items = (
        select(
            *t.item.c["id", "campaign_id", "kind", "translation", "target", "extra"],
            *t.segment.c["key", "source", "references", "question", "phenomenon"],
        )
        .join(t.segment)
        .where(t.item.c.id.in_(ids))
    )
    found = {
        row.id: ItemRecord(
            id=row.id,
            segment=row.key,
            systems=systems[row.id],
            source=row.source,
            translation=row.translation,
            references=row.references,
            question=row.question,
            phenomenon=row.phenomenon,
            judgments_needed=row.target + row.extra,
            judgments=judgments[row.id],
            skips=skips[row.id],
            rulings=rulings.get(row.id, {}),
        )
        for row in connection.execute(items)
        if row.campaign_id == campaign.id and row.kind == "output"
    }
    return [found[each] for each in ids if each in found]


def _rulings(connection: Connection, campaign: Campaign, ids: list[int]) -> dict[int, Answers]:
    query = select(*ruling.c["item_id", "question", "answer"]).where(
        ruling.c.campaign_id == campaign.id, ruling.c.item_id.in_(ids), IN_FORCE
    )
    rulings: dict[int, Answers] = defaultdict(dict)
    for item, question, answer in connection.execute(query):
        rulings[item][question] = json.loads(answer)
    return rulings
