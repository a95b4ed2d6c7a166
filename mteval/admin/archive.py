"""A whole campaign or study as one file that another installation loads.

It is a zip file: ``manifest.json`` names the schema, and ``TABLE.jsonl`` holds each table's rows. Loading
rebuilds that schema in a scratch database and migrates it, so an archive opens in every later release.
"""

import base64
import json
import secrets
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import (
    JSON,
    Connection,
    Float,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    exc,
    select,
    true,
    update,
)

from mteval.admin.invariants import find_faults
from mteval.admin.release import Release, readme
from mteval.campaigns.catalog import Campaign, Study, check_names, find_study, list_campaigns
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.settings import clean_name
from mteval.errors import ConflictError, InputError, plural
from mteval.formats.limits import MAX_LINE_CHARACTERS
from mteval.formats.tables.writing import replacing
from mteval.formats.text import InputFile
from mteval.scratch import scratch_folder
from mteval.store import tables as t
from mteval.store.bulk import insert_many
from mteval.store.database import Database, database_url, known_revisions, migrate
from mteval.store.journal import Journal, copy_campaign
from mteval.store.ownership import Rows, campaign_tables, rows_of
from mteval.version import __version__

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ROW_BYTES = 64 * 2**20
#: Rows are loaded thousands at a time, so a table may hold only so much in long ones.
_LONG_ROW_BYTES, MAX_LONG_ROWS_BYTES = 2**15, 2**27
_MANIFEST = "manifest.json"
_KINDS = ((Integer, int), (Float, int | float), (String, str), (JSON, list | dict))


class Manifest(BaseModel):
    format: Literal["mteval-campaign"]
    release: str
    revision: str
    #: Rows in each table, so that a file which lost some is noticed.
    rows: dict[str, int]
    #: Set where it holds a whole study.
    study: str | None = None


def write_archive(database: Database, campaign_name: str, path: Path, pseudonyms: bool = False) -> None:
    """Texts, people's names, every revision, rulings and scores, or only a `Release`. No links."""
    with database.read() as connection, replacing(path) as scratch:
        study, counts = find_study(connection, campaign_name), {}
        readers = [
            Release(connection, each).rows
            if pseudonyms
            else partial(rows_of, connection, campaign_id=each.id)
            for each in study.campaigns
        ]
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            for table in campaign_tables():
                counts[table.name] = 0
                with archive.open(f"{table.name}.jsonl", "w", force_zip64=True) as member:
                    for row in chain.from_iterable(rows(table) for rows in readers):
                        public = row | {"salt": ""} if table is t.campaign else row
                        if len(row.get("journal") or b"") > MAX_ROW_BYTES // 2:
                            # The work must load, even if so large a change can then not be undone.
                            public = row | {"journal": None, "about": []}
                        member.write(json.dumps(public, ensure_ascii=False, default=_base64).encode() + b"\n")
                        counts[table.name] += 1
            revision = known_revisions()[-1]
            manifest = Manifest(
                format="mteval-campaign",
                release=__version__,
                revision=revision,
                rows=counts,
                study=study.name,
            )
            # Without the time of writing, as the tables are.
            archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest.model_dump_json(indent=2))
            if pseudonyms:
                archive.writestr(zipfile.ZipInfo("README.md"), readme(study))


@contextmanager
def opened_archive(file: InputFile) -> Iterator[tuple[Database, Study]]:
    """The archive's campaigns, checked and brought up to date in a scratch database."""
    with scratch_folder() as folder, Database(database_url(folder / "unpacked.db")) as scratch:
        study = _unpack(file, scratch)
        if faults := find_faults(scratch):
            raise InputError(f"{file.name} is damaged. {faults[0]} Run mteval check where it came from.")
        yield scratch, study


def load_archive(database: Database, file: InputFile, name: str | None = None) -> str:
    """Add the archive's campaign or study, and return its name. People need new links.

    Under another ``name`` it is a copy, whose judgments must not count twice. So a campaign then leaves its
    study, and a study's campaigns are called NAME-CAMPAIGN.
    """
    with opened_archive(file) as (scratch, study):
        own = study.name or study.names[0]
        name = clean_name(name or own, "a study" if study.name else "a campaign")
        with scratch.write() as connection:
            for each in study.campaigns:
                release_leases(connection, each.id, true())
                columns = {"salt": secrets.token_hex(16)}
                if name != own:
                    settings = each.settings.model_copy(update={"study": study.name and name})
                    columns["name"] = clean_name(f"{name}-{each.name}" if study.name else name, "a campaign")
                    columns["settings"] = settings.model_dump_json()
                connection.execute(update(t.campaign).where(t.campaign.c.id == each.id).values(columns))
        with scratch.read() as source, database.write() as target:
            mark = secrets.token_hex(4)
            for each in list_campaigns(source):
                if target.scalar(select(t.campaign.c.id).where(t.campaign.c.name == each.name)):
                    raise ConflictError(
                        f'A campaign named "{each.name}" already exists. Give this one another name.'
                    )
                copy_campaign(target, _rows_for(target, source, each, mark))
            check_names(target)
    return name


def _rows_for(
    target: Connection, source: Connection, campaign: Campaign, mark: str
) -> Callable[[Table], Rows]:
    """A campaign that moves keeps its items' exported ids. Beside its original or a copy, it gets others.

    Then its joint changes get ``mark`` too, so that an undo in one does not reach the other.
    """
    codes = set(source.scalars(select(t.item.c.code).where(t.item.c.campaign_id == campaign.id)))
    taken = not codes.isdisjoint(target.scalars(select(t.item.c.code)).all())

    def rows(table: Table) -> Rows:
        for row in rows_of(source, table, campaign.id):
            if taken and table is t.item:
                del row["code"]
            if taken and table is t.changes.change:
                row["about"] = [each + mark if each.startswith("joint ") else each for each in row["about"]]
            yield row

    return rows


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()


def _unpack(file: InputFile, scratch: Database) -> Study:
    """The schema's own constraints check the rows. No member is ever written out under its name."""
    try:
        with (
            file.path.open("rb") as stream,
            zipfile.ZipFile(stream) as archive,
            scratch.write() as connection,
        ):
            manifest = _read_manifest(file, archive)
            migrate(connection, manifest.revision)
            schema = MetaData()
            schema.reflect(connection, only=list(manifest.rows))
            for table in (table for table in schema.sorted_tables if table.name in manifest.rows):
                insert_many(connection, table, _read_rows(archive, table, manifest.rows[table.name]))
            migrate(connection, "head")
            for packed in filter(None, connection.scalars(select(t.changes.change.c.journal))):
                Journal.unpack(packed)
            first, *others = list_campaigns(connection)
            if others and not manifest.study:
                raise ValueError("it has several campaigns, and no study")
            return Study(manifest.study, (first, *others))
    except FileNotFoundError:
        raise InputError(f"{file.name} does not exist. Check its name and folder.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
        RuntimeError,
        exc.SQLAlchemyError,
    ) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0][:200]
        raise InputError(f"{file.name} is not an archive of mteval's, or is damaged: {cause}.") from None


def _read_manifest(file: InputFile, archive: zipfile.ZipFile) -> Manifest:
    # zipfile unpacks no more of a member than the size that it declares.
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{file.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GiB.")
    with archive.open(_MANIFEST) as member:
        manifest = Manifest.model_validate_json(member.read(MAX_ROW_BYTES))
    if manifest.revision not in known_revisions():
        raise InputError(f"{file.name} was written by a newer release of mteval. Upgrade mteval to load it.")
    return manifest


def _read_rows(archive: zipfile.ZipFile, table: Table, expected: int) -> Iterator[dict[str, Any]]:
    binary, count = [column.name for column in table.c if isinstance(column.type, LargeBinary)], 0
    in_long_rows = 0
    # SQLite would store any value in any column.
    kinds = {column.name: kind for column in table.c for sql, kind in _KINDS if isinstance(column.type, sql)}
    with archive.open(f"{table.name}.jsonl") as member:
        while line := member.readline(MAX_ROW_BYTES):
            row, count = json.loads(line), count + 1
            in_long_rows += len(line) if len(line) > _LONG_ROW_BYTES and not binary else 0
            if in_long_rows > MAX_LONG_ROWS_BYTES or len(str(row.get("comment"))) > MAX_LINE_CHARACTERS:
                raise ValueError(
                    f"{table.name}.jsonl, line {count}: past the limit of {MAX_LINE_CHARACTERS:,} "
                    f"characters for a comment, or of {MAX_LONG_ROWS_BYTES >> 20} MiB for all long rows"
                )
            if wrong := [name for name, kind in kinds.items() if not isinstance(row[name], kind | None)]:
                raise ValueError(f'{table.name}.jsonl, line {count}: "{wrong[0]}" has the wrong type')
            yield row | {name: base64.b64decode(row[name]) for name in binary if row[name] is not None}
    if count != expected:
        raise ValueError(f"{table.name}.jsonl has {plural(count, 'row')}, not {expected:,}")
