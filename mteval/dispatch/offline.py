"""Work for someone without a connection: a batch on a long lease, written to a workbook and read back."""

import hashlib
import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, insert, select

from mteval.campaigns.catalog import Campaign, changing, find_campaign, reading
from mteval.campaigns.changes.log import count_merges
from mteval.campaigns.changes.wordings import earlier_protocols, first_wording
from mteval.campaigns.judgments.counting import LEASED
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.standing import People
from mteval.campaigns.media import has_media
from mteval.campaigns.people.roster import ensure_annotators, person_name
from mteval.campaigns.people.tokens import Caller
from mteval.campaigns.winner.analyses import analyze_if_due
from mteval.dispatch.batches import batch_random, choose_segments, lease
from mteval.dispatch.breaks import reclaim_leases
from mteval.dispatch.crowd.participation import (
    find_participation,
    has_done_enough,
    must_consent,
    save_participation,
)
from mteval.dispatch.handles import opposite
from mteval.dispatch.messages import MAX_COMMENT_CHARACTERS, ShownItem, Submission
from mteval.dispatch.screens import arrange, numbered
from mteval.dispatch.showing import ASSIGNMENTS, shown_item
from mteval.dispatch.workbook_copies import store_copy
from mteval.dispatch.worker import Worker, working, working_in
from mteval.errors import ConflictError, InputError, Problems, listed, plural, with_option
from mteval.formats.judgments.sheets import FilledRow, SheetItem, read_sheet, saved_at, write_sheet
from mteval.formats.tables.options import PLAIN, TableOptions
from mteval.formats.tables.writing import replacing
from mteval.formats.text import InputFile, nfc
from mteval.locales import ENGLISH, messages, using_language
from mteval.protocols.languages import primary_language
from mteval.protocols.model import Answers, ItemText, Protocol
from mteval.store import tables as t
from mteval.store.database import Database


@dataclass(frozen=True)
class Returned:
    name: str
    stored: int
    #: Rows that are empty or incomplete, and whether their assignments went back to the pool.
    left: int
    released: bool
    warnings: tuple[str, ...]

    def summary(self) -> str:
        fate = "went back to the pool" if self.released else "stay theirs until the lease ends"
        rest = f" Not filled in: {plural(self.left, 'row')}, whose places {fate}." if self.left else ""
        return f"Stored {plural(self.stored, 'new or corrected judgment')} by {self.name}.{rest}"


def hand_out_sheet(
    database: Database, campaign_name: str, name: str, path: Path, items: int, days: float
) -> int:
    """Lease about ``items`` items to ``name``, in place of whatever they hold. Returns how many."""
    name = person_name(name)
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path} cannot be written as a sheet. End its name in .xlsx.")
    if path.exists():
        raise ConflictError(f"{path} exists already, and may hold someone's answers. Name another file.")
    with replacing(path) as scratch, changing(database, campaign_name) as (connection, campaign):
        person = ensure_annotators(connection, campaign.id, [name])[name]
        with working_in(connection, campaign, person, time.time()) as worker, scratch.open("wb") as stream:
            leased = _lease(worker, name, items, days)
            languages = (campaign.settings.source_language, campaign.settings.target_language)
            language = primary_language(campaign.settings.page_language or ENGLISH)
            own = campaign.protocol.in_language.get(language)
            with using_language(language if own or messages(language) else ENGLISH, own):
                write_sheet(stream, campaign.protocol, languages, leased)
    return len(leased)


def take_back_sheet(
    database: Database,
    campaign_name: str,
    file: InputFile,
    *,
    release: bool = False,
    replace_newer: bool = False,
    options: TableOptions = PLAIN,
) -> Returned:
    """Store the complete rows. The same file again changes nothing; changed answers are corrections."""
    with reading(database, campaign_name) as (connection, campaign):
        people, first = _people(connection, campaign), first_wording(connection, campaign)
        earlier = earlier_protocols(connection, campaign)

    def wording_of(code: str) -> str:
        return code.partition(".")[2][:100] or first

    def protocol_of(codes: Sequence[str]) -> Protocol:
        wordings = {wording_of(code) for code in codes if code}
        if len(wordings) > 1:
            raise InputError(f"{file.name} mixes rows of two wordings of the questions. Read each workbook.")
        return earlier.get(min(wordings, default=""), campaign.protocol)

    rows, saved = read_sheet(file, protocol_of, options), saved_at(file)
    caller = _author(file, campaign, people, rows)
    with working(database, caller, time.time()) as worker:
        find_campaign(worker.connection, campaign.name, lock=True)
        _reclaim_set_aside(worker, {_handle(row.item) for row in rows if row.is_begun})
        codes = [code for code, each in people.items() if each == caller]
        handed = {f"{code}-{_handle(item)}": item for item in _items(worker, held=False) for code in codes}
        _check_rows(file, rows, handed)
        filled = _beside_texts(file, campaign.protocol, rows, handed)
        complete = [
            row for row in filled if len(row.answers) == len(campaign.protocol.asked_of(row.item.other))
        ]
        submissions = {
            row.line: Submission(
                item=_handle(row.item),
                wording=wording_of(row.item.code),
                answers=row.answers,
                comment=row.comment,
                language=row.language,
            )
            for row in complete
        }
        empty = {_handle(row.item) for row in rows} - {_handle(row.item) for row in filled}
        before = _standings(worker)
        overtaken = store_copy(worker, submissions, empty, saved, replace=replace_newer)
        added = _standings(worker) - before
        if release:
            release_leases(worker.connection, campaign.id, t.annotator.c.id == worker.id)
            worker.lease_ends = None
        analyze_if_due(worker.connection, worker.campaign)
    warnings = []
    # A blank beside marked flaws could mean clean or not looked at, and the two score differently.
    if begun := sorted({row.line for row in filled} - {row.line for row in complete}):
        warnings.append(
            f"{file.name}: rows with an unanswered question are not stored yet: "
            f"{listed(map(str, begun), 20)}."
        )
    if added["replaced"]:
        warnings.append(
            f"{file.name} replaced {plural(added['replaced'], 'earlier judgment')} by {caller.name}."
        )
    if overtaken:
        warnings.append(
            f"{file.name} seems older than the stored answers to {plural(len(overtaken), 'row')}, so those "
            f"stand: {listed(map(str, overtaken), 20)}. If it is newer after all, read it again "
            + with_option("--replace", of="sheet read")
            + "."
        )
    if worker.excluded and added:
        warnings.append(f"{caller.name} is excluded, so these judgments enter no figure.")
    if added["surplus"]:
        closed = worker.campaign.state == "closed"
        cause = "the campaign is closed" if closed else "the places went to others"
        remedy = " They count if you resume it, where their places are still free." if closed else ""
        warnings.append(f"Kept as surplus, since {cause}: {plural(added['surplus'], 'judgment')}.{remedy}")
    return Returned(caller.name, added.total(), len(rows) - len(complete), release, tuple(warnings))


def _reclaim_set_aside(worker: Worker, handles: Collection[str]) -> None:
    """Give the person back the assignments of these rows that left with a stranger's use of their link."""
    a, people = t.assignment.c, People(worker.connection, worker.campaign.id)
    own = [row.key for row in (people.by_id[worker.id], *people.merged_into(worker.id))]
    stand_ins = [row.id for row in people.by_id.values() if row.link_of in own]
    kept = select(a.item_id).where(a.annotator_id == worker.id, a.showing == 0)
    moved = select(t.assignment).where(a.annotator_id.in_(stand_ins), a.showing == 0, a.item_id.not_in(kept))
    for row in {row["item_id"]: dict(row) for row in worker.connection.execute(moved).mappings()}.values():
        if row["handle"] in handles or opposite(row["handle"]) in handles:
            del row["id"]
            theirs = {"annotator_id": worker.id, "state": "expired", "skip_reason": None}
            worker.connection.execute(insert(t.assignment), row | theirs)


def _lease(worker: Worker, name: str, items: int, days: float) -> list[SheetItem]:
    if worker.excluded or worker.campaign.state != "open":
        cause = f"{name} is excluded" if worker.excluded else f"The campaign is {worker.campaign.state}"
        raise ConflictError(f"{cause}, so no work is handed out.")
    if has_media(worker.connection, worker.campaign):
        raise ConflictError(
            f"A workbook cannot hold this campaign's images, audio or video. Send {name} a link."
        )
    _pass_gates(worker, name)
    release_leases(worker.connection, worker.campaign.id, t.annotator.c.id == worker.id)
    reclaim_leases(worker)
    analyze_if_due(worker.connection, worker.campaign)
    chance = batch_random(worker)
    segments = choose_segments(worker, items, chance)
    if not segments:
        raise ConflictError(f"Nothing is left for {name}: the items are judged, or on lease to others.")
    if worker.campaign.settings.unit == "document" or worker.campaign.protocol.about(2):
        # A sheet has one item a row, so each version of a document comes by itself. Pairs get their order.
        lease(worker, numbered(chain.from_iterable(arrange(worker, segments, 1, chance).values())))
    else:
        lease(worker, list(chain.from_iterable(segments)))
    worker.lease_ends = worker.now + days * 24 * 3600
    return _items(worker, held=True)


def _pass_gates(worker: Worker, name: str) -> None:
    """A sheet is real work, so it is refused wherever the page would hand out none."""
    participation = find_participation(worker.connection, worker.id)
    if participation.ending == "screened_out":
        raise ConflictError(f"{name} failed the qualification, so no work is handed out.")
    if participation.ending or has_done_enough(worker, participation):
        raise ConflictError(f"{name} has finished their share, so no work is handed out.")
    missing = []
    if must_consent(worker.campaign, participation):
        missing.append("accept the consent text")
    if worker.campaign.settings.training.wanted and participation.stage != "work":
        missing.append("finish the training")
    if missing:
        raise ConflictError(
            f"{name} must first {' and '.join(missing)}, on the page. Invite them, then write the sheet."
        )
    if participation.max_batches is not None:
        save_participation(worker, participation)


def _people(connection: Connection, campaign: Campaign) -> dict[str, Caller]:
    """Everyone, by the first part of their row codes.

    It is made of what an archive keeps, so a sheet can come back to a campaign that has moved. It starts
    with a letter, so that no spreadsheet takes it for a number.
    """
    query = select(*t.annotator.c["id", "key", "created_at"]).where(t.annotator.c.campaign_id == campaign.id)
    everyone = People(connection, campaign.id)
    people, merges = {}, count_merges(connection, campaign)
    for position, row in enumerate(connection.execute(query.order_by(t.annotator.c.id))):
        owner = everyone.owner(row.key)
        author = None if owner.id == row.id else row.key
        # Each of those merges since the sheet was written may have moved them up by one.
        for then in range(position, position + merges + 1):
            code = hashlib.blake2b(f"{then} {row.created_at!r}".encode(), digest_size=6).hexdigest()
            people[f"r{code}"] = Caller("annotator", owner.id, owner.name, campaign, author=author)
    return people


def _items(worker: Worker, *, held: bool) -> list[SheetItem]:
    """The items that the worker holds, or else all that they were ever handed."""
    query = ASSIGNMENTS.where(t.assignment.c.showing == 0)
    if held:
        query = query.where(LEASED)
    people = _people(worker.connection, worker.campaign)
    person = next(code for code, each in people.items() if each.annotator_id == worker.id and not each.author)
    rows = worker.connection.execute(query, {"annotator": worker.id})
    shown = [shown_item(worker.campaign, row) for row in rows]
    # Two people who are merged may have seen a pair in either order.
    shown += [_turned(item) for item in shown if item.other is not None and not held]
    items = [_sheet_item(person, item) for item in shown]
    if worker.campaign.wording == first_wording(worker.connection, worker.campaign):
        return items
    return [replace(item, code=f"{item.code}.{worker.campaign.wording}") for item in items]


def _turned(pair: ShownItem) -> ShownItem:
    return pair.model_copy(
        update={"id": opposite(pair.id), "translation": pair.other, "other": pair.translation}
    )


def _handle(item: SheetItem) -> str:
    """A row's code is PERSON-HANDLE, and then .WORDING unless the sheet has the campaign's first wording."""
    return item.code.partition("-")[2].partition(".")[0]


def _sheet_item(person: str, item: ShownItem) -> SheetItem:
    aids = {"references": "\n".join(item.references), **dict(item.context)}
    terms = (
        f"{each.source} = {each.target}" + (f" ({each.note})" if each.note else "")
        for each in item.terms or ()
    )
    aids |= {"note": item.note, "terms": "\n".join(terms)}
    if notes := item.suite:
        aids["yes"], aids["no"] = "\n".join(notes.yes_examples), "\n".join(notes.no_examples)
        aids["explanation"] = "\n".join(filter(None, [notes.explanation, *notes.similar]))
    return SheetItem(f"{person}-{item.id}", item.source, item.translation, item.question, aids, item.other)


def _author(file: InputFile, campaign: Campaign, people: dict[str, Caller], rows: list[FilledRow]) -> Caller:
    codes = {row.item.code.partition("-")[0] for row in rows}
    authors = [person for code, person in people.items() if code in codes]
    if not authors:
        raise InputError(f'{file.name} has no row that was written for the campaign "{campaign.name}".')
    if len(authors) > 1:
        names = listed(person.name for person in authors)
        raise InputError(f"{file.name} mixes the rows of {names}. Read each person's own file.")
    return authors[0]


def _check_rows(file: InputFile, rows: list[FilledRow], handed: dict[str, SheetItem]) -> None:
    """Sorting only some of the columns would put answers under another item's code."""
    problems, first = Problems(), dict[str, FilledRow]()
    for row in (row for row in rows if row.is_begun):
        where, item = file.where(row.line), handed.get(row.item.code.partition(".")[0])
        earlier = first.setdefault(row.item.code, row)
        if item is None:
            problems.add(
                f"{where}: the row code is missing or changed. Copy it from the sheet as it was sent."
            )
        elif _letters(item) != _letters(row.item):
            problems.add(
                f"{where}: the texts are not those of this row code. They were edited, or only some columns "
                "were sorted. Copy the answers into the sheet as it was sent."
            )
        elif replace(earlier, line=row.line, item=row.item) != row:
            problems.add(f"{where}: the same item has other answers on line {earlier.line}. Keep one row.")
        elif len(row.comment) > MAX_COMMENT_CHARACTERS or "\0" in row.comment:
            problems.add(
                f"{where}: a comment is plain text of at most {MAX_COMMENT_CHARACTERS:,} characters."
            )
    problems.check()


def _beside_texts(
    file: InputFile, protocol: Protocol, rows: list[FilledRow], handed: dict[str, SheetItem]
) -> list[FilledRow]:
    """The rows with the items as they are stored, since a spreadsheet may have changed their spaces."""
    problems, read = Problems(), []
    for row in (row for row in rows if row.is_begun):
        item = replace(handed[row.item.code.partition(".")[0]], code=row.item.code)
        try:
            read.append(replace(row, item=item, answers=_answers(protocol, row, item)))
        except InputError as error:
            problems.add(f"{file.where(row.line)}: {error}")
    problems.check()
    return read


def _answers(protocol: Protocol, row: FilledRow, item: SheetItem) -> Answers:
    text, answers = ItemText(item.source, item.translation, item.other), dict(row.answers)
    for question in (each for each in protocol.questions if each.id in {*row.answers, *row.quoting}):
        if question not in protocol.asked_of(item.other):
            raise InputError(f'"{question.id}" is not asked in this row. Leave its cell empty.')
        if question.id in row.quoting:
            answers[question.id] = question.read_gold(row.quoting[question.id], text)
        elif fault := question.fault(answers[question.id], text):
            raise InputError(fault)
        if rule := question.broken_rule(answers[question.id]):
            raise InputError(rule)
    return answers


def _letters(item: SheetItem) -> list[str]:
    """What survives any spreadsheet program's saving of the texts."""
    return [
        "".join(filter(str.isalnum, nfc(text or ""))) for text in (item.source, item.translation, item.other)
    ]


def _standings(worker: Worker) -> Counter[str]:
    return Counter(
        worker.connection.scalars(select(t.judgment.c.standing).where(t.judgment.c.annotator_id == worker.id))
    )
