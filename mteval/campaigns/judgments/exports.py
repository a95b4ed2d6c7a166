"""Exporting a campaign's judgments: as a judgments table, pairwise choices, error spans or an MQM file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import combinations, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, func, or_, select, true

from mteval.campaigns.catalog import Campaign, reading
from mteval.campaigns.corpus import load_corpus, text_identity
from mteval.campaigns.judgments.annotations import round_starts
from mteval.campaigns.judgments.counting import (
    COUNTED,
    IN_THE_FIGURES,
    IS_PAIR,
    JUDGED_ITEM,
    NOT_WITHDRAWN,
    REAL_WORK,
    decode_answers,
    has_text,
    with_screens,
)
from mteval.campaigns.people.background import load_background
from mteval.campaigns.people.roster import A_PERSON
from mteval.data.corpus import Corpus
from mteval.data.rounds import round_time
from mteval.errors import InputError, listed
from mteval.formats.judgments.choices import CHOICE_COLUMNS, TIES
from mteval.formats.judgments.mqm.records import Rating
from mteval.formats.judgments.mqm.writing import write_mqm
from mteval.formats.tables.cells import time_text
from mteval.formats.tables.writing import Value, write_table
from mteval.protocols.columns import KEY_COLUMNS
from mteval.protocols.question_types.spans import SpansQuestion, span_questions, spans_of
from mteval.store import tables as t
from mteval.store.database import Database

#: The judgments table's columns that say the same of a choice.
_DETAILS = ("origin", "prefilled", "time", "seconds", "comment", "document", "source", "reference")
#: The key of `Judgment.converted` in a row. It is never written, and no question can have it as its id.
CONVERTED = "(converted)"
_Row = dict[str, Any]


def choices_header(header: Sequence[str]) -> list[str]:
    texts = ["translation_a", "translation_b"] if "translation" in header else []
    return [*CHOICE_COLUMNS, "shown_first", "item_a", "item_b", *(k for k in _DETAILS if k in header), *texts]


def choice_rows(
    header: Sequence[str], judgments: Iterable[_Row], corpus: Corpus, question: str
) -> Iterator[list[Value]]:
    """``judgments`` come segment by segment. A choice has the text of the earlier system as its side a."""
    position, titles = {each.id: at for at, each in enumerate(corpus.segments)}, choices_header(header)
    number = {name: at for at, name in enumerate(corpus.outputs)}
    tie = next((word for word in TIES if word not in map(str.casefold, number)), TIES[0])
    for segment, group in groupby(judgments, lambda row: row["segment"]):
        texts = {name: lines[position[segment]] for name, lines in corpus.outputs.items()}
        identities = [*map(text_identity, texts.values())]
        item = {name: identities.index(identities[at]) + 1 for name, at in number.items()}
        rows, choices = list(group), []
        for row in [*rows, *_implied_ties(rows, item, question)]:
            a, b = sorted((row["system"], row["other_system"]), key=item.__getitem__)
            winner = {"first": row["system"], "second": row["other_system"]}.get(row[question], tie)
            sides = {"system_a": a, "system_b": b, "item_a": item[a], "item_b": item[b]}
            choices.append(
                row | sides | {"winner": winner, "translation_a": texts[a], "translation_b": texts[b]}
            )
        for cells in sorted(choices, key=lambda row: (number[row["system_a"]], number[row["system_b"]])):
            yield [cells.get(title) for title in titles]


def _implied_ties(rows: list[_Row], item: dict[str, int], question: str) -> Iterator[_Row]:
    """Systems with the same text tie, once for each person who judged that text."""
    judged: defaultdict[str, dict[str, _Row]] = defaultdict(dict)
    for row in rows:
        for side, rival in (("system", "second"), ("other_system", "first")):
            if row[CONVERTED] != rival:
                judged[row["annotator"]].setdefault(row[side], row)
    stated = {(row["annotator"], row["system"], row["other_system"]) for row in rows}
    for person, systems in judged.items():
        for a, b in combinations(item, 2):
            if a in systems and item[a] == item[b] and (person, a, b) not in stated:
                blank = dict.fromkeys(("shown_first", "seconds", "comment"))
                yield systems[a] | blank | {"system": a, "other_system": b, question: "tie"}


@dataclass(frozen=True)
class ExportOptions:
    """What an export holds besides the counted answers."""

    texts: bool = False
    times: bool = False
    comments: bool = False
    #: Every revision and every judgment that does not count, each with its standing.
    everything: bool = False
    pseudonyms: bool = False
    #: Whether it says which judgments began from a draft. It always does where any did.
    prefilled: bool = False


ANSWERS_ONLY = ExportOptions()
#: A number that the judgments of one person's screen share, and the column there, from 1.
_SCREEN_COLUMNS = ("screen_number", "screen_position")
_other_output, _other_system = t.output.alias("other_output"), t.system.alias("other_system")
_judged = t.item.alias("judged")
#: A recheck goes by the code of its original.
_CODE = func.coalesce(
    select(_judged.c.code).where(_judged.c.id == JUDGED_ITEM).correlate(t.item).scalar_subquery(),
    t.item.c.code,
)


def export_judgments(
    database: Database, campaign_name: str, path: Path, details: ExportOptions = ANSWERS_ONLY
) -> None:
    with reading(database, campaign_name) as (connection, campaign):
        # Only their times tell rounds apart, and a recheck from the judgment that it repeats.
        starts = round_starts(connection, campaign)
        clock = partial(round_time, starts) if details.pseudonyms and not details.times else float
        details = replace(details, times=details.times or bool(starts))
        drafted = (
            select(t.judgment.c.id)
            .join(t.item)
            .where(t.item.c.campaign_id == campaign.id, t.judgment.c.prefill.is_not(None), NOT_WITHDRAWN)
        )
        details = replace(details, prefilled=connection.execute(drafted.limit(1)).first() is not None)
        protocol, further = campaign.protocol, list(_further_columns(campaign, details))
        screens = _SCREEN_COLUMNS if campaign.settings.layout == "side-by-side" else ()
        header = [*KEY_COLUMNS, *protocol.ids, "item", *further, *screens]
        rows: Iterable[list[Value]] = _rows(connection, campaign, details, clock)
        if protocol.about(2):
            records = _sharing_time([dict(zip(header, row, strict=True)) for row in rows], details)
            if protocol.questions[1:] or details.everything:
                header.remove(CONVERTED)
                rows = ([record[title] for title in header] for record in records)
            else:
                rows = choice_rows(header, records, load_corpus(connection, campaign), protocol.ids[0])
                header = choices_header(header)
        write_table(path, *_with_background(connection, campaign, details, header, rows))


def _with_background(
    connection: Connection,
    campaign: Campaign,
    details: ExportOptions,
    header: list[str],
    rows: Iterable[list[Value]],
) -> tuple[list[str], Iterable[list[Value]]]:
    if not (background := load_background(connection, campaign)):
        return header, rows
    shown, who = pseudonyms(connection, campaign) if details.pseudonyms else {}, header.index("annotator")
    answers = [each.renamed(shown).answers for each in background]
    return (
        [*header, *(each.question.column for each in background)],
        ([*row, *(each.get(str(row[who])) for each in answers)] for row in rows),
    )


def _sharing_time(rows: list[dict[str, Any]], details: ExportOptions) -> list[dict[str, Any]]:
    """A choice has a row for each two systems that have its texts. They share its seconds."""
    timed = [row for row in rows if row["other_system"] and row.get("seconds")]
    judgment = itemgetter("item", "annotator", "purpose", *(["revision"] if details.everything else []))
    sharing = Counter(map(judgment, timed))
    for row in timed:
        row["seconds"] = round(row["seconds"] / sharing[judgment(row)], 3)
    return rows


def pseudonyms(connection: Connection, campaign: Campaign) -> dict[str, str]:
    """The stand-in for each person's name."""
    people = select(*t.annotator.c["name", "pseudonym"]).where(t.annotator.c.campaign_id == campaign.id)
    return dict(connection.execute(people.where(A_PERSON)).all())


def _further_columns(campaign: Campaign, details: ExportOptions) -> dict[str, ColumnElement[Any]]:
    c = t.judgment.c
    columns: dict[str, ColumnElement[Any]] = {"origin": c.origin, "purpose": c.purpose}
    if campaign.protocol.about(2):
        first = case({0: t.system.c.name, 1: _other_system.c.name}, value=c.shown_first)
        columns = {"other_system": _other_system.c.name, "shown_first": first, **columns}
        columns[CONVERTED] = c.converted
    if details.prefilled:
        columns["prefilled"] = case((c.prefill.is_not(None), 1))
    if details.everything:
        standing = case((t.item.c.kind == "retired", "retired"), else_=c.standing)
        columns |= {"revision": c.revision, "standing": standing}
    if details.times:
        columns |= {"time": c.created_at, "seconds": c.seconds}
    if details.comments:
        columns |= {"comment": c.comment, "unclear": case((c.unclear, 1))}
    if details.texts:
        columns |= {
            "document": t.segment.c.document,
            "source": t.segment.c.source,
            "translation": t.item.c.translation,
            "reference": t.segment.c.references,
        }
        if campaign.protocol.about(2):
            columns["other_translation"] = t.item.c.other
    return columns


def judgments_query(campaign: Campaign, details: ExportOptions) -> t.AnySelect:
    """A row for each system that shares the item, or each two that share a pair. A check has no system."""
    c = t.judgment.c
    keys = (t.segment.c.key, t.system.c.name, t.annotator.c.name, c.answers, _CODE)
    query = select(*keys, *_further_columns(campaign, details).values())
    query = query.select_from(t.item.join(t.segment).join(t.judgment).join(t.annotator))
    its_own, order = t.output.c.item_id == JUDGED_ITEM, [t.system.c.id.nulls_last(), t.item.c.id.asc()]
    if campaign.protocol.about(2):
        one, other = t.output.c, _other_output.c
        first = has_text(t.item.c.translation) & IN_THE_FIGURES
        second = has_text(t.item.c.other, _other_output) & IN_THE_FIGURES
        # Two systems with the same text meet once, and none meets itself.
        in_order = or_(~has_text(t.item.c.other), one.system_id < other.system_id)
        query = (
            query.outerjoin(t.output, and_(one.segment_id == t.item.c.segment_id, its_own | first))
            .outerjoin(_other_output, second & in_order)
            .outerjoin(_other_system, _other_system.c.id == other.system_id)
            .where(or_(~IS_PAIR, ~IN_THE_FIGURES, other.system_id.is_not(None)))
        )
        order.insert(1, other.system_id.nulls_first())
    else:
        query = query.outerjoin(t.output, its_own)
    return (
        query.outerjoin(t.system, t.system.c.id == t.output.c.system_id)
        .where(t.item.c.campaign_id == campaign.id)
        .where(true() if details.everything else (COUNTED | (c.standing == "model")) & REAL_WORK)
        .order_by(t.segment.c.position.nulls_last(), *order, _person_order(details))
        .order_by(c.showing, c.id)
    )


def _person_order(details: ExportOptions) -> ColumnElement[Any]:
    """The alphabetical order of real names would tell who is behind a pseudonym."""
    return t.judgment.c.id if details.pseudonyms else t.annotator.c.name


def _rows(
    connection: Connection, campaign: Campaign, details: ExportOptions, clock: Callable[[float], float]
) -> Iterator[list[Value]]:
    @lru_cache(maxsize=2**16)
    def cells(stored: str) -> list[Value]:
        answers = decode_answers(stored)
        return [
            each.cell(answers[each.id]) if each.id in answers else None
            for each in campaign.protocol.questions
        ]

    shown = pseudonyms(connection, campaign) if details.pseudonyms else {}
    columns = list(_further_columns(campaign, details))
    screens: dict[tuple[str, int, int], int] = {}
    query = judgments_query(campaign, details)
    if side_by_side := campaign.settings.layout == "side-by-side":
        query = with_screens(query)
    for segment, system, name, answers, item, *further in connection.execute(
        query, execution_options={"yield_per": 10_000}
    ):
        if side_by_side:
            *further, batch, screen, slot = further
            if screen is None or ("other_system" in columns and further[0]):
                further += [None, None]
            else:
                further += [screens.setdefault((name, batch, screen), len(screens) + 1), slot + 1]
        if details.times:
            further[columns.index("time")] = time_text(clock(further[columns.index("time")]))
        if details.texts:
            further[columns.index("reference")] = next(iter(further[columns.index("reference")]), None)
        yield [segment, system, shown.get(name, name), *cells(answers), item, *further]


_COLUMNS = (
    *KEY_COLUMNS,
    "origin",
    "question",
    "side",
    "start",
    "end",
    "text",
    "severity",
    "category",
    "weight",
)


def export_spans(
    database: Database, campaign_name: str, path: Path, details: ExportOptions = ANSWERS_ONLY
) -> None:
    with reading(database, campaign_name) as (connection, campaign):
        write_table(path, _COLUMNS, _span_rows(connection, campaign, _questions(campaign), details))


def export_mqm(
    database: Database, campaign_name: str, path: Path, details: ExportOptions = ANSWERS_ONLY
) -> None:
    with reading(database, campaign_name) as (connection, campaign):
        if len(questions := _questions(campaign)) > 1:
            raise InputError(
                f"An MQM file holds one question, not {listed(each.id for each in questions)}. "
                "Export the table of spans."
            )
        languages = (campaign.settings.source_language, campaign.settings.target_language)
        ratings = _ratings(connection, campaign, questions[0], details)
        write_mqm(path, load_corpus(connection, campaign), ratings, languages)


def _questions(campaign: Campaign) -> list[SpansQuestion]:
    if not (questions := span_questions(campaign.protocol.questions)):
        raise InputError(f'Nobody marks spans in "{campaign.name}". Export its judgments.')
    return questions


def _ratings(
    connection: Connection, campaign: Campaign, question: SpansQuestion, details: ExportOptions
) -> Iterator[Rating]:
    shown = pseudonyms(connection, campaign) if details.pseudonyms else {}
    for row in connection.execute(judgments_query(campaign, details)):
        segment, system, name, stored, *_ = row
        if (answer := decode_answers(stored).get(question.id)) is not None:
            yield Rating(segment, system, shown.get(name, name), row.origin, spans_of(answer))


def _span_rows(
    connection: Connection, campaign: Campaign, questions: list[SpansQuestion], details: ExportOptions
) -> Iterator[list[Value]]:
    corpus = load_corpus(connection, campaign)
    position = {segment.id: at for at, segment in enumerate(corpus.segments)}
    for question in questions:
        for rating in _ratings(connection, campaign, question, details):
            at = position[rating.segment]
            for span in rating.errors:
                text = corpus.segments[at].source if span.side else corpus.outputs[rating.system][at]
                yield [
                    *(rating.segment, rating.system, rating.rater, rating.origin, question.id),
                    *(span.side or "translation", span.start, span.end),
                    None if span.start is None else text[span.start : span.end],
                    *(span.severity, span.category, question.weight(span)),
                ]
