"""The id by which an annotator knows an assignment, and which way round that shows a pair.

A pair that is handed out again may change sides, while an old page still shows it as it was. So a pair has an
id for each order, and an answer goes by the order of the id that it is sent with.
"""

import hashlib
from typing import Protocol

from sqlalchemy import and_, bindparam, or_

from mteval.store import tables as t

_NEIGHBOURS = str.maketrans("0123456789abcdef", "1032547698badcfe")
#: The assignment of an annotator's id, in either order. Its parameters come from `looking_for`.
HAS_HANDLE = and_(
    t.assignment.c.annotator_id == bindparam("annotator"),
    t.assignment.c.handle.in_([bindparam("handle"), bindparam("opposite")]),
    or_(t.assignment.c.handle == bindparam("handle"), t.assignment.c.other_slot.is_not(None)),
)


class Dealt(Protocol):
    """The columns in which an item's translations stand."""

    @property
    def slot(self) -> int: ...

    @property
    def other_slot(self) -> int | None: ...


def is_turned(dealt: Dealt) -> bool:
    """Whether a pair is shown with its second translation first. Annotators never learn its own order."""
    return dealt.other_slot is not None and dealt.other_slot < dealt.slot


def was_turned(assignment: t.AnyRow, handle: str) -> bool:
    """As `is_turned`, on the page that knows the assignment by ``handle``."""
    return is_turned(assignment) == bool(handle == assignment.handle)


def make_handle(salt: str, item_id: int, showing: int, *, turned: bool) -> str:
    handle = hashlib.blake2b(f"{item_id}:{showing}".encode(), key=salt.encode(), digest_size=12).hexdigest()
    return opposite(handle) if turned else handle


def looking_for(annotator_id: int, handle: str) -> dict[str, object]:
    return {"annotator": annotator_id, "handle": handle, "opposite": opposite(handle)}


def opposite(handle: str) -> str:
    """A pair's id in its other order."""
    return handle[:-1] + handle[-1:].translate(_NEIGHBOURS)
