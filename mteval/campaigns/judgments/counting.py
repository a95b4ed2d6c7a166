"""Parts of queries on judgments: which count, on which screen each stood, and how answers are stored."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, FromClause, and_, case, exists, func, literal_column, or_, select

from mteval.protocols.model import Answer, Answers, Protocol
from mteval.store import tables as t

# Literals, not parameters, so that SQLite can match them to its partial indexes.
LATEST = and_(*(t.judgment.c.standing != literal_column(word) for word in ("'replaced'", "'withdrawn'")))
LEASED = t.assignment.c.state == literal_column("'leased'")
SKIPPED = t.assignment.c.state == literal_column("'skipped'")
DEALT_WITH = t.assignment.c.state.in_(["judged", "skipped"])
HAS_FREE_ASSIGNMENT = t.item.c.free > literal_column("0")

#: Real or extra, the latest revision, neither surplus nor excluded.
COUNTED = and_(t.judgment.c.standing == "counted", t.judgment.c.showing == 0)
#: An automatic answer counts, but takes nobody's assignment.
FILLS_AN_ASSIGNMENT = and_(COUNTED, t.judgment.c.origin != "automatic")
HOLDS_AN_ASSIGNMENT = and_(LEASED, t.assignment.c.showing == 0)
IN_THE_FIGURES = t.item.c.kind == "output"
NOT_WITHDRAWN = t.judgment.c.standing != "withdrawn"
#: Joins a judgment, in any of its revisions, to the assignment under which it was handed out.
ITS_ASSIGNMENT = and_(
    *(t.judgment.c[name] == t.assignment.c[name] for name in ("item_id", "annotator_id", "showing"))
)
FILLED = (
    select(func.count()).where(t.judgment.c.item_id == t.item.c.id, FILLS_AN_ASSIGNMENT).scalar_subquery()
)
HELD = (
    select(func.count()).where(t.assignment.c.item_id == t.item.c.id, HOLDS_AN_ASSIGNMENT).scalar_subquery()
)
#: An item's target, or the one that it had before its systems were stopped.
PLANNED = func.coalesce(t.item.c.planned, t.item.c.target)
_any = t.judgment.alias("any_judgment")
#: Planned, or judged all the same. An import may bring a pair or a recheck, which leaves with it again.
WANTED = or_(
    PLANNED > 0,
    and_(t.item.c.other.is_(None), ~t.item.c.recheck),
    exists().where(_any.c.item_id == t.item.c.id, _any.c.standing != "withdrawn").correlate_except(_any),
)
_original = t.item.alias("original")
#: Of a recheck: the first item in the figures with the same texts, or null.
ORIGINAL = (
    select(func.min(_original.c.id))
    .where(
        *(_original.c[name] == t.item.c[name] for name in ("segment_id", "key")), _original.c.kind == "output"
    )
    .correlate_except(_original)
    .scalar_subquery()
)
#: The item that a judgment of this one speaks of.
JUDGED_ITEM = case((t.item.c.recheck, ORIGINAL), else_=t.item.c.id)
#: The items in the figures, and their rechecks.
REAL_WORK = or_(IN_THE_FIGURES, and_(t.item.c.recheck, ORIGINAL.is_not(None)))
_IMPORTED_AT = (
    select(t.judgment_import.c.created_at)
    .where(t.judgment_import.c.id == t.judgment.c.import_id)
    .scalar_subquery()
)
#: Whether a judgment's time says when somebody did the work. An imported row without one has the time at
#: which it was stored, within an hour of its import's start.
DATED = case(
    (t.judgment.c.origin.in_(["automatic", "model"]), False),
    (t.judgment.c.import_id.is_(None), t.judgment.c.origin != "import"),
    else_=~(t.judgment.c.created_at - _IMPORTED_AT).between(0, 3600),
)
#: Follows the id of a segment that a revised suite has reworded or removed.
RETIRED_MARK = " (retired "
IS_PAIR = t.item.c.other.is_not(None)
#: What `str.strip` takes off.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


def has_text(side: ColumnElement[Any], output: FromClause = t.output) -> ColumnElement[bool]:
    """Joins a pair to the outputs that have one of its texts. ``side`` is its `translation` or `other`."""
    same = func.normalize(func.trim(output.c.text, _SPACES)) == func.normalize(func.trim(side, _SPACES))
    return and_(IS_PAIR, output.c.segment_id == t.item.c.segment_id, same)


#: Joins an item to the outputs that it judges. A pair has those of both its texts.
ITS_OUTPUTS = and_(
    t.output.c.segment_id == t.item.c.segment_id,
    or_(t.output.c.item_id == t.item.c.id, has_text(t.item.c.translation), has_text(t.item.c.other)),
)


def encode_answers(protocol: Protocol, answers: Mapping[str, Answer]) -> str:
    """Answers as the JSON that is stored. Equal answers give equal text."""
    ordered = {name: answers[name] for name in protocol.ids if name in answers}
    return json.dumps(ordered, ensure_ascii=False, separators=(",", ":"))


def decode_answers(stored: str) -> Answers:
    answers: Answers = json.loads(stored)
    return answers


#: Stands for the batch of an imported screen, so that it is never taken for one that was handed out.
_NO_BATCH = -1


def with_screens(judgments: t.AnySelect) -> t.AnySelect:
    """Adds each judgment's ``batch``, ``screen`` and ``slot``. The screen is null where it is not known."""
    assignment, judgment = t.assignment.c, t.judgment.c
    imported = and_(judgment.screen.is_not(None), judgment.slot.is_not(None))
    return judgments.outerjoin(t.assignment, and_(assignment.state == "judged", ITS_ASSIGNMENT)).add_columns(
        case((imported, _NO_BATCH), else_=assignment.batch).label("batch"),
        *(
            case((imported, judgment[name]), else_=assignment[name]).label(name)
            for name in ("screen", "slot")
        ),
    )
