"""Sparing a judgment the query for its token. The write that stores it confirms the token instead."""

from collections.abc import Callable
from dataclasses import replace
from functools import update_wrapper
from typing import Any

from flask import g
from werkzeug.exceptions import HTTPException

from mteval.campaigns.people.tokens import Caller, OutdatedCallerError, hash_token
from mteval.errors import InputError

MOST_REMEMBERED = 10_000


class Remembering:
    """A view that does nothing but write as its caller. It answers as it would without memory."""

    def __init__(self, view: Callable[[], Any], look_up: Callable[[str], Any]) -> None:
        update_wrapper(self, view)
        self._view, self._look_up = view, look_up
        self.callers: dict[str, Caller] = {}

    def __call__(self) -> Any:
        if g.holder.unconfirmed:
            try:
                return self._view()
            except OutdatedCallerError:
                self._identify_anew()
            except (HTTPException, InputError):
                # A bad body is refused before the write, and a revoked token must be told so first.
                self._identify_anew()
                raise
        if len(self.callers) >= MOST_REMEMBERED:
            self.callers.clear()
        self.callers[g.token] = replace(g.holder, unconfirmed=hash_token(g.token))
        return self._view()

    def _identify_anew(self) -> None:
        self.callers.pop(g.token, None)
        del g.holder
        g.holder = self._look_up(g.token)
