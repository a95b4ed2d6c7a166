"""The writers' thread, with requests parsed by waitress and handed over as its server does."""

import threading
from queue import SimpleQueue
from types import SimpleNamespace

from flask import Flask, request
from waitress.adjustments import Adjustments
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from mteval.web.lanes import Lanes, leave_group
from mteval.web.site import Site


class Channel:
    total_outbufs_len = 0

    def __init__(self, lanes, replies, body):
        self.lanes, self.replies, self.addr = lanes, replies, ("127.0.0.1", 1)
        self.server = SimpleNamespace(adj=Adjustments(), effective_port=1, server_name="test")
        self.check_client_disconnected = bool
        self.requests = [HTTPRequestParser(self.server.adj)]
        self.requests[0].received(
            f"POST /api/v1/next HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        )
        self.requests[0].received(body)

    def service(self):
        environ = WSGITask(self, self.requests[0]).get_environment()
        self.replies.put(b"".join(self.lanes(environ, lambda *_: None)))


def test_slow_view_that_leaves_its_group_holds_up_nobody(sqlite):
    app, replies, released = Flask("test"), SimpleQueue(), threading.Event()

    @app.post("/api/v1/next")
    def view():
        if request.data == b"slow":
            leave_group()
            released.wait(60)
        return request.data

    lanes = Lanes(app, sqlite, Site())
    for body in (b"slow", b"quick"):
        lanes.add_task(Channel(lanes, replies, body))
    assert replies.get(timeout=30) == b"quick"
    released.set()
    assert replies.get(timeout=30) == b"slow"


def test_client_that_reads_no_replies_holds_up_nobody(sqlite):
    app, replies, released = Flask("test"), SimpleQueue(), threading.Event()
    app.post("/api/v1/next")(lambda: request.data)
    lanes = Lanes(app, sqlite, Site())
    stalled = Channel(lanes, replies, b"unread")
    stalled.total_outbufs_len, stalled.service = 2**24, lambda: released.wait(60)
    for channel in (stalled, Channel(lanes, replies, b"quick")):
        lanes.add_task(channel)
    assert replies.get(timeout=30) == b"quick"
    released.set()
