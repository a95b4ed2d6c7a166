"""Matching a judgments table's rows with a campaign's items and with the judgments that it has."""

import dataclasses
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from sqlalchemy import Connection, select

from mteval.campaigns.catalog import Campaign
from mteval.campaigns.judgments.counting import LATEST, NOT_WITHDRAWN, decode_answers, encode_answers
from mteval.campaigns.judgments.imports.choices import find_items
from mteval.campaigns.judgments.imports.later_rounds import with_rechecks
from mteval.campaigns.judgments.imports.lookup import (
    other_texts,
    reworded_segments,
    splits_shared_items,
    unread_times,
)
from mteval.campaigns.people.former_names import present_names
from mteval.campaigns.people.roster import annotator_ids
from mteval.errors import Problems, as_option, plural, with_option
from mteval.formats.judgments.layout import check_origins, look_alikes, repeats
from mteval.formats.judgments.table import JudgmentRows
from mteval.formats.tables.reading import Codes, Mask, categorical
from mteval.protocols.model import ItemText
from mteval.store import tables as t
from mteval.store.bulk import chunks


@dataclass(frozen=True)
class Matched:
    """Distinct judgments. The arrays have an entry for each."""

    rows: JudgmentRows
    #: The distinct answers as they are stored.
    encoded: list[str]
    #: Positions in the table, in ``encoded`` and in the table's annotators, and the items' ids.
    row: Codes
    answers: Codes
    annotator: Codes
    item_id: Codes
    #: The id of the revision that each replaces, or 0.
    replaces: Codes

    def where(self, keep: Mask | Codes) -> Self:
        arrays = ("row", "answers", "annotator", "item_id", "replaces")
        return replace(self, **{name: getattr(self, name)[keep] for name in arrays})

    def __len__(self) -> int:
        return len(self.row)

    @property
    def names(self) -> list[str]:
        return self.rows.table.values("annotator")

    def where_written(self, position: int) -> str:
        return self.rows.table.file.where(self.rows.table.lines[self.row[position]])


def match_items(
    connection: Connection, campaign: Campaign, rows: JudgmentRows, *, dry_run: bool, replacing: bool
) -> tuple[Matched, list[str]]:
    """The table's judgments, each once, and what the researcher should know of them."""
    rows = _under_present_names(connection, campaign, rows)
    misplaced = other_texts(connection, campaign, rows.table)
    rows, item_id = find_items(connection, campaign, rows, dry_run=dry_run)
    table, warnings = rows.table, list(rows.notes)
    _check_kinds(connection, campaign, rows)
    stored_forms = np.array([encode_answers(campaign.protocol, each) for each in rows.patterns], dtype=object)
    recode, encoded = pd.factorize(stored_forms)
    matched = Matched(
        rows,
        list(encoded),
        np.arange(len(item_id)),
        recode[rows.pattern],
        table.codes("annotator"),
        item_id,
        np.zeros_like(item_id),
    )
    if (empty := (stored_forms == "{}")[rows.pattern]).any():
        warnings.append(f"Left out {plural(int(empty.sum()), 'row')} without any answer.")
    if splits_shared_items(table, item_id):
        warnings.append(
            "Rows that share an item in the file are separate items in this campaign, so their judgments "
            "count once for each system. To count them once, use merge_identical = true."
        )
    warnings += look_alikes("annotators", table.values("annotator"), annotator_ids(connection, campaign.id))
    warnings += misplaced + unread_times(table)
    warnings += reworded_segments(connection, campaign, table) + _partly_answered(campaign, matched)
    _check_spans(connection, matched, campaign)
    later = with_rechecks(connection, campaign, rows, item_id, replace=replacing, dry_run=dry_run)
    if again := int(np.count_nonzero((later != item_id) & ~empty)):
        warnings.append(
            f"Taken as rechecks, since an earlier round judged those translations: {plural(again, 'row')}. "
            "They measure the drift, and the earlier answers stand."
        )
    return _once_each(campaign, replace(matched, item_id=later).where(~empty)), warnings


def _under_present_names(connection: Connection, campaign: Campaign, rows: JudgmentRows) -> JudgmentRows:
    """A name that was erased or changed neither comes back, nor counts as a second person."""
    table, known = rows.table, annotator_ids(connection, campaign.id)
    written = table.values("annotator")
    if not (present := present_names(connection, campaign, (name for name in written if name not in known))):
        return rows
    column = categorical(table.codes("annotator"), [present.get(name, name) for name in written])
    note = (
        f"The file has {plural(len(present), 'name')} since erased or changed. Those rows count as the same "
        "people's, under their present names."
    )
    return replace(
        rows, table=replace(table, frame=table.frame.assign(annotator=column)), notes=[*rows.notes, note]
    )


def _partly_answered(campaign: Campaign, matched: Matched) -> list[str]:
    rows = matched.rows
    asked = [each.id for each in campaign.protocol.about(1) if each.id in rows.questions]
    answered = np.array([len(each.keys() & asked) for each in rows.patterns], dtype=np.int64)[rows.pattern]
    if not len(partial := np.flatnonzero((answered > 0) & (answered < len(asked)))):
        return []
    flaws = all(question.names_flaw for question in campaign.protocol.questions)
    advice = ' If a blank means "not flawed", say so: ' + as_option("--map", "=1") + "." if flaws else ""
    return [
        f"{matched.where_written(partial[0])}: only {answered[partial[0]]} of {len(asked)} "
        f"questions have an answer ({plural(len(partial), 'row')} with blanks in all). A blank is no answer, "
        "and the row still takes one of its item's places." + advice
    ]


def _check_kinds(connection: Connection, campaign: Campaign, rows: JudgmentRows) -> None:
    models = annotator_ids(connection, campaign.id, t.annotator.c.kind == "model").keys()
    check_origins(rows.table, rows.origin, annotator_ids(connection, campaign.id).keys() - models, models)


def _check_spans(connection: Connection, matched: Matched, campaign: Campaign) -> None:
    """An answer that points into the texts must fit its own item's."""
    patterns, pattern = matched.rows.patterns, matched.rows.pattern[matched.row]
    marked = [any(isinstance(answer, list) and answer for answer in each.values()) for each in patterns]
    problems = Problems()
    for positions in chunks(np.flatnonzero(np.array(marked, dtype=bool)[pattern]).tolist()):
        query = select(t.item.c.id, t.segment.c.source, t.item.c.translation).join_from(t.item, t.segment)
        found = connection.execute(query.where(t.item.c.id.in_(matched.item_id[positions].tolist())))
        texts = {item: ItemText(source, translation) for item, source, translation in found}
        for at in positions:
            answers, text = patterns[pattern[at]], texts[int(matched.item_id[at])]
            for question in campaign.protocol.questions:
                if question.id in answers and (fault := question.fault(answers[question.id], text)):
                    problems.add(f"{matched.where_written(at)}: {fault}")
    problems.check()


def _once_each(campaign: Campaign, matched: Matched) -> Matched:
    again, earlier = repeats(matched.item_id, matched.annotator)
    later = np.flatnonzero(again)
    differs = matched.answers[later] != matched.answers[earlier]
    advice = (
        "If two systems gave the same translation there, create the campaign with merge_identical = false."
        if campaign.settings.merge_identical
        else "Keep one of the two rows. A system from add-system shares identical translations, unless it "
        "is added " + with_option("--judge-again") + "."
    )
    problems, names, lines = Problems(), matched.names, matched.rows.table.lines
    problems.extend(
        (
            f'{matched.where_written(one)}: "{names[matched.annotator[one]]}" answered the same item '
            f"otherwise on line {lines[matched.row[other]]}.  " + advice
            for one, other in zip(later[differs], earlier[differs], strict=True)
        ),
        int(differs.sum()),
    )
    problems.check()
    return matched.where(~again)


def not_yet_stored(connection: Connection, campaign: Campaign, matched: Matched, replace: bool) -> Matched:
    """Without ``replace``, a row that equals any revision is stored already: a later correction stands."""
    ours, judgment_ids, stored, encoded = _stored_revisions(connection, campaign, matched, replace)
    same = ours[matched.answers[ours] == stored]
    differs = ~np.isin(ours, same)
    answers, replaces = matched.answers.copy(), matched.replaces.copy()
    new, clashes = np.ones(len(matched), dtype=bool), set[int]()
    new[same] = False
    for at, judgment_id, old in zip(ours[differs], judgment_ids[differs], stored[differs], strict=True):
        # A row says nothing of the questions that were not read, so their answers stay.
        kept = {k: v for k, v in decode_answers(encoded[old]).items() if k not in matched.rows.questions}
        merged = encode_answers(campaign.protocol, kept | decode_answers(encoded[answers[at]]))
        if merged == encoded[old]:
            new[at] = False
        elif replace:
            answers[at], replaces[at] = len(encoded), judgment_id
            encoded.append(merged)
        else:
            clashes.add(at)
    _refuse(campaign, matched, sorted(at for at in clashes if new[at]))
    return dataclasses.replace(matched, encoded=encoded, answers=answers, replaces=replaces).where(new)


def _stored_revisions(
    connection: Connection, campaign: Campaign, matched: Matched, only_in_force: bool
) -> tuple[Codes, Codes, Codes, list[str]]:
    """For each revision that a row meets: the row's position, its own id, and its answers in the list."""
    ids, names = annotator_ids(connection, campaign.id), matched.names
    position = {ids[name]: code for code, name in enumerate(names) if name in ids}
    answers = {text: code for code, text in enumerate(matched.encoded)}
    query = (
        select(*t.judgment.c["item_id", "annotator_id", "id", "answers"])
        .join(t.item)
        .where(t.item.c.campaign_id == campaign.id, t.judgment.c.showing == 0)
        .where(LATEST if only_in_force else NOT_WITHDRAWN)
    )
    found = connection.execute(query, execution_options={"yield_per": 10_000}) if position else ()
    stored = np.fromiter(
        (
            (item * len(names) + position[annotator], number, answers.setdefault(text, len(answers)))
            for item, annotator, number, text in found
            if annotator in position
        ),
        dtype=(np.int64, 3),
    )
    ours = pd.Index(matched.item_id * len(names) + matched.annotator).get_indexer(pd.Index(stored[:, 0]))
    return ours[ours >= 0], stored[ours >= 0, 1], stored[ours >= 0, 2], list(answers)


def _refuse(campaign: Campaign, matched: Matched, clashes: list[int]) -> None:
    problems, names = Problems(), matched.names
    advice = "Drop the row, or have it replace them (" + as_option("--replace") + ")."
    if campaign.settings.merge_identical:
        advice += " If two systems share the item, use merge_identical = false."
    problems.extend(
        (
            f'{matched.where_written(one)}: "{names[matched.annotator[one]]}" has other answers to this item '
            "stored. " + advice
            for one in clashes
        ),
        len(clashes),
    )
    problems.check()
