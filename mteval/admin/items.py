"""Finding a campaign's items by their texts and judgments, and showing them with their systems and
annotators.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from sqlalchemy import JSON, ColumnElement, Connection, Table, func, or_, select, type_coerce

from mteval.campaigns.adjudication.rulings import IN_FORCE
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.counting import (
    COUNTED,
    IN_THE_FIGURES,
    ITS_OUTPUTS,
    LATEST,
    SKIPPED,
    WANTED,
    decode_answers,
    has_text,
)
from mteval.data.corpus import Term
from mteval.dispatch.adjudication.disputes import DISPUTE_STATES, DisputeState, items_in_state
from mteval.errors import InputError, plural, suggest
from mteval.formats.suites.phenomena import find_branch, levels
from mteval.formats.text import nfc
from mteval.protocols.model import Answer, Answers, Question
from mteval.store import tables as t
from mteval.store.bulk import chunks
from mteval.store.tables.rulings import ruling

MAX_SEARCH_CHARACTERS = 200
STATES = (*DISPUTE_STATES, "commented", "skipped")
#: An annotator wrote something, or found the question unclear.
REMARKED = LATEST & (t.judgment.c.comment.is_not(None) | t.judgment.c.unclear)


@dataclass(frozen=True)
class Search:
    """An item must meet every part that is not empty."""

    #: Part of the source, the translation or a suite's question, in any letter case; or a segment's id.
    text: str = ""
    system: str = ""
    #: A question on which somebody gave a low answer: flawed, no, or the lower half of a scale.
    #: Of marked errors, also one severity or category, as in ``errors: major``.
    category: str = ""
    #: A path. It takes in everything below it.
    phenomenon: str = ""
    state: str = ""


@dataclass(frozen=True)
class SearchChoices:
    """What a campaign's items can be filtered by."""

    systems: list[str]
    #: Each as a search names it, and as people know it.
    categories: list[tuple[str, str]]
    phenomena: list[str]


def search_choices(connection: Connection, campaign: Campaign) -> SearchChoices:
    paths = select(t.segment.c.phenomenon).where(
        t.segment.c.campaign_id == campaign.id, t.segment.c.turn.is_not(None), t.segment.c.phenomenon != ""
    )
    phenomena = {level for path in connection.scalars(paths.distinct()) for level in levels(path)}
    titles = campaign.protocol.titles
    return SearchChoices(
        systems=list(system_ids(connection, campaign)),
        categories=[
            (name, f"{titles[question.id]}: {kind}" if kind else titles[question.id])
            for name, (question, kind) in _categories(campaign).items()
        ],
        phenomena=sorted(phenomena, key=levels),
    )


def find_items(connection: Connection, campaign: Campaign, search: Search) -> list[int]:
    """The ids of the items that match, in the order of the test set."""
    if search.state:
        _known(search.state, STATES, "state")
    query = (
        select(t.item.c.id)
        .join(t.segment)
        .where(t.segment.c.campaign_id == campaign.id, IN_THE_FIGURES, WANTED)
        .where(*_conditions(connection, campaign, search))
        .order_by(t.segment.c.position, t.item.c.id)
    )
    ids = list(connection.scalars(query).all())
    if search.category:
        question, kind = _category(campaign, search)
        if question.has_spans:
            marked = _marked(connection, campaign, question, kind)
            ids = [item for item in ids if item in marked]
    if search.state in DISPUTE_STATES:
        disputed = set(items_in_state(connection, campaign, cast(DisputeState, search.state)))
        return [item for item in ids if item in disputed]
    return ids


def _conditions(connection: Connection, campaign: Campaign, search: Search) -> Iterable[ColumnElement[bool]]:
    choices = search_choices(connection, campaign) if search.system or search.phenomenon else None
    if text := nfc(search.text).strip():
        yield _says(connection, text)
    if choices and search.system:
        name = _known(search.system, choices.systems, "system")
        system = select(t.system.c.id).where(t.system.c.campaign_id == campaign.id, t.system.c.name == name)
        yield select(t.output).where(ITS_OUTPUTS, t.output.c.system_id == system.scalar_subquery()).exists()
    if choices and search.phenomenon:
        below = find_branch(search.phenomenon, choices.phenomena) + "/"
        yield func.substr(t.segment.c.phenomenon + "/", 1, len(below)) == below
    if search.category and not (question := _category(campaign, search)[0]).has_spans:
        low = _number(connection, question) < question.middle
        yield _has(t.judgment, COUNTED, low)
        if search.state in DISPUTE_STATES:
            yield _has(t.judgment, COUNTED, ~low)
    if search.state == "commented":
        yield _has(t.judgment, REMARKED)
    elif search.state == "skipped":
        yield _has(t.assignment, SKIPPED)


def _categories(campaign: Campaign) -> dict[str, tuple[Question, str]]:
    return {
        f"{question.id}: {kind}" if kind else question.id: (question, kind)
        for question in campaign.protocol.questions
        if question.middle is not None
        for kind in ("", *question.kinds)
    }


def _category(campaign: Campaign, search: Search) -> tuple[Question, str]:
    categories = _categories(campaign)
    return categories[_known(search.category, categories, "category")]


def _marked(connection: Connection, campaign: Campaign, question: Question, kind: str) -> set[int]:
    """The items in which somebody marked an error, or one of this kind. No query can weigh spans."""
    judged = select(t.judgment.c.item_id, t.judgment.c.answers).join(t.item)
    rows = connection.execute(judged.where(t.item.c.campaign_id == campaign.id, COUNTED))
    given = ((item, decode_answers(stored).get(question.id)) for item, stored in rows)
    return {
        item
        for item, answer in given
        if answer and (kind in question.kinds_in(answer) if kind else question.is_low(answer))
    }


def _has(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """With IN, SQLite may walk the whole list for every segment, which takes a minute at 100,000 items."""
    return select(table.c.item_id).where(table.c.item_id == t.item.c.id, *conditions).exists()


def _known(name: str, known: Iterable[str], what: str) -> str:
    name = nfc(name).strip()
    if name not in known:
        raise InputError(f'There is no {what} "{name[:200]}". {suggest(name[:200], known)}')
    return name


def _says(connection: Connection, text: str) -> ColumnElement[bool]:
    if len(text) > MAX_SEARCH_CHARACTERS or "\0" in text:
        raise InputError(f"Search for plain text of at most {MAX_SEARCH_CHARACTERS} characters.")
    # SQLite folds the case of ASCII only, and PostgreSQL by its locale. Spelling out each letter's cases
    # gives both the same answer in every script.
    if connection.dialect.name == "sqlite":
        operator, pattern = "GLOB", f"*{''.join(_cases(each) or _GLOB.get(each, each) for each in text)}*"
    else:
        operator, pattern = "~", "".join(_cases(each) or f"\\U{ord(each):08x}" for each in text)
    texts = (t.segment.c.source, t.item.c.translation, t.item.c.other, t.segment.c.question)
    return or_(t.segment.c.key == text, *(func.normalize(each).bool_op(operator)(pattern) for each in texts))


_GLOB = {"*": "[*]", "?": "[?]", "[": "[[]"}


def _cases(character: str) -> str:
    cases = {character, character.lower(), character.upper(), character.upper().lower()}
    letters = sorted(each for each in cases if len(each) == 1)
    return f"[{''.join(letters)}]" if len(letters) > 1 else ""


def _number(connection: Connection, question: Question) -> ColumnElement[float]:
    """A judgment's answer to the question."""
    stored = t.judgment.c.answers
    answers = type_coerce(stored, JSON) if connection.dialect.name == "sqlite" else stored.cast(JSON)
    number: ColumnElement[float] = answers[question.id].as_float()
    return number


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


class Side(NamedTuple):
    """One of an item's translations."""

    title: str
    text: str
    systems: list[str]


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
    #: Of a pair: the translation that the answer "second" prefers, and whose it is.
    other: str | None
    other_systems: list[str]
    #: The search for the winner hands it out no more.
    stopped: bool
    note: str | None
    media: str | None
    terms: list[Term]

    @property
    def why_unjudged(self) -> str:
        """What to say where no judgment counts."""
        if self.stopped:
            return "Not judged: the search for the winner stopped its system"
        if any(each.origin != "model" for each in self.judgments):
            return "None of its judgments counts"
        return "Not judged yet" if self.judgments_needed else "Not judged, and not planned"

    @property
    def sides(self) -> list[Side]:
        if self.other is None:
            return [Side("Translation", self.translation, self.systems)]
        return [Side("First", self.translation, self.systems), Side("Second", self.other, self.other_systems)]

    @property
    def whose(self) -> str:
        return " against ".join(", ".join(side.systems) for side in self.sides)

    @property
    def counted(self) -> list[JudgmentRecord]:
        """The votes that decide. An automatic answer is left out wherever a person has judged."""
        counted = [each for each in self.judgments if each.standing == "counted"]
        return [each for each in counted if each.origin != "automatic"] or counted

    @property
    def not_by_people(self) -> str:
        """The mark for counted judgments that no person made: automatic or simulated. Else empty."""
        return next((each.origin for each in self.counted if each.origin in ("automatic", "simulated")), "")

    def votes(self, question: Question) -> list[Answer]:
        return [each.answers[question.id] for each in self.counted if question.id in each.answers]

    def differ(self, question: Question) -> bool:
        question = question.on(self.translation)
        votes = sorted(self.votes(question), key=question.number)
        return bool(votes) and not question.alike(votes[0], votes[-1])

    def tally(self, question: Question, title: str) -> str:
        """The votes in a few words. Empty where nobody answered, or nobody found the flaw."""
        words = question.summary(self.votes(question))
        return f"{title} {words}" if words and question.id != "answer" else words

    def nothing_found(self, questions: Sequence[Question]) -> str:
        """What to say where no question has a `tally`. An imported row may have left most of them blank."""
        if not self.counted:
            return self.why_unjudged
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
    judgments, skips = defaultdict(list), defaultdict(list)
    systems = _systems(connection, ids, (t.output.c.item_id == t.item.c.id) | has_text(t.item.c.translation))
    other_systems = _systems(connection, ids, has_text(t.item.c.other))
    details = t.judgment.c["origin", "purpose", "standing", "comment", "unclear", "seconds"]
    judged = (
        select(t.judgment.c.item_id, t.annotator.c.name, t.judgment.c.answers, *details)
        .join(t.annotator)
        .where(t.judgment.c.item_id.in_(ids), LATEST, t.judgment.c.showing == 0)
    )
    for item, name, answers, *rest in connection.execute(judged.order_by(t.annotator.c.name)):
        judgments[item].append(JudgmentRecord(name, decode_answers(answers), *rest))
    skipped = (
        select(t.assignment.c.item_id, t.annotator.c.name, t.assignment.c.skip_reason)
        .join(t.annotator)
        .where(t.assignment.c.item_id.in_(ids), SKIPPED)
    )
    for item, name, reason in connection.execute(skipped.order_by(t.assignment.c.id)):
        skips[item].append(Skipped(name, reason))
    rulings = _rulings(connection, campaign, ids)
    items = (
        select(
            *t.item.c["id", "campaign_id", "kind", "translation", "other", "target", "extra", "planned"],
            *t.segment.c["key", "source", "references", "question", "phenomenon", "note", "media", "terms"],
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
            other=row.other,
            other_systems=other_systems[row.id],
            stopped=row.planned is not None,
            note=row.note,
            media=row.media,
            terms=[Term(*each) for each in row.terms],
        )
        for row in connection.execute(items)
        if row.campaign_id == campaign.id and row.kind == "output"
    }
    return [found[each] for each in ids if each in found]


def _systems(connection: Connection, ids: list[int], whose: ColumnElement[bool]) -> dict[int, list[str]]:
    outputs = t.item.join(t.output, (t.output.c.segment_id == t.item.c.segment_id) & whose)
    query = select(t.item.c.id, t.system.c.name).select_from(
        outputs.join(t.system, t.system.c.id == t.output.c.system_id)
    )
    systems = defaultdict(list)
    for item, name in connection.execute(query.where(t.item.c.id.in_(ids)).order_by(t.system.c.id)):
        systems[item].append(name)
    return systems


def _rulings(connection: Connection, campaign: Campaign, ids: list[int]) -> dict[int, Answers]:
    query = select(*ruling.c["item_id", "question", "answer"]).where(
        ruling.c.campaign_id == campaign.id, ruling.c.item_id.in_(ids), IN_FORCE
    )
    rulings: dict[int, Answers] = defaultdict(dict)
    for item, question, answer in connection.execute(query):
        rulings[item][question] = json.loads(answer)
    return rulings
