"""Reading a campaign's judgments as `Annotations`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, count
from operator import add

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, case, func, select

from mteval.campaigns.adjudication.rulings import load_rulings
from mteval.campaigns.catalog import Campaign
from mteval.campaigns.corpus import load_corpus, system_ids, text_identity
from mteval.campaigns.judgments.counting import (
    COUNTED,
    DATED,
    IN_THE_FIGURES,
    IS_PAIR,
    JUDGED_ITEM,
    LATEST,
    REAL_WORK,
    SKIPPED,
    WANTED,
    decode_answers,
    with_screens,
)
from mteval.data.annotations import Annotations, by_question
from mteval.data.arrays import Ints
from mteval.data.corpus import Corpus
from mteval.data.rounds import number_rounds
from mteval.data.tasks import Tasks, numbered_documents
from mteval.store import tables as t

_FLAGS = {
    "extra": t.judgment.c.purpose == "extra",
    "automatic": t.judgment.c.origin == "automatic",
    "simulated": t.judgment.c.origin == "simulated",
    "excluded": t.judgment.c.standing == "excluded",
    "model": t.judgment.c.standing == "model",
    "prefilled": t.judgment.c.prefill.is_not(None),
    "recheck": t.item.c.recheck,
}


def load_annotations(
    connection: Connection,
    campaign: Campaign,
    *,
    standings: Sequence[str] = ("counted",),
    corpus: Corpus | None = None,
) -> Annotations:
    """The texts are known if a ``corpus`` is given, or if the answers cannot be read without them."""
    protocol = campaign.protocol
    if any(each.needs_text or each.translations > 1 for each in protocol.questions):
        corpus = corpus or load_corpus(connection, campaign)
    tasks = _with_skips(connection, campaign, _load_tasks(connection, campaign, corpus))
    rows, patterns = _read_judgments(connection, campaign, standings)
    ours = t.annotator.c.campaign_id == campaign.id
    people = connection.execute(select(t.annotator.c.id, t.annotator.c.name).where(ours)).all()
    screen, position = _places_on_screens(connection, campaign, rows)
    found = Annotations.of(
        protocol,
        tasks,
        [person.name for person in people],
        by_question(protocol, map(decode_answers, patterns)),
        task=_positions(tasks.ids, rows["item"]),
        annotator=_positions(np.array([person.id for person in people], dtype=np.int64), rows["annotator"]),
        pattern=rows["pattern"],
        rulings=load_rulings(connection, campaign, tasks),
        seconds=rows["seconds"],
        time=np.where(rows["dated"], rows["time"], np.nan),
        round=number_rounds(rows["time"], rows["dated"]),
        screen=screen,
        position=position,
        shown_first=rows["shown_first"],
        rival=rows["rival"],
        **{name: rows["flags"] & 2**bit > 0 for bit, name in enumerate(_FLAGS)},
    )
    return found.with_rechecks(found.recheck)


def round_starts(connection: Connection, campaign: Campaign) -> list[float]:
    """When each round after the first began, as a report has them."""
    rows, _ = _read_judgments(connection, campaign, ("counted", "excluded", "model"))
    rounds = number_rounds(rows["time"], rows["dated"])
    return [float(rows["time"][rounds == number].min()) for number in range(1, rounds.max(initial=0) + 1)]


def count_suggestions(connection: Connection, campaign: Campaign) -> tuple[int, int]:
    """How many of their drafts' suggestions the counted judgments kept, and how many there were."""
    c, kept, suggested = t.judgment.c, 0, 0
    ours = (t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, COUNTED, c.prefill.is_not(None))
    for row in connection.execute(select(c.prefill, c.answers).join(t.item).where(*ours)):
        draft, given = map(decode_answers, row)
        for each in (each for each in campaign.protocol.questions if each.id in draft.keys() & given.keys()):
            own, of = each.kept(draft[each.id], given[each.id])
            kept, suggested = kept + own, suggested + of
    return kept, suggested


def _load_tasks(connection: Connection, campaign: Campaign, corpus: Corpus | None) -> Tasks:
    """Items are numbered in the order of their segments, and then of their first systems."""
    segments = connection.execute(
        select(*t.segment.c["id", "key", "document"])
        .where(t.segment.c.campaign_id == campaign.id, t.segment.c.turn.is_not(None))
        .order_by(t.segment.c.position)
    ).all()
    systems = system_ids(connection, campaign)
    segment_ids = np.array([row.id for row in segments], dtype=np.int64)
    keys = [row.key for row in segments]
    if corpus and not campaign.protocol.about(1):
        stored = _unstored_items(corpus, keys)
    else:
        stored = np.full((len(segments), len(systems)), -1)
        for column, system_id in enumerate(systems.values()):
            outputs = select(t.output.c.segment_id, t.output.c.item_id).where(
                t.output.c.system_id == system_id, t.output.c.item_id.is_not(None)
            )
            segment_id, item_id = _whole_numbers(connection, outputs).T
            stored[_positions(segment_ids, segment_id), column] = item_id
    ids = pd.unique(stored[stored != -1])
    item_of = _positions(ids, stored.ravel()).reshape(stored.shape)
    segment = np.zeros(len(ids), dtype=np.int64)
    segment[item_of[item_of >= 0]] = np.nonzero(item_of >= 0)[0]
    document = numbered_documents([row.document for row in segments])
    languages = (campaign.settings.source_language, campaign.settings.target_language)
    tasks = Tasks(keys, document, tuple(systems), item_of, segment, ids=ids, languages=languages)
    tasks = tasks.with_texts(corpus) if corpus else tasks
    return _with_pairs(connection, campaign, tasks) if campaign.protocol.about(2) else tasks


def _with_skips(connection: Connection, campaign: Campaign, tasks: Tasks) -> Tasks:
    skips = select(t.assignment.c.item_id).join_from(t.assignment, t.item).join(t.annotator)
    skips = skips.where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, SKIPPED)
    skips = skips.where(t.assignment.c.showing == 0, t.annotator.c.excluded_at.is_(None))
    skipped = _positions(tasks.ids, _whole_numbers(connection, skips.distinct()).ravel())
    in_pairs = np.isin(tasks.text, tasks.pairs[skipped[skipped >= tasks.items] - tasks.items])
    return replace(
        tasks, skipped=np.flatnonzero(in_pairs | np.isin(np.arange(tasks.items), skipped)).tolist()
    )


def _unstored_items(corpus: Corpus, segments: list[str]) -> Ints:
    """(segments, systems) a stand-in id below -1 for each distinct text, where only pairs are stored."""
    position = {record.id: at for at, record in enumerate(corpus.segments)}
    ids = defaultdict[tuple[str, str], int](count(-2, -1).__next__)
    texts = ((key, lines[position[key]]) for key in segments for lines in corpus.outputs.values())
    found = np.fromiter((ids[key, text_identity(text)] for key, text in texts), np.int64)
    return found.reshape(len(segments), len(corpus.outputs))


def _with_pairs(connection: Connection, campaign: Campaign, tasks: Tasks) -> Tasks:
    """Each pair keeps its item's own order, which its answers and rulings go by."""
    texts = zip(tasks.segment.tolist(), tasks.translations, tasks.text.tolist(), strict=True)
    number = {(tasks.segments[segment], text_identity(text or "")): item for segment, text, item in texts}
    query = select(t.segment.c.key, *t.item.c["translation", "other", "id"]).join_from(t.item, t.segment)
    rows = connection.execute(
        query.where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES, IS_PAIR, WANTED)
    )
    found = sorted(
        (number[key, text_identity(first)], number[key, text_identity(second)], item)
        for key, first, second, item in rows
    )
    pairs = np.array(found, dtype=np.int64).reshape(-1, 3)
    return replace(tasks.with_pairs(pairs[:, :2]), ids=np.append(tasks.ids, pairs[:, 2]))


def _positions(ids: Ints, wanted: Ints) -> Ints:
    """Where each of ``wanted`` stands among ``ids``, or -1."""
    return pd.Index(ids).get_indexer(pd.Index(wanted)).astype(np.int64)


def _whole_numbers(connection: Connection, query: t.AnySelect) -> Ints:
    """(rows, columns)"""
    cells = chain.from_iterable(connection.execute(query).all())
    return np.fromiter(cells, np.int64).reshape(-1, len(query.selected_columns))


def _places_on_screens(
    connection: Connection, campaign: Campaign, rows: NDArray[np.void]
) -> tuple[Ints, Ints]:
    """`Annotations.screen` and `Annotations.position` for the judgments in ``rows``."""
    nowhere = np.broadcast_to(np.int64(-1), len(rows))
    if not campaign.settings.has_screens:
        return nowhere, nowhere
    screen, position = nowhere.copy(), nowhere.copy()
    c = t.judgment.c
    query = with_screens(select(c.item_id, c.annotator_id).join_from(t.judgment, t.annotator)).where(
        t.annotator.c.campaign_id == campaign.id, c.showing == 0, LATEST
    )
    query = query.join(t.item, t.item.c.id == c.item_id).where(
        query.selected_columns.screen.is_not(None), ~IS_PAIR
    )
    item, annotator, batch, number, slot = _whole_numbers(connection, query).T
    judgments = pd.MultiIndex.from_arrays([rows["item"], rows["annotator"]])
    at = pd.MultiIndex.from_arrays([item, annotator]).get_indexer(judgments)
    shown = at[at >= 0]
    screens = np.column_stack([annotator, batch, number])[shown]
    screen[at >= 0] = np.unique(screens, axis=0, return_inverse=True)[1].ravel()
    position[at >= 0] = slot[shown]
    return screen, position


def _read_judgments(
    connection: Connection, campaign: Campaign, standings: Sequence[str]
) -> tuple[NDArray[np.void], list[str]]:
    """A record for each judgment, and the distinct answers, so that each of those is parsed once."""
    c = t.judgment.c
    # One number is fetched far faster than three words.
    flags = reduce(add, (case((each, 2**bit), else_=0) for bit, each in enumerate(_FLAGS.values())))
    sides = (func.coalesce(c.shown_first, -1), case({"first": 1, "second": 0}, value=c.converted, else_=-1))
    query = (
        select(JUDGED_ITEM, c.annotator_id, c.answers, c.seconds, flags, *sides, c.created_at, DATED)
        .join_from(t.judgment, t.item)
        .where(t.item.c.campaign_id == campaign.id, REAL_WORK, c.showing == 0)
        .where(c.standing.in_(standings))
    )
    patterns = defaultdict[str, int](count().__next__)
    parts = connection.execute(query, execution_options={"yield_per": 2_000}).partitions()
    records = (
        (item, who, patterns[answers], *details) for part in parts for item, who, answers, *details in part
    )
    layout = [("item", "i8"), ("annotator", "i8"), ("pattern", "i8"), ("seconds", "f8"), ("flags", "u1")]
    layout += [("shown_first", "i1"), ("rival", "i1"), ("time", "f8"), ("dated", "?")]
    return np.fromiter(records, dtype=layout), list(patterns)
