"""Making a stored campaign what a draft says. This is the only code that stores or changes its texts.

A command builds the draft that it wants, `compare` finds the difference, `Difference.check` refuses what the
command does not permit, and `apply` stores the rest. What does not change keeps its rows and its judgments.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, exists, insert, literal, select, true, update

from mteval.campaigns.adjudication.tiebreaks import break_ties
from mteval.campaigns.catalog import (
    Campaign,
    campaign_by_id,
    check_names,
    protocol_columns,
    reading,
    study_of,
)
from mteval.campaigns.changes.difference import Difference, MayRetire, spelt_as_stored
from mteval.campaigns.changes.gold import load_gold_items, revise_gold_items
from mteval.campaigns.changes.items import (
    Item,
    has_own_judgments,
    is_judged,
    judged_items,
    judgments_due,
    rekey,
    store_items,
)
from mteval.campaigns.changes.log import load_changes, load_journal, log_change, undoable
from mteval.campaigns.changes.rechecks import add_rechecks
from mteval.campaigns.changes.wordings import keep_wording
from mteval.campaigns.corpus import load_corpus, reference_names, segment_identity, system_ids
from mteval.campaigns.creation.draft import Draft
from mteval.campaigns.judgments.counting import IN_THE_FIGURES, ITS_OUTPUTS, RETIRED_MARK
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.media import store_media
from mteval.campaigns.metrics.stored import axes_of
from mteval.campaigns.people.studies import namesake_warnings, take_over_answers
from mteval.campaigns.suites.modules import load_check_list, store_handling
from mteval.campaigns.winner.analyses import follow_update
from mteval.data.corpus import SegmentRecord
from mteval.errors import as_command, plural, with_command, with_option
from mteval.store import tables as t
from mteval.store.bulk import chunks, insert_many, insert_with_ids
from mteval.store.database import Database
from mteval.store.ownership import delete_rows
from mteval.store.tables.changes import earlier_consent, wording
from mteval.store.tables.crowd import member
from mteval.store.tables.metrics import metric, metric_score, metric_system_score

_SET_SEGMENT = update(t.segment).where(t.segment.c.id == bindparam("segment"))


@dataclass(frozen=True)
class Applied:
    changes: tuple[str, ...]
    warnings: tuple[str, ...]
    #: The items that are new or back, and how many of those are answered automatically.
    new_items: int
    automatic: int
    #: The new systems' translations that took over an item which the campaign had.
    shared: int
    #: The judgments that the campaign still needs, without the change and with it.
    due_before: int
    due_after: int
    #: The judgments that the change asks for, without setting off those that it saves.
    judgments_needed: int
    #: How many of the new items hold two translations.
    new_pairs: int
    #: The earlier translations that are judged again, and how many of the judgments needed are for those.
    rechecks: int
    recheck_judgments: int


def stored_draft(connection: Connection, campaign: Campaign) -> Draft:
    """The draft that would leave the campaign as it is."""
    return Draft(
        campaign.name,
        campaign.protocol,
        campaign.settings,
        load_corpus(connection, campaign),
        known=load_gold_items(connection, campaign),
        handling=load_check_list(connection, campaign).of_suite,
        reference_names=reference_names(connection, campaign),
    )


def compare(connection: Connection, campaign: Campaign, new: Draft, old: Draft | None = None) -> Difference:
    """``old`` is the stored draft, if this transaction has read it already."""
    old = old or stored_draft(connection, campaign)
    new = spelt_as_stored(new, old)
    sampled = (t.segment.c.campaign_id == campaign.id, t.segment.c.turn.is_not(None))
    queue_positions = dict(
        connection.execute(select(t.segment.c.key, t.segment.c.turn).where(*sampled)).all()
    )
    judged: dict[str, set[str]] = {name: set() for name in old.corpus.outputs}
    outputs = select(t.system.c.name, t.segment.c.key).select_from(t.output.join(t.system).join(t.segment))
    judging = (t.item.c.id.in_(judged_items(campaign).correlate(None)), IN_THE_FIGURES)
    for name, key in connection.execute(outputs.join(t.item, ITS_OUTPUTS).where(*judging)):
        judged[name].add(key)
    any_judged = is_judged(connection, campaign)
    disowned = any_judged and not has_own_judgments(connection, campaign)
    return Difference(campaign, old, new, queue_positions, any_judged, judged, disowned)


@contextmanager
def revising(
    database: Database,
    campaign_name: str,
    revise: Callable[[Draft], Draft],
    may_retire: MayRetire = "nothing",
) -> Iterator[tuple[Connection, Difference]]:
    """The transaction for a change that ``revise`` makes to the stored draft, with its checked difference.

    Reading files and matching samples can be slow, so they run before the lock that annotators wait for.
    They run again under it only if someone else has changed the campaign meanwhile.
    """
    with reading(database, campaign_name) as (connection, campaign):
        seen = stored_draft(connection, campaign)
    new = revise(seen).matched()
    with undoable(database, campaign_name, "texts") as (connection, campaign):
        old = stored_draft(connection, campaign)
        difference = compare(connection, campaign, new if old == seen else revise(old), old)
        difference.check(may_retire)
        yield connection, difference


def apply(connection: Connection, difference: Difference, cause: str, *, log: bool = True) -> Applied:
    """Store the difference. ``cause`` names it where it undoes the stop of a system: "an update"."""
    old, draft = difference.campaign, difference.new
    before, changes = judgments_due(connection, old), list(difference.changes())
    warnings = [*draft.warnings, *draft.matches.warnings, *difference.warnings()]
    asked = outdate_consents(connection, old) if "crowd.consent" in difference.settings else 0
    if asked and draft.settings.crowd.consent:
        warnings.append(f"Asked for their consent again: {plural(asked, 'person', 'people')}.")
    campaign = _store_campaign(connection, difference)
    warnings += _follow_study(connection, campaign, difference)

    store_media(connection, campaign, draft.media)
    systems = _store_systems(connection, campaign, difference)
    was, segments = _store_segments(connection, campaign, difference)
    warnings += _drop_scores(connection, difference, systems, was, segments)
    for name in difference.added_systems:
        _bring_back(connection, difference, name, systems[name], segments)
    items = store_items(connection, campaign, difference, systems, segments)
    rechecks = add_rechecks(connection, campaign, difference.added_systems)
    if old.settings.adjudication != campaign.settings.adjudication:
        ours = select(t.item.c.id).where(t.item.c.campaign_id == campaign.id, IN_THE_FIGURES)
        break_ties(connection, campaign, connection.scalars(ours).all())
    retired = set(was.values()).difference(segments.values())
    known, ended = revise_gold_items(connection, campaign, draft.known, retired)
    changes, warnings = changes + known, warnings + ended
    if draft.handling != difference.old.handling:
        store_handling(connection, campaign, None, draft.handling)
    warnings += load_check_list(connection, campaign).warn_of_lost_phenomena(
        difference.old.corpus, draft.corpus
    )
    _delete_unused_segments(connection, retired)

    if rechecks:
        changes.append(
            f"A new round begins, with rechecks of {plural(len(rechecks), 'earlier translation')}."
        )
    for line in changes if log else ():
        log_change(connection, campaign, line, *difference.subjects())
    resized = len(difference.queue_positions) != len(difference.old_queue_positions)
    warnings += follow_update(connection, old, campaign, cause, resized=resized)
    after = judgments_due(connection, campaign)
    needed, shared = (after - before).total(), _shared(difference, items)
    if needed and campaign.state != "open":
        warnings.append(
            f"The campaign is {campaign.state}. "
            + as_command("resume")
            + " lets annotators judge the new items."
        )
    if shared and not campaign.settings.merge_identical:
        warnings.append(
            "Translations that were judged already keep those judgments, although the campaign has "
            "merge_identical = false. A system added "
            + with_option("--judge-again")
            + " gets judgments of its own."
        )
    new = [item for item in items if item.is_new]
    automatic = sum(item.automatic is not None for item in new)
    pairs = sum(item.other is not None for item in new)
    return Applied(
        tuple(changes),
        tuple(warnings),
        len(new),
        automatic,
        shared,
        before.total(),
        after.total(),
        needed,
        pairs,
        len(rechecks),
        sum(rechecks.values()),
    )


def _shared(difference: Difference, items: list[Item]) -> int:
    return sum(name in difference.added_systems for item in items if not item.is_new for name in item.systems)


def _follow_study(connection: Connection, campaign: Campaign, difference: Difference) -> list[str]:
    """Returns warnings."""
    check_names(connection)
    if campaign.settings.study is None:
        return []
    take_over_answers(connection, campaign)
    joins = "study" in difference.settings
    return namesake_warnings(connection, study_of(connection, campaign)) if joins else []


def outdate_consents(connection: Connection, old: Campaign) -> int:
    """Record who accepted a consent text that is being replaced, and ask them again. Returns how many."""
    accepted = (member.c.campaign_id == old.id, member.c.consented_at.is_not(None))
    rows = select(member.c.annotator_id, member.c.consented_at, literal(old.settings.crowd.consent))
    columns = ["annotator_id", "consented_at", "text"]
    connection.execute(insert(earlier_consent).from_select(columns, rows.where(*accepted)))
    return connection.execute(update(member).where(*accepted).values(consented_at=None)).rowcount


def follow_wording(connection: Connection, difference: Difference) -> None:
    if difference.meanings:
        # Without its wording on record, an open page cannot answer the old questions.
        connection.execute(delete(wording).where(wording.c.campaign_id == difference.campaign.id))
    elif difference.words:
        keep_wording(connection, difference.campaign)


def _store_campaign(connection: Connection, difference: Difference) -> Campaign:
    """Store the settings and the protocol, and return the campaign with them."""
    old, draft = difference.campaign, difference.new
    # Only a campaign without judgments gets past `check` with these.
    if afresh := difference.fixed_settings or difference.meanings:
        release_leases(connection, old.id, true())
        ours = t.judgment.c.item_id.in_(select(t.item.c.id).where(t.item.c.campaign_id == old.id))
        connection.execute(delete(t.judgment).where(ours, t.judgment.c.origin == "automatic"))
    follow_wording(connection, difference)
    # Open pages reload when the stored text of either changes, so it is written only for a real change.
    columns: dict[str, Any] = {"kind": "suite" if draft.corpus.is_suite else "texts"}
    columns["reference_names"] = list(draft.reference_names)
    if difference.settings:
        columns["settings"] = draft.settings.model_dump_json()
    if difference.words or difference.meanings:
        columns |= protocol_columns(draft.protocol)
    connection.execute(update(t.campaign).where(t.campaign.c.id == old.id).values(columns))
    campaign = campaign_by_id(connection, old.id)
    if afresh or difference.words:
        rekey(connection, campaign)
    return campaign


def _store_systems(connection: Connection, campaign: Campaign, difference: Difference) -> dict[str, int]:
    """Returns their ids. A system that leaves takes its outputs and metric scores with it."""
    ids = system_ids(connection, campaign)
    delete_rows(connection, t.system, [ids[name] for name in difference.removed_systems])
    for name, stored in difference.stored_names.items():
        if name != stored:
            connection.execute(update(t.system).where(t.system.c.id == ids[stored]).values(name=name))
    added = [{"campaign_id": campaign.id, "name": name} for name in difference.added_systems]
    insert_with_ids(connection, t.system, added)
    return system_ids(connection, campaign)


def _bring_back(
    connection: Connection, difference: Difference, name: str, system: int, segments: Mapping[str, int]
) -> None:
    """A system that was removed, and returns with the same text, gets its own items and scores again."""
    campaign, lines = difference.campaign, difference.new.corpus.outputs[name]
    log = load_changes(connection, campaign)
    last = next((line for line in reversed(log) if {"texts", f"system {name}"} & {*line.about}), None)
    if difference.changes_texts or not last or not last.has_journal or "texts" in last.about:
        return
    journal = load_journal(connection, log[last.head - 1])
    old = next((row["id"] for row in journal.of(t.system).removed if row["name"] == name), None)
    outputs, scores, whole = (
        [row | {"system_id": system} for row in journal.of(table).removed if row["system_id"] == old]
        for table in (t.output, metric_score, metric_system_score)
    )
    texts = {segments[key]: line for key, line in zip(difference.after, lines, strict=True)}
    if {row["segment_id"]: row["text"] for row in outputs} != texts:
        return
    items, metrics = (
        set(connection.scalars(select(table.c.id).where(table.c.campaign_id == campaign.id)))
        for table in (t.item, metric)
    )
    insert_many(connection, t.output, (row for row in outputs if row["item_id"] in items))
    for table, rows in ((metric_score, scores), (metric_system_score, whole)):
        insert_many(connection, table, (row for row in rows if row["metric_id"] in metrics))


def replan(connection: Connection, campaign: Campaign, was: Difference) -> int:
    """Give the stored texts the items that they should have. Returns the sample's size.

    ``was`` has the campaign as it was when they were last planned.
    """
    stored = stored_draft(connection, campaign)
    same = compare(connection, campaign, stored, stored)
    difference = replace(same, judged=True, planned_for=(was.old, was.old_queue_positions))
    ids = axes_of(connection, campaign)
    rekey(connection, campaign)
    store_items(connection, campaign, difference, ids["system"], ids["segment"])
    return len(difference.queue_positions)


def _store_segments(
    connection: Connection, campaign: Campaign, difference: Difference
) -> tuple[dict[str, int], dict[str, int]]:
    """Returns the row of each segment of the test set, before and after.

    A row's source and question never change, so that an answer stays with the text that it answers. A segment
    that is rewritten or removed is retired, and gets its row back if it returns.
    """
    query = select(*t.segment.c["id", "key", "position", "turn", "source", "question", "media"])
    rows = connection.execute(query.where(t.segment.c.campaign_id == campaign.id).order_by("id")).all()
    current = {row.key: row for row in rows if row.position is not None}
    was = {key: row.id for key, row in current.items()}
    retired = {
        (row.key.rpartition(RETIRED_MARK)[0], segment_identity(row)): row
        for row in rows
        if row.position is None
    }
    mark = f"{RETIRED_MARK}{secrets.token_hex(4)})"
    for some in chunks(current.pop(key) for key in (*difference.removed, *difference.rewritten)):
        marked = [{"segment": row.id, "key": row.key + mark, "position": None, "turn": None} for row in some]
        connection.execute(_SET_SEGMENT, marked)
        connection.execute(delete(t.output).where(t.output.c.segment_id.in_([row.id for row in some])))

    ids, changed, new = {}, [], []
    for position, (key, record) in enumerate(difference.after.items()):
        queue_position = difference.queue_positions.get(key)
        columns = {**_columns(record), "position": position, "turn": queue_position}
        if row := current.get(key) or retired.get((key, segment_identity(record))):
            ids[key] = row.id
            if (row.position, row.turn, difference.before.get(key)) != (position, queue_position, record):
                changed.append({**columns, "segment": row.id})
        else:
            new.append(
                {**columns, "campaign_id": campaign.id, "source": record.source, "question": record.question}
            )
    for some_rows in chunks(changed):
        connection.execute(_SET_SEGMENT, some_rows)
    ids.update(zip((each["key"] for each in new), insert_with_ids(connection, t.segment, new), strict=True))
    return was, ids


def _columns(record: SegmentRecord) -> dict[str, Any]:
    """Those that can change without making it another segment."""
    return {
        "key": record.id,
        "document": record.document,
        "domain": record.domain,
        "references": list(record.references),
        "phenomenon": record.phenomenon,
        "details": dict(record.details),
        "note": record.note,
        "media": record.media,
        "terms": [*map(list, record.terms)],
    }


def _drop_scores(
    connection: Connection,
    difference: Difference,
    systems: Mapping[str, int],
    was: Mapping[str, int],
    segments: Mapping[str, int],
) -> list[str]:
    """Delete the loaded metric scores of text that has changed. Returns warnings.

    Cached statistics need no such care, since each is stored under a digest of its texts.
    """
    dropped, score = 0, metric_score.c
    for name, keys in difference.outdated_scores.items():
        for ids in chunks(was[key] for key in keys):
            stale = (score.system_id == systems[name], score.segment_id.in_(ids))
            dropped += connection.execute(delete(metric_score).where(*stale)).rowcount
        if keys or difference.added:
            whole = delete(metric_system_score).where(metric_system_score.c.system_id == systems[name])
            dropped += connection.execute(whole).rowcount
    # A row that returns may hold scores of the translations that it had then.
    for ids in chunks(set(segments.values()).difference(was.values())):
        connection.execute(delete(metric_score).where(score.segment_id.in_(ids)))
    # Where only the question changed, the scores still hold for the segment's new row.
    moved = update(metric_score).where(score.segment_id == bindparam("old"))
    for rows in chunks({"old": was[key], "segment_id": segments[key]} for key in difference.rewritten):
        connection.execute(moved, rows)
    warning = f"This drops {plural(dropped, 'metric score')} of text that has changed."
    return [f"{warning} Load new ones " + with_command("add-metric") + "."] if dropped else []


def _delete_unused_segments(connection: Connection, retired: set[int]) -> None:
    """A suite's sentence stays even without items, so that an import can warn that it was reworded."""
    unused = (t.segment.c.question.is_(None), ~exists().where(t.item.c.segment_id == t.segment.c.id))
    for ids in chunks(retired):
        query = select(t.segment.c.id).where(t.segment.c.id.in_(ids), *unused)
        delete_rows(connection, t.segment, connection.scalars(query).all())
