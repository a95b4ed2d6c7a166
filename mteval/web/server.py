"""The built-in server."""

import logging
import socket

from waitress.server import create_server

from mteval.errors import InputError
from mteval.store.database import Database
from mteval.web.app import create_app


class Server:
    """Listens from the moment that it is made, so that ``url`` can be shown before `run`."""

    def __init__(self, database: Database, host: str, port: int) -> None:
        app = create_app(database)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family, backlog=1024)
        except OSError as error:
            raise InputError(
                f"Cannot listen on {host} port {port}: {error.strerror}. Try another --port or --host."
            ) from None
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        # A queue of requests is how a busy server works, not a fault to log.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            app, sockets=[listener], connection_limit=1000, asyncore_use_poll=True, ident="mteval"
        )

    def run(self) -> None:
        """Serve until interrupted."""
        self._server.run()
