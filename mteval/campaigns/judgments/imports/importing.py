"""Storing a judgments table in a campaign."""

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlalchemy import Connection

from mteval.campaigns.catalog import Campaign, changing, reading
from mteval.campaigns.changes.log import journaled, log_change
from mteval.campaigns.corpus import load_corpus
from mteval.campaigns.judgments.imports.matching import Matched, match_items, not_yet_stored
from mteval.campaigns.judgments.imports.storing import store
from mteval.campaigns.people.background import add_answers, new_answers
from mteval.campaigns.progress import ProgressCallback, silent
from mteval.campaigns.winner.analyses import review
from mteval.data.background import Background
from mteval.errors import SHOWN_PROBLEMS, ConflictError, InputError, Problems, ProblemsError, listed, plural
from mteval.formats.judgments.background import background_columns, read_background
from mteval.formats.judgments.reading import read_judgments
from mteval.formats.judgments.table import JudgmentRows
from mteval.formats.tables.options import PLAIN, TableOptions
from mteval.formats.text import InputFile
from mteval.store.database import Database


@dataclass(frozen=True)
class Imported:
    stored: int
    already_stored: int
    #: How many of the new judgments each annotator has.
    by_annotator: dict[str, int]
    items: int
    warnings: tuple[str, ...]
    dry_run: bool = False
    #: How many of the new judgments are language models'.
    by_models: int = 0
    #: How many of them are new revisions of stored ones.
    replaced: int = 0
    #: By which it can be withdrawn. None if nothing was stored.
    number: int | None = None
    #: What it did to the search for the winner.
    news: tuple[str, ...] = ()
    #: The number of people of whom it tells something new.
    backgrounds: int = 0

    @property
    def annotators(self) -> int:
        return len(self.by_annotator)

    def summary(self) -> str:
        were = "was" if self.already_stored == 1 else "were"
        again = f" {self.already_stored:,} {were} stored already." if self.already_stored else ""
        if self.replaced:
            again = f" Earlier answers replaced: {self.replaced:,}.{again}"
        if self.by_models:
            again = f" Of these, {self.by_models:,} are model-labelled, and count in no score.{again}"
        if self.backgrounds:
            does = "would store" if self.dry_run else "stored"
            again += f" It {does} the background of {plural(self.backgrounds, 'annotator')}."
        if not self.stored:
            return f"{'No new judgment' if self.backgrounds else 'Nothing new'} to import.{again}"
        what = f"{plural(self.stored, 'judgment')} by {plural(self.annotators, 'annotator')}"
        if self.dry_run:
            return f"Would import {what}, on {plural(self.items, 'item')}.{again} Nothing was stored."
        return "\n".join([f"Imported {what}.{again}", *self.news])


def import_judgments(
    database: Database,
    campaign_name: str,
    file: InputFile,
    options: TableOptions = PLAIN,
    *,
    replace: bool = False,
    dry_run: bool = False,
    progress: ProgressCallback = silent,
) -> Imported:
    """All of the file or none of it. Every imported judgment counts, even past its item's target.

    With ``replace``, a row that differs from its author's stored answers is a new revision, not an error.
    """

    def run(dry_run: bool, without_lines: Collection[int] = ()) -> Imported:
        with reading(database, campaign_name) as (connection, campaign):
            languages = (campaign.settings.source_language, campaign.settings.target_language)
            corpus = partial(load_corpus, connection, campaign)
            rows = read_judgments(file, campaign.protocol, options, languages, corpus, without_lines)
        with (reading if dry_run else changing)(database, campaign_name) as (connection, now):
            if now.protocol != campaign.protocol:
                raise ConflictError(
                    "The campaign's questions changed while the file was read. Import it again."
                )
            return store_rows(connection, now, rows, replace=replace, dry_run=dry_run, progress=progress)

    try:
        return run(dry_run)
    except ProblemsError as error:
        _add_later_problems(error.problems, partial(run, True))
        error.problems.check()
        raise


def _add_later_problems(found: Problems, check_without: Callable[[Collection[int]], object]) -> None:
    """Rows are checked in stages, and a faulty row stops its stage. So check again without such rows."""
    left_out: set[int] = set()
    while len(left_out) < len(found.lines) < SHOWN_PROBLEMS:
        left_out |= found.lines
        try:
            check_without(left_out)
        except ProblemsError as later:
            found.merge(later.problems)
        except InputError:
            return  # No row is left.


def store_rows(
    connection: Connection,
    campaign: Campaign,
    rows: JudgmentRows,
    *,
    replace: bool = False,
    dry_run: bool = False,
    progress: ProgressCallback = silent,
) -> Imported:
    """Check the rows and store the new ones. Unless it is a dry run, the caller holds the campaign's lock."""
    progress("Checking", 0, len(rows.pattern))
    matched, warnings = match_items(connection, campaign, rows, dry_run=dry_run, replacing=replace)
    new = not_yet_stored(connection, campaign, matched, replace)
    told = new_answers(connection, campaign, _background(campaign, matched, warnings), replace=replace)
    imported = dataclasses.replace(_account(matched, new, warnings, dry_run), backgrounds=len(told))
    if dry_run or not (len(new) or told):
        return imported
    if not len(new):
        with journaled(connection, campaign):
            add_answers(connection, campaign, told)
            done = f"Imported the background of {plural(len(told), 'annotator')}."
            log_change(connection, campaign, done, ["background"])
        return imported
    with journaled(connection, campaign):
        number = store(connection, campaign, new, progress)
        add_answers(connection, campaign, told)
        news = review(connection, campaign, "an import")
    return dataclasses.replace(imported, number=number, news=tuple(news))


def _background(campaign: Campaign, matched: Matched, warnings: list[str]) -> tuple[Background, ...]:
    table, asked = matched.rows.table, campaign.settings.background
    known = [*campaign.protocol.ids, *(each.column for each in asked)]
    if others := [table.titles[key] for key in background_columns(table, known)]:
        warnings.append(
            f"Passed over {listed(others)}. The campaign file has no such [[background]] question."
        )
    return read_background(table, asked)


def _account(matched: Matched, new: Matched, warnings: list[str], dry_run: bool) -> Imported:
    counts = zip(new.names, np.bincount(new.annotator).tolist(), strict=False)
    by_annotator = {name: count for name, count in sorted(counts) if count}
    return Imported(
        stored=len(new),
        already_stored=len(matched) - len(new),
        by_annotator=by_annotator,
        items=len(np.unique(new.item_id)),
        warnings=tuple(warnings),
        dry_run=dry_run,
        by_models=int(new.rows.has_origin("model")[new.row].sum()),
        replaced=int(np.count_nonzero(new.replaces)),
    )
