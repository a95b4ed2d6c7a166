"""The researcher's console. Every action here has a command that calls the same function."""

from flask import Blueprint, Flask


def register(app: Flask) -> None:
    app.register_blueprint(Blueprint("console", __name__, url_prefix="/console"))
