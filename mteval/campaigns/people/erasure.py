"""Erasing who a person is. Their work stays."""

import glob
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

import regex
from sqlalchemy import Connection, exc, exists, inspect, select, update

from mteval.campaigns.catalog import Campaign, Study, changing_study
from mteval.campaigns.changes.log import Change, load_changes, load_journal, log_change
from mteval.campaigns.judgments.releasing import release_leases
from mteval.campaigns.judgments.standing import People
from mteval.campaigns.people.background import erase_answers
from mteval.campaigns.people.former_names import forget_names, remember_name
from mteval.campaigns.people.roster import SET_ASIDE, find_everywhere
from mteval.campaigns.people.studies import Membership
from mteval.campaigns.people.tokens import revoke_tokens
from mteval.data.background import BackgroundAnswers
from mteval.errors import ConflictError, UnavailableError, listed
from mteval.formats.text import nfc
from mteval.store import tables as t
from mteval.store.database import Database, database_url
from mteval.store.scrubbing import scrub
from mteval.store.tables.changes import change
from mteval.store.tables.crowd import member

_NEW_NAME = regex.compile(r'(?:Renamed|Merged) the person "(.*)" (?:to|into) "(.*)"\.')
_NO_REASON = "The reason was erased with the name."
#: Not inside a number, nor inside a word of a script with capitals. "AnnRatings" is two words.
_EDGE = r"(?!(?<=\d)\d|(?<=\p{LC})\p{Ll}|(?<=\p{Lu})\p{Lu}(?!\p{Ll}))"


def out_of_reach(database: Database) -> str:
    """Where an erased name may still stand."""
    server = "PostgreSQL's log, its write-ahead log and, until VACUUM FULL, its files; "
    return (
        f"This does not reach {'' if database.is_sqlite else server}your backups, archives, exports and "
        "workbooks, copies of the campaign, other studies, or what people wrote in comments."
    )


def erase(database: Database, within: str, name: str) -> str:
    """Remove the person's names, platform ids and background, and end their links. Returns the new name.

    It reaches all of their campaigns, since their pseudonym would lead from one to the name in another.
    """
    with changing_study(database, within) as (connection, study):
        people = defaultdict[str, list[Membership]](list)
        for each in find_everywhere(connection, study, within, name):
            people[each.row.pseudonym].append(each)
        erasures = [each for theirs in people.values() for each in _erase_person(connection, study, theirs)]
    erased = listed(dict.fromkeys(each.erased for each in erasures))
    if left := [str(path) for path in _copies(database) if not _erase_from_copy(path, erasures)]:
        raise ConflictError(
            f'The person is now "{erased}", but {left[0]} could not be changed, and may hold the '
            "name. Delete that copy."
        )
    if not scrub(database):
        raise ConflictError(
            f'The person is now "{erased}", but traces of the name may be left in the database file, '
            f'which is busy or has no room to be rewritten. Erase "{erased}" again later.'
        )
    return erased


@dataclass(frozen=True)
class _Erasure:
    campaign: Campaign
    erased: str
    #: The person, and then those who are merged into them.
    ids: list[int]
    #: Theirs, and the ids of the joint changes to them.
    keys: set[str]
    #: Finds their names in free text. Its group ``other`` is someone else's name that begins alike.
    mentions: regex.Pattern[str]
    #: The new texts of the log's lines, by id.
    lines: Mapping[int, str]

    def without_names(self, text: str) -> str:
        return self.mentions.sub(lambda found: found["other"] or self.erased, nfc(text))

    def reason(self, person: int, text: str) -> str:
        """The reason for their own exclusion may well describe them in other words."""
        return text if text == SET_ASIDE else _NO_REASON if person in self.ids else self.without_names(text)

    def carry_out(self, connection: Connection) -> None:
        """It works on the schema of any release."""
        a, tables = t.annotator.c, inspect(connection).get_table_names()
        for at, person in enumerate(self.ids):
            name = f"{self.erased}-{at}" if at else self.erased
            connection.execute(update(t.annotator).where(a.id == person).values(name=name))
        excluded = (a.campaign_id == self.campaign.id, a.excluded_reason.is_not(None))
        for person, reason in connection.execute(select(a.id, a.excluded_reason).where(*excluded)).all():
            theirs = update(t.annotator).where(a.id == person)
            connection.execute(theirs.values(excluded_reason=self.reason(person, reason)))
        nobody = dict.fromkeys(("platform_id", "study_id", "session_id"))
        connection.execute(update(member).where(member.c.annotator_id.in_(self.ids)).values(nobody))
        if change.name not in tables:
            return
        ours = change.c.campaign_id == self.campaign.id
        for line, text in self.lines.items():
            connection.execute(update(change).where(ours, change.c.id == line).values(text=text))
        c, j = t.judgment_import.c, t.judgment.c
        shared = exists().where(j.import_id == c.id, j.annotator_id.not_in(self.ids))
        imports = select(c.id, c.file, shared).where(c.campaign_id == self.campaign.id)
        for key, file, is_shared in connection.execute(imports).all():
            # A file of their rows alone may well be named after them in other words.
            name = (
                self.without_names(file)
                if is_shared or not self.ids
                else self.erased + self.without_names(PurePath(file).suffix)
            )
            connection.execute(update(t.judgment_import).where(c.id == key).values(file=name))


def _erase_person(connection: Connection, study: Study, theirs: Sequence[Membership]) -> list[_Erasure]:
    """Even a campaign that they are not in may name them, in a file's name or in a joint change."""
    # Random, since anything drawn from the name could be matched against a list of names.
    erased, erasures = f"erased-{secrets.token_hex(5)}", []
    own = {
        campaign.id: [row, *People(connection, campaign.id).merged_into(row.id)] for campaign, row in theirs
    }
    logs = {each.id: load_changes(connection, each) for each in study.campaigns}
    # An annotator's key names them only within their campaign.
    keys = {each: {row.key for row in own.get(each, [])} for each in logs}
    joint = {
        line.joint.split()[1]
        for each, log in logs.items()
        for line in log
        if line.joint and _is_about(line, keys[each])
    }
    names = {name for each, row in theirs for name in _all_names(logs[each.id], keys[each.id], row.name)}
    for campaign, row in theirs:
        remember_name(connection, row.id, row.name)
        forget_names(connection, campaign.id, [each.id for each in own[campaign.id]])
        log_change(connection, campaign, f'Erased the name of "{erased}".', ["erasure"])
        revoke_tokens(connection, "annotator", row.id)
        revoke_tokens(connection, "adjudicator", row.id)
        release_leases(connection, campaign.id, t.annotator.c.id == row.id)
    for campaign in study.campaigns:
        ids, log = [row.id for row in own.get(campaign.id, [])], logs[campaign.id]
        others = _others_names(connection, campaign, ids)
        # In free text, a name that someone else has or had is theirs, unless it is this person's now.
        meant = (names - others) | {row.name for row in own.get(campaign.id, [])}
        subjects = keys[campaign.id] | joint
        naming = _may_name(log, subjects) if ids else _joint_lines(connection, campaign, log, joint, names)
        lines = _lines_without(naming, names, erased)
        erasure = _Erasure(campaign, erased, ids, subjects, _mentions(meant, others), lines)
        erasure.carry_out(connection)
        _erase_from_journals(connection, log, erasure, erase_answers(connection, campaign, ids))
        erasures.append(erasure)
    return erasures


def _others_names(connection: Connection, campaign: Campaign, ids: Collection[int]) -> set[str]:
    """Those that they have, and those that they had."""
    names = select(t.annotator.c.name, t.former_name.c.name).outerjoin(t.former_name)
    rows = connection.execute(
        names.where(t.annotator.c.campaign_id == campaign.id, t.annotator.c.id.not_in(ids))
    )
    return {name for row in rows for name in row if name}


def _may_name(log: Sequence[Change], keys: Collection[str]) -> list[Change]:
    """A line from before there were subjects can be told only by the names in it."""
    return [line for line in log if _is_about(line, keys) or not line.about]


def _joint_lines(
    connection: Connection,
    campaign: Campaign,
    log: Sequence[Change],
    joint: Collection[str],
    names: Collection[str],
) -> list[Change]:
    """Those of the ``joint`` changes in a campaign that the person is not in, but for a namesake's."""
    a = t.annotator.c
    namesakes = connection.scalars(select(a.key).where(a.campaign_id == campaign.id, a.name.in_(names))).all()
    return [line for line in log if _is_about(line, joint) and not _is_about(line, namesakes)]


def _all_names(log: Sequence[Change], keys: Collection[str], name: str) -> set[str]:
    names = {name}
    for line in reversed(_may_name(log, keys)):
        if found := _NEW_NAME.fullmatch(line.text):
            # Two people whose merge is undone have each other's names no longer.
            parted = line.undone_by and line.text.startswith("Merged")
            names.update(found.groups() if not parted and (line.about or found[2] in names) else ())
    return names


def _lines_without(lines: Sequence[Change], names: Collection[str], erased: str) -> dict[int, str]:
    quoted = regex.compile(rf'(?<=")(?:{"|".join(map(regex.escape, names))})(?=")')
    return {line.id: quoted.sub(erased, line.text) for line in lines if quoted.search(line.text)}


def _is_about(line: Change, keys: Collection[str]) -> bool:
    return any(subject.partition(" ")[2] in keys for subject in line.about)


def _mentions(names: Collection[str], others: Collection[str]) -> regex.Pattern[str]:
    def any_of(these: Collection[str]) -> str:
        spelled = (r"[\W_]*".join(regex.findall(r"[^\W_]+", each)) or regex.escape(each) for each in these)
        return "|".join(sorted(spelled, key=len, reverse=True)) or "(?!)"

    own = regex.compile(any_of(names), regex.IGNORECASE)
    longer = [each for each in others if own.search(each) and not own.fullmatch(each)]
    return regex.compile(f"{_EDGE}(?i:(?P<other>{any_of(longer)})|{own.pattern}){_EDGE}")


def _erase_from_journals(
    connection: Connection, log: Sequence[Change], erasure: _Erasure, declined: BackgroundAnswers
) -> None:
    """Changes to their name and links become final, since undoing those would bring them back."""
    for line in log:
        if line.number != line.head or not line.has_journal:
            continue
        its, kinds = update(change).where(change.c.id == line.id), {each.split()[0] for each in line.about}
        if _is_about(line, erasure.keys) and kinds & {"renamed", "person", "links"}:
            nameless = [subject for subject in line.about if not subject.startswith("name ")]
            connection.execute(its.values(journal=None, about=nameless))
        else:
            journal = load_journal(connection, line)
            for table, row in journal.rows():
                if table is member and row["annotator_id"] in erasure.ids and "background" in row:
                    row["background"] = declined
            for row in (row for row in journal.of(t.annotator).changed if row.get("excluded_reason")):
                row["excluded_reason"] = erasure.reason(row["id"], row["excluded_reason"])
            connection.execute(its.values(journal=journal.pack()))


def _copies(database: Database) -> list[Path]:
    """Those that were made before each migration."""
    if not database.is_sqlite:
        return []
    path = Path(str(database.url.database))
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.schema-*.bak"))


def _erase_from_copy(path: Path, erasures: Sequence[_Erasure]) -> bool:
    try:
        with Database(database_url(path)) as copy:
            with copy.write() as connection:
                for each in erasures:
                    same = select(t.campaign.c.id).filter_by(id=each.campaign.id, salt=each.campaign.salt)
                    if connection.scalar(same):
                        each.carry_out(connection)
            return scrub(copy)
    except (exc.DatabaseError, UnavailableError):
        return False
