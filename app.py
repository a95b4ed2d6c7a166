"""WSGI entry point, for ``gunicorn app:app``. MTEVAL_DB names the database."""

from mteval.store.database import open_database
from mteval.web.app import create_app

app = create_app(open_database(create=True))
