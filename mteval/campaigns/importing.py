"""Storing a judgments table in a campaign."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Connection, select, update

from mteval.campaigns.catalog import Campaign, find_campaign
from mteval.campaigns.counting import HOLDS_A_PLACE, encode_answers
from mteval.campaigns.people import ensure_annotators
from mteval.campaigns.places import settle
from mteval.campaigns.settings import clean_name
from mteval.errors import InputError, Problems, plural, suggest
from mteval.formats.judgments import ORIGINS, PURPOSES, JudgmentRows, read_judgments
from mteval.formats.tables import Table
from mteval.formats.text import InputFile
from mteval.store import tables as t
from mteval.store.bulk import insert_many
from mteval.store.database import Database

_WHO_AND_WHAT = ["item_id", "annotator"]


@dataclass(frozen=True)
class Imported:
    stored: int
    already_stored: int
    annotators: int
    warnings: tuple[str, ...]

    def summary(self) -> str:
        again = f" {self.already_stored:,} were stored already." if self.already_stored else ""
        if not self.stored:
            return f"Nothing new to import.{again}"
        return f"Imported {plural(self.stored, 'judgment')} by {plural(self.annotators, 'annotator')}.{again}"


def import_judgments(database: Database, campaign_name: str, file: InputFile) -> Imported:
    """All of the file or none of it. Every imported judgment counts, even past its item's target."""
    with database.read() as connection:
        campaign = find_campaign(connection, campaign_name)
        judgments, warnings = _resolve(connection, campaign, read_judgments(file, campaign.protocol))
    with database.write() as connection:
        find_campaign(connection, campaign_name, lock=True)
        ids = ensure_annotators(connection, campaign.id, judgments["annotator"].unique())
        new = _not_yet_stored(connection, campaign, file, judgments)
        _store(connection, campaign, new.assign(annotator_id=new["annotator"].map(ids)))
    return Imported(len(new), len(judgments) - len(new), new["annotator"].nunique(), tuple(warnings))


def _resolve(
    connection: Connection, campaign: Campaign, rows: JudgmentRows
) -> tuple[pd.DataFrame, list[str]]:
    """One row for each judgment, with its item's id."""
    table = rows.table
    if table.frame.empty:
        raise InputError(f"{table.file.name} has a header but no judgments.")
    answers = np.array([encode_answers(campaign.protocol, each) for each in rows.patterns], dtype=object)
    frame = pd.DataFrame(
        {
            "line": table.frame.index,
            "item_id": _item_ids(connection, campaign, table),
            "annotator": table.frame["annotator"].to_numpy(dtype=object),
            "answers": answers[rows.pattern],
            "origin": np.array(ORIGINS, dtype=object)[rows.origin],
            "purpose": np.array(PURPOSES, dtype=object)[rows.purpose],
        }
    )
    warnings = []
    if "item" in table.titles:
        ours = frame["item_id"].groupby(table.frame["item"].to_numpy(dtype=object)).nunique()
        if (ours.drop("", errors="ignore") > 1).any():
            warnings.append(
                "Rows that share an item in the file are separate items in this campaign, so their judgments "
                "count once for each system. To count them once, use merge_identical = true."
            )
    for drop, what in (
        (~frame["purpose"].isin(["real", "extra"]), "of checks, repeats or training"),
        (frame["answers"] == "{}", "without any answer"),
    ):
        if drop.any():
            warnings.append(f"Left out {plural(int(drop.sum()), 'row')} {what}.")
    frame = frame[frame["purpose"].isin(["real", "extra"]) & (frame["answers"] != "{}")]
    frame = frame.drop_duplicates([*_WHO_AND_WHAT, "answers"])
    first = frame.groupby(_WHO_AND_WHAT)["line"].transform("first")
    clashes, problems = frame.assign(first=first)[frame["line"] != first], Problems()
    advice = (
        "If two systems gave the same translation there, create the campaign with merge_identical = false."
        if campaign.settings.merge_identical
        else "Keep one of the two rows."
    )
    problems.extend(
        (
            f'{table.file.where(line)}: "{name}" answered the same item otherwise on line {earlier}. {advice}'
            for line, name, earlier in zip(
                clashes["line"], clashes["annotator"], clashes["first"], strict=True
            )
        ),
        len(clashes),
    )
    problems.check()
    return frame, warnings


def _item_ids(connection: Connection, campaign: Campaign, table: Table) -> NDArray[np.int64]:
    problems = Problems()
    in_test_set = (t.segment.c.campaign_id == campaign.id, t.segment.c.position.is_not(None))
    segments = {
        row.key: row
        for row in connection.execute(select(*t.segment.c["key", "id", "turn"]).where(*in_test_set))
    }
    named = select(t.system.c.name, t.system.c.id).where(t.system.c.campaign_id == campaign.id)
    systems = {row.name: row.id for row in connection.execute(named)}

    def segment_fault(key: str) -> str:
        if key in segments:
            return (
                f'segment {key} is outside the sample. Create the campaign without "sample", or drop the row.'
            )
        return f'there is no segment "{key[:40]}". Its id is its line number from 1, or its id in the suite.'

    keys, names = table.values("segment"), table.values("system")
    unsampled = [key for key in keys if key not in segments or segments[key].turn is None]
    table.reject(problems, "segment", unsampled, segment_fault)
    unknown = [name for name in names if name not in systems]
    table.reject(
        problems, "system", unknown, lambda name: f'unknown system "{name[:40]}". {suggest(name, systems)}'
    )
    for name in table.values("annotator"):
        try:
            clean_name(name, "a person")
        except InputError as error:
            line = table.frame.index[table.frame["annotator"] == name][0]
            problems.add(f"{table.file.where(line)}: {error}")
    problems.check()

    items = np.zeros((len(keys), len(names)), dtype=np.int64)
    for column, name in enumerate(names):
        outputs = select(t.output.c.segment_id, t.output.c.item_id).where(
            t.output.c.system_id == systems[name]
        )
        item_of = {row.segment_id: row.item_id for row in connection.execute(outputs)}
        items[:, column] = [item_of[segments[key].id] for key in keys]
    return np.asarray(items[table.frame["segment"].cat.codes, table.frame["system"].cat.codes])


def _not_yet_stored(
    connection: Connection, campaign: Campaign, file: InputFile, frame: pd.DataFrame
) -> pd.DataFrame:
    """A row that equals any revision is stored already: a later correction stands."""
    query = (
        select(t.judgment.c.item_id, t.annotator.c.name, t.judgment.c.answers)
        .join(t.annotator)
        .where(t.annotator.c.campaign_id == campaign.id, t.judgment.c.showing == 0)
    )
    columns = [*_WHO_AND_WHAT, "answers"]
    stored = pd.DataFrame(connection.execute(query).all(), columns=columns)

    def among_stored(keys: list[str]) -> NDArray[np.bool_]:
        return pd.MultiIndex.from_frame(frame[keys]).isin(pd.MultiIndex.from_frame(stored[keys]))

    same = among_stored(columns)
    clashes, problems = frame[among_stored(_WHO_AND_WHAT) & ~same], Problems()
    merged = (
        " If two systems share the item, use merge_identical = false." * campaign.settings.merge_identical
    )
    problems.extend(
        (
            f'{file.where(line)}: "{name}" has other answers to this item stored. Drop the row.{merged}'
            for line, name in zip(clashes["line"], clashes["annotator"], strict=True)
        ),
        len(clashes),
    )
    problems.check()
    return frame[~same]


def _store(connection: Connection, campaign: Campaign, new: pd.DataFrame) -> None:
    mine = t.annotator.c.campaign_id == campaign.id
    excluded = set(
        connection.scalars(select(t.annotator.c.id).where(mine, t.annotator.c.excluded_at.is_not(None)))
    )
    columns, now = ["item_id", "annotator_id", "answers", "origin", "purpose"], time.time()
    rows = (
        dict(zip(columns, row, strict=True))
        for row in zip(*(new[name].tolist() for name in columns), strict=True)
    )
    standing = {True: "excluded", False: "counted"}
    insert_many(
        connection,
        t.judgment,
        ({**row, "standing": standing[row["annotator_id"] in excluded], "created_at": now} for row in rows),
    )
    # Someone whose answers to an item arrive in the file no longer needs the place that they hold on it.
    judged = select(t.judgment.c.id).where(
        *(t.judgment.c[name] == t.place.c[name] for name in ("item_id", "annotator_id", "showing"))
    )
    theirs = t.place.c.annotator_id.in_(select(t.annotator.c.id).where(mine))
    connection.execute(update(t.place).where(theirs, HOLDS_A_PLACE, judged.exists()).values(state="expired"))
    settle(connection, campaign.id, new["item_id"].tolist())
