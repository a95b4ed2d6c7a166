"""WSGI entry point, for ``gunicorn app:app``. MTEVAL_DB names the database."""

from mteval.web.app import app_from_environment

app = app_from_environment()
