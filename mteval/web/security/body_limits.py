"""How large and how deep a request's body may be."""

import time
from collections.abc import Callable, Iterable
from typing import IO, Any, TypeVar, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Request, current_app, request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import ClosingIterator, LimitedStream

from mteval.errors import InputError

View = TypeVar("View", bound=Callable[..., Any])

MAX_BODY_BYTES = 64 * 2**10
MAX_NESTING = 8
_DISCARD_SECONDS = 5
_LIMIT = "mteval_body_bytes"


def accepts(most_bytes: int) -> Callable[[View], View]:
    """Let a view take a larger body than `MAX_BODY_BYTES`. It goes below the route's own decorator."""

    def mark(view: View) -> View:
        setattr(view, _LIMIT, most_bytes)
        return view

    return mark


def limit_body() -> None:
    """Runs before every request, and reads nothing of the body."""
    limit = getattr(current_app.view_functions.get(request.endpoint or ""), _LIMIT, MAX_BODY_BYTES)
    request.max_content_length = limit
    if ((length := request.content_length) or 0) > limit:
        raise _too_large(limit)
    # Left to itself, Werkzeug takes a body that breaks off, or a chunked one cut at the limit, for whole.
    if length is not None:
        request.stream = cast(IO[bytes], LimitedStream(request.input_stream, length))
    elif "Transfer-Encoding" in request.headers:
        request.stream = cast(IO[bytes], _Chunked(request.input_stream, limit + 1, is_max=True))


def _too_large(limit: int) -> RequestEntityTooLarge:
    size = f"{limit / 2**20:g} MiB" if limit >= 2**20 else f"{limit / 2**10:g} KiB"
    return RequestEntityTooLarge(f"The request is larger than the limit of {size}.")


class _Chunked(LimitedStream):
    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        if self.is_exhausted:
            raise _too_large(self.limit - 1)
        return count


def discarding_unread_bodies(application: WSGIApplication) -> WSGIApplication:
    """Drops what a refused client still sends. Closing at once would reset it before it reads why."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def discard() -> None:
            ends = time.monotonic() + _DISCARD_SECONDS
            while time.monotonic() < ends and environ["wsgi.input"].read(2**16):
                pass

        return ClosingIterator(application(environ, start_response), discard)

    return answer


class ShallowRequest(Request):
    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        try:
            value = super().get_json(force, silent, cache)
            if _fits(value, MAX_NESTING):
                # flask-openapi would parse a string once more, past this limit.
                return None if isinstance(value, str) else value
        except RecursionError:
            pass
        raise InputError(f"The body nests deeper than the limit of {MAX_NESTING} levels.")


def _fits(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_fits(each, levels - 1) for each in inner if isinstance(each, (dict, list)))
