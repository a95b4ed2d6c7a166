"""Finding a campaign's items by what they say and by how they were judged."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from sqlalchemy import JSON, ColumnElement, Connection, Table, func, or_, select, type_coerce

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.corpus import system_ids
from mteval.campaigns.judgments.counting import COUNTED, IN_THE_FIGURES, LATEST, SKIPPED, decode_answers
from mteval.dispatch.adjudication.disputes import DISPUTE_STATES, DisputeState, items_in_state
from mteval.errors import InputError, suggest
from mteval.formats.suites.phenomena import find_branch, levels
from mteval.formats.text import nfc
from mteval.protocols.model import Question
from mteval.store import tables as t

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
        .where(t.segment.c.campaign_id == campaign.id, IN_THE_FIGURES)
        .where(*_conditions(connection, campaign, search))
        .order_by(t.segment.c.position, t.item.c.id)
    )
    ids = list(connection.scalars(query).all())
    if search.category:
        question, kind = _category(campaign, search)
        if question.marks_text:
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
        yield _has(
            t.output,
            t.output.c.segment_id == t.item.c.segment_id,
            t.output.c.system_id == system.scalar_subquery(),
        )
    if choices and search.phenomenon:
        below = find_branch(search.phenomenon, choices.phenomena) + "/"
        yield func.substr(t.segment.c.phenomenon + "/", 1, len(below)) == below
    if search.category and not (question := _category(campaign, search)[0]).marks_text:
        low = _number(connection, question) < question.middle
        yield _has(t.judgment, COUNTED, low)
        if search.state in DISPUTE_STATES:
            yield _has(t.judgment, COUNTED, ~low)
    if search.state == "commented":
        yield _has(t.judgment, REMARKED)
    elif search.state == "skipped":
        yield _has(t.place, SKIPPED)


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
    texts = (t.segment.c.source, t.item.c.translation, t.segment.c.question)
    return or_(t.segment.c.key == text, *(column.bool_op(operator)(pattern) for column in texts))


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
