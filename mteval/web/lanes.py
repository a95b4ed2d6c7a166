"""Which of the built-in server's threads answers a request.

Annotators' writes have a lane of their own, so that slow pages cannot take their threads, and their wait
for the database cannot hold up pages. On SQLite that lane has one thread, since there is one writer at a
time and more threads only fight over the interpreter. It takes all the requests that are waiting, stores
them with one wait for the disk, and only then answers them.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request as current_request
from waitress.channel import HTTPChannel
from waitress.task import ThreadedTaskDispatcher, WSGITask

from mteval.store.database import Database
from mteval.web.site import Site

THREADS = 4
#: Bounds how long the write lock is held, and how long the first of a group waits for the last.
LARGEST_GROUP = 32
_WRITES = frozenset(f"/api/v1/{name}" for name in ("next", "judgments", "skips"))
_GROUPED = "mteval.grouped"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Reply:
    status: str
    headers: list[tuple[str, str]]
    body: bytes


class _Leaving(BaseException):
    """No Exception, which Flask would turn into an error page."""


def leave_group() -> None:
    """For a view that may be slow, before it writes: in a group, it would hold up every annotator.

    The request then starts again on another thread.
    """
    if current_request.environ.get(_GROUPED):
        raise _Leaving


class Lanes:
    """Stands in for waitress's task dispatcher, and for the application that it calls."""

    def __init__(self, application: WSGIApplication, database: Database, site: Site) -> None:
        self._application, self._database, self._site = application, database, site
        self._add_other = _pool()
        self._thread = threading.local()
        self._waiting: SimpleQueue[HTTPChannel] = SimpleQueue()
        self._add_alone = _pool()
        self._add_write = self._waiting.put if database.is_sqlite else self._add_alone
        if database.is_sqlite:
            threading.Thread(target=self._serve_groups, name="writes", daemon=True).start()

    def add_task(self, channel: HTTPChannel) -> None:
        request: Any = channel.requests[0]
        writes = not request.error and self._site.route_of(request.path) in _WRITES
        # Sending can block on a client that has not read its earlier replies, and others would wait with it.
        (self._add_write if writes and not channel.total_outbufs_len else self._add_other)(channel)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        reply: _Reply | None = getattr(self._thread, "reply", None)
        if reply is None:
            return self._application(environ, start_response)
        start_response(reply.status, reply.headers)
        return [reply.body]

    def _serve_groups(self) -> None:
        while True:
            group = [self._waiting.get()]
            try:
                while len(group) < LARGEST_GROUP:
                    group.append(self._waiting.get_nowait())
            except Empty:
                pass
            for channel, reply in zip(group, self._stored(group), strict=True):
                if reply is None:
                    self._add_alone(channel)
                    continue
                self._thread.reply = reply
                try:
                    channel.service()
                except Exception:
                    _log.exception("A reply could not be sent.")

    def _stored(self, group: list[HTTPChannel]) -> list[_Reply | None]:
        """The replies, once all that they acknowledge is on disk. A request with none runs again alone."""
        try:
            with self._database.together():
                return [self._answer(channel) for channel in group]
        except Exception as error:
            _log.warning("A group of %d requests was not stored: %s", len(group), error)
            return [None] * len(group)

    def _answer(self, channel: HTTPChannel) -> _Reply | None:
        request: Any = channel.requests[0]
        environ: WSGIEnvironment = WSGITask(channel, request).get_environment() | {_GROUPED: True}
        started: list[Any] = []

        def start_response(*head: Any) -> Any:
            started.extend(head)

        try:
            chunks: Any = self._application(environ, start_response)
            with closing(chunks):
                body = b"".join(chunks)
        except _Leaving:
            return None
        finally:
            environ["wsgi.input"].seek(0)
        return _Reply(started[0], started[1], body)


def _pool() -> Callable[[Any], None]:
    pool = ThreadedTaskDispatcher()
    pool.set_thread_count(THREADS)
    return pool.add_task
